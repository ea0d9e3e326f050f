"""Recognizes fixed phrases, such as "start over", that steer the conversation."""

import re
from enum import StrEnum
from typing import Literal

from travelagent.domain.trips import TripKind


class Phrase(StrEnum):
    AGREEMENT = "agreement"
    PLEASANTRY = "pleasantry"
    IDENTITY = "identity"
    PERSON = "person"
    HELP = "help"
    OUTCOME = "outcome"
    SEARCH_AGAIN = "search_again"
    FIRST_OPTIONS = "first_options"
    START_OVER = "start_over"
    NIGHT_BEFORE = "night_before"
    EXCEPTION = "exception"


_MAX_LENGTH = 120
_POLITE = "(?:(?:please|ok|okay|so|and|hi|hello|wait|thanks|just|can you|could you|can i|lets) )*"
_SOMEONE = """(?:an?[ ]|the[ ])?(?:real[ ]|actual[ ]|live[ ])?
    (?:person|human(?:[ ]being)?|someone|somebody|agent|travel[ ]desk)"""
_MACHINE = "(?:an?[ ])?(?:(?:chat[ ]?|ro)?bot|ai|machine|computer|llm|chatgpt|real|automated)"
_WANT = "(?:i[ ](?:want|need|would[ ]like)[ ]|id[ ]like[ ])"
_WHOLE_MESSAGES = {
    Phrase.AGREEMENT: """(?:(?:yes|yeah|yep|sure|ok|okay|please(?:[ ]do)?|go[ ]ahead|and|do[ ]it|
        (?:i[ ])?confirm(?:ed)?(?:[ ]it)?|(?:book|buy)(?:[ ](?:it|that|this|them))?(?:[ ]now)?|
        (?:looks|sounds)[ ]good|proceed)[ ]?)+""",
    Phrase.PLEASANTRY: """(?:(?:hi|hello|hey|there|good[ ](?:morning|afternoon|evening)|thanks?|
        thank[ ]you|thx|a[ ]lot|(?:so|very)[ ]much|cheers|great|perfect|cool|hm+|bye|
        (?:one|just[ ]a)[ ](?:moment|sec(?:ond)?)|let[ ]me[ ]think)[ ]?)+""",
    Phrase.IDENTITY: f"""(?:are[ ](?:you|u)|is[ ]this|
        am[ ]i[ ](?:talk|speak|chatt)ing[ ](?:to|with))
        [ ](?:{_SOMEONE}|{_MACHINE})(?:[ ]or[ ](?:{_SOMEONE}|{_MACHINE}|not))?|
        (?:who|what)[ ](?:are[ ]you|am[ ]i[ ](?:talk|speak)ing[ ](?:to|with))""",
    Phrase.PERSON: f"(?:{_WANT}?(?:to[ ])?(?:talk|speak)[ ](?:to|with)[ ]|get[ ]me[ ]|{_WANT})?"
    f"{_SOMEONE}",
    Phrase.HELP: "help(?:[ ]me)?|what[ ]can[ ](?:you|i)[ ]do|how[ ]does[ ](?:this|it)[ ]work",
    Phrase.OUTCOME: """what[ ](?:happened|went[ ]wrong)|why[ ]did[ ](?:it|that)[ ]fail|
        (?:was|were|have|has|did)[ ](?:i|we|the[ ]card|my[ ]card)[ ](?:been[ ]|get[ ])?charged""",
    Phrase.SEARCH_AGAIN: "(?:search|try|look|check)[ ]again|retry|refresh|new[ ]search",
    Phrase.FIRST_OPTIONS: """go[ ]back|(?:show[ ](?:me[ ])?|(?:go[ ])?back[ ]to[ ])(?:the[ ])?
        (?:first|original|previous)[ ](?:options|ones|results|list)(?:[ ]again)?""",
    Phrase.START_OVER: """start[ ](?:over|again|afresh)|reset|
        (?:(?:start|plan|book)[ ])?(?:a[ ])?(?:new|another|different)[ ]trip""",
    Phrase.NIGHT_BEFORE: f"""(?:(?:add|include|book|get|have)[ ]|{_WANT})?(?:the[ ]room[ ]from[ ])?
        the[ ](?:night[ ]before|(?:earlier|previous)[ ]night)(?:[ ]too|[ ]as[ ]well)?""",
    Phrase.EXCEPTION: f"(?:(?:ask[ ]for|request|get)[ ]|{_WANT})an[ ]exception",
}
_RULES = {
    phrase: re.compile(f"{_POLITE}(?:{rule})(?:[ ]please|[ ]thanks)?", re.VERBOSE)
    for phrase, rule in _WHOLE_MESSAGES.items()
}
_ASKS_IDENTITY = re.compile(rf"\b(?:{_WHOLE_MESSAGES[Phrase.IDENTITY]})$", re.VERBOSE)
_A_PLAN = re.compile(
    f"""{_POLITE}(?:(?:i|ill|id|we|well|will|would|like|want|prefer|take|pick|choose|select|book|
    go[ ](?:with|for)|give[ ]me)[ ])*(?:the[ ])?(?:plan[ ](?P<number>1|2|one|two)|
    (?:(?P<cheapest>cheapest|cheaper(?=[ ](?:one|plan))|least[ ]expensive)|
    (?P<convenient>(?:most[ ]|more[ ])?convenient)|(?P<ordinal>first|second))
    (?:[ ](?P<noun>one|option|plan))?)(?:[ ]please|[ ]thanks)?""",
    re.VERBOSE,
)
_KINDS = {
    TripKind.FLIGHT: re.compile(r"\b(?:flights?|fares?|tickets?|airline|plane|airfare)\b"),
    TripKind.HOTEL: re.compile(r"\b(?:hotels?|rooms?|stay|accommodations?|lodging)\b"),
}
_WAY_BACK = re.compile(r"\b(?:return(?:ing)?|back|home|inbound)\b")
_NEVER_MIND = re.compile(
    r"\b(?:never ?mind|forget (?:it|that)|keep it|leave it)\b|"
    r"\b(?:dont|do not) cancel(?: (?:it|that|anything|(?:the|my|our) (?:trip|booking))\b|$)"
)
_CORRECTS = re.compile(r"\b(?:actually|instead|rather|make it|change|sorry|wait|i meant|same)\b")
_EXTENDS = re.compile(
    rf"^{_POLITE}(?:add|include|then|after that|also (?:visit|stop|go))\b|\bon the way\b"
)
_STARTS_OVER = re.compile(r"\b(?:(?:new|another|different) trip|start (?:over|again))\b")


