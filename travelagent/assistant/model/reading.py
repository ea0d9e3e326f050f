"""Turns a model's form into a proposal. A value that fails its check is asked about or shown."""

import re
from dataclasses import dataclass, field
from datetime import time
from decimal import Decimal
from typing import Any

from travelagent.assistant.grammar import coverage
from travelagent.assistant.grammar.text import Text
from travelagent.assistant.grammar.times import PARTS_OF_DAY, around
from travelagent.assistant.grammar.tokens import Token, tidy
from travelagent.assistant.model import checks
from travelagent.assistant.model.form import DayEntry, Entry, Form, TimeEntry, WishEntry
from travelagent.assistant.proposal import (
    Budget,
    Day,
    Intent,
    Length,
    Occasion,
    Proposal,
    StopWords,
    TimeLimit,
    Wish,
)
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.domain.places import look_up
from travelagent.domain.trips import Facility

MAX_ENTRIES = 200
_DAY_FIELDS = {
    "depart": "depart_date",
    "arrive": "arrive_date",
    "return": "return_date",
    "check_in": "check_in",
    "check_out": "check_out",
}
_SET_ASIDE = {"capital", "glued", "lower", "upper"}
"""All that is left of a token that the grammar has taken out, such as a passport's date."""
_WORD_END = r"(?!(?<=\d)\d|(?<=[^\W\d])[^\W\d])"
_ANCHORS = {"departure": "start", "event": "event", "itself": "itself"}
_RENAMED = {"airline": "airlines", "hotel_name": "hotel_names", "facility": "facilities"}
_WHEN_REFUSED = {"basic_fare": "no_basic_fare", "red_eye": "no_red_eye"}
_CHOICES = {"cabin": {*Cabin}, "seat": {"aisle", "window"}, "facility": {*Facility}}
_AS_WRITTEN = ("near", "hotel_name", "cost_code")
_NEVER_BACKGROUND = ("need", "cabin", "seat", "nonstop", "refundable", "breakfast", "charged_to")


class InventedError(ValueError):
    """The model quoted words that are not in the message, so none of its reading is trusted."""


