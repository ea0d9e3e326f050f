"""`Idempotency-Key`: a POST that is repeated gets its first answer, and acts once."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.request import Request
from rest_framework.response import Response

from bookings.core.errors import ConflictError, InvalidInputError
from bookings.models import IdempotentRequest
from travelagent import row_writes

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
LIFETIME = timedelta(days=1)


def once(request: Request, act: Callable[[], Response]) -> Response:
    """The key commits with the change. A refusal rolls both back, so its key can be used again."""
    key = request.headers.get(HEADER)
    if key is not None and not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise InvalidInputError(
            "invalid_key", f"An {HEADER} has 1 to {MAX_KEY_LENGTH} printable characters."
        )
    content = json.dumps([request.path, request.data], sort_keys=True)
    digest = hashlib.sha256(content.encode()).hexdigest()
    # Keyed, or a masked number could be found by trying each one against the stored digest.
    fingerprint = salted_hmac("idempotency", digest, algorithm="sha256").hexdigest()
    with transaction.atomic():
        if key is None:
            return act()
        # A simultaneous duplicate waits here, on the unique index, until the first commits.
        seen, created = IdempotentRequest.objects.get_or_create(
            user=request.user, key=key, defaults={"fingerprint": fingerprint}
        )
        if seen.fingerprint != fingerprint:
            raise ConflictError("key_reused", f"This {HEADER} was used for another request.")
        if created:
            response = act()
            seen.status, seen.body = response.status_code, response.data
            row_writes.update(seen, {"status": seen.status, "body": seen.body})
    return Response(seen.body, seen.status)


def forget_old_keys() -> None:
    IdempotentRequest.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
