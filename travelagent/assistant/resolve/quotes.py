"""Reading the dates in a proposal's quotations, whichever reader quoted them."""

from travelagent.assistant.grammar.dates import DateWords, find_dates
from travelagent.assistant.grammar.message import Message
from travelagent.assistant.resolve.days import evident_order, writes_day_first
from travelagent.assistant.resolve.draft import Draft

IS_END = {"depart_date": False, "check_in": False, "return_date": True, "check_out": True}


def parse(quote: str | None) -> list[DateWords]:
    dates = find_dates(Message(quote), expected=True) if quote else []
    # "Next week, on the 5th" names one day.
    return [date for date in dates if not date.period] or dates


def is_anchored(words: DateWords) -> bool:
    return bool(words.month or words.numeric or words.which or words.months_ahead is not None)


def day_first(draft: Draft, dates: list[DateWords]) -> bool | None:
    """Whether days come first. In "03/04 to 15/04" the second date shows how to read the first."""
    orders = (*map(evident_order, dates), draft.dialogue.day_first)
    known = next((order for order in orders if order is not None), None)
    if known is None and any(date.numeric for date in dates):
        return writes_day_first(draft.context.locale)
    return known
