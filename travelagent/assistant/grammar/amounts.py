"""Sums of money, lengths of stay and bags: a number, and the words that say what it counts."""

from travelagent.assistant.grammar.refusals import is_negated
from travelagent.assistant.grammar.text import SENTENCE, Match, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.languages import Tags
from travelagent.assistant.proposal import Budget, Length, Wish
from travelagent.domain.money import Money

MAX_BAGS = 9
_A_NIGHT_AT_MOST = 450
"""With no word for it, a sum up to this in a strong currency is a hotel's for one night."""
_STRONG = ("USD", "EUR", "GBP", "CHF", "CAD", "AUD")
_UP_TO = "( amount+large through )?"
_UNCOUNTED = "(?! dash? unit|person|counted|unknown+glued)"
_SUMS = (
    f"currency dot|currency? {_UP_TO} currency? amount ( dot dash )? currency{{0,2}}",
    "amount ( dot|comma dash / of )? currency{1,2}",
    "amount+large ( per|slash unit_night|unit_day / nightly )? currency",
    f"at_most|budget _!stop|comma|amount|date|time{{0,8}} [ {_UP_TO} amount+large ] {_UNCOUNTED}",
    "[ amount+large ] ( budget|total|nightly / per|a|slash unit_night )",
    "( ^ / _!not|a|the|on ) [ amount+large ] at_most",
    f"[ scaled ] {_UNCOUNTED}",
)
_PER_NIGHT = (
    "money at_most|each|sign{0,2} [ per|a|slash|the|for|each num_1? unit_night ]",
    "[ per|a|slash|each unit_night ] _!stop{0,5} money",
)
_NEW_SUM = "correction|try [ amount+large ]"
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN")
_SHARED_NAMES = {
    "dollar": _DOLLARS,
    "peso": ("MXN", "COP", "CLP", "ARS", "PHP"),
    "crown": ("SEK", "NOK", "DKK", "CZK", "ISK"),
    "dirham": ("AED", "MAD"),
}
"""Each is the company's currency if that is one of them, and otherwise the first."""

_LENGTHS = (
    """ordinal? num dash|whole? unit!unit_month|unit_year ( dash? long )? (?!
        before|after|flight|need)""",
    """( ^ / for|stay|lasting|of ) [ a whole? unit!unit_month|unit_year ] (?!
        before|after|flight|trip)""",
    "[ a unit_night|unit_week|unit_day ] in place|name",
    "unit_week dash? long / unit_week (?= trip)",
    "length / same=unit_day trip",
)
_VAGUE = (
    "num through|or num unit / few of? unit / num|a unit_week and ( a half / num unit_day )",
    "for ( num|a unit_month / the long? weekend ) / open_return",
)
_BAGS = (
    "num|a checked|more{0,2} unknown|background? bag checked|check_in?",
    "[ num unknown|background{1,2} ] go|to? checked",
    "num checked (?= per|each)",
    "checking num bag|unknown",
    "bag colon num",
    "bags",
    "checked bag / bag checked|check_in",
    "not|with [ bag ]",
)


def find_sums(text: Text, home_currency: str, *, held: bool) -> None:
    """With a budget already `held`, "make it 2,140" needs no currency."""

    def build(match: Match) -> Tags:
        names = [token["currency"] for token in match.tokens if "currency" in token]
        name = max(
            names, key=lambda name: (name.isupper(), name != "dollar"), default=home_currency
        )
        shared = _SHARED_NAMES.get(name, (name,))
        amount = [token["amount"] for token in match.tokens if "amount" in token][-1]
        money = Money.of(amount, home_currency if home_currency in shared else shared[0])
        nightly = first_with(match.tokens, "unit_night", "nightly")
        return {"money": money, "among": () if name == "dollar" else shared} | (
            {"nightly": True} if nightly else {}
        )

    for pattern in (*_SUMS, *([_NEW_SUM] if held else [])):
        text.rewrite(pattern, build)
    for pattern in _PER_NIGHT:
        text.rewrite(pattern, lambda _: {"nightly": True, "harmless": True})
    text.rewrite("money [ per|a|slash person|ticket ]", lambda _: {"each": True, "harmless": True})
    text.rewrite("money each? [ per|a|slash unit_day ]", lambda _: {"daily": True})


