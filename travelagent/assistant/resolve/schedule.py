"""Applies dates to a trip. A start and an end are read and validated together."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from travelagent.assistant.dialogue import Ambiguity, Choice, Problem, Question
from travelagent.assistant.grammar.dates import DateWords
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.days import (
    Anchors,
    Reading,
    Unclear,
    choices_of,
    read_day,
)
from travelagent.assistant.resolve.draft import Draft, quoted, spoken
from travelagent.assistant.resolve.landmarks import (
    ask_about_other_date,
    beside_arrival,
    beside_occasion,
)
from travelagent.assistant.resolve.quotes import IS_END, day_first, is_anchored, parse
from travelagent.domain.trips import TripKind, TripRequest


@dataclass(frozen=True)
class DateFields:
    """The two fields that bound a journey or a stay."""

    start: str
    end: str
    problem: Callable[[date, date], Problem | None]


JOURNEY = DateFields("depart_date", "return_date", limits.journey_problem)
STAY = DateFields("check_in", "check_out", limits.stay_problem)
_LAST_NIGHT = re.compile(r" nights?$|^tonight and", re.IGNORECASE)
_CHOICE = re.compile(r" or |(?:time|day) between ", re.IGNORECASE)


def pair_of(request: TripRequest) -> DateFields:
    """The two fields that bound the whole trip."""
    return JOURNEY if request.wants_flight else STAY


def apply_dates(draft: Draft, proposal: Proposal) -> None:
    before = draft.request
    proposal = beside_arrival(draft, beside_occasion(draft, proposal))
    arrives = proposal.arrive_date in {proposal.depart_date, proposal.date} - {None}
    start, end = _trip_words(draft, proposal)
    nights = _nights(proposal, dated=bool(start and (end or proposal.other_date)))
    if proposal.days and proposal.other_date and not end:
        end, proposal = proposal.other_date, proposal.replace(other_date=None)
    if before.kind is TripKind.HOTEL:
        end = proposal.check_out or end or (None if nights else proposal.other_date)
        _apply(draft, STAY, proposal.check_in or start, end, nights)
        return
    check_in, check_out = proposal.check_in, proposal.check_out
    if before.wants_hotel and proposal.date and draft.asked[:1] in (("check_in",), ("check_out",)):
        check_in, check_out, start, end = start, end, None, None
    has_end = end or before.return_date or draft.dialogue.round_trip is False
    part = proposal.nights and proposal.nights.quote.lower().startswith("first")
    of_trip = proposal.days or len(draft.dialogue.visits) > 1
    for_stay = (before.wants_hotel and not of_trip) and bool(
        check_in or (has_end and (proposal.hotel or part or draft.dialogue.round_trip is False))
    )
    about_trip = proposal.flight or proposal.origin or proposal.round_trip or check_in
    if before.wants_hotel and proposal.hotel and before.depart_date and not about_trip:
        # "The hotel from the 10th to the 12th" leaves the flights alone.
        check_in, check_out, start, end = start, check_out or end, None, None
    _apply(draft, JOURNEY, start, end, None if for_stay else nights)
    if start:
        draft.remember(arrives_on=draft.request.depart_date if arrives else None)
    if proposal.other_date:
        ask_about_other_date(draft, proposal.other_date)
    if before.wants_hotel:
        _follow_flights(draft, before.depart_date, before.return_date)
        for_stay = for_stay and not (start and end and _counts_its_days(draft.request, proposal))
        if check_in or check_out or (for_stay and nights is not None):
            _apply_stated_stay(draft, check_in, check_out, nights if for_stay else None)


def _nights(proposal: Proposal, *, dated: bool) -> int | None:
    """The nights in a trip: four for five days, or up to five if both dates are given."""
    if proposal.days:
        return proposal.days.value - (not dated)
    return proposal.nights.value if proposal.nights else None


def _counts_its_days(request: TripRequest, proposal: Proposal) -> bool:
    """Whether the length counts days, as in "for 3 days, 5 to 7 March", which is two nights."""
    length, start, end = proposal.nights, request.depart_date, request.return_date
    if not (length and start and end) or re.search("night|nite", length.quote.lower()):
        return False
    return length.value == (end - start).days + 1


def apply_chosen_day(draft: Draft, name: str, choice: Choice) -> None:
    if choice.day_first is not None:
        draft.remember(day_first=choice.day_first)
    apply_dates(draft, Proposal().replace(**{name: str(choice.day)}))


def _trip_words(draft: Draft, proposal: Proposal) -> tuple[str | None, str | None]:
    """The words for the trip's start and end, once a date with no role has been given one."""
    start, end, plain = proposal.depart_date, proposal.return_date, proposal.date
    request = draft.request
    if request.kind is TripKind.HOTEL and start and not end and "check_out" in draft.asked[:1]:
        return None, start  # "We leave on Friday."
    if not plain or start:
        return start, end
    if end:
        return plain, end
    words = parse(plain)
    relative_to = words[0].relative_to if words else None
    if relative_to == "end":
        return None, plain
    if relative_to == "itself" and not set(draft.asked) & IS_END.keys():
        has_end = request.check_out if request.kind is TripKind.HOTEL else request.return_date
        return plain, plain if has_end else None
    return (None, plain) if _means_end(draft, proposal.instead_of) else (plain, None)


