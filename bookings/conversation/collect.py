"""Builds up the typed request, and asks until it is complete."""

from django.conf import settings

from bookings.conversation import search
from bookings.core import nights, request_changes, wishes
from bookings.core.states import Kind, State
from bookings.engine.unit_of_work import audit_decision, transition
from bookings.messaging import rewording
from bookings.messaging.replies import say
from bookings.models import Booking, Button, Choices
from bookings.models.speech import DESK
from bookings.quotes import no_policy
from bookings.shopping import extra_day, flexible_dates, policy_gate, stay
from bookings.shopping.plans import offering, relaxation
from policy.engine.scope import FUNDING, PURPOSE
from policy.selectors import is_published
from travelagent.assistant import Context, Dialogue, Question, ShownOption, Understanding, review
from travelagent.assistant.wording import Brief, Task
from travelagent.domain.trips import TripRequest
from travelagent.locales import as_company


def context(booking: Booking) -> Context:
    traveler = booking.traveler
    # The parser picks one flight and one hotel, and a plan's options are chosen only together.
    options = [] if booking.offers_only_plans else booking.shown_options()
    return Context(
        today=traveler.today,
        home_airport=traveler.home_airport or None,
        locale=traveler.locale or None,
        currency=settings.COMPANY_CURRENCY,
        options=tuple(ShownOption(id=str(option.pk), offer=option.offer) for option in options),
        is_booked=booking.state == State.CONFIRMED,
    )


def changes_trip(booking: Booking, dialogue: Dialogue) -> bool:
    before = booking.dialogue
    return (_stated(dialogue.request), dialogue.doubts) != (_stated(before.request), before.doubts)


def collect(
    booking: Booking, understood: Understanding, *, given: object, may_draft: bool = False
) -> None:
    booking.may_draft = may_draft
    dialogue, problems = understood.dialogue, understood.problems
    audit_decision(
        booking,
        "collect",
        f"Read by {understood.reader.name}",
        given=given,
        rule="Code resolves places and dates. A value that is refused changes nothing.",
        verdict={
            "request": dialogue.request.to_json(),
            "problems": [problem.to_json() for problem in problems],
            "asks": list(understood.asks),
        },
        reader=understood.reader.to_json(),
    )
    changed, collecting = changes_trip(booking, dialogue), booking.state == State.COLLECTING
    if problems:
        say(booking, "problems", problems=problems, kept=not collecting)
        if not collecting:
            return
    if not changed and booking.state in (State.QUOTED, State.SEARCHING):
        say(booking, "next_move")
        return
    if changed:
        _tell_changes(booking, dialogue.request)
        booking.choices = Choices(answers=_lasting_answers(booking))
    booking.dialogue = dialogue
    if dialogue.question:
        _ask(booking, dialogue.question)
    elif not problems:
        proceed(booking)


def search_again(booking: Booking) -> None:
    """Days may have passed since the request was made, so its dates are checked first."""
    if problems := review(booking.request, context(booking)).problems:
        say(booking, "problems", problems=problems, kept=True)
    else:
        proceed(booking)


def start_over(booking: Booking) -> None:
    say(booking, "started_over")
    booking.dialogue, booking.choices = Dialogue(day_first=booking.dialogue.day_first), Choices()
    booking.remarks = tuple(remark for remark in booking.remarks if remark.to == DESK)
    _withdraw_options(booking)


def repeat_question(booking: Booking) -> bool:
    """After an aside, return to what was being asked. False if nothing was."""
    if booking.state != State.COLLECTING:
        return False
    if question := booking.dialogue.question:
        say(booking, "question", question=question.text, buttons=_buttons(question))
        return True
    return booking.request.destination is not None and _ask_for_policy(booking)


def proceed(booking: Booking) -> None:
    """Search, once the policy has the answers that decide which of its rules apply."""
    if not is_published():
        _withdraw_options(booking)
        no_policy.tell_traveler_and_managers(booking)
        return
    if _ask_for_policy(booking):
        return
    _withdraw_quote(booking)
    if (booking.request.passengers or 1) > len(booking.party):
        say(booking, "unnamed_travelers")
    search.begin(booking)


def take_answer(booking: Booking, button: Button) -> None:
    answers = booking.choices.answers | {button.argument: button.label}
    booking.choices = booking.choices.replace(answers=answers)
    proceed(booking)


def ask_for_exception(booking: Booking, button: Button) -> None:
    booking.choices = booking.choices.replace(exception_requested=True)
    proceed(booking)


def try_other_dates(booking: Booking, button: Button) -> None:
    booking.choices = booking.choices.replace(answers=_lasting_answers(booking))
    search.begin(booking, day_shift=next(iter(flexible_dates.remaining_shifts(booking)), 0))


