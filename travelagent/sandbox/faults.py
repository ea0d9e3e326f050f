"""The faults that can be injected, and the calls that each applies to."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from travelagent.sandbox.refusals import Reason, RefusedError

MAX_TIMES = 1_000_000
MAX_SECONDS = 30 * 24 * 3600
MAX_ARMED = 1_000

Supplier = Literal["amadeus", "duffel", "liteapi", "sabre", "stripe", "travelport"]


class Operation(StrEnum):
    SIGN_IN = "supplier.sign_in"
    WEBHOOK = "supplier.webhook"
    FLIGHT_SEARCH = "flight.search"
    FLIGHT_OFFERS = "flight.offers"
    FLIGHT_PRICE = "flight.price"
    FLIGHT_EXTRAS = "flight.extras"
    """Reads an offer's seat maps or its bags."""
    FLIGHT_WORKBENCH = "flight.workbench"
    """A step towards a reservation or a ticket, which commits nothing."""
    FLIGHT_HOLD = "flight.hold"
    FLIGHT_TICKET = "flight.ticket"
    FLIGHT_CHANGE_SEARCH = "flight.change_search"
    FLIGHT_CHANGE_QUOTE = "flight.change_quote"
    FLIGHT_CHANGE = "flight.change"
    FLIGHT_ACCEPT = "flight.accept"
    FLIGHT_CANCEL_QUOTE = "flight.cancel_quote"
    FLIGHT_CANCEL = "flight.cancel"
    FLIGHT_LOOK_UP = "flight.look_up"
    HOTEL_SEARCH = "hotel.search"
    HOTEL_VERIFY = "hotel.verify"
    HOTEL_FACILITIES = "hotel.facilities"
    HOTEL_PLACE = "hotel.place"
    HOTEL_PRICE = "hotel.price"
    HOTEL_BOOK = "hotel.book"
    HOTEL_CANCEL = "hotel.cancel"
    HOTEL_LOOK_UP = "hotel.look_up"
    PAYMENT_CREATE = "payment.create"
    PAYMENT_AUTHORIZE = "payment.authorize"
    PAYMENT_CAPTURE = "payment.capture"
    PAYMENT_RELEASE = "payment.release"
    PAYMENT_REFUND = "payment.refund"
    PAYMENT_LOOK_UP = "payment.look_up"


class Kind(StrEnum):
    REFUSE = "refuse"
    PRICE_UP = "price_up"
    LOST_REPLY = "lost_reply"
    ERROR = "error"
    RATE_LIMIT = "rate_limit"
    DELAY = "delay"
    LATE = "late"
    UNREACHABLE = "unreachable"
    GARBLED = "garbled"
    EXPIRED = "expired"
    AUTHENTICATION_REQUIRED = "authentication_required"
    SEAT_GONE = "seat_gone"
    CREDIT_GONE = "credit_gone"
    NO_RESULTS = "no_results"
    UNLISTED_PROPERTY = "unlisted_property"
    SHORT_VOID_WINDOW = "short_void_window"
    EXPIRED_TOKEN = "expired_token"
    SEGMENT_STATUS = "segment_status"
    NEVER_TICKETED = "never_ticketed"
    NO_TICKET_NUMBER = "no_ticket_number"
    ERROR_AFTER_ACTING = "error_after_acting"
    PAYMENT_PENDING = "payment_pending"
    PAYMENT_UNRECORDED = "payment_unrecorded"


