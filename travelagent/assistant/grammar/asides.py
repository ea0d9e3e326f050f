"""Words that look like part of a trip and are not: a mail's trimmings, and a passport's dates."""

import re

from travelagent.assistant.grammar.text import CLAUSE, Text, first_with

_TRIMMINGS = re.compile(
    r"""^(?:(?:from|to|cc|bcc|reply-to|von|an|de|à|para):\ .{0,200}@.*
        |(?:sent|gesendet|envoyé|enviado|cc|bcc):\ .*
        |-+\ ?(?:original|forwarded)\ .*|on\ .{0,200}\ wrote:|sent\ from\ my\ .*)$
    |(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|https?://\S+""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_SUBJECT = re.compile(r"^subject: ", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"^(?:from|to|date): .*$", re.MULTILINE | re.IGNORECASE)
_NAME = "word+capital|title!weekday|month|i|sure_carrier|want|hotel|flight|code dot|dash?"
_PEOPLE = (
    f"( ^ / newline ) [ daypart_morning ( {_NAME} ){{0,2}} ] comma|stop",
    f"( ^ / stop ) [ greeting ( {_NAME} / someone ){{0,4}} ] comma|stop|colon",
    "( ^ / stop ) [ greeting word!famous|want|go|hotel|flight{1,2} ] comma|colon? newline",
    # A signature: short lines after a sign-off, with nothing that asks for anything.
    """( ^ / stop ) [ sign_off _!newline{0,2} ( newline _!newline|want|month|weekday{1,14} ){1,8} ]
        $""",
    f"( ^ / stop|comma ) [ sign_off comma|stop|dash? ( {_NAME} ){{1,3}} ] stop? $",
    "introduction [ word+capital{1,3} ]",
    "greeting comma? [ it word+capital from word+capital{1,2} ]",
    "( ^ / stop|comma ) [ sign_off comma? word+capital{1,3} ( comma word+capital{1,3} )* ] stop? $",
    "stop [ dash word+capital+unknown{1,2} ( comma word+capital{1,3} )? ] $",
    "sign_off stop [ word+capital!famous|carrier|chain|used{1,3} ] $",
    "stop [ word+unknown{1,2} comma word+capital+unknown!busy|carrier ] $",
)
_DOCUMENT_DATES = (
    """[ document _!stop|date{0,6} expiry _!stop|comma|date|go|flight|back{0,6} newline? date (
        through date )? ]""",
    "[ expiry!valid _!stop|comma|date|go|flight|back{0,6} date ]",
    "[ date open? is? when? my|the? document? expiry ] (?! filler|on|in? date)",
)
_CARD_EXPIRY = re.compile(
    r"""((?:\[removed\]|card|amex|cv[vc])(?:\n[a-z .'-]{2,40}\n|,\ [a-z]+\ [a-z]+,)?[\s,;:|/]*)
    \b(?:0?[1-9]|1[0-2])/(?:20)?[2-4]\d
    (?![/\d]|[\s,]*(?:-|to\b|thr|till|until|from|back|return|out\b|and\ \d))""",
    re.VERBOSE | re.IGNORECASE,
)


def without_trimmings(typed: str) -> str:
    """A pasted mail's headers hold dates and names, and a card's expiry looks like a day."""
    if subject := _SUBJECT.search(typed):
        end = subject.end() + 200
        typed = _HEADER.sub("", typed[:end]) + typed[end:]
    return _CARD_EXPIRY.sub(r"\1", _TRIMMINGS.sub("", typed))


def take_people(text: Text) -> None:
    """A greeting or a signature: Charlotte and Austin are people there."""
    for pattern in _PEOPLE:
        text.take(pattern)
    # Whom a trip is for is chosen on the page, so such a name is shown as not used.
    text.rewrite("for|book [ title dot? ( capital dash? ){1,3} ]", lambda _: {"need": True})
    text.rewrite(
        "title dot? ( capital+unknown dash? ){1,3}",
        lambda _: {"third": True, "i": True, "harmless": True},
    )


def set_aside(text: Text) -> None:
    """Keeps days and places that are no part of the trip from every later rule."""
    for pattern in _DOCUMENT_DATES:
        text.rewrite(pattern, lambda match: {"need": True, "private": True})
    for clause in list(text.split(CLAUSE)):
        if (aside := first_with(clause, "aside")) and not first_with(
            text.after(aside), "from", "to", "want"
        ):
            rest = [token for token in clause if token.index > aside.index]
            text.untag(rest, "date", "name", "code", "famous", "time", "daypart")
            text.use(*(token for token in rest if "unknown" not in token or "busy" in token))
