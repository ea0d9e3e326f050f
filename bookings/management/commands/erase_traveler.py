from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bookings.core.errors import BookingError
from bookings.privacy.erasure import request_erasure
from travelagent.accounts.models import User


class Command(BaseCommand):
    help = "Erase a person's data for good: now, or as soon as no live trip or hold prevents it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--no-input", action="store_false", dest="interactive", help="Do not ask to confirm."
        )

    def handle(self, *, email: str, interactive: bool, **options: Any) -> None:
        person = User.objects.filter(email__iexact=email.strip()).first()
        if person is None:
            raise CommandError(f"Nobody has the e-mail address {email}.")
        if interactive and not _is_confirmed(person):
            raise CommandError("Not confirmed, so nothing was erased. Scripts pass --no-input.")
        try:
            erasure = request_erasure(person, by=None)
        except BookingError as error:
            raise CommandError(str(error)) from None
        if erasure.completed_at:
            self.stdout.write(f"Person {person.pk} is erased. Backups and downloads are not.")
        else:
            self.stdout.write("Not erased yet. It will happen by itself once none of these holds:")
            for reason in erasure.waiting_for.splitlines():
                self.stdout.write(f"- {reason}")


def _is_confirmed(person: User) -> bool:
    try:
        return input(f"Erase {person}? This cannot be undone. Type yes: ").strip().lower() == "yes"
    except EOFError:
        return False
