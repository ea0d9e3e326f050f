"""An appointment is a value. The travel days and the limits of time follow from it."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from travelagent.assistant.proposal import Day, Occasion, Proposal, TimeLimit
from travelagent.assistant.resolve.days import Unclear, anchors_for, certain_day, read_day
from travelagent.assistant.resolve.draft import Draft
from travelagent.assistant.resolve.schedule import IS_END
from travelagent.domain.trips import Appointment, TimeWindow, TripRequest

_WINDOWS = {"outbound": "outbound_times", "homeward": "return_times"}


def with_travel_days(draft: Draft, proposal: Proposal) -> Proposal:
    """For a meeting on 10 February, "the day before" is the 9th, and no day at all is the 10th."""
    occasion, held = proposal.occasion or Occasion(), draft.request.appointment or Appointment()
    first, last = _days_of(draft, occasion)
    if occasion.first is None:
        first, last = held.first_day, last or held.last_day
    proposal = proposal.replace(**_counted_from(draft, proposal, first, last))
    if occasion.first is None:
        return proposal
    has_days = any(getattr(proposal, name) for name in (*IS_END, "date", "arrive_date"))
    end = certain_day(proposal.return_date, replace(anchors_for(draft), near=first))
    trip = draft.request.replace(return_date=end or draft.request.return_date)
    if _falls_in_the_trip(trip, first) and (has_days or not proposal.corrects):
        return proposal.replace(occasion=occasion.replace(first=None, last=None))
    if not (proposal.depart_date or proposal.date or proposal.arrive_date or proposal.check_in):
        day = Day.on(first) if first and not occasion.first.period else occasion.first
        proposal = proposal.replace(depart_date=day, arrive_date=day)
    ends = proposal.return_date or proposal.check_out or proposal.length
    if last and (occasion.last or occasion.ends_at) and not (ends or proposal.round_trip is False):
        proposal = proposal.replace(return_date=Day.on(last))
    if first is None or occasion.first.period:
        return proposal.replace(occasion=occasion.replace(first=None, last=None))
    certain = occasion.replace(first=Day.on(first), last=last and Day.on(last))
    return proposal.replace(occasion=certain)


def _counted_from(
    draft: Draft, proposal: Proposal, first: date | None, last: date | None
) -> dict[str, Day]:
    """The days that are counted from the appointment, or take their month from it."""
    stated = proposal.occasion and proposal.occasion.first
    days: dict[str, Day] = {}
    for name, is_end in (IS_END | {"arrive_date": False, "date": False}).items():
        words: Day | None = getattr(proposal, name)
        anchor = (last or first) if is_end else first
        if words is None or anchor is None:
            continue
        leans = words.relative_to == "start" or not (
            words.is_anchored or words.relative_to or is_end
        )
        if words.relative_to != "event" and not (stated and leans):
            continue
        if stated and stated.period and words.day is None:
            days[name] = stated  # "A Tuesday in March" is no one day.
        elif day := certain_day(words, replace(anchors_for(draft, words), near=anchor)):
            days[name] = Day.on(day)
    return days


def _falls_in_the_trip(request: TripRequest, day: date | None) -> bool:
    """A dinner during a trip that has its days already moves none of them."""
    start, end = request.depart_date or request.check_in, request.return_date or request.check_out
    return bool(day and start and start <= day <= (end or start))


def _days_of(draft: Draft, occasion: Occasion) -> tuple[date | None, date | None]:
    anchors = anchors_for(draft, occasion.first, occasion.last)
    if occasion.first is None:
        return None, certain_day(occasion.last, replace(anchors, start=draft.request.depart_date))
    leans = occasion.last and occasion.last.is_anchored and not occasion.first.is_anchored
    end = certain_day(occasion.last, anchors) if leans else None
    near = None if leans else draft.request.depart_date
    first = read_day(occasion.first, replace(anchors, end=end, near=near))
    if not isinstance(first, date):
        return (first.near if isinstance(first, Unclear) and occasion.first.period else None), None
    return first, certain_day(occasion.last, replace(anchors, start=first)) or first


def apply_times(draft: Draft, proposal: Proposal, was: TripRequest) -> None:
    """Parts of the day, then the appointment's margins, then the clock: each beats the last."""
    if not _travels(draft.request):
        draft.unused += [limit.words for limit in proposal.times if not limit.is_rough]
    _drop_margins(draft, was)
    _apply_limits(draft, [limit for limit in proposal.times if limit.is_rough])
    _apply_appointment(draft, proposal.occasion or Occasion(), was)
    _apply_limits(draft, [limit for limit in proposal.times if not limit.is_rough])


