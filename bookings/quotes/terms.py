"""What a traveler agrees to besides the price, and what counts as a change to it. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from bookings.core import nights
from bookings.decisions.ordering import safely_undoable
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer, Offer
from travelagent.domain.trips import TripRequest
from travelagent.domain.value import Value
from travelagent.suppliers.protocols import CancellationTerms

AnyOffer = FlightOffer | HotelOffer

PREPAID_RISK = (
    "If the ticket could not be voided afterwards, the room is booked first. "
    "It would then stay booked, and be paid for, even if the ticket failed."
)
SEVERAL_RISK = (
    "Tickets and rooms are bought one after another. If one fails, any that could not be undone "
    "for nothing stays booked, and is paid for."
)


@dataclass(frozen=True)
class TermChange:
    text: str
    worse: bool = True


class Repricing(Value):
    """A quote's lines beside their prices just before buying. Each tuple has one entry a line."""

    quoted: tuple[Offer, ...]
    priced: tuple[Offer, ...]
    found_again: tuple[bool, ...]
    placed: tuple[bool, ...]
    quoted_at: datetime
    now: datetime

    def facts(self) -> dict[str, Any]:
        offers = {"__all__": {"payload"}}
        return self.model_dump(mode="json", exclude={"quoted": offers, "priced": offers})


def objections(check: Repricing) -> list[tuple[int, TermChange]]:
    """Each change that stops the booking, with the position of its line."""
    lines = zip(check.quoted, check.priced, check.found_again, check.placed, strict=True)
    return [
        (position, change)
        for position, (old, new, found_again, placed) in enumerate(lines)
        if not placed
        for change in changes(old, new, quoted_at=check.quoted_at, now=check.now)
        # The same trip found again is bought if it is no worse. The same offer must not move.
        if change.worse or not found_again
    ]


def terms_of(
    offers: Sequence[AnyOffer],
    kept: Sequence[AnyOffer],
    request: TripRequest,
    now: datetime,
    *,
    people: int,
) -> list[str]:
    """`offers` has one entry for each thing that is bought, and so repeats itself for a party."""
    terms = [f"{each.name} is already booked, is kept, and costs {each.price}." for each in kept]
    if people > 1:
        terms.append(f"Each of the {people} travelers gets a reservation of their own.")
    distinct = list({offer.identity: offer for offer in offers}.values())
    for offer in distinct:
        alike = sum(each.kind == offer.kind for each in distinct) > 1
        terms += [f"{offer.name}: {term}" if alike else term for term in offer_terms(offer)]
    flights = [offer for offer in offers if isinstance(offer, FlightOffer)]
    prepaid = [offer for offer in offers if _is_prepaid(offer, now)]
    if flights and prepaid:
        terms.append(PREPAID_RISK)
    if len(prepaid) > 1 or sum(not flight.fully_refundable for flight in flights) > 1:
        terms.append(SEVERAL_RISK)
    whole = [*offers, *kept]
    terms += nights.remarks(list({each.identity: each for each in whole}.values()))
    for kind, wanted in (("flight", request.wants_flight), ("hotel", request.wants_hotel)):
        if wanted and not any(each.kind == kind for each in whole):
            terms.append(f"No {kind} is included.")
    total = Money.total((each.price for each in whole), whole[0].price.currency)
    if request.budget and request.budget.currency == total.currency and request.budget < total:
        terms.append(f"This is {total - request.budget} over your budget of {request.budget}.")
    return terms


def change_terms(
    old: AnyOffer, new: AnyOffer, release: CancellationTerms | None, whole: Sequence[AnyOffer]
) -> list[str]:
    """`whole` is the person's trip as it would be."""
    terms = []
    if isinstance(new, FlightOffer) and (cost := new.change_cost) is not None:
        fee = f", which includes the airline’s fee of {new.change_penalty}"
        sum_up = f"brings back {cost * -1}" if cost.amount < 0 else f"costs {cost}"
        terms += [
            f"The change {sum_up}{fee if new.change_penalty else ''}.",
            f"It replaces {old.name}, and cannot be undone. Seats and bags may not carry over.",
        ]
    if release:
        terms.append(
            f"The new room is booked first. Only then is the old one at {old.name} cancelled: "
            f"{what_comes_back(release)}."
        )
    return [*terms, *offer_terms(new), *_clashes(old, new, whole), *nights.remarks(whole)]


