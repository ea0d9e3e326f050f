"""Panels on what was bought: its cost, what it could have cost, and its emissions."""

from collections import Counter, defaultdict

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bookings.core.states import Kind
from bookings.models import PurchaseFact
from bookings.providers import registry
from bookings.reporting import charts
from bookings.reporting.cells import Cell, Share, in_currency, money, shown
from bookings.reporting.fares import WINDOW_HOURS
from bookings.reporting.panels import Panel, monthly
from bookings.reporting.period import Period
from travelagent.accounts.models import User

_Membership = User.traveler_groups.through


def by_month(period: Period) -> Panel:
    ours = Q(currency=settings.COMPANY_CURRENCY)
    totals = monthly(
        PurchaseFact.objects.filter(period.days),
        period,
        flights=Sum("cost", filter=ours & Q(stands=True, kind=Kind.FLIGHT)),
        hotels=Sum("cost", filter=ours & Q(stands=True, kind=Kind.HOTEL)),
        penalties=Sum("cost", filter=ours & Q(stands=False)),
        foreign=Count("pk", filter=~ours),
    )
    series = {
        _("Flights"): totals["flights"],
        _("Hotels"): totals["hotels"],
        _("Kept on cancelling"): totals["penalties"],
    }
    months = list(zip(period.months, *series.values(), strict=True))
    total, foreign = sum(map(sum, series.values())), sum(totals["foreign"])
    caption = _("Net of refunds, in the month of purchase. Penalties and airline credit count.")
    if foreign:
        left_out = ngettext(
            "%d purchase in another currency is left out.",
            "%d purchases in other currencies are left out.",
            foreign,
        )
        caption = f"{caption} {left_out % foreign}"
    return Panel(
        title=_("Spend"),
        figure=str(money(total)),
        caption=caption,
        chart=charts.columns(period.months, series, of_money=True),
        headings=[_("Month"), *map(in_currency, [*series, _("Total")])],
        rows=[(month, *map(money, [*costs, sum(costs)])) for month, *costs in months],
        is_empty=not (total or foreign),
        when_empty=_nothing_bought(),
    )


def by_group(period: Period) -> Panel:
    purchases = _purchases(period)
    groups_of = defaultdict(list)
    members = _Membership.objects.filter(user__in=purchases.values("traveler"))
    for person, group in members.values_list("user", "travelergroup__name"):
        groups_of[person].append(group)
    shares: Counter[str] = Counter()
    in_full: Counter[str] = Counter()
    for person, cost in purchases.values_list("traveler").annotate(total=Sum("cost")):
        groups = sorted(groups_of[person]) or [_("No group")]
        share, odd = divmod(cost, len(groups))
        for position, group in enumerate(groups):
            shares[group] += share + (position < odd)
            in_full[group] += cost
    ranked = sorted(shares.items(), key=lambda pair: (-pair[1], pair[0]))
    return Panel(
        title=_("Spend by traveler group"),
        caption=_(
            "By today’s groups. The spend of someone in several is split equally, so the bars add "
            "up to the total."
        ),
        chart=charts.bars(ranked, of_money=True),
        headings=[
            _("Group"),
            in_currency(_("Its part of the total")),
            in_currency(_("All its members’ spend, which overlaps")),
        ],
        rows=[(group, money(share), money(in_full[group])) for group, share in ranked],
        is_empty=not ranked,
        when_empty=_nothing_bought(),
    )


def by_supplier(period: Period) -> Panel:
    labels = {name: supplier.label for name, supplier in registry.SUPPLIERS.items()}
    totals = [(labels.get(row[0], row[0]), *row[1:]) for row in _ranked(period, "supplier")]
    return _ranking(_("Spend by supplier"), _("Who sold it."), _("Supplier"), totals)


def by_vendor(period: Period) -> Panel:
    caption = _("A hotel counts under its chain, where the supplier names one.")
    totals = _ranked(period, "vendor")
    return _ranking(_("Spend by airline and hotel"), caption, _("Airline or hotel"), totals)


