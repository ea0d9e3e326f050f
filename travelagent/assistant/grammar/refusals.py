"""Whether a thing is wanted or refused. One mechanism serves places, days, airlines and hotels."""

from travelagent.assistant.grammar.text import CLAUSE, Text, first_with
from travelagent.assistant.grammar.tokens import Token

_TRANSPARENT = ("harmless",)
"""A negation reaches across these, as in "I don't want to be put on a red-eye"."""
_LISTED = {"place", "carried", "hotel_name", "date", "transport"}
"""Only after these does "and" go on refusing. "No car and breakfast" wants breakfast."""
_REACH = 8
_AFTERWARDS = (
    "_+{tag} (?! in|on|to|from|near) filler|is|i|want|please{{0,4}} unwanted",
    "_+{tag} filler|is|i|want|please{{0,3}} not want|please? (?= stop|comma|but / $)",
    "_+{tag} filler{{0,2}} is|already filler|is|already|i{{0,3}} arranged",
    "_+{tag} arranged (?= stop|comma|so / $)",
)
_BEFOREHAND = (
    "( tells|already / aux ) arranged my|the|a [ hotel|flight|car!own_room ]",
    "my own [ hotel!own_room ]",
)


def mark_refusals(text: Text, *tags: str) -> None:
    """Tags as `refused` what a negation stands before or after, and the rest of its list."""
    for pattern in _AFTERWARDS:
        for match in text.find(pattern.format(tag="|".join(tags))):
            text.tag(match.tokens[:1], refused=True)
            text.tag(match.tokens[1:], used=True, spent=True)
    for pattern in _BEFOREHAND if {"hotel", "flight", "car"} & {*tags} else ():
        text.mark(pattern, refused=True)
    previous = None
    for token in text.tagged(*tags):
        if is_negated(text, token) or (
            previous and _continues_refusal(text, previous, token, tags)
        ):
            text.tag([token], refused=True)
        previous = token


def is_negated(text: Text, token: Token) -> bool:
    """Two negations cancel out: "we cannot travel without our dog"."""
    negations = 0
    for earlier in text.before(token, (*CLAUSE, "spent"))[:_REACH]:
        if "not" in earlier:
            negations += 1
        elif not earlier.has(*_TRANSPARENT) or (
            earlier.has("background") and not earlier.has("to", "want", "filler", "go")
        ):
            break
        if earlier.has("i", "we_are", "nor") or ("hotel" in earlier and token.has("place", "date")):
            break
    return negations % 2 == 1


def _continues_refusal(text: Text, previous: Token, token: Token, tags: tuple[str, ...]) -> bool:
    """A comma joins a list only if "or" follows: "not United, Delta" asks for Delta."""
    gap = text.between(previous, token)
    joints = [joint for joint in gap if not joint.has("the", "a", "on", "via", "with", "of")]
    if "refused" not in previous or not joints or len(joints) > 2:
        return False
    following = text.after(token, ("stop",))[:4]
    if "comma" in joints[-1]:
        goes_on = first_with(following[:2], "or") or first_with(following[:2], *tags)
        return len(joints) == 1 and bool(goes_on and first_with(following, "or"))
    ends = not first_with(text.after(token)[:2], "is", "want", "please", "only")
    is_alike = bool(previous.tags.keys() & token.tags.keys() & _LISTED)
    return joints[-1].has("or") or (joints[-1].has("and") and ends and is_alike)
