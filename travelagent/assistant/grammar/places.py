"""Which words name places, and which of those is the origin and which the destination."""

import re
from dataclasses import dataclass

from travelagent.assistant.grammar.message import CLAIMED, Mark, Message, Span, ending
from travelagent.assistant.grammar.vocabulary import CORRECTION, EVERYDAY_WORDS, RULED_OUT
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import code_prominence, is_area, look_up, name_prominence

_MAX_WORDS = 6
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]{2,})?")
_INSIDE_NAME = (" ", "-", ".", ". ", "/", "'")
_ARROW = r"(?: ?(?:-+>?|=?>|→|/) ?| to )"
_CODE_PAIR = re.compile(rf"\b([A-Z]{{3}})(?:{_ARROW}| TO )([A-Z]{{3}})\b")
_TO_NEXT = re.compile(rf"{_ARROW}(?:the )?")
_AIRPORT_SUFFIX = re.compile(r" ?\((?:[a-z]{3}|any airport)\)|(?: international)? airport\b")
_AREA_SUFFIX = re.compile(r"(,? |,)([^\W\d_]+(?:\.[a-z]\b)?)( [^\W\d_]+)?( [^\W\d_]+)?")
# What may follow a name that is not followed by more of a sentence.
_NAME_ENDS = re.compile(
    rf"""$|[.,!?;:)\n]|[ ]?(?:{CLAIMED}|[-→>(\d])|
    [ ](?:on|to|from|for|in|at|with|and|or|next|this|please|instead|by|leaving|departing)\b""",
    re.VERBOSE,
)

_CITY_IS = (
    "(?: (?:city|airport|place|point|location))?(?: is| will be| would be| should be| to| as)?"
)
_THE = "(?: the)?(?: city of)?"
_TRAVEL = "flights?|fly|flying|tickets?|trip|travel|travell?ing|go|going|head(?:ing|ed)?|get(?: me| us)?|way"
# The words just before a place, and the role that they give it. The first to match decides.
_CUES = {
    "passing": ending("""via|through|(?:layover|stopover|stop|connect[a-z]*|change|changing) (?:in|at)|
        name is|name's|this is|i am|i'm|dear|hi|hello|hey|thanks|mr|mrs|ms|dr|with|ask|tell|cc"""),
    "further_stop": ending("(?:then|onwards?)(?: on)?(?: (?:go|fly|head|continue))?(?: to)?"),
    "homeward": ending("(?:back|return|returning|home) (?:to|in|into)"),
    "away": ending("(?:back|return|returning|home) from"),
    "origin": ending(rf"""(?:from|form|out of|ex|leav(?:e|es|ing)|depart(?:s|ing)?(?: at| in)?|
        (?:departure|departing|origin|source|starting){_CITY_IS}|start(?:ing)? (?:in|at)|
        (?:i am|i'm|we are|we're|currently|based|live|living) (?:in|at)){_THE}"""),
    "destination": ending(rf"""(?:to|into|towards?|visit(?:ing)?|reach(?:ing)?|
        (?:leav(?:e|ing)|depart(?:ing)?|bound|head(?:ing|ed)) for|
        (?:arriv(?:e|es|ing)|land(?:s|ing)?)(?: in| at)?|(?:destination|arrival){_CITY_IS}){_THE}"""),
    "location": ending(rf"(?:in|near|around|at|for){_THE}"),
}
# Where only a place makes sense, so that an unknown word is an unknown place.
_PLACE_ONLY = ending(
    rf"""from|out of|(?:{_TRAVEL}|{CLAIMED}) (?:to|into)|{CLAIMED} ?(?:->|→)|
    (?:hotels?|rooms?|stay|staying|{CLAIMED}) (?:in|near)|(?:destination|origin){_CITY_IS}"""
)
_CAPITAL_PLACE = ending("to|into|visit|visiting|make (?:it|that)|i meant|(?:no wait|actually),?")


@dataclass(frozen=True)
class _Mention:
    span: Span
    cue: str | None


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


def find_places(message: Message, codes: list[Span], *, expected: bool) -> dict[str, str]:
    """The quotation for each place field of a proposal."""
    known = _known(message, expected=expected)
    message.claim(known, Mark.PLACE)
    unknown = _unknown(message, expected=expected and not (known or codes))
    message.claim(unknown, Mark.PLACE)
    spans = sorted([*codes, *known, *unknown])
    return _assign(message, [_Mention(span, _cue(message, span.start)) for span in spans])


