"""Seats and bags: their wording, which a request wishes for, and what became of them. Pure."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from travelagent.domain.extras import Extra, ExtraKind, SeatPosition
from travelagent.domain.offers import AnyOffer, FlightOffer, Segment
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.protocols import Record

POSITIONS = {
    SeatPosition.WINDOW: gettext_lazy("window seat"),
    SeatPosition.AISLE: gettext_lazy("aisle seat"),
    SeatPosition.MIDDLE: gettext_lazy("middle seat"),
}


def label(extra: Extra) -> str:
    """`Extra.name` in the reader's language."""
    values = {"route": extra.covers.route, "flight": extra.covers.flights[0]}
    if extra.kind is ExtraKind.SEAT:
        return _("Seat %(seat)s on %(flight)s %(route)s") % {**values, "seat": extra.seat}
    if extra.weight_kg:
        return _("Checked bag of up to %(kg)s kg %(route)s") % {**values, "kg": extra.weight_kg}
    return _("Checked bag %(route)s") % values


def allowance(offer: AnyOffer) -> str:
    """Empty for something that has no such allowance."""
    if not isinstance(offer, FlightOffer):
        return ""
    if (bags := offer.checked_bags) is None:
        return _("The airline does not say how many checked bags the fare includes.")
    if not bags:
        return _("The fare includes no checked bag.")
    included = ngettext(
        "The fare includes %(bags)d checked bag.", "The fare includes %(bags)d checked bags.", bags
    )
    return included % {"bags": bags}


def bought_elsewhere(offer: AnyOffer) -> str:
    return _("Seats and further bags are bought from %(airline)s, once the ticket is issued.") % {
        "airline": offer.vendor
    }


def terms(offer: AnyOffer) -> Iterator[str]:
    if offer.extras_price:
        yield _(
            "Seats and bags are paid for with the ticket. Whatever the fare’s own terms, "
            "the airline may keep their price if you cancel or change flights."
        )
    for extra in offer.extras:
        yield from (f"{label(extra)}: {disclosure}" for disclosure in extra.disclosures)


def exchange_terms(old: AnyOffer, new: AnyOffer) -> Iterator[str]:
    kept = {extra.identity for extra in new.extras}
    lost = _("%(extra)s is lost with the old flights, and its price of %(price)s is not refunded.")
    for extra in old.extras:
        if extra.identity not in kept:
            sentence = lost if extra.price else _("%(extra)s is lost with the old flights.")
            yield sentence % {"extra": label(extra), "price": extra.price}


def has_unmet_wish(offer: AnyOffer, request: TripRequest) -> bool:
    if not isinstance(offer, FlightOffer):
        return False
    return bool(_lacking_seats(offer, request)) or bool(_lacking_bags(offer, request))


def wished(offer: AnyOffer, request: TripRequest, for_sale: Sequence[Extra]) -> list[Extra]:
    """The cheapest that meet the request. A seat with conditions is for a person to choose."""
    if not isinstance(offer, FlightOffer):
        return []
    cheapest_first = sorted(for_sale, key=lambda extra: extra.price.amount)
    seats = {
        extra.covers: extra
        for extra in reversed(cheapest_first)
        if request.seat and extra.position == request.seat and not extra.disclosures
    }
    chosen, lacking = list(seats.values()), _lacking_bags(offer, request)
    for bag in (extra for extra in cheapest_first if extra.kind is ExtraKind.BAG):
        if all(lacking[journey] for journey in bag.covers.journeys):
            chosen.append(bag)
            lacking.subtract(bag.covers.journeys)
    return chosen


def wish_remarks(offer: AnyOffer, request: TripRequest) -> Iterator[str]:
    """Whether the seat and the bags that were asked for are part of an offer."""
    if not isinstance(offer, FlightOffer):
        return
    if request.seat:
        lacking = _lacking_seats(offer, request)
        sentence = (
            _("The %(seat)s that you prefer is not included on %(flights)s.")
            if lacking
            else _("The %(seat)s that you prefer is included on %(flights)s.")
        )
        flights = lacking or [segment.flight for segment in offer.segments]
        seat = POSITIONS[SeatPosition(request.seat)]
        yield sentence % {"seat": seat, "flights": ", ".join(flights)}
    if bags := request.checked_bags:
        yield _bag_remark(offer, bags, is_met=min(_bags(offer)) >= bags) % {"bags": bags}


def missing(offer: AnyOffer, record: Record) -> list[Extra]:
    """Those that were bought, and that the supplier's order does not list."""
    listed, absent = Counter(record.extras), []
    for extra in offer.extras:
        entries = ((extra.kind, extra.seat), (extra.kind, ""))
        if entry := next((entry for entry in entries if listed[entry]), None):
            listed[entry] -= 1
        else:
            absent.append(extra)
    return absent


def labels_on(segment: Segment, offer: AnyOffer, record: Record) -> list[str]:
    """Those of one flight that the supplier's order lists."""
    absent = missing(offer, record)
    listed = (extra for extra in offer.extras if extra not in absent)
    return [label(extra) for extra in listed if segment.flight in extra.covers.flights]


def _bag_remark(offer: FlightOffer, bags: int, *, is_met: bool) -> str:
    if is_met:
        return ngettext(
            "The checked bag that you want is included.",
            "The %(bags)d checked bags that you want are included.",
            bags,
        )
    if offer.checked_bags is None:
        return ngettext(
            "The airline does not say if the checked bag that you want is included.",
            "The airline does not say if the %(bags)d checked bags that you want are included.",
            bags,
        )
    return ngettext(
        "The checked bag that you want is not included on every flight.",
        "The %(bags)d checked bags that you want are not all included.",
        bags,
    )


def _lacking_seats(offer: FlightOffer, request: TripRequest) -> list[str]:
    if not request.seat:
        return []
    wanted = (extra for extra in offer.extras if extra.position == request.seat)
    seated = {flight for extra in wanted for flight in extra.covers.flights}
    return [segment.flight for segment in offer.segments if segment.flight not in seated]


def _lacking_bags(offer: FlightOffer, request: TripRequest) -> Counter[int]:
    """By journey. Where the allowance is unknown, a bag that is bought may be one too many."""
    wanted = 0 if offer.checked_bags is None else request.checked_bags or 0
    return +Counter({journey: wanted - bags for journey, bags in enumerate(_bags(offer))})


def _bags(offer: FlightOffer) -> list[int]:
    """For each journey, those that the fare includes and those that were added."""
    bought = (extra for extra in offer.extras if extra.kind is ExtraKind.BAG)
    added = Counter(journey for bag in bought for journey in bag.covers.journeys)
    return [(offer.checked_bags or 0) + added[journey] for journey in range(len(offer.slices))]
