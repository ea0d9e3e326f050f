"""Words that several rules share."""

import re

from travelagent.assistant.grammar.message import Message, ending, pattern

_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_VALUES = {
    word: value
    for words in (_CARDINALS, _ORDINALS)
    for value, word in enumerate(words.split(), start=1)
} | {"thirty": 30, "thirtieth": 30, "a": 1, "an": 1, "single": 1, "no": 0, "zero": 0}
_VALUES |= {"half a dozen": 6, "a dozen": 12}

_CARDINAL = "|".join(reversed(_CARDINALS.split()))
_ORDINAL = "|".join(reversed(_ORDINALS.split()))
NUMBER = rf"(?:\d{{1,3}}|(?:(?:twenty|thirty)[ -])?(?:{_CARDINAL})|thirty)"
ORDINAL = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -]?)?(?:{_ORDINAL})|thirtieth)"


def number(words: str) -> int:
    """The value of a `NUMBER` or an `ORDINAL`."""
    if words[0].isdigit():
        return int(words.rstrip("stndrh"))
    if words in _VALUES:
        return _VALUES[words]
    return _VALUES[words[:6]] + _VALUES[words[6:].lstrip(" -")]


PERSON = """(?:people|persons?|adults?|grown-?ups?|child(?:ren)?|kids?|bab(?:y|ies)|infants?|
    toddlers?|teen(?:ager)?s?|minors?|seniors?|passengers?|pax|ppl|travell?ers?|guests?|
    individuals?|tourists?|participants?|attendees?|vacationers?|
    occupants?|members?|employees?|engineers?|m[ae]n|wom[ae]n|boys?|girls?)"""

# What follows a number that is neither a day nor a head count.
UNIT = rf"""(?:{PERSON}|nights?|days?|weeks?|months?|years?|hours?|minutes?|(?:bed)?rooms?|beds?|
    stars?|stops?|layovers?|tickets?|seats?|bags?|of us|way|[ap]\.?m|o.?clock)(?![a-z])"""

RULED_OUT = ending("""(?:not|no|never|instead of|rather than|other than|except|avoid|excluding|
    any(?:thing|one| airline| carrier| day) but|
    (?:don'?t|do not|can'?t|cannot|won'?t) (?:want|like|do|make|need)(?: it)?(?: to)?(?: fly| go)?|
    (?:can'?t|cannot|won'?t|unable to) (?:travel|fly|go|leave)|hate|dislike|
    (?:change|switch|move|push)(?: it| that| (?:the|my) (?!dates)[a-z-]+(?: date| city)?) from)
    (?: (?:on|to|from|in|with|for|fly|flying))?(?: the| an?)?""")

# As in "change Chicago to Detroit": the words before the old value, and those before the new.
REPLACING = ending("(?:change|switch|swap|replace|move)(?: it| that)?(?: from)?(?: the| my| our)?")
REPLACED_BY = re.compile("(?: flight| trip| booking| departure| return)? (?:to|with|for) ")
# After the value, as in "the 3rd doesn't work".
REJECTED = pattern("""(?:doesn'?t|does not|won'?t|will not|no longer) (?:works?|suits?|do)|
    is (?:too (?:late|early|soon)|no good|wrong|not possible|impossible)""")

ASKS_FOR_PLAN = pattern(r"""an?(?: [a-z0-9-]+,?){0,4} (?:itinerary|(?:travel|trip|vacation) plan)|
    (?:^|please |you )plan for|
    (?:plan|planning|arrang[a-z]+|organi[sz][a-z]+|design|devise|craft|create|put together|map out|
    set up)(?: out)?(?: me| us)? (?:an?|our|my|travel(?= for))|
    (?:an?|our|my|this)(?: [a-z-]+,?){0,2}
    [ ](?:(?:\d\d?|one|two|three|four|five|six|seven|ten)[ -](?:day|week)|week-?long)|
    (?:trip|journey)(?: [a-z]+){1,4} (?:[a-z0-9]+ days|(?:a|one) week)""")