def _cue(message: Message, position: int) -> str | None:
    before = message.before(position)[-45:]
    if RULED_OUT.search(before) and not before.rstrip(" ").endswith(","):
        return "passing"
    return next((role for role, rule in _CUES.items() if rule.search(before)), None)


def _known(message: Message, *, expected: bool) -> list[Span]:
    words = [Span(*each.span()) for each in _WORD.finditer(message.free)]
    found: list[Span] = []
    for index, word in enumerate(words):
        if found and word.start < found[-1].end:
            continue
        for name in _names(message, words[index : index + _MAX_WORDS]):
            if (span := _accepted(message, name, expected=expected)) is not None:
                found.append(span)
                break
    return found


def _names(message: Message, words: list[Span]) -> list[Span]:
    """The runs of words that start with the first, the longest first."""
    runs = [words[0]]
    for word in words[1:]:
        if message.free[runs[-1].end : word.start] not in _INSIDE_NAME:
            break
        runs.append(Span(words[0].start, word.end))
    return runs[::-1]


def _accepted(message: Message, name: Span, *, expected: bool) -> Span | None:
    """The name with any state and airport after it, if it is a place here."""
    typed, text = message.quote(name), message.text[name.start : name.end]
    prominence = name_prominence(typed)
    is_code = len(text) == 3 and (typed.isupper() or prominence is None)
    if is_code and (as_code := code_prominence(typed.upper())) is not None:
        prominence = as_code
    if prominence is None or not _is_spelled_so(typed, text):
        return None
    span = _with_suffixes(message, name)
    everyday = all(word in EVERYDAY_WORDS for word in text.split())
    marked = typed[0].isupper() and not (message.typed.isupper() and everyday)
    if prominence >= BUSY and not everyday and (typed.isupper() or not is_code):
        return span
    if span != name and marked and not is_code:
        return span
    if everyday and not (marked or (prominence >= BUSY and text in ("nice", "split", "sea"))):
        return None
    if is_code and not typed.isupper() and prominence < BUSY:
        return None
    return (
        span
        if _stands_as_place(message, span, marked=marked, expected=expected, everyday=everyday)
        else None
    )


def _is_spelled_so(typed: str, text: str) -> bool:
    """Names are compared without their spaces, but "to ledo" is not Toledo."""
    first, _, rest = text.partition(" ")
    if not rest or first not in EVERYDAY_WORDS:
        return True
    cities = [each.city.lower() for each in look_up(typed, respell=False).places]
    return (
        any(city.startswith(first + " ") for city in cities)
        or len(first) > 3
        or first in ("new", "bay", "big")
    )


def _stands_as_place(
    message: Message, span: Span, *, marked: bool, expected: bool, everyday: bool
) -> bool:
    """Whether the words around a small town, a code or an everyday word show it to be a place."""
    before = message.free[max(0, span.start - 40) : span.start]
    ends = _NAME_ENDS.match(message.free, span.end)
    alone = not before and not message.free[span.end : span.end + 9].strip(".! ").removesuffix(
        "please"
    ).strip(", ")
    if alone:
        return expected or not everyday
    if _leads_route(message, span) and (not everyday or name_prominence(message.quote(span))):
        return not everyday or (name_prominence(message.quote(span)) or 0) >= BUSY
    if everyday:
        return bool(ends and (_PLACE_ONLY.search(before) or _follows_route(message, span)))
    if marked and not message.typed[: span.start].strip() and ends:
        return True
    cue = _cue(message, span.start)
    cued = cue not in (None, "passing") or bool(CORRECTION.search(before[-15:]))
    return (cued or _follows_route(message, span)) and bool(marked or ends)


def _leads_route(message: Message, span: Span) -> bool:
    """Whether "to Boston" follows."""
    arrow = _TO_NEXT.match(message.free, span.end)
    if not arrow:
        return False
    if message.free.startswith(Mark.PLACE, arrow.end()):
        return True
    words = _WORD.findall(message.free[arrow.end() : arrow.end() + 40])[:3]
    return any(_is_plain_place(" ".join(words[:count])) for count in range(1, len(words) + 1))


def _follows_route(message: Message, span: Span) -> bool:
    """Whether "Boston to" comes before."""
    lead = re.search(rf"(.*?){_ARROW}$", message.free[max(0, span.start - 40) : span.start])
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
    suffix = _AIRPORT_SUFFIX.match(message.free, end)
    if suffix and look_up(message.quote((name.start, suffix.end())), respell=False):
        end = suffix.end()
    return Span(name.start, end)