def _means_end(draft: Draft, instead_of: str | None) -> bool:
    for old in parse(instead_of)[:1]:
        for name, is_end in IS_END.items():
            held = getattr(draft.request, name)
            anchors = Anchors(draft.context.today, day_first(draft, [old]), near=held)
            if held and read_day(old, "", anchors) == held:
                return is_end
    if asked := [name for name in draft.asked if name in IS_END]:
        return IS_END[asked[0]]
    return IS_END.get(draft.dialogue.last_date or "", False)


def _apply_stated_stay(
    draft: Draft, check_in: str | None, check_out: str | None, nights: int | None
) -> None:
    problems = len(draft.problems)
    _apply(draft, STAY, check_in, check_out, nights)
    if len(draft.problems) == problems:
        draft.set(stay_follows_flights=False)
        fly_on_stay_dates(draft)


def fly_on_stay_dates(draft: Draft) -> None:
    """With nights but no flight dates, the flights are on the first and the last day."""
    request = draft.request
    if request.check_in and not request.depart_date and not draft.doubt_about("depart_date"):
        draft.set(depart_date=request.check_in)
        if not request.return_date and draft.dialogue.round_trip is not False:
            draft.set(return_date=request.check_out)


def _follow_flights(draft: Draft, old_start: date | None, old_end: date | None) -> None:
    """Moves a check-in or check-out that was on a flight's day along with that flight."""
    request = draft.request
    if request.check_in in (None, old_start) and not draft.doubt_about("check_in"):
        draft.set(check_in=request.depart_date)
    if request.check_out in (None, old_end) and not draft.doubt_about("check_out"):
        draft.set(check_out=request.return_date)


def _apply(
    draft: Draft,
    pair: DateFields,
    start_quote: str | None,
    end_quote: str | None,
    nights: int | None,
) -> None:
    if not (start_quote or end_quote or nights is not None):
        return
    only_start = start_quote and not end_quote and nights is None
    if only_start and (doubt := draft.doubt_about(pair.start)):
        end_quote = doubt.end_words
    stays_one_way = nights and draft.dialogue.round_trip is False
    if pair is JOURNEY and (end_quote or nights) and not stays_one_way:
        draft.remember(round_trip=True)
    start, end = _read_pair(draft, pair, start_quote, end_quote)
    if pair is STAY and isinstance(end, date) and _names_last_night(end_quote):
        end += timedelta(1)
    if isinstance(start, Problem):
        draft.refuse(start)
    elif isinstance(start, Unclear):
        _ask(draft, pair.start, start, end_words=end_quote)
        if end_quote or nights is not None:
            draft.set(**{pair.end: None})
            draft.remember(nights=nights)
    else:
        _commit(draft, pair, start, end, nights)
        draft.remember(last_date=pair.end if end_quote and not start_quote else pair.start)


def _commit(
    draft: Draft, pair: DateFields, start: date | None, end: Reading | None, nights: int | None
) -> None:
    held_start, held_end = getattr(draft.request, pair.start), getattr(draft.request, pair.end)
    first = start or held_start
    length = nights if nights is not None or end else draft.dialogue.nights
    if pair is JOURNEY and draft.dialogue.round_trip is False:
        length = None
    if length is not None:
        first, end = _with_length(draft, first, end or (None if first else held_end), length)
    problem = end if isinstance(end, Problem) else _problem(draft, pair, first, end)
    if problem:
        draft.refuse(problem)
        # If there was no start and the new one is valid, keep it and ask only for the end.
        if start and not held_start and not limits.day_problem(start, draft.context.today):
            draft.set(**{pair.start: start})
        return
    if length is not None and first and isinstance(end, date):
        length = (end - first).days
    draft.remember(
        nights=length if first is None or nights is None or isinstance(end, date) else None
    )
    if first:
        draft.set(**{pair.start: first})
    if isinstance(end, Unclear):
        _ask(draft, pair.end, end)
    elif end:
        draft.set(**{pair.end: end})
    elif first and held_end and pair.problem(first, held_end):
        # The start has moved past the end, which is asked for again.
        draft.set(**{pair.end: None})


