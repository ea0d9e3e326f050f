from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from travelagent.accounts.errors import AccountError
from travelagent.accounts.imports.applying import import_people
from travelagent.accounts.imports.planning import plan_import
from travelagent.accounts.imports.reading import read_people
from travelagent.sheets import UnreadableFileError, read_file


class Command(BaseCommand):
    help = "Add and update people, with their managers and groups. All of the file, or none."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A CSV file or an .xlsx workbook.")
        parser.add_argument(
            "--dry-run", action="store_true", help="Print what would change, and save nothing."
        )
        parser.add_argument(
            "--invite", action="store_true", help="Invite those who are added or reactivated."
        )

    def handle(self, *, file: Path, dry_run: bool, invite: bool, **options: Any) -> None:
        try:
            people = read_people(read_file(file))
            if dry_run:
                plan = plan_import(people, by=None)
            else:
                plan = import_people(people, by=None, invite=invite)
        except UnreadableFileError as error:
            raise CommandError(f"Nothing was imported.\n{error}") from error
        except AccountError as error:
            raise CommandError(error) from error
        for change in plan.changes:
            verb = "Change" if change.person else "Add"
            self.stdout.write(", ".join([f"{verb} {change.entry.email}", *change.differences]))
        for name in plan.new_groups:
            self.stdout.write(f"Add the group {name}")
        loose_ends = (f"{end.person.email}: {end.text}" for end in plan.loose_ends())
        for note in (*plan.notes, *loose_ends):
            self.stderr.write(note, self.style.WARNING)
        self.stdout.write(f"{plan.summary}. {'Nothing was saved.' if dry_run else 'Saved.'}")
