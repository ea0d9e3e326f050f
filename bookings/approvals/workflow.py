"""Pauses a consented quote for a manager. Its timers are rows, and hold no worker."""

from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.approvals.approvers import find_approver, is_available
from bookings.approvals.compliant_choice import cheapest_compliant
from bookings.core.errors import ConflictError, NotAllowedError
from bookings.core.states import ChangeStatus
from bookings.engine.jobs import Continue, Sleep
from bookings.engine.unit_of_work import audit, audit_decision, transition
from bookings.messaging import notices, outbox
from bookings.messaging.replies import say, write
from bookings.models import Approval, Booking, Quote
from bookings.quotes import double_booking
from bookings.saga import endings, rollback, runner
from bookings.summary.trip import TripSummary
from policy.engine import Silence
from policy.selectors import policy_for_today
from travelagent.accounts.models import User
from travelagent.formats import money
from travelagent.locales import as_company
from travelagent.suppliers.outcomes import Recovery

BEFORE_DEPARTURE = timedelta(hours=3)
"""A deadline falls at least this long before the flight, so that there is time to book it."""
SHORTEST_NOTICE = timedelta(minutes=30)
MAX_ESCALATIONS = 2


def request(booking: Booking, quote: Quote) -> None:
    terms = policy_for_today().approvals
    approvals = [Approval(quote=quote, terms=terms, traveler_id=pk) for pk in quote.approval_for]
    approvers = [_next_approver(booking, approval) for approval in approvals]
    if approvers[0] is None or None in approvers:
        raise ConflictError(
            "no_approver",
            _("This trip needs approval, and nobody can give it. Ask the travel desk."),
        )
    if booking.change:
        booking.change.move_to(ChangeStatus.AWAITING_APPROVAL)
    else:
        transition(booking, booking.await_approval)
    quote.approval = approvals[0]
    quote.approval.alternative = cheapest_compliant(booking, quote)
    _ask(booking, quote.approval, approvers[0])


def may_decide(user: User, booking: Booking) -> bool:
    """The approver who was asked may decide, and so may the traveler's own manager."""
    approval: Approval | None = getattr(booking.quote, "approval", None)
    traveler = approval.traveler if approval else booking.traveler
    asked = approval.approver if approval and user.may_answer_approval_requests else None
    entitled = (traveler.approving_manager, asked)
    return user in entitled and user not in booking.party


def decide(booking: Booking, *, by: User, digest: str, decision: str, comment: str) -> None:
    if not may_decide(by, booking):
        raise NotAllowedError("not_approver", _("Only this trip's approver can decide on it."))
    quote = booking.quote
    if not booking.awaits_approval or quote is None:
        raise ConflictError("not_awaiting_approval", _("This trip is not waiting for approval."))
    if quote.digest != digest:
        raise ConflictError("stale_quote", _("The quote has changed. Review the new one."))
    quote.approval.comment = comment
    _conclude(booking, quote.approval, decision, by)


def next_step(booking: Booking, *, not_after: datetime | None) -> Continue | Sleep:
    assert booking.quote is not None
    approval, now = booking.quote.approval, timezone.now()
    if now >= approval.deadline:
        _act_on_silence(booking, approval)
    elif not is_available(approval.approver) and (cover := _next_approver(booking, approval)):
        _ask(booking, approval, cover)
    elif now >= approval.remind_at:
        approval.remind_at = now + timedelta(hours=approval.terms.reminder_hours)
        approval.save(update_fields=["remind_at"])
        _write_to_approver(booking, approval, reminding=True)
    else:
        return Sleep(min(approval.remind_at, approval.deadline, not_after or approval.deadline))
    return Continue()


def _next_approver(booking: Booking, approval: Approval) -> User | None:
    barred = [*approval.passed_over, *(person.pk for person in booking.party)]
    return find_approver(approval.traveler, approval.terms, passed_over=barred)


