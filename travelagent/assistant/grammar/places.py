"""Which words name places."""

import re
from collections.abc import Callable

from travelagent.assistant.grammar.message import CLAIMED, Mark, Message, Span, ending
from travelagent.assistant.grammar.route import ARROW, CITY_IS, TO_NEXT, cue_before
from travelagent.assistant.grammar.vocabulary import ASKS_FOR_PLAN, EVERYDAY_WORDS
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import (
    begins_name,
    code_prominence,
    find_region,
    is_area,
    look_up,
    name_prominence,
)

_MAX_WORDS = 6
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]{2,})?")
_TITLE = re.compile(r"(?<=[a-z,:-] )(?:Ste?\. )?[A-Z][a-z]+(?:(?: Ste?\.)? [A-Z][a-z]+)*")
_COMPOUND = re.compile(r"^[A-Za-z]-[a-z]|[a-z]-[a-z]$")
_NAME_GOES_ON = re.compile(" [A-Z][a-z]")
_INSIDE_NAME = (" ", "-", ".", ". ", "/", "'")
_CODE_PAIR = re.compile(rf"\b([A-Z]{{3}})(?:{ARROW}| TO )([A-Z]{{3}})\b")
_KIND_SUFFIX = re.compile(r" ?\((?:[a-z]{3}|any airport)\)|(?: international)? airport\b| state\b")
_STATE_OF = re.compile(r"\b(?:state|province) of $")
_AREA_SUFFIX = re.compile(r"(,? |,)([^\W\d_]+(?:\.[a-z]\b)?)( [^\W\d_]+)?( [^\W\d_]+)?")
# What may follow a place's name. Anything else suggests an ordinary word in a sentence.
_NAME_ENDS = re.compile(
    rf"""$|[.,!?;:)\n]|[ ]?(?:{CLAIMED}|[-→>(\d])|
    [ ](?:on|to|from|for|in|at|with|and|or|next|this|please|instead|by|leaving|departing|
    departure|arrival|destination|returning|between)\b""",
    re.VERBOSE,
)

_TRAVEL = """flights?|fly|flying|tickets?|trip|travel|travell?ing|go|going|head(?:ing|ed)?|
    get(?: me| us)?|way"""
# Where only a place makes sense, so that an unknown word is an unknown place.
_PLACE_ONLY = ending(
    rf"""from|out of|(?:{_TRAVEL}|{CLAIMED}) (?:to|into)|{CLAIMED} ?(?:->|→)|
    (?:hotels?|rooms?|stay|staying|{CLAIMED}) (?:in|near)|(?:destination|origin){CITY_IS}"""
)
_ROLES = (
    "origin",
    "someone's",
    "overland",
    "destination",
    "location",
    "hotel_place",
    "homeward",
    "away",
    "further_stop",
)
_ALSO_CITIES = ("nice", "split", "sea", "reading", "bath", "mobile")
_NAME = "([A-Z][a-z]+(?: [A-Z][a-z]+)?)"
_LISTED_AFTER = re.compile(rf"{_NAME},? and $")
_LISTED_BEFORE = re.compile(rf"(?:,|,? and|,? then) {_NAME}")
_CHANGING = ending("add|drop|remove|skip|without|instead of|followed by")
_THEN = re.compile(rf"{Mark.PLACE}(?:,? (?:on |for )?{CLAIMED}+)?,? (?:and )?then $")
_LEAVING = ending("(?:start|begin|originat)[a-z]* in|(?:leav|depart)(?:es|s|ing)|towards?|^drop")
_AND = re.compile(f"{Mark.PLACE},? and $")
_NOTHING_MORE = re.compile(r"(?:,? (?:please|thanks|instead|then))?[.!?]*$")
_DATE_NEXT = re.compile(rf",? (?:(?:(?:on|from|for) )?{Mark.DATE}|instead|with a hotel)")
_DETAILS_NEXT = re.compile(rf",? (?:(?:on|from|for|with an?) )?(?:{CLAIMED}|instead|hotel|flight)")
_CORRECTING = ending("no wait|actually|sorry|i meant?|make (?:it|that)|(?:what|how) about|try")
_CAPITAL_PLACE = ending(
    "to|into|visit|visiting|make (?:it|that)|i meant|no wait|actually|(?:what|how) about"
)


