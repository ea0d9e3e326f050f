"""Everything the agent says is a template under templates/replies, filled in from the database."""

import re
import secrets
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.template import Context, Engine
from django.utils import timezone

from bookings.engine.unit_of_work import audit
from bookings.models import Booking, Button, Message
from bookings.models.speech import ReplyPart
from travelagent import row_writes
from travelagent.locales import as_company

# Unguessable, so that a hotel's name or a comment cannot pose as a line of the agent's own.
_MARK = secrets.token_hex(8)
_PERSONAL = "personal"
_LINE_BREAK = re.compile(rf"<{_MARK}:(\d*|{_PERSONAL})>")

FROM_THE_DESK = ("case_closed", "desk_agent", "desk_note")
"""Topics that tell of the travel desk's doings, and answer nothing that the traveler said."""

# Replies that change nothing, and so leave the buttons before them open.
ASIDES = frozenset(
    {
        *FROM_THE_DESK,
        "answer",
        "desk",
        "help",
        "masked",
        "next_move",
        "not_used",
        "notice",
        "overlapping_trips",
        "passed_on",
        "personal_answer",
        "problems",
        "status",
        "trips",
        "unknown_answer",
        "unreadable",
    }
)


def say(
    booking: Booking, topic: str, /, *, buttons: Sequence[Button] = (), **context: Any
) -> Message:
    with timezone.override(booking.traveler.zone):
        parts = _render(f"replies/{topic}.txt", booking=booking, **context)
    tagged = parts if any(part.personal or part.traveler is not None for part in parts) else ()
    return show(booking, _joined(parts), topic=topic, buttons=buttons, parts=tagged)


def compose(booking: Booking, topic: str, /, **context: Any) -> str:
    """A reply to be shown later, which must be for the whole party to read."""
    with timezone.override(booking.traveler.zone):
        return write(f"replies/{topic}.txt", booking=booking, **context)


def show(
    booking: Booking,
    text: str,
    *,
    topic: str,
    buttons: Sequence[Button] = (),
    model: str = "",
    parts: tuple[ReplyPart, ...] = (),
) -> Message:
    """`model` names the language model that worded the text, if one did."""
    show_pending_reply(booking)
    generated = bool(model)
    details: dict[str, Any] = {"topic": topic, "buttons": [button.label for button in buttons]}
    details |= {"model": model} if generated else {}
    audit(booking, "message.shown", text, text=text, generated=generated, **details)
    message = Message(
        booking=booking,
        speaker=Message.Speaker.AGENT,
        text=text,
        parts=parts,
        topic=topic,
        buttons=tuple(buttons),
        generated=generated,
    )
    row_writes.insert([message])
    return message


def show_pending_reply(booking: Booking) -> None:
    """Give up waiting for a model's draft, and show what the template wrote."""
    if pending_reply := booking.pending_reply:
        booking.pending_reply = None
        show(booking, pending_reply.text, topic=pending_reply.topic, buttons=pending_reply.buttons)


def write(template: str, **context: Any) -> str:
    """Render plain text in the company's language.

    White space is folded, and `{{ br }}` starts a new line.
    """
    return _joined(_render(template, **context))


def line_break(traveler_id: int | None = None) -> str:
    """What starts a line in a template's output, and says whom the line is about."""
    return f"<{_MARK}:{'' if traveler_id is None else traveler_id}>"


def personal_line_break() -> str:
    """What starts a line that approvers and companions are not shown."""
    return f"<{_MARK}:{_PERSONAL}>"


def _render(template: str, **context: Any) -> tuple[ReplyPart, ...]:
    desk = {"desk": settings.TRAVEL_DESK_EMAIL, "desk_phone": settings.TRAVEL_DESK_PHONE}
    values = Context({**desk, "br": line_break(), **context}, autoescape=False)
    with as_company():
        pieces = [
            "",
            *_LINE_BREAK.split(Engine.get_default().get_template(template).render(values)),
        ]
    return tuple(
        ReplyPart(
            text=" ".join(words),
            traveler=int(tag) if tag.isdigit() else None,
            personal=tag == _PERSONAL,
        )
        for tag, line in zip(pieces[::2], pieces[1::2], strict=True)
        if (words := line.split())
    )


def _joined(parts: Sequence[ReplyPart]) -> str:
    return "\n".join(part.text for part in parts)


def open_buttons(booking: Booking, *, before: Message | None = None) -> dict[str, Button]:
    """By id, the buttons of the agent's last reply that moved the conversation on."""
    earlier = booking.messages.filter(pk__lt=before.pk) if before else booking.messages.all()
    latest = list(earlier.reverse()[:20])
    if latest and latest[0].speaker == Message.Speaker.AGENT:
        for message in latest:
            if message.speaker == Message.Speaker.AGENT and message.topic not in ASIDES:
                return message.buttons_by_id
    return {}
