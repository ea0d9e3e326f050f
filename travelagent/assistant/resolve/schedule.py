"""Applies dates to a trip. A start and an end are read and validated together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from travelagent.assistant.dialogue import Ambiguity, Choice, Problem, Question
from travelagent.assistant.proposal import Day, Proposal
from travelagent.assistant.resolve import limits
from travelagent.assistant.resolve.days import (
    Anchors,
    Reading,
    Unclear,
    anchors_for,
    certain_day,
    choices_of,
    read_day,
)
from travelagent.assistant.resolve.draft import QUESTIONS, Draft, spoken
from travelagent.domain.trips import TripKind, TripRequest

IS_END = {"depart_date": False, "check_in": False, "return_date": True, "check_out": True}


@dataclass(frozen=True)
class DateFields:
    """The two fields that bound a journey or a stay."""

    start: str
    end: str
    problem: Callable[[date, date], Problem | None]


JOURNEY = DateFields("depart_date", "return_date", limits.journey_problem)
STAY = DateFields("check_in", "check_out", limits.stay_problem)


def pair_of(request: TripRequest) -> DateFields:
    """The two fields that bound the whole trip."""
    return JOURNEY if request.wants_flight else STAY


def apply_dates(draft: Draft, proposal: Proposal) -> None:
    before, length = draft.request, proposal.length
    proposal = _beside_arrival(draft, proposal)
    start, end = _start_and_end(draft, proposal)
    if length and length.unit == "trip_days" and not end:
        end, proposal = proposal.other_date, proposal.replace(other_date=None)
    # A five-day trip has four nights, or up to five if both its dates are given.
    nights = length.count - (length.unit == "trip_days" and not (start and end)) if length else None
    if before.kind is TripKind.HOTEL:
        end = proposal.check_out or end or (None if nights else proposal.other_date)
        _apply(draft, STAY, proposal.check_in or start, end, nights)
        return
    check_in, check_out = proposal.check_in, proposal.check_out
    if before.wants_hotel and proposal.date and draft.asked[:1] in (("check_in",), ("check_out",)):
        check_in, check_out, start, end = start, end, None, None
    is_one_way = draft.dialogue.round_trip is False
    has_end = end or before.return_date
    is_one_stay = before.wants_hotel and len(draft.dialogue.visits) < 2
    for_stay = (is_one_stay and length) and (
        check_in or is_one_way or (has_end and (length.of_stay or proposal.hotel))
    )
    about_trip = proposal.flight or proposal.origin or proposal.round_trip or check_in
    if before.wants_hotel and proposal.hotel and before.depart_date and not about_trip:
        # "The hotel from the 10th to the 12th" leaves the flights alone.
        check_in, check_out, start, end = start, check_out or end, None, None
    _apply(draft, JOURNEY, start, end, None if for_stay else nights)
    if start:
        arrives = proposal.arrive_date is start
        draft.remember(arrives_on=draft.request.depart_date if arrives else None)
    if proposal.other_date:
        _ask_about_other_date(draft, proposal.other_date)
    if before.wants_hotel:
        _follow_flights(draft, before.depart_date, before.return_date)
        if check_in or check_out or (for_stay and not _counts_its_days(draft.request, proposal)):
            _apply_stated_stay(draft, check_in, check_out, nights if for_stay else None)


def _counts_its_days(request: TripRequest, proposal: Proposal) -> bool:
    """Whether the length counts days, as in "for 3 days, 5 to 7 March", which is two nights."""
    length, start, end = proposal.length, request.depart_date, request.return_date
    if not (length and start and end) or length.unit == "nights":
        return False
    return length.count == (end - start).days + 1


def apply_chosen_day(draft: Draft, name: str, choice: Choice) -> None:
    if choice.day_first is not None:
        draft.remember(day_first=choice.day_first)
    apply_dates(draft, Proposal().replace(**{name: choice.day and Day.on(choice.day)}))


def _beside_arrival(draft: Draft, proposal: Proposal) -> Proposal:
    """For someone due on Friday, leaving on Thursday is the departure, and on Sunday the return."""
    due, leave = proposal.arrive_date, proposal.depart_date or proposal.date
    if not due or due is leave:
        return proposal
    if not leave:
        return proposal.replace(depart_date=due)
    anchors = anchors_for(draft, due, leave)
    arrives = certain_day(due, anchors)
    leaves = arrives and certain_day(leave, replace(anchors, near=arrives))
    if not (arrives and leaves):
        return proposal
    if leaves > arrives and not proposal.return_date:
        return proposal.replace(depart_date=due, date=None, return_date=leave)
    return proposal.replace(depart_date=Day.on(leaves), date=None)


def _ask_about_other_date(draft: Draft, words: Day) -> None:
    """Asks about a second date that has no cue, instead of assuming that it is the return."""
    start = draft.request.depart_date
    day = certain_day(words, replace(anchors_for(draft, words), start=start))
    is_open = not (draft.request.return_date or draft.dialogue.round_trip is False)
    if not (start and day and is_open) or day <= start:
        draft.unused += [words.words] if day != start else []
        return
    question = QUESTIONS["return_date"]
    choices = (*choices_of([day], Anchors(draft.context.today, None)), *question.choices)
    draft.doubt(Ambiguity(question=question.replace(choices=choices), near=day))


def _start_and_end(draft: Draft, proposal: Proposal) -> tuple[Day | None, Day | None]:
    """The trip's start and end, once a date with no role has been given one."""
    start, end, plain = proposal.depart_date, proposal.return_date, proposal.date
    request = draft.request
    if not end and proposal.other_date and draft.dialogue.round_trip:
        end = proposal.other_date
    if request.kind is TripKind.HOTEL and start and not end and "check_out" in draft.asked[:1]:
        return None, start  # "We leave on Friday."
    if not plain or start:
        return start, end
    if end:
        return plain, end
    if plain.relative_to == "end":
        return None, plain
    if plain.relative_to == "itself" and not set(draft.asked) & IS_END.keys():
        return plain, plain if getattr(request, pair_of(request).end) else None
    return (None, plain) if _means_end(draft, proposal.replaced_date) else (plain, None)


