from bookings.models.booking import Booking, Choices, Setback
from bookings.models.cases import Case, Reconciliation
from bookings.models.conversation import Button, Message, Notice
from bookings.models.idempotency import IdempotentRequest
from bookings.models.quotes import Approval, Consent, Line, Quote
from bookings.models.saga import Reservation, Step
from bookings.models.shopping import Listing, Option, Search

__all__ = [
    "Approval",
    "Booking",
    "Button",
    "Case",
    "Choices",
    "Consent",
    "IdempotentRequest",
    "Line",
    "Listing",
    "Message",
    "Notice",
    "Option",
    "Quote",
    "Reconciliation",
    "Reservation",
    "Search",
    "Setback",
    "Step",
]
