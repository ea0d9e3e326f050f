"""Which parts of a booked trip a message means."""

import re
from typing import NamedTuple

from travelagent.assistant import phrases
from travelagent.assistant.cancel_words import CancelRequest
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.domain.spelling import name_words
from travelagent.domain.trips import Place, TripKind, TripRequest


class Part(NamedTuple):
    """A booked ticket or room, with everything by which a traveler might refer to it."""

    position: int
    offer: FlightOffer | HotelOffer | None
    reference: str | None
    traveler_id: int | None
    traveler_name: str
    stop: int | None
    """For a room on a trip through several cities, its city's position among the stops."""


Parts = list[Part]

_WAY_HOME = re.compile(r"\b(?:(?:flight|ticket|way|leg) (?:home|back)|return|last flight)\b")
_WAY_OUT = re.compile(r"\b(?:flight out|outbound|first flight)\b")
_TRIP = re.compile(r"\b(?:trip|booking|everything)\b")
_ITINERARY = re.compile(r"(?<=\btrip) to .*")
"""The cities of "my trip to Boston and New York" are no list of parts."""


def to_cancel(wish: CancelRequest, request: TripRequest, parts: Parts) -> Parts | None:
    """The parts to cancel: all of them, unless the words name some to cancel or to keep.

    None if something is to be kept and the words do not show what.
    """
    kept = [singled_out(clause, request, parts) for clause in wish.spared]
    if None in kept:
        return None
    named = singled_out(wish.going, request, parts)
    spared = [part for some in kept for part in some or ()]
    return [part for part in parts if (named is None or part in named) and part not in spared]


def singled_out(text: str, request: TripRequest, parts: Parts) -> Parts | None:
    """The parts named by reference, hotel, traveler, kind, city or direction, or else None."""
    found, words = [], _spelled(text)
    # A name covers both parts in "X's flight and hotel" and "the flight and hotel for X".
    theirs = _of_traveler(words.rpartition(" for ")[2], parts) if " for " in words else []
    for phrase in _ITINERARY.sub("", words).split(" and "):
        theirs = _of_traveler(phrase, parts) or theirs
        among, kind = theirs or parts, phrases.kind_named(phrase)
        if by_name := [part for part in among if _is_called(part, phrase)]:
            found.append(by_name)
        elif (in_plan := _in_plan(phrase, request, among, kind)) is not None:
            found.append(in_plan)
        elif kind or _of_traveler(phrase, parts):
            found.append(
                [part for part in among if not kind or (part.offer and part.offer.kind == kind)]
            )
    if not found:
        return theirs or None
    return [part for part in parts if any(part in some for some in found)]


def _is_called(part: Part, phrase: str) -> bool:
    names = [part.reference] if part.reference else []
    if isinstance(part.offer, HotelOffer):
        names.append(_spelled(part.offer.name).partition(" and ")[0])
    return any(_says(phrase, name) for name in names)


def _of_traveler(phrase: str, parts: Parts) -> Parts:
    """The named traveler's parts. One name is enough if nobody else in the party shares it."""
    names = {part.traveler_id: set(name_words(part.traveler_name)) for part in parts}
    said = set(phrase.split())

    def is_named(person: int | None) -> bool:
        others = (words for other, words in names.items() if other != person)
        own = {word for word in names[person].difference(*others) if len(word) > 1}
        return bool(own & said) or names[person] <= said

    return [part for part in parts if len(names) > 1 and is_named(part.traveler_id)]


def _in_plan(
    phrase: str, request: TripRequest, parts: Parts, kind: TripKind | None
) -> Parts | None:
    """The parts of a multi-city trip that a phrase names. A city alone means its hotel."""
    if not request.stops or (kind is None and _TRIP.search(phrase)):
        return None
    home, places = request.origin, [stop.place for stop in request.stops]
    if home and kind != TripKind.HOTEL and _WAY_HOME.search(phrase):
        return _flights(parts, to=home)
    if home and kind != TripKind.HOTEL and _WAY_OUT.search(phrase):
        return _flights(parts, start=home)
    if kind != TripKind.FLIGHT:
        stops = [at for at, place in enumerate(places) if _names(phrase, place)]
        return [part for part in parts if part.stop in stops] if stops else None
    named = [place for place in (home, *places) if place and _names(phrase, place)]
    start = next((place for place in named if _names(phrase, place, after="from")), None)
    to = next((place for place in named if place != start), None)
    return _flights(parts, start=start, to=to) if named else None


def _flights(parts: Parts, *, start: Place | None = None, to: Place | None = None) -> Parts:
    return [
        part
        for part in parts
        if isinstance(part.offer, FlightOffer)
        and (start is None or part.offer.segments[0].origin in start.airports)
        and (to is None or part.offer.segments[-1].destination in to.airports)
    ]


def _names(phrase: str, place: Place, *, after: str = "") -> bool:
    return any(
        _says(phrase, f"{after} {name}") for name in (place.city, place.code, *place.airports)
    )


def _says(phrase: str, name: str) -> bool:
    return f" {_spelled(name)} " in f" {phrase} "


def _spelled(text: str) -> str:
    return " ".join(name_words(text))
