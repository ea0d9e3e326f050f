"""Searches for flights and hotels at once, paying for as few searches as it can."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from bookings import gateway, searches, timing, traffic
from bookings.flow import broaden, select, stay, summarize, verify_gate
from bookings.flow.node import passed
from bookings.guard import move
from bookings.jobs import Again, Job, Next, Rest
from bookings.models import Booking, Button, Listing, Search
from bookings.replies import say
from bookings.states import Kind
from travelagent.assistant import shift_dates
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.outcomes import Done, Refused
from travelagent.suppliers.protocols import FlightQuery, HotelQuery, Leg

AGAIN = Button(label="Search again")


def begin(booking: Booking, *, day_shift: int = 0) -> None:
    booking.day_shift = day_shift
    booking.listings.update(current=False)
    for query in queries(shift_dates(booking.request, day_shift)):
        booking.listings.create(kind=query.kind, query=query)
    move(booking, booking.search)


def queries(request: TripRequest) -> list[FlightQuery | HotelQuery]:
    """Airline, stops and times are left out: filtering a cached search costs nothing."""
    origin, destination = request.origin, request.destination
    found: list[FlightQuery | HotelQuery] = []
    if request.wants_flight and origin and destination and request.depart_date:
        legs = [Leg(origin=origin.code, destination=destination.code, day=request.depart_date)]
        if request.return_date:
            legs.append(
                Leg(origin=destination.code, destination=origin.code, day=request.return_date)
            )
        found.append(FlightQuery(legs=tuple(legs), cabin=request.cabin))
    if request.wants_hotel and destination and request.check_in and request.check_out:
        found.append(
            HotelQuery(
                city=destination.city,
                country=destination.country,
                latitude=destination.latitude,
                longitude=destination.longitude,
                check_in=request.check_in,
                check_out=request.check_out,
                currency=settings.COMPANY_CURRENCY,
                nationality=settings.COMPANY_COUNTRY,
            )
        )
    return found


def next_step(booking: Booking) -> Next:
    listings = list(booking.listings.filter(current=True).select_related("search"))
    waits: list[datetime] = []
    ours: list[Listing] = []
    if failed := [each for each in listings if each.failures >= timing.READ_ATTEMPTS]:
        return _give_up(booking, listings, "search_failed", kind=failed[0].kind)
    for listing in listings:
        match _secure_search(booking, listing):
            case datetime() as moment:
                waits.append(moment)
            case searches.OverBudget(until) if not ours:
                return _give_up(booking, listings, "over_budget", until=until)
            case Search():
                ours.append(listing)
    if ours:
        return Job(partial(_call_all, ours), partial(_record_all, ours), record_late=True)
    if waits:
        return Rest(min(waits), busy=True)
    return _conclude(booking, listings)


def _conclude(booking: Booking, listings: list[Listing]) -> Next:
    if broaden.nothing_found(listings):
        if (shift := broaden.next_shift(booking, listings)) is not None:
            begin(booking, day_shift=shift)
    elif stay.follow_shown_flights(booking, listings):
        pass
    elif job := verify_gate.next_step(listings):
        return job
    elif stay.is_refitting(listings):
        select.finish_refit(booking, *listings)
    else:
        shift, booking.day_shift = booking.day_shift, 0
        booking.dialogue = booking.dialogue.replace(request=shift_dates(booking.request, shift))
        if len(listings) > 1 and booking.request.stay_follows_flights:
            stay.adopt(booking, listings[1], follows=True)
        summarize.present(booking, listings, shifted=bool(shift))
    return Again()


def _secure_search(
    booking: Booking, listing: Listing
) -> Search | datetime | searches.OverBudget | None:
    """A new search for us to make, a time to look again, or None when the results are in."""
    now = timezone.now()
    if listing.due_at > now:
        return listing.due_at
    search = listing.search
    if search is None or not searches.is_alive(search):
        search = searches.find_shared(listing.query)
        if search is None:
            return _start_search(booking, listing)
        _attach(listing, search)
        _note(booking, listing, "cache")
    if search.status == Search.Status.PENDING:
        # Its owner wakes us when it ends. This only bounds the cost of a wake that is lost.
        return min(search.expires_at, now + timedelta(seconds=1))
    return None


def _start_search(booking: Booking, listing: Listing) -> Search | datetime | searches.OverBudget:
    if over := searches.check_budget(booking.traveler):
        return over
    if turn := traffic.admit(gateway.NAMES[Kind(listing.kind)], searching=True):
        return turn
    search = searches.start(booking, listing.query, shared=True)
    if search is None:
        return timezone.now()
    _attach(listing, search)
    return search


def _call_all(listings: list[Listing]) -> list[searches.Found]:
    first, *others = (each.search for each in listings if each.search)
    with ThreadPoolExecutor() as pool:
        pending = [pool.submit(searches.call, each) for each in others]
        return [searches.call(first), *(each.result() for each in pending)]


def _record_all(listings: list[Listing], booking: Booking, results: list[searches.Found]) -> None:
    for listing, result in zip(listings, results, strict=True):
        assert listing.search is not None
        searches.finish(booking, listing.search, result)
        if isinstance(result, Done):
            _note(booking, listing, "supplier")
        else:
            listing.count_failure(final=isinstance(result, Refused))


def _attach(listing: Listing, search: Search) -> None:
    listing.search = search
    listing.save(update_fields=["search"])


def _give_up(booking: Booking, listings: list[Listing], topic: str, **context: object) -> Again:
    """A search for other nights that fails leaves the options as they were."""
    refitting = stay.is_refitting(listings)
    kept = [listings[0].pk, stay.earlier_hotels(booking).pk] if refitting else []
    booking.listings.update(current=False)
    booking.listings.filter(pk__in=kept).update(current=True)
    move(booking, booking.offer if refitting else booking.collect)
    buttons = [AGAIN] if topic == "search_failed" and not refitting else []
    say(booking, topic, refitting=refitting, buttons=buttons, **context)
    return Again()


def _note(booking: Booking, listing: Listing, source: str) -> None:
    passed(
        booking,
        "search",
        f"The {listing.kind} search was answered by the {source}",
        given=listing.query.to_json(),
        rule="An identical search that is recent, or under way, is shared.",
        verdict={"source": source, "search": listing.search_id},
    )
