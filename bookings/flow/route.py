"""Reads the traveler's next message, and sends it to the node that it concerns."""

from collections.abc import Callable
from functools import cache, partial

from django.conf import settings

from bookings import timing
from bookings.flow import broaden, collect, handle_error, policy_gate, reply
from bookings.flow.node import passed
from bookings.guard import move
from bookings.jobs import Again, Job, Next
from bookings.models import Booking, Button, Message
from bookings.models.booking import PLANNING
from bookings.replies import open_buttons, say
from bookings.states import State
from travelagent.assistant import Intent, Model, Understanding, understand

BUTTON_ACTIONS: dict[str, Callable[[Booking, Button], None]] = {
    broaden.ACTION: collect.try_other_dates,
    policy_gate.ANSWER: collect.take_answer,
    policy_gate.EXCEPTION: collect.ask_for_exception,
}
_YES = frozenset({"yes", "yes please", "ok", "okay", "sure", "please", "please do", "go ahead"})


def next_step(booking: Booking) -> Next | None:
    message = booking.messages.filter(unread=True).first()
    if message is None:
        return None
    button = _pressed(message, open_buttons(booking, before=message))
    if button and button.action and can_plan(booking):
        _mark_read(message)
        _note_route(booking, message, button.action)
        BUTTON_ACTIONS[button.action](booking, button)
        return Again()
    model = None if button else _model_for(booking)
    if model:
        message.used_model = True
        message.save(update_fields=["used_model"])
    return Job(
        call=partial(understand, message.text, booking.dialogue, collect.context(booking), model),
        record=partial(_act, message),
        lease=timing.lease() + settings.MODEL_TIMEOUT if model else timing.lease(),
    )


def can_plan(booking: Booking) -> bool:
    return booking.state in PLANNING and not booking.quote_keeps


def _pressed(message: Message, buttons: tuple[Button, ...]) -> Button | None:
    words = " ".join(message.text.casefold().replace(",", " ").split()).rstrip(".!")
    if words in _YES and len(buttons) == 1:
        return buttons[0]
    return next((b for b in buttons if b.label.casefold() == message.text.casefold()), None)


def _model_for(booking: Booking) -> Model | None:
    """None once money is moving: "stop" must not wait for a model."""
    if not settings.OPENAI_MODEL or booking.state in (State.BOOKING, State.ROLLING_BACK):
        return None
    if booking.messages.filter(used_model=True).count() >= settings.MODEL_CALLS_PER_BOOKING:
        return None
    timeout = settings.MODEL_TIMEOUT.total_seconds()
    return _model(settings.OPENAI_MODEL, settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL, timeout)


@cache
def _model(name: str, key: str, base_url: str, timeout: float) -> Model:
    return Model(name=name, api_key=key, base_url=base_url or None, timeout=timeout)


def _act(message: Message, booking: Booking, understood: Understanding) -> None:
    _mark_read(message)
    _note_route(booking, message, understood.intent, reader=understood.reader.to_json())
    match understood.intent:
        case Intent.CANCEL:
            _cancel(booking)
        case Intent.STATUS:
            reply.tell_status(booking)
        case Intent.QUESTION:
            say(booking, "unknown_answer", buttons=open_buttons(booking, before=message))
        case _ if can_plan(booking):
            collect.collect(booking, understood, given=message.text)
        case _:
            say(booking, "cannot_change")


def _cancel(booking: Booking) -> None:
    if booking.state == State.BOOKING:
        handle_error.stop(booking)
    elif booking.state in (*PLANNING, State.AWAITING_APPROVAL) and booking.quote_keeps:
        move(booking, booking.roll_back)
    elif booking.state in (*PLANNING, State.AWAITING_APPROVAL):
        booking.listings.update(current=False)
        move(booking, booking.close)
        say(booking, "closed")
    else:
        say(booking, "cannot_cancel")


def _mark_read(message: Message) -> None:
    message.unread = False
    message.save(update_fields=["unread"])


def _note_route(booking: Booking, message: Message, route: str, **more: object) -> None:
    passed(
        booking,
        "route",
        f"The message was routed as: {route}",
        given={"text": message.text, "state": booking.state},
        rule="A button does what it says. Words are read for their intent.",
        verdict=route,
        **more,
    )
