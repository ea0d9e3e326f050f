"""Pauses a consented quote for a manager, without holding a worker."""

from django.urls import reverse
from django.utils import timezone

from bookings import outbox
from bookings.errors import ConflictError, NotAllowedError
from bookings.flow.node import passed
from bookings.guard import move, note
from bookings.jobs import Next, Rest
from bookings.models import Approval, Booking, Quote
from bookings.replies import say, write
from bookings.saga import runner
from bookings.states import State
from policy.selectors import policy_for_today
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role


def request(booking: Booking, quote: Quote) -> None:
    approver = _approver_for(booking.traveler)
    if approver is None:
        raise ConflictError(
            "no_approver",
            "This trip needs approval, and you have no approver. Ask the travel desk.",
        )
    move(booking, booking.await_approval)
    approval = Approval.objects.create(quote=quote, approver=approver)
    passed(
        booking,
        "approval",
        "The quote needs approval",
        given={"digest": quote.digest},
        rule="The traveler's manager decides, and nobody approves their own trip.",
        verdict={"approver": approver.pk},
    )
    note(booking, "approval.requested", "Approval was requested", digest=quote.digest)
    outbox.queue(
        booking,
        to=approver.email,
        subject=f"Approve a trip for {booking.traveler}: {booking}, {quote.total}",
        body=write("email/approval.txt", booking=booking, quote=quote),
        link=reverse("bookings:approval", args=[booking.pk]),
        link_label="Review and decide",
    )
    say(booking, "awaiting_approval", approval=approval)


def may_decide(user: User, booking: Booking) -> bool:
    if user == booking.traveler:
        return False
    asked = booking.quote is not None and hasattr(booking.quote, "approval")
    return user == booking.traveler.manager or (
        asked and booking.quote is not None and booking.quote.approval.approver == user
    )


def decide(booking: Booking, *, by: User, digest: str, decision: str, comment: str) -> None:
    if not may_decide(by, booking):
        raise NotAllowedError("not_approver", "Only this trip's approver can decide on it.")
    quote = booking.quote
    if booking.state != State.AWAITING_APPROVAL or quote is None:
        raise ConflictError("not_awaiting_approval", "This trip is not waiting for approval.")
    if quote.digest != digest:
        raise ConflictError("stale_quote", "The quote has changed. Review the new one.")
    approval = quote.approval
    approval.decision, approval.comment = decision, comment
    approval.decided_by, approval.decided_at = by, timezone.now()
    approval.save()
    note(
        booking,
        "approval.decided",
        f"{approval.get_decision_display()} by the approver",
        actor=by,
        digest=digest,
        decision=decision,
        comment=comment,
    )
    say(booking, "decided", approval=approval)
    if quote.is_approved:
        runner.start(booking, actor=by)
    elif quote.keeps:
        move(booking, booking.roll_back, actor=by)
    else:
        move(booking, booking.offer, actor=by)


def next_step(booking: Booking, otherwise: Rest) -> Next:
    return otherwise


def _approver_for(traveler: User) -> User | None:
    others = User.objects.filter(is_active=True).exclude(pk=traveler.pk)
    fallback = policy_for_today().approvals.fallback_approver
    return (
        others.filter(pk=traveler.manager_id or 0).first()
        or others.filter(pk=fallback or 0).first()
        or others.filter(groups__name=Role.TRAVEL_MANAGER).order_by("pk").first()
    )