CORRECTION = pattern("""no|nope|wait|actually|sorry|oops|i meant?|make (?:it|that)|rather|instead|
    correction|scratch that|change (?:it|that) to""")

# Everyday words. Some are also towns or airport codes, and all are near misses of one. They are
# read as a place only where nothing else could stand, and are never reported as an unknown one.
_EVERYDAY = """
    a about above abroad accommodate accommodation actually add address adult advance advice
    after afternoon again agency ago ahead air airline airlines airport airports all allow alone
    along already also alternative always am amazing amenities an and another any anybody anyone
    anything anytime anyway anywhere are area around arrange arrival arrive arriving as asap ask
    assist at attend attraction august availability available away awesome back bad bag bags bank
    bar bath bay be beach because bed been before begin being believe best better between big
    birthday bit board boat book booked booking boss both break breakfast bring budget bus
    business but buy by bye cabin call campus can cancel capital car care case cash cat catch
    center central centre certain change cheap cheaper cheapest check checking choice choose city
    class client close coach coast college come comfort coming commence company conference
    confirm continue convenient convention cool correct cost could country customer dad date
    dates day days deal dear decide definite delta depart departing departure destination details
    did different dinner direct do does dog dollar done double down downtown drive drop during
    each earlier earliest early east economic economy eight either else embark end enjoy enough
    enterprise entire estimate even evening event ever every everything exact excellent expensive
    explore extend fact family far fare fast few final find fine finish first fit five flexible
    flight flights fly flying following for forward four free friend friends from full fun
    further general get getaway getting give go going golden good got great group guest had half
    happy has have he head heading hear hello help her here hey hi high him his hmm holiday home
    hope hot hotel hotels hour house how however hurry i idea ideal if immediate in include
    independence information instead interest international into is island it its job join
    journey just keep kids kind know lake land last late later latest laundry layover leave
    leaving left less let liberty like list listing little live local locate location lodging
    long look looking lot love low luck mad main make man many march match max may maybe me mean
    meet meeting mention metro might mind mine minute miss mission mobile mode mom moment money
    month more morning most mountain move much must my myself name near nearby need needs
    negotiate never new next nice night nights nine no none nonstop noon nope normal north not
    nothing notice now number ocean of off offer office oh ok okay old on once one only open
    operate option options or orange order organize origin other others our out outbound outside
    over overnight overseas own pack page paid parents park particular party pass passenger pax
    pay people per perfect perhaps person pet pick place plan plane plans please pls plus point
    police policy pool possible postpone prefer preferably premium previous price private
    probably proceed purchase put question quick quiet quite rate rather rating reach read
    reading ready really rebook receive refundable regards relative relax remove rent reschedule
    reservation reserve resort rest result return returning review rich ride right room rooms
    round rule run said sale same sat save say schedule scratch sea search seat seats second see
    select send service set seven share shared she shift shop short should show side similar
    since single sit site situation six skip sleep small smoke so some somebody someone something
    sometime somewhere son soon sorry sounds south spa special specific spend split spring
    standard star start starting state stay staying still stop store suggest suit suitable suite
    summer sun sunday supplier sure surprise switch take tax team tell ten thank thanks that the
    their them then there these they thing things think third this those three through thx ticket
    tickets till time to today together tonight too top total tour town train travel traveling
    travelling trip trouble try two under union united university unsure until up update upgrade
    us use usual vacation venue verify very via view visit visiting wait walk want was way we
    wedding week weekend well were west what whatever when where wherever which whichever while
    who whole why wife wifi will window winter wish with within without wonderful work works
    world would wow wrong yeah year yep yes yesterday yet you young your yup"""
EVERYDAY_WORDS = frozenset(_EVERYDAY.split())


def is_ruled_out(message: Message, position: int) -> bool:
    return bool(RULED_OUT.search(message.before(position)))
