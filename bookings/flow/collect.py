"""Builds up the typed request, and asks until it is complete."""

from django.conf import settings

from bookings.flow import broaden, policy_gate, search, select, summarize
from bookings.flow.node import passed
from bookings.guard import move
from bookings.models import Booking, Button
from bookings.replies import say
from bookings.states import State
from travelagent.assistant import Context, Intent, Question, ShownOption, Understanding


def context(booking: Booking) -> Context:
    traveler = booking.traveler
    return Context(
        today=traveler.today,
        home_airport=traveler.home_airport or None,
        locale=traveler.locale or None,
        currency=settings.COMPANY_CURRENCY,
        options=tuple(
            ShownOption(id=str(each.pk), offer=each.offer) for each in booking.shown_options()
        ),
    )


def collect(booking: Booking, understood: Understanding, *, given: object) -> None:
    dialogue, problems = understood.dialogue, understood.problems
    passed(
        booking,
        "collect",
        f"Read by {understood.reader.name}",
        given=given,
        rule="Code resolves places and dates. A value that is refused changes nothing.",
        verdict={
            "request": dialogue.request.to_json(),
            "problems": [each.to_json() for each in problems],
            "asks": list(understood.asks),
        },
        reader=understood.reader.to_json(),
    )
    unchanged = dialogue == booking.dialogue
    if problems:
        say(booking, "problems", problems=problems, kept=booking.state != State.COLLECTING)
        if booking.state != State.COLLECTING:
            return
    booking.dialogue = dialogue
    if dialogue.question:
        _ask(booking, dialogue.question)
    elif problems:
        return
    elif unchanged and understood.chosen:
        select.pick(booking, understood.chosen)
    elif unchanged and understood.refinement and booking.shown_options():
        summarize.refine(booking, understood.refinement)
    elif unchanged and _is_small_talk(booking, understood.intent):
        say(booking, "next_move")
    else:
        proceed(booking)


def proceed(booking: Booking) -> None:
    """Search, once the policy has the answers that decide which of its rules apply."""
    if question := policy_gate.open_question(booking):
        _withdraw_options(booking)
        buttons = [
            Button(label=answer, action=policy_gate.ANSWER, argument=question.key)
            for answer in question.answers
        ]
        say(booking, "question", question=question.text, buttons=buttons)
        return
    if (booking.request.passengers or 1) > 1:
        say(booking, "one_traveler")
    search.begin(booking)


def take_answer(booking: Booking, button: Button) -> None:
    answers = booking.choices.answers | {button.argument: button.label}
    booking.choices = booking.choices.replace(answers=answers)
    proceed(booking)


def ask_for_exception(booking: Booking, button: Button) -> None:
    booking.choices = booking.choices.replace(exception_requested=True)
    proceed(booking)


def try_other_dates(booking: Booking, button: Button) -> None:
    search.begin(booking, day_shift=next(iter(broaden.remaining_shifts(booking)), 0))


def _is_small_talk(booking: Booking, intent: Intent) -> bool:
    """Words that change nothing never cost the traveler a quote."""
    return booking.state == State.QUOTED or (
        intent is Intent.OTHER and booking.state != State.COLLECTING
    )


def _ask(booking: Booking, question: Question) -> None:
    _withdraw_options(booking)
    labels = [each.label for each in question.choices]
    passed(
        booking,
        "disambiguate",
        f"Asked about {question.field}",
        given=question.field,
        rule="What is missing, or has two readings, is asked and never guessed.",
        verdict={"question": question.text, "choices": labels},
    )
    buttons = [Button(label=label) for label in labels]
    say(booking, "question", question=question.text, buttons=buttons)


def _withdraw_options(booking: Booking) -> None:
    booking.listings.update(current=False)
    move(booking, booking.collect)
