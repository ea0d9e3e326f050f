"""Plans TravelPlanner's queries in its sole-planning setting, and prints one submission line each.

Of each line of QUERIES, only the text of `query` is read. The product's parser reads it and the
product's planner plans it. This script knows the benchmark's formats and nothing else.
"""

import argparse
import json
import math
import re
import sys
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import zip_longest
from pathlib import Path
from typing import Any

from travelagent.assistant import Context, Dialogue, Understanding, understand
from travelagent.domain.money import Money
from travelagent.domain.places import find_places
from travelagent.domain.spelling import name_key
from travelagent.domain.trips import HouseRule, Place, RoomType, Transport
from travelagent.planner import Beds, Day, Fare, Found, Leg, Objective, Trip, trip_for
from travelagent.planner.leisure import (
    Home,
    LeisureCatalogue,
    LeisurePlan,
    Meal,
    Sight,
    Slot,
    plan_leisure_trip,
    with_leisure_wishes,
)

Json = dict[str, Any]

DAY = timedelta(days=1)
FIRST_DAY = date(2022, 3, 1)
"""Of the benchmark's calendar."""
ROOM_TYPES = {
    "Entire home/apt": RoomType.ENTIRE,
    "Private room": RoomType.PRIVATE,
    "Shared room": RoomType.SHARED,
}
ROADS = {"Self-driving": (Transport.DRIVING, 5), "Taxi": (Transport.TAXI, 4)}
"""With the seats in one car."""
SETTING_OFF = time(8)
"""The data gives a road no hours. A ride that would arrive too late sets off earlier."""
LATEST_NEXT_MORNING = time(9)
"""The format gives a leg one day, and the next day a breakfast that a later arrival would miss."""

FLIGHTS = re.compile(r"Flight from (.+?) to (.+) on (\d{4}-\d\d-\d\d)")
ROAD = re.compile(r"(Self-driving|Taxi) from (.+?) to (.+)")
RIDE = re.compile(r"duration: ([^,]+), distance: \d.*, cost: (\d+)")
TABLE = re.compile(r"(Accommodations|Restaurants|Attractions) in (.+)")
UNITS = {"day": DAY, "hour": timedelta(hours=1), "min": timedelta(minutes=1)}


class NoPlanError(Exception):
    """The reason, for whoever runs the benchmark."""


# Reference information


def read_catalogue(reference: Json, days: list[date]) -> LeisureCatalogue:
    zones: dict[str, tzinfo] = {}
    flights = list(read_flights(reference, zones))
    places = list(read_places(reference))
    return LeisureCatalogue(
        fares=(*flights, *read_roads(reference, days, zones)),
        stays=tuple(place for place in places if isinstance(place, Home)),
        meals=tuple(place for place in places if isinstance(place, Meal)),
        sights=tuple(place for place in places if isinstance(place, Sight)),
    )


def entries(reference: Json, key: re.Pattern[str]) -> Iterator[tuple[tuple[str, ...], Any]]:
    return ((m.groups(), value) for name, value in reference.items() if (m := key.fullmatch(name)))


def usable_rows(table: list[Json] | str, column: str) -> Iterator[Json]:
    """A submission's name means the first row that contains it, and only whole rows exist."""
    earlier: list[str] = []
    for row in table if isinstance(table, list) else ():  # An empty table is a sentence.
        name = str(row.get(column)).strip()
        if not any(map(is_empty, row.values())) and not any(name in other for other in earlier):
            yield row
        earlier.append(name)


def is_empty(field: object) -> bool:
    if isinstance(field, float):
        return math.isnan(field)
    return field is None or not str(field).strip()


def dollars(amount: float | str) -> Money:
    return Money.of(str(amount), "USD")


def read_duration(text: str) -> timedelta:
    parts = re.findall(r"(\d+) (day|hour|min)", text)
    return sum((int(count) * UNITS[unit] for count, unit in parts), timedelta())


def read_clock(text: str) -> timedelta:
    """Since midnight, as the data also has 24:00."""
    hours, minutes = map(int, text.split(":"))
    return timedelta(hours=hours, minutes=minutes)


