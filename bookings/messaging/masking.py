"""Masks secrets in what people type about a trip, and tells them that it did."""

from collections.abc import Mapping

from audit.redaction import redact
from bookings.messaging.replies import say
from bookings.models import Booking, Message

MESSAGES_REMEMBERED = 2
"""How many messages back a word such as "passport" can announce a number."""


def store_message(booking: Booking, typed: str) -> Message:
    """The caller holds the lock, and calls `tell_if_masked` once the message is audited."""
    written = booking.messages.filter(speaker=Message.Speaker.USER).reverse()
    earlier = list(written.values_list("text", flat=True)[:MESSAGES_REMEMBERED])[::-1]
    text = redact(typed, earlier=earlier)
    return booking.messages.create(speaker=Message.Speaker.USER, text=text, unread=True)


def mask_remark(booking: Booking, typed: str, *, field: str) -> str:
    """`field` is "reason", "answer" or "comment"."""
    kept = redact(typed)
    tell_if_masked(booking, typed, kept, field=field)
    return kept


def mask_answers(booking: Booking, answers: Mapping[str, str]) -> dict[str, str]:
    kept = {redact(key): redact(answer, earlier=[key]) for key, answer in answers.items()}
    tell_if_masked(booking, answers, kept, field="answer")
    return kept


def tell_if_masked(booking: Booking, typed: object, kept: object, *, field: str) -> None:
    if kept != typed:
        say(booking, "masked", field=field)
