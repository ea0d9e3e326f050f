"""Wishes that a word or a phrase states: a cabin, a seat, an airline, breakfast, a hotel."""

from collections.abc import Iterator
from typing import Any

from travelagent.assistant.grammar.directions import direction_of, stated_direction
from travelagent.assistant.grammar.refusals import is_negated, mark_refusals
from travelagent.assistant.grammar.text import SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.proposal import Refinement, Wish

_FIELDS = (
    *("cabin", "nonstop", "seat", "refundable", "breakfast", "facilities", "car", "rail"),
    *("room_type", "house_rules", "cuisines", "transport", "withdraw"),
)
"""Each is both a tag and a field of the request."""
_WHEN_REFUSED = {"stopping": "nonstop", "basic_fare": "no_basic_fare", "red_eye": "no_red_eye"}
_FOR_THE_PLANNER = ("room_type", "house_rules", "cuisines")
"""Kept in the request, and shown as not used: no supplier says anything of these."""
_NOUNS = {"seat": "seat_word", "cabin": "class"}
"""The word that a wish also accounts for: the "seat" of "a seat by the window"."""
_FOR_A_DIRECTION = ("cabin", "nonstop", "airlines")
_SINGLING_OUT = (
    *("before", "after", "time", "date", "place", "back", "out", "carried", "daypart", "via", "so"),
)
_CARRIER = "carrier!carried|used|place"
_BY_AIR = "on|with|by|fly|prefer|not|via|take|flight"
_LISTED = (
    f"[ {_CARRIER}!harmless|famous ] or|and|comma carried|carrier!harmless",
    f"carried or|and|comma|not{{1,2}} [ {_CARRIER}!harmless|famous ] (?! background|food)",
    f"carried or [ {_CARRIER}!harmless ]",
)
_CARRIERS = (
    "sure_carrier!used",
    f"[ {_CARRIER} ] airline_word|flight|ticket",
    f"""{_BY_AIR} ( to? fly )? the|with|on? [ {_CARRIER}+unknown|capital!famous|carrier_code ] (?!
        someone|venue|food|state_word)""",
    f"{_BY_AIR} [ {_CARRIER}+carrier_code+upper!name ]",
    f"on|fly [ {_CARRIER}+area|carrier_code!harmless ]",
    f"{_CARRIER}+upper+capital!carrier_code|busy",
    f"( ^ / sign|class|cabin|date ) [ {_CARRIER}+carrier_code+upper+unknown!name ] (?! glued)",
    f"[ {_CARRIER}!harmless|area ] comma? only|prefer|if|please",
    *_LISTED,
    f"""( ^ / stop|comma|colon|slash|dash|date ) [ {_CARRIER}!harmless|famous|area ] (
        sign|cabin|prefer|is|seat|nonstop|refundable|if / $ )""",
    f"( ^ / stop|comma ) [ {_CARRIER}+area ] prefer|if|please",
    f"^ [ {_CARRIER}!harmless ] also|please? $",
    f"only [ {_CARRIER}!harmless|famous ] ( sign|please / $ )",
    f"[ {_CARRIER}+unknown+capital!name|area|carrier_code ] ( sign|correction|lower / $ )",
)
_CREDIT = "use|save filler|my|the|a|carrier|background{0,4} credit"
_FIRST_CLASS = (
    "fly|in [ position_first ] ( sign|and|on / $ )",
    "stop|carried [ position_first ] ( stop / $ )",
)


def find_airlines(text: Text) -> None:
    """Alaska is a state, Ana a person and LOT a word, unless the words around say otherwise."""
    for sentence in text.split(SENTENCE):
        if not (first_with(sentence, "food") or sum("cuisines" in word for word in sentence) > 1):
            text.untag(sentence, "cuisines")
    text.untag(text.tagged("cuisines"), "carrier", "sure_carrier", "name", "famous")
    for pattern in (*_CARRIERS, *_LISTED):
        text.mark(pattern, carried=True)
    # "Delta lost my bag" asks for no airline.
    for match in text.find(
        "( ^ / _!on|with|not|or ) [ carried ] tells!prefer|is|fine|arranged|carried"
    ):
        text.untag(match.tokens, "carried")
        text.tag(match.tokens, need=True)
    text.untag(text.tagged("carried"), "name", "code", "famous", "area", "unknown", "tells")
    for pattern in _FIRST_CLASS:
        text.rewrite(pattern, lambda match: {"cabin": "first"})


