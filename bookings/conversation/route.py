"""Reads the traveler's next message, and sends it to the node that it concerns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from django.conf import settings
from django.urls import reverse

from bookings.conversation import (
    alterations,
    amend,
    answer,
    cancel,
    collect,
    named_remedy,
    repeat,
    unused,
)
from bookings.core import timing
from bookings.core.states import State
from bookings.engine.jobs import Continue, Job, Next
from bookings.engine.unit_of_work import audit_decision
from bookings.messaging import rewording
from bookings.messaging.replies import open_buttons, say
from bookings.models import Booking, Button, Message
from bookings.models.transitions import PLANNING
from bookings.quotes import selector
from bookings.servicing import callbacks, cancellation, desk_requests
from bookings.shopping import extra_day, flexible_dates, policy_gate, refine, summarize
from bookings.shopping.plans import relaxation
from bookings.shopping.plans.showing import ShownPlan, shown_plans
from travelagent.assistant import Dialogue, Intent, Reader, phrases, questions, understand
from travelagent.assistant.phrases import Phrase
from travelagent.assistant.reading import Reading, circumstances, read

BUTTON_ACTIONS: dict[str, Callable[[Booking, Button], None]] = {
    flexible_dates.ACTION: collect.try_other_dates,
    extra_day.ACTION: collect.add_day,
    relaxation.ACTION: collect.apply_remedy,
    policy_gate.ANSWER: collect.take_answer,
    policy_gate.EXCEPTION: collect.ask_for_exception,
    summarize.NIGHT_BEFORE.action: collect.add_night_before,
}
# After these failures, the model is not asked to word the reply as well.
_UNRESPONSIVE = ("time-out", "unreachable", "rate limit")
UNREADABLE = "unreadable"
"""The code of the reader's problem, and the topic of the reply that opens the form."""


def next_step(booking: Booking) -> Next | None:
    if wording := rewording.next_step(booking):
        return wording
    message = booking.messages.filter(unread=True).first()
    if message is None:
        return None
    booking.may_draft = False
    phrase = phrases.recognize(message.text)
    if button := _pressed(booking, message, phrase):
        _mark_read(booking, message, button.action)
        _press(booking, button)
        return Continue()
    if plan := _plan_named(booking, message.text):
        _mark_read(booking, message, "plan")
        selector.pick_plan(booking, plan)
        return Continue()
    if phrase and not _depends_on_the_trip(booking, phrase):
        _mark_read(booking, message, phrase, reader=Reader().to_json())
        _follow(booking, phrase, message.text)
        return Continue()
    return _read(booking, message, typed=not (phrase or _is_click(booking, message)))


def set_aside(booking: Booking) -> None:
    """Skip a message that cannot be handled. Messages come first, so it would block the saga."""
    if message := booking.messages.filter(unread=True).first():
        _mark_read(booking, message, "set aside")
        unused.make_personal(booking, message)
        say(booking, "set_aside")


def can_plan(booking: Booking) -> bool:
    return booking.state in PLANNING and not booking.quote_keeps


def _depends_on_the_trip(booking: Booking, phrase: Phrase) -> bool:
    """Only the reader can tell what "yes" answers, or that "the night before" is a meeting's."""
    if phrase is Phrase.AGREEMENT:
        return bool(booking.dialogue.question)
    request = booking.request
    meeting_day = request.appointment and request.appointment.first_day
    return (
        phrase is Phrase.NIGHT_BEFORE and bool(meeting_day) and meeting_day == request.depart_date
    )


def _pressed(booking: Booking, message: Message, phrase: Phrase | None) -> Button | None:
    """A bare "yes" presses only a button that was offered by a question of yes or no."""
    if message.pressed:
        return message.pressed if message.pressed.action else None
    for button in open_buttons(booking, before=message).values():
        is_question = button == flexible_dates.OFFER or button.action == desk_requests.ACTION
        agreed = phrase is Phrase.AGREEMENT and is_question
        if button.action and (agreed or button.label.casefold() == message.text.casefold()):
            return button
    return desk_requests.earlier_offer(booking, message)


def _plan_named(booking: Booking, text: str) -> ShownPlan | None:
    named = phrases.plan_named(text, only_plans=bool(booking.request.stops))
    if named is None:
        return None
    plans = shown_plans(booking)
    if isinstance(named, int):
        return plans[named] if named < len(plans) else None
    cheapest = named == "cheapest"
    return next(
        (plan for plan in plans if (plan.plan.cheapest if cheapest else plan.plan.convenient)), None
    )


