"""Seats and bags, which are chosen for an offer and bought with it."""

from collections.abc import Hashable
from enum import StrEnum

from travelagent.domain.money import Money
from travelagent.domain.value import Value


class ExtraKind(StrEnum):
    SEAT = "seat"
    BAG = "bag"


class SeatPosition(StrEnum):
    WINDOW = "window"
    AISLE = "aisle"
    MIDDLE = "middle"


class Coverage(Value):
    """The flights that an extra is for."""

    journeys: tuple[int, ...]
    """The positions of their slices in the offer."""
    flights: tuple[str, ...]
    airports: tuple[str, ...]
    """Where they start, and where each journey among them ends."""

    @property
    def route(self) -> str:
        return "–".join(self.airports)


class Extra(Value):
    """One seat on one flight, or one checked bag, for one traveler."""

    kind: ExtraKind
    service: str
    """The supplier's id for it, which differs from one search to the next."""
    price: Money
    covers: Coverage
    seat: str = ""
    """Such as "12A"."""
    position: SeatPosition | None = None
    disclosures: tuple[str, ...] = ()
    """What the airline requires the traveler to be told, in its own words."""
    weight_kg: int | None = None
    number: int = 1
    """Tells apart the bags of a service that can be bought more than once."""

    @property
    def identity(self) -> Hashable:
        """The same for the same seat or bag, in whichever search it appears."""
        covered = self.covers.journeys, self.covers.flights, self.covers.airports
        return self.kind.value, covered, self.seat, self.weight_kg, self.number

    @property
    def name(self) -> str:
        if self.kind is ExtraKind.SEAT:
            return f"Seat {self.seat} on {self.covers.flights[0]} {self.covers.route}"
        weight = f" of up to {self.weight_kg} kg" if self.weight_kg else ""
        return f"Checked bag{weight} {self.covers.route}"


class SeatRow(Value):
    sections: tuple[tuple[str, ...], ...]
    """The seats between the aisles, from left to right. An empty name is a space with no seat."""
    has_exit: bool = False


class SeatMap(Value):
    """Every seat of one flight, whether or not it is for sale."""

    covers: Coverage
    rows: tuple[SeatRow, ...]


class ExtrasOnSale(Value):
    extras: tuple[Extra, ...] = ()
    seat_maps: tuple[SeatMap, ...] = ()
