from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from travelagent.accounts import api_tokens
from travelagent.accounts.errors import AccountError
from travelagent.accounts.models import User


class Command(BaseCommand):
    help = "Print a new API token for a person, with any staff powers. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        user = User.objects.filter(email__iexact=email, is_active=True).first()
        if user is None:
            raise CommandError(f"No active person has the address {email}.")
        name = f"Command line, {timezone.localtime():%Y-%m-%d %H:%M:%S}"
        try:
            secret = api_tokens.create(
                user, name=name, days=None, by=None, may_grant_staff_powers=True
            )
        except AccountError as error:
            raise CommandError(error) from error
        self.stdout.write(secret)
