"""What an airline's brand name for a fare stands for."""

import re
from enum import StrEnum
from functools import lru_cache

from travelagent.domain.offers import Cabin
from travelagent.domain.spelling import fold
from travelagent.domain.value import Value


class FareType(StrEnum):
    BASIC = "basic"
    STANDARD = "standard"
    FLEXIBLE = "flexible"


class FareFamily(Value):
    name: str
    cabin: Cabin
    type: FareType = FareType.STANDARD

    @property
    def sentence(self) -> str:
        return f"“{self.name}” is a {self.type} fare in {self.cabin.label}."


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


# The first match decides, so "Business Saver" is business and "Premium Economy" is not economy.
_CABINS = {
    Cabin.FIRST: _any_of("first|premiere|suites?"),
    Cabin.BUSINESS: _any_of("business|club|upper class|polaris|delta one|mint|flagship|qsuite"),
    Cabin.PREMIUM_ECONOMY: _any_of("premium|world traveller plus"),
    Cabin.ECONOMY: _any_of(
        "economy|eco|coach|main|standard|classic|comfort|value|smart|regular|choice|blue|"
        "(?:world|euro) traveller|wanna get away|semi ?flex"
    ),
}
_TYPES = {
    FareType.BASIC: _any_of("basic|light|lite|saver|promo|discount|hand baggage only"),
    FareType.FLEXIBLE: _any_of(
        "(?<!semi )(?:full ?)?flex(?:i|ible|plus)?|(?<!non )refundable|anytime|latitude"
    ),
}


def fare_key(name: str) -> str:
    """A key for comparing names, equal for "Comfort+" and "COMFORT PLUS"."""
    return " ".join(re.findall(r"[^\W_]+", fold(name).replace("+", " plus")))


@lru_cache(maxsize=1024)
def class_by_words(name: str) -> FareFamily | None:
    key = fare_key(name)
    cabin = next((cabin for cabin, words in _CABINS.items() if words.search(key)), None)
    kind = next((fare_type for fare_type, words in _TYPES.items() if words.search(key)), None)
    if not (cabin or kind):
        return None
    return FareFamily(name=name, cabin=cabin or Cabin.ECONOMY, type=kind or FareType.STANDARD)
