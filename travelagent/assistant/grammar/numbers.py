"""Numbers of several tokens: "twenty-ninth", "two thousand five hundred", "4.5 lakh", "9th"."""

from decimal import Decimal

from travelagent.assistant.grammar.text import Match, Text
from travelagent.assistant.grammar.tokens import counts
from travelagent.assistant.languages import Tags

_ORDINALS = (
    "day+digits th+glued",
    # The dot of "3. Mai", "12.-18. August" and "am 5."
    "[ day+digits dot+glued ] (?= month / through|or|and the|on? day|numeric|dotted)",
)
_DOTTED_ALONE = "on_date|through|from [ day+digits dot+glued ]"
_THOUSANDS = (
    "currency [ digits!digits_4 digits_3{1,2} ]",
    "[ digits!digits_4 digits_3{1,2} ] currency",
)


def join_numbers(text: Text) -> None:
    text.rewrite("tens dash|and? num|ordinal!digits|tens|large", _compound)
    for pattern in (*_ORDINALS, *([_DOTTED_ALONE] if text.language.day_first else [])):
        text.rewrite(pattern, lambda match: {"ordinal": match["day"], "written": True})
    for pattern in _THOUSANDS:
        text.rewrite(pattern, lambda match: counts(int("".join(n.text for n in match.tokens))))
    text.rewrite("hour+word tens", lambda match: {"clock": (match["hour"], match.tokens[1]["num"])})
    text.rewrite(
        """amount|a dash? ( scale!capital / scale+upper|glued ) ( and|comma? dash? scale|num!digits
            )*""",
        _scaled,
    )


def _compound(match: Match) -> Tags | None:
    tens, units = match.tokens[0]["num"], match.get("num") or match.get("ordinal")
    if units > 9:
        return None
    return {"ordinal": tens + units} if "ordinal" in match else counts(tens + units)


def _scaled(match: Match) -> Tags:
    total = group = Decimal()
    for token in match.tokens:
        if "scale" not in token:
            group += token.tags.get("amount", "a" in token)
        elif token["scale"] < 1000:
            group *= token["scale"]
        else:
            total, group = total + group * token["scale"], Decimal()
    total += group
    return counts(int(total)) if total < 60 else {"amount": total, "large": True, "scaled": True}
