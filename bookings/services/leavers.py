"""What a deactivated person leaves behind among bookings. Nothing here cancels a trip."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.approvals.approvers import find_approver
from bookings.core.states import State
from bookings.models import Booking, Case
from bookings.privacy.obstacles import why_live
from policy.selectors import published_policy
from travelagent.accounts.hooks import LooseEnd
from travelagent.accounts.models import User

Leavers = dict[int, User]

NOTHING_BOUGHT = (State.COLLECTING, State.SEARCHING, State.OFFERED, State.CLOSED)


def loose_ends(people: Collection[User], **signal: Any) -> list[LooseEnd]:
    """What these people leave unfinished. It is the same just before and after deactivation."""
    leavers = {person.pk: person for person in people}
    return [*_trips(leavers), *_approvals(leavers), *_cases(leavers), *_fallback(leavers)]


def pass_on_approvals(people: Collection[User], **signal: Any) -> None:
    """Requests that wait for them are looked at again, and so move to whoever is next in line."""
    _waiting_for([person.pk for person in people]).update(next_run_at=timezone.now())


def _waiting_for(approvers: Collection[int]) -> QuerySet[Booking]:
    """A trip stays confirmed while a change to it waits."""
    return Booking.objects.filter(
        state__in=[State.AWAITING_APPROVAL, State.CONFIRMED],
        quote__approval__approver__in=approvers,
        quote__approval__decision="",
    )


def _trips(leavers: Leavers) -> Iterator[LooseEnd]:
    """Their live trips, and their guests', since nobody else books for a guest."""
    people = User.objects.filter(Q(pk__in=leavers) | Q(host__in=leavers))
    shared = Booking.companions.through.objects.filter(user__in=people).values("booking")
    bookings = Booking.objects.filter(Q(traveler__in=people) | Q(pk__in=shared))
    for booking in filter(why_live, bookings.exclude(state__in=NOTHING_BOUGHT)):
        day = booking.request.depart_date or booking.request.check_in
        details = {"trip": booking, "day": day, "state": State(booking.state).label}
        for person in booking.party:
            if person.pk in leavers:
                text = _("Their trip is not cancelled: %(trip)s, %(day)s (%(state)s).")
            elif person.host_id in leavers:
                text = _("Their guest’s trip is not cancelled: %(trip)s, %(day)s (%(state)s).")
            else:
                continue
            leaver = leavers[person.host_id or person.pk]
            yield LooseEnd(leaver, text % details, booking.get_absolute_url())


def _approvals(leavers: Leavers) -> Iterator[LooseEnd]:
    for booking in _waiting_for(leavers).select_related("quote__approval__traveler"):
        assert booking.quote is not None
        approval = booking.quote.approval
        barred = [*approval.passed_over, *leavers, *(person.pk for person in booking.party)]
        if successor := find_approver(approval.traveler, approval.terms, passed_over=barred):
            text = _("A trip of %(traveler)s waits for their approval, and goes to %(successor)s.")
        else:
            text = _("A trip of %(traveler)s waits for their approval, and nobody else can decide.")
        text %= {"traveler": approval.traveler, "successor": successor}
        yield LooseEnd(leavers[approval.approver_id], text, booking.get_absolute_url())


def _cases(leavers: Leavers) -> Iterator[LooseEnd]:
    for person, text in (
        ("assignee", _("%(case)s is assigned to them, and needs someone else.")),
        ("booking__traveler", _("%(case)s is open on a trip of theirs.")),
    ):
        cases = Case.objects.filter(closed_at=None, **{f"{person}__in": leavers})
        for case, leaver in cases.values_list("pk", person):
            name = _("Case %(number)d") % {"number": case}
            url = reverse("admin:bookings_case_change", args=[case])
            yield LooseEnd(leavers[leaver], text % {"case": name}, url)


def _fallback(leavers: Leavers) -> Iterator[LooseEnd]:
    if leaver := leavers.get(published_policy().approvals.fallback_approver or 0):
        url = reverse("admin:policy_settings_changelist")
        yield LooseEnd(leaver, _("They are the policy’s fallback approver."), url)
