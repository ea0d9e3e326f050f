"""A traveler's request as a trip to plan."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import get_args

from travelagent.domain.airlines import airline_name
from travelagent.domain.trips import TripRequest
from travelagent.planner import constraints as c
from travelagent.planner.catalogue import Catalogue, Fare
from travelagent.planner.errors import PlanningError
from travelagent.planner.offers import city_of
from travelagent.planner.trip import Beds, Trip
from travelagent.planner.wording import listed

CONNECTION = timedelta(hours=2)
NO_AIRPORT_NIGHT = c.Wish(
    subject="airport_night",
    wording="every night in a bed or in the air",
    waiver="allow a night at an airport",
    unmet_by=(),
)


def trip_for(
    request: TripRequest,
    catalogue: Catalogue,
    *,
    currency: str,
    home: str | None = None,
    cities: Sequence[str] | None = None,
    beds: Beds | None = None,
    connection: timedelta = CONNECTION,
) -> Trip:
    """For a catalogue that was searched for this request. Raises PlanningError if it is unfinished.

    `home` and `cities` are the catalogue's names for the origin and the stops, where those are not
    `city_of` them. A region's cities are the catalogue's, of which the solver chooses.
    """
    home = home or (city_of(request.origin) if request.origin else None)
    cities = cities or _cities(request, catalogue, home)
    start = request.depart_date or (request.stops[0].arrive_on if request.stops else None)
    if not (home and cities and start):
        missing = "origin" if not home else "destination" if not cities else "day of departure"
        raise PlanningError("incomplete", f"The request has no {missing}.")
    if len(cities) < (request.city_count or 0):
        text = f"The request is for {request.city_count} cities, and I know of {len(cities)}."
        raise PlanningError("incomplete", text)
    beds = beds or (Beds.ON_THE_GROUND if request.wants_hotel else Beds.NONE)
    trip = Trip(
        home=home,
        cities=tuple(cities),
        city_count=None if request.stops or request.destination else request.city_count,
        start=start,
        end=_end(request, catalogue, start, beds),
        returns=request.return_date is not None,
        beds=beds,
        own_beds=tuple(
            city for city, stop in zip(cities, request.stops, strict=False) if not stop.hotel
        ),
        party=request.passengers or 1,
        currency=currency,
    )
    nightly = None if beds is Beds.NONE else request.nightly_budget
    return trip.replace(stay_dates=_own_stay(request, trip)).also(
        *([c.Budget(limit=request.budget)] if request.budget is not None else []),
        *_schedule(request, trip),
        c.Connection(minimum=connection),
        *_of_legs(request),
        *_of_fares(request, catalogue),
        *(_of_nights(catalogue) if beds is not Beds.NONE else ()),
        *([c.NightlyBudget(limit=nightly)] if nightly is not None else []),
    )


def _cities(request: TripRequest, catalogue: Catalogue, home: str | None) -> list[str]:
    if request.stops:
        return [city_of(stop.place) for stop in request.stops]
    if request.destination:
        return [city_of(request.destination)]
    return [city for city in catalogue.cities if city != home] if request.region else []


def _end(request: TripRequest, catalogue: Catalogue, start: date, beds: Beds) -> date:
    if end := request.return_date or request.check_out:
        return end
    if beds is not Beds.NONE:
        raise PlanningError("incomplete", "The request has no day on which the last stay ends.")
    # One way and with no hotel, nothing limits the last visit.
    landings = (leg.arrives_at.date() for leg in catalogue.legs)
    longest = max((stop.nights or 1 for stop in request.stops), default=0)
    return max([start, *landings]) + timedelta(longest)


def _own_stay(request: TripRequest, trip: Trip) -> tuple[date, date] | None:
    if request.stay_follows_flights or len(trip.cities) > 1 or trip.beds is Beds.NONE:
        return None
    dates = (request.check_in or trip.start, request.check_out or trip.end)
    return None if dates == (trip.start, trip.end) else dates


def _schedule(request: TripRequest, trip: Trip) -> Iterator[c.Constraint]:
    if request.stops and not request.any_order:
        yield c.Order()
    count = trip.city_count or len(trip.cities)
    asked = sum(stop.nights or 1 for stop in request.stops) or count
    # Each of several cities gets a night, unless the dates leave too few nights for that.
    has_nights = count > 1 and asked <= (trip.end - trip.start).days
    stated = [(stop.arrive_on, stop.nights) for stop in request.stops]
    for number, city in enumerate(trip.cities):
        day, nights = stated[number] if stated else (None, None)
        # "To London on 3 May" is the day of leaving home, and the flight lands on the 4th.
        if day and not (number == 0 and day == trip.start and not request.any_order):
            yield c.ArriveOn(city=city, day=day)
        if nights is None and has_nights:
            later_days = filter(None, (later for later, _ in stated[number + 1 :]))
            nights = 0 if day in {trip.end, *later_days} else 1
        if nights:
            yield c.MinNights(city=city, nights=nights)


def _of_legs(request: TripRequest) -> Iterator[c.Constraint]:
    if request.nonstop:
        yield c.MaxStops(stops=0)
    for homeward, window in ((False, request.outbound_times), (True, request.return_times)):
        for bound in get_args(c.Bound):
            if (at := getattr(window, bound)) is not None:
                yield c.TimeLimit(homeward=homeward, bound=bound, at=at)


def _of_nights(catalogue: Catalogue) -> Iterator[c.Wish]:
    fares = (fare for fare in catalogue.fares if any(leg.airport_nights for leg in fare.legs))
    if sleepless := sorted(fare.id for fare in fares):
        yield NO_AIRPORT_NIGHT.replace(unmet_by=tuple(sleepless))


def _of_fares(request: TripRequest, catalogue: Catalogue) -> Iterator[c.Wish]:
    def wish(subject: str, wording: str, waiver: str, met: Callable[[Fare], bool]) -> c.Wish:
        unmet = sorted(fare.id for fare in catalogue.fares if fare.airline and not met(fare))
        return c.Wish(subject=subject, wording=wording, waiver=waiver, unmet_by=tuple(unmet))

    if cabin := request.cabin:
        wording = f"{cabin.label} class"
        yield wish("cabin", wording, "allow another cabin", lambda fare: cabin in fare.cabins)
    if airlines := request.airlines:
        wording = f"flying {' or '.join(map(airline_name, airlines))}"
        yield wish(
            "airline", wording, "allow another airline", lambda fare: fare.airline in airlines
        )
    if avoided := set(request.avoided_airlines):
        names = listed([airline_name(airline) for airline in request.avoided_airlines])
        yield wish(
            "avoided_airlines",
            f"avoiding {names}",
            f"allow {names}",
            lambda fare: avoided.isdisjoint({fare.airline, *fare.carriers}),
        )
