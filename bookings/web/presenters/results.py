"""One kind's options as the page lists them: filtered, sorted, and chosen step by step.

All that the traveler has set is in the query string, so the server remembers nothing.
"""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from bookings.core.products import PRODUCTS
from bookings.core.products.base import Product
from bookings.core.products.browsing import Filter, Order, Tick
from bookings.models import Option
from bookings.shopping.results import Results
from policy.engine import Outcome, Verdict
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, Slice

FIRST_ROWS, MORE_ROWS, MAX_ROWS = 5, 20, 1000


def invites_explanation(verdict: Verdict) -> bool:
    graver = verdict.outcome.rank >= Outcome.NEEDS_REASON.rank
    return graver or verdict.needs_reason or bool(verdict.questions or verdict.grounds)


@dataclass(frozen=True)
class Card:
    panel: "Panel"
    option: Option
    link: str = ""
    """To the next step. The card then stands for several options, and `option` is the cheapest."""

    @property
    def checked(self) -> bool:
        return self.option == self.panel.chosen

    @property
    def is_best(self) -> bool:
        return self.option == self.panel.results.options[0]

    @property
    def journey(self) -> Slice:
        return self.option.offer.journeys[self.panel.step]

    @property
    def invites_explanation(self) -> bool:
        return invites_explanation(self.option.verdict)


@dataclass(frozen=True)
class Row:
    panel: "Panel"
    key: str
    options: list[Option]

    @property
    def id(self) -> str:
        return f"row-{_stamp(self.key)}"

    @property
    def offer(self) -> AnyOffer:
        return self.options[0].offer

    @property
    def journey(self) -> Slice:
        return self.offer.journeys[self.panel.step]

    @property
    def lowest(self) -> Money:
        return min(option.offer.whole_cost for option in self.options)

    @property
    def is_preferred(self) -> bool:
        return all(option.verdict.preferred for option in self.options)

    @cached_property
    def cards(self) -> list[Card]:
        panel, cheapest_first = self.panel, sorted(self.options, key=_price)
        if panel.is_last_step:
            return [Card(panel, option) for option in cheapest_first]
        columns: dict[Hashable, Option] = {}
        for option in cheapest_first:
            columns.setdefault(panel.product.column(option.offer, panel.step), option)
        return [Card(panel, option, panel.link_after(option)) for option in columns.values()]


@dataclass(frozen=True)
class Box:
    tick: Tick
    checked: bool
    lowest: Money


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    boxes: list[Box]


@dataclass(frozen=True)
class Step:
    heading: str
    is_current: bool
    day: date
    journey: Slice | None
    """What was chosen, once the step is done."""
    link: str


