"""Parses a booking's flights into `Slice`s."""

from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import islice
from typing import Any

from travelagent.domain.airlines import airline_name
from travelagent.domain.offers import Segment, Slice
from travelagent.suppliers.reading import Camel, instants_at
from travelagent.suppliers.sabre.itineraries import CABINS


class Journey(Camel):
    number_of_flights: int


class Flight(Camel):
    airline_code: str
    flight_number: int
    operating_airline_code: str | None = None
    from_airport_code: str
    to_airport_code: str
    departure_date: date
    departure_time: time
    arrival_date: date
    arrival_time: time
    cabin_type_code: str = ""

    def read(self) -> Segment:
        leaves = datetime.combine(self.departure_date, self.departure_time)
        lands = datetime.combine(self.arrival_date, self.arrival_time)
        return Segment(
            origin=self.from_airport_code,
            destination=self.to_airport_code,
            departs_at=instants_at(self.from_airport_code, leaves)[0],
            arrives_at=instants_at(self.to_airport_code, lands)[0],
            carrier=self.airline_code,
            carrier_name=airline_name(self.airline_code),
            number=str(self.flight_number),
            operating_carrier=self.operating_airline_code,
            cabin=CABINS.get(self.cabin_type_code),
        )


def read(journeys: Any, flights: Any) -> Iterator[Slice]:
    """The flights are one list, and each journey says how many of them are its own."""
    counts = [Journey.model_validate(journey).number_of_flights for journey in journeys]
    if sum(counts) != len(flights):
        raise ValueError("The journeys do not add up to the flights.")
    segments = (Flight.model_validate(flight).read() for flight in flights)
    for count in counts:
        yield Slice(segments=tuple(islice(segments, count)), fare_family=None)
