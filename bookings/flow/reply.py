"""Tells the traveler what was booked, charged or undone, by template, from one read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bookings import outbox
from bookings.flow.node import passed
from bookings.flow.terms import Change
from bookings.models import Booking, Case, Message, Reservation
from bookings.models.saga import LOST
from bookings.replies import say
from bookings.saga.snapshot import BOUGHT
from bookings.states import Fate, Kind
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Status


@dataclass(frozen=True)
class Standing:
    """Where a booking stands with its suppliers."""

    parts: list[Reservation]
    cards: list[Reservation]
    cases: list[Case]
    failed: Reservation | None
    nothing_charged: bool
    lost: bool
    """A write was given up for lost, and could yet land."""

    @property
    def charged_in_parts(self) -> Money | None:
        """The total, when a trip that was completed later was charged more than once."""
        records = (each.record for each in self.cards if each.condition == Status.CAPTURED)
        charges = [each.amount for each in records if each]
        return Money.total(charges, charges[0].currency) if len(charges) > 1 else None


def tell_outcome(booking: Booking, *, alternatives: bool = False) -> None:
    """Report the state that the booking has just come to rest in."""
    _email(booking, _tell(booking, str(booking.state), alternatives=alternatives))


def tell_setback(booking: Booking, *, alternatives: bool) -> None:
    _tell(booking, "fell_through", alternatives=alternatives)


def tell_new_quote(booking: Booking, changes: Sequence[Change]) -> None:
    _email(booking, _tell(booking, "new_quote", changes=changes, quote=booking.quote))


def tell_status(booking: Booking) -> None:
    _tell(booking, "status")


def tell_news(booking: Booking, reservations: Sequence[Reservation]) -> None:
    """Whatever changed at a supplier since the traveler was last told, they are told now."""
    if any(each.condition != each.told for each in reservations):
        _email(booking, _tell(booking, "news"))


def _tell(booking: Booking, topic: str, **context: Any) -> Message:
    reservations = booking.all_reservations()
    standing = _standing(booking, reservations)
    for each in reservations:
        if each.told != each.condition:
            each.told = each.condition
            each.save(update_fields=["told"])
    passed(
        booking,
        "reply",
        f"Reported the outcome: {topic.replace('_', ' ')}",
        given=[{"name": str(each), "condition": each.told or None} for each in reservations],
        rule="Outcomes are written by templates, from the database.",
        verdict=topic,
    )
    return say(booking, topic, standing=standing, setback=booking.setback, **context)


def _standing(booking: Booking, reservations: list[Reservation]) -> Standing:
    latest = max((each.quote_id or 0 for each in reservations), default=0)
    worth_telling = [
        each
        for each in reservations
        if each.quote_id == latest
        or each.is_left_over
        or each.fate == Fate.ACCEPTED
        or each.told != each.condition
    ]
    failed = booking.setback.reservation if booking.setback else None
    return Standing(
        parts=[each for each in worth_telling if each.kind != Kind.PAYMENT],
        cards=[each for each in worth_telling if each.kind == Kind.PAYMENT and each.condition],
        cases=list(booking.cases.filter(closed_at=None).select_related("assignee")),
        failed=next((each for each in reservations if each.pk == failed), None),
        nothing_charged=not any(_may_cost(each) for each in reservations),
        lost=any(each.condition == LOST for each in reservations),
    )


def _may_cost(reservation: Reservation) -> bool:
    paid = (*BOUGHT, Status.CAPTURED, Status.REFUNDED)
    penalty = reservation.record and reservation.record.penalty
    return reservation.is_in_doubt or reservation.status in paid or bool(penalty)


def _email(booking: Booking, message: Message) -> None:
    outbox.queue(
        booking,
        to=booking.traveler.email,
        subject=f"{booking}: {booking.get_state_display().lower()}",
        body=message.text,
        link=booking.get_absolute_url(),
        link_label="See the trip",
    )
