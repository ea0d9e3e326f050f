"""Answers a question by quoting a source and naming it, or says that it does not know."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from audit.disclosure import NOTICE_LANGUAGE, NOTICE_VERSION, notice_text
from bookings.conversation import retrieval
from bookings.core.states import State
from bookings.engine.unit_of_work import audit, audit_decision
from bookings.messaging.replies import say, show
from bookings.models import Booking, Button, FaqEntry, Reservation
from bookings.saga import outcomes
from bookings.shopping.plans.showing import shown_plans
from bookings.shopping.plans.slots import places_of
from policy.selectors import published_policy
from travelagent.assistant import ShownOption, questions
from travelagent.assistant.choosing import pick_options
from travelagent.domain.spelling import name_key

MAX_TRIPS_LISTED = 5


@dataclass(frozen=True)
class Source:
    name: str
    passages: list[str]


def find(booking: Booking, question: str, *, offers_only: bool = False) -> list[Source]:
    if len(question) > questions.MAX_QUESTION_LENGTH:
        return []
    found = _from_offers(booking, question)
    if not offers_only:
        found = [*_from_faq(question), *found, _from_policy(booking, question)]
    return [each for each in found if each.passages]


def give(booking: Booking, question: str, sources: list[Source]) -> None:
    _note(booking, question, sources)
    say(booking, "answer" if sources else "unknown_answer", sources=sources)


def repeat_notice(booking: Booking, question: str) -> None:
    text = notice_text()
    _note(booking, question, [Source("The AI notice", [text])])
    audit(
        booking,
        "disclosure.shown",
        "The AI notice was repeated on request",
        text=text,
        version=NOTICE_VERSION,
        language=NOTICE_LANGUAGE,
        channel="conversation",
    )
    show(booking, text, topic="notice")


def tell_status(booking: Booking, question: str) -> None:
    """Of this trip, and of the traveler's others where the question may be about one of those."""
    if sources := find(booking, question, offers_only=True):
        give(booking, question, sources)
        return
    if booking.request.destination is None:
        list_trips(booking, question, other_trips(booking))
        return
    outcomes.tell_status(booking)
    others = named_trips(booking, question)
    if not others and not booking.quotes.filter(consent__isnull=False).exists():
        others = other_trips(booking)
    if others:
        list_trips(booking, question, others)


def tell_outcome(booking: Booking, question: str) -> None:
    if booking.state == State.ROLLED_BACK:
        outcomes.tell_failure(booking, alternatives=bool(booking.shown_options()))
    else:
        tell_status(booking, question)


def list_trips(
    booking: Booking,
    question: str,
    trips: list[Booking],
    *,
    declined: str = "",
    buttons: Sequence[Button] = (),
) -> None:
    listed = [(each, _placed(each)) for each in trips[:MAX_TRIPS_LISTED]]
    passages = [f"{each.pk}: {each.state}" for each, _ in listed]
    _note(booking, question, [Source("The traveler’s bookings", passages)])
    more = len(trips) > len(listed)
    topic = "other_trip" if declined else "trips"
    say(booking, topic, trips=listed, more=more, declined=declined, buttons=buttons)


def other_trips(booking: Booking) -> list[Booking]:
    """The traveler's own that they have confirmed at some point, the newest first."""
    trips = booking.traveler.bookings.filter(quotes__consent__isnull=False).distinct()
    return list(trips.exclude(pk=booking.pk).exclude(state=State.CLOSED)[:50])


def named_trips(booking: Booking, text: str) -> list[Booking]:
    """Their other trips to a city that the text names."""
    return [
        each
        for each in other_trips(booking)
        if any(name_key(place.city) in name_key(text) for place in places_of(each.request))
    ]


def _placed(trip: Booking) -> list[Reservation]:
    return [
        reservation
        for reservation in trip.all_reservations()
        if reservation.offer and reservation.shown_status
    ]


def _from_faq(question: str) -> list[Source]:
    return [
        Source(f"The travel desk’s FAQ, “{each.question}”", each.answer.splitlines())
        for each in FaqEntry.objects.filter(published=True)
        if questions.answers_faq(question, each.wordings, each.answer)
    ]


def _from_policy(booking: Booking, question: str) -> Source:
    policy = published_policy()
    groups = booking.traveler.traveler_groups.values_list("name", flat=True)
    sentences = retrieval.from_policy(question, policy, groups)
    return Source(f"The travel policy, version {policy.version}", sentences)


def _from_booked_trips(booking: Booking, question: str) -> list[Source]:
    booked = [each for each in other_trips(booking) if each.state == State.CONFIRMED]
    return [
        Source(
            f"Your booking, {trip}",
            retrieval.from_offers(
                question, [part.offer for part in trip.trip_parts() if part.offer]
            ),
        )
        for trip in booked[:MAX_TRIPS_LISTED]
    ]


def _from_offers(booking: Booking, question: str) -> list[Source]:
    if booking.request.destination is None:
        return _from_booked_trips(booking, question)
    quote = booking.standing_quote
    shown = [
        ShownOption(id=str(option.pk), offer=option.offer) for option in booking.shown_options()
    ]
    if (words := questions.option_named(question)) and (picks := pick_options(words, shown)):
        named = [each.offer for each in shown if each.id in picks.ids]
        rest = question.replace(words, "it")
        return [Source("The offer’s own terms", retrieval.from_offers(rest, named))]
    if quote is None:
        passages = retrieval.from_offers(question, [each.offer for each in shown])
        plans = shown_plans(booking) if questions.asks_for_total(question) else []
        totals = [f"{plan.plan} costs {plan.plan.total}." for plan in plans]
        return [Source("The offers’ own terms", [*totals, *passages])]
    if questions.asks_who_approves(question) and hasattr(quote, "approval"):
        return [Source("This trip", [f"Approval was asked of {quote.approval.approver}."])]
    passages = retrieval.from_offers(question, [line.offer for line in quote.lines])
    if questions.asks_for_total(question):
        passages.insert(0, f"The total is {quote.total}.")
    return [Source("This trip’s quote", passages)]


def _note(booking: Booking, question: str, sources: list[Source]) -> None:
    audit_decision(
        booking,
        "answer",
        f"Answered from: {'; '.join(source.name for source in sources)}"
        if sources
        else "Did not know",
        given=question,
        rule="Only a source that accounts for the whole question is quoted. Nothing is inferred.",
        verdict=[asdict(source) for source in sources],
    )