def _is_click(booking: Booking, message: Message) -> bool:
    """Whether the text is a recent button's label. Old buttons count, to catch double clicks."""
    recent = booking.messages.filter(pk__lt=message.pk).reverse()[:20]
    return any(button.label == message.text for reply in recent for button in reply.buttons)


def _press(booking: Booking, button: Button) -> None:
    if button == cancel.WHOLE_TRIP:
        cancel.cancel(booking)
    elif button == cancellation.KEEP:
        amend.keep(booking)
    elif button.action == desk_requests.ACTION:
        desk_requests.take_offer(booking, button)
    elif can_plan(booking):
        BUTTON_ACTIONS[button.action](booking, button)
    else:
        say(booking, "cannot_change")


def _follow(booking: Booking, phrase: Phrase, text: str) -> None:
    match phrase:
        case Phrase.IDENTITY:
            answer.repeat_notice(booking, text)
        case Phrase.OUTCOME:
            answer.tell_outcome(booking, text)
        case Phrase.PERSON:
            callbacks.request(booking)
        case Phrase.HELP:
            say(booking, "help")
        case Phrase.AGREEMENT | Phrase.PLEASANTRY:
            return _prompt(booking, agreed=phrase is Phrase.AGREEMENT)
        case Phrase.REBOOK:
            amend.rebook(booking)
        case Phrase.SEARCH_AGAIN if booking.has_problems:
            amend.rebook(booking, afresh=True)
        case _ if not can_plan(booking):
            say(booking, "cannot_change")
        case Phrase.AS_BEFORE:
            return _repeat_a_trip(booking, text)
        case _:
            return _steer(booking, phrase)
    collect.repeat_question(booking)
    return None


def _repeat_a_trip(booking: Booking, text: str) -> None:
    """Whatever else the message states wins over the earlier trip."""
    stated = understand(text, Dialogue(), collect.context(booking).replace(home_airport=None))
    unused.report(booking, stated.unused)
    repeat.as_before(booking, text, stated.dialogue.request)


def _steer(booking: Booking, phrase: Phrase) -> None:
    complete = booking.request.destination and not booking.dialogue.question
    if phrase is Phrase.START_OVER:
        collect.start_over(booking)
        _prompt(booking)
    elif phrase is Phrase.SEARCH_AGAIN and complete:
        collect.search_again(booking)
    elif phrase is Phrase.EXCEPTION and complete:
        collect.ask_for_exception(booking, summarize.EXCEPTION)
    elif booking.request.stops and booking.shown_options():
        say(booking, "next_move", whole_plans=True)
    elif phrase is Phrase.NIGHT_BEFORE and complete:
        collect.add_night_before(booking, summarize.NIGHT_BEFORE)
    elif phrase is Phrase.FIRST_OPTIONS and booking.shown_options():
        refine.show_first_options(booking)
    else:
        _prompt(booking)


def _read(booking: Booking, message: Message, *, typed: bool) -> Job[Reading]:
    """Read the message. Once money may move no model is used, so "stop" never waits for one."""
    model = rewording.configured_model() if typed and can_plan(booking) else None
    capped = model is not None and not rewording.take_call(booking)
    model = None if capped else model
    planned = can_plan(booking) and booking.state != State.COLLECTING
    context = collect.context(booking)
    given = circumstances(booking.dialogue, context, planned=planned)
    return Job(
        call=partial(read, message.text, booking.dialogue, context, model, planned=planned),
        record=partial(
            _record, message, given=given, typed=typed, counted=model is not None, capped=capped
        ),
        lease=timing.lease() + settings.MODEL_TIMEOUT if model else timing.lease(),
    )


def _record(
    message: Message,
    booking: Booking,
    reading: Reading,
    *,
    given: dict[str, object],
    typed: bool,
    counted: bool,
    capped: bool,
) -> None:
    reader = reading.understood.reader
    if counted and reader.prompt_hash is None:
        booking.model_calls -= 1
    if capped:
        reader = reader.replace(fallback=rewording.CALL_LIMIT)
    details = {"reader": reader.to_json(), "circumstances": given, "reading": reading.facts()}
    _mark_read(booking, message, reading.understood.intent, **details)
    booking.may_draft = typed and reader.fallback not in _UNRESPONSIVE
    _take_in(booking, message, reading)


