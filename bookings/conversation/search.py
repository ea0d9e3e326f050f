"""Searches for flights and hotels at once, paying for as few searches as it can."""

from collections.abc import Sequence
from functools import partial

from bookings.core.states import State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import transition
from bookings.messaging.replies import say
from bookings.models import Booking, Listing
from bookings.quotes import other_nights
from bookings.shopping import (
    flexible_dates,
    inquiries,
    landmarks,
    multi_city,
    refine,
    searches,
    stay,
    summarize,
    verify_gate,
)
from bookings.shopping.plans import offering
from bookings.shopping.plans.solving import Solution
from travelagent.assistant import shift_dates
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.protocols import FlightQuery, Leg, Query


def begin(booking: Booking, *, day_shift: int = 0) -> None:
    booking.day_shift = day_shift
    booking.listings.update(current=False)
    booking.plans.all().delete()
    landmarks.forget_failures(booking)
    if landmarks.is_pending(booking):
        transition(booking, booking.search)
    else:
        _open_listings(booking)


def _open_listings(booking: Booking) -> None:
    if booking.request.stops:
        multi_city.begin(booking)
        return
    for query in queries(
        shift_dates(booking.request, booking.day_shift), landmarks.locate(booking)
    ):
        inquiries.open_listing(booking, query)
    transition(booking, booking.search)


def queries(request: TripRequest, locations: Sequence[landmarks.Location] = ()) -> list[Query]:
    """Airline, stops and times are left out: filtering a cached search costs nothing."""
    origin, destination = request.origin, request.destination
    found: list[Query] = []
    if request.wants_flight and origin and destination and request.depart_date:
        legs = [Leg(origin=origin.code, destination=destination.code, day=request.depart_date)]
        if request.return_date:
            start = request.return_from or destination
            legs.append(Leg(origin=start.code, destination=origin.code, day=request.return_date))
        # A supplier is asked for one cabin, so that of the way out decides.
        cabin = request.leg(homeward=False).cabin or request.homeward.cabin
        found.append(FlightQuery(legs=tuple(legs), cabin=cabin))
    if request.wants_hotel and destination and request.check_in and request.check_out:
        near = landmarks.landmark_in(destination, locations)
        found.append(searches.hotel_query(destination, request.check_in, request.check_out, near))
    return found


def next_step(booking: Booking) -> Next:
    listings = list(booking.listings.filter(current=True))
    if not listings:
        if look_up := landmarks.next_step(booking):
            return look_up
        _open_listings(booking)
        return Continue()
    if booking.request.stops:
        return multi_city.next_step(booking, listings)
    match inquiries.pursue(booking, listings):
        case Listing() as failed:
            return _give_up(booking, listings, "search_failed", kind=failed.kind)
        case searches.OverBudget(until):
            return _give_up(booking, listings, "over_budget", until=until)
        case Job() | Sleep() as work:
            return work
    return _conclude(booking, listings)


def _conclude(booking: Booking, listings: list[Listing]) -> Next:
    if flexible_dates.nothing_found(listings):
        if (shift := flexible_dates.next_shift(booking, listings)) is not None:
            begin(booking, day_shift=shift)
    elif stay.suits_most_flights(listings) and (job := verify_gate.next_step(listings)):
        return job  # The hotels will probably stand, so this spares ranking the flights twice.
    elif stay.follow_shown_flights(booking, listings):
        pass
    elif job := verify_gate.next_step(listings):
        return job
    elif stay.is_refitting(listings):
        other_nights.finish_refit(booking, *listings)
    else:
        shift, booking.day_shift = booking.day_shift, 0
        booking.dialogue = booking.dialogue.replace(request=shift_dates(booking.request, shift))
        if len(listings) > 1 and booking.request.stay_follows_flights:
            stay.adopt(booking, listings[1], follows=True)
        refine.keep_price_order(booking, listings)
        # The planner knows no way overland, so an open jaw's budget is applied as a wish.
        if offering.plans_plain_trip(booking) and not booking.request.return_from:
            return offering.prepare(booking, listings).job(partial(_present, shifted=bool(shift)))
        judged = [summarize.candidates(booking, listing) for listing in listings]
        summarize.present(booking, listings, judged, shifted=bool(shift))
    return Continue()


def _present(asked: offering.Round, booking: Booking, solution: Solution, *, shifted: bool) -> None:
    if booking.state == State.SEARCHING:
        advice = offering.publish(booking, asked, solution)
        summarize.present(booking, asked.listings, asked.judged, shifted=shifted, advice=advice)


def _give_up(booking: Booking, listings: list[Listing], topic: str, **context: object) -> Continue:
    """A search for other nights that fails leaves the options as they were."""
    refitting = stay.is_refitting(listings)
    kept = [listings[0].pk, stay.earlier_hotels(booking).pk] if refitting else []
    booking.listings.update(current=False)
    booking.listings.filter(pk__in=kept).update(current=True)
    transition(booking, booking.offer if refitting else booking.collect)
    buttons = [summarize.AGAIN] if topic == "search_failed" and not refitting else []
    say(booking, topic, refitting=refitting, buttons=buttons, **context)
    return Continue()
