"""The steps of booking, changing or cancelling: those already sent, then those planned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.core.products import COMPENSATIONS, EFFECTS, PRODUCTS
from bookings.core.states import BUYING, DesiredState, Kind, State, StepStatus
from bookings.decisions.ordering import can_stop, purchases, undo_order
from bookings.decisions.snapshot import Snapshot
from bookings.models import Booking, Reservation, Step
from bookings.saga.snapshots import take_snapshot
from bookings.summary.trip import TripSummary
from travelagent.suppliers.protocols import Operation, Status

Phase = Literal["waiting", "running", "checking", "done", "failed"]

LABELS = {
    Operation.AUTHORIZE: gettext_lazy("Authorise the company card"),
    Operation.CAPTURE: gettext_lazy("Charge the company card"),
    Operation.RELEASE: gettext_lazy("Release the hold on the card"),
    Operation.REFUND: gettext_lazy("Refund the company card"),
} | {write: label for product in PRODUCTS.values() for write, label in product.step_labels.items()}
UNDOING = (*COMPENSATIONS.values(), Operation.REFUND)
ON_BOOKED = (*UNDOING, *(product.accept for product in PRODUCTS.values() if product.accept))


@dataclass(frozen=True)
class Row:
    label: str
    phase: Phase
    status: str
    undoes: bool = False
    subject: str = ""


@dataclass(frozen=True)
class Progress:
    rows: list[Row]
    can_stop: bool


def progress_of(summary: TripSummary, now: datetime) -> Progress:
    """During a change or a cancellation, only its own steps are shown."""
    booking = summary.booking
    amending = booking.state in (State.CHANGING, State.CANCELLING)
    reservations = summary.reservations if amending else summary.current
    snapshot = take_snapshot(booking, reservations)
    steps = [step for reservation in reservations for step in reservation.steps.all()]
    steps.sort(key=lambda step: step.pk)
    if amending:
        steps = _of_amendment(booking, steps)
    # A retry takes the place of the attempt before it.
    latest = {(step.reservation_id, Operation(step.operation)): step for step in steps}
    subjects = _subjects(reservations)
    rows = [
        *_price_check(booking, reservations),
        *(replace(_taken(step, now), subject=subjects[key[0]]) for key, step in latest.items()),
        *(
            Row(str(LABELS[operation]), "waiting", _("To do"), operation in UNDOING, subjects[item])
            for item, operation in _planned(snapshot, now)
            if (item, operation) not in latest
        ),
    ]
    return Progress(rows, booking.state in BUYING and can_stop(snapshot, now))


def _of_amendment(booking: Booking, steps: list[Step]) -> list[Step]:
    if booking.state == State.CHANGING and booking.quote:
        since, buying = booking.quote.consent.given_at, booking.quote_id
    else:
        since, buying = booking.cancellations.aggregate(at=Max("agreed_at"))["at"], 0
    return [
        step
        for step in steps
        if step.reservation.quote_id == buying
        or (step.operation in ON_BOOKED and step.write.created_at >= since and not step.excused)
    ]


def _subjects(reservations: Sequence[Reservation]) -> dict[int, str]:
    """For each reservation, just enough words to tell it from the others of its kind."""
    parts = [reservation for reservation in reservations if reservation.offer]
    several_people = len({part.traveler_id for part in parts}) > 1
    subjects = dict.fromkeys((reservation.pk for reservation in reservations), "")
    for part in parts:
        several = len({other.slot for other in parts if other.kind == part.kind}) > 1
        names = [str(part)] * several + [str(part.traveler)] * several_people
        subjects[part.pk] = ", ".join(names)
    return subjects


def _price_check(booking: Booking, reservations: Sequence[Reservation]) -> Iterator[Row]:
    parts = [part for part in reservations if part.kind != Kind.PAYMENT and part.quote_id]
    if booking.state == State.CANCELLING:
        return
    if booking.state == State.CHANGING:
        parts = [part for part in parts if part.quote_id == booking.quote_id]
    if all(part.priced_at for part in parts):
        yield Row(_("Check the price"), "done", _("Done"))
    elif booking.state in (State.BOOKING, State.CHANGING):
        yield Row(_("Check the price"), "running", _("In progress"))


def _taken(step: Step, now: datetime) -> Row:
    operation = Operation(step.operation)
    label, undoes = str(LABELS[operation]), operation in UNDOING
    if operation in UNDOING and step.reservation.status is Status.VOIDED:
        label = _("Void the ticket")
    if operation is Operation.TICKET and step.status == StepStatus.DONE and not _was_paid(step):
        return Row(_("Send the reservation for ticketing"), "done", _("Done"))
    if step.status == StepStatus.DONE:
        return Row(label, "done", _("Done"), undoes)
    if step.status != StepStatus.IN_DOUBT:
        return Row(label, "failed", step.get_status_display(), undoes)
    if _is_in_flight(step, now):
        return Row(label, "running", _("In progress"), undoes)
    return Row(label, "checking", _("Checking with the supplier"), undoes)


def _was_paid(step: Step) -> bool:
    return bool(step.reservation.record and step.reservation.record.was_paid)


def _is_in_flight(step: Step, now: datetime) -> bool:
    """Every write is recorded as in doubt before it is sent. Most are merely awaiting a reply."""
    troubled = step.code or step.looks or step.sends > 1 or step.handed_over
    return not troubled and step.look_at is not None and step.look_at > now


def _planned(snapshot: Snapshot, now: datetime) -> list[tuple[int, Operation]]:
    undoing = [(item.id, operation) for item, operation in undo_order(snapshot)]
    if snapshot.state in (State.ROLLING_BACK, State.CANCELLING):
        return undoing
    if snapshot.state not in (*BUYING, State.CHANGING):
        return []
    planned = purchases(snapshot, now)
    buying = [(item.id, write) for item, write in planned if item.status not in EFFECTS[write]]
    quoted = (item for item in snapshot.items if item.quote == snapshot.quote)
    wanted = [item for item in quoted if item.desired_state is DesiredState.KEEP]
    released = (item for item in snapshot.parts if item.id in snapshot.releases and item.live)
    return [
        *buying,
        *((part.id, part.product.undo) for part in released if not snapshot.abandoned),
        *((item.id, Operation.CAPTURE) for item in wanted if item.kind is Kind.PAYMENT),
    ]
