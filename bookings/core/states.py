"""The vocabulary of a booking's progress, shared by the models and the pure decisions."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class State(TextChoices):
    COLLECTING = "collecting", _("Planning")
    SEARCHING = "searching", _("Searching")
    OFFERED = "offered", _("Choose options")
    QUOTED = "quoted", _("Ready to confirm")
    AWAITING_APPROVAL = "awaiting_approval", _("Waiting for approval")
    BOOKING = "booking", _("Booking")
    AWAITING_TICKET = "awaiting_ticket", _("Reserved, not yet ticketed")
    CONFIRMED = "confirmed", _("Confirmed")
    CHANGING = "changing", _("Changing")
    CANCELLING = "cancelling", _("Cancelling")
    CANCELLED = "cancelled", _("Cancelled")
    ROLLING_BACK = "rolling_back", _("Undoing")
    ROLLED_BACK = "rolled_back", _("Not booked")
    INCOMPLETE = "incomplete", _("With the travel desk")
    SETTLED = "settled", _("Settled by the travel desk")
    CLOSED = "closed", _("Closed")


BUYING = (State.BOOKING, State.AWAITING_TICKET)


class Kind(TextChoices):
    FLIGHT = "flight"
    HOTEL = "hotel"
    PAYMENT = "payment"


class DesiredState(TextChoices):
    """What should become of a reservation."""

    KEEP = "wanted", _("To be kept")
    CANCEL = "unwanted", _("To be undone")
    ACCEPTED = "accepted", _("Accepted as it is by a person")


class ChangeStatus(TextChoices):
    SEARCHING = "searching"
    OFFERED = "offered"
    QUOTED = "quoted"
    AWAITING_APPROVAL = "awaiting_approval"
    BUYING = "buying"
    CLOSED = "closed"


class CancellationStatus(TextChoices):
    ASKING_SUPPLIERS = "asking"
    QUOTED = "quoted"
    AGREED = "agreed"
    WITHDRAWN = "withdrawn"


class StepStatus(TextChoices):
    IN_DOUBT = "in_doubt", _("In doubt")
    DONE = "done", _("Done")
    REFUSED = "refused", _("Refused")
    NOT_SENT = "not_sent", _("Not sent")
    ABSENT = "absent", _("Never took effect")


class CaseKind(TextChoices):
    DOUBT = "doubt", _("Outcome unknown")
    UNDO = "undo", _("Could not be undone")
    CAPTURE = "capture", _("Card not charged")
    REFUND = "refund", _("Card not refunded")
    MISMATCH = "mismatch", _("Supplier's record differs")
    ORPHAN = "orphan", _("Unknown to any booking")
    ACCOUNT = "account", _("Account or card needs attention")
    STALLED = "stalled", _("Booking stalled")
    UNSENT = "unsent", _("Notice not delivered")
    REQUEST = "request", _("Traveler's request")
    REMARK = "remark", _("Special request")
    CALLBACK = "callback", _("Asked for a person")
    STRANDED = "stranded", _("No way on was booked")


ASKED_BY_TRAVELERS = (CaseKind.REQUEST, CaseKind.REMARK, CaseKind.CALLBACK)
"""The Cases that the desk closes with an answer, which the traveler reads."""
