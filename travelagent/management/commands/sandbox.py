import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from travelagent.sandbox import Sandbox, Size, serve


class Command(BaseCommand):
    help = "Serve the simulated suppliers on loopback, for a rehearsal. Records go in DATA_DIR."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8001, help="default: %(default)s")
        parser.add_argument(
            "--size", type=Size, choices=Size, default=Size.REAL, help="default: %(default)s"
        )

    def handle(self, *, port: int, size: Size, **options: Any) -> None:
        try:
            settings.DATA_DIR.mkdir(parents=True, exist_ok=True)
            path = settings.DATA_DIR / "sandbox.sqlite3"
            server = serve(Sandbox(path, size=size, currency=settings.COMPANY_CURRENCY), port)
        except (OSError, OverflowError, ValueError) as error:
            raise CommandError(f"The sandbox cannot start: {error}") from None
        with server, suppress(KeyboardInterrupt):
            self.stdout.write(f"SANDBOX_URL={server.url}")
            self.stdout.flush()
            signal.pause()
