import gc
import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from travelagent import proxies
from travelagent.webserver import create_server


class Command(BaseCommand):
    help = "Serve the pages, the API and the static files, for a proxy that ends TLS."
    requires_system_checks = []  # Importing the application runs them all.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=settings.WEB_HOST, help="default: %(default)s")
        parser.add_argument(
            "--port", type=int, default=settings.WEB_PORT, help="default: %(default)s"
        )
        parser.add_argument(
            "--threads", type=int, default=settings.WEB_THREADS, help="default: %(default)s"
        )

    def handle(self, *, host: str, port: int, threads: int, **options: Any) -> None:
        from travelagent.wsgi import application

        if not 0 < port <= 65535 or threads < 1:
            raise CommandError("Give a port from 1 to 65535, and at least one thread.")
        try:
            server = create_server(
                proxies.trust_only(proxies.networks(settings.PROXY_ADDRESSES), application),
                host=host,
                port=port,
                threads=threads,
                connection_limit=500,
                asyncore_use_poll=True,
                # Waitress can trust only one address, so believe_only clears them instead.
                clear_untrusted_proxy_headers=False,
            )
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}. {error}") from None
        gc.set_threshold(20_000)  # A request makes thousands of objects, and few are in cycles.
        gc.freeze()  # Or a full collection would stop every request to walk the modules.
        # On SystemExit, waitress gives the requests that it is answering time to finish.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        self.stdout.write(f"Listening on {host}:{port} for {settings.SITE_URL}")
        self.stdout.flush()
        server.run()
