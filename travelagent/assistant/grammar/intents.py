"""What a message is for, when that is not describing a trip."""

from travelagent.assistant.grammar.refusals import is_negated
from travelagent.assistant.grammar.text import SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import Token
from travelagent.assistant.proposal import Intent

_BOOKED = "flight|hotel|trip|ticket|booking"
_POLITE = "please|correction|sign|sign_off|only|agreement|greeting*"
_PLAIN_STOP = f"^ {_POLITE} ( cancel|give_up that|it|total|booking? {_POLITE} ){{1,3}} $"
_STATUS = (
    "status",
    f"^ {_POLITE} status_word {_POLITE} $",
    f"where is my _? {_BOOKED}",
    "( ^ / stop|comma|and ) aux it|that|i|total|my|the _!sign{0,3} settled",
    f"show self? my _? {_BOOKED}",
    f"when aux my {_BOOKED}",
)
_CHANGE = (
    f"change|move|extend my _!sign{{0,2}} {_BOOKED}|stay|back",
    "change the booking|ticket|flight",
    "rebook",
)
_DOING = ("use", "add", "drop", "stopover", "visit")
"""After "can we", these ask for a change, and not whether it is allowed."""
_OPENING = ("and", "but", "so", "greeting", "please", "comma", "also", "agreement", "sign_off")


def is_plain_stop(text: Text) -> bool:
    return bool(text.find(_PLAIN_STOP))


def find_intent(text: Text) -> tuple[Intent | None, str]:
    """Also takes out and returns the questions: "What is the cap in Paris?" changes no trip."""
    if is_plain_stop(text):
        return Intent.CANCEL, ""
    asks_status = any(text.find(pattern) for pattern in _STATUS)
    questions = [sentence for sentence in text.split(SENTENCE) if _is_question(text, sentence)]
    asked = " ".join(map(text.words, questions))
    text.join([(sentence, {"used": True, "stop": True}) for sentence in questions])
    for token in text.tagged("cancel"):
        lead = text.before(token, SENTENCE)[:5]
        if first_with(lead, "option") and not first_with(lead, "favour"):
            text.tag([token], refundable=True)
        elif not is_negated(text, token):
            return Intent.CANCEL, asked
    if asks_status and not text.find(
        "from name|code _{0,6} to|arrow name|code / date through date"
    ):
        return Intent.STATUS, asked
    if any(text.mark(pattern, used=True) for pattern in _CHANGE):
        return Intent.CHANGE, asked
    return (Intent.QUESTION if asked else None), asked


def intent_without_a_trip(text: Text) -> Intent | None:
    """For a message with no details of a trip, which would make "never mind" a correction."""
    if text.tagged("give_up"):
        return Intent.CANCEL
    return Intent.QUESTION if text.tagged("question_mark") or _opens_question(text.tokens) else None


def _opens_question(sentence: list[Token]) -> bool:
    first, second, *_ = [*(word for word in sentence if not word.has(*_OPENING)), None, None]
    if first is None:
        return False
    return "wh" in first or (
        "aux" in first and bool(second and second.has("i", "it", "the", "my", "that", "a", "there"))
    )


def _is_question(text: Text, sentence: list[Token]) -> bool:
    marked, opens = "question_mark" in sentence[-1], _opens_question(sentence)
    dates = [word for word in sentence if "date" in word]
    if not (marked or opens) or len(dates) > 1 or first_with(sentence, "search", "plan"):
        return False
    if (
        not marked
        and "wh" in sentence[0]
        and first_with(sentence[1:2], "i", "it", "tells", "unknown")
    ):
        return False  # "When it comes to food, ...".
    if first_with(sentence, "rule"):
        return not first_with(sentence, "money") or not first_with(sentence, "favour")
    is_request = first_with(sentence, "favour", "refinement", "want", "from", *_DOING) or dates
    asks_for_a_time = first_with(sentence, "time") and "is" not in sentence[0]
    return opens and not (is_request or asks_for_a_time)
