"""When a document or a card expires or was issued, and when someone was born."""

import re

from travelagent.assistant.grammar.dates import find_dates
from travelagent.assistant.grammar.message import REACH, Message, pattern

_DOCUMENT = r"""(?:passports?|visas?|cards?|amex|mastercard|licen[cs]e|id|esta|permit|precheck|
    global entry|\[removed\])"""
_LABEL = r"""(?:exp\.|exp(?:ir[a-z]+)?|(?:valid|good) thru|(?:issue|birth) ?date|
    date of (?:issue|birth)|d\.?o\.?b\.?|born|issued|birthday(?= is|:))"""
_TO_THE_DATE = rf"""(?: (?:in|at|by)(?: [a-z]+){{1,2}}(?= on))?
    (?: (?:date|is|was|on|in|at|of|the|my|end|from|to|until|till|through|{_DOCUMENT}))*
    (?:[ (-]*|(?: ?[:=]|(?<=date)|(?<=expiry)|(?<=birth)|(?<=dob)|(?<=thru))\s?)\Z"""
_BEFORE = [
    pattern(source + _TO_THE_DATE)
    for source in (
        rf"(?P<label>(?:{_DOCUMENT},? (?:number )?){{0,3}}{_LABEL})",
        rf"(?P<label>(?:{_DOCUMENT} ){{1,3}}(?:is )?(?:valid|good|ends|(?:runs|ran) out|lapses))",
        rf"{_DOCUMENT}[^.!?]*\b(?P<label>valid(?:ity)?)",
    )
]
_AFTER = pattern(
    rf"""is (?:when )?(?:my|the) (?:{_DOCUMENT}(?:'s)? )?{_LABEL}|
    \(?(?:exp|expiry|expiration|dob)(?=\)|$|[,.\n])"""
)
# As on a card, with no label: after its number, and perhaps the holder's name or the code.
_ON_A_CARD = re.compile(
    r"""(?:\[removed\]|card|amex|cv[vc])(?:\n[a-z .'-]{2,40}\n|,\ [a-z]+\ [a-z]+,)?[\s,;:|/]*
    \b((?:0?[1-9]|1[0-2])/(?:20)?[2-4]\d)
    (?![/\d]|[\s,]*(?:-|to\b|thr|till|until|from|back|return|out\b|and\ \d))""",
    re.VERBOSE,
)
_MAY_HOLD_ONE = pattern(f"{_LABEL}|{_DOCUMENT}|cv[vc]")


def without_document_dates(text: str) -> str:
    """Applied before the parser or a model reads the text, so that neither plans on one."""
    message = Message(text)
    if not _MAY_HOLD_ONE.search(message.text):
        return text
    spans = [found.span(1) for found in _ON_A_CARD.finditer(message.text)]
    valid_from = None
    for start, end in (words.span for words in find_dates(message)):
        leads = (rule.search(message.text, max(start - REACH, 0), start) for rule in _BEFORE)
        if lead := next(filter(None, leads), None):
            spans.append((lead.start("label"), end))
            valid_from = end if "valid" in lead["label"] else None
        elif _AFTER.match(message.text, end + 1) or (
            valid_from and message.text[valid_from:start].strip() in ("to", "until", "-")
        ):
            spans.append((start, end))
    kept = message.typed
    for start, end in spans:
        kept = kept[:start] + " " * (end - start) + kept[end:]
    return kept if spans else text
