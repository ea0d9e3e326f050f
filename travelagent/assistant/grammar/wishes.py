"""What to book and how: flight or hotel, one way, cabin, nonstop, airline, "cheaper"."""

import re
from typing import Any, TypeVar

from travelagent.assistant.grammar.message import CLAIMED, Mark, Message, ending, pattern
from travelagent.assistant.grammar.vocabulary import (
    ASKS_FOR_PLAN,
    EVERYDAY_WORDS,
    RULED_OUT,
    is_ruled_out,
)
from travelagent.assistant.proposal import Refinement, Stated
from travelagent.domain.airlines import airline_names
from travelagent.domain.offers import Cabin
from travelagent.domain.places import is_area, name_prominence
from travelagent.domain.spelling import fold

T = TypeVar("T")

_FLIGHT = "(?:flights?|airfares?|(?:plane|air|airline) tickets?)"
HOTEL = """(?:hotels?|motels?|(?:bed)?rooms?|suites?|accomm?odations?|lodging|(?:place|
    somewhere) to (?:stay|sleep|crash))"""
WITHOUT = """(?:no|without|skip|drop|remove|forget(?: about)?|no need (?:for|of)|
    (?:don'?t|do not|won'?t|no longer) (?:need|want|book))(?: (?:an?|the|any|my))?"""
NOT_NEEDED = "(?:is |are )?(?:not needed|not required|already (?:booked|sorted|arranged))"
# Excludes phrases such as "no room preferences" and "only hotels that allow dogs".
_AS_SUCH = rf"""(?! (?:that|(?:in |at )?which|whose|where|with|suit|offer|permit|allow|accept|
    welcom|type|prefer|restric|require|constrain|{CLAIMED}))"""
_HAVE = "already (?:have|got|booked) (?:an?|my|the|our)"

# Each table is tried in order, so a phrase comes before any shorter one inside it.
_ONLY_FLIGHT = pattern(rf"{_FLIGHT}[ -]only|(?:just|only) (?:need |want )?(?:the |an? )?{_FLIGHT}")
_ONLY_HOTEL = pattern(rf"""(?<!{Mark.OTHER} )(?<!friendly ){HOTEL}[ -]only
    (?! (?:for|until) {CLAIMED})|(?<!-)(?:just|only) (?:need |want )?(?:the |an? )?{HOTEL}
    {_AS_SUCH}(?! (?:from|for|on|until) {CLAIMED})""")
_NO_FLIGHT = pattern(
    rf"(?:{WITHOUT}|{_HAVE}) {_FLIGHT}(?! (?:before|after|back|home|with))|{_FLIGHT} {NOT_NEEDED}"
)
NO_HOTEL = pattern(rf"(?:{WITHOUT}|{_HAVE}) {HOTEL}{_AS_SUCH}|{HOTEL} {NOT_NEEDED}")
_PLUS_HOTEL = pattern(
    r"""(?:(?<!help )(?<!me )(?<!assist )(?<!assistance )with|plus|including|incl\.?|\+|
        (?<=[,\ue000\ue001] )and|(?<=[\ue000\ue001]), and)
    [ ]?(?:an? )?(?:[a-z]+ )?(?:hotel|accomm?odation)s?"""
)
_WANTS_FLIGHT = pattern(rf"{_FLIGHT}|fly|flying|plane")
_WANTS_HOTEL = pattern(rf"(?<!leg )(?<!enough ){HOTEL}")
_TICKET = pattern("tickets?|seats?|airlines?|fares?")
_OWN_FLIGHT = ending("my|our")
_STAY = pattern("""stay(?:ing)?|nights?|check(?:ing)?[ -]?(?:in|out)|house(?! rule)|apartment|beds?|
    vacanc(?:y|ies)""")

