"""Accounts for every word: what no wish used is shown, unless it is known to be harmless.

Harmless are the words that a language lists as such, the trip's purpose, and narration: a clause
that gives a reason or tells of something, asks for nothing, and names no known need.
"""

from collections.abc import Iterator

from travelagent.assistant.grammar.text import CLAUSE, Text, first_with
from travelagent.assistant.grammar.tokens import Token

MAX_WORDS = 12
_MAX_LETTERS = 120
_MOSTLY = 0.7
_LEAD_IN = ("please", "sign", "also", "with", "i", "want", "favour", "is", "correction", "to")
_LAST_WORDS = ("background", "hotel", "flight", "self", "food", "fine")
_ASKS = (
    "want",
    "please",
    "favour",
    "prefer",
    "should",
    "need",
    "carrying",
    "search",
    "tell_me",
    "ensure",
)
_IN_CLAUSE = f"_!{'|'.join(CLAUSE)}"
_NARRATION = (
    "because [ _ ]",
    "as [ i|it|the|my|that|third ]",
    "as [ unknown|background ] aux|filler|is",
    f"[ _ ] {_IN_CLAUSE}{{0,12}} comma? so",
    "[ ( third / tells!unknown / tells (?! unknown|counted) ) ]",
    "_!the|a|with|sign [ tells ]",
    "[ i ] (?! filler|is|a{0,3} unknown ( sign|and / $ ))",
    f"[ the|my|a|someone|it|that|capital+unknown ] {_IN_CLAUSE}{{0,4}} is",
)
"""Signs that a clause tells of something."""
_WORDS = "unknown|background|venue|dash!used|need|place|private"
_PURPOSE = (
    f"""{_WORDS}{{0,3}} occasion!used{{1,2}} (?! upper+word)
        ( of|with|at the|my|a? {_WORDS}{{1,3}} )?""",
    f"""place|date|trip|there|venue for [ the|a|my? {_WORDS}!lower{{0,1}} {_WORDS}{{1,3}} ] (
        sign|and|from|on|in|date|go|i / $ )""",
    f"visit|meet|attend the|a|my? [ {_WORDS}{{1,3}} ]",
    f"the|a|my [ {_WORDS}{{1,2}} ( at|of the? {_WORDS}{{1,2}} )? ] in|at place",
    # What a message opens with, before it names any place or day: "Harvest trials. Fargo to …".
    f"""^ used|sign{{0,3}} [ the|a|my? {_WORDS} ( of|for|in|at|on|the{{0,2}} {_WORDS} ){{0,4}} ]
        ( stop|comma|colon|pause / in|at|for place )""",
)


def mark_narration(text: Text) -> None:
    signs = {match.tokens[0] for pattern in _NARRATION for match in text.find(pattern)}
    for clause in text.split(CLAUSE):
        told = _told_part(clause, signs) if signs.intersection(clause) else []
        is_reason = bool(told) and "as" in told[0]
        if is_reason or not (first_with(told, *_ASKS) or _is_a_rule(told)):
            text.tag(told, narrated=True)
    text.mark(f"( ^ / sign ) my|the [ {_WORDS}{{1,3}} ] want|should|is|fly|go", narrated=True)
    text.mark(f"[ for the|my {_WORDS}{{1,3}} ] ( sign / $ )", narrated=True)
    text.mark("[ capital+unknown ] ( joining / is? go also )", need=True)
    text.mark("for my [ ( companion / upper+background ) ] (?! occasion|background)", need=True)
    # People's names, and who it is that pays, allows or asks for a wish.
    text.mark("on_behalf|person|companion|someone comma? [ capital+unknown{1,3} ]", narrated=True)
    text.mark("( ^ / sign ) [ capital+unknown{1,2} ] want|should|aux|fly|go", narrated=True)
    text.mark(
        f"( ^ / sign ) my|the [ {_WORDS}{{2,4}} ] a? cabin|hotel|money|at_most", narrated=True
    )
    text.mark("( ^ / newline ) [ ( header colon / quoted ) _!newline{1,40} ]", narrated=True)