def read_flights(reference: Json, zones: dict[str, tzinfo]) -> Iterator[Fare]:
    """Fills `zones`. The data has none, but a flight's clocks and length give their difference."""
    for (origin, destination, day), table in entries(reference, FLIGHTS):
        midnight = datetime.combine(date.fromisoformat(day), time(), zones.setdefault(origin, UTC))
        for row in usable_rows(table, "Flight Number"):
            leaves, length = read_clock(row["DepTime"]), read_duration(row["ActualElapsedTime"])
            offset = midnight.utcoffset() + read_clock(row["ArrTime"]) - leaves - length
            zone = timezone((offset + DAY / 2) % DAY - DAY / 2)
            zones.setdefault(destination, zone)
            departs = midnight + leaves
            arrives = (departs + length).astimezone(zone)
            latest = datetime.combine(midnight + DAY, LATEST_NEXT_MORNING, zone)
            if leaves == DAY:  # The last minute of its own day, so that it keeps its date.
                departs -= UNITS["min"]
            if length and arrives <= latest:
                leg = Leg(
                    origin=origin, destination=destination, departs_at=departs, arrives_at=arrives
                )
                name = f"Flight Number: {row['Flight Number']}, from {origin} to {destination}"
                times = f"Departure Time: {row['DepTime']}, Arrival Time: {row['ArrTime']}"
                yield fare(f"{name}, {times}", row["Price"], leg, seats=1)


def read_roads(reference: Json, days: list[date], zones: dict[str, tzinfo]) -> Iterator[Fare]:
    for (label, origin, destination), text in entries(reference, ROAD):
        ride = RIDE.search(str(text))
        if not ride or not timedelta() < (length := read_duration(ride[1])) < DAY:
            continue
        mode, seats = ROADS[label]
        here = zones.get(origin, UTC)
        there = zones.get(destination, here)
        for day in days:
            latest = datetime.combine(day + DAY, LATEST_NEXT_MORNING, there) - length
            departs = min(datetime.combine(day, SETTING_OFF, here), latest).astimezone(here)
            leg = Leg(
                origin=origin,
                destination=destination,
                departs_at=departs,
                arrives_at=(departs + length).astimezone(there),
                mode=mode,
            )
            name = f"{label}, from {origin} to {destination}, duration: {ride[1]}"
            yield fare(name, ride[2], leg, seats=seats)


def fare(name: str, price: float | str, leg: Leg, *, seats: int) -> Fare:
    return Fare(id=f"{leg.day} {name}", name=name, price=dollars(price), legs=(leg,), seats=seats)


def read_places(reference: Json) -> Iterator[Home | Meal | Sight]:
    for (kind, city), table in entries(reference, TABLE):
        column = "NAME" if kind == "Accommodations" else "Name"
        for number, row in enumerate(usable_rows(table, column)):
            item = {"id": f"{kind} {city} {number:04}", "name": row[column].strip(), "city": city}
            if kind == "Accommodations":
                yield Home(
                    **item,
                    price=dollars(row["price"]),
                    room_type=ROOM_TYPES.get(row["room type"]),
                    allows=tuple(
                        rule for rule in HouseRule if f"No {rule}" not in row["house_rules"]
                    ),
                    sleeps=row["maximum occupancy"],
                    min_nights=max(1, math.ceil(row["minimum nights"])),
                )
            elif kind == "Restaurants":
                cuisines = tuple(cuisine.strip().lower() for cuisine in row["Cuisines"].split(","))
                yield Meal(**item, price=dollars(row["Average Cost"]), cuisines=cuisines)
            elif ";" not in row[column]:  # A submission would read it as two.
                yield Sight(**item, price=dollars(0))


# The query


def first_flight(reference: Json) -> date:
    days = (date.fromisoformat(day) for (*_, day), _ in entries(reference, FLIGHTS))
    return min(days, default=FIRST_DAY)


def read_request(query: str, reference: Json) -> Understanding:
    # A query may give no year, and its first flights need not be on its first day.
    return understand(query, Dialogue(), Context(today=first_flight(reference) - 14 * DAY))


def settle_cities(reading: Understanding, reference: Json) -> tuple[str, list[str]]:
    """The data's names for home and the cities. What the query leaves open, the data answers."""
    request, written = reading.dialogue.request, reading.written
    cities = list(dict.fromkeys(city for (_, city), _ in entries(reference, TABLE)))
    starts = [origin for (origin, _, _), _ in entries(reference, FLIGHTS)]
    starts += [origin for (_, origin, _), _ in entries(reference, ROAD)]
    origins = list(dict.fromkeys(city for city in starts if city not in cities))
    home = name_in_data(written.get("origin"), request.origin, origins) or origins[0]
    if request.stops:
        named = [name_in_data(None, stop.place, cities) for stop in request.stops]
    elif request.region or len(cities) > 1:
        named = []
    else:
        named = [name_in_data(written.get("destination"), request.destination, cities)]
    return home, list(filter(None, named)) or cities