_ROUND_TRIP = {
    pattern("""(?:one|1|single)[ -]?way|no return(?: flight)?|not (?:coming back|returning)|
        (?:don'?t need|do not need|drop|remove|without) (?:an?|the) return(?: flight)?|
        single (?:ticket|fare)"""): False,
    pattern("""round[ -]?trips?|two[ -]way|both ways|and back|return(?:ing)?|(?:come|coming) back|
        (?:(?<=flight )|(?<=fly )|(?<=flying ))(?:back|home)|(?:(?<=then )|(?<=and ))home"""): True,
}
_CABINS = {
    pattern("premium(?:[ -](?:economy|coach))?(?: class)?|economy (?:plus|premium)"): (
        Cabin.PREMIUM_ECONOMY
    ),
    pattern("(?:economy|coach)(?: class)?|economic class|main cabin"): Cabin.ECONOMY,
    pattern(r"""(?:business|biz)[ -](?:class|cabin|seats?|fares?|tickets?|flights?)|
        (?:(?<=in )|(?<=fly )|(?<=flying )|(?<=, )|(?<=make it )|(?<=upgrade to )|
        (?<=[\ue000-\ue003] )|^)
        business(?! (?:trip|travel|meeting|district|hotel|days?|cent|park|purpose|reason))"""): (
        Cabin.BUSINESS
    ),
    pattern(r"(?:first|1st)[ -](?:class|cabin)|(?:in|fly|flying) first(?=$|[.,!])"): Cabin.FIRST,
}
_STOPS = "(?:stops?|stop-?overs?|lay-?overs?|connections?|connecting flights?)"
_NONSTOP = {
    pattern(rf"""(?:{_STOPS}|connecting) (?:are|is) (?:fine|ok|okay)|(?:don'?t mind|
        allow) (?:an? )?{_STOPS}|
        (?:one|1|two|2|with an?)[ -]{_STOPS}|(?:need not|(?:doesn'?t|does not) (?:have|
        need) to) be (?:non[ -]?stop|direct)"""): False,
    pattern(rf"non[ -]?stop|direct|(?:no|zero|0|without(?: any| an?)?) {_STOPS}"): True,
}
_REFINEMENTS = {
    pattern(
        "cheaper|less expensive|(?:lower|better) (?:price|fare|rate)s?|too (?:expensive|pricey)"
    ): (Refinement.CHEAPER),
    pattern("earlier|sooner|too late"): Refinement.EARLIER,
    pattern(f"later(?! (?:on )?{Mark.DATE})|too early"): Refinement.LATER,
    pattern("""(?:more|other|another|different) (?:options?|choices?|results?|flights?|hotels?|
        ones?)|
        (?:anything|something|what) else|alternatives?|any others?|(?:show|see)(?: me)? more|
        ^more(?=(?: please)?[.!?]?$)"""): Refinement.MORE,
}
ANY_AIRLINE = pattern("any (?:airline|carrier)|no airline preference")
_REVERSED = pattern("""other way a?round|(?:reverse|swap|flip) (?:them|those|the (?:route|cities))|
    (?:opposite|other) direction""")
_ANY_AIRPORT = pattern("(?:any|either|whichever|all)(?: [a-z]+){0,2} airports?(?!\\))")

_CARRIER = "(?:air ?lines?|airways?|air)"
_NAMES = "|".join(
    re.escape(name).replace(r"\ ", "[ -]?").replace("airlines", "air ?lines?")
    for name in sorted(map(fold, airline_names()), key=len, reverse=True)
)
_AIRLINE = pattern(f"(?:{_NAMES}|south west(?= air))(?P<suffix> {_CARRIER})?")
_AIRLINE_CODE = pattern("aa|ba|ua|dl|wn|b6|lh|af|ac")
_BY_AIRLINE = ending("on|with|via|by|through|fly|flying|prefer|use|try|take")
# A comma joins a list only if "or" follows: "not United, Delta" asks for Delta.
_AND = re.compile(",? (?:or|nor|and) |/|, (?=[a-z ]{1,20},? (?:or|nor) )")
_AIRLINE_AFTER = re.compile(r" (?:flights?|only|if possible|please|preferred|tickets?)\b")
_NOT_AN_AIRLINE = re.compile(r" (?:states|kingdom|arab|express|dollars|francs|islands?|food)\b")


def find_airlines(message: Message) -> dict[str, Any]:
    """The airline that is wanted, or else those that are not."""
    wanted: list[tuple[int, int]] = []
    avoided: list[tuple[int, int]] = []
    for match in sorted(message.find(_AIRLINE) + message.find(_AIRLINE_CODE), key=re.Match.start):
        joint = _AND.match(message.text, avoided[-1][1]) if avoided else None
        if joint and joint.end() == match.start():
            avoided.append(match.span())
        elif _is_airline(message, match):
            ruled_out = is_ruled_out(message, match.start())
            (avoided if ruled_out else wanted).append(match.span())
    message.claim(wanted + avoided)
    if len(wanted) > 1 and message.text[wanted[-2][1] : wanted[-1][0]] in (" or ", "/"):
        # A request holds one airline, and keeping either would hide the other's flights.
        return {}
    if wanted:
        return {"airline": message.quote(wanted[-1])}
    return {
        "airline": message.take_last(ANY_AIRLINE),
        "avoided_airlines": tuple(map(message.quote, avoided)),
    }


