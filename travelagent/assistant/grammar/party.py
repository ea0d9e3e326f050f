"""How many people travel: "3 tickets", "2 adults and a child", "my wife and I"."""

import re

from travelagent.assistant.grammar.message import CLAIMED, Message, ending, pattern
from travelagent.assistant.grammar.vocabulary import (
    CORRECTION,
    NUMBER,
    PERSON,
    RULED_OUT,
    UNIT,
    is_ruled_out,
    number,
)
from travelagent.assistant.proposal import Stated

_SIZE = rf"{NUMBER}|(?:half )?a dozen"
_COUNT = rf"(?P<count>{_SIZE})"
_COMPANION = """(?:wife|husband|partner|spouse|girlfriends?|boyfriend|fiancee?|sons?|daughters?|
    mom|mum|mother|dad|father|parents?|brothers?|sisters?|nephews?|nieces?|cousins?|aunt|uncle|
    grand[a-z]+|friends?|colleagues?|co-?workers?|boss|manager|assistant|little ones?|others?|
    companions?|budd(?:y|ies)|pals?|relatives?|siblings?)"""
# Most other words for people end like these.
_BY_ENDING = """(?!(?:dinner|transfer|(?:lay|stop)over|quarter|floor|[a-z]+ment|event|
    restaurant|cit|countr|part|activit|categor|propert|compan|famil|stor|entr|itinerar)(?:ie)?s)
    [a-z]{2,}(?:[eo]r|ist|[ae]nt|ian|ie|ee|mate|bird)s"""
_KIND = rf"""(?:(?:{CLAIMED}+|more|other|adult|minor|small|young|little|total|plane|air|airline|
    flight|solo|lone|single|close|family|travel|fellow|best|good|dear|old|older|elder|elderly|
    younger|{NUMBER}[ -]years?[ -]old),? ){{0,4}}"""
_TOTAL_NOUNS = ("people", "person", "guest", "passenger", "travel", "individual")
_GROUP = pattern(
    rf"""(?:party|group|family|team|crew|band|company|gang|squad|bunch|total|household|
    (?<=a )class|club|delegation|contingent|troupe|cohort|head ?count)(?: size)?
    (?: of| is| has|:| (?:consist|compris|total)[a-z]*(?: of)?| will be|
    [ ]numbers| is (?:made up|composed|comprised) of) {_COUNT}
    (?![ -]?(?:adult|child|kid|night|day|week|room|cit|hour|stop|way)|[,.]\d)"""
)

# Phrases that give the size of the whole party, the most reliable first.
_TOTALS = [
    pattern(source)
    for source in (
        rf"""(?!(?<!just )(?<!only )(?<!be )one of){_COUNT} of (?:us|them)""",
        rf"{_COUNT}-(?:person|people|member|travell?er|strong)(?! room)",
        rf"for {_COUNT} visitors",
        rf"{_COUNT} in number",
        rf"{_COUNT}(?!.way) {_KIND}(?:tickets?|seats?|fares?|spots?)",
        rf"""(?:number of )?(?:passengers?|travell?ers|guests|people|pax|seats|tickets)
            (?:(?: count)?(?: is| to| should be| will be)|:) {_COUNT}(?![ -]?{UNIT})""",
    )
]
_HEADS = pattern(
    rf"""(?P<owner>(?:my|our|his|her|the) )?(?:(?P<count>{_SIZE}|an?|another|no|
    single)[ -]?)?{_KIND}(?P<noun>{PERSON}|{_COMPANION})(?!'s)"""
)
_CHILD = "child(?:ren)?|kids?|toddlers?|infants?|bab(?:y|ies)"
# "Two of us smoke" counts only some, unlike "two of us are off from Tulsa to Waco".
_OF_SOME = re.compile(
    r" (?:smoke|can|do|don'?t|get|like|prefer|hate|eat|drive|are (?![a-z]+ing))\b"
)
_ROUTE = re.compile(" from .+ to ")
_LISTED = re.compile(r",? ?(?:and|&|plus|with|\+|,|) ?")
_SELF_BEFORE = ending(r"""(?:me|myself|i)(?:,| and| &| plus| \+)|with|bringing|taking|plus|
    (?:accompanied|joined) by|i(?:'[a-z]+)?(?: [a-z]+){0,3} (?:take|bring)""")
