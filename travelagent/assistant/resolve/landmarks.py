"""Days that a message names besides those of travel: a meeting's, an arrival's, or a stray one."""

from dataclasses import replace
from datetime import date

from travelagent.assistant.dialogue import Ambiguity
from travelagent.assistant.grammar.dates import DateWords
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve.days import Anchors, Reading, Unclear, choices_of, read_day
from travelagent.assistant.resolve.draft import QUESTIONS, Draft
from travelagent.assistant.resolve.quotes import IS_END, day_first, is_anchored, parse


def beside_occasion(draft: Draft, proposal: Proposal) -> Proposal:
    """Resolves dates against a meeting's: for 10 February, "the day before" is 9 February."""
    if not (dates := parse(proposal.occasion)):
        return proposal
    anchors = Anchors(draft.context.today, day_first(draft, dates))

    def read(words: DateWords, near: Reading | None) -> Reading:
        day = near.near if isinstance(near, Unclear) else near
        return read_day(words, "", replace(anchors, near=day if isinstance(day, date) else None))

    anchor = read(max(dates, key=is_anchored), None)
    arrives = proposal.arrive_date and proposal.arrive_date == proposal.depart_date
    for name, is_end in IS_END.items():
        if len(stated := parse(getattr(proposal, name))) != 1:
            continue
        words, occasion = stated[0], dates[-1 if is_end else 0]
        if not words.relative_to and (is_end or is_anchored(words)):
            continue
        day = read(words, read(occasion, anchor))
        if occasion.period == "month" and words.day is None and words.weekday is not None:
            # "A Tuesday in March" is no one day.
            proposal = proposal.replace(**{name: proposal.occasion})
        elif isinstance(day, date):
            proposal = proposal.replace(**{name: str(day)})
    return proposal.replace(arrive_date=proposal.depart_date) if arrives else proposal


def beside_arrival(draft: Draft, proposal: Proposal) -> Proposal:
    """For someone due on Friday, leaving on Thursday is the departure, and on Sunday the return."""
    due, leave = proposal.arrive_date, proposal.depart_date
    if not due or due in (leave, proposal.date):
        return proposal
    if not leave:
        return proposal.replace(depart_date=due)
    arrives = _day(draft, due)
    leaves = arrives and _day(draft, leave, near=arrives)
    if not (arrives and leaves):
        return proposal
    if leaves > arrives and not proposal.return_date:
        return proposal.replace(depart_date=due, return_date=leave)
    return proposal.replace(depart_date=str(leaves))


def ask_about_other_date(draft: Draft, quote: str) -> None:
    """Asks about a second date that has no cue, instead of assuming that it is the return."""
    start = draft.request.depart_date
    if not start or draft.request.return_date or draft.dialogue.round_trip is False:
        return
    day = _day(draft, quote, start=start)
    if day is None or day == start:
        return
    if day > start:
        question, days = QUESTIONS["return_date"], [day]
    else:
        question, days = QUESTIONS["depart_date"], [day, start]
    choices = choices_of(days, Anchors(draft.context.today, None))
    question = question.replace(choices=(*choices, *question.choices))
    draft.doubt(Ambiguity(question=question, near=day))


def _day(
    draft: Draft, quote: str, *, near: date | None = None, start: date | None = None
) -> date | None:
    if len(dates := parse(quote)) != 1:
        return None
    anchors = Anchors(draft.context.today, day_first(draft, dates), start=start, near=near)
    day = read_day(dates[0], quote, anchors)
    return day if isinstance(day, date) else None
