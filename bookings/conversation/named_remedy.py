"""Quotes the remedy that a message names by the time or the number of its new flight."""

import re
from collections.abc import Iterator

from bookings.messaging.replies import say
from bookings.models import Booking, Option
from bookings.quotes import selector
from bookings.summary.trip import TripSummary
from travelagent.assistant import Understanding
from travelagent.assistant.grammar import tokenize
from travelagent.assistant.grammar.numbers import join_numbers
from travelagent.assistant.grammar.times import Clock, find_clocks
from travelagent.domain.offers import Slice

_RULES_OUT = re.compile(
    r"\b(not?|never|except|after|before|by|than|instead of|land\w*|arriv\w*|meeting)\b|n[’']t\b",
    re.IGNORECASE,
)
"""With one of these, a time is a limit or an arrival, or the flight is the one not to take."""


def take(booking: Booking, text: str, understood: Understanding) -> bool:
    """Return whether the message is answered. Of several that match, the best is quoted."""
    if not booking.rescue or understood.chosen or _RULES_OUT.search(text):
        return False
    summary, words = TripSummary(booking), tokenize(text)
    join_numbers(words)
    find_clocks(words)
    clocks = [token["time"] for token in words.tagged("time")]
    old, new = booking.request, understood.dialogue.request
    days = {new.depart_date, new.return_date} - {old.depart_date, old.return_date, None}
    for option in booking.shown_options():
        for journey in _new_journeys(option, summary):
            is_on_the_day = not days or journey.first.departs_at.date() in days
            if is_on_the_day and _is_named(journey, text, clocks):
                selector.pick(booking, [str(option.pk)])
                return True
    if clocks and any(problem.code == "no_such_option" for problem in understood.problems):
        say(booking, "remedies", summary=summary, none_matches=True)
        return True
    return False


def _new_journeys(option: Option, summary: TripSummary) -> Iterator[Slice]:
    """A remedy's ticket also has the journeys that stay as they are."""
    broken = [problem.journey.flights for problem in summary.problems if problem.journey]
    kept = [
        journey.flights.schedule
        for person in summary.booking.party
        for journey in summary.timeline_of(person).journeys
        if journey.flights not in broken
    ]
    for offer in option.remedy.offers if option.remedy else ():
        yield from (journey for journey in offer.journeys if journey.schedule not in kept)


def _is_named(journey: Slice, text: str, clocks: list[Clock]) -> bool:
    flight = journey.first
    if re.search(
        rf"\b{re.escape(flight.flight[:2])} ?{re.escape(flight.flight[2:])}\b", text, re.I
    ):
        return True
    return any(_leaves_at(journey, clock) for clock in clocks)


def _leaves_at(journey: Slice, clock: Clock) -> bool:
    """With no am or pm, "8:40" may be either."""
    hours, leaves = 24 if clock.is_exact else 12, journey.first.departs_at
    return (leaves.hour % hours, leaves.minute) == (clock.hour % hours, clock.minute)
