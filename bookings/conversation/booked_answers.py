"""Answers about a trip that is booked, from its summary and never from its quote."""

import re
from collections.abc import Iterator

from bookings.conversation import retrieval
from bookings.messaging.replies import write
from bookings.summary.parts import Part
from bookings.summary.status import PartStatus
from bookings.summary.trip import TripSummary
from travelagent.assistant import questions
from travelagent.domain.money import Money
from travelagent.domain.offers import Slice

_ASKS_WHETHER_IT_STANDS = re.compile(
    r"\b(flights?|plane|trip|room|hotel|booking|ticket|reservation)( \w+){0,3} still "
    r"(on|going|happening|running|flying|leaving|ok|okay|good|confirmed|booked|scheduled)\b"
    r"|\b(am i|are we) still (flying|going|booked)\b"
    r"|\b(happened|happening|wrong) (to|with) (my|our|the) (flights?|trip|room|hotel|booking)\b",
    re.IGNORECASE,
)


def about_money(summary: TripSummary) -> Iterator[str]:
    receipt = summary.receipt
    yield f"The total is {_sum(receipt.net)}."
    if receipt.has_card and not receipt.agrees_with_card:
        yield f"The company card holds {_sum(receipt.on_card)}: a charge or a refund is due."
    if any(reservation.is_in_doubt for reservation in summary.reservations):
        yield "A step is still being checked with a supplier, so that may change."
    if len(summary.booking.party) > 1:
        yield from (f"{share.person}’s share is {_sum(share.cost)}." for share in summary.shares)


def about_parts(question: str, parts: list[Part]) -> list[str]:
    kinds = questions.kinds_asked_about(question)
    asked_about = [part for part in parts if part.exists and part.reservation.kind in kinds]
    asks_for_name = questions.asks_for_booked_name(question)
    asks_for_reference = questions.asks_for_reference(question)
    if len(kinds) == 1 and not asked_about:
        is_understood = asks_for_name or asks_for_reference or questions.offer_subjects(question)
        return [f"No {kind} is booked." for kind in kinds if is_understood]
    if _ASKS_WHETHER_IT_STANDS.search(question):
        wanted = [part for part in asked_about if part.is_wanted] or asked_about
        return [passage for part in wanted for passage in _whether_it_stands(part)]
    if asks_for_reference:
        return [_about_reference(part) for part in asked_about]
    if asks_for_name:
        return [_about_name(part) for part in asked_about if part.ticketed_name]
    return [passage for part in parts for passage in _about_part(question, part)]


def _whether_it_stands(part: Part) -> Iterator[str]:
    yield _standing(part)
    if part.grounded:
        yield from map(_no_seat, part.grounded)
        yield "Say “rebook me” for the ways on."


def _no_seat(journey: Slice) -> str:
    route = f"{journey.first.origin} to {journey.last.destination}"
    return f"You have no seat from {route} on {journey.first.departs_at:%a %d %b}."


def _about_reference(part: Part) -> str:
    record = part.reservation.record
    if not (record and part.is_confirmed):
        return _standing(part)
    tickets = "".join(f" Its ticket number is {ticket}." for ticket in record.tickets)
    return f"{part}: Its confirmation number is {record.reference}.{tickets}"


def _about_name(part: Part) -> str:
    if not part.is_confirmed:
        return _standing(part)
    if part.is_renamed:
        return f"{part}: {write('replies/_renamed.txt', part=part)}"
    return f"{part}: It is in the name {part.ticketed_name}."


def _about_part(question: str, part: Part) -> Iterator[str]:
    """A part that its supplier does not confirm is answered with its status, not its details."""
    reservation = part.reservation
    assert reservation.offer is not None
    offer = reservation.offer.replace(price=reservation.paid, extras=tuple(part.extras))
    passages = retrieval.from_offers(question, [offer])
    if part.is_confirmed or not passages:
        yield from passages
        return
    yield _standing(part)
    if part.grounded and "schedule" in questions.offer_subjects(question):
        for journey in part.journeys:
            if journey in part.grounded:
                yield _no_seat(journey)
            else:
                yield from retrieval.from_offers(question, [offer.replace(slices=(journey,))])


def _standing(part: Part) -> str:
    is_cancelled = part.status.family in (PartStatus.CANCELLED, PartStatus.VOIDED)
    return ("Cancelled. " if is_cancelled else "") + write("replies/_part.txt", part=part)


def _sum(amounts: list[Money]) -> str:
    return " + ".join(map(str, amounts)) or "nothing"