def read_credit(text: Text) -> Iterator[Wish]:
    """Whether to spend an unused ticket. To spend one airline's is to fly with that airline."""
    for match in text.find(_CREDIT):
        verb = match.tokens[0]
        spends = "use" in verb and not is_negated(text, verb)
        wish = Wish(words=text.words(match.tokens), field="use_credit", value=spends)
        yield wish
        for word in match.tokens if spends else ():
            codes = () if word.has("my", "the", "a", "filler") else word.tags.get("carrier", ())
            yield from (wish.replace(field="airlines", value=code) for code in codes)
    text.take(_CREDIT)


def read_wishes(text: Text) -> Iterator[Wish]:
    mark_refusals(text, *_FIELDS, *_WHEN_REFUSED)
    mark_refusals(text, "carried")
    for token in text.tagged(*_FIELDS, *_WHEN_REFUSED, "carried"):
        if _is_indifferent(text, token):
            continue
        if _is_about_else(text, token):
            text.tag([] if "transport" in token else [token], need=True)
            continue
        for wish in _wishes_of(text, token):
            if wish.field in _FOR_THE_PLANNER:
                text.tag([token], need=True)
                yield wish
                continue
            text.use(
                token, *(word for word in text.around(token) if _NOUNS.get(wish.field, "") in word)
            )
            if wish.field in _FOR_A_DIRECTION:
                yield wish.replace(direction=stated_direction(text, token))
            else:
                yield wish


def _wishes_of(text: Text, token: Token) -> Iterator[Wish]:
    negation = first_with(text.before(token), "not") if "refused" in token else None
    phrase = text.words([negation or token, token])
    wish = Wish(words=text.quote(token), phrase=phrase, field="", wanted="refused" not in token)
    if "carried" in token:
        yield from (wish.replace(field="airlines", value=code) for code in token["carrier"])
    if "withdraw" in token:
        yield wish.replace(field=token["withdraw"], value=None)
    for tag, field in _WHEN_REFUSED.items():
        if tag in token and not wish.wanted:
            direction = direction_of(text, token) if tag == "red_eye" else None
            explicit = direction if first_with(text.around(token), "back", "out") else None
            yield wish.replace(field=field, wanted=True, direction=explicit)
        elif tag == "stopping" and tag in token and first_with(text.around(token), "fine", "num"):
            text.use(*(word for word in text.before(token)[:1] if "num" in word))
            yield wish.replace(field=field, value=False)
    if (
        "cabin" in token
        and first_with(text.after(token)[:1] + text.before(token)[:1], "or")
        and len(text.tagged("cabin")) > 1
    ):
        return  # A request holds one cabin, and either would hide the other's fares.
    for field in _FIELDS[:-1]:
        if field in token and not (field == "transport" and wish.wanted):
            yield wish.replace(field=field, value=token[field])


def _is_indifferent(text: Text, token: Token) -> bool:
    return "stopping" not in token and bool(first_with(text.before(token, SENTENCE), "indifferent"))


def _is_about_else(text: Text, token: Token) -> bool:
    """Wi-Fi on the plane is no wish for the hotel, nor a stop in Dubai one for a nonstop."""
    if "seat" in token and first_with(text.before(token), "not") and "refused" not in token:
        return True
    if "facilities" in token:
        return bool(first_with(text.after(token)[:3], "flight", "airport"))
    if "transport" in token and "car" not in token:
        return "refused" not in token
    return "stopping" in token and bool(first_with(text.after(token)[:2], "place"))