def apply_remedy(booking: Booking, button: Button) -> None:
    """Plan again over the same results, unless the request has since moved on from them."""
    listings, asked = offering.withdraw(booking), booking.request.replace(passengers=None)
    same = listings and all(listing.trip and listing.trip.request == asked for listing in listings)
    request, eased = relaxation.apply(button, booking.request, party=len(booking.party))
    _tell_changes(booking, request)
    booking.dialogue = booking.dialogue.replace(request=request)
    booking.choices = booking.choices.replace(eased=booking.choices.eased | eased)
    if same:
        _withdraw_quote(booking)
        transition(booking, booking.search)
    else:
        search_again(booking)


def add_day(booking: Booking, button: Button) -> None:
    request = extra_day.apply(button, booking.request)
    _tell_changes(booking, request)
    booking.choices = Choices(answers=_lasting_answers(booking))
    booking.dialogue = booking.dialogue.replace(request=request, nights=None)
    search_again(booking)


def add_night_before(booking: Booking, button: Button) -> None:
    """For someone who would fly on the day of their appointment, that is the night before it."""
    meeting = booking.request.appointment
    flies_that_day = meeting and meeting.first_day == booking.request.depart_date
    if flies_that_day and not booking.request.wants_hotel and extra_day.can_leave_earlier(booking):
        add_day(booking, extra_day.DAY_BEFORE)
        return
    listings = {listing.kind: listing for listing in booking.listings.filter(current=True)}
    if Kind.HOTEL not in listings or not booking.shown_options():
        say(booking, "next_move")
        return
    planned = stay.stay_of(listings[Kind.HOTEL])
    longer = planned._replace(check_in=planned.check_in - nights.DAY)
    if longer.check_in < booking.traveler.today:
        say(booking, "night_has_passed")
        return
    booking.choices = booking.choices.replace(answers=_lasting_answers(booking))
    if Kind.FLIGHT in listings:
        stay.refit(booking, longer, "the traveler, who asked for the night before")
    else:
        request = booking.request.replace(check_in=longer.check_in)
        _tell_changes(booking, request)
        booking.dialogue = booking.dialogue.replace(request=request, nights=None)
        proceed(booking)


@as_company()
def _tell_changes(booking: Booking, request: TripRequest) -> None:
    """Names what differs from the booking's request, and any new wish that cannot be served.

    Of a first request, which the page shows whole, only the far-off airports are read back.
    """
    changes = request_changes.between(booking.request, request)
    is_first = booking.request.replace(kind=None) == TripRequest()
    ends = {"origin": request.origin, "destination": request.destination}
    far_off = [
        name for name, place in ends.items() if place and place.transfer and request.wants_flight
    ]
    named = [change for change in changes if not is_first or change.field in far_off]
    lines = list(map(str, named))
    notes = wishes.unserved(request)
    lines += [notes[change.field] for change in changes if change.field in notes]
    if lines:
        say(booking, "request_changed", lines=lines)


def _lasting_answers(booking: Booking) -> dict[str, str]:
    """The answers that survive a change of request. The others may no longer be true."""
    answers = booking.choices.answers
    return {key: answers[key] for key in (PURPOSE, FUNDING) if key in answers}


def _stated(request: TripRequest) -> TripRequest:
    """The request without the nights that the agent derived from the flights."""
    follows = request.stay_follows_flights
    return request.replace(check_in=None, check_out=None) if follows else request


def _ask_for_policy(booking: Booking) -> bool:
    if question := policy_gate.open_question(booking):
        _withdraw_options(booking)
        buttons = [
            Button(label=answer, action=policy_gate.ANSWER, argument=question.key)
            for answer in question.answers
        ]
        say(booking, "question", question=question.text, buttons=buttons)
    return question is not None


def _buttons(question: Question) -> list[Button]:
    return [Button(label=choice.label) for choice in question.choices]


def _ask(booking: Booking, question: Question) -> None:
    _withdraw_options(booking)
    labels = [choice.label for choice in question.choices]
    audit_decision(
        booking,
        "disambiguate",
        f"Asked about {question.field}",
        given=question.field,
        rule="What is missing, or has two readings, is asked and never guessed.",
        verdict={"question": question.text, "choices": labels},
    )
    brief = Brief(task=Task.QUESTION, facts={"question": question.text}, about=question.field)
    rewording.say_in_own_words(
        booking, "question", brief, buttons=_buttons(question), question=question.text
    )


def _withdraw_quote(booking: Booking) -> None:
    if booking.state == State.QUOTED:
        say(booking, "quote_withdrawn")


def _withdraw_options(booking: Booking) -> None:
    _withdraw_quote(booking)
    booking.listings.update(current=False)
    transition(booking, booking.collect)
