from typing import Any

from django.core.management.base import BaseCommand, CommandError

from travelagent.accounts import mfa
from travelagent.accounts.encryption import DocumentKeyError, encrypt
from travelagent.accounts.models import User


class Command(BaseCommand):
    help = "Encrypt all travel documents and MFA secrets again, with the first of DOCUMENT_KEYS."

    def handle(self, **options: Any) -> None:
        holders = User.objects.exclude(encrypted_documents="").only("encrypted_documents")
        rotated, unreadable = 0, []
        for person in holders.order_by("pk"):
            # If the person saved since this read, their documents already use the first key.
            unchanged = holders.filter(pk=person.pk, encrypted_documents=person.encrypted_documents)
            try:
                rotated += unchanged.update(encrypted_documents=encrypt(person.documents))
            except DocumentKeyError:
                unreadable.append(str(person.pk))
        unreadable += map(str, mfa.encrypt_again())
        self.stdout.write(f"Profiles encrypted again: {rotated}.")
        if unreadable:
            raise CommandError(
                "No key in DOCUMENT_KEYS opens the secrets of the people with these ids, "
                f"which are left as they were: {', '.join(unreadable)}."
            )
