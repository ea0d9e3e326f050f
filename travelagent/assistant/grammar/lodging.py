"""What a lodging must be and allow: "an entire home", "not shared", "we travel with our dog"."""

import re

from travelagent.assistant.grammar.message import Message, ending, pattern
from travelagent.assistant.grammar.negation import Stance, is_denied, stance, stances
from travelagent.assistant.grammar.vocabulary import CORRECTION, NUMBER, PERSON
from travelagent.assistant.proposal import Stated, Wish
from travelagent.domain.trips import HouseRule, RoomType

_HOME = "(?:home|house|apartment|apt|flat|villa|condo|cottage|cabin|propert(?:y|ie))s?"
_ROOM = rf"""(?:(?:(?:bed)?room|accomm?odation|lodging|place|unit|suite|space|rental|residence|
    dwelling|airbnb|listing|quarter|hotel|housing)s?|{_HOME})"""
_DESCRIBED = """(?:(?:,| and|,? or|/)? ?(?:hotel|guest|double|single|spacious|comfortable|co[sz]y|
    quiet|clean|separate|individual|living|sleeping|vacation|holiday|private|entire|
    [a-z]+-[a-z]+)){0,3}"""
_OF_ROOM = rf"(?={_DESCRIBED}[ -]{_ROOM}(?![a-z]))"
# As in "the rooms should be private".
_OF_NOTHING = r"""(?=$|[,.;!?)/'"]| (?:and|or|but|as|for|with|if|in|to|during|throughout|so|
    rather|ones?|type)\b)"""
_ROOM_TYPES: dict[re.Pattern[str], RoomType] = {
    pattern(rf"""(?:entire|whole){_OF_ROOM}|entire{_OF_NOTHING}|
        (?:full|complete)(?=[ -](?:rooms?|{_HOME})(?![a-z]| service))|private(?= {_HOME}\b)|
        in (?:their|its) entirety|entirety of|(?:exclusive|sole) use|self-contained|
        (?:rent|book|reserv|hire|take|occup)[a-z]*(?: [a-z]+){{0,2}} (?:in full|as a whole|outright|
        entirely(?=$|[,.]))|entirely(?= (?:(?:to|for) (?:our|my|us)|ours))|
        (?:(?<=place )|(?<=house )|(?<=home )|(?<=apartment ))(?:all )?to (?:ourselves|
        myself)"""): (RoomType.ENTIRE),
    pattern(rf"private(?:{_OF_ROOM}|{_OF_NOTHING}|(?= stays?\b))"): RoomType.PRIVATE,
    pattern(r"""(?:un|non)shared|exclusive(?= rooms?\b)|
        (?:(?<=room )|(?<=rooms ))(?:all )?(?:to|of) (?:ourselves|myself|
        (?:my|our) own)|(?:(?<=my )|(?<=our )|(?<=their ))own(?= (?:bed)?rooms?\b)"""): (
        RoomType.NOT_SHARED
    ),
    pattern(r"""(?:shared|communal)(?![ -](?:bath|kitchen|ride|shuttle|taxi|transp|car|budget|cost|
        meal|pool))|dorm(?:itor(?:y|ies)|s)?"""): RoomType.SHARED,
}
_SHARING = pattern("shar(?:e|ing)(?! (?:an? |the )?(?:bed|bath|ride|taxi|car|cost))|roommates?")
_ABOUT_ROOMS = pattern(f"{_ROOM}|dorm[a-z]*|stay(?:s|ing)?|sleep(?:ing)?")
_OVER = ending("(?:over|than|instead of|not)(?: an?)?(?: [a-z]+(?: rooms?)? or(?: an?)?)?")
_ANY_ROOM = pattern("any (?:room type|(?:kind|type|sort) of room|room(?= (?:is|will)))")

_AGE = rf"""(?:(?:who are |that are |all |both )?(?:aged? |ages )?
    (?:under|below|younger than|less than|up to)[ -](?:the age of |age )?(?:1[0-2]|[1-9]|ten|five)|
    (?:aged?|ages) {NUMBER}(?:(?:,| and| to|-) ?{NUMBER}){{0,3}})(?![,.]?\d)
    (?:[ -]years?(?:[ -]olds?| of age)?)?(?: (?:and|or) (?:under|younger|below))?"""
