"""Tells the traveler what was booked, charged or undone, by template, from one read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from bookings.core import nights
from bookings.core.states import DesiredState, Kind, State, StepStatus
from bookings.decisions.snapshot import BOUGHT
from bookings.engine.unit_of_work import audit_decision
from bookings.messaging import notices
from bookings.messaging.replies import say
from bookings.models import Booking, Case, Message, Reservation
from bookings.models.saga import LOST
from bookings.quotes.terms import TermChange
from travelagent.domain.money import Money
from travelagent.locales import Text, as_company
from travelagent.suppliers.protocols import Operation, Status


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
    named: bool
    """Whose each part is must be said."""
    misfits: list["Misfit"]

    @property
    def charged_in_parts(self) -> Money | None:
        """The total less refunds, when a trip was charged more than once."""
        records = (card.record for card in self.cards if card.condition == Status.CAPTURED)
        charges = [record.net_of_refunds for record in records if record]
        return Money.total(charges, charges[0].currency) if len(charges) > 1 else None


@dataclass(frozen=True)
class Misfit:
    room: Reservation
    needed: nights.Stay


def misfits(reservations: Sequence[Reservation]) -> list[Misfit]:
    """Rooms whose nights no longer fit, since a flight was moved by the airline or by a change."""
    standing = [
        reservation
        for reservation in reservations
        if reservation.is_live and reservation.desired_state != DesiredState.CANCEL
    ]
    moved = {each.traveler_id for each in standing if each.retimed_at or each.is_exchange}
    found = []
    for traveler in moved:
        theirs = [each for each in standing if each.traveler_id == traveler]
        for offer, needed in nights.misfits([each.offer for each in theirs if each.offer]):
            found.append(Misfit(next(each for each in theirs if each.offer is offer), needed))
    return found


def tell_outcome(booking: Booking, *, alternatives: bool = False, advised: bool = False) -> None:
    """Report the state that the booking has just come to rest in. `advised`: more is to follow."""
    _email(booking, _tell(booking, str(booking.state), alternatives=alternatives, advised=advised))


def tell_amendment(booking: Booking, topic: str, subject: Text, **context: Any) -> None:
    """Report how a change or a cancellation ended."""
    _email(booking, _tell(booking, topic, **context), subject)


def tell_failure(booking: Booking, *, alternatives: bool) -> None:
    """It fell through before any write. After an approval, the traveler is not there to see it."""
    message = _tell(booking, "fell_through", alternatives=alternatives)
    if booking.quote and booking.quote.needs_approval:
        _email(booking, message, _("not booked"))


def tell_new_quote(booking: Booking, changes: Sequence[TermChange]) -> None:
    _email(booking, _tell(booking, "new_quote", changes=changes, quote=booking.quote))


def tell_status(booking: Booking) -> None:
    _tell(booking, "status")


def tell_news(booking: Booking, reservations: Sequence[Reservation]) -> None:
    """Whatever changed at a supplier since the traveler was last told, they are told now."""
    untold = [reservation for reservation in reservations if reservation.news != reservation.told]
    if untold:
        _email(booking, _tell(booking, "news"), _disruption(booking, untold))


def _disruption(booking: Booking, untold: list[Reservation]) -> Text:
    wanted = [each for each in untold if each.offer and each.desired_state == DesiredState.KEEP]
    if booking.state == State.CONFIRMED and any(
        each.record and not each.is_secured for each in wanted
    ):
        return _("a supplier has changed or cancelled part of your trip")
    return _("your flight times have changed") if any(each.retimed_at for each in wanted) else ""


def _tell(booking: Booking, topic: str, **context: Any) -> Message:
    reservations = booking.all_reservations()
    booking.reload_party()
    booking.facts_are_stale = bool(reservations)
    standing = _standing(booking, reservations)
    for reservation in reservations:
        reservation.told = reservation.news
    audit_decision(
        booking,
        "reply",
        f"Reported the outcome: {topic.replace('_', ' ')}",
        given=[
            {"name": str(reservation), "condition": reservation.condition or None}
            for reservation in reservations
        ],
        rule="Outcomes are written by templates, from the database.",
        verdict=topic,
    )
    return say(booking, topic, standing=standing, failure=booking.failure, **context)


def _standing(booking: Booking, reservations: list[Reservation]) -> Standing:
    changes = {reservation.quote_id for reservation in reservations if reservation.replaces_id}
    latest = max(
        (
            reservation.quote_id or 0
            for reservation in reservations
            if reservation.quote_id not in changes
        ),
        default=0,
    )
    worth_telling = [
        reservation
        for reservation in reservations
        if reservation.status is not Status.EXCHANGED
        and (
            reservation.quote_id == latest
            or reservation.is_left_over
            or reservation.agreed
            or reservation.desired_state != DesiredState.CANCEL
            or reservation.told != reservation.news
        )
    ]
    failed = booking.failure.reservation if booking.failure else None
    return Standing(
        parts=[each for each in worth_telling if each.kind != Kind.PAYMENT],
        cards=[each for each in worth_telling if each.kind == Kind.PAYMENT and each.condition],
        cases=booking.open_cases,
        failed=next(
            (reservation for reservation in reservations if reservation.pk == failed), None
        ),
        nothing_charged=not any(_may_cost(reservation) for reservation in reservations),
        lost=any(map(_may_yet_land, reservations)),
        named=booking.arranger_id is not None or len(booking.party) > 1,
        misfits=misfits(reservations),
    )


def _may_yet_land(reservation: Reservation) -> bool:
    """An order, or the payment for a hold, was given up for lost."""
    payments = [step for step in reservation.attempts if step.operation == Operation.TICKET]
    return reservation.condition == LOST or any(
        step.status == StepStatus.ABSENT for step in payments
    )


def _may_cost(reservation: Reservation) -> bool:
    paid = (*BOUGHT, Status.CAPTURED, Status.REFUNDED)
    penalty = reservation.record and reservation.record.penalty
    return reservation.is_in_doubt or reservation.status in paid or bool(penalty)


@as_company()
def _email(booking: Booking, message: Message, subject: Text = "") -> None:
    subject = subject or booking.get_state_display().lower()
    notices.send(booking, message, subject=str(subject), link_label=str(_("See the trip")))