_ON_AN_OFFER = (
    Operation.FLIGHT_PRICE,
    Operation.FLIGHT_HOLD,
    Operation.FLIGHT_TICKET,
    Operation.FLIGHT_CHANGE_QUOTE,
    Operation.FLIGHT_CHANGE,
    Operation.HOTEL_PRICE,
    Operation.HOTEL_BOOK,
)
ONLY_ON = {
    Kind.PRICE_UP: (*_ON_AN_OFFER, Operation.FLIGHT_CHANGE_SEARCH),
    Kind.EXPIRED: (*_ON_AN_OFFER, Operation.FLIGHT_WORKBENCH, Operation.FLIGHT_EXTRAS),
    Kind.SEAT_GONE: (Operation.FLIGHT_PRICE, Operation.FLIGHT_TICKET),
    Kind.CREDIT_GONE: (Operation.FLIGHT_PRICE, Operation.FLIGHT_TICKET),
    Kind.LATE: tuple(operation for operation in Operation if operation is not Operation.SIGN_IN),
    Kind.SEGMENT_STATUS: (Operation.FLIGHT_HOLD, Operation.FLIGHT_TICKET, Operation.FLIGHT_LOOK_UP),
    Kind.NEVER_TICKETED: (Operation.FLIGHT_TICKET,),
    Kind.NO_TICKET_NUMBER: (Operation.FLIGHT_TICKET,),
    Kind.ERROR_AFTER_ACTING: (
        Operation.FLIGHT_HOLD,
        Operation.FLIGHT_TICKET,
        Operation.FLIGHT_CHANGE,
        Operation.FLIGHT_CANCEL,
    ),
    Kind.PAYMENT_PENDING: (Operation.FLIGHT_TICKET,),
    Kind.PAYMENT_UNRECORDED: (Operation.FLIGHT_TICKET,),
    Kind.AUTHENTICATION_REQUIRED: (Operation.PAYMENT_AUTHORIZE,),
    Kind.NO_RESULTS: (
        Operation.FLIGHT_SEARCH,
        Operation.FLIGHT_CHANGE_SEARCH,
        Operation.HOTEL_SEARCH,
        Operation.HOTEL_PLACE,
    ),
    Kind.UNLISTED_PROPERTY: (Operation.HOTEL_SEARCH,),
    Kind.SHORT_VOID_WINDOW: (Operation.FLIGHT_TICKET,),
}
TIMED = (Kind.DELAY, Kind.LATE, Kind.SHORT_VOID_WINDOW, Kind.PAYMENT_PENDING)
GENERICALLY_REFUSED = (
    Operation.WEBHOOK,
    Operation.FLIGHT_SEARCH,
    Operation.FLIGHT_OFFERS,
    Operation.FLIGHT_LOOK_UP,
    Operation.HOTEL_SEARCH,
    Operation.HOTEL_VERIFY,
    Operation.HOTEL_FACILITIES,
    Operation.HOTEL_PLACE,
    Operation.HOTEL_LOOK_UP,
    Operation.PAYMENT_CREATE,
    Operation.PAYMENT_LOOK_UP,
)


class Instruction(BaseModel):
    """The body of a request to /faults or /disruptions."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def parse(cls, description: bytes | dict[str, object]) -> Self:
        """From JSON or its fields. Raises a ValueError that names each cause."""
        try:
            if isinstance(description, bytes):
                return cls.model_validate_json(description)
            return cls.model_validate(description)
        except ValidationError as error:
            causes = (
                ": ".join([*map(str, issue["loc"]), issue["msg"].removeprefix("Value error, ")])
                for issue in error.errors()
            )
            raise ValueError("; ".join(causes)) from None


class Fault(Instruction):
    operation: Operation
    kind: Kind = Field(alias="fault")
    times: int = Field(default=1, strict=True, ge=1, le=MAX_TIMES)
    seconds: float | None = Field(default=None, strict=True, ge=0, le=MAX_SECONDS)
    name: str = Field(default="Tabacon Springs Eco-Lodge", min_length=1, max_length=200)
    code: str = Field(default="UC", pattern="^[A-Z]{2}$")
    then: Literal["succeeded", "failed"] = "succeeded"
    """How a pending payment ends."""
    error: bool = Field(default=False, strict=True)
    """Whether a pending payment is answered with a 500."""
    supplier: Supplier | None = None
    """If omitted, the fault applies to any supplier."""

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.kind in ONLY_ON and self.operation not in ONLY_ON[self.kind]:
            allowed = ", ".join(ONLY_ON[self.kind])
            raise ValueError(f"{self.kind} does not apply to {self.operation}, only to {allowed}")
        if self.kind in TIMED and self.seconds is None:
            raise ValueError(f"{self.kind} needs seconds")
        return self

    @property
    def duration(self) -> timedelta:
        return timedelta(seconds=self.seconds or 0)


class FaultQueue:
    """A call gets at most one fault: the oldest that is armed for its operation."""

    def __init__(self) -> None:
        self.armed: list[Fault] = []

    def arm(self, fault: Fault) -> None:
        if len(self.armed) >= MAX_ARMED:
            raise ValueError(f"At most {MAX_ARMED} faults can be armed at once")
        self.armed.append(fault)

    def take(self, operation: Operation, supplier: str) -> Fault | None:
        for position, fault in enumerate(self.armed):
            if fault.operation is operation and fault.supplier in (None, supplier):
                fault.times -= 1
                if not fault.times:
                    del self.armed[position]
                return fault
        return None


@dataclass(frozen=True, slots=True)
class Context:
    """The time of one call, and the fault that was injected into it, if any."""

    now: datetime
    fault: Fault | None = None

    def injected(self, kind: Kind) -> Fault | None:
        return self.fault if self.fault and self.fault.kind is kind else None

    def refuse_if_armed(self, reason: Reason, message: str) -> None:
        if self.injected(Kind.REFUSE):
            raise RefusedError(reason, message)
