"""What a message is for, when that is not describing a trip."""

import re

from travelagent.assistant.grammar.dates import find_dates
from travelagent.assistant.grammar.message import Message, Span, pattern
from travelagent.assistant.grammar.vocabulary import ASKS_FOR_PLAN
from travelagent.assistant.proposal import Intent, Stated

_BOOKED = "(?:flights?|bookings?|reservations?|trips?|tickets?|hotel|room|itinerary|refund|request)"
_POLITE = "(?:(?:oh|ok|okay|no|wait|please|actually|just|sorry|thanks|thank you|now)[ ,.!]*){0,4}"
_STOP = """(?:stop|cancel|abort|quit|never ?mind|nvm|forget (?:about )?(?:it|that)|call it off)
    (?: (?:it|that|this|everything|all|booking))?"""
_PLAIN_STOP = pattern(rf"^{_POLITE}(?:{_STOP}[ ,.!]*){{1,3}}{_POLITE}$")
_GIVING_UP = pattern("""never ?mind|forget (?:about )?it|(?:don'?t|do not) (?:book|buy)|
    (?:not|no longer) (?:going|travell?ing)|(?:trip|meeting) is (?:off|cancell?ed)|
    stop (?:the|this|my|searching|booking)""")
_CANCEL = pattern("""(?<!can )(?<!free to )(?<!n't )(?<!not )(?<!able to )(?<!case i )
    (?<!option to )
    cancel(?! that,)|call off""")
_CHANGE = pattern(rf"""(?:change|move|modify|amend|extend|shorten|push|switch|update)
    [ ](?:my|our)(?: [a-z]+){{0,2}} (?:{_BOOKED}|stay|return)|
    (?:change|modify|amend) the (?:booking|reservation|ticket|flight)|reschedule|rebook""")
_STATUS = pattern(rf"""status|where(?:'s| is| are) (?:my|our) (?:[a-z]+ )?{_BOOKED}|
    (?:is|are|has|have|was|did) (?:(?:my|our|the) (?:[a-z]+ ){{0,2}}|it |that |we |i |everything )
    (?:been |get |all )?(?:booked|confirmed|approved?|ticketed|issued|cancell?ed|go through|
    on time|delayed)|
    am i (?:booked|confirmed)|any (?:news|updates?)|(?:show|list|see|view)
    (?: me)? my (?:[a-z]+ )?{_BOOKED}|
    (?:when|what time)(?: is|'s| does| do) my {_BOOKED}|
    my (?:confirmation|booking|ticket|reservation) (?:number|code|reference)|what (?:did i|
    have i) book(?:ed)?""")

_OPENING = "(?:(?:and|also|but|so|ok|okay|hi|hello|hey|great|thanks|btw|please)[ ,]+){0,3}"
_ASKS = pattern(rf"""^{_OPENING}(?:what|what's|whats|which|when|where|who|why|how|
    (?:is|are|am|do|does|did|can|could|may|will|would|should|must) (?:i|we|you|it|they|there|the|
    my|that|this|an?)|
    tell me|explain)""")
# As in "When it comes to food, ..." and "What we need is ...".
_TOPIC = pattern(rf"^{_OPENING}(?:when|where|what) (?:it|we|i|possible|feasible|[a-z]+ing|matters)")
_FAVOUR = pattern("""(?:(?:can|could|would|will|are) you|is it possible|
    (?:can|could|may) we)(?! (?:please )?(?:tell|explain))""")
# Asking for a trip, however politely.
_REQUESTS = pattern("""(?:can|could|would|will) (?:you|u)(?! (?:please )?(?:tell|explain))|possible|
    (?:can|could|may) (?:i|we) (?:please )?(?:get|have|book|reserve|make|see|add|change|leave|
    skip|drop|remove|visit|stop (?:in|at|by|off|over)|
    depart|return|come back)|
    (?:what|how) about|what if (?:i|we) (?:leave|go|fly|return)|(?:do you have|have you got|
    got any)|
    there (?:be )?(?:[a-z-]+ ){0,4}(?:flights?|hotels?|rooms?|houses?|places?|seats?|options?|
    others?|anything|something)|
    what do (?:you )?have|availability|
    (?:what|which) (?:[a-z-]+ ){0,2}(?:flights|hotels|options|else)|how (?:much|can i book)|
    cheapest|cheaper|i need|i want|i'd like|i would like|looking for|find|search""")
_RULES_AND_TERMS = pattern("""polic(?:y|ies)|allow(?:ed|ance)|permitted|entitled|
    (?:caps?|limits?)(?! of [$€£]?\\d)|per diem|
    refund(?:s|ed)?|reimburs[a-z]+|expenses?|claim|bereavement|visas?|passports?|insurance|baggage|
    luggage|lounge|fees?|penalt(?:y|ies)|approv[a-z]+|rules?|miles|points|(?:can|may|do|
    if) i (?:cancel|spend)|
    (?:is|are) (?:it|that|this|they|the [a-z]+(?: [a-z]+)?) (?:refundable|changeable|included)""")
