"""The status of a reservation as people are told it. It says nothing that the row does not show."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from bookings.decisions.snapshot import BOUGHT
from bookings.models import Reservation
from bookings.models.saga import LOST
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Record, Status


class PartStatus(TextChoices):
    """Each value is a family, such as `cancelled`, and after an underscore any detail."""

    UNBOOKED = "unbooked", _("Not booked")
    CHECKING = "checking", _("Checking")
    CHECKING_RECORD = "checking_record", _("Checking")
    CHECKING_CHANGE = "checking_change", _("Checking")
    LOST = "lost", _("Supplier has no record")
    LOST_CHANGE = "lost_change", _("Supplier has no record")
    LOST_UNWATCHED = "lost_unwatched", _("Supplier has no record")

    HELD = "held", _("Seats held, no ticket")
    HELD_AFTER_TICKET = "held_after_ticket", _("Seats held, no ticket")
    QUEUED = "queued", _("Reserved, not yet ticketed")
    PENDING = "pending", _("Ordered, not confirmed")
    TICKETED = "ticketed", _("Ticketed")
    TICKETED_NO_NUMBER = "ticketed_no_number", _("Confirmed, no ticket number")
    BOOKED = "booked", _("Booked")
    BOOKED_ELSEWHERE = "booked_elsewhere", _("Booked elsewhere, and not watched")

    UNCONFIRMED = "unconfirmed", _("Not confirmed")
    UNCONFIRMED_UNPAID = "unconfirmed_unpaid", _("Not confirmed")
    RETIMED = "unconfirmed_retimed", _("Times changed")
    RETIMED_UNPAID = "unconfirmed_retimed_unpaid", _("Times changed")
    GROUNDED = "unconfirmed_grounded", _("A flight is cancelled")

    EXCHANGED = "exchanged", _("Changed")
    VOIDED = "voided", _("Ticket voided")
    CANCELLED = "cancelled", _("Cancelled")
    CANCELLED_FULL_REFUND = "cancelled_full_refund", _("Cancelled")
    CANCELLED_REFUND = "cancelled_refund", _("Cancelled")
    CANCELLED_CREDIT = "cancelled_credit", _("Cancelled")
    CANCELLED_PENALTY = "cancelled_penalty", _("Cancelled")
    CANCELLED_COST_UNKNOWN = "cancelled_cost_unknown", _("Cancelled")
    CANCELLED_ELSEWHERE = "cancelled_elsewhere", _("Cancelled")

    AUTHORIZED = "authorized", _("Held on the card")
    CAPTURED = "captured", _("Charged")
    CAPTURED_PART_REFUNDED = "captured_part_refunded", _("Charged")
    RELEASED = "released", _("Hold released")
    REFUNDED = "refunded", _("Refunded")

    @property
    def family(self) -> str:
        return self.value.partition("_")[0]

    @property
    def tone(self) -> str:
        """The colour of its badge."""
        if self.family in ("ticketed", "booked", "captured"):
            return "good"
        unsettled = ("checking", "held", "queued", "pending", "unconfirmed", "authorized")
        return "warn" if self.family in unsettled else "plain"


def status_of(reservation: Reservation) -> PartStatus:
    record = reservation.record
    if record is None:
        return _without_record(reservation)
    if reservation.is_booked_elsewhere:
        return PartStatus.BOOKED_ELSEWHERE if record.status.live else PartStatus.CANCELLED_ELSEWHERE
    if reservation.is_in_doubt:
        return PartStatus.CHECKING_RECORD
    if reservation.lacks_seats or (record.status is Status.HELD and reservation.was_denied_seats):
        return _unconfirmed(record)
    match record.status:
        case Status.CANCELLED:
            return _cancelled(reservation, record)
        case Status.HELD if record.tickets:
            return PartStatus.HELD_AFTER_TICKET
        case Status.TICKETED if not record.tickets:
            return PartStatus.TICKETED_NO_NUMBER
        case Status.CAPTURED if record.refunded:
            return PartStatus.CAPTURED_PART_REFUNDED
    return PartStatus(record.status.value)


def _without_record(reservation: Reservation) -> PartStatus:
    if reservation.is_in_doubt:
        return PartStatus.CHECKING_CHANGE if reservation.is_exchange else PartStatus.CHECKING
    if reservation.condition != LOST:
        return PartStatus.UNBOOKED
    if reservation.is_exchange:
        return PartStatus.LOST_CHANGE
    return PartStatus.LOST if reservation.is_watched_for else PartStatus.LOST_UNWATCHED


def _unconfirmed(record: Record) -> PartStatus:
    """Of a GDS's segment codes, only UN says that the airline has cancelled the flight."""
    paid = record.status in BOUGHT and record.status is not Status.QUEUED
    if record.seats is Seats.RETIMED:
        return PartStatus.RETIMED if paid else PartStatus.RETIMED_UNPAID
    if record.status is Status.TICKETED and "UN" in (record.segment_statuses or ()):
        return PartStatus.GROUNDED
    return PartStatus.UNCONFIRMED if paid else PartStatus.UNCONFIRMED_UNPAID


def _cancelled(reservation: Reservation, record: Record) -> PartStatus:
    if not record.penalty_shown:
        return PartStatus.CANCELLED_COST_UNKNOWN
    if record.penalty:
        kept_money = bool(reservation.forfeited)
        return PartStatus.CANCELLED_PENALTY if kept_money else PartStatus.CANCELLED_CREDIT
    if not record.was_paid:
        return PartStatus.CANCELLED
    in_full = reservation.returned == reservation.paid
    return PartStatus.CANCELLED_FULL_REFUND if in_full else PartStatus.CANCELLED_REFUND
