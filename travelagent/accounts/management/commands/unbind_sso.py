from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from travelagent.accounts import sso_binding
from travelagent.accounts.models import User


class Command(BaseCommand):
    help = (
        "Let the next single sign-on with an account's address bind it anew. "
        "Its sessions end, and its API tokens are revoked."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        whom = parser.add_mutually_exclusive_group(required=True)
        whom.add_argument("email", nargs="?")
        whom.add_argument("--everyone", action="store_true", help="after a change of provider")

    def handle(self, *, email: str | None, everyone: bool, **options: Any) -> None:
        people = User.objects.all() if everyone else User.objects.filter(email__iexact=email)
        if not (count := sso_binding.unbind(people, by=None)):
            whom = "Nobody" if everyone else f"Nobody with the address {email}"
            raise CommandError(f"{whom} is bound to single sign-on.")
        self.stdout.write(f"Accounts unbound: {count}.")
