"""Whether a message is for or against something that it mentions.

A negation reaches from its word to the end of its clause, and two cancel out: "we can't travel
without our dog".
"""

import re
from enum import Enum, auto

from travelagent.assistant.grammar.message import Mark, Message, ending, pattern

_REACH = 120


class Stance(Enum):
    FOR = auto()
    AGAINST = auto()
    INDIFFERENT = auto()


_NOT = r"""not|[a-z]+n't|(?:do|does|wo|ca|is|are|should)nt|cannot|never|none|neither|nor|nobody|
    nothing|zero|without|sans|minus|
    no(?! (?:i|we|please|thanks|make|book|find|get|just|that|it|the|an?|can|could|wait|let)\b)"""
_EXCEPT = "except(?:ing|ion of)?|other than|(?:apart|aside) from|besides|barring|save for"
_NEXT = "(?= (?:an? |by |for |in )?$)"
_NEGATOR = pattern(rf"""{_NOT}|{_EXCEPT}|(?:any|every|all)[a-z]*(?: [a-z]+){{0,3}} but{_NEXT}|
    instead of|rather than|than(?= (?:[a-z]+ )?$)|
    alternatives? to|in (?:place|lieu) of|opposed to|avoid[a-z]*|exclu(?:d[a-z]+|sion)|omit[a-z]*|
    refrain[a-z]*|abstain[a-z]*|for(?:e)?go(?:ing)?|eschew[a-z]*|eliminat[a-z]+|bypass[a-z]*|
    skip(?:ping)?|spared?|remov(?:e|ing)|lack(?:ing)?|pass on|done with|objects? to|
    turns? away|(?:bar|outlaw)s?(?= $)|closed to|break from|miss(?:ing)?|
    (?:steer|stay|keep)[a-z]* (?:clear|away|off)|(?:rul|opt|leav)[a-z]* out|
    (?:free|devoid|exempt) (?:of|from)|unable|unwilling|reluctant|uncomfortable|refus[a-z]+|hates?|
    dislikes?|afraid|scared|terrified|fear|phobia|avers(?:e|ion)|allergic|
    (?:prohibit|forbid|disallow|restrict|ban)(?:s|ting|ding|ing)?(?![a-z ]{{0,30}} to (?:no|only))|
    (?:restrictions?|restricted|prohibitions?|limit(?:ation)?s?) (?:on|from|for|regarding)
    (?=(?: [a-z]+ing)? $)|(?:(?:restrictions?|prohibitions?|rules?) )?against""")
_SECOND_BEST = ending("""(?:prefer|favou?r|choos|opt)[a-z]*(?: [a-z-]+){1,6} over|
    prefer[a-z]* [a-z-]+(?:ing|s) to""")
_PREFIX = ending("non-?|no-|un")
_IDIOM = pattern(r"""not (?:only|just|to mention|limited to|exceed[a-z]*)|why not|if not|
    (?:don'?t|do not|not to) forget|can'?t (?:wait|get enough|resist|go wrong)|
    (?:no|not) (?:more|less|later|earlier) than|
    [a-z]+n't (?:you|there)|without (?:a doubt|fail)|non-negotiable|
    , (?:if (?:at all )?possible|however|[a-z]+ly|(?:at|under) any [a-z]+|please|though),""")
_NO_VIEW = rf"""(?:{_NOT})(?: [a-z]+){{0,4}}? (?:mind|care|matter|preferences?|requirements?|
    constraints?|fussy|picky|particular about|concerned|bothered)|
    (?:we|i) (?:have no|(?:don'?t|do not) have)(?: [a-z]+){{0,3}} (?:restrictions?|limitations?)"""
