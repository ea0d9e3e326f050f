"""Answers a question by quoting a source and naming it, or says that it does not know."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.disclosure import NOTICE_LANGUAGE, NOTICE_VERSION, notice_text
from bookings.conversation import booked_answers, credit_answers, retrieval
from bookings.core.states import BUYING, State
from bookings.engine.unit_of_work import audit, audit_decision
from bookings.messaging.replies import line_break, personal_line_break, say, show
from bookings.models import Booking, Button, FaqEntry
from bookings.quotes import loyalty
from bookings.saga import outcomes
from bookings.shopping.plans.showing import shown_plans
from bookings.shopping.plans.slots import places_of
from bookings.summary.trip import TripSummary
from policy.selectors import published_policy
from travelagent.assistant import ShownOption, questions
from travelagent.assistant.choosing import pick_options
from travelagent.domain.airports import find_airport
from travelagent.domain.spelling import name_key

MAX_TRIPS_LISTED = 5
BEFORE_PURCHASE = (State.QUOTED, State.AWAITING_APPROVAL)


@dataclass(frozen=True)
class Source:
    name: str
    passages: list[str]
    traveler_id: int | None = None
    """Whose it is, if others in the party are not to read it."""
    is_personal: bool = False

    @property
    def line_break(self) -> str:
        return personal_line_break() if self.is_personal else line_break(self.traveler_id)


def find(booking: Booking, question: str, *, offers_only: bool = False) -> list[Source]:
    if len(question) > questions.MAX_QUESTION_LENGTH:
        return []
    found = [source for source in _from_trips(booking, question) if source.passages]
    if not offers_only:
        # "Which airline am I on?" is not answered with the airlines that the policy allows.
        has_rules = not found or questions.asks_about_rules(question)
        rules = [_from_policy(booking, question)] if has_rules else []
        found = [*_from_faq(question), *found, *rules]
    return [source for source in found if source.passages]


def give(booking: Booking, question: str, sources: list[Source]) -> None:
    _audit_answer(booking, question, sources)
    say(booking, "answer" if sources else "unknown_answer", sources=sources)


def repeat_notice(booking: Booking, question: str) -> None:
    text = notice_text()
    _audit_answer(booking, question, [Source("The AI notice", [text])])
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
    """Give this trip's status, and list the traveler's other trips if they may be meant."""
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
    listed = [TripSummary(trip, booking.traveler) for trip in trips[:MAX_TRIPS_LISTED]]
    passages = [f"{trip.pk}: {trip.state}" for trip in trips[:MAX_TRIPS_LISTED]]
    _audit_answer(booking, question, [Source("The traveler’s bookings", passages)])
    more = len(trips) > len(listed)
    topic = "other_trip" if declined else "trips"
    say(booking, topic, trips=listed, more=more, declined=declined, buttons=buttons)


def other_trips(booking: Booking) -> list[Booking]:
    """The traveler's other trips that they confirmed at some point, newest first."""
    trips = booking.traveler.bookings.filter(quotes__consent__isnull=False).distinct()
    return list(trips.exclude(pk=booking.pk).exclude(state=State.CLOSED)[:50])


def named_trips(booking: Booking, text: str) -> list[Booking]:
    """Their other trips to a city that the text names."""
    return [
        trip
        for trip in other_trips(booking)
        if any(name_key(place.city) in name_key(text) for place in places_of(trip.request))
    ]


def _from_faq(question: str) -> list[Source]:
    return [
        Source(f"The travel desk’s FAQ, “{entry.question}”", entry.answer.splitlines())
        for entry in FaqEntry.objects.filter(published=True)
        if questions.answers_faq(question, entry.wordings, entry.answer)
    ]


def _from_policy(booking: Booking, question: str) -> Source:
    policy = published_policy()
    groups = booking.traveler.traveler_groups.values_list("name", flat=True)
    sentences = retrieval.from_policy(question, policy, groups)
    return Source(f"The travel policy, version {policy.version}", sentences)


def _from_trips(booking: Booking, question: str) -> list[Source]:
    if questions.asks_about_credits(question):
        return [
            Source(
                f"The credits of {person}", credit_answers.about_credits(person), is_personal=True
            )
            for person in booking.party
        ]
    if booking.request.destination is None:
        return _from_other_trips(booking, question)
    if questions.asks_about_loyalty(question):
        return _about_loyalty(booking)
    summary, question = TripSummary(booking), _without_own_places(booking, question)
    if questions.asks_for_reference(question) and not summary.is_booked:
        if booking.state in BUYING and any(part.exists for part in summary.parts):
            return _from_summary(summary, question)
        return [Source("This trip", ["It is not booked, so it has no confirmation number."])]
    if not summary.is_booked or questions.asks_who_approves(question):
        sources = _from_offers(booking, question)
        return (
            sources if any(source.passages for source in sources) else _unchosen(booking, question)
        )
    offered = _from_offers(booking, question, is_booked=True)
    if questions.option_named(question) and any(source.passages for source in offered):
        return offered
    return [*_from_summary(summary, question), *offered]


