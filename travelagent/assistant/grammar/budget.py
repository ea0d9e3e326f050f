"""Sums of money: "under $900", "1.200 euros all in", "£150 a night"."""

import re
from decimal import Decimal
from typing import NamedTuple

from travelagent.assistant.grammar.message import Message, pattern
from travelagent.assistant.grammar.vocabulary import UNIT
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
_AMOUNT = r"""(?P<whole>\d{1,3}(?:[,.]\d{3}){1,3}|\d{1,9})(?:[.,](?P<fraction>\d\d?))?
    (?P<thousands> ?k| grand)?"""
_PER = """(?:(?: (?:a|per|each) | ?/ ?)(?P<per>night|person|ticket|head)|
    [ ](?P<each>each|pp|nightly))?"""
_AT_MOST = """(?:under|below|less than|max(?:imum)?(?: of)?|up to|at most|no more than|
    budget(?: is| of| to)?|spend):? (?:about |around )?"""
_RULES = [
    pattern(
        rf"(?P<currency>{_CURRENCY}) ?{_AMOUNT}(?: (?P<code>{'|'.join(_CODES.split())}))?{_PER}"
    ),
    pattern(rf"{_AMOUNT} ?(?P<currency>{_CURRENCY}){_PER}"),
    pattern(rf"{_AT_MOST}(?=\d{{3}}|\d[\d.,]{{0,3}}k|\d\d?,\d){_AMOUNT}(?![-/]\d| ?{UNIT}){_PER}"),
]
_NO_LIMIT = pattern("no (?:budget|price limit)|any price|(?:forget|drop|remove|ignore) the budget")
_PLAIN_AMOUNT = pattern(_AMOUNT + _PER)


class Budget(NamedTuple):
    limit: Money | None
    """None lifts the limit."""
    per: str = "trip"
    """Or "night", or "person"."""


def find_budget(message: Message) -> str | None:
    matches = [match for rule in (*_RULES, _NO_LIMIT) for match in message.take(rule)]
    return message.quote(max(each.span() for each in matches)) if matches else None


def read_budget(quote: str, home_currency: str) -> Budget | None:
    text = Message(quote).text
    if _NO_LIMIT.search(text):
        return Budget(None)
    match = next(filter(None, (rule.search(text) for rule in (*_RULES, _PLAIN_AMOUNT))), None)
    if match is None:
        return None
    parts = match.groupdict()
    amount = Decimal(f"{re.sub('[,.]', '', parts['whole'])}.{parts['fraction'] or 0}")
    name = parts.get("code") or parts.get("currency") or ""
    if name in _DOLLAR_WORDS:
        currency = home_currency if home_currency in _DOLLARS else "USD"
    else:
        currency = _CURRENCIES.get(name, home_currency)
    per = parts["per"] or parts["each"] or "trip"
    return Budget(
        Money.of(amount * (1000 if parts["thousands"] else 1), currency),
        per if per == "trip" else "night" if per.startswith("night") else "person",
    )
