"""The days that the dashboard covers, and the form that chooses them."""

from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, time, timedelta
from operator import itemgetter
from typing import Any
from urllib.parse import urlencode

from dateutil.relativedelta import relativedelta
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from travelagent.domain.airports import all_airports
from travelagent.locales import current_locale

DEFAULT_MONTHS = 6
MAX_MONTHS = 36
MAX_DAYS_AWAY = 31
EARLIEST, LATEST = date(2000, 1, 1), date(2099, 12, 31)


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    on: date
    """The first day that the "Who is where" panel shows."""
    until: date | None = None
    """Its last, if it shows several."""
    country: str = ""
    """The code of the only country that it shows."""

    @property
    def months(self) -> list[date]:
        """The first day of each month that the period touches."""
        count = (self.last.year - self.first.year) * 12 + self.last.month - self.first.month + 1
        return [self.first + relativedelta(months=offset, day=1) for offset in range(count)]

    @property
    def days(self) -> Q:
        return Q(day__range=(self.first, self.last))

    @property
    def query(self) -> str:
        """The query string that `PeriodForm` reads."""
        return urlencode({name: value for name, value in asdict(self).items() if value})

    def holds(self, field: str) -> Q:
        """A filter on a datetime column. Casting the column to a date would bypass its index."""
        start, end = (
            datetime.combine(day, time.min, timezone.get_current_timezone())
            for day in (self.first, self.last + timedelta(1))
        )
        return Q(**{f"{field}__gte": start, f"{field}__lt": end})


def recent(months: int = DEFAULT_MONTHS, *, last: date | None = None) -> Period:
    """Calendar months, the last of which may be unfinished."""
    today = timezone.localdate()
    last = last or today
    return Period(last + relativedelta(months=1 - months, day=1), last, today)


def presets(shown: Period) -> dict[str, Period]:
    named = {gettext("This month"): recent(1)}
    for count in (3, DEFAULT_MONTHS, 12):
        named[ngettext("%d month", "%d months", count) % count] = recent(count)
    year = timezone.localdate().year - 1
    named[str(year)] = recent(12, last=date(year, 12, 31))
    return {name: replace(shown, first=span.first, last=span.last) for name, span in named.items()}


def countries() -> list[tuple[str, str]]:
    """Codes and names, in the reader's language."""
    names = current_locale().territories
    codes = {airport.country for airport in all_airports().values()}
    return sorted(((code, names.get(code, code)) for code in codes), key=itemgetter(1))


def _day(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        validators=[MinValueValidator(EARLIEST), MaxValueValidator(LATEST)],
    )


class PeriodForm(forms.Form):
    first = _day(_("From"))
    last = _day(_("To"))
    on = _day(_("Day"))
    until = _day(_("Until"))
    country = forms.ChoiceField(label=_("Country"), choices=countries, required=False)

    period: Period
    """Set once the form is valid."""

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        usual = recent(last=given["last"])
        on, until = given["on"] or usual.on, given["until"]
        if until and not 0 <= (until - on).days < MAX_DAYS_AWAY:
            problem = gettext("“Who is where” shows from 1 to %d days.")
            raise forms.ValidationError(problem % MAX_DAYS_AWAY)
        self.period = Period(given["first"] or usual.first, usual.last, on, until, given["country"])
        if self.period.first > self.period.last:
            raise forms.ValidationError(gettext("The period cannot end before it begins."))
        if len(self.period.months) > MAX_MONTHS:
            raise forms.ValidationError(gettext("A period has at most %d months.") % MAX_MONTHS)

    @property
    def complaint(self) -> str:
        return " ".join(
            f"{self.fields[name].label}: {error}" if name in self.fields else str(error)
            for name, errors in self.errors.items()
            for error in errors
        )
