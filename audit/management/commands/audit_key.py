from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from audit.adoption import current_signer
from audit.keys import AuditKeyError, key_file
from audit.sealing import adopt_key_file, rotate_key


class Command(BaseCommand):
    help = "Print the public key that signs checkpoints and exports, for verify_audit to pin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        change = parser.add_mutually_exclusive_group()
        change.add_argument(
            "--rotate",
            action="store_true",
            help="Seal everything with the current key, then replace it with a new one.",
        )
        change.add_argument(
            "--adopt",
            action="store_true",
            help="Sign with this host's key from now on, in place of one that is lost. Audited.",
        )

    def handle(self, *args: Any, rotate: bool, adopt: bool, **options: Any) -> None:
        try:
            if rotate:
                self.stdout.write(rotate_key())
            elif adopt:
                self.stdout.write(adopt_key_file())
            else:
                self.stdout.write(current_signer().key)
        except DatabaseError as error:
            raise CommandError(f"Is the database up, and migrated? {error}") from None
        except AuditKeyError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{key_file()} is unchanged. {error}") from None
