"""Sums of money: "under $900", "1.200 euros all in", "£150 a night"."""

import re
from decimal import Decimal
from typing import NamedTuple

from travelagent.assistant.grammar.message import REACH, Message, ending, pattern
from travelagent.assistant.grammar.vocabulary import UNIT, number
from travelagent.domain.money import Money

_CODES = """usd eur gbp jpy cad aud nzd chf inr cny hkd sgd sek nok dkk pln czk mxn brl zar aed sar
    krw thb ils kwd myr idr"""
_CURRENCIES = {code: code.upper() for code in _CODES.split()} | {
    **dict.fromkeys(["us$", "us dollars"], "USD"),
    **dict.fromkeys(["c$", "ca$", "canadian dollars"], "CAD"),
    **dict.fromkeys(["a$", "au$", "australian dollars"], "AUD"),
    **dict.fromkeys(["€", "euro", "euros"], "EUR"),
    **dict.fromkeys(["£", "pound", "pounds", "quid"], "GBP"),
    **dict.fromkeys(["¥", "yen"], "JPY"),
    **dict.fromkeys(["₹", "rs", "rupees"], "INR"),
    **dict.fromkeys(["francs", "swiss francs"], "CHF"),
    **{"nz$": "NZD", "hk$": "HKD", "s$": "SGD", "r$": "BRL", "yuan": "CNY", "dirhams": "AED"},
}
_DOLLAR_WORDS = ("$", "dollar", "dollars", "bucks")
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN")

_CURRENCY = "|".join(map(re.escape, sorted([*_CURRENCIES, *_DOLLAR_WORDS], key=len, reverse=True)))
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_SMALL = rf"""(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -](?:{_UNITS}))?|ten|
    eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|{_UNITS})"""
