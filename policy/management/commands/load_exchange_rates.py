from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from policy.drafting import save_rates
from policy.engine import wording
from policy.imports.ecb import read_ecb_rates
from travelagent.sheets import UnreadableFileError, read_file


class Command(BaseCommand):
    help = "Load the latest day of the European Central Bank's euro reference rates."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="eurofxref.zip, the CSV in it, or the XML.")
        parser.add_argument("--dry-run", action="store_true", help="Print, and save nothing.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            rates = read_ecb_rates(read_file(options["file"]))
        except UnreadableFileError as error:
            raise CommandError(f"No rate was loaded.\n{error}") from error
        if options["dry_run"]:
            for rate in sorted(rates, key=lambda rate: rate.quote):
                self.stdout.write(str(rate))
            return
        save_rates(rates)
        count = wording.counted(len(rates), "rate")
        self.stdout.write(f"Loaded {count} of {wording.day(rates[0].day)}.")