@dataclass(eq=False)
class Panel:
    results: Results
    asked: QueryDict
    """`sort`, `rows`, each step's filters, and in `given` an option for each step that is done."""
    value: str | None
    """The id of the option that is ticked. Empty to go without, and None before either."""

    @property
    def kind(self) -> str:
        return self.results.listing.kind

    @property
    def product(self) -> Product[Any]:
        return PRODUCTS[self.kind]

    @property
    def template(self) -> str:
        return self.product.template("rows")

    @property
    def url(self) -> str:
        return reverse("bookings:results", args=[self.results.booking.pk])

    @property
    def stamp(self) -> str:
        """While it stays the same, the browser keeps the panel as the traveler left it."""
        picked = [option.pk for option in self.results.saved if option.picked]
        return _stamp(self.results.listing.pk, picked)

    # Steps

    @cached_property
    def _headings(self) -> dict[int, str]:
        return dict(self.product.steps(self.results.listing.query))

    @cached_property
    def _given(self) -> list[Option]:
        ids = self.asked.getlist("given")[: len(self._headings) - 1]
        return list(filter(None, map(self.results.same_offer, ids)))

    @cached_property
    def step(self) -> int:
        return list(self._headings)[len(self._given)]

    @property
    def is_last_step(self) -> bool:
        return len(self._given) == len(self._headings) - 1

    @property
    def steps(self) -> list[Step]:
        """Empty where there is only one, and it has no heading."""
        done = dict(zip(self._headings, self._given, strict=False))
        return [
            Step(
                heading,
                is_current=step == self.step,
                day=self._open[0].offer.starts[step].date(),
                journey=done[step].offer.journeys[step] if step in done else None,
                link=self._link(given=[option.pk for option in self._given[:depth]], rows=[]),
            )
            for depth, (step, heading) in enumerate(self._headings.items())
            if heading
        ]

    def link_after(self, option: Option) -> str:
        return self._link(given=[given.pk for given in (*self._given, option)], rows=[])

    @cached_property
    def _open(self) -> list[Option]:
        """The options that the steps so far have left."""
        options = self.results.options
        for step, given in zip(self._headings, self._given, strict=False):
            place = self._place(given, step)
            options = [option for option in options if self._place(option, step) == place]
        return options

    def _place(self, option: Option, step: int) -> Hashable:
        return self.product.rows(option.offer)[step], self.product.column(option.offer, step)

    # Filters and orders

    @cached_property
    def _filters(self) -> dict[str, Filter[Any]]:
        filters = self.product.filters(self.results.booking.request, self.step)
        return {f"{self.step}-{one.name}": one for one in filters}

    @property
    def menus(self) -> list[Menu]:
        """Of the filters that could rule something out."""
        cheapest_first = sorted(self._open, key=_price)
        menus = (self._menu(name, cheapest_first) for name in (*self._filters, self._policy))
        return [menu for menu in menus if menu]

    @property
    def _policy(self) -> str:
        return f"{self.step}-policy"

    def _ticks(self, name: str, option: Option) -> set[Tick]:
        if name != self._policy:
            return set(self._filters[name].ticks(option.offer))
        is_free = option.verdict.outcome.rank <= Outcome.WARNING.rank
        return {self._needs_nothing} if is_free else set()

    @cached_property
    def _needs_nothing(self) -> Tick:
        return Tick("allowed", _("Needs no reason or approval"))

    def _menu(self, name: str, cheapest_first: Sequence[Option]) -> Menu | None:
        held = [self._ticks(name, option) for option in cheapest_first]
        lowest: dict[str, tuple[Tick, Option]] = {}
        for option, ticks in zip(cheapest_first, held, strict=True):
            for tick in ticks:
                lowest.setdefault(tick.value, (tick, option))
        if all(len(ticks) == len(lowest) for ticks in held):
            return None
        ticked = self.asked.getlist(name)
        boxes = [
            Box(tick, tick.value in ticked, found.offer.whole_cost)
            for tick, found in lowest.values()
        ]
        boxes.sort(key=lambda box: (box.tick.position, box.tick.label))
        return Menu(
            name, self._filters[name].label if name in self._filters else _("Policy"), boxes
        )

    @cached_property
    def _ticked(self) -> dict[str, set[str]]:
        names = (*self._filters, self._policy)
        return {name: set(self.asked.getlist(name)) for name in names if name in self.asked}

    def _passes(self, option: Option) -> bool:
        for name, wanted in self._ticked.items():
            held = {tick.value for tick in self._ticks(name, option)}
            needs_all = name in self._filters and self._filters[name].needs_all
            if not (wanted <= held if needs_all else wanted & held):
                return False
        return True

    @cached_property
    def orders(self) -> list[Order[Any]]:
        return [
            Order("best", _("Best"), lambda offer: 0),
            Order("price", _("Lowest price"), lambda offer: offer.whole_cost.amount),
            *self.product.orders(self.results.booking.request, self.step),
        ]

    @property
    def order(self) -> Order[Any]:
        refined = self.results.listing.refined
        name = self.asked.get("sort", "price" if refined and refined.by_price else "")
        return next((order for order in self.orders if order.name == name), self.orders[0])

    # Rows

    @cached_property
    def matching(self) -> list[Row]:
        key, rows = self.order.key, dict[str, list[Option]]()
        for option in sorted(filter(self._passes, self._open), key=lambda found: key(found.offer)):
            rows.setdefault(self.product.rows(option.offer)[self.step], []).append(option)
        return [Row(self, name, options) for name, options in rows.items()]

    @cached_property
    def rows(self) -> list[Row]:
        wanted = self.asked.get("rows", "")[:4]
        count = int(wanted) if wanted.isascii() and wanted.isdecimal() else 0
        return self.matching[: min(max(count, FIRST_ROWS), MAX_ROWS)]

    @property
    def total(self) -> int:
        """How many rows there are without the filters."""
        rows, step = self.product.rows, self.step
        return len({rows(option.offer)[step] for option in self._open})

    @property
    def more(self) -> int:
        return min(min(len(self.matching), MAX_ROWS) - len(self.rows), MORE_ROWS)

    @property
    def more_link(self) -> str:
        return self.link_showing(len(self.rows) + MORE_ROWS)

    def link_showing(self, count: int) -> str:
        return self._link(rows=[count])

    @property
    def clear_link(self) -> str:
        """Empty while nothing is filtered."""
        return self._link(**dict.fromkeys(self._ticked, ())) if self._ticked else ""

    # The choice

    @cached_property
    def chosen(self) -> Option | None:
        option = self.results.same_offer(self.value) if self.value else None
        return option if option and option in self._open else None

    @property
    def pinned(self) -> Card | None:
        """Above the rows: a choice that they do not show, or the best while they offer none."""
        if not self.is_last_step:
            return Card(self, self.chosen or self._open[0])
        if self.chosen and not any(self.chosen in row.options for row in self.rows):
            return Card(self, self.chosen)
        return None

    @property
    def carried(self) -> list[tuple[str, str]]:
        """What the form of filters must send along: the steps so far, and other steps' filters."""
        own = ("sort", "rows", *self._filters, self._policy)
        pairs = ((name, values) for name, values in self._state.lists() if name not in own)
        return [(name, str(value)) for name, values in pairs for value in values]

    @cached_property
    def _state(self) -> QueryDict:
        state = QueryDict(mutable=True)
        state["kind"] = self.kind
        for name, values in self.asked.lists():
            if name in ("sort", "given") or name[:1].isdecimal():
                state.setlist(name, values)
        return state

    def _link(self, **changes: Sequence[object]) -> str:
        state = self._state.copy()
        for name, values in changes.items():
            state.setlist(name, [str(value) for value in values])
        return f"{self.url}?{state.urlencode()}"


def _price(option: Option) -> Decimal:
    return option.offer.whole_cost.amount


def _stamp(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]