_TENS = {"forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_IN_WORDS = rf"""(?:a|{_SMALL})[ -](?:hundred|thousand|grand)
    (?:,?(?: and)?[ -](?:{_SMALL}|hundred|thousand)(?![ -]?{UNIT})){{0,5}}"""
_AMOUNT = rf"""(?:(?P<whole>\d{{1,3}}(?:[,.]\d{{3}}){{1,3}}|\d\d?(?: 000|[ ]\d00(?= ?(?:€|eur)))|
    \d{{1,9}})(?:[.,](?P<fraction>\d\d?))?(?P<thousands> ?k| grand| thousand)?|
    (?P<words>{_IN_WORDS}))"""
_EACH = "(?: (?:a|per|each) | ?/ ?)"
_PER = rf"""(?P<per>(?:{_EACH}(?:night|day|person|ticket|head|travell?er)|
    [ ](?:each(?! way)|apiece|pp|nightly|daily)){{0,2}})
    (?P<change> (?:more(?! or less)|extra|higher|less|lower)(?! than))?"""
_AT_MOST = """(?:under|below|less than|max(?:imum)?(?: of)?|up to|at most|no more than|
    (?:budget|limit|cap|ceiling)(?: is| of| to)?|spend|afford|exceed(?:ing)?):? (?:about |
    around )?"""
_LARGE = rf"(?=\d{{3}}|\d[\d.,]{{0,3}}(?:k| grand| thousand)|\d\d?,\d|{_IN_WORDS})"
_NO_UNIT = rf"(?![-/]\d| ?{UNIT}| ?(?:km|mi|miles|points)\b)"
_CODE = rf"(?: (?P<code>{'|'.join(_CODES.split())}))?"
# The lower end of "$1,500-2,000".
_FROM = r"(?:[\d,]{3,7}(?: ?- ?| to )(?=\d[\d,]\d))?"
_RULES = [
    pattern(rf"(?P<currency>{_CURRENCY}) ?{_FROM}{_AMOUNT}{_CODE}{_PER}"),
    pattern(rf"{_AMOUNT} ?(?P<currency>{_CURRENCY}){_PER}"),
    pattern(rf"{_AT_MOST}{_LARGE}{_AMOUNT}{_NO_UNIT}{_PER}"),
    pattern(rf"""(?=[\da-z]+ grand|[\d,.]{{2,8}}\dk? (?:budget|all[ -]in|in total|tops))
        {_AMOUNT}{_PER}"""),
]
_PLAIN_AMOUNT = pattern(_AMOUNT + _PER)
_LARGE_AMOUNT = pattern(rf"{_LARGE}{_AMOUNT}{_NO_UNIT}{_PER}")
# Before a number with no currency, as in "our budget for the trip is set at 1,400".
_ABOUT_BUDGET = ending("""budget(?:ed)?(?: [a-z0-9'-]+,?){0,8} (?:is|of|at|to|be|by|around|about|
    approximately|roughly|now)|budgeted|set aside|allocated""")
_CORRECTED = ending("make (?:it|that)|try|(?:what|how) about")
_NO_LIMIT = pattern(
    """no (?:budget|price limit)(?! airline| hotel| carrier)|any price|unlimited budget|
    (?:forget|drop|remove|ignore) the budget|money is no object"""
)
_CHANGE = r"""(?P<up>(?:rais|increas|up|bump)[a-z]*(?: [a-z]+){0,3} by|add|another|an extra)|
    (?:lower|reduc|cut|decreas)[a-z]*(?: [a-z]+){0,3} by"""
_CHANGE_BEFORE, _CHANGE_FIRST = ending(_CHANGE), pattern(f"^(?:{_CHANGE})")
_FORMER = ending("instead of|rather than|not|was|previously|(?:up|down) from|from(?: the)? [a-z]+")


class Budget(NamedTuple):
    limit: Money | None
    """None removes the limit."""
    per: str = "trip"
    """"trip", "night" or "day"."""
    each: bool = False
    """Whether the limit is for each traveler."""
    change: int = 0
    """1 to add the amount to the existing budget, -1 to subtract it, and 0 to replace it."""


def find_budgets(message: Message, *, prior: bool = False) -> list[str]:
    """Quotes the last budget stated for the trip and the last for a night, the later first.

    If a budget is already `prior`, "make it 2,140" needs no currency.
    """
    spans = [match.span() for rule in (*_RULES, _NO_LIMIT) for match in message.take(rule)]
    leads = (_ABOUT_BUDGET, *([_CORRECTED] if prior else []))
    for match in message.find(_LARGE_AMOUNT):
        lead = message.free[max(0, match.start() - REACH) : match.start()]
        if any(rule.search(lead) for rule in leads):
            spans.append(match.span())
            message.claim(spans[-1:])
    current = [span for span in spans if not _FORMER.search(message.before(span[0]))] or spans
    by_kind: dict[bool, str] = {}
    for start, end in sorted(current, reverse=True):
        change = _CHANGE_BEFORE.search(message.before(start))
        quote = message.quote((start - len(change[0]) if change else start, end))
        by_kind.setdefault("night" in message.text[start:end], quote)
    return list(by_kind.values())


def read_budget(quote: str, home_currency: str) -> Budget | None:
    text = Message(quote).text
    if _NO_LIMIT.search(text):
        return Budget(None)
    match = next(filter(None, (rule.search(text) for rule in (*_RULES, _PLAIN_AMOUNT))), None)
    if match is None:
        return None
    parts = match.groupdict()
    name = parts.get("code") or parts.get("currency") or ""
    if name in _DOLLAR_WORDS:
        currency = home_currency if home_currency in _DOLLARS else "USD"
    else:
        currency = _CURRENCIES.get(name, home_currency)
    per = parts["per"]
    period = "night" if "night" in per else "day" if re.search("day|daily", per) else "trip"
    return Budget(
        Money.of(_amount(parts), currency),
        per=period,
        each=period != "night" and bool(re.search("person|ticket|head|travel|each$|piece|pp", per)),
        change=_change(text, parts["change"]),
    )


def _amount(parts: dict[str, str]) -> Decimal:
    if not parts["words"]:
        amount = Decimal(f"{re.sub('[,. ]', '', parts['whole'])}.{parts['fraction'] or 0}")
        return amount * (1000 if parts["thousands"] else 1)
    total = group = 0
    for word in re.findall("(?!and)\\b[a-z]+", parts["words"]):
        if word == "hundred":
            group *= 100
        elif word in ("thousand", "grand"):
            total, group = total + group * 1000, 0
        else:
            group += _TENS.get(word) or number(word)
    return Decimal(total + group)


def _change(text: str, after: str | None) -> int:
    if after:
        return -1 if after in (" less", " lower") else 1
    before = _CHANGE_FIRST.match(text)
    return 0 if before is None else 1 if before["up"] else -1