def claim_route_codes(message: Message) -> list[Span]:
    """Finds "AUS to SAT" before the dates do, which would read a Saturday."""
    spans = [
        Span(*match.span(group))
        for match in _CODE_PAIR.finditer(message.typed)
        if message.free[match.start()].isalpha()
        and all((code_prominence(code) or 0) >= BUSY for code in match.groups())
        for group in (1, 2)
    ]
    message.claim(spans, Mark.PLACE)
    return spans


def find_places(message: Message, codes: list[Span], *, expected: bool) -> list[Span]:
    """Places in the order written. If one is `expected`, any lone word is taken for a place."""
    known = _known(message, expected=expected)
    message.claim(known, Mark.PLACE)
    if len(known) < 2 and ASKS_FOR_PLAN.search(message.text):
        known += _capitalised(message)
    unknown = _unknown(message, expected=expected, only=not (known or codes))
    if sum(message.quote(span).istitle() for span in known) > 1:
        # Someone who capitalizes two places does not mean a place by "apart from museums".
        unknown = [span for span in unknown if not message.quote(span).islower()]
    message.claim(unknown, Mark.PLACE)
    return sorted([*codes, *known, *unknown])


def _known(message: Message, *, expected: bool) -> list[Span]:
    words = [Span(*match.span()) for match in _WORD.finditer(message.free)]
    found: list[Span] = []
    for index, word in enumerate(words):
        if found and word.start < found[-1].end:
            continue
        names = _runs(message, words[index : index + _MAX_WORDS], begins_name)
        accepted = (_accepted(message, name, expected=expected) for name in names)
        if span := next(filter(None, accepted), None):
            # Prefer a longer name, such as Charlotte Amalie, to the Charlotte that begins it.
            longer = (name for name in names if name.end > span.end and _is_name(message, name))
            found.append(next(longer, span))
    return found


def _is_name(message: Message, span: Span) -> bool:
    return message.quote(span).istitle() and name_prominence(message.quote(span)) is not None


def _is_compound(message: Message, span: Span) -> bool:
    """Whether the word is half of one like "Food-wise", which could pass for two towns."""
    around = message.typed[max(0, span.start - 2) : span.end + 2]
    return not message.typed.islower() and bool(_COMPOUND.search(around))


def _capitalised(message: Message) -> list[Span]:
    """Finds capitalized places with no cue, since a request for a plan must name two."""
    found = []
    for match in _TITLE.finditer(message.typed):
        if message.free[match.start()].isalpha() and name_prominence(match[0]) is not None:
            found.append(_with_suffixes(message, Span(*match.span())))
            message.claim(found[-1:], Mark.PLACE)
    return found


def _runs(message: Message, words: list[Span], can_go_on: Callable[[str], bool]) -> list[Span]:
    """The runs of words that start with the first, the longest first."""
    runs = [words[0]]
    for word in words[1:]:
        if message.free[runs[-1].end : word.start] not in _INSIDE_NAME:
            break
        if not can_go_on(message.quote(runs[-1])):
            break
        runs.append(Span(words[0].start, word.end))
    return runs[::-1]


def _accepted(message: Message, name: Span, *, expected: bool) -> Span | None:
    """The name with any state and airport after it, if it is a place here.

    A well-known name is a place anywhere. The less known it is, and the more like an ordinary
    word, the more the words around it must show that it is one.
    """
    typed, text = message.quote(name), message.text[name.start : name.end]
    prominence = name_prominence(typed)
    is_code = len(text) == 3 and (typed.isupper() or prominence is None)
    if is_code and (as_code := code_prominence(typed.upper())) is not None:
        prominence = as_code
    if prominence is None or (is_code and prominence < BUSY and not typed.isupper()):
        return None
    span = _with_suffixes(message, name)
    everyday = all(word in EVERYDAY_WORDS for word in text.split())
    capital = typed[0].isupper() and not (message.typed.isupper() and everyday)
    if prominence >= BUSY and not everyday and (typed.isupper() or not is_code):
        return span
    if _is_compound(message, name):
        return None
    if capital and not is_code and (span != name or (_is_titled(typed) and not everyday)):
        return span
    if not everyday:
        listed = capital and not is_code and _is_listed(message, span, expected=expected)
        return span if listed or _stands_as_place(message, span, capital=capital) else None
    if not (capital or text in _ALSO_CITIES):
        return None
    if _is_alone(message, span):
        return span if expected and (prominence >= BUSY or len(text) > 5) else None
    if _leads_route(message, span):
        known = prominence >= BUSY or (span.start == 0 and text in _ALSO_CITIES)
        known = known or _is_titled(typed)
        return span if known or _ends_place_cue(message, span) else None
    introduced = _ends_place_cue(message, span) or _follows_route(message, span)
    introduced = introduced or (prominence >= BUSY and cue_before(message, span.start) in _ROLES)
    stands_out = capital and message.typed[span.end : span.end + 2].islower()
    ends = _NAME_ENDS.match(message.free, span.end) or (stands_out and len(text) > 3)
    return span if introduced and ends else None


