from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from bookings.operations import hold, recovery
from bookings.operations.reconciliation import reconcile
from bookings.providers import registry


class Command(BaseCommand):
    help = (
        "Compare the suppliers' records with ours now, and open a Case for each orphan. "
        "After a restore, this lets work resume."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--without",
            action="append",
            default=[],
            # Never the card: without its records, a refund could be paid twice.
            choices=[name for name in registry.SUPPLIERS if name != registry.CARD],
            help="Do not wait for a supplier that is down. Repeatable.",
        )

    def handle(self, *, without: list[str], **options: Any) -> None:
        if hold.is_on():
            self.recover(without)
            return
        suppliers = [name for name in registry.in_use() if name not in without]
        if failed := [name for name in suppliers if not reconcile(name)]:
            raise CommandError(f"The records of {' and '.join(failed)} could not be read.")
        self.stdout.write(f"Compared the records of {', '.join(suppliers)}.")

    def recover(self, without: list[str]) -> None:
        try:
            report = recovery.recover(without=without)
        except recovery.UnreadableSupplierError as error:
            way_on = (
                "" if error.supplier == registry.CARD else f", or add --without {error.supplier}"
            )
            raise CommandError(f"{error} Work is still held back. Try again{way_on}.") from None
        self.stdout.write(
            f"Work resumes. Bookings read: {report.bookings}. Cases opened: {report.cases_opened}. "
            f"E-mails withheld: {report.emails_withheld}."
        )
        if report.unlisted:
            self.stdout.write(
                f"Orders at {' and '.join(report.unlisted)} could not be listed. Have the travel "
                f"desk look there for any made since {timezone.localtime(report.since):%d %B %Y}."
            )