_CHILD = """child(?:ren)?|kids?|kiddos?|toddlers?|infants?|bab(?:y|ies)|little ones?|youngsters?|
    young ones?|minors?"""
_CHILDS_AGE = pattern(rf"(?:{_CHILD}),? \(?(?P<age>{_AGE})")
_FRIENDLY = "(?=[ -](?:friendly|allow[a-z]+|permi[a-z]+|tolerant|approved|welcom[a-z]+))"
_HOUSE_RULES: dict[re.Pattern[str], HouseRule] = {
    pattern("smok(?:e|es|ing|ers?)(?! (?:alarm|detector))|cigar(?:ette)?s?"): HouseRule.SMOKING,
    pattern(rf"""(?<!third )(?<!both )(?<!all )parties(?! of {NUMBER})|partying|party{_FRIENDLY}|
        (?:(?<=to )|(?<=can )|(?<=may )|(?<=us )|(?<=we ))party|
        party(?=[ -](?:house|rule|polic|restric|lov|enthusiast|fans|animal|people|activit|hosting|
        events|venue|allowance|ready|suitable|conducive|compatible|accommodating))|party-?goers|
        (?:host|throw|hold|hav|organi[sz]|planning|(?:allow|suitable|fit) for|celebrate with)[a-z]*
        [ ]an? (?:[a-z]+ )?(?:party(?! (?:of|size|trip))|celebration(?! trip)|get-together|
        gathering)|gatherings|get-togethers|
        (?:allow|permit|host)[a-z]*(?: for)?(?: social)? (?:events|celebrations)"""): (
        HouseRule.PARTIES
    ),
    pattern(rf"""(?<!adult )(?<!grown )(?:{_CHILD})|famil(?:y|ies){_FRIENDLY}|
        young families|(?:those|anyone|guests) (?:under|below|younger than) (?:10|ten)(?![,.]?\d)|
        under[ -](?:10|ten)(?:'?s| years (?:old|of age))|(?:under|below) the age of (?:10|ten)|
        (?:us|whom|them|{PERSON})(?: who)? (?:is|are|being) (?:under|below|younger than) (?:10|ten)
        (?![,.]?\d)|
        (?:[1-9]|two|three|four|five|six|seven|eight|nine)[ -]years?[ -]olds?"""): (
        HouseRule.CHILDREN
    ),
    pattern(rf"""(?<!first-time )visitors?(?! (?:cent|visa|attraction))|visitations?|
        guests?{_FRIENDLY}|(?:outside|overnight|external|visiting) guests|
        (?:allow|permit|welcom|receiv|invit|entertain|host|expect|accept|hav|open to)[a-z]*
        (?: (?:for|some|our|a few|local|additional|of)){{0,2}} (?:guests(?! (?:under|below|young))|
        visits|(?<!have )friends)|(?:invit|entertain|receiv|host)[a-z]* (?:other )?(?:people|
        company|others|family|relatives|acquaintances|colleagues)|
        (?:guests|friends|people|company|family|relatives) (?:over(?! \d| the| an? )|
        (?:(?:to|can|may|will|be|are|who) ){{0,3}}(?:(?:visit|come (?:to|and) see) us|
        com(?:e|ing) (?:over|by)|(?:drop|stop)(?:ping)? by)|visiting(?: us|(?=[,.])))|
        (?:guests|friends) (?:can |may |to )?visit(?=$|[,.]| (?:at|our|during))|
        (?:guests?|visiting|visits)(?= (?:visits|polic|
        (?:is|are|be|must be|should be) (?:allowed|permitted|welcome)))"""): HouseRule.VISITORS,
    pattern("""pets?|(?<!hot )dogs?|cats?|pupp(?:y|ies)|pups?|kittens?|
        (?:furry|four-legged|canine|feline) [a-z]+|(?<!wild )animals?"""): HouseRule.PETS,
}
_ELSEWHERE = ending("""(?:visit(?:ing)?|see(?:ing)?|meet(?:ing)?|(?:attend|go)(?:ing)?(?: to)?|
    (?:watch|feed)[a-z]*|pick(?:ing)? up)(?: (?:my|our|the|some))?""")