def read_services(text: Text) -> dict[str, Any]:
    """Whether a flight and a hotel are wanted. Each is None if the message does not say."""
    mark_refusals(text, "hotel")
    mark_refusals(text, "flight", "fly")
    flights = [token for token in text.tagged("flight", "fly") if _is_flying_as_such(text, token)]
    hotels = [token for token in text.tagged("hotel") if not _qualifies_room(text, token)]
    flight, hotel = (_wanted(tokens) for tokens in (flights, hotels))
    if text.find("only want|the|a|i{0,3} flight (?! date|on|from|to) / flight dash? only"):
        flight, hotel = True, hotel or False
    alone = """only want|the|a|i{0,3} hotel (?! that|with|from|for|date / in that) / ( ^ /
        sign|harmless|date|place ) hotel dash? only (?! from|for|date|until|on|start|want)"""
    if text.find(alone) and hotel and not (flight and flights[-1].index > hotels[-1].index):
        flight = False
    if hotel is None and text.tagged("needs_bed"):
        hotel = True
    if text.take("own_bed") and not hotel:
        hotel = False
    if text.take("own_way") and not (flight or text.tagged("part_return_from")):
        flight = False
    if flight is False and hotel is False and text.tagged("rail"):
        flight = None  # Only the journey is wanted, and the reply says that no trains are sold.
    if flight is None and hotel is None and text.tagged("ticket", "airline_word"):
        flight = True
    refuses_to_fly = any(
        "refused" in token and not first_with(text.around(token), "already", "arranged")
        for token in flights
    )
    return {"flight": flight, "hotel": hotel, "refuses_to_fly": refuses_to_fly and flight is False}


def _wanted(tokens: list[Token]) -> bool | None:
    return not any("refused" in token for token in tokens) if tokens else None


def _is_flying_as_such(text: Text, token: Token) -> bool:
    """Not "no flights before nine", which refuses only some, nor "my flight lands late"."""
    lead, rest = text.before(token), text.after(token)
    if "refused" not in token:
        is_told_of = first_with(lead[:1], "my") or first_with(rest[:1], "tells", "is")
        return not (is_told_of and text.tagged("hotel"))
    return not (
        first_with(lead[:2], "time", "daypart", "stopping", "red_eye")
        or (first_with(lead[:1], "that") and not token.text.endswith("s"))
        or first_with(rest[:3], *_SINGLING_OUT)
        or first_with(text.after(token, ())[:1], "question_mark", "then")
    )


def _qualifies_room(text: Text, token: Token) -> bool:
    """Those who say "no shared rooms" or "no hotels without parking" still want one."""
    qualified = first_with(text.after(token)[:1], "that", "with", "near", "without")
    return "refused" in token and bool(qualified or first_with(text.before(token)[:1], "room_type"))


def read_journey(text: Text) -> dict[str, Any]:
    kinds = [
        token["round_trip"] for token in text.tagged("round_trip") if not is_negated(text, token)
    ]
    backs = [
        token
        for token in text.tagged("back")
        if "home" not in token or " " in token.text or text.tagged("go", "fly", "then")
    ]
    if no_return := [
        token
        for token in backs
        if is_negated(text, token) and not first_with(text.after(token), "time", "date", "place")
    ]:
        kinds.append(False)
    text.use(*text.tagged("round_trip"), *no_return)
    refinements = [match.tokens[0] for match in text.find("refinement (?! on? date)")][-1:]
    text.use(*refinements)
    return {
        "round_trip": (False not in kinds) if kinds or backs else None,
        "any_airport": bool(text.take("any_airport")),
        "reversed_route": bool(text.take("reversed")),
        "refinement": Refinement(refinements[0]["refinement"]) if refinements else None,
    }


def goes_there(text: Text) -> str | None:
    """Whether to travel: yes for "Denver, with a hotel", and not for "a hotel in Denver"."""
    goal = first_with(text.tokens, "part_destination", "part_plain", "part_location")
    hotel = first_with(text.tokens, "hotel", "hotel_name", "stay", "check_in")
    if goal is None:
        return "yes" if text.tagged("back") and not text.tagged("part_hotel") else None
    if text.tagged("back", "out", "seat", "cabin", "carried"):
        return "yes"
    is_told_first = hotel is None or goal.index < hotel.index
    if (
        "is_there" in goal
        or first_with(text.after(goal)[:1], "hotel")
        or not (is_told_first or text.tagged("go"))
    ):
        return None
    if (
        hotel
        and not text.tagged("date")
        and first_with(text.between(goal, hotel), "search", "book")
    ):
        return "perhaps"  # "I am visiting Denver soon. Can you find a hotel?"
    return "likely" if "part_location" in goal and not text.tagged("go") else "yes"