def recognize(text: str) -> Phrase | None:
    """The fixed phrase that makes up the whole message, if there is one."""
    if len(text) > _MAX_LENGTH:
        return None
    words = plain(text)
    return next((phrase for phrase, rule in _RULES.items() if rule.fullmatch(words)), None)


def plan_named(text: str, *, only_plans: bool) -> Literal["cheapest", "convenient"] | int | None:
    """The plan that a message picks, by its merit or its position from 0.

    Unless only plans are on screen, "the first one" may mean an option instead.
    """
    match = _A_PLAN.fullmatch(plain(text)) if len(text) <= _MAX_LENGTH else None
    if match is None or (match["ordinal"] and not only_plans and match["noun"] != "plan"):
        return None
    if position := match["ordinal"] or match["number"]:
        return int(position in ("second", "2", "two"))
    return "cheapest" if match["cheapest"] else "convenient"


def asks_identity(text: str) -> bool:
    """Whether a sentence ends by asking if this is a person, unlike "is this a real hotel?"."""
    return any(_ASKS_IDENTITY.search(plain(sentence)) for sentence in re.split("[.!?]", text))


def kind_named(text: str) -> TripKind | None:
    """The kind that a text names, or None when it names both kinds or neither."""
    named = [kind for kind, rule in _KINDS.items() if rule.search(plain(text))]
    return named[0] if len(named) == 1 else None


def means_way_back(text: str) -> bool:
    return bool(_WAY_BACK.search(plain(text)))


def means_never_mind(text: str) -> bool:
    return bool(_NEVER_MIND.search(plain(text)))


def corrects(text: str) -> bool:
    return bool(_CORRECTS.search(plain(text)))


def extends(text: str) -> bool:
    return bool(_EXTENDS.search(plain(text)))


def starts_over(text: str) -> bool:
    return bool(_STARTS_OVER.search(plain(text)))


def plain(text: str) -> str:
    """In lower case, without punctuation."""
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", text.casefold())))
