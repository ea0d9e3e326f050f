"""Masks secrets in what people type about a trip, and tells them that it did."""

from collections.abc import Mapping

from audit.redaction import redact
from bookings.engine.access import is_desk_agent
from bookings.engine.unit_of_work import audit
from bookings.messaging.replies import say
from bookings.models import Booking, Button, Message
from travelagent.accounts.models import User

MESSAGES_REMEMBERED = 2
"""How many messages back a word such as "passport" can announce a number."""


def receive_message(booking: Booking, typed: str, *, by: User, pressed: Button | None) -> None:
    """Stores and audits it. The caller holds the lock."""
    written = booking.messages.filter(speaker=Message.Speaker.USER).reverse()
    earlier = list(written.values_list("text", flat=True)[:MESSAGES_REMEMBERED])[::-1]
    text = redact(typed, earlier=earlier)
    desk_agent = by if is_desk_agent(by, booking) else None
    booking.messages.create(
        speaker=Message.Speaker.USER, desk_agent=desk_agent, text=text, pressed=pressed, unread=True
    )
    audit(booking, "message.received", text, actor=by, text=text)
    _tell_if_masked(booking, typed, text, field="message")
    # "That is my passport number" comes too late: the audit already holds the number.
    if any(not redact(f"{message} {text}").startswith(message) for message in earlier):
        say(booking, "masked", field="earlier")


def mask_remark(booking: Booking, typed: str, *, field: str) -> str:
    """`field` is "reason", "answer" or "comment"."""
    kept = redact(typed)
    _tell_if_masked(booking, typed, kept, field=field)
    return kept


def mask_answers(booking: Booking, answers: Mapping[str, str]) -> dict[str, str]:
    kept = {redact(key): redact(answer, earlier=[key]) for key, answer in answers.items()}
    _tell_if_masked(booking, answers, kept, field="answer")
    return kept


def _tell_if_masked(booking: Booking, typed: object, kept: object, *, field: str) -> None:
    if kept != typed:
        say(booking, "masked", field=field)
