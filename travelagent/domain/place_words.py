"""Words for a place to be near that are no address, such as "the office" or "downtown"."""

import re
from enum import Enum

from travelagent.domain.spelling import name_words

FILLER = {"the", "our", "my", "a", "in", "at", "of", "s", "company", "local", "main"}


class Meaning(Enum):
    """Each with the words that say it, once the filler and the city's name are taken out."""

    OFFICE = "(head |new )?offices?|hq|headquarters|work"
    CENTRE = "downtown( area)?|(city |town )?cent(re|er)( city| town)?|central"
    AIRPORT = "airport"
    VAGUE = (
        "((clients?|customers?|their|conference|meeting|event|venue|offices?|site|location)( |$))+"
    )
    """It means one place to the traveler, and a look-up would find any."""


def meaning_of(text: str, city: str) -> Meaning | None:
    skipped = FILLER | set(name_words(city))
    rest = " ".join(word for word in name_words(text) if word not in skipped)
    return next((meaning for meaning in Meaning if re.fullmatch(meaning.value, rest)), None)


def mentions(text: str, city: str) -> bool:
    return f" {' '.join(name_words(city))} " in f" {' '.join(name_words(text))} "


def is_same_name(text: str, office: str) -> bool:
    """Whether it names the office, as "our Harbour office" does the one saved as "Harbour"."""
    asked, named = ({*name_words(name)} - FILLER - {"office"} for name in (text, office))
    return bool(named) and asked == named


def airport_code(text: str) -> str:
    """The "SFO" of "SFO" or "the SFO airport". Empty if the text says anything else."""
    match = re.fullmatch(r"(?i:the )?([A-Z]{3})(?i: airport)?", text.strip())
    return match[1] if match else ""