_INDIFFERENT = pattern(rf"{_NO_VIEW}|regardless|whether|with or without")
_NO_OBJECTION = pattern(rf"(?:{_NOT})(?: [a-z]+){{0,3}}? (?:problems?|issues?|objections?)")
_TOLERATES = pattern("(?:that|which|who) (?:don'?t|do not|doesn'?t|does not) mind")
_EXCEPTION = pattern(rf"(?:{_NO_VIEW}|no(?: [a-z]+){{0,2}} restrictions?).{{0,50}}? (?:{_EXCEPT})")
# As in "Apart from allowing pets, we have no requirements".
_SOLE_WISH = pattern(f"^ ?(?:{_EXCEPT})(?= [a-z]+ )")
# A comma does not end a clause inside "no smoking, parties or pets".
_LIST_GOES_ON = rf"(?:[a-z{Mark.OTHER}-]+(?: [a-z{Mark.OTHER}-]+)?, ){{0,4}}"
_OR_NEXT = "(?:[ ][a-z]+){0,2}(?:,[ ][^ ]+){0,4},?[ ]n?or[ ]"
_BOUNDARY = re.compile(
    rf"""(?<!avoid)(?<!exclude):|[(]|[ ]-[ ]|
    ,(?![ ]{_LIST_GOES_ON}(?:[a-z{Mark.OTHER}-]+[ ]){{0,2}}n?or[ ])
    |{Mark.OTHER}(?!{Mark.OTHER}|{_OR_NEXT})|(?=\bnor\b)
    |\b(?:flights?|fly|flying|driv(?:e|ing))\b(?![ ]without|{_OR_NEXT})
    |\b(?:and|but(?![ ](?:an?[ ]|by[ ]|for[ ]|in[ ])?$)|however|(?:al)?though|yet|so|because
    |since|while|whereas|then|therefore|thus|hence|plus|instead(?![ ]of)|just|only|due[ ]to
    |as(?=[ ](?:some|one|none|it|there)\b))\b
    |(?<!think[ ])(?<!that[ ])(?<!where[ ])(?<!which[ ])(?<!if[ ])\b(?=(?:we|i)\b)""",
    re.VERBOSE,
)
# The "we" of "nor do we" begins no new clause.
_INVERTED = pattern("""(nor|never|no (?:circumstances?|point|case))
    [ ](?:do|are|can|will|[a-z]+ould) (?:we|i)""")
_PLAIN_BUT = re.compile(rf"\bbut{_NEXT}")
_ANYTHING = pattern("any|anything|everything|all")

_STILL_SUBJECT = r"""(?:['"]|[ ](?:n?or [a-z-]+|options?|travel|transport[a-z]*|ourselves|myself|
    rooms?|accomm?odations?|lodgings?|spaces?|ones|food|cuisines?|cars?|vehicles?|trips?|routes?|
    arrangements?|services?|modes?|polic(?:y|ies)|rules?|
    as an? [a-z]+(?: of [a-z]+)?|(?:for|on|during|in) (?:this|our|the) [a-z]+|
    between (?:the )?[a-z]+|of any kind|under [^ ]+)){0,3}"""
_BE = """(?:(?:is|are|was|were|should|must|will|would|can|has|have|needs?|to|be|been|also|strictly|
    definitely|absolutely|really|simply|best|ideally|preferably|completely)[ ])"""
_WELCOME = """(?:(?:with)?in |on |among )?(?:an? |our |my |the )?(?:[a-z]+ )?(?:option|possib[a-z]+|
    allowed|permi[a-z]+|
    prefer[a-z]+|accept[a-z]+|desir[a-z]+|wanted|welcome|feasible|viable|suitable|ideal|ok|okay|
    needed|required|necessary|part of|included|involved|used|consider[a-z]+|planned|plans?|for us|
    for me|something|choice|thing|on the table|coming|joining|work|do|
    agenda|cards|favou?r[a-z]*|suit|appeal[a-z]*|interest|tolerated|available to us|alternative)"""
_UNWELCOME = """(?:avoided|excluded|prohibited|forbidden|banned|restricted|disallowed|omitted|
    (?:ruled|left|kept) out|removed|eliminated|skipped|
    off the table|off[ -]limits|out of the question|impossible|unacceptable|
    out(?=$|[,.]| for (?:us|me)| of (?:it|our|my|the|this))|
    an? (?:no-go|problem|issue|deal-?breaker|no(?=$|[,.]| for))|
    (?:something|an?|one|the|what)(?: [a-z]+){0,5} (?:we|i|they)[a-z' ]{0,20}
    (?: avoid| skip| not|n't))"""
