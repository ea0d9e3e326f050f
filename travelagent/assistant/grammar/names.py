"""Finds the words that could name a place or an airline. Later rules decide whether they do."""

from collections.abc import Iterator

from travelagent.assistant.grammar.text import Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.languages import Tags
from travelagent.domain.airlines import find_airline, longest_airline
from travelagent.domain.gazetteer import BUSY
from travelagent.domain.places import code_prominence, is_area, longest_name

_MOST_WORDS = 6


def mark_names(text: Text) -> None:
    """Tags `name`, `code`, `area` and `carrier`, and mends the spelling of what is none of them."""
    runs: list[tuple[list[Token], Tags]] = []
    for token in text.tagged("word"):
        if runs and token.start < runs[-1][0][-1].end:
            continue
        words = list(_words_from(text, token))
        if run := _longest(text, words):
            runs.append(run)
        else:
            text.tag([token], **_of_one_word(text, token))
    text.join(runs)
    # In "AUS to SAT" and "MAD-LIS", neither is a weekday or a currency.
    for match in text.find("code+upper+busy arrow|to code+upper+busy"):
        text.untag(match.tokens[::2], "weekday", "month", "currency", "harmless", "everyday")
        text.tag(match.tokens[::2], unknown=True)


def _words_from(text: Text, first: Token) -> Iterator[Token]:
    yield first
    previous = first
    for token in text.tokens[first.index + 1 : first.index + _MOST_WORDS]:
        inside = token.has("dash", "slash") or ("dot" in token and len(previous.text) < 4)
        if "word" in token:
            yield token
        elif not (inside and "glued" in token):
            return
        previous = token


def _longest(text: Text, words: list[Token]) -> tuple[list[Token], Tags] | None:
    """A name of several words, unless all are everyday words in lower case: "the valley"."""
    spelling = [word.text for word in words]
    place, airline = longest_name(spelling), longest_airline(spelling)
    length = max(found.length if found else 0 for found in (place, airline))
    run = words[:length]
    if length < 2:
        return None
    if airline and airline.length == length:
        return run, {"word": True, "carrier": airline.codes, "sure_carrier": True}
    is_named = any("unknown" in word for word in run) or all("lower" not in word for word in run)
    if (
        place
        and (is_named or place.prominence >= BUSY)
        and not any(map(_is_particle, (run[0], run[-1])))
    ):
        tags = _of_place(place.prominence, everyday=not is_named) | {"word": True}
        if is_named and "capital" in run[-1] and place.prominence >= BUSY / 8:
            tags["famous"] = True
        return run, tags | _area(text.words(run)) | ({"unknown": True} if is_named else {})
    return None


def _is_particle(word: Token) -> bool:
    return word.has("to", "from", "in", "on", "at", "and") and "capital" not in word


def _of_one_word(text: Text, token: Token) -> Tags:
    typed, known = text.quote(token), "unknown" not in token
    is_initials = "upper" in token and "capital" in token and len(typed) == 2
    tags = _area(typed) if "lower" not in token or len(typed) > 3 else {}
    if place := longest_name([token.text]):
        tags |= _of_place(
            place.prominence, everyday=known or (place.everyday_word and not is_initials)
        )
    if len(typed) == 3 and typed.isascii() and (rank := code_prominence(typed.upper())) is not None:
        is_code = "upper" in token or not known
        tags |= {"code": True, "busy": True} if is_code and rank >= BUSY else {}
        tags |= {"code": True} if "upper" in token else {}
    if airline := longest_airline([token.text]):
        tags["carrier"] = airline.codes
        if not (airline.everyday_word or known or tags.keys() & {"famous", "area"}):
            tags["sure_carrier"] = True
    elif len(typed) == 2 and ("upper" in token or not known) and (code := find_airline(typed)):
        tags |= {"carrier": (code,), "carrier_code": True}
    if not (
        known or tags.keys() & {"busy", "carrier"} or ("name" in tags and "capital" in token)
    ) and (meant := text.language.misspelt(token.text)):
        if "month" in meant and not first_with(text.around(token), "digits"):
            return tags
        text.untag([token], "unknown")
        return meant
    return tags


def _of_place(prominence: float, *, everyday: bool) -> Tags:
    tags: Tags = {"name": True}
    if prominence >= BUSY:
        tags["busy"] = True
    if everyday:
        tags["everyday"] = True
    elif prominence >= BUSY:
        tags["famous"] = True
    return tags


def _area(words: str) -> Tags:
    return {"area": True} if is_area(words) else {}
