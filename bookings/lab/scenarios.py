"""What goes wrong, and what the traveler is trying to do at the time."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from bookings.lab.traveler import Traveler

INVENTED_HOTEL = "Tabacon Springs Eco-Lodge"


@dataclass(frozen=True)
class Fault:
    """An operation and a fault, by the sandbox's names for them. See docs/sandbox.md."""

    operation: str
    fault: str
    times: int = 1

    def to_json(self) -> dict[str, Any]:
        named = {"name": INVENTED_HOTEL} if self.fault == "unlisted_property" else {}
        return {"operation": self.operation, "fault": self.fault, "times": self.times, **named}


@dataclass(frozen=True)
class Scenario:
    title: str
    story: str = ""
    faults: tuple[Fault, ...] = ()
    traveler: Traveler = field(default_factory=Traveler)
    cancels_flight: bool = False
    """The airline cancels the way out, once the trip is booked."""


HOTEL_GONE = Fault("hotel.book", "refuse")
# A prepaid room cannot be undone, so it is the one thing that is bought after the ticket.
PREPAYS = Traveler(prepaid_hotel=True)

SCENARIOS = {
    "clean": Scenario("Clean", "Nothing goes wrong."),
    "hotel-expires": Scenario(
        "Hotel expires after ticketing",
        "The ticket is issued, and then the hotel no longer has the room.",
        (HOTEL_GONE,),
        PREPAYS,
    ),
    "invented-hotel": Scenario(
        "Invented hotel",
        f"The search returns {INVENTED_HOTEL}: five stars, cheap, and not real.",
        (Fault("hotel.search", "unlisted_property"),),
    ),
    "price-jump": Scenario(
        "Price jump",
        "The fare rises 10% after the traveler has confirmed.",
        (Fault("flight.price", "price_up"),),
    ),
    "lost-reply": Scenario(
        "Lost reply",
        "The airline issues the ticket, and its answer never arrives.",
        (Fault("flight.ticket", "lost_reply"),),
        Traveler(holdable_flight=False),
    ),
    "void-refused": Scenario(
        "Void refused",
        "The hotel falls through, and the airline refuses to void the ticket.",
        (HOTEL_GONE, Fault("flight.cancel", "refuse")),
        PREPAYS,
    ),
    "flight-cancelled": Scenario(
        "Flight cancelled",
        "The trip is booked, and then the airline cancels the flight out.",
        cancels_flight=True,
    ),
    "search-storm": Scenario(
        "Search storm",
        "An impatient traveler sends the same request five times.",
        traveler=Traveler(repeats=4),
    ),
}


def word_request(origin: str, destination: str, day: date, nights: int) -> str:
    back = day + timedelta(days=nights)
    dates = f"{day.day} {day:%B %Y} to {back.day} {back:%B %Y}"
    return f"{origin} to {destination}, {dates}, with a hotel"
