"""Reads what a question is about.

A subject fits only if it accounts for every significant word of the question. Sharing a keyword
is not enough: a fare cap says nothing about a "bereavement fare".
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from travelagent.domain.airlines import find_airline, longest_airline
from travelagent.domain.places import look_up
from travelagent.domain.spelling import fold

MAX_QUESTION_LENGTH = 300

Words = frozenset[str]

_INSIGNIFICANT = frozenset(
    """a about also am an and any are at be btw by can could did do does explain for get have hello
    hey hi how i if im in is it its know let may me must my of ok okay on one or our please s should
    so tell thank thanks that the there these they this those to us we what whats which will with
    would you your""".split()  # noqa: SIM905
)
_REWRITES = (
    (
        r"(?:confirmation|booking|reservation|reference|e ?ticket|ticket) (?:number|code|id|no)s?",
        "ref",
    ),
    (r"(?:booking |confirmation )?references?|(?:record )?locators?|pnr|confirmation", "ref"),
    (r"unused tickets?", "credit"),
    (
        r"frequent (?:flyer|flier|traveler)|mileage ?plus|aadvantage|sky ?miles|true ?blue|"
        r"rapid rewards|mileage plan|aeroplan|miles (?:and )?more|flying blue|executive club|"
        r"avios|skywards|krisflyer|matmid|bonvoy|honors|world of hyatt|rewards|miles|points",
        "loyalty",
    ),
    (r"(?:the|my|our) plane (?=leave|land|depart|arrive|take)", "flight "),
    (r"(?<=my )(?:booking|reservation)|(?<=this )(?:booking|reservation)", "trip"),
    (r"(?:bag|baggage|luggage) allowance|(?:carry on|cabin|hand) (?:bags?|baggage|luggage)", "bag"),
    (r"carry ons?", "bag"),
    (r"check(?:ing)? out(?: of)?", "checkout"),
    (r"check(?:ing)? in(?:to)?", "checkin"),
    (r"(?:free of charge|at no cost|without (?:a )?(?:fee|penalty|charge))", "free"),
    (r"how long", "duration"),
    (r"get(?:ting)? (?:in|there)", "land"),
    (r"non stop", "nonstop"),
    (r"wi fi", "wifi"),
    (r"how much (?:baggage|luggage)", "bag"),
    (r"how much (?:can|may)|how expensive can|up to", "limit"),
    (r"how much", "price"),
    (r"business (?:trip|travel)", "trip"),
    (r"(?:business|first|economy|premium economy) class|(?<=fly )first|premium economy", "cabin"),
    (r"money back", "refund"),
    (r"take off", "leave"),
    (r"non refundable", "refund"),
    (r"\d[\d ]*(?:usd|dollars?|eur|euros?|gbp|pounds?)\b", "1"),
)
_SYNONYMS = {
    word: group[0]
    for group in map(
        str.split,
        """limit cap maximum max budget spend allowance
        price cost total
        allow allowed permitted entitled
        policy policie rule
        flight fly flying fare airfare ticket
        hotel room accommodation lodging
        cabin business economy coach upgrade
        airline carrier
        prefer preferred
        approval approve approver approved
        refund refundable refunded nonrefundable
        cancel cancellation cancelled cancelling canceling cancellable
        change changeable changing changed rebook rebooking reschedule
        fee penalty penaltie charge
        bag baggage luggage suitcase
        layover stopover connection connecting connect
        credit voucher
        wifi internet
        gym fitness
        stay staying sleeping
        include included
        land landing arrive arriving arrival
        leave leaving depart departing departure
        night nightly
        book booking""".splitlines(),
    )
    for word in group
}
_AN_OPTION = re.compile(
    r"\bthe (?:[\w:]+ ){1,2}?(?:one|option|flight|hotel)\b|\b(?:option|flight|hotel) \d\b", re.I
)
_ASKS_FOR_A_FACT = re.compile(
    r"""(?:(?:and|so|ok|okay|hi|hello|sorry|also|btw|please|quick[ ]question)[ ])*
    (?:(?:can[ ]you[ ]|could[ ]you[ ])?(?:tell|remind)[ ]me[ ]|
    (?:whats?|hows?)[ ](?!about)|(?:whens?|wheres?|which|who|whose|am|does|did)[ ]|
    (?:is|are)[ ](?!there[ ](?!.*\b(?:fees?|charge|penalty)\b))|
    (?:do|will|have)[ ](?:i|we)[ ]|
    (?:can|could|may)[ ](?:i|we)[ ](?:still[ ]|.*\b(?:free|without|bring)\b))""",
    re.VERBOSE,
)
_ABOUT_RULES = re.compile(r"\b(?:policy|rules?|allowed|permitted|can|may|must|should)\b")
_BOOKED_NAME = re.compile(r"\b(?:what|which|whose|ticketed) name\b|\bname on\b")
_IN_ENGLISH = {
    "when do i fly": r"wann (?:fliege ich|fliegen wir|geht (?:mein|unser) flug)(?: ab| los)?|"
    r"(?:quand|a quelle heure) (?:est ce que je (?:pars|decolle)|(?:part|est|decolle) mon vol)|"
    r"(?:cuando|a que hora) (?:vuelo|salgo|volamos|(?:sale|es) mi vuelo)|"
    r"(?:מתי|באיזו שעה) (?:אני (?:טסה?|ממריאה?)|אנחנו טסים|הטיסה(?: שלי)?)",
    "when do i fly home": r"wann (?:(?:fliege ich|fliegen wir) zuruck|(?:ist|geht) mein ruckflug)|"
    r"(?:quand|a quelle heure) (?:est ce que je rentre|(?:part|est) mon vol (?:de )?retour)|"
    r"(?:cuando|a que hora) (?:vuelvo|regreso|(?:sale|es) mi vuelo de (?:vuelta|regreso))|"
    r"(?:מתי|באיזו שעה) (?:אני חוזרת?|הטיסה חזרה)",
    "when do i land": r"wann (?:lande ich|landen wir|landet mein flug|(?:komme ich|kommen wir) an)|"
    r"(?:quand|a quelle heure) "
    r"(?:(?:est ce que )?j(?:arrive|atterris)|(?:arrive|atterrit) mon vol)|"
    r"(?:cuando|a que hora) (?:aterrizo|llego|llegamos|(?:llega|aterriza) mi vuelo)|"
    r"(?:מתי|באיזו שעה) (?:אני (?:נוחתת?|מגיעה?)|אנחנו נוחתים|הנחיתה)",
    "when do i check out": r"wann (?:checke ich aus|muss ich auschecken|ist (?:der )?check ?out)|"
    r"(?:quand|a quelle heure) "
    r"(?:est le check ?out|dois je (?:quitter|liberer) (?:lhotel|la chambre))|"
    r"(?:cuando|a que hora) (?:(?:es|hago) el check ?out|(?:salgo del|dejo el) hotel)|"
    r"(?:מתי|באיזו שעה) (?:הצק ?אאוט|אני (?:עושה צק ?אאוט|עוזבת? את המלון))",
}
"""The commonest questions in German, French, Spanish and Hebrew, as `_plain` writes them."""
_ON_BOARD = re.compile(
    r"\b(?:exit row|bulkhead|leg ?room|seats?|aisle|boarding|on ?board|in ?flight|layovers?|lounge|"
    r"(?:carry on|checked|oversized?) (?:bags?|luggage)|overhead|cabin|pre ?check|wing|miles|"
    r"frequent flyer|notausgang\w*|beinfreiheit|sitz\w*|sieges?|hublot|issue de secours|"
    r"asientos?|salida de emergencia|[בהו]?מושב|יציאת חירום)\b"
)
_NOT_A_NAME = frozenset(
    {"air", "airline", "airlines", "airport", "airways", "international", "lines"}
)
_IN_A_PLACE = re.compile(r"\b(?:in|to) ((?:[a-z]+ ){0,2}[a-z]{4,})$")
_ON_AN_AIRLINE = re.compile(r"\b(fly(?: with| on)?|use|book) ((?:[a-z]+ )?[a-z]{4,})$")


def significant(text: str) -> Words:
    plain = _plain(text)
    for phrase, word in _REWRITES:
        plain = re.sub(rf"\b(?:{phrase})\b", word, plain)
    words = (word for word in plain.split() if word not in _INSIGNIFICANT)
    singular = (word if word.endswith("ss") else word.removesuffix("s") for word in words)
    return frozenset(_SYNONYMS.get(word, word) for word in singular)


@dataclass(frozen=True)
class Topic:
    needs: str
    """Words that the question must all have; `a|b` is either."""
    allows: str = ""
    kind: str = ""
    """The kind of product that it is about, where the question names none."""
    wording: str = ""
    """A pattern that the question must also have, where its significant words say too little."""

    def covers(self, asked: Words, also: str = "") -> bool:
        needs = [set(choices.split("|")) for choices in self.needs.split()]
        known = set(f"{self.allows} {also}".split()).union(*needs)
        return all(asked & choices for choices in needs) and asked <= known


_ANY_RULE = "policy allow company travel trip book need say use take"
_PRICE = "price per amount"
_POLICY_SUBJECTS = {
    "cabin": Topic("cabin", "flight class when long haul"),
    "fare_type": Topic("basic", "cabin flight"),
    "hotel_limit": Topic("limit|policy hotel", f"{_PRICE} night"),
    "fare_limit": Topic("limit|policy flight", f"{_PRICE} segment"),
    "any_limit": Topic("limit", _PRICE),
    "airline": Topic("airline", "flight prefer blocked banned"),
    "hotel_chain": Topic("chain|prefer hotel"),
    "stars": Topic("star", "hotel limit many amount five four"),
    "advance": Topic("advance|ahead", "far many day flight hotel"),
    "refund": Topic("refund book|allow|policy", "flight hotel rate"),
    "exception": Topic("exception", "ground when"),
    "approval": Topic("approval", "when long flight hotel"),
}
_ANY_OFFER = (
    "flight hotel rate option trip quote now still again exactly remind sorry quick question"
)
_DIRECTION = "back return home outbound inbound out way"
_OWN = r"\b(?:am i|are we|is (?:it|this|that|my|the)|(?:did|do|have) (?:i|we)|my|our)\b"
_OFFER_SUBJECTS = {
    "terms": Topic(
        "refund|cancel|term|condition",
        "free fully policy happen until when later fee price deadline last day date pay rule "
        "duration end too late",
    ),
    "changes": Topic("change", "later allow fee price free pay policy rule date when until"),
    "price": Topic("price", "per night all altogether wa"),
    "dates": Topic("when|date|day trip|travel|date|stay", "start begin end long traveling"),
    "schedule": Topic("land|leave|time|when|day|date|schedule", "come go going local", "flight"),
    "duration": Topic("duration flight|journey", "take time", "flight"),
    "layovers": Topic("layover|stop|nonstop|direct", "duration many where time ha", "flight"),
    "airports": Topic(
        "airport|where",
        "land leave from into go going",
        "flight",
        r"\bairports?\b|\bwhere\b.*\b(?:land|leave|depart|arrive|fly|flying)\b",
    ),
    "flights": Topic(
        "airline|flight",
        "number who operate operating booked",
        "flight",
        r"flight numbers?|who operates|who am i|"
        r"(?:what|which) (?:airline|flight)s? (?:am|is(?! there)|are we|did)",
    ),
    "cabin": Topic("cabin|class|type|kind flight|cabin|class", "basic booked", "flight", _OWN),
    "bags": Topic(
        "bag",
        "many include allow free check checked checkin bring take come carry piece number pay",
        "flight",
    ),
    "seat": Topic(
        "seat|sitting|sit",
        "where number assigned include booked free selection window aisle",
        "flight",
    ),
    "terminal": Topic("terminal|gate", "land leave from go number where", "flight"),
    "boarding": Topic("boarding|board when|time", "start", "flight"),
    "aircraft": Topic("aircraft|plane", "type kind", "flight", r"\b(?:what|which)\b"),
    "meals": Topic("meal|food|lunch|dinner flight|board", "include served", "flight"),
    "breakfast": Topic("breakfast", "include come free ha", "hotel"),
    "address": Topic(
        "where|address|location|located|name|hotel",
        "stay book booked called",
        "hotel",
        r"\b(?:wheres?|location)\b.*\b(?:hotel|room|stay|staying|sleeping)\b|"
        r"\baddress\b|"
        r"\bhotels? (?:name|location|called)|\bname of (?:the|my|our) hotel|"
        r"(?:what|which) hotel (?:am|is(?! there)|are we|did|do)",
    ),
    "check_in": Topic("checkin", "when time day date open start early from", "hotel"),
    "check_out": Topic("checkout", "when time day date need late until", "hotel"),
    "nights": Topic("many|duration night|stay|hotel", "night stay booked day", "hotel"),
    "room": Topic(
        "type|kind|bed|hotel",
        "booked",
        "hotel",
        r"(?:what|which) (?:\w+ of )?(?:room|bed)|room type",
    ),
    "stars": Topic("star", "many rating ha", "hotel", r"\b(?:does|is)\b"),
    "phone": Topic("phone|telephone hotel", "number", "hotel"),
    **{
        name: Topic(word, "include free ha airport swimming", "hotel")
        for name, word in (
            ("gym", "gym"),
            ("parking", "parking"),
            ("wifi", "wifi"),
            ("pool", "pool"),
            ("airport_shuttle", "shuttle"),
        )
    },
}
_REFERENCE = Topic("ref", "airline book where find number code give send need")
_LOYALTY = Topic(
    "loyalty",
    "number account program programme membership card book booked reservation add added attached "
    "include sent send use used earn earning collect airline wa ha been",
)
_CREDITS = Topic(
    "credit",
    "airline travel got unused left available balance price worth when expire code many use",
)


def policy_subjects(question: str) -> list[str]:
    asked = _generalized(question)
    if Topic("policy", "company travel say").covers(asked):
        return ["whole_policy"]
    return [name for name, topic in _POLICY_SUBJECTS.items() if topic.covers(asked, _ANY_RULE)]


def offer_subjects(question: str) -> list[str]:
    asked, plain = significant(question), _plain(question)
    return [
        name
        for name, topic in _OFFER_SUBJECTS.items()
        if topic.covers(asked, f"{_ANY_OFFER} {_DIRECTION if topic.kind == 'flight' else ''}")
        and re.search(topic.wording, plain)
    ]


def asks_for_a_fact(text: str) -> bool:
    """Whether it opens as a question does, and not as a polite request such as "can you cancel"."""
    return bool(_ASKS_FOR_A_FACT.match(_plain(text)))


def asks_about_rules(question: str) -> bool:
    return bool(_ABOUT_RULES.search(_plain(question)))


def asks_for_reference(question: str) -> bool:
    return _REFERENCE.covers(significant(question), _ANY_OFFER)


def asks_about_credits(question: str) -> bool:
    return _CREDITS.covers(significant(_without_airlines(question)), f"{_ANY_OFFER} from still")


def asks_about_loyalty(question: str) -> bool:
    return _LOYALTY.covers(significant(_without_airlines(question)), _ANY_OFFER)


def concerns_flying(words: str) -> bool:
    """Whether a wish is for something on board or at the airport, such as "exit row"."""
    return bool(_ON_BOARD.search(_plain(words)))


def without_names(question: str, names: Iterable[str]) -> str:
    """Drops "at O'Hare" or "on United", given the names of the trip's airports and airlines."""
    words = {word for name in names for word in re.findall(r"[\w'’]{3,}", name.lower())}
    own = "|".join(re.sub("['’]", "['’]?", word) for word in sorted(words - _NOT_A_NAME))
    rest = "|".join([own, *sorted(_NOT_A_NAME)])
    mention = rf"\s(?:to|in|into|at|from|for|on|with)\s+(?:{own})\b(?:\s+(?:{rest})\b)*"
    return re.sub(mention, "", question, flags=re.IGNORECASE) if own else question


