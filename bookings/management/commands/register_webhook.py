from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.urls import reverse

from bookings.providers import gateway
from travelagent.suppliers.outcomes import Done


class Command(BaseCommand):
    help = "Have Duffel send airlines' changes here, and print the secret that signs them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--replace", action="store_true", help="even if the account's webhook points elsewhere"
        )

    def handle(self, *args: Any, replace: bool, **options: Any) -> None:
        url = settings.SITE_URL + reverse("webhooks:duffel")
        outcome = gateway.call(
            "duffel", lambda duffel: duffel.register_webhook(url, replace=replace)
        )
        if not isinstance(outcome, Done):
            raise CommandError(f"Duffel did not register {url}: {outcome.detail or outcome.code}")
        self.stdout.write(f"DUFFEL_WEBHOOK_SECRET={outcome.value}")
