"""A person's trips, the most pressing first. The database sorts them, so a page costs the same."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Case, F, IntegerChoices, Max, Min, Q, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookings.core.states import DesiredState, State
from bookings.engine.access import own_bookings
from bookings.models import Booking
from bookings.services import drafts
from bookings.web.presenters.trip_search import matching
from travelagent.accounts.models import User

PAGE_SIZE = 12
WESTERNMOST_LAG = timedelta(hours=12)
"""How far behind UTC a clock can be. A trip lasts until its last day has ended everywhere."""


class Section(IntegerChoices):
    """In the order of the page. A new one needs a number here and a condition in `_section`."""

    IN_TROUBLE = 5, _("Needs attention")
    UNDER_WAY = 10, _("Under way")
    UPCOMING = 20, _("Upcoming")
    DRAFTS = 30, _("Drafts")
    PAST = 40, _("Past and cancelled")
    CLOSED = 50, _("Closed and expired")
    """Only a search lists these."""


class Group(NamedTuple):
    section: Section
    bookings: list[Booking]


class TripList(NamedTuple):
    page: Page[Any]
    leading: list[Group]
    """What comes before the box for a new request."""
    following: list[Group]


def list_trips(user: User, *, sought: str, page_number: str | None) -> TripList:
    trips = own_bookings(user)
    rows = _sorted(matching(trips, sought, user) if sought else trips, user)
    listed = rows if sought else rows.exclude(section=Section.CLOSED)
    page = Paginator(listed.values_list("pk", "section"), PAGE_SIZE).get_page(page_number)
    bookings = (
        Booking.objects.select_related("quote", "traveler")
        .prefetch_related("companions", "reservations__steps")
        .in_bulk([pk for pk, _ in page])
    )
    groups = [
        Group(section, members)
        for section in Section
        if (members := [bookings[pk] for pk, placed in page if placed == section])
    ]
    leading = [group for group in groups if group.section < Section.UPCOMING and not sought]
    return TripList(page, leading, groups[len(leading) :])


def _sorted(trips: QuerySet[Booking], user: User) -> QuerySet[Any, Any]:
    """A trip's days are those of the parts that are kept, or else of any that it has had."""
    kept = Q(reservations__desired_state__in=[DesiredState.KEEP, DesiredState.ACCEPTED])
    first, last = "reservations__first_day", "reservations__last_day"
    dated = trips.values("pk").annotate(
        first_day=Coalesce(Min(first, filter=kept), Min(first)),
        last_day=Coalesce(Max(last, filter=kept), Max(last)),
    )
    return dated.annotate(section=_section(user)).order_by(
        "section",
        Case(When(section=Section.UNDER_WAY, traveler=user, then=0), default=1),
        Case(When(section__lte=Section.UPCOMING, then="first_day")).asc(nulls_last=True),
        Case(When(section=Section.PAST, then="first_day")).desc(nulls_last=True),
        F("created_at").desc(),
        "pk",
    )


def _section(user: User) -> Case:
    """The first condition that holds decides."""
    earliest_today = (timezone.now() - WESTERNMOST_LAG).date()
    return Case(
        When(Q(state=State.CLOSED) | drafts.is_draft() & drafts.has_expired(), Section.CLOSED),
        When(drafts.is_draft(), Section.DRAFTS),
        When(Q(has_problems=True), Section.IN_TROUBLE),
        When(Q(state=State.CANCELLED) | Q(last_day__lt=earliest_today), Section.PAST),
        When(Q(first_day__lte=user.today), Section.UNDER_WAY),
        default=Section.UPCOMING,
    )
