"""The objects that Travelport's searches, prices and reservations have in common."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import AliasChoices, AliasGenerator, ConfigDict, Field
from pydantic.alias_generators import to_camel, to_pascal

from travelagent.domain.money import Money
from travelagent.suppliers.http import Reply
from travelagent.suppliers.reading import Wire, instants_at

NAME = "travelport"
HOST = "1G"
"""The source of Travelport's own locator. The airlines' locators are listed beside it."""


class Part(Wire):
    """Travelport capitalises some names and not others, by no rule."""

    model_config = ConfigDict(
        alias_generator=AliasGenerator(
            validation_alias=lambda name: AliasChoices(to_pascal(name), to_camel(name))
        )
    )

    kind: str = Field(default="", validation_alias="@type")


class Text(Part):
    value: str


class Price(Part):
    currency_code: Text
    total_price: Decimal = Field(ge=0)

    @property
    def total(self) -> Money:
        return Money.of(self.total_price, self.currency_code.value)


class Stop(Part):
    location: str
    date: date
    time: time

    def instants(self) -> list[datetime]:
        return instants_at(self.location, datetime.combine(self.date, self.time))


class IntermediateStop(Part):
    value: str | None = None
    duration: timedelta | None = None


class Flight(Part):
    id: str = ""
    carrier: str
    number: str
    operating_carrier: str | None = None
    intermediate_stop: tuple[IntermediateStop, ...] = ()
    duration: timedelta | None = None
    departure: Stop
    arrival: Stop


def contents(reply: Reply) -> dict[str, Any]:
    """What is inside the reply's one envelope, which is named after the operation."""
    body = dict(reply.json())
    return dict(next((body[name] for name in body if name.endswith("Response")), body))


def host_locator(reservation: Any) -> str | None:
    """Find the locator without validating anything else: a lost locator cannot be recovered."""
    match reservation:
        case {"Receipt": list(receipts)}:
            for receipt in receipts:
                match receipt:
                    case {"Confirmation": {"Locator": found}} | {
                        "Cancellation": {"Locator": found}
                    } if isinstance(found, dict) and found.get("source") == HOST:
                        return str(found["value"])
    return None
