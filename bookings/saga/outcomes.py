"""Tells the traveler what was booked, charged or undone, by template, from one read."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bookings.core.products.base import TermChange
from bookings.core.states import DesiredState, State
from bookings.engine.unit_of_work import audit_decision
from bookings.messaging import notices, outbox
from bookings.messaging.replies import say, write
from bookings.models import Booking, Message, Reservation
from bookings.summary.causes import cause_templates
from bookings.summary.trip import TripSummary
from travelagent.locales import Text, as_company
from travelagent.suppliers.protocols import Status


def tell_outcome(booking: Booking, *, alternatives: bool = False, advised: bool = False) -> None:
    """Report the state that the booking has just come to rest in. `advised`: more is to follow."""
    _email(booking, _tell(booking, str(booking.state), alternatives=alternatives, advised=advised))


@as_company()
def tell_card_refused(booking: Booking) -> None:
    """The travel desk is told too, unless a Case has told it."""
    _email(booking, _tell(booking, str(booking.state), card_refused=True))
    if settings.TRAVEL_DESK_EMAIL and not booking.open_cases:
        outbox.queue(
            booking,
            to=settings.TRAVEL_DESK_EMAIL,
            subject=str(_("The company card was declined")),
            body=write("email/card_declined.txt"),
            link=reverse("admin:bookings_companycard_changelist"),
            link_label=str(_("See the company card")),
        )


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


def tell_news(booking: Booking) -> None:
    """Whatever changed at a supplier since the traveler was last told, they are told now."""
    untold = [part for part in booking.all_reservations() if part.news != part.told]
    if untold:
        _email(booking, _tell(booking, "news"), _disruption(booking, untold))


def _disruption(booking: Booking, untold: list[Reservation]) -> Text:
    wanted = [part for part in untold if part.offer and part.desired_state == DesiredState.KEEP]
    is_broken = any(part.record and not part.is_secured for part in wanted)
    if booking.state == State.CONFIRMED and is_broken:
        return _("a supplier has changed or cancelled part of your trip")
    return _("your flight times have changed") if any(part.retimed_at for part in wanted) else ""


def _tell(booking: Booking, topic: str, **context: Any) -> Message:
    reservations = booking.all_reservations()
    booking.reload_party()
    booking.facts_are_stale = bool(reservations)
    summary = TripSummary(booking)
    worth_telling = [
        summary.every_part[reservation.pk]
        for reservation in reservations
        if reservation.status is not Status.EXCHANGED
        and (reservation in summary.current or reservation.told != reservation.news)
    ]
    if topic == "news":  # What has just happened comes before what the traveler knows.
        worth_telling.sort(key=lambda part: part.reservation.told == part.reservation.news)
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
    failure = booking.failure
    failed = booking.reservation(failure.reservation) if failure and failure.reservation else None
    return say(
        booking,
        topic,
        summary=summary,
        parts=[part for part in worth_telling if part.reservation.offer],
        cards=[part for part in worth_telling if not part.reservation.offer and part.exists],
        failure=failure,
        failed=failed,
        cause_templates=failure and cause_templates(failure, failed),
        **context,
    )


@as_company()
def _email(booking: Booking, message: Message, subject: Text = "") -> None:
    subject = subject or booking.get_state_display().lower()
    notices.send(booking, message, subject=str(subject), link_label=str(_("See the trip")))
