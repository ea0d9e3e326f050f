"""The part that each place plays: where the trip starts, where it goes, and where it does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from travelagent.assistant.dialogue import Dialogue, Visit
from travelagent.assistant.grammar.refusals import mark_refusals
from travelagent.assistant.grammar.text import SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.proposal import Wish
from travelagent.domain.places import Lookup, find_country, find_region, kilometres_between, look_up
from travelagent.domain.trips import Place

_PLACE = "[ place!part ]"
_SKIP = "( filler|is|the|my|city|airport|of!from|to / background? airport in|at|of ){0,4}"
_TO_A_PLACE = "harmless|date|time|ticket|round_trip!stop|comma|and|but|to|from|not|in{0,6}"
_PARTS = (
    ("replaced", f"change the|my|from|it{{0,2}} {_PLACE} flight|trip? to|with|for place"),
    ("replaced", f"instead_of from|to|in? {_PLACE}"),
    ("correction", f"part_replaced flight|trip? to|with|for {_PLACE}"),
    ("dropped", f"drop {_PLACE}"),
    ("refused", "[ place+refused!part ]"),
    ("stopover", f"stopover in|at? {_PLACE}"),
    ("passing", f"via in|at|the? {_PLACE}"),
    ("aside", f"the|my person|companion|someone is? from|in {_PLACE} (?! arrow|to|go|fly)"),
    ("aside", f"the|my companion|someone is? origin {_PLACE} ( sign / $ )"),
    ("aside", f"stop someone from|in {_PLACE} (?! arrow|to|go|fly)"),
    ("aside", f"part_aside and {_PLACE}"),
    ("aside", f"the|my|a {_PLACE} person|companion|someone"),
    ("whereabouts", f"from the|my {_PLACE} unknown|venue|background"),
    ("whereabouts", f"from the|my? unknown|venue|background{{1,2}} in {_PLACE}"),
    ("destination", f"go|fly to the|my|a? unknown|venue|background{{1,2}} in {_PLACE}"),
    ("origin", f"home is {_PLACE}"),
    ("overland", f"place _!stop|place{{0,14}} overland _!stop|comma|place|from{{0,4}} to {_PLACE}"),
    ("location", f"occasion|venue|background from+of {_PLACE} (?! arrow|to)"),
    (
        "hotel",
        f"""hotel|hotel_name|stay|spot only|is|want|please|stated|for|comma{{0,3}}
            in|near|around|at|by {_SKIP} {_PLACE}""",
    ),
    ("hotel", f"near of|to? {_PLACE}"),
    ("origin", f"a back from {_PLACE}"),
    ("return_from", f"back ( {_TO_A_PLACE} ) from {_SKIP} {_PLACE}"),
    ("return_from", f"from {_PLACE} back ( sign / $ )"),
    ("return_to", f"back!on_the_way ( {_TO_A_PLACE} ) to|in {_PLACE}"),
    ("return_to", f"part_return_from arrow|to {_PLACE}"),
    ("origin", f"start and end in|at {_PLACE}"),
    ("destination", f"leave|go on? date? for {_PLACE}"),
    ("destination", f"{_PLACE} is|as my|the _? destination"),
    ("destination", f"destination|arrive|visit|end in|at|to? {_SKIP} {_PLACE}"),
    ("origin", f"from|between|origin {_SKIP} {_PLACE}"),
    ("whereabouts", f"whereabouts the? {_PLACE}"),
    ("location", f"in|at the|my? {_PLACE} venue"),
    ("origin", f"( leave / ( ^ / _!occasion|venue ) start ) my|the? trip? in|at? {_SKIP} {_PLACE}"),
    ("origin", f"{_PLACE} comma? is|as my|the? origin|noun"),
    ("origin", f"{_PLACE} noun"),
    ("origin", f"{_PLACE} _!stop|place|so{{0,5}} from there"),
    ("origin", f"overland _!stop|place{{0,6}} to the? {_PLACE} _!stop|place{{0,14}} flight then"),
    ("origin", f"( ^ / _!place ) dash {_PLACE} to place"),
    ("destination", f"to|arrow {_SKIP} {_PLACE}"),
    ("origin", f"{_PLACE} ( arrow|to the? place / to the? venue|unknown )"),
    ("origin", f"{_PLACE} date? place"),
    ("origin", f"place _!place{{1,20}} sign {_PLACE} comma? out!fly on? date"),
    ("origin", f"^ {_PLACE} and? arrive"),
    ("destination", f"part_origin and? {_PLACE}"),
    ("location", f"in|at|near|for|around {_SKIP} {_PLACE}"),
    ("aside", f"{_PLACE} unknown+lower"),
    ("plain", _PLACE),
)
"""The first pattern that fits a place gives it its part."""
_SAME_REGION_KM = 150
GOALS = ("destination", "location", "plain", "correction", "hotel", "stopover")
"""The parts of somewhere to go, the most explicit first."""


@dataclass
class Mention:
    token: Token
    found: Lookup

    @property
    def name(self) -> str:
        return str(self.token["place"])

    @property
    def part(self) -> str:
        return str(self.token["part"])

    def means(self, place: Place | None) -> bool:
        return place is not None and any(
            own.is_same_city(place)
            or (not (own.transfers or place.transfers) and {*own.airports} & {*place.airports})
            for own in self.found.places
        )

    def is_visit(self, visit: Visit) -> bool:
        return self.means(visit.place) or visit.words == self.name

    def repeats(self, other: "Mention | None") -> bool:
        if other is None:
            return False
        return self.token.text == other.token.text or any(map(self.means, other.found.places[:1]))


def find_mentions(text: Text, dialogue: Dialogue) -> list[Mention]:
    mark_refusals(text, "place")
    if not (dialogue.request.origin or dialogue.request.destination):
        _start_by_going_home(text)
    for part, pattern in _PARTS:
        text.mark(pattern, part=part, **{f"part_{part}": True})
    for match in text.find("a [ back ] from part_origin"):
        text.untag(match.tokens, "back")
        text.tag(match.tokens, round_trip=True)
    if not (dialogue.visits or text.tagged(*(f"part_{part}" for part in GOALS))):
        # With nowhere else to go, "the customer in Omaha" is the goal.
        text.tag(text.tagged("part_aside")[:1], part="location", part_location=True)
    for match in text.find(f"[ place ] _!place|stop{{0,12}} back {_TO_A_PLACE} from there"):
        text.tag(match.tokens, part="return_from", part_return_from=True)
    if dialogue.visits or text.tagged("part_origin"):
        for match in text.find("[ place!part_origin ] _!place|stop{0,4} fly|so from there"):
            text.tag(match.tokens, part="return_from", part_return_from=True)
    # Where someone is, is where they leave from only if they go somewhere else.
    goes_on = text.tagged("goes_home", *(f"part_{part}" for part in GOALS)) and not text.tagged(
        "part_origin"
    )
    part = "origin" if goes_on else "location"
    text.tag(text.tagged("part_whereabouts"), part=part, is_there=True, **{f"part_{part}": True})
    language = text.language.code
    mentions = [
        Mention(token, look_up(token["place"], language=language)) for token in text.tagged("place")
    ]
    _settle_two_origins(text, mentions)
    _mark_homecomings(text, mentions, dialogue)
    return mentions


def _settle_two_origins(text: Text, mentions: list[Mention]) -> None:
    """In "the store is opening in Boise, I fly from Phoenix", the "from" is the surer sign."""
    origins = [mention.token for mention in mentions if mention.part == "origin"]
    if len(origins) == 2 and not any(one.part in GOALS and not one.found.area for one in mentions):
        first, second = (first_with(text.before(token)[:2], "from", "leave") for token in origins)
        if (
            second
            and (not first or ("of" in first and "of" not in second))
            and not first_with(text.between(*origins), "correction")
        ):
            text.untag(origins[:1], "part_origin")
            text.tag(origins[:1], part="destination", part_destination=True)


def _mark_homecomings(text: Text, mentions: list[Mention], held: Dialogue) -> None:
    """To be at the origin by some time is to be back."""
    origin = next((mention for mention in mentions if mention.part == "origin"), None)
    for mention in mentions:
        is_home = mention.repeats(origin) if origin else mention.means(held.request.origin)
        has_gone = held.visits or (origin and origin.token.index < mention.token.index)
        if (
            is_home
            and has_gone
            and mention.part in GOALS
            and first_with(text.around(mention.token), "time")
        ):
            text.tag([mention.token], part="home", back=True, used=True)


def _start_by_going_home(text: Text) -> None:
    """With no trip to return from, "get me home to Boston" is a journey of its own."""
    back = first_with(text.tokens, "back")
    if back is None or text.tagged("round_trip") or len(text.tagged("date")) > 1:
        return
    earlier = text.tokens[: back.index]
    leads = any("to" in word and "place" in text.tokens[word.index + 1] for word in earlier)
    goes_out = leads or first_with(earlier, "date", "occasion") or text.tagged("out", "leave")
    if not goes_out and (
        text.tagged("whereabouts") or first_with(text.after(back)[:1], "to", "from")
    ):
        text.untag([back], "back")
        text.tag([back], go=True, goes_home="home" in back)


def avoided_airports(text: Text, mentions: list[Mention], held: Dialogue) -> Iterator[Wish]:
    """An airport is ruled out by "not Newark". "Not Boston, Austin" only corrects the city."""
    ends = (held.request.origin, *(visit.place for visit in held.visits))
    for mention in mentions:
        either = [look_up(name).certain for name in mention.name.split(" or ")]
        if mention.part != "refused" or not all(either):
            continue
        named = (other.found.certain for other in mentions if other.part != "refused")
        is_beside_an_end = any(
            kilometres_between(end, place) < _SAME_REGION_KM
            for end in (*ends, *named)
            for place in either
            if end and place
        )
        lead = text.before(mention.token, SENTENCE)
        names_airport = is_beside_an_end or first_with(
            [*lead, mention.token], "via", "avoid", "code"
        )
        is_an_end = any(end and mention.means(end) and end.settled for end in ends)
        is_an_end = is_an_end or any(
            other.part in ("origin", "destination") and other.found.certain == either[0]
            for other in mentions
        )
        if names_airport and not (is_an_end and len(mentions) > 1):
            text.tag([mention.token], part="avoided", used=True)
            for code in (code for place in either if place for code in place.airports):
                yield Wish(words=mention.name, field="avoided_airports", value=code)


def read_origin(text: Text, mentions: list[Mention]) -> Mention | None:
    """A later place to leave from corrects the first, or else starts a further leg."""
    origin, goal = None, None
    for mention in mentions:
        if mention.part in GOALS and not mention.repeats(origin):
            goal = mention
        elif mention.part == "origin":
            since = text.between((goal or origin or mention).token, mention.token)
            is_later_leg = bool(origin) and not first_with(since, "correction", "instead")
            if not is_later_leg or mention.repeats(origin):
                origin = mention
            else:
                part = "leaving" if goal else "destination"
                text.tag([mention.token], part=part, **{f"part_{part}": True})
            text.use(mention.token)
    return origin


def read_ends(
    text: Text, mentions: list[Mention], origin: Mention | None, goals: list[Mention]
) -> dict[str, Any]:
    """The fields of a trip to one city. `goals` are the places to go to, corrections applied."""
    goal = min(goals, key=lambda mention: GOALS.index(mention.part), default=None)
    fields = {"origin": origin}
    if goal:
        vague = goal.part in ("plain", "correction") and not origin
        fields["place" if vague else "hotel_place" if goal.part == "hotel" else "destination"] = (
            goal
        )
    for mention in mentions:
        if mention.part == "hotel" and goal and not mention.repeats(goal):
            fields["hotel_place"] = mention
        elif mention.part in ("return_from", "leaving") and not (
            mention.repeats(goal) and goal and mention.found == goal.found
        ):
            fields["return_from"] = mention
        elif mention.part == "return_to" and not mention.repeats(origin):
            fields["return_to"] = mention
        elif mention.part in ("replaced", "refused"):
            fields["instead_of"] = mention
    named = {field: _most_exact(mention, mentions) for field, mention in fields.items() if mention}
    text.use(*(other.token for other in mentions if any(map(other.repeats, named.values()))))
    return {field: mention.name for field, mention in named.items()}


def _most_exact(mention: Mention, mentions: list[Mention]) -> Mention:
    """In "a meeting in London on Friday, Heathrow", the airport says more than the city."""
    city = mention.found.certain
    if city is None or city.settled:
        return mention
    airports = (other for other in mentions if other.part in GOALS and other.means(city))
    return next(
        (one for one in airports if one.found.certain and one.found.certain.settled), mention
    )


def read_region(text: Text, mentions: list[Mention], origin: Mention | None) -> dict[str, Any]:
    """As in "three cities in Texas". Where cities are counted, New York is the state."""
    counted = text.find(
        "num|a|few more|kind_of|unknown|place|background|of{0,2} city (?! of place)"
    )
    counted = [match for match in counted if "num" in match or "few" in match]
    counted += text.find("city is|colon num")
    if not counted:
        return {}
    count = counted[-1].get("num", 2)
    text.use(*counted[-1].tokens)
    named = [
        mention
        for mention in mentions
        if mention is not origin and (mention.found.area or not mention.repeats(origin))
    ]
    areas = [
        mention
        for mention in named
        if mention.found.area
        or (count > 1 and (find_region(mention.name) or find_country(mention.name)))
    ]
    if not areas:
        return {"city_count": count} if count > 1 else {}
    text.use(*(mention.token for mention in areas))
    is_country = bool(first_with(text.before(areas[0].token, SENTENCE)[:2], "country_word"))
    fields = {"region": areas[0].name, "region_is_country": is_country, "city_count": count}
    return fields | {"origin": origin and origin.name}