def _means_end(draft: Draft, old: Day | None) -> bool:
    for name, is_end in IS_END.items() if old else ():
        held = getattr(draft.request, name)
        if held and certain_day(old, replace(anchors_for(draft, old), near=held)) == held:
            return is_end
    if asked := [name for name in draft.asked if name in IS_END]:
        return IS_END[asked[0]]
    has_start = getattr(draft.request, pair_of(draft.request).start)
    return bool(has_start) and IS_END.get(draft.dialogue.last_date or "", False)


def _apply_stated_stay(
    draft: Draft, check_in: Day | None, check_out: Day | None, nights: int | None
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
    start_words: Day | None,
    end_words: Day | None,
    nights: int | None,
) -> None:
    if not (start_words or end_words or nights is not None):
        return
    only_start = start_words and not end_words and nights is None
    if only_start and (doubt := draft.doubt_about(pair.start)):
        end_words = doubt.end
    stays_one_way = nights and draft.dialogue.round_trip is False
    if pair is JOURNEY and (end_words or nights) and not stays_one_way:
        draft.remember(round_trip=True)
    start, end = _read_pair(draft, pair, start_words, end_words)
    if pair is STAY and isinstance(end, date) and end_words and end_words.is_night:
        end += timedelta(1)
    if isinstance(start, Problem):
        draft.refuse(start)
    elif isinstance(start, Unclear):
        _ask(draft, pair.start, start, end=end_words)
        if end_words or nights is not None:
            draft.set(**{pair.end: None})
            draft.remember(nights=nights)
    else:
        _commit(draft, pair, start, end, nights)
        draft.remember(last_date=pair.end if end_words and not start_words else pair.start)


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
        if start and not held_start and not limits.day_problem(draft, start):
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
        # A day trip stays one.
        draft.set(**{pair.end: first if held_start == held_end else None})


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
    request = draft.request
    if start and (problem := limits.day_problem(draft, start)):
        return problem
    if not isinstance(end, date):
        return None
    problem = (pair.problem(start, end) if start else None) or limits.day_problem(draft, end)
    if not problem and start and pair is JOURNEY and request.stay_follows_flights:
        return limits.stay_problem(start, end)
    return problem


def _ask(draft: Draft, name: str, unclear: Unclear, end: Day | None = None) -> None:
    question = Question(field=name, text=unclear.question, choices=unclear.choices)
    draft.doubt(Ambiguity(question=question, near=unclear.near, end=end))


def _read_pair(
    draft: Draft, pair: DateFields, first: Day | None, last: Day | None
) -> tuple[Reading | None, Reading | None]:
    anchors, start = anchors_for(draft, first, last), None
    if first:
        # In "9 to 12 February" the start has no month but the end's.
        leans = last and last.is_anchored and not first.is_anchored and first.days_ahead is None
        known_end = certain_day(last, anchors) if leans else getattr(draft.request, pair.end)
        near = None if leans else _near(draft, pair.start)
        if last and last.year and first.month and not first.year:
            # "30 December to 4 January 2028".
            first = first.replace(year=last.year - (first.month - (last.month or 12) > 5))
        start = read_day(first, replace(anchors, end=known_end, near=near))
    if not last or isinstance(start, Unclear | Problem):
        return start, None
    # "Back two days later" counts from the start, unless the start is moved too.
    both_move = first is None or first.relative_to == "itself"
    near = _near(draft, pair.end) if both_move else None
    start_day = start or getattr(draft.request, pair.start)
    return start, read_day(last, replace(anchors, start=start_day, near=near))


def _near(draft: Draft, name: str) -> date | None:
    doubt = draft.doubt_about(name)
    held: date | None = getattr(draft.request, name)
    if name == "check_in":
        held = held or draft.request.depart_date
    return doubt.near if doubt else held
