"""Which day is the departure, the return, the check-in, the check-out, or the appointment's."""

from dataclasses import dataclass, field
from typing import Any

from travelagent.assistant.grammar.dates import either
from travelagent.assistant.grammar.text import CLAUSE, SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.proposal import Day

_CUES = (
    *("back", "check_in", "check_out", "until", "end", "arrive", "leave", "out", "start"),
    *("hotel", "occasion", "fly", "go", "flight", "rail"),
)
_END_OF = {"check_in": "check_out", "first": "last"}
"""Any other start ends with the return."""
_STARTS = ("depart_date", "date", "arrive_date", "check_in")
_ENDS = ("return_date", "check_out")
_RANGE = "date daypart|time|at|in|the{0,3} through|until filler|on|the{0,2} date"
_RUN = "date ( comma date )* comma? and on? date"


@dataclass
class Schedule:
    """`first` and `last` are the appointment's days, and the rest are fields of a proposal."""

    text: Text
    at_hotel: bool
    """Whether the traveler is known to stay without flying, so that "leave" is checking out."""
    is_dated: bool
    """Whether the trip has a day already."""
    days: dict[str, Token] = field(default_factory=dict)
    previous: Token | None = None

    def read(self) -> dict[str, Day]:
        text = self.text
        ends = range_ends(text)
        dates = [token for token in text.tagged("date") if not token.has("of_stop", "range_end")]
        for token in dates:
            if self._points_back(token):
                continue
            role, last = self._role(token, is_range=token in ends), ends.get(token)
            if role is None or self._is_settled(role, token):
                text.untag([token, last or token], "used")
                continue
            self._assign(role, token)
            if last and self._is_choice(role, dates, token):
                text.tag([token], date=either(text, text.tokens[token.index : last.index + 1]))
            elif last:
                self._assign(_END_OF.get(role, "return_date"), last)
            self.previous = self.previous if role == "replaced_date" else last or token
        return self._settled()

    def _assign(self, role: str, token: Token) -> None:
        if (displaced := self.days.get(role)) and "uncued" in displaced:
            self.text.untag([displaced], "used", "role", "role_end", "alone")
        self.days[role] = token
        if role in ("first", "last"):
            self.text.tag([token], occasion_day=True)
        elif role not in ("replaced_date", "other_date"):
            side = "end" if role in _ENDS else "start"
            self.text.tag([token], role=side, **{f"role_{side}": True})
            # A later clause goes on about the return only if that was named by itself.
            self.text.tag([] if token.has("range_end", "relative") else [token], alone=True)

    def _is_settled(self, role: str, token: Token) -> bool:
        """A second day home in a later sentence is no correction unless it says so."""
        held = self.days.get(role) if role == "return_date" else None
        if held is None or "uncued" in held or held["date"].relative_to:
            return False
        gap = [*self.text.between(held, token), *self.text.after(token)]
        is_other = (
            None not in (held["date"].day, token["date"].day)
            and held["date"].day != token["date"].day
        )
        return (
            is_other
            and bool(first_with(gap, "stop"))
            and not first_with(gap, "correction", "instead", "change", "not")
        )

    def _points_back(self, token: Token) -> bool:
        """Before any start, the "that day" of "I can fly that day" makes the last named day one."""
        named = [day for day in self.text.tagged("date") if day.index < token.index]
        is_same = token["date"].relative_to == "start" and not token["date"].plus_days
        if not (is_same and named) or self.days.keys() & {*_STARTS, "first"} or self.is_dated:
            return False
        if self._cue(token) == "back":
            return False
        self.days = {role: day for role, day in self.days.items() if day is not named[-1]}
        self.text.untag(named[-1:], "role_end")
        self.text.tag([named[-1], token], role="start", role_start=True, used=True)
        self.days["depart_date"] = named[-1]
        return True

    def _role(self, token: Token, *, is_range: bool) -> str | None:
        text, day = self.text, token["date"]
        if "refused" in token:
            return "replaced_date"
        sentence = text.around(token, SENTENCE)
        if day.relative_to == "end" or first_with(text.before(token), "extend"):
            of_stay = first_with(sentence, "hotel", "check_in", "check_out")
            return "check_out" if of_stay else "date" if day.relative_to else "return_date"
        cue = self._cue(token)
        if not is_range and self._is_background(token):
            return None
        started = next((role for role in reversed(self.days) if role in _STARTS), None)
        lead = text.between(self.previous, token)[-8:] if self.previous else []
        if self.previous and cue in (None, "go") and first_with(lead, "correction"):
            return next(role for role, held in self.days.items() if held is self.previous)
        if is_range and cue in ("back", "until", "end", "check_out") and not started:
            cue = "check_in" if cue == "check_out" else None  # A range begins with its start.
        return self._by_kind(cue, token, started)

    def _by_kind(self, cue: str | None, token: Token, started: str | None) -> str | None:
        """A month, or a day that is counted from the appointment, has its role whatever the cue."""
        day = token["date"]
        if day.is_stretch and cue != "back" and self._names_a_day(token):
            return "first" if "first" not in self.days and day.month else None
        if cue in (None, "go") and not self.days and self._is_counted_from(token):
            return "first"
        if started == "date" and cue != "back" and self._leads_up_to(self.days["date"], token):
            self.text.untag([self.days["date"]], "role", "role_start", "alone")
            self._assign("first", self.days.pop("date"))
            return "depart_date"
        if (
            day.relative_to == "start"
            and not (self.days or self.is_dated)
            and self._has_later(token)
        ):
            return "return_date"
        if day.relative_to == "itself" and cue != "back" and self.text.find("only the? out"):
            return "depart_date"
        if day.relative_to == "event" and cue not in ("back", "check_in", "check_out", "hotel"):
            return "depart_date" if day.plus_days < 0 else "return_date"
        return self._by_cue(cue, token, started)

    def _by_cue(self, cue: str | None, token: Token, started: str | None) -> str | None:
        has_journey = bool(self.days.keys() & {"depart_date", "date", "return_date"})
        match cue:
            case "back":
                return "return_date"
            case "check_in" | "check_out":
                return cue
            case "occasion":
                return "last" if "first" in self.days else "first"
            case "until" | "end":
                return _END_OF.get(
                    started or ("first" if "first" in self.days else ""), "return_date"
                )
            case "hotel" if has_journey and started != "check_in":
                return "check_in"
            case "arrive" if started != "arrive_date" and "return_date" not in self.days:
                return "arrive_date"
            case "leave" if self.at_hotel and (started or not self._has_later(token)):
                return "check_out"
            case "leave" | "out" | "fly" if started == "arrive_date" and not (
                self._is_eve() or self.at_hotel
            ):
                return "depart_date"  # Or the return: the calendar will tell.
        if not started:
            from_ = first_with(self.text.before(token)[:2], "from")
            return "depart_date" if cue in ("leave", "out", "start") or from_ else "date"
        return self._second(cue, token, started)

    def _second(self, cue: str | None, token: Token, started: str) -> str | None:
        """A day after the start ends the trip, unless other words stand between them."""
        end = _END_OF.get(started, "return_date")
        if end in self.days and not (cue and "uncued" in self.days[end]):
            return None
        self.text.tag([] if cue else [token], uncued=True)
        lead = self.text.between(self.previous or token, token)
        strangers = [
            word for word in lead if word.has("unknown", "background", "need", "companion")
        ]
        return "other_date" if cue is None and len(strangers) > 1 else end

    def _cue(self, token: Token) -> str | None:
        """The nearest cue before a day, or one that follows it and belongs to no later day."""
        text = self.text
        clause, rest = text.before(token, (*CLAUSE, "date")), text.after(token)
        trailing = [] if first_with(rest, "date") else rest
        own = first_with(clause, "back", "check_in", "check_out")
        own = own or first_with(trailing, "back", "check_in", "check_out")
        cue = (
            own or first_with(clause, *_CUES) or first_with(trailing[:3], "out", "leave", "arrive")
        )
        sentence = text.before(token, (*SENTENCE, "date"))
        cue = cue or first_with(sentence, *_CUES)
        if first_with(clause, "part_leaving") or first_with(trailing, "part_leaving"):
            return "back"
        if cue is None:
            return "occasion" if first_with(trailing[:2], "occasion") else None
        name = next(name for name in _CUES if name in cue)
        if name in ("start", "end") and first_with(text.before(cue, SENTENCE), "occasion"):
            return "occasion"
        return None if cue not in clause + trailing and name in ("hotel", "until", "end") else name

    def _is_background(self, token: Token) -> bool:
        """As in "there is a golf thing on the 20th", where the trip has other days."""
        text = self.text
        clause = text.around(token, (*CLAUSE, "colon")) or text.around(token)
        has_later = self._has_later(token)
        if has_later and (_is_past(token["date"]) or self._is_a_companions(token)):
            return True
        counts_days = token["date"].days_ahead == 0 and token["date"].plus_days
        if counts_days and any("range_end" in other for other in text.tagged("date")):
            return True  # "Three cities in seven days, 3 to 9 May".
        if first_with(clause, "is_there") and has_later and text.tagged("part_destination"):
            return True
        is_told = "narrated" in token or first_with(text.before(token), "unknown", "companion")
        is_about_trip = first_with(
            clause, "place", "correction", "instead", "want", "trip", "date_word", *_CUES
        )
        return bool(
            is_told and not is_about_trip and (self.is_dated or (has_later and not self.days))
        )

    def _is_counted_from(self, token: Token) -> bool:
        """In "Denver on the 9th, flying in the night before", the 9th is the appointment's."""
        days = (other["date"] for other in self.text.tagged("date") if other.index > token.index)
        return any(day.relative_to == "event" and day.plus_days < 0 for day in days)

    def _is_eve(self) -> bool:
        return bool(self.days["arrive_date"]["date"].relative_to or "first" in self.days)

    def _has_later(self, token: Token) -> bool:
        later = (other["date"] for other in self.text.tagged("date") if other.index > token.index)
        return any(day.relative_to != "start" or day.plus_days for day in later)

    def _is_a_companions(self, token: Token) -> bool:
        """In "my boss is flying on the 11th, I need to go on the 12th", the first day is."""
        told = self.text.find("my companion is _!stop|comma|i|self{0,6} [ date ]")
        asked = self.text.find("i want _!stop|comma|back{0,8} [ date ]")
        is_followed = any(match.tokens[0].index > token.index for match in asked)
        return is_followed and any(token in match.tokens for match in told)

    def _leads_up_to(self, earlier: Token, token: Token) -> bool:
        """In "it berths on the 6th, so I travel on the 5th" the first day is the appointment's."""
        first, day = earlier["date"], token["date"]
        if first.day and day.day:
            return day.month in (None, first.month) and 0 < first.day - day.day <= 3
        has_origin = [
            first_with(self.text.around(one, SENTENCE), "part_origin") for one in (earlier, token)
        ]
        return not has_origin[0] and bool(has_origin[1]) and not day.relative_to

    def _names_a_day(self, token: Token) -> bool:
        """The month of "in March, on the 5th" only says where to look."""
        others = (other for other in self.text.tagged("date") if not other["date"].is_stretch)
        return any(not first_with(self.text.before(other), "back") for other in others)

    def _is_choice(self, role: str, dates: list[Token], token: Token) -> bool:
        """Whether a range is a choice of days, as in "leaving 10-12 May, back 20-22 May"."""
        if role == "return_date":
            return True
        later = (other for other in dates if other.index > token.index and other["date"].day)
        leaves = first_with(self.text.before(token), "leave", "out")
        return bool(leaves and any(first_with(self.text.before(other), "back") for other in later))

    def _settled(self) -> dict[str, Day]:
        days: dict[str, Day] = {role: token["date"] for role, token in self.days.items()}
        if "date" in days and days.keys() & {"depart_date", *_ENDS}:
            days.setdefault(
                "return_date" if "depart_date" in days else "depart_date", days.pop("date")
            )
        for role in _ENDS:
            if role in days and self._names_last_night(self.days.get(role)):
                days[role] = days[role].replace(is_night=True)
        return days

    def _names_last_night(self, token: Token | None) -> bool:
        """As in "Monday and Tuesday night", or "the nights of 9 and 10 February"."""
        if token is None or "range_end" not in token:
            return False
        if first_with(self.text.after(token)[:1], "daypart_morning"):
            return False
        earlier = self.text.before(token, SENTENCE)[:6]
        tonight = any(day.tags.get("daypart") == "night" and "offset" in day for day in earlier)
        following = first_with(self.text.after(token)[:1], "unit_night")
        return bool(following or tonight or first_with(earlier, "nights_of"))


def _is_past(day: Day) -> bool:
    return (day.days_ahead or 0) < 0 or (day.period is not None and day.which == "last")


def range_ends(text: Text) -> dict[Token, Token]:
    """The last day of each range, by its first. "3, 4 and 5 March" is a range too."""
    ends: dict[Token, Token] = {}
    for match in (*text.find(_RUN), *text.find(_RANGE)):
        first, last = match.tokens[0], match.tokens[-1]
        if "range_end" not in first:
            ends[first] = last
            text.tag((day for day in match.tokens[1:] if "date" in day), range_end=True)
    return ends


def implied_return(text: Text) -> dict[str, Any]:
    """A return that names no day, as "back in the evening" does, is on the same one."""
    for cue in text.tagged("back"):
        clause = [*text.before(cue), *text.after(cue, ("stop", "comma", "and"))]
        late = any(word.tags.get("daypart") in ("evening", "night", "afternoon") for word in clause)
        if (late or first_with(clause, "afterwards")) and not first_with(clause, "date"):
            return {"return_date": Day(words=text.quote(cue), relative_to="start")}
    return {}