def _area_end(message: Message, name: Span) -> int:
    """Past the state or country of "Portland, Maine"."""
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
        if (
            "," in match[1]
            and look_up(area, respell=False).area
            and not is_area(message.quote(name))
        ):
            return end
    return name.end


def _unknown(message: Message, *, expected: bool) -> list[Span]:
    """Words that stand where a place must: misspelt, or not in the gazetteer."""
    words = [Span(*each.span()) for each in _WORD.finditer(message.free)]
    found: list[Span] = []
    for index, word in enumerate(words):
        if found and word.start < found[-1].end:
            continue
        runs = _names(message, words[index : index + 3])
        respelled = (run for run in runs if _is_misspelt(message, run, expected=expected))
        strange = (run for run in runs if _is_strange(message, run, expected=expected))
        if span := next(respelled, None) or next(strange, None):
            found.append(span)
    return found


def _is_misspelt(message: Message, span: Span, *, expected: bool) -> bool:
    words = message.text[span.start : span.end].split()
    if words[-1] in EVERYDAY_WORDS or (words[0] in EVERYDAY_WORDS and words[0] != "new"):
        return False
    if not look_up(message.quote(span)).respelled:
        return False
    marked = message.typed[span.start].isupper()
    return _stands_as_place(message, span, marked=marked, expected=expected, everyday=False)


def _is_strange(message: Message, span: Span, *, expected: bool) -> bool:
    words = re.split("[ -]", message.text[span.start : span.end])
    capital = message.typed[span.start].isupper() and not message.typed.isupper()
    everyday = [word in EVERYDAY_WORDS or "'" in word for word in words]
    if all(everyday) or len(words[0]) < 3 or (any(everyday) and not message.quote(span).istitle()):
        return False
    if everyday[0] and not message.typed[: span.start].strip():
        return False
    before = message.free[max(0, span.start - 40) : span.start]
    if not before and len(message.text) <= span.end + 1:
        return expected
    if _leads_route(message, span) and not words[-1].endswith(("ing", "ed")):
        return not before.strip() or before.endswith((", ", ": ", "from ")) or capital
    if not (capital or _NAME_ENDS.match(message.free, span.end)):
        return False
    return bool(_PLACE_ONLY.search(before) or (capital and _CAPITAL_PLACE.search(before)))


def _assign(message: Message, mentions: list[_Mention]) -> dict[str, str]:
    found: dict[str, Span] = {}
    previous: tuple[str, Span] | None = None
    for index, mention in enumerate(mentions):
        following = mentions[index + 1].span if index + 1 < len(mentions) else None
        role = _role(message, mention, previous, following)
        if role in ("place", "location") and role in found:
            role = "second_place" if role == "place" else role
        found[role] = mention.span
        previous = (role, mention.span) if role != "passing" else previous
    return {role: message.quote(span) for role, span in _settle(found).items()}


def _role(
    message: Message, mention: _Mention, previous: tuple[str, Span] | None, following: Span | None
) -> str:
    span, cue = mention.span, mention.cue
    gap = message.text[previous[1].end : span.start] if previous else ""
    if previous and previous[0] in ("destination", "further_stop") and _TO_NEXT.fullmatch(gap):
        return "further_stop"
    if cue == "further_stop" and not previous:
        return "place"
    leads = following and _TO_NEXT.fullmatch(message.text, span.end, following.start)
    if leads and cue in (None, "location"):
        return "origin"
    if cue or not previous:
        return cue or "place"
    if _TO_NEXT.fullmatch(gap) or (gap == " " and previous[0] == "origin"):
        return "destination"
    if len(gap) < 40 and CORRECTION.search(gap):
        return previous[0]
    if previous[0] == "destination" and gap in (" and ", " & "):
        return "further_stop"
    # "Toronto, Ontario, Canada": more about the place just named.
    return "passing" if gap in (", ", " (") and is_area(message.quote(span)) else "place"


def _settle(found: dict[str, Span]) -> dict[str, Span]:
    """A role that the words only suggest is taken if no place has it outright."""
    roles = {
        role: found[role] for role in ("origin", "destination", "further_stop") if role in found
    }
    for hint, role in (
        ("location", "destination"),
        ("away", "destination"),
        ("homeward", "origin"),
    ):
        if hint in found:
            roles.setdefault(role, found[hint])
    if "place" not in found:
        return roles
    if "second_place" in found and not roles:
        return {"origin": found["place"], "destination": found["second_place"]}
    if "destination" not in roles:
        roles["destination" if "origin" in roles else "place"] = found["place"]
    return roles
