"""The days of a trip through several cities, which must agree with each other."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import dropwhile

from travelagent.assistant.dialogue import Ambiguity, Problem, Visit
from travelagent.assistant.proposal import Day, Length, Proposal
from travelagent.assistant.resolve.days import anchors_for, certain_day, read_day
from travelagent.assistant.resolve.draft import QUESTIONS, Draft, quoted, spoken
from travelagent.assistant.resolve.schedule import apply_dates, pair_of
from travelagent.assistant.resolve.stops import Leg, set_visits
from travelagent.domain.trips import TripRequest


def with_ends(draft: Draft, proposal: Proposal, legs: list[Leg]) -> Proposal:
    """Takes the departure from the first city's date, and the return from leaving the last."""
    if not legs:
        return proposal
    first, last = legs[0], legs[-1]
    is_new = any(stop.action == "visit" for stop in proposal.stops)
    if last.leave:
        proposal = proposal.replace(return_date=last.leave)
    elif proposal.other_date and len(legs) > 1:
        proposal = proposal.replace(return_date=proposal.return_date or proposal.other_date)
    if is_new and proposal.depart_date:
        proposal = proposal.replace(depart_date=_anchored(draft, proposal.depart_date, legs))
    days = [proposal.depart_date, *(day for leg in legs for day in (leg.arrive, leg.leave))]
    if first.arrive and (is_new or not draft.request.any_order) and not proposal.depart_date:
        proposal = proposal.replace(
            depart_date=_anchored(draft, first.arrive, legs),
            return_date=proposal.return_date or proposal.date,
            date=None,
        )
        first.arrive = first.arrive if draft.request.any_order else None
    elif first.arrive and first.arrive != proposal.depart_date and not proposal.return_date:
        proposal = proposal.replace(return_date=proposal.date, date=None)
    if len(legs) > 1 and proposal.return_date:
        proposal = proposal.replace(return_date=_after(draft, proposal.return_date, days))
    if len(legs) == 1 and not proposal.length:
        stated = (stop.nights for stop in (*proposal.stops, proposal.nights_each) if stop)
        if (nights := next(filter(None, stated), None)) and not draft.request.city_count:
            proposal = proposal.replace(length=Length(count=nights))
    return proposal.replace(other_date=None) if len(legs) > 1 else proposal


def apply_days(draft: Draft, proposal: Proposal, legs: list[Leg], was: TripRequest) -> None:
    """Sets each city's arrival day. Runs after the trip's own dates, which anchor them."""
    if len(legs) < 2:
        return
    visits, start = list(draft.dialogue.visits), _ends(draft.request)[0]
    if not proposal.stops:
        visits = _moved_along(visits, was, draft.request)
    known = start
    for index, leg in enumerate(legs):
        left = _day(draft, legs[index - 1].leave, known) if index else None
        arrives = _day(draft, leg.arrive, known)
        if left and arrives and left > arrives:
            text = (
                f"You leave {visits[index - 1].name} on {spoken(left)}, so you cannot be in "
                f"{visits[index].name} on {spoken(arrives)}."
            )
            draft.refuse(Problem(code="dates_conflict", text=text))
        elif day := arrives or left:
            visits[index] = visits[index].replace(arrive_on=day)
        known = (visits[index].arrive_on if index else None) or known
    set_visits(draft, visits)
    _end_after_nights(draft, proposal, was)


def check_days(draft: Draft) -> None:
    """Clears city dates that conflict, and reports the conflict."""
    visits, request = list(draft.dialogue.visits), draft.request
    if len(visits) < 2:
        return
    if not request.any_order:
        visits[0] = visits[0].replace(arrive_on=_ends(request)[0])
    if problem := conflict(visits, request):
        draft.refuse(problem)
        keep = 0 if request.any_order else 1
        undated = [*visits[:keep], *(visit.replace(arrive_on=None) for visit in visits[keep:])]
        if not conflict(visits, request.replace(return_date=None, check_out=None)):
            undated = visits
        if conflict(undated, request):
            draft.doubt(Ambiguity(question=QUESTIONS[pair_of(request).end]))
        visits = undated
    set_visits(draft, visits)


def conflict(visits: list[Visit], request: TripRequest) -> Problem | None:
    start, end = _ends(request)
    text = (
        _unordered_conflict(visits, start, end)
        if request.any_order
        else _ordered_conflict([visits[0].replace(arrive_on=start), *visits[1:]], end)
    )
    return Problem(code="dates_conflict", text=text) if text else None