def name_in_data(words: str | None, place: Place | None, names: list[str]) -> str | None:
    """The words come first: the data's Portland has no state, and its Manhattan is no New York."""
    spellings = [spelling for spelling in (words, place and place.city) if spelling]
    if not spellings:
        return None
    meant = [place] if place else find_places(spellings[0])
    alike = (
        name for spelling in spellings for name in names if name_key(name) == name_key(spelling)
    )
    same = (
        name for name in names for found in find_places(name) if any(map(found.is_same_city, meant))
    )
    if name := next(alike, None) or next(same, None):
        return name
    raise NoPlanError(f"The query was read as {spellings[0]}, and the data has {names}.")


def pose(reading: Understanding, reference: Json) -> tuple[Trip, LeisureCatalogue]:
    request, first = reading.dialogue.request, first_flight(reference)
    offered = {choice.day for doubt in reading.dialogue.doubts for choice in doubt.question.choices}
    if not request.depart_date and first in offered:  # As in "Leave on the 9th or the 10th?"
        request = request.replace(depart_date=first)
    start, end = request.depart_date, request.return_date
    if not (start and end):
        raise NoPlanError("The query was not read as a return trip with dates.")
    catalogue = read_catalogue(
        reference, [start + DAY * offset for offset in range((end - start).days + 1)]
    )
    home, cities = settle_cities(reading, reference)
    trip = trip_for(
        request, catalogue, currency="USD", home=home, cities=cities, beds=Beds.EVERY_NIGHT
    )
    return with_leisure_wishes(trip, request, catalogue), catalogue


# The submission


def write_plan(plan: LeisurePlan, trip: Trip) -> list[Json]:
    rides = {ride.legs[0]: ride.name for ride in plan.fares}
    days = (day for day in plan.days if trip.start <= day.day <= trip.end)
    return [{"days": number, **write_day(day, plan, rides)} for number, day in enumerate(days, 1)]


def write_day(day: Day, plan: LeisurePlan, rides: dict[Leg, str]) -> Json:
    if len(day.departures) > 1:
        raise NoPlanError(f"The format cannot hold two legs on {day.day}.")
    leg = day.departures[0] if day.departures else None
    venues = {
        outing.slot: f"{outing.venue.name}, {outing.venue.city}"
        for outing in plan.outings_on(day.day)
    }
    sight, stay = venues.get(Slot.SIGHTSEEING), day.lodging and day.lodging.stay
    return {
        "current_city": f"from {leg.origin} to {leg.destination}" if leg else day.city,
        "transportation": rides[leg] if leg else "-",
        "breakfast": venues.get(Slot.BREAKFAST, "-"),
        "attraction": f"{sight};" if sight else "-",
        "lunch": venues.get(Slot.LUNCH, "-"),
        "dinner": venues.get(Slot.DINNER, "-"),
        "accommodation": f"{stay.name}, {stay.city}" if stay else "-",
    }


def submission(reading: Understanding, reference: Json) -> list[Json]:
    trip, catalogue = pose(reading, reference)
    answer = plan_leisure_trip(trip, catalogue, Objective.CONVENIENT)
    if not isinstance(answer, Found):
        raise NoPlanError(answer.text)
    return write_plan(answer.plan, trip)


def read_lines(path: Path) -> list[bytes]:
    """Not yet decoded, so that a bad byte spoils only its own line."""
    return [line for line in path.read_bytes().splitlines() if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("ref_info", type=Path)
    arguments = parser.parse_args()
    try:
        queries, references = read_lines(arguments.queries), read_lines(arguments.ref_info)
    except OSError as error:
        parser.error(str(error))
    pairs = zip_longest(queries, references[: len(queries)])
    for number, (query, line) in enumerate(pairs, 1):
        try:
            if line is None:
                raise NoPlanError("There is no reference information for it.")
            reference = json.loads(line)
            plan = submission(read_request(json.loads(query)["query"], reference), reference)
        except Exception as error:  # One query must not cost the others their lines.
            print(f"{number}: {type(error).__name__}: {error}", file=sys.stderr)
            plan = None
        print(json.dumps({"plan": plan}))


if __name__ == "__main__":
    main()
