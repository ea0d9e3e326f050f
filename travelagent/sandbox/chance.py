"""Values that look random and depend on nothing but their arguments."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")

ALPHANUMERIC = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _digest(key: tuple[object, ...]) -> int:
    return int.from_bytes(blake2b("|".join(map(str, key)).encode(), digest_size=24).digest())


def fraction(*key: object) -> float:
    """At least 0 and below 1."""
    return _digest(key) % 1_000_000 / 1_000_000


def between(low: int, high: int, *key: object) -> int:
    """Both ends included."""
    return low + _digest(key) % (high - low + 1)


def pick(options: Sequence[T], *key: object) -> T:
    return options[_digest(key) % len(options)]


def token(length: int, *key: object, alphabet: str = ALPHANUMERIC) -> str:
    number, letters = _digest(key), []
    for _ in range(length):
        number, position = divmod(number, len(alphabet))
        letters.append(alphabet[position])
    return "".join(letters)


def item_id(parent: str, position: int) -> str:
    """An id for an item of a list, with check letters so that an altered id is rejected."""
    return f"{parent}{position:04d}{token(5, parent, position)}"


def parse_item_id(identifier: str) -> tuple[str, int] | None:
    parent, digits = identifier[:-9], identifier[-9:-5]
    if digits.isdecimal() and item_id(parent, int(digits)) == identifier:
        return parent, int(digits)
    return None
