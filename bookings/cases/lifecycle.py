"""Opening and closing Cases. Each has a deadline and a named person, who is e-mailed."""

from bisect import insort

from django.conf import settings
from django.db.models import Count, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.log import record
from bookings.cases.deadlines import deadline_of
from bookings.core.states import CaseKind
from bookings.decisions.escalations import DERIVED_KINDS
from bookings.messaging import notices, outbox
from bookings.messaging.replies import say, write
from bookings.models import Booking, Case, Reservation
from bookings.models.cases import FLIGHT_CANCELLED, Wish
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role
from travelagent.domain.offers import FlightOffer
from travelagent.formats import local
from travelagent.locales import as_company
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.protocols import Doubt, Record

DESK_CHAIN = "desk"
"""Holds the events of Cases that belong to no booking."""


def open_case(
    booking: Booking | None,
    kind: CaseKind,
    *,
    reservation: Reservation | None = None,
    supplier: str = "",
    found: Record | None = None,
    code: str = "",
    wish: str = "",
    note: str = "",
) -> Case:
    case = Case(
        kind=kind,
        booking=booking,
        reservation=reservation,
        supplier=reservation.supplier if reservation else supplier,
        record=found,
        record_id=found.id if found else "",
        assignee=_assignee(booking),
        wish=wish,
    )
    case.deadline = deadline_of(case)
    step = reservation.attempts[-1] if reservation and reservation.attempts else None
    remark = pnr.remark(step.write) if step and step.doubt == Doubt.PERSON else None
    case.summary = write(
        "cases/summary.txt", case=case, step=step, code=code, remark=remark, note=note
    )
    if kind == CaseKind.MISMATCH and reservation and (flights := _cancelled_flights(reservation)):
        case.summary = f"{FLIGHT_CANCELLED} {'; '.join(flights)}. {case.summary}"
    others = booking.open_cases if booking else []
    case.save()
    insort(others, case, key=lambda other: other.deadline)
    audit_case(case, "case.opened", f"{case} was opened. {case.summary}", assignee=case.assignee_id)
    email_desk(case)
    return case


def _cancelled_flights(ticket: Reservation) -> list[str]:
    """None can be named unless the supplier gives one status for each flight."""
    flights = ticket.offer.segments if isinstance(ticket.offer, FlightOffer) else ()
    codes = (ticket.record.segment_statuses if ticket.record else None) or ()
    if len(codes) != len(flights):
        return []
    return [
        f"{leg.flight}, {leg.origin} to {leg.destination} on {local(leg.departs_at, 'day time')}"
        for leg, code in zip(flights, codes, strict=True)
        if code == "UN"
    ]


def add_to_case(case: Case, news: str, *, actor: User | None = None) -> None:
    case.summary = f"{case.summary} {news}"
    case.save(update_fields=["summary"])
    audit_case(case, "case.action", f"{case}: {news}", actor=actor)
    email_desk(case)


def email_desk(case: Case) -> None:
    recipients = {settings.TRAVEL_DESK_EMAIL, case.assignee.email if case.assignee else ""}
    for address in sorted(recipients - {""}):
        outbox.queue(
            case.booking,
            to=address,
            subject=f"{case}, due {timezone.localtime(case.deadline):%d %b %H:%M %Z}",
            body=write("cases/email.txt", case=case),
            link=reverse("admin:bookings_case_change", args=[case.pk]),
            link_label="Open the Case",
            about_case=case,
        )


def close_case(
    case: Case, resolution: str, *, actor: User | None = None, tell: bool = True
) -> None:
    """Without `tell`, the caller tells the traveler how it ended."""
    case.closed_at, case.resolution = timezone.now(), resolution
    case.save(update_fields=["closed_at", "resolution"])
    if case.booking:
        case.booking.open_cases = [other for other in case.booking.open_cases if other != case]
    audit_case(case, "case.closed", f"{case} was closed. {resolution}", actor=actor)
    if tell and case.booking:
        _tell_closed(case.booking, case, actor)


@as_company()
def _tell_closed(booking: Booking, case: Case, closer: User | None) -> None:
    """One that closes by itself comes with news of the trip, which has an e-mail of its own."""
    message = say(booking, "case_closed", case=case, closer=closer)
    if closer and case.kind != CaseKind.UNSENT:
        subject = _("the travel desk has closed Case %(number)d") % {"number": case.pk}
        notices.send(booking, message, subject=subject, link_label=_("See the trip"))


def match_escalations(
    booking: Booking,
    cases_needed: set[tuple[int, CaseKind]],
    *,
    may_close: bool,
) -> None:
    """Leave exactly one open Case for each reservation and kind that needs one."""
    if not cases_needed and not may_close:
        return
    cases = booking.open_cases
    opened = {
        (case.reservation_id, case.kind): case for case in cases if case.kind in DERIVED_KINDS
    }
    # The desk was asked to cancel these, so a record that differs is its own doing.
    expected = {
        (case.reservation_id, CaseKind.MISMATCH) for case in cases if case.wish == Wish.CANCEL
    }
    for reservation, kind in sorted(cases_needed):
        if opened.pop((reservation, kind), None) is None and (reservation, kind) not in expected:
            open_case(booking, kind, reservation=booking.reservation(reservation))
    for case in opened.values() if may_close else ():
        close_case(case, "What it was opened for no longer holds.")


def report_stall(booking: Booking) -> None:
    say(booking, "stalled", case=open_case(booking, CaseKind.STALLED))


def close_stall(booking: Booking) -> None:
    for case in booking.cases.filter(closed_at=None, kind=CaseKind.STALLED):
        close_case(case, "The booking is moving again.")


def audit_case(
    case: Case, event: str, summary: str, *, actor: User | None = None, **payload: object
) -> None:
    chain = case.booking.chain if case.booking else DESK_CHAIN
    details = {"summary": summary, "case": case.pk, "kind": case.kind, **payload}
    record(chain, event, details, actor=actor)


def _assignee(booking: Booking | None) -> User | None:
    """Whoever already has this booking, else the travel manager with the least to do."""
    managers = User.objects.with_role(Role.TRAVEL_MANAGER)
    if booking and (known := managers.filter(cases__booking=booking).first()):
        return known
    load = Count("cases", filter=Q(cases__closed_at=None))
    administrators = User.objects.filter(is_active=True, is_superuser=True).order_by("pk")
    return managers.annotate(load=load).order_by("load", "pk").first() or administrators.first()
