"""Everything the agent says is a template under templates/replies, filled in from the database."""

import secrets
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.template import Context, Engine
from django.utils import timezone

from bookings.engine.unit_of_work import audit
from bookings.models import Booking, Button, Message
from travelagent.locales import as_company

# Unguessable, so that a hotel's name or a comment cannot pose as a line of the agent's own.
NEW_LINE = f"<{secrets.token_hex(8)}>"

# Replies that change nothing, and so leave the buttons before them open.
ASIDES = frozenset(
    {
        "answer",
        "desk",
        "help",
        "masked",
        "next_move",
        "notice",
        "problems",
        "status",
        "trips",
        "unknown_answer",
    }
)


def say(
    booking: Booking, topic: str, /, *, buttons: Sequence[Button] = (), **context: Any
) -> Message:
    return show(booking, compose(booking, topic, **context), topic=topic, buttons=buttons)


def compose(booking: Booking, topic: str, /, **context: Any) -> str:
    with timezone.override(booking.traveler.zone):
        return write(f"replies/{topic}.txt", booking=booking, **context)


def show(
    booking: Booking, text: str, *, topic: str, buttons: Sequence[Button] = (), model: str = ""
) -> Message:
    """`model` names the language model that worded the text, if one did."""
    show_pending_reply(booking)
    generated = bool(model)
    details: dict[str, Any] = {"topic": topic, "buttons": [button.label for button in buttons]}
    details |= {"model": model} if generated else {}
    audit(booking, "message.shown", text, text=text, generated=generated, **details)
    return booking.messages.create(
        speaker=Message.Speaker.AGENT,
        text=text,
        topic=topic,
        buttons=tuple(buttons),
        generated=generated,
    )


def show_pending_reply(booking: Booking) -> None:
    """Give up waiting for a model's draft, and show what the template wrote."""
    if pending_reply := booking.pending_reply:
        booking.pending_reply = None
        show(booking, pending_reply.text, topic=pending_reply.topic, buttons=pending_reply.buttons)


def write(template: str, **context: Any) -> str:
    """Render plain text in the company's language.

    White space is folded, and `{{ br }}` starts a new line.
    """
    values = Context(
        {"desk": settings.TRAVEL_DESK_EMAIL, "br": NEW_LINE, **context}, autoescape=False
    )
    with as_company():
        text = Engine.get_default().get_template(template).render(values)
    lines = (" ".join(each.split()) for each in text.split(NEW_LINE))
    return "\n".join(line for line in lines if line)


def open_buttons(booking: Booking, *, before: Message | None = None) -> tuple[Button, ...]:
    """The buttons of the agent's last reply that moved the conversation on."""
    earlier = booking.messages.filter(pk__lt=before.pk) if before else booking.messages.all()
    latest = list(earlier.reverse()[:20])
    if latest and latest[0].speaker == Message.Speaker.AGENT:
        for message in latest:
            if message.speaker == Message.Speaker.AGENT and message.topic not in ASIDES:
                return message.buttons
    return ()