def _told_part(clause: list[Token], signs: set[Token]) -> list[Token]:
    """Of "a hybrid if they have one", only the condition tells of anything."""
    first = next(index for index, token in enumerate(clause) if token in signs)
    joints = [index for index in range(1, first + 1) if clause[index].has("if", "as", "that")]
    return clause[joints[0] :] if joints and "because" not in clause[0] else clause


def _is_a_rule(clause: list[Token]) -> bool:
    """As in "they can't be on the same plane": a ban that no wish has taken up."""
    things = first_with(clause, "flight", "fly", "cancel", "book", "ticket", "airport", "seat_word")
    is_open = not first_with(clause, "used", "because", "tells")
    return bool(
        things
        and is_open
        and first_with(clause, "not")
        and first_with(clause, "background", "unknown")
    )


def _mark_signature(text: Text) -> None:
    """Lines of names and titles that follow all that the message asks for."""
    for line in reversed(list(text.split(("newline",)))[1:]):
        words = [token for token in line if "word" in token]
        is_named = 2 * sum("capital" in word for word in words) > len(words)
        if first_with(line, "used", *_ASKS) or not (is_named or first_with(line, "narrated")):
            return
        text.tag(line, narrated=True)


def take_purpose(text: Text) -> str | None:
    """The words that say what the trip is for, which become the appointment's title."""
    titles = []
    for pattern in _PURPOSE:
        for match in text.find(pattern):
            tokens = match.tokens[1:] if "dash" in match.tokens[0] else match.tokens
            if not first_with(text.around(tokens[0]), "need"):
                titles += [text.words(tokens)] if first_with(tokens, "unknown", "occasion") else []
                text.use(*tokens)
    return ", ".join(dict.fromkeys(titles))[:_MAX_LETTERS] or None


def unused_words(text: Text) -> tuple[str, ...]:
    """Short pieces of the message, each of which has a word that may matter."""
    _mark_signature(text)
    for clause in text.split(CLAUSE):
        text.tag(
            [word for word in clause if "background" in word and _is_a_rule(clause)], need=True
        )
    pieces = (piece for clause in text.split(CLAUSE) for piece in _pieces(text, clause))
    return tuple(dict.fromkeys(pieces))


def in_pieces(words: str) -> list[str]:
    split = words.split()
    starts = range(0, len(split), MAX_WORDS)
    return [" ".join(split[start : start + MAX_WORDS])[:_MAX_LETTERS] for start in starts]


def is_unreadable(text: Text) -> bool:
    """Whether it is a sentence in none of the languages: hardly any of its words is known."""
    words = [token for token in text.tokens if not token.has("sign", "digits")]
    unknown = [token for token in words if "unknown" in token and "used" not in token]
    known, strange = (sum(token.end - token.start for token in part) for part in (words, unknown))
    is_sentence = len(unknown) > 3 or (strange > 8 and not first_with(words, "lower", "capital"))
    return is_sentence and strange > _MOSTLY * known


def _matters(token: Token) -> bool:
    if "used" in token or "private" in token:
        return False
    return "need" in token or not token.has("harmless", "narrated")


def _pieces(text: Text, clause: list[Token]) -> Iterator[str]:
    stretch: list[Token] = []
    for token in (*clause, None):
        if token and ("used" not in token or "harmless" in token) and "private" not in token:
            stretch.append(token)
            continue
        if any(map(_matters, stretch)):
            yield from _shortened(text, _trimmed(stretch))
        stretch = []


def _trimmed(stretch: list[Token]) -> list[Token]:
    while not _matters(stretch[0]) and stretch[0].has(*_LEAD_IN) and "not" not in stretch[0]:
        stretch = stretch[1:]
    while not _matters(stretch[-1]) and not stretch[-1].has(*_LAST_WORDS):
        stretch = stretch[:-1]
    return stretch


def _shortened(text: Text, stretch: list[Token]) -> Iterator[str]:
    while any(map(_matters, stretch)):
        first = next(index for index, token in enumerate(stretch) if _matters(token))
        if len(text.words(stretch).split()) > MAX_WORDS:
            stretch = stretch[max(0, first - 3) :]
        size = min(len(stretch), 2 * MAX_WORDS)
        while size > 1 and len(text.words(stretch[:size]).split()) > MAX_WORDS:
            size -= 1
        yield text.words(stretch[:size])[:_MAX_LETTERS]
        stretch = stretch[size:]
