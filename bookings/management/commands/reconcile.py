from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bookings import adapters
from bookings.reconciliation import reconcile


class Command(BaseCommand):
    help = "Compare the suppliers' records with ours now, and open a Case for each orphan."

    def handle(self, **options: Any) -> None:
        if failed := [name for name in adapters.in_use() if not reconcile(name)]:
            raise CommandError(f"The records of {' and '.join(failed)} could not be read.")
        self.stdout.write("Every supplier's records were compared.")
