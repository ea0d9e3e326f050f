"""Everything the agent says is a template under templates/replies, filled in from the database."""

import secrets
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.template import Context, Engine
from django.utils import timezone

from bookings.guard import note
from bookings.models import Booking, Button, Message

# Unguessable, so that a hotel's name or a comment cannot pose as a line of the agent's own.
NEW_LINE = f"<{secrets.token_hex(8)}>"


def say(
    booking: Booking, topic: str, /, *, buttons: Sequence[Button] = (), **context: Any
) -> Message:
    with timezone.override(booking.traveler.zone):
        text = write(f"replies/{topic}.txt", booking=booking, **context)
    return show(booking, text, topic=topic, buttons=buttons)


def show(booking: Booking, text: str, *, topic: str, buttons: Sequence[Button] = ()) -> Message:
    labels = [each.label for each in buttons]
    note(booking, "message.shown", text, text=text, generated=False, topic=topic, buttons=labels)
    return booking.messages.create(
        speaker=Message.Speaker.AGENT, text=text, topic=topic, buttons=tuple(buttons)
    )


def write(template: str, **context: Any) -> str:
    """Render plain text. White space is folded, and `{{ br }}` starts a new line."""
    values = Context(
        {"desk": settings.TRAVEL_DESK_EMAIL, "br": NEW_LINE, **context}, autoescape=False
    )
    text = Engine.get_default().get_template(template).render(values)
    lines = (" ".join(each.split()) for each in text.split(NEW_LINE))
    return "\n".join(each for each in lines if each)


def open_buttons(booking: Booking, *, before: Message | None = None) -> tuple[Button, ...]:
    """The buttons of what the agent has said since the traveler last spoke."""
    earlier = booking.messages.filter(pk__lt=before.pk) if before else booking.messages.all()
    for message in earlier.reverse()[:5]:
        if message.speaker == Message.Speaker.USER:
            break
        if message.buttons:
            return message.buttons
    return ()