def without_places(question: str, names: Iterable[str]) -> str:
    """Drops "in Boston" where the trip does go there, so that the rest can be recognized."""
    choices = "|".join(map(re.escape, names))
    mention = rf"\s(?:to|in|into|at|from|for)\s+(?:{choices})\b"
    return re.sub(mention, "", question, flags=re.IGNORECASE) if choices else question


def option_named(question: str) -> str | None:
    """The words that point to one option on screen, such as "the 7:05 flight"."""
    return match[0] if (match := _AN_OPTION.search(question)) else None


def kinds_asked_about(question: str) -> Words:
    """The kinds that a question names, or else those that its subjects are about, or else both."""
    kinds = frozenset({"flight", "hotel"})
    implied = frozenset(_OFFER_SUBJECTS[name].kind for name in offer_subjects(question))
    return significant(question) & kinds or (implied if implied and implied <= kinds else kinds)


def answers_faq(question: str, wordings: Sequence[str], answer: str) -> bool:
    asked, worded = significant(question), [significant(wording) for wording in wordings]
    known = significant(answer).union(*worded)
    return asked <= known and any(words and words <= asked for words in worded)


def asks_for_total(question: str) -> bool:
    filler = "trip quote all altogether whole now far wa ha been company card"
    return Topic("price|pay|paid|charged|spent", filler).covers(significant(question))