def _is_airline(message: Message, match: re.Match[str]) -> bool:
    """Alaska and Qatar are places, and Porter a surname, unless the words around say otherwise."""
    name, after = match[0], message.after(match.end())
    before = message.before(match.start())
    if match.re is _AIRLINE_CODE:
        return before.endswith(("on ", "with ", "fly ", "prefer ", "not ", "avoid "))
    if match["suffix"] or "air" in name:
        return True
    if _NOT_AN_AIRLINE.match(after) or before.endswith("santa "):
        return False
    if is_area(name) and ASKS_FOR_PLAN.search(message.text):
        return before.endswith(("on ", "fly ", "flying ")) and "cities" not in message.text
    if _BY_AIRLINE.search(before) or _AIRLINE_AFTER.match(after):
        return True
    if RULED_OUT.search(before) and not is_area(name):
        return True
    if name in ("united", "delta", "american", "southwest"):
        return True
    return len(name) > 6 and name not in EVERYDAY_WORDS and name_prominence(name) is None


def find_preferences(message: Message) -> dict[str, Any]:
    return {
        "round_trip": _last(message, _ROUND_TRIP, prefer_first_rule=True),
        "cabin": _last(message, _CABINS),
        "nonstop": _last(message, _NONSTOP),
        "any_airport": message.take_last(_ANY_AIRPORT),
        "reversed_route": message.take_last(_REVERSED),
    }


def find_refinement(message: Message) -> Stated[Refinement] | None:
    return _last(message, _REFINEMENTS)


def find_services(message: Message) -> dict[str, Any]:
    """Whether a flight and a hotel are wanted. Each is None if the message does not say."""
    flight = hotel = None
    if quote := message.take_last(_NO_FLIGHT):
        flight = Stated[bool](quote=quote, value=False)
    if quote := message.take_last(NO_HOTEL):
        hotel = Stated[bool](quote=quote, value=False)
    only_flight, only_hotel = message.take_last(_ONLY_FLIGHT), message.take_last(_ONLY_HOTEL)
    plus_hotel = message.take_last(_PLUS_HOTEL)
    if not hotel and (quote := only_hotel or plus_hotel or message.take_last(_WANTS_HOTEL)):
        hotel = Stated[bool](quote=quote, value=True)
    if not flight and (quote := only_flight or _flight_words(message, hotel) or plus_hotel):
        flight = Stated[bool](quote=quote, value=True)
    if only_flight and not hotel:
        hotel = Stated[bool](quote=only_flight, value=False)
    if only_hotel and not flight:
        flight = Stated[bool](quote=only_hotel, value=False)
    return {"flight": flight, "hotel": hotel}


def _flight_words(message: Message, hotel: Stated[bool] | None) -> str | None:
    matches = message.take(_WANTS_FLIGHT)
    if hotel:
        # "A hotel near the airport, as my flight lands late" asks for no flight.
        matches = [
            match for match in matches if not _OWN_FLIGHT.search(message.before(match.start()))
        ]
    else:
        matches += message.take(_TICKET)
    return message.quote(matches[0].span()) if matches else None


def find_stay(message: Message) -> str | None:
    match = _STAY.search(message.text)
    return message.quote(match.span()) if match else None


def _last(
    message: Message, rules: dict[re.Pattern[str], T], *, prefer_first_rule: bool = False
) -> Stated[T] | None:
    found: list[tuple[tuple[int, int], T]] = []
    for rule, value in rules.items():
        matches = [
            match for match in message.take(rule) if not is_ruled_out(message, match.start())
        ]
        if not (found and prefer_first_rule):
            found += [(match.span(), value) for match in matches]
    if not found:
        return None
    span, value = max(found, key=lambda pair: pair[0])
    return Stated(quote=message.quote(span), value=value)
