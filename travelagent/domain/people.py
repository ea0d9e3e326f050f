"""A traveler as suppliers need to know them."""

from datetime import date
from typing import Literal

from travelagent.domain.value import Value


class Passenger(Value):
    given_name: str
    family_name: str
    born_on: date
    gender: Literal["f", "m"]
    email: str
    phone: str
    """In E.164 form."""