def _ask(booking: Booking, approval: Approval, approver: User) -> None:
    now, terms, quote = timezone.now(), approval.terms, approval.quote
    departures = [departure for line in quote.lines for departure in line.offer.departures[:1]]
    limits = [now + timedelta(hours=terms.deadline_hours)]
    limits += [departure - BEFORE_DEPARTURE for departure in departures]
    approval.approver = approver
    approval.deadline = max(min(limits), now + SHORTEST_NOTICE)
    approval.remind_at = now + timedelta(hours=terms.reminder_hours)
    approval.save()
    audit_decision(
        booking,
        "approval",
        "The quote needs approval",
        given={"digest": quote.digest, "passed_over": approval.passed_over},
        rule=f"Nobody approves their own trip. {terms.sentence}",
        verdict={"approver": approver.pk, "deadline": approval.deadline.isoformat()},
    )
    audit(booking, "approval.requested", "Approval was requested", digest=quote.digest)
    _write_to_approver(booking, approval, reminding=False)
    say(booking, "awaiting_approval", approval=approval)


@as_company()
def _write_to_approver(booking: Booking, approval: Approval, *, reminding: bool) -> None:
    """The link carries no token. It opens a page behind sign-in, where only a POST decides."""
    subject = {
        (False, False): _("Approve a trip for %(name)s: %(trip)s, %(total)s"),
        (False, True): _("Approve a change for %(name)s: %(trip)s, %(total)s"),
        (True, False): _("Reminder: approve a trip for %(name)s: %(trip)s, %(total)s"),
        (True, True): _("Reminder: approve a change for %(name)s: %(trip)s, %(total)s"),
    }[reminding, bool(booking.change)]
    title = TripSummary(booking, approval.traveler).title
    facts = {"name": approval.traveler, "trip": title, "total": money(approval.quote.total)}
    with timezone.override(approval.approver.zone):
        body = write("email/approval.txt", booking=booking, approval=approval, title=title)
    outbox.queue(
        booking,
        to=approval.approver.email,
        subject=subject % facts,
        body=body,
        link=reverse("bookings:approval", args=[booking.pk]),
        link_label=_("Review and decide"),
    )


def _act_on_silence(booking: Booking, approval: Approval) -> None:
    silence = approval.terms.silence
    if silence is Silence.ESCALATE and len(approval.passed_over) < MAX_ESCALATIONS:
        approval.passed_over.append(approval.approver_id)
        if approver := _next_approver(booking, approval):
            _ask(booking, approval, approver)
            return
    granted = silence is Silence.APPROVE
    decision = Approval.Decision.APPROVE if granted else Approval.Decision.REJECT
    _conclude(booking, approval, decision, None)


def _conclude(booking: Booking, approval: Approval, decision: str, by: User | None) -> None:
    approval.decision, approval.decided_by, approval.decided_at = decision, by, timezone.now()
    approval.save()
    audit(
        booking,
        "approval.decided",
        f"{approval.get_decision_display()} by {'the approver' if by else 'silence'}",
        actor=by,
        digest=approval.quote.digest,
        decision=decision,
        comment=approval.comment,
    )
    if approval.is_granted and _pass_on(booking, approval):
        return
    message = say(booking, "decided", approval=approval)
    if approval.is_granted:
        _start_purchase(booking, approval.quote, by)
        return
    if booking.change:
        endings.drop_change(booking)
    else:
        transition(booking, booking.roll_back if approval.quote.keeps else booking.offer, actor=by)
    with as_company():
        subject, label = _("not approved"), _("Choose other options")
    notices.send(booking, message, subject=subject, link_label=label)


def _start_purchase(booking: Booking, quote: Quote, approver: User | None) -> None:
    """While the quote waited, its traveler may have booked the same flight on another trip."""
    double_booking.lock_travelers(quote.lines)
    runner.start(booking, actor=approver)
    try:
        double_booking.check(booking, quote.lines)
    except ConflictError as error:
        first = booking.quoted_parts()[0]
        rollback.abandon(booking, first, error.code, Recovery.DECLINE, detail=str(error))


def _pass_on(booking: Booking, approval: Approval) -> bool:
    """Ask the next traveler's approver, unless it is the one who has just agreed."""
    agreed = approval.decided_by or approval.approver
    approval.cleared.append(approval.traveler_id)
    for person in booking.party:
        if person.pk not in approval.quote.approval_for or person.pk in approval.cleared:
            continue
        approval.traveler, approval.passed_over = person, []
        approver = _next_approver(booking, approval)
        if approver and agreed not in (approver, person.approving_manager):
            approval.decision = approval.comment = ""
            approval.decided_by = approval.decided_at = None
            _ask(booking, approval, approver)
            return True
        approval.cleared.append(person.pk)
    approval.save()
    return False