def _travels(request: TripRequest) -> bool:
    return request.wants_flight or request.goes_overland


def _drop_margins(draft: Draft, was: TripRequest) -> None:
    """Removes the limits that were derived from the appointment, which may have moved."""
    appointment, request = was.appointment or Appointment(), draft.request
    if (land_by := appointment.land_by) and request.outbound_times.arrive_before == land_by.time():
        draft.set(outbound_times=request.outbound_times.replace(arrive_before=None))
    if (leave := appointment.leave_after) and request.return_times.depart_after == leave.time():
        draft.set(return_times=request.return_times.replace(depart_after=None))


def _apply_appointment(draft: Draft, occasion: Occasion, was: TripRequest) -> None:
    request, held = draft.request, was.appointment or Appointment()
    anchors = anchors_for(draft)
    first = certain_day(occasion.first, anchors) or _moved(
        held.first_day, was.depart_date, request.depart_date, leeway=-1
    )
    last = certain_day(occasion.last, anchors) or _moved(
        held.last_day, was.return_date, request.return_date, leeway=1
    )
    starts_at, ends_at = occasion.starts_at or held.starts_at, occasion.ends_at or held.ends_at
    if ends_at and occasion.ends_at and not occasion.last and request.return_date:
        is_same_day = occasion.starts_at and first
        last = first if is_same_day else request.return_date
    appointment = held.replace(
        title=occasion.title or held.title,
        first_day=first or (request.depart_date if starts_at else None),
        last_day=last or (request.return_date if ends_at else None),
        starts_at=starts_at,
        ends_at=ends_at,
    )
    if appointment == Appointment():
        return
    draft.noted += filter(None, [occasion.title])
    derived = request.with_appointment(appointment) if _travels(request) else request
    # A limit that the traveler gave stands, unless the appointment's is new and stricter.
    before = _stricter(
        min,
        request.outbound_times.arrive_before,
        derived.outbound_times.arrive_before,
        is_new=bool(occasion.starts_at),
    )
    after = _stricter(
        max,
        request.return_times.depart_after,
        derived.return_times.depart_after,
        is_new=bool(occasion.ends_at),
    )
    draft.set(
        appointment=appointment,
        outbound_times=request.outbound_times.replace(arrive_before=before),
        return_times=request.return_times.replace(depart_after=after),
    )


def _stricter(pick: Any, stated: Any, derived: Any, *, is_new: bool) -> Any:
    return pick(stated, derived) if stated and is_new else stated or derived


def _moved(day: date | None, old: date | None, new: date | None, *, leeway: int) -> date | None:
    """An appointment moves with its flight, unless the flight only leaves it a day's room."""
    if not (day and old and new) or 0 <= (new - day).days * leeway <= 3:
        return day
    return day + timedelta((new - old).days)


def _apply_limits(draft: Draft, stated: list[TimeLimit]) -> None:
    """Limits in one message combine ("morning, not too early"), and replace any earlier ones."""
    for direction, name in _WINDOWS.items() if _travels(draft.request) else ():
        changes = {}
        for limit in (limit for limit in stated if limit.direction == direction):
            for side, bound in (("after", limit.after), ("before", limit.before)):
                if bound or f"{limit.event}_{side}" not in changes:
                    changes[f"{limit.event}_{side}"] = bound
        window: TimeWindow = getattr(draft.request, name)
        draft.set(**{name: window.replace(**_keeping_compatible(window, changes))})


def _keeping_compatible(window: TimeWindow, changes: dict[str, Any]) -> dict[str, Any]:
    """A new "after 9" keeps an earlier "before noon", and replaces an earlier "before 8"."""
    kept = dict(changes)
    for event in ("depart", "arrive"):
        names = (f"{event}_after", f"{event}_before")
        after, before = (changes.get(name) or getattr(window, name) for name in names)
        is_stated = any(changes.get(name) for name in names)
        if is_stated and after and before and after < before:
            kept |= dict(zip(names, (after, before), strict=True))
    return kept