def _clashes(old: AnyOffer, new: AnyOffer, whole: Sequence[AnyOffer]) -> Iterator[str]:
    """Each leg of a plan is a ticket of its own, so no airline keeps them in order."""
    if not (isinstance(old, FlightOffer) and isinstance(new, FlightOffer)):
        return
    for other in (each for each in whole if isinstance(each, FlightOffer) and each is not new):
        was_before = other.segments[0].departs_at < old.segments[0].departs_at
        first, second = (other, new) if was_before else (new, other)
        if second.segments[0].departs_at <= first.segments[-1].arrives_at:
            yield f"You could not take both: {second.name} leaves before {first.name} lands."


def what_comes_back(terms: CancellationTerms) -> str:
    """Void, refund, credit and penalty are different things, and each is named as what it is."""
    if terms.void:
        clauses = [f"the ticket is voided, and {terms.refund} comes back"]
    else:
        clauses = [f"{terms.refund} is refunded" if terms.refund else "no money is refunded"]
    if terms.credit:
        clauses.append(f"{terms.credit} becomes airline credit")
    clauses.append(f"{terms.penalty} is lost" if terms.penalty else "nothing is lost")
    return "; ".join(clauses)


def offer_terms(offer: AnyOffer) -> list[str]:
    return _flight_terms(offer) if isinstance(offer, FlightOffer) else _hotel_terms(offer)


def due_at_hotel(offer: HotelOffer) -> list[str]:
    return [f"A further {each} is due at the hotel." for each in offer.due_at_hotel]


def changes(
    old: AnyOffer, new: AnyOffer, *, quoted_at: datetime, now: datetime
) -> list[TermChange]:
    found = []
    if new.price != old.price:
        dearer = new.price.currency != old.price.currency or old.price < new.price
        found.append(TermChange(f"{old.name} now costs {new.price}, not {old.price}.", dearer))
    if new.identity != old.identity:
        found.append(
            TermChange(f"The supplier offers another fare or room in place of {old.name}.")
        )
    if isinstance(old, FlightOffer) and isinstance(new, FlightOffer):
        found += _flight_changes(old, new)
    if isinstance(old, HotelOffer) and isinstance(new, HotelOffer):
        found += _hotel_changes(old, new, quoted_at, now)
    return found


def _is_prepaid(offer: AnyOffer, now: datetime) -> bool:
    return isinstance(offer, HotelOffer) and not safely_undoable(offer.free_until, now)


def _flight_terms(offer: FlightOffer) -> list[str]:
    if offer.fully_refundable:
        return ["The fare is refundable before departure."]
    if offer.refundable:
        penalty = offer.refund_penalty or "a penalty that the airline does not state"
        return [f"The fare is refundable before departure, less {penalty}."]
    return ["The fare is not refundable."]


def _hotel_terms(offer: HotelOffer) -> list[str]:
    terms = ["The room is prepaid and not refundable."]
    if offer.free_until:
        until = offer.free_until.astimezone(UTC)
        terms = [f"The room is free to cancel until {until.day} {until:%B %Y, %H:%M} UTC."]
    return terms + due_at_hotel(offer)


def _flight_changes(old: FlightOffer, new: FlightOffer) -> Iterator[TermChange]:
    old_times, new_times = (
        [(segment.departs_at, segment.arrives_at) for segment in o.segments] for o in (old, new)
    )
    if old_times != new_times:
        yield TermChange(f"The times of {old.name} have changed.")
    if _flight_terms(old) != _flight_terms(new):
        better = new.fully_refundable or not old.refundable
        yield TermChange(f"The refund terms of {old.name} have changed.", not better)
    if old.changeable != new.changeable:
        yield TermChange(f"The change terms of {old.name} have changed.", old.changeable)


def _hotel_changes(
    old: HotelOffer, new: HotelOffer, quoted_at: datetime, now: datetime
) -> Iterator[TermChange]:
    if _is_prepaid(new, now) and not _is_prepaid(old, quoted_at):
        yield TermChange(f"Free cancellation at {old.name} has ended, or is about to.")
    elif old.free_until != new.free_until:
        later = bool(new.free_until and (not old.free_until or new.free_until > old.free_until))
        yield TermChange(f"The cancellation terms at {old.name} have changed.", not later)
    if old.due_at_hotel != new.due_at_hotel:
        yield TermChange(f"What is due at {old.name} has changed.", bool(new.due_at_hotel))