_ABOUT_THE_PLACE = pattern("weather|forecast|temperature|traffic|holiday in|open on|closed on")
_CONDITION = pattern("""ensure|make sure|keep (?:it|the|this|us)|stay (?:within|under)|
    (?:plan|arrange|organi[sz]e) (?:it|this|that|the|everything)|you (?:please )?(?:choose|pick|
    select)""")
_OWN_BUDGET = pattern("(?:with|on|within) an? (?:[^ ]+ )?budget")
_SEARCH = pattern("""(?:^|you |please |me )(?:find|search|book|reserve|look for|get me)|
    (?:are|is) there (?:[a-z-]+ ){0,3}(?:flights|hotels|rooms|accomm?odations|lodgings)""")

_HEADER = re.compile(
    r"""^(?:(?:from|to|cc|bcc|reply-to): .{0,200}@.*|(?:sent|cc|bcc): .*|-+ ?(?:original|
        forwarded) .*"""
    r"|on .{0,200} wrote:|sent from my .*|(?:hi|hello|dear|hey)(?: \w+){1,2},)$",
    re.MULTILINE,
)
_MAIL_HEADER = re.compile(r"^(?:from|to|date): .*$", re.MULTILINE)
_SUBJECT = re.compile(r"^subject: ", re.MULTILINE)
_SIGN_OFF = re.compile(
    r"""\n(?:--|(?:many |kind |best |warm )?(?:thanks|thank you|regards|wishes|cheers|best|
        sincerely))"""
    r"[,.!]?(?: \w+)?\n(?:.{0,80}(?:\n|$)){1,8}"
)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|https?://\S+|\+\d[\d ()-]{7,18}\d")


def is_plain_stop(message: Message) -> bool:
    return bool(_PLAIN_STOP.match(message.text))


def claim_mail_boilerplate(message: Message) -> None:
    """A pasted e-mail's headers and signature hold dates and cities that are not the trip's."""
    if subject := _SUBJECT.search(message.text):
        end = message.text.find("\n", subject.end())
        headers = _MAIL_HEADER.finditer(message.text, 0, len(message.text) if end < 0 else end + 60)
        message.claim(match.span() for match in headers)
    for rule in (_HEADER, _SIGN_OFF, _ADDRESS):
        message.take(rule)


def find_intent(message: Message) -> Stated[Intent] | None:
    """Finds the intent. Claims questions, so "What is the hotel cap in Paris?" changes no trip."""
    if is_plain_stop(message):
        return Stated[Intent](quote=message.typed, value=Intent.CANCEL)
    status = message.find(_STATUS)
    plans = bool(ASKS_FOR_PLAN.search(message.text))
    questions = [
        sentence for sentence in message.sentences() if _is_question(message, sentence, plans=plans)
    ]
    message.claim(questions)
    candidates = (
        (Intent.CANCEL, [match.span() for match in message.find(_CANCEL)]),
        (Intent.STATUS, [match.span() for match in status]),
        (Intent.CHANGE, [match.span() for match in message.find(_CHANGE)]),
        (Intent.QUESTION, questions),
    )
    for intent, spans in candidates:
        if spans:
            return Stated[Intent](quote=message.quote(spans[0]).strip(), value=intent)
    return None


def find_giving_up(message: Message) -> Stated[Intent] | None:
    """Finds "never mind". Only for a message with no trip details, which make it a correction."""
    match = _GIVING_UP.search(message.text)
    return Stated[Intent](quote=message.quote(match.span()), value=Intent.CANCEL) if match else None


def find_any_question(message: Message) -> Stated[Intent] | None:
    """Treats any question as one. Only for a message that says nothing about a trip."""
    asks = message.text.endswith("?") or _ASKS.match(message.text)
    return Stated[Intent](quote=message.typed, value=Intent.QUESTION) if asks else None


def _spans_days(text: str) -> bool:
    return len(find_dates(Message(text))) > 1


def _is_question(message: Message, span: Span, *, plans: bool) -> bool:
    text = message.free[span.start : span.end].strip()
    asks = _ASKS.match(text) and not (_TOPIC.match(text) and not text.endswith("?"))
    # A request for a plan may mention limits and rules, and word each wish as a question.
    if ASKS_FOR_PLAN.search(text) and not (asks and _RULES_AND_TERMS.search(text)):
        return False
    if _FAVOUR.search(text) and (plans or _CONDITION.search(text) or _spans_days(text)):
        return False
    if _OWN_BUDGET.search(text) and _spans_days(text):
        return False
    if (asks or text.endswith("?")) and _RULES_AND_TERMS.search(text):
        return not _SEARCH.search(text)
    if not asks or _REQUESTS.search(text):
        return False
    if _ABOUT_THE_PLACE.search(text):
        return True
    return not (re.search(r"\bfrom .{2,30} to\b", text) or find_dates(Message(text)))
