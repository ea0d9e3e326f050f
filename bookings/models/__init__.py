from bookings.models.amendments import Cancellation, CancellationLine, Change
from bookings.models.approvals import Absence, Approval
from bookings.models.booking import Booking, BookingFailure, Choices
from bookings.models.card import CompanyCard
from bookings.models.cases import Case, Reconciliation
from bookings.models.conversation import Message, Notice
from bookings.models.extras import ExtrasListing
from bookings.models.faq import FaqEntry
from bookings.models.fare_codes import NegotiatedFare
from bookings.models.idempotency import IdempotentRequest
from bookings.models.landmarks import Office, PlaceLookup
from bookings.models.plans import Plan, PlanPart
from bookings.models.privacy import Erasure, LegalHold
from bookings.models.quotes import Consent, Line, Quote
from bookings.models.reporting import AttemptFact, ModelCall, PresenceFact, PurchaseFact
from bookings.models.saga import AirlineCredit, PurchaseLock, Reservation, Step
from bookings.models.shopping import Inquiry, Listing, Option, Refined, Search
from bookings.models.speech import Advice, Button, PendingReply
from bookings.models.webhooks import WebhookEvent

__all__ = [
    "Absence",
    "Advice",
    "AirlineCredit",
    "Approval",
    "AttemptFact",
    "Booking",
    "BookingFailure",
    "Button",
    "Cancellation",
    "CancellationLine",
    "Case",
    "Change",
    "Choices",
    "CompanyCard",
    "Consent",
    "Erasure",
    "ExtrasListing",
    "FaqEntry",
    "IdempotentRequest",
    "Inquiry",
    "LegalHold",
    "Line",
    "Listing",
    "Message",
    "ModelCall",
    "NegotiatedFare",
    "Notice",
    "Office",
    "Option",
    "PendingReply",
    "PlaceLookup",
    "Plan",
    "PlanPart",
    "PresenceFact",
    "PurchaseFact",
    "PurchaseLock",
    "Quote",
    "Reconciliation",
    "Refined",
    "Reservation",
    "Search",
    "Step",
    "WebhookEvent",
]
