from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import BaseCommand, CommandError

from audit.keys import current_signer, key_file
from audit.sealing import rotate_key


class Command(BaseCommand):
    help = "Print the public key that signs checkpoints and exports, for verify_audit to pin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--rotate",
            action="store_true",
            help="Seal everything with the current key, then replace it with a new one.",
        )

    def handle(self, *args: Any, rotate: bool, **options: Any) -> None:
        try:
            self.stdout.write(rotate_key() if rotate else current_signer().key)
        except ImproperlyConfigured as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{key_file()} is unchanged. {error}") from None