_COUNTED = ending(f"for {NUMBER}")
_GROWN = re.compile(r",? \(?(?:aged?|ages|over|who (?:is|are)) [1-9]\d\b(?! (?:and|or) [uby])")
_STAYS_BEHIND = pattern("^[ ](?:(?:[a-z]+ ){0,3}(?:stays?|staying) )?(?:at home|home|behind)")


def find_room_type(message: Message) -> Stated[RoomType | None] | None:
    """The room type that is wanted. A value of None removes an earlier wish."""
    mentions = [
        (match.span(), kind) for rule, kind in _ROOM_TYPES.items() for match in message.find(rule)
    ]
    mentions += [(match.span(), RoomType.SHARED) for match in message.find(_SHARING)]
    wanted: list[tuple[tuple[int, int], RoomType]] = []
    for span, kind in sorted(mentions):
        if not _ABOUT_ROOMS.search(message.before(span[0]) + message.after(span[0])):
            continue
        view = stance(message, span)
        # The types after "over" are refused, as in "entire rooms over shared or private ones".
        if wanted and _OVER.search(message.before(span[0])):
            view = Stance.AGAINST
        if kind is RoomType.SHARED and (view is Stance.AGAINST or is_denied(message, span)):
            wanted.append((span, RoomType.NOT_SHARED))
        # Two people who "can share a room" do not ask for a dormitory.
        elif view is Stance.FOR and not _SHARING.match(message.text, span[0]):
            corrects = wanted and CORRECTION.search(message.before(span[0], wanted[-1][0][1])[-20:])
            wanted = [*([] if corrects else wanted), (span, kind)]
        message.claim([span])
    if not wanted:
        quote = message.take_last(_ANY_ROOM)
        return Stated[RoomType | None](quote=quote, value=None) if quote else None
    span = (wanted[0][0][0], wanted[-1][0][1])
    narrowest = _narrowest({kind for _, kind in wanted}, message.text[slice(*span)])
    return Stated[RoomType | None](quote=message.quote(wanted[0][0]), value=narrowest)


def _narrowest(kinds: set[RoomType], words: str) -> RoomType | None:
    either = " or " in words or "/" in words
    if RoomType.SHARED in kinds and len(kinds) > 1 and either:
        return None
    if {RoomType.ENTIRE, RoomType.PRIVATE} <= kinds and either:
        return RoomType.NOT_SHARED
    order = (RoomType.ENTIRE, RoomType.PRIVATE, RoomType.NOT_SHARED, RoomType.SHARED)
    return min(kinds, key=order.index)


def find_house_rules(message: Message) -> tuple[Wish[HouseRule], ...]:
    """Leaves children unclaimed, for the head count, but claims their ages."""
    mentions = sorted(
        (match.span(), rule)
        for words, rule in _HOUSE_RULES.items()
        for match in message.find(words)
        if not _is_beside_the_point(message, match, rule)
    )
    views = stances(message, [span for span, _ in mentions])
    wishes: dict[HouseRule, Wish[HouseRule]] = {}
    for (span, rule), view in zip(mentions, views, strict=True):
        behind = _STAYS_BEHIND.match(message.after(span[1]))
        wanted = view is (Stance.AGAINST if behind else Stance.FOR)
        # "We have a dog, so nowhere that says no pets."
        if wanted or rule not in wishes:
            wishes[rule] = Wish[HouseRule](quote=message.quote(span), value=rule, wanted=wanted)
    message.claim(span for span, rule in mentions if rule is not HouseRule.CHILDREN)
    message.claim(match.span("age") for match in message.find(_CHILDS_AGE))
    return tuple(wishes.values())


def _is_beside_the_point(message: Message, match: re.Match[str], rule: HouseRule) -> bool:
    if rule is HouseRule.CHILDREN and _GROWN.match(message.text, match.end()):
        return True
    if rule is HouseRule.VISITORS and _COUNTED.search(message.before(match.start())):
        return True
    # The Cat of "to Cat Island".
    named = message.typed[match.start()].isupper() and message.text.startswith(
        (" island", " cay", " lake", " creek"), match.end()
    )
    return named or bool(_ELSEWHERE.search(message.before(match.start())))
