"""Which hotel nights a flight calls for, by the clocks where it lands and leaves. Pure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from travelagent.domain.offers import FlightOffer, HotelOffer

DEAD_OF_NIGHT = time(2)
DAWN = time(6)
"""Whoever lands before this needs a bed for the night that began the day before."""
MORNING = time(10)
"""Whoever lands before this waits hours for a room, and may want the earlier night."""
DAY = timedelta(days=1)


class Stay(NamedTuple):
    check_in: date
    check_out: date


def landing(flight: FlightOffer) -> datetime:
    return flight.slices[0].last.arrives_at


def lands_at_night(flight: FlightOffer) -> bool:
    return landing(flight).time() < DAWN


def waits_for_room(flight: FlightOffer, check_in: date) -> bool:
    """After a night in the air. Whoever flies out at dawn has slept at home."""
    lands = landing(flight)
    flew_by_night = lands - flight.slices[0].duration < lands.replace(
        hour=DEAD_OF_NIGHT.hour, minute=0
    )
    return lands.date() == check_in and lands.time() < MORNING and flew_by_night


def first_night(flight: FlightOffer) -> date:
    return landing(flight).date() - DAY * lands_at_night(flight)


def stay_for(flight: FlightOffer, planned: Stay) -> Stay:
    """The planned stay stands if the flights leave no night between them."""
    stay = Stay(first_night(flight), _leaving(flight) or planned.check_out)
    return stay if stay.check_in < stay.check_out else planned


def usual_stay(flights: Sequence[FlightOffer], planned: Stay) -> Stay:
    """The one that most of the flights call for. A tie goes to the first."""
    stays = Counter(stay_for(each, planned) for each in flights)
    return max(stays, key=stays.__getitem__, default=planned)


def pair(offers: Sequence[FlightOffer | HotelOffer]) -> tuple[FlightOffer, HotelOffer] | None:
    flight = next((each for each in offers if isinstance(each, FlightOffer)), None)
    room = next((each for each in offers if isinstance(each, HotelOffer)), None)
    return (flight, room) if flight and room else None


def remarks(offers: Sequence[FlightOffer | HotelOffer]) -> list[str]:
    """What the traveler must know about how the room meets the flights."""
    both = pair(offers)
    return list(_remarks(*both)) if both else []


def _remarks(flight: FlightOffer, room: HotelOffer) -> Iterator[str]:
    needed, leaves = first_night(flight), _leaving(flight)
    lands = f"The flight lands on {spoken_landing(flight)}"
    if room.check_in > needed:
        yield f"{lands}, and you have no room until {spoken(room.check_in)}."
    elif room.check_in < landing(flight).date():
        why = "so" if room.check_in == needed else "but"
        yield (
            f"{lands}, {why} the room is paid for from the night of {spoken(room.check_in)}. "
            "Tell the hotel when you will arrive, or it may give the room away."
        )
    if leaves and room.check_out != leaves:
        yield (
            f"The stay ends on {spoken(room.check_out)}, "
            f"but the flight home leaves on {spoken(leaves)}."
        )


def _leaving(flight: FlightOffer) -> date | None:
    return flight.slices[-1].first.departs_at.date() if len(flight.slices) > 1 else None


def spoken_landing(flight: FlightOffer) -> str:
    return f"{spoken(landing(flight))} at {landing(flight):%H:%M}"


def spoken(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