def _is_titled(name: str) -> bool:
    """Whether a name of several words has an airport, like "New Bern", unlike "Mary Esther"."""
    if " " not in name or not name.istitle():
        return False
    return look_up(name, respell=False).prominence >= BUSY / 8


def _stands_as_place(message: Message, span: Span, *, capital: bool) -> bool:
    if _is_alone(message, span) or _leads_route(message, span):
        return True
    ends = bool(_NAME_ENDS.match(message.free, span.end))
    lead = _lead(message, span)
    if _ends_place_cue(message, span) or _follows_route(message, span):
        return capital or ends
    if not lead or _CORRECTING.search(lead):
        # "Shelby, could you find me a flight?" addresses someone.
        return ends if lead else bool(_DETAILS_NEXT.match(message.free, span.end))
    cue = cue_before(message, span.start)
    # "To" also begins an infinitive, and "in" has many other uses.
    return cue in _ROLES and (capital or (ends and not lead.endswith((" to ", " in ", " for "))))


def _is_listed(message: Message, span: Span, *, expected: bool) -> bool:
    """Whether the name is in a list of cities, or follows a word such as "add" or "drop"."""
    before = message.before(span.start)
    if _CHANGING.search(before):
        return True
    earlier = _LISTED_AFTER.search(message.typed, max(0, span.start - 40), span.start)
    later = _LISTED_BEFORE.match(message.typed, span.end)
    names = [match[1] for match in (earlier, later) if match]
    return any(_is_plain_place(name) for name in names) or (expected and bool(names))


def _lead(message: Message, span: Span) -> str:
    return message.free[max(0, span.start - 40) : span.start]


def _is_alone(message: Message, span: Span) -> bool:
    return span.start == 0 and bool(_NOTHING_MORE.match(message.free, span.end))


def _is_dated(message: Message, span: Span) -> bool:
    return bool(_DATE_NEXT.match(message.free, span.end))


def _ends_place_cue(message: Message, span: Span) -> bool:
    return bool(_PLACE_ONLY.search(_lead(message, span)))


def _leads_route(message: Message, span: Span) -> bool:
    """Whether "to Boston" follows."""
    arrow = TO_NEXT.match(message.free, span.end)
    if not arrow:
        return False
    if message.free.startswith(Mark.PLACE, arrow.end()):
        return True
    words = _WORD.findall(message.free[arrow.end() : arrow.end() + 40])[:3]
    names = [" ".join(words[:count]) for count in range(1, len(words) + 1)]
    # Both ends may be misspelt.
    return any(map(_is_plain_place, names)) or any(map(_is_near_miss, names[:2]))


def _is_near_miss(text: str) -> bool:
    return not any(map(_is_everyday, text.split())) and look_up(text).respelled


def _follows_route(message: Message, span: Span) -> bool:
    """Whether "Boston to" comes before."""
    lead = re.search(rf"(.*?){ARROW}$", message.free[max(0, span.start - 40) : span.start])
    if not lead:
        return False
    words = _WORD.findall(lead[1])[-3:]
    return lead[1].endswith(Mark.PLACE) or any(
        _is_plain_place(" ".join(words[start:])) for start in range(len(words))
    )


def _is_plain_place(text: str) -> bool:
    if text in EVERYDAY_WORDS:
        return False
    return name_prominence(text) is not None or (code_prominence(text.upper()) or 0) >= BUSY


