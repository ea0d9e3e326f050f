"""The panel on who is where."""

from collections import Counter
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from bookings.core.erased import NO_DOMAIN
from bookings.models import PresenceFact
from bookings.reporting import charts
from bookings.reporting.cells import Cell, Link, shown
from bookings.reporting.panels import MAX_ROWS_ON_PAGE, Panel
from bookings.reporting.period import Period
from bookings.reporting.presence import PRESUMED_DAYS
from travelagent.formats import local

Basis = PresenceFact.Basis

_PERSON = ("first_name", "last_name", "email", "contact_email", "host")
_HOST = ("host__first_name", "host__last_name", "host__email")


def who_is_where(period: Period) -> Panel:
    people, day = _away_on(period.on), local(period.on, "long_date")
    labels = {basis.value: str(basis.label) for basis in Basis}
    places = Counter(
        labels[person.basis] if person.basis == Basis.FLIGHT else person.place for person in people
    )
    rows: list[tuple[Cell, ...]] = [
        (
            Link(_name(row), _booking_url(row)) if position < MAX_ROWS_ON_PAGE else _name(row),
            row.place,
            labels[row.basis],
            row.detail,
            row.traveler__contact_email or row.traveler__host__email or row.traveler__email,
        )
        for position, row in enumerate(people)
    ]
    return Panel(
        title=_("Who is where"),
        figure=_("%s away") % shown(len(people)),
        caption=_(
            "On %(day)s, by what is booked here and by local dates. Someone with no "
            "flight onward is listed for %(days)d days after landing."
        )
        % {"day": day, "days": PRESUMED_DAYS},
        chart=charts.bars(places.most_common()),
        headings=[_("Person"), _("Where"), _("Status"), _("Flights and hotel"), _("E-mail")],
        rows=rows,
        is_empty=not people,
        when_empty=_("Nobody is booked to be away on %s.") % day,
        names_people=True,
    )


def _away_on(day: date) -> list[Any]:
    """One row a person. Where two bookings overlap, a flight wins, and then the later arrival."""
    flown_on = PresenceFact.objects.filter(
        traveler=OuterRef("traveler"), basis=Basis.FLIGHT, day__gt=OuterRef("since"), day__lte=day
    ).exclude(booking=OuterRef("booking"))
    rows = (
        PresenceFact.objects.filter(~Q(basis=Basis.LANDED) | ~Exists(flown_on), day=day)
        .exclude(traveler__email__endswith=f"@{NO_DOMAIN}")
        .values_list(
            *("traveler", "booking", "basis", "since", "place", "detail"),
            *(f"traveler__{name}" for name in (*_PERSON, *_HOST)),
            named=True,
        )
    )
    ranked = sorted(
        rows, key=lambda row: (row.basis == Basis.FLIGHT, row.since, row.basis == Basis.ROOM)
    )
    best = {row.traveler: row for row in ranked}
    return sorted(best.values(), key=lambda row: (row.basis == Basis.FLIGHT, row.place, _name(row)))


def _name(row: Any) -> str:
    name = f"{row.traveler__first_name} {row.traveler__last_name}".strip() or row.traveler__email
    if row.traveler__host is None:
        return str(name)
    host = f"{row.traveler__host__first_name} {row.traveler__host__last_name}".strip()
    return _("%(name)s, guest of %(host)s") % {"name": name, "host": host}


def _booking_url(row: Any) -> str:
    return reverse("admin:bookings_booking_change", args=[row.booking])