_SELF_AFTER = re.compile(
    r",? (?:and|&|plus) (?:i|me|myself)\b|(?: [a-z]+){1,4} (?:with|joining) me\b"
)
_SELF_FIRST = ending(r"(?:me|myself|i)(?: and| &| plus| \+)")
_VISITED = ending("visit(?:ing)?|see(?:ing)?|meet(?:ing)?(?: with)?|stay(?:ing)? with")
_FOR = ending("for|it'?s|it is|we are|we're")
_END = rf"""(?=$|[.,!?;:)\n]| [(-]| (?:in|on|at|to|from|for|and|with|please|only|total|but|that|
    this|next|
    so|now|instead|as|if|i|we|which|who|over|between|during|across|out|by|under|within|where|
    through|is|will|would|should|(?:run|start|begin|span|last|depart|leave|cover|include|take)s|
    [a-z]+ing|{CLAIMED})(?![a-z]))"""
# A number with no noun, which only its position shows to be the party.
_IMPLIED = [
    pattern(source)
    for source in (
        rf"""(?:we are|we're|we will be|we'll be|there (?:are|will be|is)|there's) (?:only |
            just )?{_COUNT}{_END}""",
        rf"(?:for|fits?|sleeps?|accommodates?|cater[a-z]* to) (?:just |only )?{_COUNT}{_END}",
        rf"""{_COUNT} (?:in (?:my|our|the) (?:group|party)|
            (?:will be |are )?(?:travell?ing|flying|going|staying))""",
        rf"{_COUNT}(?!.way) {_KIND}flights?",
        rf"(?:need|want|book|buy|make (?:it|that)) {_COUNT}(?=(?:,? please)?(?:$|[.!]))",
    )
]
_SOMEBODIES = rf"""{_COUNT}(?: of (?:my|our))?(?: (?!(?:of|in|to|for|from|with|and) )[a-z-]+){{0,2}}
    [ ](?:{_COMPANION}|{_BY_ENDING}|souls|ladies|guys|folks|gentlemen|heads|
    (?!{UNIT}|miles|blocks)[a-z]+s(?= (?:going|travell?ing|heading|who) ))"""
# "Four colleagues" are the party if the trip is for them, or if they open a sentence about going.
_DESCRIBED = [
    pattern(source)
    for source in (
        rf"""(?:(?<=for )|(?<=we're )|(?<=we are )|(?<=behalf of )|(?<=help )|(?<=assist )|
            (?<=takes )|(?<=take )){_SOMEBODIES}
            (?!'| (?:in|at|from) (?:the|our|my))""",
        rf"""(?:^|(?<=[.!?:] )|(?<=\n)){_SOMEBODIES}(?![^.!?]{{0,60}} (?:me|us)\b)
            (?=,|[^.!?]{{0,50}} (?:from|go|going|trip|(?:travel|fly|head|leav|depart)[a-z]*)\b)""",
    )
]
_ALONE = pattern("""(?:i am|i'm) the only (?:one|person|passenger|travell?er)|
    (?:just|only) (?:for )?(?:me|myself)|(?:me|myself) only|(?:by|for) myself|
    alone|solo|on my own|(?:an?|the) (?:individual|lone|sole|solitary|single)(?= trip| travel)|
    for an? (?:individual|travell?er|person)|^(?:me|myself)(?=[.!]?$)""")
_OF_THINGS = f" of (?!us|{_KIND}(?:{PERSON}|{_COMPANION}|{_BY_ENDING}))"
_COLLECTIVES = {
    pattern(rf"""(?:a|the|our) (?:[a-z]+ )?(?:couple|pair|duo|twosome)(?!{_OF_THINGS}| days| nights|
        [ ]weeks| more| hours)|couple'?s'? (?:trip|getaway|vacation|retreat)|both of us|honeymoon|
        dual-(?:person|travell?er)"""): 2,
    pattern(f"(?:a|our) (?:trio|threesome)(?!{_OF_THINGS})"): 3,
    pattern("(?:a|our) (?:quartet|foursome)"): 4,
    pattern("(?:a|our) quintet"): 5,
    pattern("(?:a|our) sextet"): 6,
}
_COUPLES = pattern(rf"{_COUNT} couples")
_BARE_NUMBER = pattern(rf"^(?:just |only )?{_COUNT}{_END}")


def find_group(message: Message) -> Stated[int] | None:
    """Reads "a group of 5". Runs before dates, which would take "5, March" from "5, March 3-5"."""
    return _last_count(message, [_GROUP])


