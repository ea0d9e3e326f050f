"""The panel on who is where."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from bookings.core.erased import NO_DOMAIN
from bookings.models import Booking, PresenceFact
from bookings.reporting import charts
from bookings.reporting.cells import Cell, Link, shown
from bookings.reporting.panels import MAX_ROWS_ON_PAGE, Panel
from bookings.reporting.period import Period
from bookings.reporting.presence import PRESUMED_DAYS
from bookings.summary.trip import TripSummary
from travelagent.formats import local
from travelagent.locales import current_locale

Basis = PresenceFact.Basis

_PERSON = ("first_name", "last_name", "email", "contact_email", "phone", "host")
_HOST = ("host__first_name", "host__last_name", "host__email")


@dataclass(frozen=True)
class Away:
    """One person, over the days that are shown."""

    days: list[Any]
    """A row of `PresenceFact` for each, in order, with the traveler's own fields."""
    booking: UUID
    """Their trip that has problems, or else the first."""
    problems: list[str]

    @property
    def traveler(self) -> int:
        return int(self.days[0].traveler)

    @property
    def name(self) -> str:
        row = self.days[0]
        name = f"{row.traveler__first_name} {row.traveler__last_name}".strip()
        name = name or row.traveler__email
        if row.traveler__host is None:
            return str(name)
        host = f"{row.traveler__host__first_name} {row.traveler__host__last_name}".strip()
        return _("%(name)s, guest of %(host)s") % {"name": name, "host": host}

    @property
    def email(self) -> str:
        row = self.days[0]
        return str(row.traveler__contact_email or row.traveler__host__email or row.traveler__email)

    @property
    def is_only_flying(self) -> bool:
        return all(row.basis == Basis.FLIGHT for row in self.days)

    @property
    def place(self) -> str:
        """Over several days, the routes of flights only repeat the places on the ground."""
        stays = [row for row in self.days if row.basis != Basis.FLIGHT] or self.days
        return _joined([row.place for row in stays])


def who_is_where(period: Period, *, with_phones: bool = False) -> Panel:
    people, days = people_away(period), describe(period)
    labels = {basis.value: str(basis.label) for basis in Basis}
    places = Counter(labels[Basis.FLIGHT] if away.is_only_flying else away.place for away in people)
    rows: list[tuple[Cell, ...]] = [
        (
            Link(away.name, _booking_url(away)) if position < MAX_ROWS_ON_PAGE else away.name,
            away.place,
            _joined([labels[row.basis] for row in away.days]),
            _joined([row.detail for row in away.days]),
            _joined(away.problems),
            *([_span(away)] if period.until else []),
            *([away.days[0].traveler__phone] if with_phones else []),
            away.email,
        )
        for position, away in enumerate(people)
    ]
    headings = [_("Person"), _("Where"), _("Status"), _("Flights and hotel"), _("Problems")]
    headings += [_("Days")] if period.until else []
    headings += [_("Phone")] if with_phones else []
    return Panel(
        title=_("Who is where"),
        figure=_("%s away") % shown(len(people)),
        caption=_(
            "On %(days)s, by what is booked here and by local dates. Trips with problems come "
            "first. Someone with no flight onward is listed for %(presumed)d days after landing."
        )
        % {"days": days, "presumed": PRESUMED_DAYS},
        chart=charts.bars(places.most_common()),
        headings=[*headings, _("E-mail")],
        rows=rows,
        is_empty=not people,
        when_empty=_("Nobody is booked to be away on %s.") % days,
        names_people=True,
    )


def describe(period: Period) -> str:
    """The days and the country that are shown."""
    ends = dict.fromkeys([period.on, period.until or period.on])
    days = " – ".join(local(day, "long_date") for day in ends)
    country = current_locale().territories.get(period.country, period.country)
    return f"{days} ({country})" if country else days


def people_away(period: Period) -> list[Away]:
    """Where two bookings overlap on a day, a flight wins, and then the later arrival."""
    rows = sorted(
        _facts(period),
        key=lambda row: (row.day, row.basis == Basis.FLIGHT, row.since, row.basis == Basis.ROOM),
    )
    problems = _problems({row.booking for row in rows if row.booking__has_problems})
    troubled = {
        row.traveler: row.booking for row in rows if (row.booking, row.traveler) in problems
    }
    by_person: dict[int, dict[Any, Any]] = defaultdict(dict)
    for row in rows:
        by_person[row.traveler][row.day] = row
    people = []
    for traveler, by_day in by_person.items():
        days = list(by_day.values())
        booking = troubled.get(traveler, days[0].booking)
        people.append(Away(days, booking, problems.get((booking, traveler), [])))
    return sorted(
        people, key=lambda away: (not away.problems, away.is_only_flying, away.place, away.name)
    )


def _facts(period: Period) -> list[Any]:
    flown_on = PresenceFact.objects.filter(
        traveler=OuterRef("traveler"),
        basis=Basis.FLIGHT,
        day__gt=OuterRef("since"),
        day__lte=OuterRef("day"),
    ).exclude(booking=OuterRef("booking"))
    return list(
        PresenceFact.objects.filter(
            ~Q(basis=Basis.LANDED) | ~Exists(flown_on),
            day__range=(period.on, period.until or period.on),
            countries__contains=period.country,
        )
        .exclude(traveler__email__endswith=f"@{NO_DOMAIN}")
        .values_list(
            *("traveler", "booking", "booking__has_problems", "day"),
            *("basis", "since", "place", "detail"),
            *(f"traveler__{name}" for name in (*_PERSON, *_HOST)),
            named=True,
        )
    )


def _problems(booking_ids: Collection[UUID]) -> dict[tuple[UUID, int], list[str]]:
    """By booking and traveler. One of a party can have a problem that the others do not."""
    bookings = Booking.objects.filter(pk__in=booking_ids).select_related("traveler")
    found = defaultdict(list)
    for booking in bookings.prefetch_related(
        "companions", "reservations__steps", "reservations__quote"
    ):
        for problem in TripSummary(booking).problems:
            found[booking.pk, problem.part.traveler_id or 0].append(str(problem.code.label))
    return dict(found)


def _joined(texts: list[str]) -> str:
    pieces = (piece for text in texts for piece in text.split("; ") if piece)
    return "; ".join(dict.fromkeys(pieces))


def _span(away: Away) -> str:
    ends = dict.fromkeys([away.days[0].day, away.days[-1].day])
    return " – ".join(local(day, "day") for day in ends)


def _booking_url(away: Away) -> str:
    if away.problems:
        return reverse("bookings:trip", args=[away.booking])
    return reverse("admin:bookings_booking_change", args=[away.booking])
