"""What a traveler likes on every trip. It orders the options, and never hides one."""

from typing import Literal, NamedTuple

from travelagent.domain.trips import TripRequest
from travelagent.domain.value import Value

MAX_AIRLINES = 5
MAX_CHECKED_BAGS = 3


class HotelProgramme(NamedTuple):
    name: str
    chain: str
    """The words that suppliers' names for the chain have in common."""


HOTEL_PROGRAMMES = {
    "accor": HotelProgramme("ALL Accor", "Accor"),
    "best_western": HotelProgramme("Best Western Rewards", "Best Western"),
    "choice": HotelProgramme("Choice Privileges", "Choice Hotels"),
    "hilton": HotelProgramme("Hilton Honors", "Hilton"),
    "ihg": HotelProgramme("IHG One Rewards", "IHG"),
    "marriott": HotelProgramme("Marriott Bonvoy", "Marriott"),
    "radisson": HotelProgramme("Radisson Rewards", "Radisson"),
    "hyatt": HotelProgramme("World of Hyatt", "Hyatt"),
    "wyndham": HotelProgramme("Wyndham Rewards", "Wyndham"),
}


def programme_of(chain: str | None) -> str | None:
    """The key of a chain's programme. Of an independent hotel, None."""
    name = (chain or "").casefold()
    keys = (key for key, known in HOTEL_PROGRAMMES.items() if known.chain.casefold() in name)
    return next(keys, None)


class Preferences(Value):
    seat: Literal["aisle", "window"] | None = None
    checked_bags: int | None = None
    airlines: tuple[str, ...] = ()
    """IATA codes."""
    hotel_programmes: tuple[str, ...] = ()
    """Keys of HOTEL_PROGRAMMES."""

    def left_open_by(self, request: TripRequest) -> "Preferences":
        """The request's own words win, so only what it does not speak of is left."""
        names_airline = request.airlines or request.outbound.airlines or request.homeward.airlines
        airlines = tuple(code for code in self.airlines if code not in request.avoided_airlines)
        return Preferences(
            seat=None if request.seat else self.seat,
            checked_bags=self.checked_bags if request.checked_bags is None else None,
            airlines=() if names_airline else airlines,
            hotel_programmes=() if request.hotel_names else self.hotel_programmes,
        )


NO_PREFERENCES = Preferences()
