"""How each reservation stands, in a word or two. Nothing is said that its row does not show."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.core.states import DesiredState, Kind
from bookings.models import Reservation
from bookings.models.saga import CHECKING, LOST
from travelagent.domain.money import Money
from travelagent.domain.seats import Seats
from travelagent.locales import Text
from travelagent.suppliers.protocols import Status

# Each condition's label, and the tone of its badge.
CONDITIONS: dict[str, tuple[Text, str]] = {
    Status.HELD: (gettext_lazy("Seats held, no ticket"), "warn"),
    Status.QUEUED: (gettext_lazy("Reserved, not yet ticketed"), "warn"),
    Status.PENDING: (gettext_lazy("Ordered, not confirmed"), "warn"),
    Status.TICKETED: (gettext_lazy("Ticketed"), "good"),
    Status.VOIDED: (gettext_lazy("Ticket voided"), "plain"),
    Status.BOOKED: (gettext_lazy("Booked"), "good"),
    Status.CANCELLED: (gettext_lazy("Cancelled"), "plain"),
    Status.AUTHORIZED: (gettext_lazy("Held on the card"), "warn"),
    Status.CAPTURED: (gettext_lazy("Charged"), "good"),
    Status.RELEASED: (gettext_lazy("Hold released"), "plain"),
    Status.REFUNDED: (gettext_lazy("Refunded"), "plain"),
    CHECKING: (gettext_lazy("Checking"), "warn"),
    LOST: (gettext_lazy("Supplier has no record"), "plain"),
}
SEAT_LABELS = {
    Seats.REQUESTED: gettext_lazy("Not confirmed yet"),
    Seats.RETIMED: gettext_lazy("Times changed"),
    Seats.NONE: gettext_lazy("Not confirmed"),
}


@dataclass(frozen=True)
class Holding:
    reservation: Reservation
    label: str
    tone: str
    amount: Money | None
    """Only while money is paid or tied up."""


def latest_attempt(reservations: Sequence[Reservation]) -> list[Reservation]:
    """What the last attempt to book bought, what changes added, and what stands from before."""
    changes = {reservation.quote_id for reservation in reservations if reservation.replaces_id}
    latest = max(
        (
            reservation.quote_id or 0
            for reservation in reservations
            if reservation.quote_id not in changes
        ),
        default=0,
    )
    return [
        reservation
        for reservation in reservations
        if reservation.quote_id == latest
        or reservation.is_left_over
        or reservation.agreed
        or reservation.desired_state == DesiredState.ACCEPTED
        or (reservation.quote_id in changes and reservation.desired_state == DesiredState.KEEP)
    ]


def without_replaced(reservations: Sequence[Reservation]) -> list[Reservation]:
    """What gave way in a change is left to the receipt, unless something of it remains."""
    replaced = {reservation.replaces_id for reservation in reservations if reservation.record}
    return [
        reservation
        for reservation in reservations
        if reservation.status is not Status.EXCHANGED
        and (reservation.pk not in replaced or reservation.is_left_over)
    ]


def holding_of(reservation: Reservation) -> Holding:
    never = _("Not used") if reservation.kind == Kind.PAYMENT else _("Not booked")
    label, tone = CONDITIONS.get(reservation.condition, (never, "plain"))
    record = reservation.record
    if record and reservation.lacks_seats and not reservation.is_in_doubt:
        label, tone = SEAT_LABELS[record.seats], "warn"
    elif record and record.paid_without_ticket and reservation.condition == Status.TICKETED:
        label = _("Confirmed, no ticket number")
    return Holding(reservation, str(label), tone, reservation.paid if reservation.is_live else None)