_REFUSED_AFTER = pattern(rf"""^(?:-free|-?less|[ ]free(?! of)|: (?:no|none)|{_STILL_SUBJECT}[ ]
    (?:{_BE}{{0,3}}(?:not|[a-z]+n't|cannot|never|no longer)[ ]{_BE}{{0,3}}{_WELCOME}|
    (?:{_BE}{{1,3}}not|[a-z]+n't)(?: be)?(?=$|,)|
    {_BE}{{0,4}}{_UNWELCOME}))""")
_DENIED_AFTER = pattern(rf"""^{_STILL_SUBJECT}[ ](?:(?:do|does|just|{_BE})[ ]?){{0,3}}
    (?:not|[a-z]+n't|cannot|never)(?![ ]{_BE}{{0,3}}(?:{_UNWELCOME}|an? (?:concern|must|bother)|
    matter|bother|mind|(?:have|need) to|only|just))""")
_TOPIC_AFTER = pattern("^[ ](?:preferences?|requirements?|(?P<limit>restrictions?|bans?))")
_NAMED_RULE = ending("""an? no|no-|['"]no""")
_AVOIDED_TOO = ending("(?:avoid[a-z]*|exclud[a-z]+):?(?: [^ ,]+){1,3} and")
_JOINED = re.compile(",? (?:and|&|or) |, |/")
_CLAUSE_ENDS = re.compile("$|[,)]| (?:for|on|during|please|altogether|as|in|n?or)\\b")
_ACCEPTED = pattern("^(?: or [a-z-]+)? (?:is|are|would be|will be) (?:fine|ok|okay|prefer[a-z]+)")


def stance(message: Message, span: tuple[int, int]) -> Stance:
    """Whether the message is for or against the span. A claimed word ends a negation's reach."""
    start, end = span
    sentence = message.before(start, reach=_REACH)
    clause, after = _last_clause(message.free[start - len(sentence) : start]), message.after(end)
    if _INDIFFERENT.search(clause):
        return Stance.INDIFFERENT
    if _SECOND_BEST.search(sentence) and not _NEGATOR.search(sentence):
        return Stance.AGAINST
    if _AVOIDED_TOO.search(sentence) and _CLAUSE_ENDS.match(after):
        return Stance.AGAINST
    clause = _NO_OBJECTION.sub("", clause)
    if _INDIFFERENT.search(after):
        clause = _SOLE_WISH.sub("", clause)
    negations = len(_NEGATOR.findall(clause)) + bool(_PREFIX.search(clause.replace("no-", "")))
    if negations and (topic := _TOPIC_AFTER.match(after)) and not _NAMED_RULE.search(clause):
        return Stance.FOR if topic["limit"] else Stance.INDIFFERENT
    negations += bool(_REFUSED_AFTER.match(after))
    return Stance.AGAINST if negations % 2 else Stance.FOR


def stances(message: Message, spans: list[tuple[int, int]]) -> list[Stance]:
    """Each span's stance. List items share one, as in "avoid flights and taxis"."""
    found: list[Stance] = []
    for index, span in enumerate(spans):
        joint = index and _JOINED.fullmatch(message.text, spans[index - 1][1], span[0])
        own, after = stance(message, span), message.after(span[1])
        is_bare = own is Stance.FOR and _CLAUSE_ENDS.match(after) and not _ACCEPTED.match(after)
        found.append(found[-1] if joint and (is_bare or joint[0].endswith("or ")) else own)
    return found


def is_denied(message: Message, span: tuple[int, int]) -> bool:
    """Whether the span is the subject of a negative, as in "driving isn't to our liking".

    That is a refusal only for something that the traveler has no other reason to mention.
    """
    return bool(_DENIED_AFTER.match(message.after(span[1])))


def _last_clause(words: str) -> str:
    words = _INVERTED.sub(r"\1", words)
    words = _EXCEPTION.sub(",", _IDIOM.sub("", _TOLERATES.sub("", words)))
    if _PLAIN_BUT.search(words) and not _ANYTHING.search(words[-35:]):
        return ""
    return _BOUNDARY.split(words)[-1]
