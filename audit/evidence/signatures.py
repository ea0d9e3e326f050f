"""Ed25519 over digests. A public key is written as its 32 bytes in hexadecimal."""

from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey


class Signer:
    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        self._private_key = private_key
        self.key = private_key.public_key().public_bytes_raw().hex()

    def sign(self, digest: str) -> str:
        return self._private_key.sign(bytes.fromhex(digest)).hex()


# The bookings of a date range share their checkpoints.
@lru_cache(maxsize=4096)
def is_signed(digest: str, *, key: str, signature: str) -> bool:
    try:
        public_key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        public_key.verify(bytes.fromhex(signature), bytes.fromhex(digest))
    except (InvalidSignature, ValueError):
        return False
    return True
