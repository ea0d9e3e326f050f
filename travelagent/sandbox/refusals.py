"""Why a supplier says no. Each wire format turns these into its own codes."""

from enum import Enum, auto


class Reason(Enum):
    UNAUTHORIZED = auto()
    INVALID = auto()
    NOT_FOUND = auto()
    RATE_LIMITED = auto()
    INTERNAL = auto()
    UNAVAILABLE = auto()

    UNKNOWN_OFFER = auto()
    OFFER_GONE = auto()
    OFFER_EXPIRED = auto()
    PRICE_CHANGED = auto()
    WRONG_AMOUNT = auto()
    WRONG_CURRENCY = auto()
    DUPLICATE = auto()
    NOT_CONFIRMED = auto()

    SERVICE_GONE = auto()
    INELIGIBLE_CREDIT = auto()
    NOT_HOLDABLE = auto()
    HOLD_LAPSED = auto()
    SCHEDULE_CHANGED = auto()
    ALREADY_PAID = auto()

    NOT_CANCELLABLE = auto()
    ALREADY_CANCELLED = auto()
    STALE_QUOTE = auto()

    NOT_CHANGEABLE = auto()
    ALREADY_CHANGED = auto()

    DECLINED = auto()
    WRONG_STATE = auto()
    ALREADY_REFUNDED = auto()
    NOT_REFUNDABLE = auto()


class RefusedError(Exception):
    """Does not roll back earlier writes: a price can rise, and then a payment be refused."""

    def __init__(
        self, reason: Reason, message: str, *, field: str | None = None, code: str | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.field = field
        self.code = code
        """Set by a wire format that has a finer code than the reason's usual one."""


def internal_error() -> RefusedError:
    return RefusedError(Reason.INTERNAL, "Something went wrong on our side.")