def _ordered_conflict(visits: list[Visit], end: date | None) -> str | None:
    since: tuple[str, date] | None = None
    nights = 0
    for visit in (*visits, Visit(words="home", arrive_on=end)):
        if day := visit.arrive_on:
            if since and (day - since[1]).days < nights:
                earlier = f"{since[0]} on {spoken(since[1])}"
                if day < since[1]:
                    return f"You cannot be {_at(visit)} on {spoken(day)}, before {earlier}."
                return (
                    f"From {earlier} to {visit.name} on {spoken(day)} is too short for the "
                    f"{_nights(nights)} that you asked for."
                )
            since, nights = (visit.name, day), 0
        nights += visit.nights or 0
    return None


def _unordered_conflict(visits: list[Visit], start: date | None, end: date | None) -> str | None:
    for visit in visits:
        if (day := visit.arrive_on) and not (start or day) <= day <= (end or day):
            return f"{visit.name} on {spoken(day)} is outside the dates of the trip."
    nights = sum(visit.nights or 0 for visit in visits)
    if start and end and 0 <= (end - start).days < nights:
        length = f"{spoken(start)} to {spoken(end)}"
        return f"From {length} is too short for the {_nights(nights)} that you asked for."
    return None


def _at(visit: Visit) -> str:
    return "home" if visit.words == "home" else f"in {visit.name}"


def _nights(count: int) -> str:
    return "night" if count == 1 else f"{count} nights"


def _ends(request: TripRequest) -> tuple[date | None, date | None]:
    pair = pair_of(request)
    return getattr(request, pair.start), getattr(request, pair.end)


def _anchored(draft: Draft, words: Day, legs: list[Leg]) -> Day:
    """Resolves a first date from a later one's month, as in "Boston 3 to 5 May"."""
    later = (day for leg in legs for day in (leg.arrive, leg.leave) if day and day.is_anchored)
    if words.is_anchored or (anchor := next(later, None)) is None:
        return words
    anchors = anchors_for(draft, anchor)
    end = certain_day(anchor, anchors)
    day = end and certain_day(words, replace(anchors, end=end))
    return Day.on(day) if day else words


def _after(draft: Draft, words: Day, earlier: list[Day | None]) -> Day:
    """Resolves a last date from an earlier one's month: "Denver on 2 June, home on the 8th"."""
    if words.is_anchored or words.day is None:
        return words
    days = [day for day in earlier if day and day is not words]
    anchors = anchors_for(draft, *days)
    for stated in dropwhile(lambda phrase: not phrase.is_anchored, days):
        if (day := certain_day(stated, anchors)) is None:
            return words
        anchors = replace(anchors, start=max(day, anchors.start or day))
    end = anchors.start and certain_day(words, anchors)
    return Day.on(end) if end else words


def _day(draft: Draft, words: Day | None, after: date | None) -> date | None:
    if not words:
        return None
    day = read_day(words, replace(anchors_for(draft, words), start=after))
    if isinstance(day, date) and (after or words.is_anchored):
        return day
    text = f"I cannot tell which day {quoted(words.words)} is. Give it with its city and its month."
    draft.refuse(day if isinstance(day, Problem) else Problem(code="unreadable_date", text=text))
    return None


def _moved_along(visits: list[Visit], was: TripRequest, now: TripRequest) -> list[Visit]:
    """When the whole trip moves, or its start passes a city's day, the cities' days move too."""
    (old_start, old_end), (start, end) = _ends(was), _ends(now)
    if not (old_start and start):
        return visits
    shift = start - old_start
    if not ((old_end and end and end - old_end == shift) or conflict(visits, now)):
        return visits
    return [
        visit.replace(arrive_on=visit.arrive_on and visit.arrive_on + shift) for visit in visits
    ]


def _end_after_nights(draft: Draft, proposal: Proposal, was: TripRequest) -> None:
    """Sets the return from the cities' nights, unless they are minimums ("at least two")."""
    stated = [
        stop for stop in (*proposal.stops, proposal.nights_each) if stop and stop.nights is not None
    ]
    if not (stated or proposal.stops) or any(stop.at_least for stop in stated):
        return
    if proposal.return_date or proposal.length:
        return
    visits, (start, end) = draft.dialogue.visits, _ends(draft.request)
    before = tuple(Visit.of(stop) for stop in was.stops)
    followed = end is not None and end == _last_day(before, _ends(was)[0])
    if draft.request.city_count or not (followed or (stated and end is None)):
        return
    if day := _last_day(visits, start):
        apply_dates(draft, Proposal(return_date=Day.on(day)))
    elif start is None and all(visit.nights for visit in visits):
        draft.remember(nights=sum(visit.nights or 0 for visit in visits))


def _last_day(visits: tuple[Visit, ...], start: date | None) -> date | None:
    day = start if visits else None
    for index, visit in enumerate(visits):
        day = (visit.arrive_on if index else None) or day
        day = day + timedelta(visit.nights) if day and visit.nights is not None else None
    return day
