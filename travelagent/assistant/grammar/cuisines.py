"""Kinds of food: "Thai and Italian cuisine". Most are also airlines, languages or names."""

import re

from travelagent.assistant.grammar.message import Message, Span, ending, pattern
from travelagent.assistant.grammar.negation import Stance, stance
from travelagent.assistant.grammar.vocabulary import EVERYDAY_WORDS
from travelagent.assistant.proposal import Wish
from travelagent.domain.airlines import find_airline
from travelagent.domain.places import name_prominence

_PEOPLES = """afghan|african|american|arabic|argentin(?:e|ian)|armenian|asian|australian|austrian|
    bangladeshi|basque|belgian|bengali|brazilian|british|burmese|cajun|cambodian|cantonese|
    caribbean|chilean|chinese|colombian|creole|cuban|danish|dutch|egyptian|ethiopian|european|
    filipino|french|georgian|german|greek|hawaiian|hungarian|indian|indonesian|iranian|irish|
    israeli|italian|jamaican|japanese|korean|latin(?:[ ]american)?|lebanese|malaysian|
    mediterranean|mexican|middle[ -]eastern|mongolian|moroccan|nepal(?:i|ese)|nigerian|nordic|
    pakistani|persian|peruvian|polish|portuguese|russian|scandinavian|sichuan|singaporean|
    southern|spanish|sri[ ]lankan|swedish|swiss|szechuan|taiwanese|thai|tibetan|turkish|ukrainian|
    venezuelan|vietnamese"""
# These are food wherever they stand.
_FOODS = """sea[ ]?food|sushi|pizza|bbq|barbe[cq]ue|fast[ -]food|street[ ]food|soul[ ]food|tex-mex|
    tapas|ramen|dim[ ]sum|steak(?:house)?|burgers|desserts|bakery|vegan|vegetarian|halal|kosher"""
_KNOWN = pattern(rf"(?P<food>{_FOODS})|{_PEOPLES}")
_DISHES = """(?:cuisines?|foods?|dish(?:es)?|restaurants?|meals?|fare|cooking|eater(?:y|ies)|dining|
    delicacies|delights|flavou?rs?|specialt?i?t?(?:y|ies)|dinners?|lunch(?:es)?|gastronomy|
    culinary|eats|menus?|bistros?|diners?|take-?(?:out|away))"""
_ABOUT_FOOD = pattern(rf"""(?!fare){_DISHES}|eat(?:ing)?|dine|foodies?|tast(?:e|es|ing)|
    savou?r[a-z]*|
    palates?|crav[a-z]+|gastronomic[a-z]*|diet(?:ary)?|sampl(?:e|ing)|feast(?:ing)?|indulg[a-z]+""")
_DISHES_NEXT = pattern(rf"^(?:-style|-inspired)?['\"]? {_DISHES}")
_JOINT = re.compile(
    r"""['"]?(?:,[ ]|,?[ ](?:and|or|&|and/or|plus|to|as[ ]well[ ]as|along[ ]with)[ ]|[ ]?/[ ]?)
    (?:also[ ]|some[ ])?['"]?""",
    re.VERBOSE,
)
_CAPITALISED = re.compile(r"(?<=[\w,:/&] )[A-Z][a-z]{3,}\b")
_NAME_GOES_ON = re.compile(" (?!And |Or )[A-Z][a-z]")
_PHRASE_ENDS = re.compile(r"$|[,)]| (?:during|throughout|on|in|for|while|options|are|would)\b")
_NOT_FOOD_AFTER = pattern("""^[ ](?:air[a-z]*|flights?|express|dollars?|francs|citizens?|passports?|
    visas?|cit(?:y|ies)|towns?|speak[a-z]*|hotels?|culture|history|coast|breakfast|wells)""")
_NOT_FOOD_BEFORE = ending("fly|flying|flights? (?:on|with)|speaks?|speaking|(?:i am|i'm|we're)")
_LIKING = pattern("lov(?:e|ing)|enjoy|fond|fans?|try(?:ing)?|favou?rites?")
_SPELLINGS = {"barbecue": "bbq", "barbeque": "bbq", "sea food": "seafood", "steakhouse": "steak"}


def find_cuisines(message: Message) -> tuple[Wish[str], ...]:
    wishes = []
    for spans in _lists(message):
        if _is_food(message, spans):
            wanted = stance(message, (spans[0].start, spans[-1].end)) is Stance.FOR
            names = ((message.quote(span), _name(message, span)) for span in spans)
            wishes += [Wish[str](quote=quote, value=name, wanted=wanted) for quote, name in names]
            message.claim(spans)
    return tuple(wishes)


def _name(message: Message, span: tuple[int, int]) -> str:
    name = message.text[slice(*span)]
    return name if name == "tex-mex" else _SPELLINGS.get(name, name.replace("-", " "))


def _lists(message: Message) -> list[list[Span]]:
    """Runs of words that could each be a cuisine."""
    spans = [Span(*match.span()) for match in message.find(_KNOWN)]
    if _ABOUT_FOOD.search(message.free):
        spans += _unfamiliar(message, spans)
    lists: list[list[Span]] = []
    for span in sorted(spans):
        if _is_something_else(message, span):
            continue
        if lists and _JOINT.fullmatch(message.text, lists[-1][-1].end, span.start):
            lists[-1].append(span)
        else:
            lists.append([span])
    return lists


def _unfamiliar(message: Message, known: list[Span]) -> list[Span]:
    """Unlisted cuisines, as in "Uyghur food". The capital distinguishes them from "good food"."""
    words = (Span(*match.span()) for match in _CAPITALISED.finditer(message.typed))
    return [
        word
        for word in words
        if (text := message.free[word.start : word.end]).isalpha()
        and not any(span.start <= word.start < span.end for span in known)
        and text not in EVERYDAY_WORDS
        and not _ABOUT_FOOD.fullmatch(text)
        and name_prominence(text) is None
        and not _follows_name(message, word)
    ]


def _follows_name(message: Message, word: Span) -> bool:
    previous = message.typed[max(0, word.start - 20) : word.start].split()[-1]
    return previous.istitle() and previous.isalpha() and len(message.before(word.start).split()) > 1


def _is_something_else(message: Message, span: Span) -> bool:
    after = message.after(span.end)
    if _DISHES_NEXT.match(after):
        return False
    return bool(
        _NAME_GOES_ON.match(message.typed, span.end)
        or _NOT_FOOD_AFTER.match(after)
        or _NOT_FOOD_BEFORE.search(message.before(span.start))
    )


def _is_food(message: Message, spans: list[Span]) -> bool:
    before, after = message.before(spans[0].start, reach=160), message.after(spans[-1].end)
    # An "American fare" may be a ticket.
    if _DISHES_NEXT.match(after) and (len(spans) > 1 or not after.startswith(" fare")):
        return True
    known = [m for span in spans if (m := _KNOWN.fullmatch(message.text, span.start, span.end))]
    if not known:
        return False
    if any(match["food"] for match in known):
        return True
    if len(known) > 1:
        flies = all(find_airline(match[0]) for match in known)
        stands_alone = not flies and _PHRASE_ENDS.match(after)
        return bool(stands_alone or _ABOUT_FOOD.search(message.text) or _LIKING.search(before))
    return bool(_ABOUT_FOOD.search(before) or _ABOUT_FOOD.search(after.partition(",")[0]))
