"""A trip through several cities: their order, the days and nights of each, and changes to them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from travelagent.assistant.dialogue import Dialogue
from travelagent.assistant.grammar.route import GOALS, Mention
from travelagent.assistant.grammar.schedule import range_ends
from travelagent.assistant.grammar.text import SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.proposal import StopWords

_LISTING = ("comma", "and", "to", "in", "also", "visit", "the")
_DETAILS = ("date", "stated")
_SIGNS = {
    "follows": ("then|add _!place|stop{0,5} [ place ]",),
    "arrowed": ("place arrow|to|before|after [ place ]",),
    "leads": ("position_first [ place ]", "[ place ] position_first"),
    "trails": ("position_last [ place ]", "[ place ] position_last"),
    "real_stop": (
        "[ part_stopover ] _!stop|comma{0,3} date|stated|position|on_the_way",
        "on_the_way comma? visit [ place ]",
    ),
}
"""Tags for a city that the words around it make one of several."""
_OF_THE_TRIP = (
    "back _!stop|comma|and|then{0,6} [ date ]",
    "[ date ] home",
    "comma|stop start|leave|from on? [ date ]",
    "start|leave on? [ date ]",
    "[ stated ] in|at? each",
    "[ relative ]",
)


@dataclass
class Tour:
    text: Text
    mentions: list[Mention]
    origin: Mention | None
    held: Dialogue

    def __post_init__(self) -> None:
        for tag, patterns in _SIGNS.items():
            for pattern in patterns:
                self.text.mark(pattern, **{tag: True})

    def goals(self) -> list[Mention]:
        """The places to go to, without home and without those that were corrected."""
        goals: list[Mention] = []
        away = [other for other in self.mentions if other.part == "return_from"]
        for mention in self.mentions:
            is_home = mention.repeats(self.origin) and (goals or mention.part != "destination")
            is_left = (goals or self.held.visits) and any(map(mention.repeats, away))
            if mention.part not in GOALS or is_home or is_left:
                continue
            gap = self.text.between(goals[-1].token, mention.token) if goals else []
            if goals and not first_with(gap, "then") and self._replaces(mention, goals[-1], gap):
                self.text.use(goals.pop().token)
            goals.append(mention)
        # A route such as "Cardiff to Glasgow" outranks a city that was only spoken of before it.
        routes = self.text.find("( ^ / _!then ) from? [ part_origin ] arrow|to part_destination")
        start = routes[0].tokens[0].index if routes else 0
        return (
            [goal for goal in goals if goal.token.index > start or goal.part == "destination"]
            if routes
            else goals
        )

    def _replaces(self, new: Mention, old: Mention, gap: list[Token]) -> bool:
        if len(gap) < 8 and first_with(gap, "correction"):
            return True
        was = first_with(self.text.before(old.token), "formerly")
        instead = first_with(self.text.after(new.token)[:1], "instead", "now")
        return bool(first_with(gap, "but") and (was or instead))

    def read(self, goals: list[Mention]) -> dict[str, Any] | None:
        """None if the message is about one city."""
        visits = self._chain(goals)
        is_new = len(visits) > 1 and self._action(visits[0]) == "visit"
        named = visits if is_new else self._changes(visits, goals)
        if not named:
            return self._of_all() or None if len(self.held.visits) > 1 and not goals else None
        details = self._details(named, is_new=is_new)
        stops = [self._stop(mention, details, is_new=is_new) for mention in named]
        fields: dict[str, Any] = {"stops": tuple(stops), "origin": self.origin and self.origin.name}
        if self.origin in named:
            del fields["origin"]  # "Leave Boston on the 6th".
        if is_new and all(self._is_listed(*pair) for pair in pairwise(visits)):
            fields["any_order"] = not any(stop.arrive for stop in stops)
        for mention in self.mentions:
            is_known = any(map(mention.repeats, [*named, self.origin])) or self._is_held(mention)
            if mention.part in ("return_from", "return_to") and not is_known:
                fields[mention.part] = mention.name
            if is_known or mention.part in fields:
                self.text.use(mention.token)
        return fields | self._of_all()

    def _of_all(self) -> dict[str, Any]:
        """What is said of every city: "in any order", "two nights in each"."""
        fields: dict[str, Any] = {}
        for match in self.text.take("any_order"):
            fields["any_order"] = match["any_order"]
        for match in self.text.mark("at_least? stated in|at? each", of_stop=True):
            nights = match["stated"].count
            fields["nights_each"] = StopWords(name="", nights=nights, at_least="at_least" in match)
        return fields

    def _chain(self, goals: list[Mention]) -> list[Mention]:
        """The goals that follow one another, as opposed to those that are only spoken of."""
        visits = goals[:1]
        for goal in goals[1:]:
            last = visits[-1]
            is_dated = self._has_its_own_days(last) and self._has_its_own_days(goal)
            is_linked = goal.token.has("follows", "arrowed", "leads", "trails", "real_stop")
            if goal.part not in ("hotel", "stopover"):
                is_linked = is_linked or is_dated or self._is_listed(last, goal)
            if is_linked and not goal.repeats(last):
                is_earlier = "after" in self.text.tokens[goal.token.index - 1]
                visits.insert(len(visits) - is_earlier, goal)
        return visits

    def _changes(self, visits: list[Mention], goals: list[Mention]) -> list[Mention]:
        """The cities of a trip that is held which the message adds, drops or gives days."""
        others = [other for other in self.mentions if other.part in ("dropped", "origin")]
        changes = [mention for mention in (*goals, *others) if self._action(mention) != "visit"]
        if changes and visits[:1] == changes[:1]:
            changes += [visit for visit in visits if visit not in changes]
        landmarks = [beside[1] for mention in changes if (beside := self._beside(mention))]
        kept = (mention for mention in changes if mention.token not in landmarks)
        return sorted(kept, key=lambda mention: mention.token.index)

    def _action(self, mention: Mention) -> Literal["visit", "add", "drop", "amend"]:
        token = mention.token
        if not self.held.visits:
            return "visit"
        if mention.part == "dropped":
            return "drop"
        is_placed = token.has("leads", "trails") or self._beside(mention)
        if self._is_held(mention) and "follows" not in token:
            is_told = is_placed or first_with(self.text.around(token), *_DETAILS)
            return "amend" if is_told and len(self.held.visits) > 1 else "visit"
        is_wanted = self.held.request.city_count and mention.part != "origin"
        is_on_the_way = first_with(self.text.around(token, SENTENCE), "on_the_way")
        is_added = token.has("follows", "real_stop") or is_placed or is_wanted
        return "add" if is_added or (is_on_the_way and mention.part == "destination") else "visit"

    def _details(self, named: list[Mention], *, is_new: bool) -> dict[Token, Mention]:
        """The days and lengths that are one city's, and not the whole trip's."""
        text, ends = self.text, range_ends(self.text)
        for pattern in _OF_THE_TRIP:
            text.mark(pattern, of_trip=True)
        stated = [
            token for token in text.tagged(*_DETAILS) if not token.has("of_trip", "range_end")
        ]
        owners = {token: owner for token in stated if (owner := self._owner(token, named))}
        if not is_new:
            return owners
        first = min(named, key=lambda mention: mention.token.index)
        is_detour = any(mention.token.has("real_stop", "leads") for mention in named)
        is_alone = len(set(map(id, owners.values()))) == 1

        def is_the_trips(token: Token, owner: Mention) -> bool:
            if owner is first:
                return "date" in token and (is_detour or (is_alone and token in ends))
            in_its_clause = token in text.around(owner.token)
            is_listed = self._is_listed(named[-2], named[-1])
            return is_alone and (token in ends or is_listed or not in_its_clause)

        return {token: owner for token, owner in owners.items() if not is_the_trips(token, owner)}

    def _owner(self, token: Token, named: list[Mention]) -> Mention | None:
        """The city in its clause, or else the last before it in its sentence, or else the next."""
        text, by_token = self.text, {mention.token: mention for mention in named}
        before, after = text.before(token), text.after(token)
        nearest = first_with(before, "place")
        if nearest and nearest not in by_token and "part_destination" in nearest:
            return None  # "DEN-ORD 8 May" is the way home.
        names_next = "stated" in token and first_with(after[:1], "in", "at")
        nearby = [*after, *before] if names_next else [*before, *after]
        nearby += [*text.before(token, SENTENCE), *text.after(token, SENTENCE)]
        return next((by_token[word] for word in nearby if word in by_token), None)

    def _stop(self, mention: Mention, details: dict[Token, Mention], *, is_new: bool) -> StopWords:
        text, city, ends = self.text, mention.token, range_ends(self.text)
        action = "visit" if is_new else self._action(mention).replace("visit", "add")
        fields: dict[str, Any] = {"name": mention.name, "action": action}
        for token in (token for token, owner in details.items() if owner is mention):
            lead, last = text.before(token)[:2], ends.get(token)
            text.tag([token, last or token], of_stop=True)
            if "stated" in token:
                fields |= {
                    "nights": token["stated"].count,
                    "at_least": bool(first_with(lead, "at_least")),
                }
            elif first_with(lead, "until") or mention.part == "origin":
                fields["leave"] = token["date"]
            else:
                fields |= {"arrive": token["date"], "leave": last and last["date"]}
        is_homeward = "arrive" in fields or first_with(text.around(city, SENTENCE), "on_the_way")
        if city.has("leads", "trails") or ("real_stop" in city and not is_homeward):
            fields["position"] = "last" if "trails" in city else "first"
            text.use(*(word for word in text.around(city) if "position" in word))
        if not is_new and (beside := self._beside(mention)):
            fields[beside[0]] = beside[1]["place"]
        return StopWords(**fields)

    def _beside(self, mention: Mention) -> tuple[str, Token] | None:
        """As in "before Denver", perhaps after the city's own day."""
        following = self.text.after(mention.token, SENTENCE)[:6]
        rest = [word for word in following if not word.has("comma", "on", "date")]
        if len(rest) > 1 and rest[0].has("before", "after") and "place" in rest[1]:
            return ("before" if "before" in rest[0] else "after"), rest[1]
        return None

    def _has_its_own_days(self, mention: Mention) -> bool:
        clause = self.text.around(mention.token)
        days = [word for word in clause if word.has(*_DETAILS) and "relative" not in word]
        return bool(days) and not first_with(clause, "back", "occasion")

    def _is_listed(self, first: Mention, second: Mention) -> bool:
        gap = self.text.between(first.token, second.token)
        return bool(first_with(gap, "comma", "and")) and all(word.has(*_LISTING) for word in gap)

    def _is_held(self, mention: Mention) -> bool:
        return any(map(mention.is_visit, self.held.visits))


def read_beds(text: Text, mentions: list[Mention], held: Dialogue) -> list[StopWords]:
    """Reads "no hotel in Boston", "with friends in Boston" and "a hotel only in Boston"."""
    beds: list[StopWords] = []
    spoken_of = []
    for index, mention in enumerate(mentions):
        earlier = [other for other in mentions[:index] if other.part in GOALS]
        is_known = any(map(mention.repeats, earlier)) or any(map(mention.is_visit, held.visits))
        clause = [*text.around(mention.token), mention.token]
        about_beds = first_with(clause, "hotel", "own_bed") or (beds and "refused" in mention.token)
        if is_known and about_beds and len(earlier) + len(held.visits) > 1:
            declined = first_with(clause, "own_bed", "refused")
            excepted = first_with(text.before(mention.token)[:2], "except")
            beds.append(StopWords(name=mention.name, hotel=bool(excepted or not declined)))
            spoken_of += [clause]
    if not any(first_with(clause, "own_bed", "refused", "only") for clause in spoken_of):
        return []
    for clause in spoken_of:
        text.untag(clause, "hotel", "own_bed", "only")
        text.use(*clause)
        text.tag((word for word in clause if "place" in word), part="bed")
    return beds