def _with_length(
    draft: Draft, first: date | None, end: Reading | None, nights: int
) -> tuple[date | None, Reading | None]:
    if not 0 <= nights <= limits.MAX_DAYS_AHEAD:
        return first, Problem(code="too_many_nights", text="A trip can last at most a year.")
    length = timedelta(nights)
    if first is None:
        return (end - length if isinstance(end, date) else None), end
    if end is None:
        return first, first + length
    # People count "9 to 12 February" as three nights, or as four days.
    if isinstance(end, date) and end > first and nights - (end - first).days not in (0, 1):
        question = f"{spoken(first)} to {spoken(end)} is another length. When does it end?"
        anchors = Anchors(draft.context.today, None, start=first)
        return first, Unclear(question, choices_of([end, first + length], anchors), near=end)
    return first, end


def _problem(
    draft: Draft, pair: DateFields, start: date | None, end: Reading | None
) -> Problem | None:
    today, request = draft.context.today, draft.request
    if start and (problem := limits.day_problem(start, today)):
        return problem
    if not isinstance(end, date):
        return None
    problem = (pair.problem(start, end) if start else None) or limits.day_problem(end, today)
    if not problem and start and pair is JOURNEY and request.stay_follows_flights:
        return limits.stay_problem(start, end)
    return problem


def _ask(draft: Draft, name: str, unclear: Unclear, end_words: str | None = None) -> None:
    question = Question(field=name, text=unclear.question, choices=unclear.choices)
    draft.doubt(Ambiguity(question=question, near=unclear.near, end_words=end_words))


def _read_pair(
    draft: Draft, pair: DateFields, start_quote: str | None, end_quote: str | None
) -> tuple[Reading | None, Reading | None]:
    starts, ends = parse(start_quote), parse(end_quote)
    # A model may quote the whole of "9 to 12 February" for either field.
    if len(starts) == 2 and not _offers_choice(start_quote, end_quote):
        starts, ends, end_quote = starts[:1], ends or starts[1:], end_quote or start_quote
    if len(ends) == 2 and not _offers_choice(end_quote, start_quote):
        ends = ends[1:]
    held_start: date | None = getattr(draft.request, pair.start)
    anchors = Anchors(draft.context.today, day_first(draft, [*starts, *ends]))
    start = None
    if start_quote:
        # In "9 to 12 February" the start has no month but the end's.
        leans = starts and ends and not is_anchored(starts[0]) and is_anchored(ends[0])
        known_end = _read(ends, "", anchors) if leans else getattr(draft.request, pair.end)
        near = None if leans else _near(draft, pair.start)
        around = replace(anchors, end=known_end if isinstance(known_end, date) else None, near=near)
        if starts and ends and ends[0].year and starts[0].month and not starts[0].year:
            starts = [_in_year_before(starts[0], ends[0])]
        start = _read(starts, start_quote, around)
    if not end_quote or isinstance(start, Unclear | Problem):
        return start, None
    # "Back two days later" counts from the start, unless the start is moved too.
    both_move = any(words.relative_to == "itself" for words in starts)
    near = _near(draft, pair.end) if both_move or start_quote in (None, end_quote) else None
    return start, _read(ends, end_quote, replace(anchors, start=start or held_start, near=near))


def _in_year_before(start: DateWords, end: DateWords) -> DateWords:
    """Gives the start a year from the end's, as in "30 December to 4 January 2028"."""
    wraps = (start.month or 0) - (end.month or 12) > 5
    return replace(start, year=(end.year or 0) - wraps)


def _near(draft: Draft, name: str) -> date | None:
    doubt = draft.doubt_about(name)
    held: date | None = getattr(draft.request, name)
    if name == "check_in":
        held = held or draft.request.depart_date
    return doubt.near if doubt else held


def _names_last_night(quote: str | None) -> bool:
    """Whether the words name the last night: "Tuesday night", but not "one more night"."""
    return bool(_LAST_NIGHT.search(quote or "")) and not any(
        words.relative_to for words in parse(quote)
    )


def _offers_choice(quote: str | None, other: str | None) -> bool:
    """Whether two quoted days are alternatives, rather than the trip's start and end."""
    apart = other and not re.search(rf"(?<!\w){re.escape(other)}(?!\w)", quote or "")
    return bool(apart or _CHOICE.search(quote or ""))


def _read(dates: list[DateWords], quote: str, anchors: Anchors) -> Reading:
    if not dates:
        return Problem(code="unreadable_date", text=f"I cannot read {quoted(quote)} as a date.")
    if len(dates) == 1:
        return read_day(dates[0], quote, anchors)
    # In "9 or 10 February" and "February 9 or 10", one date lends the other its month.
    fullest = read_day(max(dates, key=is_anchored), quote, anchors)
    near = fullest if isinstance(fullest, date) else anchors.near
    readings = (read_day(words, quote, replace(anchors, near=near)) for words in dates[:7])
    days = dict.fromkeys(day for day in readings if isinstance(day, date))
    return Unclear("Which day do you prefer?", choices_of(list(days), anchors), near=near)
