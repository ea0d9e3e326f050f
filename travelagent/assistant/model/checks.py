"""Checks each value of a model's against its words, as far as code can.

The grammar has tagged the message's tokens, so it often knows what the words must mean. Where it
does not, the digits must still agree, and the gazetteer must know the place by that name.
"""

import re
from collections.abc import Iterable
from datetime import time
from decimal import Decimal

from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.model.form import BudgetEntry, DayEntry, PlaceEntry, WishEntry
from travelagent.assistant.proposal import Day
from travelagent.domain.airlines import airline_name
from travelagent.domain.places import can_name, find_city, look_up

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MOST_WORDS = 6
_SCALES = (1, 100, 1000, 100_000, 1_000_000)


def name_of_place(entry: PlaceEntry, tokens: list[Token]) -> tuple[str, bool]:
    """A name for the gazetteer, and whether the traveler's words can mean that place."""
    city = f"{entry.city}, {entry.region}" if entry.region else entry.city
    found = find_city(entry.airport or city, entry.country) or find_city(entry.city, entry.country)
    if not found:
        return entry.words, True  # Unknown, unless the gazetteer knows the words themselves.
    # The words may say more than the name: "not via Pearson".
    words = [entry.words, *(token.text for token in tokens if token.has("name", "unknown"))]
    is_borne_out = any(
        can_name(word, place) for word in words[:_MOST_WORDS] for place in found.places
    )
    if not found.certain:
        return f"{entry.city}, {entry.country}", is_borne_out
    place = found.certain
    names = [place.full_name, f"{place.city}, {place.region}", f"{place.city}, {place.country}"]
    if entry.airport and place.settled:
        names = [place.label, place.code]
    name = next((name for name in names if look_up(name).certain == place), place.label)
    return name, is_borne_out


def day_agrees(entry: DayEntry, tokens: list[Token]) -> bool:
    read: list[Day] = [token["date"] for token in tokens if "date" in token]
    weekday = WEEKDAYS.index(entry.weekday) if entry.weekday else None
    if not (read or _may_mean_anything(tokens) or _numbers(tokens) or _tagged(tokens, *_OF_DAYS)):
        return False
    if entry.counted_from and not entry.day and any(day.month for day in read):
        return False
    months = [day.month for day in read if day.month]
    ahead = [day.days_ahead for day in read if day.days_ahead is not None and not day.plus_days]
    stated = (
        (entry.day, _numbers(tokens) + [day.day for day in read if day.day]),
        (entry.month, months),
        (weekday, [day.weekday for day in read if day.weekday is not None]),
        (entry.offset if entry.counted_from == "today" else None, ahead),
    )
    return all(value is None or not allowed or value in allowed for value, allowed in stated)


_OF_DAYS = (
    "unit",
    "daypart",
    "back",
    "after",
    "before",
    "afterwards",
    "length",
    "month",
    "weekday",
)


def clock_agrees(clock: time, tokens: list[Token]) -> bool:
    if read := [token["time"] for token in tokens if "time" in token]:
        return any((at.hour % 12, at.minute) == (clock.hour % 12, clock.minute) for at in read)
    hours = {clock.hour, clock.hour % 12 or 12, clock.hour * 100 + clock.minute}
    return bool(hours & {*_numbers(tokens)}) or not _numbers(tokens)


def amount_agrees(entry: BudgetEntry, tokens: list[Token]) -> bool:
    amount = Decimal(str(entry.amount))
    if any("money" in token and token["money"].amount == amount for token in tokens):
        return True
    digits = re.sub(r"\D", "", "".join(token.text for token in tokens))
    forms = (f"{(amount / scale).normalize():f}".replace(".", "") for scale in _SCALES)
    return not _tagged(tokens, "money") and (
        any(form in digits for form in forms) if digits else _may_mean_anything(tokens)
    )


def wish_agrees(entry: WishEntry, tokens: list[Token]) -> bool:
    """The words "lie-flat" may mean business class, but "economy" cannot, and nor can "to"."""
    if entry.field == "airline":
        codes = [code for token in tokens for code in token.tags.get("carrier", ())]
        is_known = airline_name(entry.value or "") != (entry.value or "")
        return is_known and (
            entry.value in codes
            or _may_mean_anything(tokens)
            or _shares_a_name(entry.value or "", tokens)
        )
    if values := [
        str(token[entry.field])
        for token in tokens
        if entry.field in ("cabin", "seat") and entry.field in token
    ]:
        return entry.value in values or any("not" in token for token in tokens)
    return not all(
        token.has("sign", "place", "famous", "date", "money", *_PARTICLES) for token in tokens
    )


_PARTICLES = ("to", "from", "the", "on", "in", "and", "i", "of")


def _may_mean_anything(tokens: Iterable[Token]) -> bool:
    return any("unknown" in token and not token.has("famous", "carrier") for token in tokens)


def _numbers(tokens: Iterable[Token]) -> list[int]:
    written = (digits for token in tokens for digits in re.findall(r"[0-9]{1,6}", token.text))
    return [*map(int, written)]


def _tagged(tokens: Iterable[Token], *tags: str) -> bool:
    return any(token.has(*tags) for token in tokens)


def _shares_a_name(code: str, tokens: Iterable[Token]) -> bool:
    """A name such as "Virgin" is one airline in London, and another in Sydney."""
    return any(token.text in airline_name(code).lower().split() for token in tokens)
