"""The name of one particular hotel. Its words are claimed first, so none is read as a place."""

import re

from travelagent.assistant.grammar.message import Message, Span, ending, pattern
from travelagent.assistant.grammar.vocabulary import EVERYDAY_WORDS
from travelagent.domain.places import look_up

_MAX_WORDS = 8
_WORD = re.compile(r"[^\W_][\w'-]*|&")
_KINDS = frozenset(
    "hotel inn lodge resort suites motel hostel guesthouse house palace residence".split()
)
_CHAINS = frozenset(
    """hilton marriott hyatt sheraton westin novotel ibis radisson sofitel fairmont ritz kimpton
    intercontinental doubletree wyndham ramada travelodge mercure aloft waldorf citizenm""".split()
)
_INTRODUCED = ending("""(?:stay|staying|rooms?|suite|hotel|reservations?|nights?|book|vacanc[a-z]+|
    (?:me|us) (?:up|in))(?: [a-z]+)? at(?: the)?|hotel (?:called|named)(?: the)?|hotel(?: name)?(?: is|:)(?: the)?""")
_SUGGESTED = ending("(?:at|book|reserve)(?: me| us)? the")
_JOINS = frozenset(["by", "and", "&", "of", "de", "du", "la", "le", "del", "at"])
_STOPS = pattern("""in|on|from|for|to|with|near|please|if|but|so|i|i'[a-z]+|we|a|an|any|some|that|
    this|next|which|starting|check[a-z-]*|arriving|tomorrow|today|tonight|until|instead|is|my|our|
    (?:mon|tues|wednes|thurs|fri|satur|sun)day|\\d.*|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|
    apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?""")
_VERBS = frozenset("book reserve find get need want try take the hi hello yes no ok okay".split())


def find_hotel_name(message: Message) -> str | None:
    words = [Span(*each.span()) for each in _WORD.finditer(message.free)]
    names, index = [], 0
    while index < len(words):
        run = _name_at(message, words[index : index + _MAX_WORDS])
        if run:
            names.append(Span(run[0].start, run[-1].end))
        index += len(run) or 1
    message.claim(names)
    return message.quote(names[-1]) if names else None


def _name_at(message: Message, words: list[Span]) -> list[Span]:
    start = words[0].start
    first = message.text[start : words[0].end]
    capital = message.typed[start].isupper()
    follows_cue = message.text.endswith(("at ", "the ", "called ", "named ", "is ", ": "), 0, start)
    if not (capital or follows_cue or first in _CHAINS) or first in _VERBS:
        return []
    introduced = follows_cue and bool(_INTRODUCED.search(message.before(start)))
    run = _run(message, words, capitals=capital or first[0].isdigit())
    parts = [part for each in run for part in message.text[each.start : each.end].split("-")]
    own = [part for part in parts if part not in _KINDS | _JOINS]
    if not own:
        return []
    if _CHAINS & set(parts):
        return run if capital or first in _CHAINS or introduced else []
    # "A Boston hotel" and "a room at Heathrow" name places; "Cheap Hotel" names nothing.
    is_named = len(own) < len(parts) and bool(_KINDS & set(parts))
    proper = capital and message.text.endswith("the ", 0, start) and not message.typed.isupper()
    if all(part in EVERYDAY_WORDS for part in own) and not (proper and (is_named or introduced)):
        return []
    suggested = proper and bool(_SUGGESTED.search(message.before(start)))
    if not (introduced or (is_named and (capital or _SUGGESTED.search(message.before(start))))):
        return run if suggested and _is_lodging(message, run) else []
    place = look_up(" ".join(own), respell=False)
    generic = set(parts) & _KINDS <= {"hotel"}
    return (
        [] if place and generic and not (proper and (is_named or place.prominence < 0.03)) else run
    )


def _is_lodging(message: Message, run: list[Span]) -> bool:
    """Whether "at the Savoy" is where they stay, and not the venue or the airport."""
    name = message.quote((run[0].start, run[-1].end))
    lead = message.before(run[0].start)
    booking = re.search(r"\b(?:book|reserve|hotel|stay|room|nights?)\b", lead)
    following = message.after(run[-1].end)
    travel = re.search(
        r"(?i)\b(?:flights?|airport|air\w*|one|office|cent\w+)\b", name + following[:10]
    )
    return bool(booking) and not travel and not look_up(name, respell=False)


def _run(message: Message, words: list[Span], *, capitals: bool) -> list[Span]:
    """The words from the first that could all be one name."""
    run: list[Span] = []
    for word in words:
        text = message.text[word.start : word.end]
        if run and message.text[run[-1].end : word.start] != " ":
            break
        numbered = not run and text.isdigit() and message.text.endswith("at ", 0, word.start)
        if _STOPS.fullmatch(text) and not numbered:
            break
        fits = message.typed[word.start].isupper() if capitals else text not in ("and", "at")
        if not (fits or numbered or (capitals and text in _JOINS - {"at"})):
            break
        run.append(word)
    while run and message.text[run[-1].start : run[-1].end] in _JOINS:
        run.pop()
    return run