def savings_missed(period: Period) -> Panel:
    totals = monthly(
        _purchases(period).filter(kind=Kind.FLIGHT, stands=True),
        period,
        tickets=Count("pk"),
        compared=Count("missed"),
        dearer=Count("pk", filter=Q(missed__gt=0)),
        lowest=Sum("lowest_fare"),
        above=Sum("missed"),
    )
    tickets, compared, dearer, _lowest, missed = map(sum, totals.values())
    caption = _(
        "Paid above the lowest logical fare: the cheapest in the same search that left within "
        "%(hours)d hours each way, with no more stops, no lower cabin and no more objection from "
        "policy. Tickets above it: %(dearer)s of %(compared)s."
    ) % {"hours": WINDOW_HOURS, "dearer": shown(dearer), "compared": shown(compared)}
    if compared < tickets:
        caption += " " + _("Not compared: %s.") % shown(tickets - compared)
    months = zip(period.months, *totals.values(), strict=True)
    return Panel(
        title=_("Savings missed"),
        figure=shown(money(missed) if compared else None),
        caption=caption,
        chart=charts.columns(period.months, {_("Missed"): totals["above"]}, of_money=True),
        headings=[
            *(_("Month"), _("Tickets"), _("Compared"), _("Above the lowest")),
            *map(in_currency, [_("Lowest logical fares"), _("Missed")]),
        ],
        rows=[(*counts, money(lowest), money(above)) for *counts, lowest, above in months],
        is_empty=not tickets,
        when_empty=_no_tickets(),
    )


def emissions(period: Period) -> Panel:
    totals = monthly(
        PurchaseFact.objects.filter(period.days, kind=Kind.FLIGHT, stands=True),
        period,
        tickets=Count("pk"),
        known=Count("emissions_kg"),
        kg=Sum("emissions_kg"),
    )
    tickets, known, kg = map(sum, totals.values())
    rows: list[tuple[Cell, ...]] = [
        (month, count, given, Share(given, count), weight if given else None)
        for month, count, given, weight in zip(period.months, *totals.values(), strict=True)
    ]
    return Panel(
        title=_("CO₂ from flights"),
        figure=_("%s kg") % shown(kg) if known else shown(None),
        caption=_(
            "The suppliers’ own estimates, which they gave for %(share)s of tickets "
            "(%(known)s of %(tickets)s). Nothing is assumed for the rest."
        )
        % {"share": Share(known, tickets), "known": shown(known), "tickets": shown(tickets)},
        chart=charts.columns(period.months, {_("CO₂ (kg)"): totals["kg"]}),
        headings=[_("Month"), _("Tickets"), _("With a figure"), _("Share (%)"), _("CO₂ (kg)")],
        rows=rows,
        is_empty=not tickets,
        when_empty=_no_tickets(),
    )


def _purchases(period: Period) -> QuerySet[PurchaseFact]:
    return PurchaseFact.objects.filter(period.days, currency=settings.COMPANY_CURRENCY)


def _ranked(period: Period, by: str) -> list[tuple[str, int, int]]:
    totals = _purchases(period).values_list(by).annotate(count=Count("pk"), total=Sum("cost"))
    return list(totals.order_by("-total", by))


def _ranking(title: str, caption: str, heading: str, totals: list[tuple[str, int, int]]) -> Panel:
    whole = sum(cost for *_rest, cost in totals)
    return Panel(
        title=title,
        caption=caption,
        chart=charts.bars([(name, cost) for name, _count, cost in totals], of_money=True),
        headings=[heading, _("Tickets and rooms"), in_currency(_("Spend")), _("Share (%)")],
        rows=[(name, count, money(cost), Share(cost, whole)) for name, count, cost in totals],
        is_empty=not totals,
        when_empty=_nothing_bought(),
    )


def _nothing_bought() -> str:
    return _("Nothing was spent in this period.")


def _no_tickets() -> str:
    return _("No ticket from this period stands.")
