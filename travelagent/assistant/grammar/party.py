"""How many people travel: "3 tickets", "two adults and a child", "my wife and I"."""

from travelagent.assistant.grammar.refusals import is_negated
from travelagent.assistant.grammar.text import Match, Text, first_with
from travelagent.assistant.grammar.tokens import Token

_KINDS = "cabin|class|flight|more|round_trip|nonstop|refundable|carrier|kind_of|total|dash{0,4}"
_ENDS = """( sign!dash|slash|colon /
    in|on|at|to|from|for|and|with|please|only|total|but|so|i|is|go|fly|leave|start|date|instead|correction|that
    / $ )"""
_HEADS = f"my|the? num|a? {_KINDS} person|companion{{1,2}}"
_TOTALS = (
    "[ group is|of|colon|made_up{0,3} num ] (?! dash? unit|person|hotel|city)",
    "[ num total ] (?! unit|person|currency)",
    "( ^ / stop ) [ num+many of_us ]",
    "num+many of_us (?! is (?! go|leave|fly|back)) / of_us+leading num",
    "[ num dash person ] (?! hotel)",
    f"num {_KINDS} ticket|seat_word",
    "[ person|ticket is|colon|to{1,2} num ] (?! unit|month)",
)
_ALONG = ("with", "bringing", "plus", "take")
_LIST = f"""( self and|comma|with{{1,2}} )? {_HEADS} ( ( and|comma|with{{1,2}} / go with / (?= num)
    ) {_HEADS} )* ( comma? and self|i )?"""
_IMPLIED = (
    "self plus num",
    f"[ we_are only? num ] {_ENDS}",
    "party (?! and|plus companion)",
    "num couples",
    f"( ^ / _!tells ) [ for only? num ] {_ENDS}",
    f"num {_KINDS} flight / num is? go|fly|stay",
    "[ num+many background|unknown? trade|group ]",
    "[ want|correction num ] ( please|stop|comma / $ )",
)
_ANSWER = f"^ only? [ num ] {_ENDS}"


def read_party(text: Text, *, expected: bool) -> int | None:
    """The most explicit statement wins, and of two alike the later one."""
    text.tag((token for token in text.tagged("num") if token["num"] > 1), many=True)
    nouns = (word for word in text.tagged("unknown", "background") if "lower" in word)
    text.tag(
        (word for word in nouns if word.text.endswith(text.language.people_endings)), trade=True
    )
    text.mark("self and|plus [ capital+unknown!carrier ]", companion=True)
    size = _stated(text, _TOTALS)
    heads, is_whole = _heads(text)
    if size is None and not is_whole:
        size = _stated(text, (*_IMPLIED, *([_ANSWER] if expected else [])))
    return heads if size is None else size


def read_rooms(text: Text) -> int | None:
    """Each traveler gets a room, so several rooms are as many people."""
    matches = text.find("[ num ] kind_of|background? hotel+counted")
    text.use(*(match.tokens[0] for match in matches))
    return next((match["num"] for match in matches if match["num"] > 1), None)


def _stated(text: Text, patterns: tuple[str, ...]) -> int | None:
    for pattern in patterns:
        matches = [match for match in text.find(pattern) if not is_negated(text, match.tokens[0])]
        if matches:
            sizes = [match.get("party", match.get("num")) for match in matches]
            for match in matches:
                _use(text, match)
            last = matches[-1]
            size: int = sizes[-1]
            return size * (2 if "couples" in last else 1) + ("self" in last)
    return None


def _heads(text: Text) -> tuple[int | None, bool]:
    """Adds up a list of people. It is not the whole party if it names only companions."""
    found: dict[bool, int] = {}
    for match in text.find(_LIST):
        counts, first = _counts(match.tokens), match.tokens[0]
        lead = text.before(first)
        if not counts or is_negated(text, first) or first_with(lead[:2], "visit", "stay", "meet"):
            continue
        rest = text.after(match.tokens[-1])
        noun = first_with(match.tokens, "person", "companion") or first
        is_brought = "companion" in noun and first_with(lead[:2], *_ALONG)
        joins = is_brought or first_with(rest[:3], "joining")
        is_related = first_with(match.tokens, "my", "companion")
        speaker = bool(
            first_with(match.tokens, "self")
            or (is_related and "i" in match.tokens[-1])
            or (joins and "companion" in noun)
        )
        if first_with(rest[:1], "tells") and not (speaker or first_with(lead[:1], "for")):
            continue  # "Two colleagues recommended it".
        is_exclusive = first_with(lead[:1], "for") and first_with(rest[:1], "only")
        if not (speaker or is_exclusive or len(counts) > 1 or first_with(match.tokens, "num")):
            continue
        # "5 people, 3 adults and 2 children" breaks the five down.
        is_breakdown = len(counts) > 2 and counts[0] == sum(counts[1:])
        total = counts[0] if is_breakdown else sum(counts)
        found[bool(first_with(match.tokens, "self")) or not joins] = total + speaker
        _use(text, match)
    return found.get(True, found.get(False)), True in found


def _counts(tokens: list[Token]) -> list[int]:
    """Empty if one of them is uncounted, as "colleagues" are."""
    counts, count = [], None
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.has("num", "a"):
            count = token.tags.get("num", 1)
        elif token.has("person", "companion") and not (
            previous and previous.has("person", "companion")
        ):
            if (
                count is None
                and token.text.endswith(("s", "people", "children"))
                and token.text != "boss"
            ):
                return []
            counts.append(1 if count is None else count)
            count = None
    return counts


def _use(text: Text, match: Match) -> None:
    text.untag(match.tokens, "num", "day", "hour", "amount")
    others = ("cabin", "carrier", "refundable", "need")
    text.use(*(token for token in match.tokens if not token.has(*others)))
