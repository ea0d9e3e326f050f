"""A hotel is shown only once the reservation system's register has confirmed its property id."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from bookings.engine.jobs import Job, Next, Sleep
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Inquiry, Listing, Search
from bookings.providers import gateway, rate_limits
from travelagent.domain.offers import AnyOffer, HotelOffer
from travelagent.suppliers.outcomes import Done, Outcome, Refused
from travelagent.suppliers.protocols import HotelQuery, Property


def next_step(listings: list[Listing]) -> Next | None:
    """Verify the next hotels. One answer serves every search whose hotels it covers."""
    waiting = [
        (inquiry, inquiry.search)
        for listing in listings
        for inquiry in listing.asked
        if inquiry.offers
        and inquiry.search
        and inquiry.search.register is None
        and claimed_ids(inquiry.search)
    ]
    if not waiting:
        return None
    supplier, ids = waiting[0][1].supplier, claimed_ids(waiting[0][1])
    if turn := rate_limits.admit(supplier):
        return Sleep(turn, busy=True)
    alike = [
        (inquiry, search)
        for inquiry, search in waiting
        if search.supplier == supplier and claimed_ids(search) <= ids
    ]
    return Job(partial(_ask, supplier, sorted(ids)), partial(_record, alike))


def _ask(supplier: str, ids: list[str]) -> Outcome[Sequence[Property]]:
    return gateway.call(supplier, lambda adapter: adapter.verify(ids))


def _record(
    asked: list[tuple[Inquiry, Search]], booking: Booking, outcome: Outcome[Sequence[Property]]
) -> None:
    for inquiry, search in asked:
        if isinstance(outcome, Done):
            search.register = {hotel.id: hotel.to_json() for hotel in outcome.value}
            search.save(update_fields=["register"])
        else:
            inquiry.count_failure(final=isinstance(outcome, Refused))


def rejected(claimed: Iterable[str], register: Iterable[str]) -> list[str]:
    """The gate's decision. Pure."""
    return sorted(set(claimed) - set(register))


def verified(search: Search) -> list[AnyOffer]:
    """The offers that pass the gate. A hotel takes its name from the register."""
    query = search.query
    if not isinstance(query, HotelQuery):
        return list(search.offers)
    located = {"time_zone": query.time_zone, "measured_from": query.centre}
    known = {key: _described(entry) for key, entry in (search.register or {}).items()}
    return [
        offer.replace(**known[offer.property_id], **located)
        for offer in search.offers
        if isinstance(offer, HotelOffer) and offer.property_id in known
    ]


def _described(entry: dict[str, Any] | str) -> dict[str, Any]:
    """What the register says of a hotel. Version 0.1.0 stored only the name."""
    if isinstance(entry, str):
        return {"name": entry}
    return {field: value for field, value in Property(**entry) if value and field != "id"}


def note_verdict(booking: Booking, search: Search) -> None:
    claimed, known = claimed_ids(search), set(search.register or ())
    audit_decision(
        booking,
        "verify_gate",
        f"The reservation system knows {len(claimed & known)} of {len(claimed)} properties",
        given={"claimed": sorted(claimed), "register": sorted(known)},
        rule="A hotel is shown only if the reservation system knows its property id.",
        verdict={"rejected": rejected(claimed, known)},
    )


def claimed_ids(search: Search) -> set[str]:
    return {offer.property_id for offer in search.offers if isinstance(offer, HotelOffer)}
