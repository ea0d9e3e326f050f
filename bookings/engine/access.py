"""Who may see which booking, and who may act on it. Every page and route goes through here."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from bookings.core.errors import NotAllowedError
from bookings.core.states import State
from bookings.models import Approval, Booking, Reservation
from travelagent.accounts.models import User
from travelagent.compiled_queries import compiled_once

DESK_PERMISSION = "bookings.change_booking"
_Companions = Booking.companions.through


def visible_bookings(user: User) -> QuerySet[Booking]:
    bookings = Booking.objects.select_related("traveler")
    if user.has_perm("bookings.view_booking"):
        return bookings
    reports = User.objects.filter(Q(manager=user) | Q(host__manager=user))
    people = _ids(user.people_to_book_for() | reports)
    if not user.may_answer_approval_requests:
        return bookings.filter(pk__in=_trips_of(people))
    asked_to_approve = Approval.objects.filter(approver=user).values("quote__booking")
    return bookings.filter(pk__in=_trips_of(people).union(asked_to_approve))


def own_bookings(user: User) -> QuerySet[Booking]:
    """The trips of this person, and of those they book for."""
    trips = _trips_of(_ids(user.people_to_book_for()))
    return Booking.objects.select_related("traveler").filter(pk__in=trips)


def awaiting_decision(approver: User) -> QuerySet[Booking]:
    """The approver's inbox, the most urgent first."""
    asked = Q(quote__approval__approver=approver) | Q(quote__approval__traveler__manager=approver)
    return (
        Booking.objects.filter(asked, quote__approval__decision="")
        .filter(state__in=[State.AWAITING_APPROVAL, State.CONFIRMED])
        .exclude(traveler=approver)
        .exclude(companions=approver)
        .select_related("traveler", "quote__approval")
        .order_by("quote__approval__deadline")
    )


def get_booking(user: User, booking_id: UUID) -> Booking:
    """Raises Http404 for someone else's booking, exactly as for one that does not exist."""
    if own := _led_by(user.pk, booking_id):  # The usual case, which needs no permission.
        return own[0]
    return get_object_or_404(visible_bookings(user), pk=booking_id)


@compiled_once
def _led_by(traveler_id: int, booking_id: UUID) -> QuerySet[Booking]:
    return Booking.objects.select_related("traveler").filter(pk=booking_id, traveler=traveler_id)


def may_act_for(user: User, people: Iterable[User]) -> bool:
    others = {person.pk for person in people} - {user.pk}
    return not others or others <= _ids(user.people_to_book_for())


def works_the_desk(user: User) -> bool:
    return user.has_perm(DESK_PERMISSION)


def is_desk_agent(user: User, booking: Booking) -> bool:
    """They have opened this one trip to act for its travelers, and still have the role."""
    return booking.desk_agent_id == user.pk and booking.has_desk_agent and works_the_desk(user)


def may_act(user: User, booking: Booking) -> bool:
    """A message or a quote affects the whole party, so the user must be able to act for all."""
    return is_desk_agent(user, booking) or may_act_for(user, booking.party)


def may_choose(user: User, booking: Booking) -> bool:
    """Whether the user may pick options. A change needs only its own travelers' authority.

    Each of a party can take a remedy for themselves.
    """
    change = booking.change
    if is_desk_agent(user, booking):
        return True
    if change and change.rescue:
        return any(may_act_for(user, [person]) for person in change.people)
    return may_act_for(user, change.people if change else booking.party)


def may_confirm(user: User, booking: Booking) -> bool:
    amendment = booking.quote.amendment if booking.quote and booking.quotes_change else None
    if amendment is None or is_desk_agent(user, booking):
        return may_choose(user, booking)
    return may_act_for(
        user, (person for person in booking.party if person.pk in amendment.travelers)
    )


def may_amend(user: User, part: Reservation) -> bool:
    if part.traveler is None:
        return False
    return may_act_for(user, [part.traveler]) or is_desk_agent(user, part.booking)


def may_cancel(user: User, part: Reservation) -> bool:
    """The travel desk also cancels for someone who has left, or for their guest."""
    owner = part.traveler and (part.traveler.host or part.traveler)
    left = owner is not None and not owner.is_active
    return may_amend(user, part) or (left and works_the_desk(user))


def require(allowed: bool) -> None:
    if not allowed:
        raise NotAllowedError("not_traveler", _("Only the traveler or their arranger can do that."))


def _ids(people: QuerySet[User]) -> set[int]:
    return set(people.values_list("pk", flat=True))


def _trips_of(people: set[int]) -> QuerySet[Booking, dict[str, UUID]]:
    """A UNION, because a database uses its indexes for that but not for an OR of subqueries."""
    led = Booking.objects.filter(traveler__in=people).order_by().values("pk")
    return led.union(_Companions.objects.filter(user__in=people).values("booking"))  # type: ignore[return-value]