def _take_in(booking: Booking, message: Message, reading: Reading) -> None:
    """Acts on a message, and accounts for each word of it that has no effect."""
    text, understood = message.text, reading.understood
    if _answers_from_record(booking, text):
        return
    repeats = unused.repeats_earlier_words(booking, text)
    unused.report(booking, understood.unused)
    problems = tuple(problem for problem in understood.problems if problem.code != UNREADABLE)
    if is_unreadable := problems != understood.problems:
        form_path = reverse("bookings:edit", args=[booking.pk])
        say(booking, UNREADABLE, form_url=can_plan(booking) and settings.SITE_URL + form_path)
    if not is_unreadable or collect.changes_trip(booking, understood.dialogue):
        _act(booking, text, replace(reading, understood=understood.replace(problems=problems)))
    replies = booking.messages.filter(pk__gt=message.pk)
    is_unexplained = is_unreadable or understood.intent is Intent.OTHER or repeats
    if understood.unused or is_unexplained or replies.filter(topic="unknown_answer").exists():
        unused.make_personal(booking, message, understood.unused)


def _answers_from_record(booking: Booking, text: str) -> bool:
    """A question such as "what is the change fee?" asks for no change, whatever its words."""
    if not questions.asks_for_a_fact(text) or not answer.find(booking, text, offers_only=True):
        return False
    _answer(booking, text)
    if amend.is_asked_for_a_quote(booking, text, is_question=True):
        amend.cancel(booking, text)
    collect.repeat_question(booking)
    return True


def _act(booking: Booking, text: str, reading: Reading) -> None:
    intent = reading.understood.intent
    if reading.question:
        _answer(booking, reading.question)
    if intent is Intent.CANCEL:
        cancel.consider(booking, text, doubted=reading.doubted)
    elif amend.is_asked_for_a_quote(booking, text, is_question=intent is Intent.QUESTION):
        amend.cancel(booking, text)
    elif intent is Intent.STATUS:
        answer.tell_status(booking, text)
        collect.repeat_question(booking)
    elif intent is Intent.QUESTION:
        _answer(booking, text)
        collect.repeat_question(booking)
    elif not reading.afresh and named_remedy.take(booking, text, reading.understood):
        return
    elif intent is Intent.CHANGE and _means_another_booking(booking, text):
        trips = answer.named_trips(booking, text) or answer.other_trips(booking)
        answer.list_trips(booking, text, trips, declined="change")
    else:
        _plan(booking, text, reading)


def _plan(booking: Booking, text: str, reading: Reading) -> None:
    understood = reading.understood
    idle = not (understood.problems or collect.changes_trip(booking, understood.dialogue))
    is_question = understood.intent is Intent.BOOK and text.endswith("?") and not understood.asks
    is_rebooking = booking.state == State.CONFIRMED and bool(
        understood.refinement or phrases.extra_nights(text)
    )
    if idle and understood.chosen:
        selector.pick(booking, understood.chosen)
    elif idle and understood.refinement and booking.shown_options() and not booking.change:
        kind, way_back = phrases.kind_named(text), phrases.means_way_back(text)
        refine.refine(booking, understood.refinement, kind=kind, way_back=way_back)
    elif idle and booking.has_problems and not (understood.refinement or is_question):
        amend.rebook(booking)
    elif idle and ((sources := answer.find(booking, text)) or is_question) and not is_rebooking:
        answer.give(booking, text, sources)
        collect.repeat_question(booking)
    elif understood.intent is Intent.OTHER and not (can_plan(booking) and understood.asks):
        _prompt(booking, puzzled=True)
    elif booking.state == State.CONFIRMED:
        alterations.take(booking, text, understood, is_addition=reading.afresh)
    elif not can_plan(booking):
        amend.decline_change(booking, text)
    elif idle and booking.state != State.COLLECTING:
        _prompt(booking, changing=understood.intent is Intent.CHANGE)
    else:
        if reading.afresh and not understood.problems:
            collect.start_over(booking)
        collect.collect(booking, understood, given=text, may_draft=booking.may_draft)


def _answer(booking: Booking, question: str) -> None:
    if phrases.asks_identity(question):
        answer.repeat_notice(booking, question)
    else:
        answer.give(booking, question, answer.find(booking, question))


def _means_another_booking(booking: Booking, text: str) -> bool:
    return booking.request.destination is None or bool(
        can_plan(booking) and answer.named_trips(booking, text)
    )


def _prompt(booking: Booking, **context: Any) -> None:
    """Remind the traveler what to do next, without touching the quote or searching again."""
    if not collect.repeat_question(booking):
        say(booking, "next_move", **context)


def _mark_read(booking: Booking, message: Message, route: str, **more: object) -> None:
    message.unread = False
    message.save(update_fields=["unread"])
    audit_decision(
        booking,
        "route",
        f"The message was routed as: {route}",
        given={"text": message.text, "state": booking.state},
        rule="A button does what it says. Words are read for their intent.",
        verdict=route,
        **more,
    )
