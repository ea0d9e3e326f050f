"""Checks and reads the events that Duffel posts. Pure.

An event says only that an order is worth reading again. Nothing else in it is relied on.
"""

import hmac
import re
from datetime import datetime, timedelta
from typing import Any, ClassVar

from pydantic import AwareDatetime, Field, ValidationError

from travelagent.domain.value import Value
from travelagent.suppliers.reading import Wire, describe

SIGNATURE_HEADER = "X-Duffel-Signature"
AIRLINE_CHANGE = "order.airline_initiated_change_detected"
SUBSCRIBED = (AIRLINE_CHANGE,)
MAX_BODY_BYTES = 2**20
MAX_HEADER_LENGTH = 512
TOLERANCE = timedelta(minutes=5)
"""How far from now, either way, an event may have been signed."""

_ORDER_ID = re.compile(r"ord_\w{1,60}", re.ASCII)


class WebhookError(ValueError):
    """An event was rejected. The message never quotes the request."""

    code: ClassVar[str]


class OversizedEventError(WebhookError):
    code = "too_large"


class BadSignatureError(WebhookError):
    code = "bad_signature"


class StaleSignatureError(BadSignatureError):
    code = "stale_signature"


class UnreadableEventError(WebhookError):
    code = "unreadable"


class Event(Value):
    id: str
    """The same in every delivery of one event."""
    type: str
    order_id: str | None
    """The `Record.id` of the order that it is about, if it is about one."""
    created_at: AwareDatetime | None


class Registration(Wire):
    secret: str = Field(min_length=1, repr=False)


class _Body(Wire):
    id: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    type: str = Field(pattern=r"^[A-Za-z0-9_.-]{1,100}$")
    created_at: AwareDatetime | None = None
    idempotency_key: Any = None
    data: Any = None

    @property
    def order_id(self) -> str | None:
        """Published events have their subject in `data`, or in `data.object`."""
        outer = self.data if isinstance(self.data, dict) else {}
        subjects = [
            subject for subject in (outer.get("object"), outer) if isinstance(subject, dict)
        ]
        ids = [subject.get(name) for subject in subjects for name in ("order_id", "id")]
        texts = (value for value in (*ids, self.idempotency_key) if isinstance(value, str))
        return next(filter(_ORDER_ID.fullmatch, texts), None)


def read_event(body: bytes, signature_header: str, secret: str, now: datetime) -> Event:
    """Raises a WebhookError. The body is not parsed until its signature has been checked."""
    if len(body) > MAX_BODY_BYTES:
        raise OversizedEventError(f"An event has at most {MAX_BODY_BYTES} bytes.")
    _verify(body, signature_header, secret, now)
    try:
        event = _Body.model_validate_json(body)
    except ValidationError as error:
        raise UnreadableEventError(f"The event cannot be read ({describe(error)}).") from None
    return Event(id=event.id, type=event.type, order_id=event.order_id, created_at=event.created_at)


def _verify(body: bytes, header: str, secret: str, now: datetime) -> None:
    if not secret:
        raise BadSignatureError("There is no secret to check the signature with.")
    parts = header.split(",") if len(header) <= MAX_HEADER_LENGTH and header.isascii() else ()
    fields = dict(part.strip().partition("=")[::2] for part in parts)
    signed_at, given = fields.get("t", ""), fields.get("v1", "")
    if not (given and re.fullmatch("[0-9]{1,12}", signed_at)):
        raise BadSignatureError("The signature is missing or malformed.")
    expected = hmac.digest(secret.encode(), f"{signed_at}.".encode() + body, "sha256").hex()
    if not hmac.compare_digest(expected, given):
        raise BadSignatureError("The signature does not match.")
    if abs(now.timestamp() - int(signed_at)) > TOLERANCE.total_seconds():
        raise StaleSignatureError(f"The signature's time is more than {TOLERANCE} from now.")
