"""How each reservation stands, in a word or two. Nothing is said that its row does not show."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.models import Reservation
from bookings.models.saga import CHECKING, LOST
from bookings.states import Fate, Kind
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
    changes = {each.quote_id for each in reservations if each.replaces_id}
    latest = max((e.quote_id or 0 for e in reservations if e.quote_id not in changes), default=0)
    return [
        each
        for each in reservations
        if each.quote_id == latest
        or each.is_left_over
        or each.agreed
        or each.fate == Fate.ACCEPTED
        or (each.quote_id in changes and each.fate == Fate.WANTED)
    ]


def without_replaced(reservations: Sequence[Reservation]) -> list[Reservation]:
    """What gave way in a change is left to the receipt, unless something of it remains."""
    replaced = {each.replaces_id for each in reservations if each.record}
    return [
        each
        for each in reservations
        if each.status is not Status.EXCHANGED and (each.pk not in replaced or each.is_left_over)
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