def read_budgets(text: Text, *, at_hotel: bool) -> tuple[Budget, ...]:
    """The last sum for the trip, and the last for a night."""
    lifted = [Budget(words=text.words(match.tokens), limit=None) for match in text.take("no_limit")]
    found: dict[bool, Budget] = {}
    sums = text.tagged("money")
    for token in sums:
        lead, rest = text.before(token, ("stop", "money")), text.after(token, ("stop", "money"))
        former = first_with(lead[:1], "instead_of", "formerly") or (
            is_negated(text, token) and not first_with(lead[:4], "at_most", "exceed")
        )
        text.use(token)
        if former and len(sums) > 1:
            continue
        budget = _budget(text, token, lead, rest, at_hotel=at_hotel)
        found[budget.per == "night"] = budget
    return (*lifted[-1:], *found.values())


def _budget(
    text: Text, token: Token, lead: list[Token], rest: list[Token], *, at_hotel: bool
) -> Budget:
    after, before = rest[:4], text.before(token)
    whole = first_with([*after, *before], "total", "flight", "trip")
    beside = [token, *(text.after(token)[:4] or after[:2]), *([] if whole else before[:5])]
    of_hotel = at_hotel or first_with([*before, *after[:3]], "hotel", "hotel_name", "spot")
    is_small = token["money"].currency in _STRONG and token["money"].amount <= _A_NIGHT_AT_MOST
    nightly = first_with(beside, "nightly") or (of_hotel and is_small and not whole)
    daily = first_with(after, "daily")
    mover = first_with(rest[:1], "more") or (
        first_with(lead[:1], "by") and first_with(lead, "raise")
    )
    text.use(*filter(None, (daily, mover)))
    return Budget(
        words=text.quote(token),
        limit=token["money"],
        currencies=token["among"],
        per="night" if nightly else "day" if daily else "trip",
        each=bool(first_with(after[:2], "each")) and not nightly,
        change=int(mover.tags.get("more") or mover["raise"]) if mover else 0,
    )


def find_lengths(text: Text, *, expected: bool) -> bool:
    """Tags each as `length`. Returns whether one is too vague to give a day: "3 or 4 nights"."""
    vague = [match for pattern in _VAGUE for match in text.mark(pattern, vague=True)]
    text.join([(match.tokens, {"need": True}) for match in sorted(vague, key=_position)][:1])
    for pattern in _LENGTHS:
        text.rewrite(pattern, lambda match: _length(text, match))
    if text.tagged("stated"):  # "Two nights in Boston and three in Denver".
        for pattern in (
            "comma|and|then [ num more? ] in name",
            "name for [ num ] ( sign|and / $ )",
        ):
            text.rewrite(pattern, lambda match: _length(text, match))
    if expected:
        text.rewrite("^ only|for? [ num ] please? stop? $", lambda match: _length(text, match))
    return bool(vague)


def _position(match: Match) -> int:
    return match.tokens[0].index


def _length(text: Text, match: Match) -> Tags:
    unit = next((token["unit"] for token in match.tokens if "unit" in token), "night")
    count = match.get("num", "same" not in match) * {"week": 7, "fortnight": 14}.get(unit, 1)
    count = match.get("length", count)
    lead, rest = text.before(match.tokens[0]), text.after(match.tokens[-1], SENTENCE)
    of_stay = first_with([*lead, *text.after(match.tokens[-1])], "hotel", "stay", "chain")
    names_trip = first_with(rest[:3], "trip") or first_with(lead[:1], "lasting")
    is_inclusive = names_trip or (first_with([*lead, *rest], "trip", "city") and not of_stay)
    length = Length(
        words=text.words(match.tokens),
        count=count,
        unit="nights" if unit == "night" or not count else "trip_days" if is_inclusive else "days",
        of_stay=bool(of_stay or "ordinal" in match),
    )
    return {"stated": length, "used": True}


def read_bags(text: Text) -> list[Wish]:
    def build(match: Match) -> Tags | None:
        count = match.get("bags", match.get("num", 0 if is_negated(text, match.tokens[0]) else 1))
        is_uncounted = match.tokens[-1].text.endswith("s") and not match.parts.keys() & {
            "num",
            "bags",
        }
        return (
            None
            if count > MAX_BAGS or (count and is_uncounted)
            else {"checks": count, "used": True}
        )

    for pattern in _BAGS:
        text.rewrite(pattern, build)
    return [
        Wish(words=text.quote(token), field="checked_bags", value=token["checks"])
        for token in text.tagged("checks")
    ]
