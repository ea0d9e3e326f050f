"""Lets a model word a reply that a template has already written, and keeps count of its calls."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.conf import settings

from bookings.core import timing
from bookings.engine.jobs import Continue, Job, Next
from bookings.engine.unit_of_work import audit_decision
from bookings.messaging.model_usage import count_call
from bookings.messaging.replies import compose, say, show, show_pending_reply
from bookings.models import Booking, Button, PendingReply
from travelagent.assistant import Model
from travelagent.assistant.wording import Brief, Draft, draft

CALL_LIMIT = "call limit"


def configured_model() -> Model | None:
    if not settings.OPENAI_MODEL:
        return None
    return Model(
        reasoning_effort=settings.MODEL_REASONING_EFFORT or None,
        name=settings.OPENAI_MODEL,
        api_key=settings.OPENAI_API_KEY,
        base_url=settings.OPENAI_BASE_URL or None,
        timeout=settings.MODEL_TIMEOUT.total_seconds(),
        meter=count_call,
    )


def take_call(booking: Booking) -> bool:
    """Count a model call before it is made, so a crash cannot beat the limit. False if over."""
    if booking.model_calls >= settings.MODEL_CALLS_PER_BOOKING:
        return False
    booking.model_calls += 1
    return True


def say_in_own_words(
    booking: Booking, topic: str, brief: Brief, *, buttons: Sequence[Button], **context: Any
) -> None:
    """The template is rendered twice: whole, and `drafted`, for what must follow any draft."""
    # Once a supplier has been written to, the worker's time belongs to the saga.
    if not (settings.OPENAI_MODEL and booking.may_draft) or booking.reservations.exists():
        say(booking, topic, buttons=buttons, **context)
        return
    show_pending_reply(booking)
    booking.pending_reply = PendingReply(
        topic=topic,
        text=compose(booking, topic, **context),
        notes=compose(booking, topic, drafted=True, **context),
        buttons=tuple(buttons),
        brief=brief,
    )


def next_step(booking: Booking) -> Next | None:
    pending_reply, model = booking.pending_reply, configured_model()
    if pending_reply is None:
        return None
    if model is None or pending_reply.called or booking.messages.filter(unread=True).exists():
        _audit_wording(booking, pending_reply, "interrupted")
    elif not take_call(booking):
        _audit_wording(booking, pending_reply, CALL_LIMIT)
    else:
        booking.pending_reply = pending_reply = pending_reply.replace(called=True)
        lease = timing.lease() + settings.MODEL_TIMEOUT
        return Job(
            partial(draft, pending_reply.brief, model), partial(_record, pending_reply), lease=lease
        )
    show_pending_reply(booking)
    return Continue()


def _record(pending_reply: PendingReply, booking: Booking, result: Draft) -> None:
    count_call(result.input_tokens, result.output_tokens)
    fallback = result.fallback if booking.pending_reply == pending_reply else "interrupted"
    _audit_wording(booking, pending_reply, fallback, draft=result.to_json())
    if fallback:
        show_pending_reply(booking)
        return
    booking.pending_reply = None
    text = "\n".join(filter(None, [pending_reply.brief.fill(result.text), pending_reply.notes]))
    show(
        booking, text, topic=pending_reply.topic, buttons=pending_reply.buttons, model=result.model
    )


def _audit_wording(
    booking: Booking, pending_reply: PendingReply, fallback: str | None, **more: Any
) -> None:
    audit_decision(
        booking,
        "word",
        f"The template was used ({fallback})" if fallback else "A model worded the reply",
        given=pending_reply.brief.to_json(),
        rule="A draft is shown only if it brings no number, name, perk, policy or outcome.",
        verdict={"generated": not fallback, "fallback": fallback},
        **more,
    )
