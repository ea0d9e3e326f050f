from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from travelagent.accounts import mfa
from travelagent.accounts.models import User


class Command(BaseCommand):
    help = "Forget a person's authenticator app and recovery codes, and revoke their API tokens."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    @transaction.atomic
    def handle(self, *, email: str, **options: Any) -> None:
        if not mfa.reset(User.objects.filter(email__iexact=email), by=None):
            raise CommandError(f"Nobody with the address {email} has a second factor.")
        self.stdout.write(f"{email} now has no second factor, and no API token.")
