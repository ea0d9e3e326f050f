"""The name of one particular hotel. Its words are claimed first, so none is read as a place."""

import re

from travelagent.assistant.grammar.dates import MONTH_NAME
from travelagent.assistant.grammar.message import Message, Span, ending, pattern
from travelagent.assistant.grammar.vocabulary import EVERYDAY_WORDS, is_ruled_out
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import look_up

_MAX_WORDS = 8
_WORD = re.compile(r"[^\W_][\w'-]*|&")
_KIND = pattern("hotel|inn|lodge|resort|suites|motel|hostel|guesthouse|house|palace|residence")
# These mark a name even in lower case, unlike "the same hotel" and "the white house".
_PLAIN_KINDS = ("inn", "lodge", "resort", "suites")
_CHAIN = pattern("""hilton|marriott|hyatt|sheraton|westin|novotel|ibis|radisson|sofitel|fairmont|
    ritz|kimpton|intercontinental|doubletree|wyndham|ramada|travelodge|mercure|aloft|waldorf|
    citizenm|best western|four seasons|crowne plaza""")
_JOIN = pattern("by|and|&|of|de|du|la|le|del")
# A name never begins with a `_VERB`, and never contains a `_STOP`.
_VERB = pattern("book|reserve|find|get|need|want|try|take|the|hi|hello|yes|no|ok|okay")
_STOP = pattern(rf"""in|on|at|from|for|to|with|near|please|if|but|so|i|i'[a-z]+|we|a|an|any|some|
    that|this|next|which|starting|check[a-z-]*|arriving|tomorrow|today|tonight|until|instead|is|my|
    rules?|our|[a-z]{{3,6}}(?<!holi)day|\d.*|{MONTH_NAME}""")
_LEAD_INS = ("at ", "the ", "called ", "named ", "is ", ": ")
_INTRODUCED = ending("""(?:stay|staying|rooms?|suite|hotel|reservations?|nights?|book|vacanc[a-z]+|
    (?:me|us) (?:up|in))(?: [a-z]+)? at(?: the)?|hotel(?: called| named| name is|(?: name)?:)
    (?: the)?""")
_SUGGESTED = ending("(?:book|reserve)(?: me| us)? the|(?:hotel|stay|room|nights?)[^.]{0,50} at the")
_SOME_LODGINGS = pattern("""(?:place|accomm?odation|lodging|propert(?:y|ie)|establishment|location|
    venue|rental|listing|home|apartment)s?|[a-z]*friendly|entire|pets?|smok[a-z]+""")
ANY_HOTEL = pattern("(?:any|other|another|different) hotels?")
_NOT_LODGING = pattern("flights?|air[a-z]*|one|office|cent(?:er|re)|conference|station|option|trip")


def find_hotel_name(message: Message) -> str | None:
    words = [Span(*match.span()) for match in _WORD.finditer(message.free)]
    names: list[Span] = []
    for index, word in enumerate(words):
        if names and word.start < names[-1].end:
            continue
        span = _candidate(message, words[index : index + _MAX_WORDS])
        if span and _is_hotel(message, span):
            names.append(span)
    message.claim(names)
    if wanted := [name for name in names if not is_ruled_out(message, name.start)]:
        return message.quote(wanted[-1])
    match = ANY_HOTEL.search(message.text)
    return message.quote(match.span()) if match else None


def _candidate(message: Message, words: list[Span]) -> Span | None:
    """The longest run of these words, starting at the first, that could be one name."""
    text, start = message.text, words[0].start
    capitals = message.typed[start].isupper() or text[start].isdigit()
    if not (capitals or text.endswith(_LEAD_INS, 0, start) or _CHAIN.match(text, start)):
        return None
    if _VERB.fullmatch(text[start : words[0].end]):
        return None
    end = previous_end = start
    for word in words:
        spelling = text[word.start : word.end]
        # "A room at 45 Park Lane".
        is_number = word.start == start and spelling.isdigit() and text.endswith("at ", 0, start)
        if text[previous_end : word.start] not in ("", " "):
            break
        if _STOP.fullmatch(spelling) and not is_number:
            break
        if not (capitals and _JOIN.fullmatch(spelling)):
            if spelling == "and" or (capitals and message.typed[word.start].islower()):
                break
            end = word.end
        previous_end = word.end
    return Span(start, end) if end > start and not text[start:end].isdigit() else None


def _is_hotel(message: Message, span: Span) -> bool:
    name, before = message.text[span.start : span.end], message.before(span.start)
    if _CHAIN.search(name):
        return not look_up(name, respell=False) and not _NOT_LODGING.match(name.split()[-1])
    kinds = _KIND.findall(name)
    own = _KIND.sub(" ", name).strip(" -")
    capital = message.typed[span.start].isupper() and not message.typed.isupper()
    titled = capital and before.endswith("the ")
    introduced = bool(_INTRODUCED.search(before))
    if not own or not (kinds or introduced or (titled and _SUGGESTED.search(before))):
        return False
    # "The Park Hotel" is a name; "Cheap Hotel" and "stay at home" are not.
    words = re.split("[ -]+", own)
    if all(
        word in EVERYDAY_WORDS or (not capital and _SOME_LODGINGS.fullmatch(word)) for word in words
    ):
        return (titled and bool(kinds or introduced)) or (capital and kinds[-1:] == ["inn"])
    # "The Boston Hotel" is a name; "a Boston hotel" and "a room at Heathrow" name places.
    if set(kinds) <= {"hotel"} and (place := look_up(own, respell=False)):
        return titled and (bool(kinds) or place.prominence < BUSY)
    if not kinds:
        return not _NOT_LODGING.search(name + message.after(span.end)[:8]) or (
            introduced and capital
        )
    return introduced or capital or (before.endswith("the ") and name.endswith(_PLAIN_KINDS))
