"""A traveler as suppliers need to know them."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict, Field

from travelagent.domain.value import Value, omitted_if


def mask(number: str) -> str:
    """Enough to tell one number from another: a third of it, and at most the last four."""
    shown = min(len(number) // 3, 4)
    return "••••" + number[len(number) - shown :]


class _Confidential(Value):
    model_config = ConfigDict(hide_input_in_errors=True)


class Passport(_Confidential):
    number: str = Field(repr=False)
    country: str
    """The ISO code of the country that issued it."""
    expires_on: date


class Loyalty(_Confidential):
    airline: str
    """An IATA code."""
    number: str = Field(repr=False)


class HotelLoyalty(_Confidential):
    programme: str
    """A key of `preferences.HOTEL_PROGRAMMES`."""
    number: str = Field(repr=False)


class Need(StrEnum):
    """An accessibility need. Those of a flight have the airlines' code for the service."""

    WHEELCHAIR_FOR_DISTANCES = "WCHR"
    WHEELCHAIR_FOR_STEPS = "WCHS"
    WHEELCHAIR_TO_THE_SEAT = "WCHC"
    BLIND = "BLND"
    DEAF = "DEAF"
    ACCESSIBLE_ROOM = "accessible_room"


class Documents(_Confidential):
    passport: Passport | None = None
    known_traveler_number: str = Field("", repr=False)
    loyalty: tuple[Loyalty, ...] = ()
    hotel_loyalty: tuple[HotelLoyalty, ...] = omitted_if(())
    needs: tuple[Need, ...] = Field((), repr=False, exclude_if=lambda needs: not needs)

    @property
    def flight_needs(self) -> tuple[Need, ...]:
        return tuple(need for need in self.needs if need is not Need.ACCESSIBLE_ROOM)

    @property
    def room_needs(self) -> tuple[Need, ...]:
        return tuple(need for need in self.needs if need is Need.ACCESSIBLE_ROOM)

    def masked(self) -> "Documents":
        """For display: the same documents, with only the end of each number, and no needs."""
        passport, known = self.passport, self.known_traveler_number
        return Documents(
            passport=passport and passport.replace(number=mask(passport.number)),
            known_traveler_number=known and mask(known),
            loyalty=tuple(card.replace(number=mask(card.number)) for card in self.loyalty),
            hotel_loyalty=tuple(
                card.replace(number=mask(card.number)) for card in self.hotel_loyalty
            ),
        )


class Passenger(Value):
    given_name: str
    family_name: str
    born_on: date
    gender: Literal["f", "m"]
    email: str
    phone: str
    """In E.164 form."""
    documents: Documents = Field(Documents(), exclude=True, repr=False)
    """Never serialised, so they reach no table, log or export by way of a Passenger."""