def asks_for_booked_name(question: str) -> bool:
    """The name that a ticket or room is in, which is not the name of the flight or hotel."""
    filler = "flight hotel trip book booked reservation ticketed issued under whose wa"
    is_about_name = Topic("name", filler).covers(significant(question))
    return is_about_name and bool(_BOOKED_NAME.search(_plain(question)))


def asks_who_approves(question: str) -> bool:
    return Topic("who approval", "trip need ha").covers(significant(question))


def _generalized(question: str) -> Words:
    """The question's words without a city, airline or amount, since all such rules are quoted."""
    plain = _plain(question)
    if (place := _IN_A_PLACE.search(plain)) and look_up(place[1], respell=False).places:
        plain = plain[: place.start()]
    if (flying := _ON_AN_AIRLINE.search(plain)) and find_airline(flying[2]):
        plain = f"{plain[: flying.start(2)]} airline"
    return frozenset("amount" if word.isdigit() else word for word in significant(plain))


def _without_airlines(question: str) -> str:
    words = _plain(question).split()
    for start in range(len(words)):
        for end in range(min(start + 3, len(words)), start, -1):
            name = " ".join(words[start:end])
            if longest_airline(words, start) and find_airline(name):
                return " ".join([*words[:start], *words[end:]])
    return question


def _plain(text: str) -> str:
    plain = " ".join(re.findall(r"[^\W_]+", re.sub("['’\u05f3]", "", fold(text))))
    translations = (english for english, said in _IN_ENGLISH.items() if re.fullmatch(said, plain))
    return next(translations, plain)
