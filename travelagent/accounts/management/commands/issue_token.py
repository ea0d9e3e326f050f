from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from travelagent.accounts.models import ApiToken, User


class Command(BaseCommand):
    help = "Print a new API token for a person. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        user = User.objects.filter(email__iexact=email, is_active=True).first()
        if user is None:
            raise CommandError(f"No active person has the address {email}.")
        self.stdout.write(ApiToken.objects.issue(user, name="Command line"))
