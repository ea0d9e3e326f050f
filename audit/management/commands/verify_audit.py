import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from django.core.management.base import BaseCommand, CommandError

from audit.evidence.errors import EvidenceError
from audit.evidence.outside import OutsideCheckpoints
from audit.evidence.reading import MAX_SIZE, read_documents
from audit.evidence.verifier import verify
from travelagent.decoding import decode_text

MAX_KEY_FILE = 65_536
HEX_KEY = re.compile(r"\b[0-9a-f]{64}\b", re.IGNORECASE)
PEM_KEY = re.compile(r"-----BEGIN PUBLIC KEY-----.*?-----END PUBLIC KEY-----", re.DOTALL)


class Command(BaseCommand):
    help = "Check an audit export, with no database or network. Exits with 1 unless it is intact."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="One booking's export, or a date range's.")
        parser.add_argument(
            "--public-key",
            action="append",
            default=[],
            metavar="KEY",
            help="A key to trust: 64 hexadecimal digits, or a file of those or PEM. Repeatable.",
        )
        parser.add_argument(
            "--checkpoints",
            action="append",
            default=[],
            type=Path,
            metavar="PATH",
            help="A file or folder of checkpoints kept outside the database. Repeatable.",
        )
        parser.add_argument(
            "--max-size",
            type=int,
            default=MAX_SIZE,
            metavar="N",
            help="The longest export of one chain, in millions of characters (%(default)s).",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["max_size"] < 1:
            raise CommandError("--max-size must be at least 1.")
        keys = [key for source in options["public_key"] for key in _read_keys(source)]
        try:
            paths = options["checkpoints"]
            outside = OutsideCheckpoints(paths) if paths else None
        except EvidenceError as error:
            raise CommandError(_printable(f"Cannot use the checkpoints. {error}")) from None
        try:
            documents = read_documents(Path(options["file"]), max_size=options["max_size"])
            result = verify(documents, public_keys=keys, outside=outside)
        except EvidenceError as error:
            raise CommandError(_printable(f"Not verified. {error}")) from None

        chains = "1 chain" if result.chains == 1 else f"{result.chains:,} chains"
        events = "1 event" if result.events == 1 else f"{result.events:,} events"
        self.stdout.write(f"Intact: {events} in {chains}, exported at {result.download['at']}.")
        self.stdout.write(f"Signed by the {'pinned' if keys else 'unpinned'} key {result.key}.")
        self.stdout.write("Not checked:")
        for note in result.unchecked:
            self.stdout.write(_printable(f"- {note}"))


def _read_keys(source: str) -> list[str]:
    if HEX_KEY.fullmatch(source):
        return [source.lower()]
    try:
        with Path(source).open("rb") as file:
            text = decode_text(file.read(MAX_KEY_FILE)) or ""
    except OSError as error:
        raise CommandError(
            f"--public-key is neither 64 hexadecimal digits nor a file: {error.strerror}."
        ) from None
    keys = [_from_pem(pem, source) for pem in PEM_KEY.findall(text)]
    if keys := keys or [key.lower() for key in HEX_KEY.findall(text)]:
        return keys
    raise CommandError(f"{source} holds no public key. `travelagent audit_key` prints it.")


def _from_pem(pem: str, source: str) -> str:
    try:
        key = load_pem_public_key(pem.encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise CommandError(f"{source} holds a key that is not an Ed25519 public key.")
    return key.public_bytes_raw().hex()


def _printable(text: str) -> str:
    """Escapes control characters, since messages quote an untrusted file to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
