"""Starts the sandbox, the database, the workers and the web server, in that order.

Slow imports wait until the last run's demo.json is gone, since scripts watch for that file.
"""

import argparse
import fcntl
import gc
import json
import os
import secrets
import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from travelagent import memory

HOST = "127.0.0.1"
DEFAULT_PORT = 8000

# Each can be overridden from the environment.
DEFAULTS = {
    "COMPANY_NAME": "Sample Company",
    "TRAVEL_DESK_EMAIL": "travel-desk@example.com",
    "TRAVEL_DESK_PHONE": "+1 312 555 0199",
    "SUPPLIER_TIMEOUT": "3",
    "SUPPLIER_LANDING_WINDOW": "4",
    "SUPPLIER_BACKOFF": "0.25",
    "SUPPLIER_RATE_LIMITS": "duffel=100/1,liteapi=100/1,stripe=100/1",
    "SWEEP_INTERVAL": "0.25",
    "SEARCH_BUDGET": "2000",
    "SEARCH_PATIENCE": "1.5",
    "SEARCHES_AT_ONCE": "4",
    "CONVERSATION_THREADS": "12",
    "SAGA_THREADS": "12",
    "API_RATE_LIMIT": "100000/60",
    "API_FAILED_TOKEN_LIMIT": "100000/60",
    "LOG_FORMAT": "text",
}
SUPPLIERS = {
    "flights": ("duffel", "sabre", "amadeus", "travelport"),
    "hotels": ("liteapi", "sabre_hotels"),
}


def main(argv: Sequence[str]) -> None:
    arguments = _parse(argv)
    _switch_on(arguments)
    memory.share_one_heap()
    # Everything runs in this process, and a transaction waits this long after each statement.
    sys.setswitchinterval(0.001)
    folder: Path = arguments.data_dir.resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "state.json").open("a+") as state:
            _run(folder, state, arguments.port)
    except OSError as error:
        sys.exit(f"The demo cannot start: {error}")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="travelagent demo", description="Run travelagent against simulated suppliers."
    )
    parser.add_argument("--port", type=int, help="default: the last one used, else 8000")
    parser.add_argument(
        "--data-dir",
        type=Path,
        default=Path("data/demo"),
        help="the same folder resumes where it stopped (default: data/demo)",
    )
    for kind, known in SUPPLIERS.items():
        parser.add_argument(
            f"--{kind}",
            nargs="+",
            action="extend",
            type=partial(_suppliers, known),
            metavar="SUPPLIER",
            help=f"one or more of {', '.join(known)} (default: {known[0]})",
        )
    parser.add_argument(
        "--consolidator", action="store_true", help="Amadeus queues its orders for ticketing"
    )
    arguments = parser.parse_args(argv)
    if not 0 <= (arguments.port or 0) <= 65535:
        parser.error("a port is a number from 0 to 65535")
    return arguments


def _suppliers(known: Sequence[str], text: str) -> str:
    # `--hotels sabre` is what anyone would type.
    spellings = {each.removesuffix("_hotels"): each for each in known} | {
        each: each for each in known
    }
    names = text.lower().replace(",", " ").split()
    if not names or not set(names) <= set(spellings):
        raise argparse.ArgumentTypeError(f"{text!r} is not among {', '.join(known)}")
    return ",".join(spellings[name] for name in names)


def _switch_on(arguments: argparse.Namespace) -> None:
    if arguments.flights:
        os.environ["FLIGHT_SUPPLIERS"] = ",".join(arguments.flights)
    if arguments.hotels:
        os.environ["HOTEL_SUPPLIERS"] = ",".join(arguments.hotels)
    if arguments.consolidator:
        os.environ["AMADEUS_TICKETING"] = "queue"


def _run(folder: Path, state_file: IO[str], port: int | None) -> None:
    try:
        fcntl.flock(state_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"A demo is already running in {folder}.")
    ready = folder / "demo.json"
    ready.unlink(missing_ok=True)
    state_file.seek(0)
    state: dict[str, Any] = json.loads(state_file.read() or "{}")

    listener = _listen(port, preferred=state.get("port", DEFAULT_PORT if port is None else 0))
    with _loading():
        sandbox = _serve_sandbox(folder, preferred=state.get("sandbox_port", 0))
    state.setdefault("secret", secrets.token_urlsafe(48))
    state |= {"port": listener.getsockname()[1], "sandbox_port": sandbox.port}
    state_file.truncate(0)
    json.dump(state, state_file)
    state_file.flush()

    url = f"http://{HOST}:{state['port']}"
    for name, value in DEFAULTS.items():
        os.environ.setdefault(name, value)
    os.environ.update(
        DEMO="true",
        DATA_DIR=str(folder),
        SECRET_KEY=state["secret"],
        SITE_URL=url,
        SANDBOX_URL=sandbox.url,
        EMAIL_URL="dummymail://",
        DUFFEL_WEBHOOK_SECRET=_subscribe(sandbox.url, f"{url}/webhooks/duffel/"),
    )
    tokens = _start_application()

    from django.core.wsgi import get_wsgi_application

    from travelagent.startup import announce_start
    from travelagent.webserver import create_server

    announce_start()
    server = create_server(get_wsgi_application(), sockets=[listener], threads=16)
    draft = folder / "demo.json.partial"
    draft.write_text(json.dumps({"url": url, "sandbox_url": sandbox.url, "tokens": tokens}))
    draft.replace(ready)
    sys.stdout.write(
        f"\ntravelagent is running at {url}\nNothing real is booked. Ctrl-C stops it.\n"
    )
    sys.stdout.flush()
    for stop in (signal.SIGINT, signal.SIGTERM):
        # Stopping is no different from a crash: the database knows where each booking stood.
        signal.signal(stop, lambda *_: os._exit(0))
    server.run()


def _listen(port: int | None, *, preferred: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port or preferred))
    except OSError:
        if port:
            sys.exit(f"Port {port} is in use, or not allowed. Choose another with --port.")
        return socket.create_server((HOST, 0))


def _serve_sandbox(folder: Path, *, preferred: int) -> Any:
    from travelagent.sandbox import Sandbox, Size, serve

    sandbox = Sandbox(folder / "sandbox.sqlite3", size=Size.REAL)
    try:
        return serve(sandbox, preferred)
    except OSError:
        return serve(sandbox)


def _subscribe(sandbox_url: str, url: str) -> str:
    """Without a secret every event is refused, and polling finds the news instead."""
    from travelagent.suppliers.duffel import Duffel
    from travelagent.suppliers.outcomes import Done

    duffel = Duffel(token="duffel_test_sandbox", base_url=f"{sandbox_url}/duffel", timeout=5)
    outcome = duffel.register_webhook(url, replace=True)
    return outcome.value if isinstance(outcome, Done) else ""


def _start_application() -> dict[str, str]:
    """These imports need the settings, which need the environment that was just made."""
    import django
    from django.core.management import call_command

    with _loading():
        django.setup()
        from travelagent.demo import company, workers

    call_command("migrate", verbosity=0)
    if company.holds_real_people():
        sys.exit("This database has real accounts in it. Unset DATABASE_URL to run the demo.")
    tokens = company.issue_tokens(company.load_sample_company())
    gc.collect()  # What migrating left must not be frozen with the rest.
    with _loading():
        workers.start()
    return tokens


@contextmanager
def _loading() -> Iterator[None]:
    """Modules and places last as long as the process, so collecting among them only takes time."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()