def _with_suffixes(message: Message, name: Span) -> Span:
    end = _area_end(message, name)
    suffix = _KIND_SUFFIX.match(message.free, end)
    if suffix and look_up(message.quote((name.start, suffix.end())), respell=False):
        end = suffix.end()
    prefix = _STATE_OF.search(message.free, max(0, name.start - 12), name.start)
    is_state = prefix and find_region(message.quote((name.start, end)))
    return Span(prefix.start() if prefix and is_state else name.start, end)


def _area_end(message: Message, name: Span) -> int:
    """Where the name ends, including any state or country, as in "Portland, Maine"."""
    match = _AREA_SUFFIX.match(message.free, name.end)
    if not match:
        return name.end
    for end in sorted({match.end(group) for group in (2, 3, 4)} - {-1}, reverse=True):
        area = message.quote((match.start(2), end))
        if not is_area(area):
            continue
        # "London on Monday" is not in Ontario, nor "Portland or Seattle" in Oregon.
        capitals = area.isupper() and not message.typed.isupper()
        closes = message.text[end : end + 1] in ("", ".", "?", "!", ",")
        if area.lower() in EVERYDAY_WORDS and not (capitals or (closes and "," in match[1])):
            continue
        if look_up(message.quote((name.start, end)), respell=False):
            return end
        # A Paris in Idaho is unknown, and must not become the one in France.
        follows_city = "," in match[1] and not is_area(message.quote(name))
        if follows_city and look_up(area, respell=False).area:
            return end
    return name.end


def _unknown(message: Message, *, expected: bool, only: bool) -> list[Span]:
    """Words that stand where a place must: misspelt, or not in the gazetteer.

    With `only`, the message names no other place, so that weaker signs are enough.
    """
    words = [Span(*match.span()) for match in _WORD.finditer(message.free)]
    found: list[Span] = []
    for index, word in enumerate(words):
        if found and word.start < found[-1].end:
            continue
        if (typed := message.quote(word)) in EVERYDAY_WORDS and typed != "new":
            continue
        if _is_compound(message, word):
            continue
        runs = _runs(message, words[index : index + 3], lambda _: True)
        respelled = (run for run in runs if _is_misspelt(message, run))
        strange = (run for run in runs if _is_strange(message, run, expected=expected, only=only))
        if span := next(respelled, None) or next(strange, None):
            found.append(span)
    return found


def _is_misspelt(message: Message, span: Span) -> bool:
    words = message.text[span.start : span.end].split()
    if words[-1] in EVERYDAY_WORDS or (words[0] in EVERYDAY_WORDS and words[0] != "new"):
        return False
    capital = message.typed[span.start].isupper()
    # "Indian Wells" is not a misspelling of India.
    if _NAME_GOES_ON.match(message.typed, span.end) and message.free[span.end + 1].isalpha():
        return False
    if not _stands_as_place(message, span, capital=capital):
        return False
    return look_up(message.quote(span)).respelled


def _is_strange(message: Message, span: Span, *, expected: bool, only: bool) -> bool:
    words = re.split("[ -]", message.text[span.start : span.end])
    typed, lead = message.quote(span), _lead(message, span)
    capital = typed[0].isupper() and not message.typed.isupper()
    everyday = [_is_everyday(word) for word in words]
    if all(everyday) or len(typed) < 3 or (any(everyday) and not (typed.istitle() and lead)):
        return False
    if _is_alone(message, span):
        return expected
    if words[0].endswith(("ing", "ed", "ly")) and not (capital and lead):
        return False
    if _leads_route(message, span):
        return not lead or lead.endswith((", ", ": ", "from ")) or capital
    if not lead:
        return only and _is_dated(message, span)
    if not (capital or _NAME_ENDS.match(message.free, span.end)):
        return False
    if capital and (_THEN.search(lead) or _LEAVING.search(lead)):
        return True
    if capital and _AND.search(lead) and _is_dated(message, span):
        return True
    only = only or bool(ASKS_FOR_PLAN.search(message.text) and lead.endswith("visiting "))
    return _ends_place_cue(message, span) or bool(capital and only and _CAPITAL_PLACE.search(lead))


def _is_everyday(word: str) -> bool:
    stems = (word.removesuffix(suffix) for suffix in ("s", "d", "ed", "ing", "ly"))
    return "'" in word or word in EVERYDAY_WORDS or any(stem in EVERYDAY_WORDS for stem in stems)
