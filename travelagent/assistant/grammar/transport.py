"""Ways of traveling that are ruled out: "we'd rather not fly", "none of us drives"."""

import re

from travelagent.assistant.grammar.message import CLAIMED, Message, ending, pattern
from travelagent.assistant.grammar.negation import Stance, is_denied, stances
from travelagent.assistant.grammar.vocabulary import ASKS_FOR_PLAN
from travelagent.assistant.proposal import Wish
from travelagent.domain.trips import Transport

_MODES = {
    pattern("""flights?|fly|flying|flies|(?:air|aero)?planes?|aircraft|aviation|
        (?:air|airline|aerial)[ -](?:travel|transport[a-z]*|transit|routes?|journeys?)|
        (?:(?<=by )|(?<=via )|(?<=the )|(?<=non-)|(?<=than )|(?<=except ))air(?! con)|
        (?<=the )skies|(?<=non-)aerial|airborne|(?:(?<=avoid )|(?<=avoiding )|(?<=no )|(?<=use an ))
        air(?:line|port)s?(?=$|[,.]| (?:and|or|altogether)\b)|
        leav[a-z]+ the ground"""): Transport.FLIGHT,
    pattern("""self[ -]?driv(?:e|es|en|ing)|driv(?:e|es|ing)|(?:rental|hire|own|personal) (?:cars?|
        vehicles?)|car (?:rentals?|hire)|(?:rent|hir|operat)[a-z]* (?:an?|any) (?:car|vehicle)|
        (?:(?<=no )|(?<=have a )|(?<=without a ))cars?|
        (?<=not )drivers|behind the wheel|drivers?(?:'s)? licen[cs]es?"""): Transport.DRIVING,
    pattern("taxis?|cabs?|ubers?|ride-?shares?"): Transport.TAXI,
}
# With these, a negation is about some flights and not about flying.
_WHICH_BEFORE = ending("""the|this|(?:like|want|take|on|not|book|hate) that|these|those|my|our|your|
    which|other|another|
    more|such|same|different|long|short|early|late|expensive|cheap|connecting|overnight|night|
    international|small|budget|many|multiple|return|long-haul|
    (?:no|any|an?) (?!(?:air[a-z]*|plane|commercial|domestic|of|on|by|for|to|or|than|except|but|
    non?|[a-z]+ing) )
    [a-z]+(?:-[a-z]+)?(?= )|(?:find|found|see|seen|booked|know|not sure|have an?|
    got an?)(?: (?!against)[a-z]+){0,3}""")
_WHICH_AFTER = pattern(rf"""^[ ](?:(?:(?:on|to|from|into|out of|via|with|in|at)[ ])?(?:the[ ])?
    {CLAIMED}+|before|after|until|back|home|early|late|out(?! of (?:it|our|my|the|this))|
    with(?! (?:our|my|the|kids|children|pets))|that(?! day)|which|longer|over|under|
    (?:so|too|that|this) (?:early|late|far|long|often|soon)|alone|often|much|far|yet|times?|
    numbers?|details|prices?|changes?|delays?|(?:right )?now)""")
_LEFT_TO_OTHERS = ending("""leave the|(?:someone|somebody) else(?: to| who)?
    (?: (?:do|does|doing|handles?|takes? care of))?(?: the)?""")
_LEAVE, _OUT = ending("leave|keep|rule|count"), re.compile(r" out\b")
_WONDERING = pattern("^ ?(?:so |still |really )?(?:no|why|(?:are|is)(?:n't)? there)")
_TO_A_PLACE = re.compile(r" (?:to|from|into|out of|via|through) [A-Z]")
_BY_LAND = pattern("""flightless|
    (?:only|strictly|exclusively|solely|entirely|prefer|stick(?:ing)? (?:to|with)|
    limited to|must)(?: [a-z]+){0,3} (?:overland|by (?:land|road|ground)|on the ground|
    (?:land|ground)-based|
    (?:ground|land|road|surface)(?:-based)? (?:transport[a-z]*|travel))|
    (?:overland|by (?:land|road)|(?:ground|land) (?:transport[a-z]*|travel)) only|
    (?:want|like|wish) to use (?:ground|land) transport[a-z]*(?=$|[,.])|
    (?:travel|go)(?:l?ing)? (?:overland|(?:by|on) land)""")
_WELCOME = pattern("""^[ ](?:is|are|would be) (?:fine|ok|okay|allowed|acceptable)|^[ ]after all""")
_WILLING = ending("(?:can|could|happy to|willing to|allow|fine with|okay with|ok with)")


def find_transport(message: Message) -> tuple[Wish[Transport], ...]:
    """The modes that are ruled out, whose words it claims, and those explicitly allowed."""
    mentions = sorted(
        (match.span(), mode) for rule, mode in _MODES.items() for match in message.find(rule)
    )
    views = stances(message, [span for span, _ in mentions])
    wishes: dict[Transport, Wish[Transport]] = {}
    for (span, mode), view in zip(mentions, views, strict=True):
        wish = Wish[Transport](quote=message.quote(span), value=mode, wanted=True)
        if view is Stance.FOR and _is_declined(message, span, mode):
            view = Stance.AGAINST
        if view is Stance.AGAINST and not _is_particular(message, span, mode):
            wishes[mode] = wish.replace(wanted=False)
            message.claim([span])
        elif view is not Stance.AGAINST and _is_allowed(message, span):
            wishes.setdefault(mode, wish)
    if quote := message.take_last(_BY_LAND):
        wishes[Transport.FLIGHT] = Wish[Transport](
            quote=quote, value=Transport.FLIGHT, wanted=False
        )
    return tuple(wishes.values())


def _is_declined(message: Message, span: tuple[int, int], mode: Transport) -> bool:
    if mode is Transport.DRIVING and _LEFT_TO_OTHERS.search(message.before(span[0])):
        return True
    if _is_left_out(message, span):
        return True
    # "Flights aren't cheap" is about the ones on show, and a request for a plan has seen none.
    may_complain = mode is Transport.FLIGHT and not ASKS_FOR_PLAN.search(message.text)
    return is_denied(message, span) and not may_complain


def _is_left_out(message: Message, span: tuple[int, int]) -> bool:
    return bool(_LEAVE.search(message.before(span[0])) and _OUT.match(message.text, span[1]))


def _is_particular(message: Message, span: tuple[int, int], mode: Transport) -> bool:
    if mode is not Transport.FLIGHT or _is_left_out(message, span):
        return False
    start, end = span
    words, before = message.text[start:end], message.before(start)
    if ASKS_FOR_PLAN.search(message.text):  # A new plan has no flights for "the" to mean.
        before = before.removesuffix("the ")
    is_noun = words.startswith(("flight", "plane")) and not message.text.startswith(" option", end)
    return bool(
        (is_noun and _WHICH_BEFORE.search(before))
        or _WHICH_AFTER.match(message.free[end : end + 60])
        or _TO_A_PLACE.match(message.typed, end)
        or (message.text.startswith("?", end) and _WONDERING.match(before))
    )


def _is_allowed(message: Message, span: tuple[int, int]) -> bool:
    return bool(_WELCOME.match(message.after(span[1])) or _WILLING.search(message.before(span[0])))
