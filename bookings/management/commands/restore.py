from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from audit.adoption import adopted_key, current_signer
from audit.keys import AuditKeyError
from bookings.operations import hold
from bookings.operations.backup import BackupError, restore


class Command(BaseCommand):
    help = "Load a backup into an empty database. No work is done until `reconcile` has run."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("file", type=Path, nargs="?")
        source.add_argument(
            "--in-place",
            action="store_true",
            help="Only hold work back, in a database that was restored by other means.",
        )

    def handle(self, *, file: Path | None, **options: Any) -> None:
        try:
            if file:
                restore(file)
            else:
                hold.place()
        except (BackupError, OSError, OperationalError) as error:
            raise CommandError(f"Nothing was restored. {error}") from None
        call_command("migrate", verbosity=0, skip_checks=True)
        try:
            if adopted_key():
                current_signer()
        except AuditKeyError as error:
            self.stderr.write(f"{error} Do that too if the key was rotated after the backup.")
        self.stdout.write("Restored. No work is done until you run `travelagent reconcile`.")
