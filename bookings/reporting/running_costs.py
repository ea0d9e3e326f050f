"""Panels on what the agent itself costs. Both are estimates, from prices in the settings."""

from decimal import Decimal

from django.conf import settings
from django.db.models import Count, Q, Sum
from django.utils.translation import gettext as _

from bookings.core.states import Kind
from bookings.models import ModelCall, Search
from bookings.reporting import charts
from bookings.reporting.cells import Cell, in_currency, money, shown
from bookings.reporting.panels import Panel, monthly
from bookings.reporting.period import Period
from travelagent.domain.money import Money

MILLION = 1_000_000


def searches(period: Period) -> Panel:
    totals = monthly(
        Search.objects.filter(period.holds("created_at"), billed=True),
        period,
        "created_at",
        flights=Count("kind", filter=Q(kind=Kind.FLIGHT)),
        hotels=Count("kind", filter=Q(kind=Kind.HOTEL)),
        fees=Sum("fee"),
    )
    flights, hotels = totals["flights"], totals["hotels"]
    fees = list(map(_minor_units, totals["fees"]))
    return Panel(
        title=_("Search spend"),
        figure=str(money(sum(fees))),
        caption=_(
            "An estimate, at the fee that was set for each search, and no supplier’s invoice. "
            "Flight searches: %(flights)s. Hotel searches: %(hotels)s."
        )
        % {"flights": shown(sum(flights)), "hotels": shown(sum(hotels))},
        chart=charts.columns(period.months, {_("Fees"): fees}, of_money=True),
        headings=[_("Month"), _("Flight searches"), _("Hotel searches"), _estimate()],
        rows=list(zip(period.months, flights, hotels, map(money, fees), strict=True)),
        is_empty=not any([*flights, *hotels]),
        when_empty=_("No supplier was searched in this period."),
    )


def model_calls(period: Period) -> Panel:
    totals = monthly(
        ModelCall.objects.filter(period.days),
        period,
        calls=Count("pk"),
        unmetered=Count("pk", filter=Q(input_tokens=None)),
        read=Sum("input_tokens"),
        written=Sum("output_tokens"),
    )
    calls, unmetered, read, written = map(sum, totals.values())
    costs = list(map(_token_cost, totals["read"], totals["written"]))
    facts = {"calls": shown(calls), "tokens": shown(read + written), "unmetered": shown(unmetered)}
    caption = _("Calls: %(calls)s. Tokens: %(tokens)s. Calls that reported none: %(unmetered)s.")
    estimates: list[Cell] = [None] * len(costs)
    if settings.MODEL_INPUT_PRICE or settings.MODEL_OUTPUT_PRICE:
        figure, basis = str(money(sum(costs))), _("An estimate, at today’s prices for tokens.")
        chart = charts.columns(period.months, {_("Cost"): costs}, of_money=True)
        estimates = list(map(money, costs))
    else:
        figure, basis = "", _("No price for tokens is set, so the chart shows calls.")
        chart = charts.columns(period.months, {_("Calls"): totals["calls"]})
    return Panel(
        title=_("Model spend"),
        figure=figure,
        caption=f"{basis} {caption % facts}",
        chart=chart,
        headings=[
            *(_("Month"), _("Calls"), _("Calls with no count")),
            *(_("Input tokens"), _("Output tokens"), _estimate()),
        ],
        rows=list(zip(period.months, *totals.values(), estimates, strict=True)),
        is_empty=not calls,
        when_empty=_("No language model was called in this period."),
    )


def _token_cost(read: int, written: int) -> int:
    cost = read * settings.MODEL_INPUT_PRICE + written * settings.MODEL_OUTPUT_PRICE
    return _minor_units(cost / MILLION)


def _minor_units(amount: Decimal | int) -> int:
    return Money.of(amount, settings.COMPANY_CURRENCY).minor_units


def _estimate() -> str:
    return in_currency(_("Estimated cost"))