def _without_own_places(trip: Booking, question: str) -> str:
    places = list(filter(None, (trip.request.origin, *places_of(trip.request))))
    names = [name for place in places for name in (place.city, *place.airports)]
    airports = filter(None, (find_airport(code) for place in places for code in place.airports))
    offers = [part.offer for part in trip.trip_parts() if part.offer and part.is_live]
    offers += [line.offer for line in trip.quote.lines] if trip.quote else []
    airlines = [offer.vendor for offer in offers if offer.journeys]
    # Airports come first, since "at Boston Logan" begins with its city.
    question = questions.without_names(question, [*(port.name for port in airports), *airlines])
    return questions.without_places(question, names)


def _about_loyalty(booking: Booking) -> list[Source]:
    none = "The record shows no airline loyalty number for this trip."
    rooms = ["Give a hotel’s loyalty number at check-in."] if booking.request.wants_hotel else []
    return [
        Source(
            f"The loyalty numbers of {person}",
            [*(list(loyalty.sentences(booking, person)) or [none]), *rooms],
            is_personal=True,
        )
        for person in booking.party
    ]


def _unchosen(booking: Booking, question: str) -> list[Source]:
    """The answer when the question is about a kind of product that is not on offer or quoted."""
    quote, kinds = booking.standing_quote, questions.kinds_asked_about(question)
    offers = [line.offer for line in quote.lines] if quote else []
    offers = offers or [option.offer for option in booking.shown_options()]
    is_lacking = len(kinds) == 1 and not any(offer.kind in kinds for offer in offers)
    if not (is_lacking and questions.asks_for_a_fact(question)):
        return []
    passages = [f"No {kind} is chosen or booked." for kind in kinds]
    return [Source("This trip", passages)] if questions.offer_subjects(question) else []


def _from_other_trips(booking: Booking, question: str) -> list[Source]:
    traveler, sources = booking.traveler, []
    booked = [trip for trip in other_trips(booking) if trip.state == State.CONFIRMED]
    for trip in booked[:MAX_TRIPS_LISTED]:
        summary = TripSummary(trip, traveler)
        passages = booked_answers.about_parts(
            _without_own_places(trip, question), summary.own_parts
        )
        sources.append(Source(f"Your booking, {summary.title}", passages, traveler.pk))
    return sources


def _from_summary(summary: TripSummary, question: str) -> list[Source]:
    money = list(booked_answers.about_money(summary)) if questions.asks_for_total(question) else []
    shares = summary.shares
    if len(shares) == 1:
        passages = booked_answers.about_parts(question, shares[0].parts)
        return [Source("This trip, as it stands now", [*money, *passages])]
    return [
        Source("This trip, as it stands now", money),
        *(
            Source(f"For {person}", booked_answers.about_parts(question, parts), person.pk)
            for person, parts, *_ in shares
        ),
    ]


def _from_offers(booking: Booking, question: str, *, is_booked: bool = False) -> list[Source]:
    """With `is_booked`, only from what is on offer to change or to complete the trip."""
    is_open = not is_booked or booking.quotes_change or booking.state in BEFORE_PURCHASE
    quote = booking.standing_quote if is_open else None
    words = questions.option_named(question)
    # Remedies come unasked, so a question is about them only if it names one.
    options = booking.shown_options() if words or not booking.only_offers_remedies else []
    shown = [ShownOption(id=str(option.pk), offer=option.offer) for option in options]
    if words and (picks := pick_options(words, shown)):
        named = [option.offer for option in shown if option.id in picks.ids]
        rest = question.replace(words, "it")
        return [Source("The offer’s own terms", retrieval.from_offers(rest, named))]
    if quote is None:
        passages = retrieval.from_offers(question, [option.offer for option in shown])
        plans = shown_plans(booking) if questions.asks_for_total(question) else []
        totals = [f"{plan.plan} costs {plan.plan.total}." for plan in plans]
        return [Source("The offers’ own terms", [*totals, *passages])]
    if questions.asks_who_approves(question) and hasattr(quote, "approval"):
        return [Source("This trip", [f"Approval was asked of {quote.approval.approver}."])]
    passages = retrieval.from_offers(question, [line.offer for line in quote.lines])
    if questions.asks_for_total(question):
        total = "It comes to %s." if is_booked else "The total is %s."
        passages.insert(0, total % quote.total)
    return [
        Source("The open quote, not yet booked" if is_booked else "This trip’s quote", passages)
    ]


def _audit_answer(booking: Booking, question: str, sources: list[Source]) -> None:
    audit_decision(
        booking,
        "answer",
        f"Answered from: {'; '.join(source.name for source in sources)}"
        if sources
        else "Did not know",
        given=question,
        rule="Only a source that accounts for the whole question is quoted. Nothing is inferred.",
        verdict=[{"name": source.name, "passages": source.passages} for source in sources],
    )
