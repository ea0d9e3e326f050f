"""How the pages word what happens on a journey, and what a fare includes."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from django import template
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bookings.core.labels import CABINS
from bookings.core.products.flight_wishes import spans_night
from travelagent.domain.airlines import airline_name
from travelagent.domain.offers import Cabin, FlightOffer, SeatChoice, Segment, Slice
from travelagent.formats import brief, duration

register = template.Library()

LONG_WAIT = timedelta(hours=3)


class Note(NamedTuple):
    text: str
    tone: str = ""
    """`warn` for a journey's drawback. For a fare's terms: `yes`, `fee`, `no` or `unknown`."""


@register.filter
def carriers(journey: Slice) -> str:
    return ", ".join(dict.fromkeys(segment.carrier_name for segment in journey.segments))


@register.filter
def fare_name(journey: Slice) -> str:
    """With its cabin, unless that is economy or the name says it."""
    name = journey.fare_family or _("Fare not named")
    cabins = (segment.cabin for segment in journey.segments if segment.cabin)
    named = (str(CABINS[cabin]) for cabin in cabins if cabin is not Cabin.ECONOMY)
    others = [cabin.title() for cabin in named if cabin.casefold() not in name.casefold()]
    return " · ".join(dict.fromkeys([name, *others]))


@register.filter
def journey_notes(journey: Slice) -> list[Note]:
    """Layovers, stops on the way, and who flies it."""
    layovers = [_layover(before, after) for before, after in pairwise(journey.segments)]
    return [*layovers, *(note for segment in journey.segments for note in _on_board(segment))]


@register.filter
def fare_terms(offer: FlightOffer) -> list[Note]:
    return [_bags(offer), _changes(offer), _refund(offer), _seats(offer)]


def _layover(before: Segment, after: Segment) -> Note:
    wait = after.departs_at - before.arrives_at
    values = {"wait": duration(wait), "airport": before.destination, "other": after.origin}
    overnight = wait >= LONG_WAIT and spans_night(before.arrives_at, after.departs_at)
    if overnight:
        text = _("Overnight wait of %(wait)s at %(airport)s") % values
    else:
        text = _("%(wait)s layover at %(airport)s") % values
    if changes_airport := before.destination != after.origin:
        text = _("%(layover)s, and you leave from %(other)s") % (values | {"layover": text})
    return Note(text, "warn" if overnight or changes_airport else "")


def _on_board(segment: Segment) -> Iterator[Note]:
    for stop in segment.stops_on_the_way:
        values = {"flight": segment.flight, "airport": stop.airport}
        if not stop.airport:
            yield Note(_("%(flight)s stops on the way") % values)
        elif stop.duration:
            values["wait"] = duration(stop.duration)
            yield Note(_("%(flight)s stops at %(airport)s on the way, for %(wait)s") % values)
        else:
            yield Note(_("%(flight)s stops at %(airport)s on the way") % values)
    code = segment.operating_carrier or segment.carrier
    if name := segment.operating_carrier_name or (code != segment.carrier and airline_name(code)):
        values = {"flight": segment.flight, "airline": name}
        yield Note(_("%(flight)s is operated by %(airline)s") % values)


def _bags(offer: FlightOffer) -> Note:
    if bags := offer.checked_bags:
        return Note(ngettext("%(n)d checked bag", "%(n)d checked bags", bags) % {"n": bags}, "yes")
    if bags is None:
        return Note(_("Bags not stated"), "unknown")
    return Note(
        _("No cabin or checked bag") if offer.carry_on_bags == 0 else _("No checked bag"), "no"
    )


def _changes(offer: FlightOffer) -> Note:
    if not offer.change_stated:
        return Note(_("Changes not stated"), "unknown")
    if not offer.changeable:
        return Note(_("No changes"), "no")
    if offer.change_fee is None:
        return Note(_("Changes, fee not stated"), "fee")
    if offer.change_fee:
        return Note(_("Changes for %(fee)s") % {"fee": brief(offer.change_fee)}, "fee")
    return Note(_("No change fee"), "yes")


def _refund(offer: FlightOffer) -> Note:
    if offer.fully_refundable:
        return Note(_("Refundable"), "yes")
    if offer.refundable and offer.refund_penalty:
        return Note(_("Refundable, less %(fee)s") % {"fee": brief(offer.refund_penalty)}, "fee")
    if offer.refundable:
        return Note(_("Refundable, less a fee"), "fee")
    if offer.refund_stated:
        return Note(_("Not refundable"), "no")
    return Note(_("Refund not stated"), "unknown")


def _seats(offer: FlightOffer) -> Note:
    return {
        SeatChoice.FREE: Note(_("Free seat choice"), "yes"),
        SeatChoice.PAID: Note(_("Seat choice for a fee"), "fee"),
        SeatChoice.OFFERED: Note(_("Seat choice offered"), "fee"),
        SeatChoice.NOT_OFFERED: Note(_("No seat choice"), "no"),
        None: Note(_("Seat choice not stated"), "unknown"),
    }[offer.seat_choice]