def find_party(message: Message, *, expected: bool = False) -> Stated[int] | None:
    counted, companions = _count_heads(message)
    couples = _last_count(message, [_COUPLES])
    return (
        _last_count(message, _TOTALS)
        or counted
        or _last_count(message, _IMPLIED[:2] if companions else [])
        or companions
        or (couples and couples.replace(value=2 * couples.value))
        or _last_count(message, [*_IMPLIED, *([_BARE_NUMBER] if expected else [])])
        or _last_count(message, _DESCRIBED)
        or next(filter(None, (_fixed(message, *item) for item in _COLLECTIVES.items())), None)
        or _fixed(message, _ALONE, 1)
    )


def _last_count(message: Message, rules: list[re.Pattern[str]]) -> Stated[int] | None:
    for rule in rules:
        matches = [match for match in message.take(rule) if _is_everyone(message, match)]
        if matches:
            last = matches[-1]
            return Stated[int](quote=message.quote(last.span()), value=number(last["count"]))
    return None


def _is_everyone(message: Message, match: re.Match[str]) -> bool:
    goes = _ROUTE.search(message.after(match.end()))
    some = not goes and match[0].endswith(" us") and _OF_SOME.match(message.text, match.end())
    return not (some or is_ruled_out(message, match.start()))


def _fixed(message: Message, rule: re.Pattern[str], count: int) -> Stated[int] | None:
    quote = message.take_last(rule)
    return Stated[int](quote=quote, value=count) if quote else None


def _count_heads(message: Message) -> tuple[Stated[int] | None, Stated[int] | None]:
    """Adds up lists of people, and returns the last full list and the last partial one.

    A partial list names only companions, as in "with our child", so it may not be everyone.
    """
    lists: list[list[re.Match[str]]] = []
    for match in message.find(_HEADS):
        gap = message.text[lists[-1][-1].end() : match.start()] if lists else None
        if gap is not None and _continues(gap, lists[-1], match):
            lists[-1].append(match)
        elif match["count"] or match["owner"]:
            lists.append([match])
    found: dict[bool, Stated[int]] = {}
    for people in lists:
        if (count := _size(message, people)) is not None:
            first = people[0]
            partial = first["owner"] or _SELF_BEFORE.search(message.before(first.start()))
            partial = partial or re.fullmatch(_CHILD, first["noun"])
            quote = message.quote((first.start(), people[-1].end()))
            found[bool(partial)] = Stated[int](quote=quote, value=count)
    return found.get(False), found.get(True)


def _continues(gap: str, people: list[re.Match[str]], match: re.Match[str]) -> bool:
    # "5 people, 3 adults and 2 children" breaks the five down; it does not add to them.
    if people[0]["noun"].startswith(_TOTAL_NOUNS) and not re.search("(?:and|plus) $", gap[:8]):
        return False
    if _LISTED.fullmatch(gap) or gap.endswith(" with "):
        return len(gap) < 20
    return (
        bool(match["count"]) and match["noun"][:3] in ("chi", "kid") and not CORRECTION.search(gap)
    )


def _size(message: Message, people: list[re.Match[str]]) -> int | None:
    first = people[0]
    before, after = message.before(first.start()), message.after(people[-1].end())
    counts = [_heads_in(person) for person in people]
    if None in counts or RULED_OUT.search(before):
        return None
    total = sum(filter(None, counts))
    related = first["owner"] or re.fullmatch(re.sub(r"\n *", "", _COMPANION), first["noun"])
    speaker = _SELF_AFTER.match(after) or _SELF_BEFORE.search(before)
    if not related:
        if first["count"] in ("a", "an", "no") and not speaker and len(people) == 1:
            return None
        if speaker and re.fullmatch(_CHILD, first["noun"]):
            return total + (2 if re.search(r"\bwe\b", before) else 1)
        # "With 4 people" may or may not count the speaker; "me and 4 people" does not.
        return total + bool(_SELF_FIRST.search(before) or (speaker and "other" in first[0]))
    if _VISITED.search(before):
        return None
    if speaker:
        return total + 1
    return total if _FOR.search(before) or len(people) > 1 else None


def _heads_in(match: re.Match[str]) -> int | None:
    if match["count"]:
        return 1 if match["count"] == "another" else number(match["count"])
    noun = match["noun"]
    if noun == "parents":
        return 2
    plural = noun in ("children", "people") or (noun.endswith("s") and noun != "boss")
    return None if plural else 1