@dataclass
class FormReading:
    form: Form
    text: Text
    """The message, with the values that the grammar found in it."""
    currency: str
    fields: dict[str, Any] = field(default_factory=dict)
    occasion: dict[str, Any] = field(default_factory=dict)
    wishes: list[Wish] = field(default_factory=list)
    limits: list[TimeLimit] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)

    def proposal(self) -> Proposal:
        form, text = self.form, self.text
        if sum(len(entries) for _, entries in form if isinstance(entries, tuple)) > MAX_ENTRIES:
            raise InventedError
        text.untag(text.tokens, "used")
        text.use(*(token for token in text.tokens if token.tags.keys() <= _SET_ASIDE))
        self._read_places()
        for day in form.days:
            self._read_day(day)
        for limit in form.times:
            self._read_time(limit)
        for wish in form.wishes:
            self._read_wish(wish)
        budgets = self._read_budgets()
        return Proposal(
            intent=None if form.intent is Intent.BOOK else form.intent,
            corrects=form.corrects,
            occasion=Occasion(**self.occasion) if self.occasion else None,
            times=tuple(self.limits),
            wishes=tuple(self.wishes),
            budgets=budgets,
            refinement=form.refinement,
            choice=form.choice and self._tokens(form.choice) and form.choice,
            unused=self._unused(),
            **self.fields,
        )

    def _tokens(self, words: str) -> list[Token]:
        """Those that the words cover. "9 May" is not in "19 May", nor "Bern" in "Bernard"."""
        spelling = r"\s+".join(map(re.escape, tidy(words).split()))
        start = r"(?<![^\W\u05d0-\u05ea])" if spelling[:1].isalnum() else ""
        rule = re.compile(start + spelling + _WORD_END, re.IGNORECASE)
        spans = [match.span() for match in rule.finditer(self.text.typed)]
        if not (spelling and spans):
            raise InventedError
        runs = [
            [token for token in self.text.tokens if token.end > first and token.start < last]
            for first, last in spans
        ]
        # The same words may stand twice, as the 5 of "at 5 on 5 May" does.
        return [token for run in runs[:3] for token in run]

    def _accept(self, entry: Entry, name: str, *, agrees: bool) -> bool:
        if agrees:
            self.text.use(*self._tokens(entry.words))
        else:
            self.failed.append(name)
            self.text.tag(self._tokens(entry.words), need=True)
        return agrees

    def _read_places(self) -> None:
        stops = []
        doubted: dict[str, str] = {}
        visits = sum(entry.role == "destination" for entry in self.form.places)
        for entry in self.form.places:
            self.text.use(*self._tokens(entry.words))
            spare = self._tokens(entry.words) if entry.role in ("avoid", "drop") else []
            name, is_borne_out = checks.name_of_place(entry, spare)
            self.failed += [] if is_borne_out else [entry.role]
            if entry.role == "avoid":
                place = look_up(name).certain
                if self._accept(entry, "avoid", agrees=bool(place and is_borne_out)) and place:
                    self.wishes += [
                        Wish(words=entry.words, field="avoided_airports", value=code)
                        for code in place.airports
                    ]
                else:
                    self.text.untag(self._tokens(entry.words), "used")
            elif entry.role == "drop" and visits == 1:
                self.fields["instead_of"] = name
            elif entry.role in ("add", "drop") or (entry.role == "destination" and visits > 1):
                days = (
                    day for day in self.form.days if day.role == "stop" and day.city == entry.city
                )
                stop = StopWords(name=name if is_borne_out else entry.words, nights=entry.nights)
                action = "visit" if entry.role == "destination" else entry.role
                stops.append(stop.replace(action=action, arrive=next(map(self._day, days), None)))
            else:
                self.fields[entry.role] = name
                doubted |= {} if is_borne_out else {entry.role: entry.words}
        flies = not any(wish.field == "flight" and not wish.wanted for wish in self.form.wishes)
        by_rail = any(wish.field == "rail" and wish.wanted for wish in self.form.wishes)
        goes = flies and any(day.role in ("depart", "arrive", "return") for day in self.form.days)
        self.fields |= {
            "stops": tuple(stops),
            "refuses_to_fly": by_rail and not flies,
            "doubted": doubted,
            "goes_there": "yes" if goes else None,
        }

    def _day(self, entry: DayEntry) -> Day:
        tokens = self._tokens(entry.words)
        self.text.use(*tokens)
        read: list[Day] = [token["date"] for token in tokens if "date" in token]
        # A model cannot make "before 9 February" the 9th, and its form has no "last Monday".
        if own := next((day for day in read if day.bound or day.alternatives or day.nth), None):
            return own
        is_empty = not (entry.day or entry.weekday or entry.counted_from)
        if entry.vague or is_empty or not checks.day_agrees(entry, tokens):
            self.failed += [] if entry.vague else [entry.role]
            return Day(words=entry.words, period="unknown")
        offset = max(-400, min(entry.offset or 0, 400))
        is_named = entry.day or entry.weekday
        anchor = (
            None
            if entry.day or (entry.weekday and entry.counted_from != "today")
            else entry.counted_from
        )
        return Day(
            words=entry.words,
            year=entry.year if entry.month else None,
            month=entry.month if entry.day else None,
            day=entry.day,
            weekday=checks.WEEKDAYS.index(entry.weekday) if entry.weekday else None,
            which=entry.week,
            week=entry.week_of_year,
            days_ahead=offset if anchor == "today" and (offset or not is_named) else None,
            plus_days=offset if anchor in _ANCHORS else 0,
            relative_to=_ANCHORS.get(anchor or ""),
        )

    def _read_day(self, entry: DayEntry) -> None:
        if entry.role in _DAY_FIELDS:
            self.fields[_DAY_FIELDS[entry.role]] = self._day(entry)
            if entry.role == "return":
                self.fields.setdefault("round_trip", True)
        elif entry.role != "stop":
            self.occasion["first" if entry.role == "event_start" else "last"] = self._day(entry)

    def _read_time(self, entry: TimeEntry) -> None:
        clock = _clock(entry.clock)
        agrees = (
            checks.clock_agrees(clock, self._tokens(entry.words))
            if clock
            else bool(entry.part_of_day)
        )
        is_event = entry.role.startswith("event")
        if not self._accept(entry, "times", agrees=agrees) or (is_event and not clock):
            return
        event, _, side = entry.role.partition("_")
        limit = TimeLimit(words=entry.words, direction=entry.direction)
        limit = limit.replace(event="arrive" if event == "arrive" else "depart")
        if is_event:
            self.occasion["starts_at" if side == "start" else "ends_at"] = clock
        elif clock and event == "not":
            self.wishes.append(
                Wish(
                    words=entry.words,
                    field="avoided_departures",
                    value=clock,
                    direction=entry.direction,
                )
            )
        elif clock:
            after, before = around(clock)
            near = limit.replace(after=after, before=before)
            self.limits.append(limit.replace(**{side: clock}) if side else near)
        else:
            after, before = PARTS_OF_DAY[entry.part_of_day]
            self.limits.append(limit.replace(after=after, before=before, is_rough=True))

    def _read_budgets(self) -> tuple[Budget, ...]:
        budgets = []
        for entry in self.form.budgets:
            try:
                limit = Money.of(Decimal(str(entry.amount)), entry.currency or self.currency)
            except (ValueError, ArithmeticError):
                limit = None
            agrees = bool(limit) and checks.amount_agrees(entry, self._tokens(entry.words))
            if self._accept(entry, "budget", agrees=agrees):
                each = entry.per_person and entry.per == "trip"
                budgets.append(Budget(words=entry.words, limit=limit, per=entry.per, each=each))
        return tuple(budgets)

    def _is_borne_out(self, entry: WishEntry) -> bool:
        name, value = entry.field, entry.value
        agrees = checks.wish_agrees(entry, self._tokens(entry.words))
        if name in _AS_WRITTEN:
            agrees = bool(value and len(value) <= 120 and self._tokens(value))
        elif name in ("passengers", "nights", "checked_bags"):
            agrees = agrees and bool(value and value.isdecimal() and len(value) < 4)
        elif name in _CHOICES:
            agrees = agrees and value in _CHOICES[name]
        return agrees and not (name in _WHEN_REFUSED and entry.wanted)

    def _read_wish(self, entry: WishEntry) -> None:
        name, value = entry.field, entry.value
        if not self._accept(entry, name, agrees=self._is_borne_out(entry)):
            return
        wish = Wish(words=entry.words, field=_RENAMED.get(name, name), wanted=entry.wanted)
        match name:
            case "flight" | "hotel":
                self.fields[name] = entry.wanted
            case "one_way":
                self.fields |= {"round_trip": not entry.wanted, "noted": (entry.words,)}
            case "passengers":
                self.fields[name] = int(value or 0)
            case "nights":
                self.fields["length"] = Length(
                    words=entry.words, count=int(value or 0), of_stay=True
                )
            case "checked_bags":
                self.wishes.append(wish.replace(value=min(int(value or 0), 9), wanted=True))
            case "basic_fare" | "red_eye":
                direction = entry.direction if name == "red_eye" else None
                self.wishes.append(
                    wish.replace(field=_WHEN_REFUSED[name], wanted=True, direction=direction)
                )
            case _:
                has_value = name in (*_CHOICES, *_AS_WRITTEN, "airline")
                direction = entry.direction if name in ("cabin", "airline", "nonstop") else None
                self.wishes.append(
                    wish.replace(value=value if has_value else True, direction=direction)
                )

    def _unused(self) -> tuple[str, ...]:
        """What the model calls other, and whatever it has not accounted for at all."""
        text = self.text
        for words in self.form.background:
            tokens = self._tokens(words)
            text.tag(
                (token for token in tokens if not token.has(*_NEVER_BACKGROUND)), harmless=True
            )
        other = [(words, self._tokens(words)) for words in self.form.other]
        text.use(*(token for _, tokens in other for token in tokens))
        shown = (piece for words, _ in other for piece in coverage.in_pieces(tidy(words)))
        return (*shown, *coverage.unused_words(text))


def _clock(written: str | None) -> time | None:
    try:
        return time.fromisoformat(written.zfill(5)) if written else None
    except ValueError:
        return None
