"""Which fields a question asks for, when someone else wrote it, as in a transcript."""

from travelagent.assistant.grammar.message import Cues, Message, pattern

_WHEN = "(?:when|(?:what|which) (?:date|day)s?)"
_WHERE = "(?:where|(?:what|which) (?:city|airport|area|location|place))"
# The rest of a clause, short of the next question.
_THEN = r"(?:(?! and | when | where )[^?.,]){0,50}?"
_FIELDS = Cues(
    {
        "check_out": "check(?:ing)?[ -]?out",
        "check_in": "check(?:ing)?[ -]?in(?:to)?",
        "return_date": rf"""{_WHEN}{_THEN} (?:return(?:ing)?|back)|return(?:ing)? (?:date|day)|
            (?:date|day) (?:of|for) (?:your |the )?return|until when""",
        "depart_date": rf"""{_WHEN}(?!{_THEN} check)|depart(?:ure|ing) (?:date|day)|
            (?:date|day) of (?:your )?(?:departure|travel)|(?:travel|start) date""",
        "origin": rf"""from {_WHERE}|{_WHERE}{_THEN} (?:from|out of|depart(?:ing|ure)?|leav(?:e|
            ing))|
            (?:departure|departing|origin) (?:city|airport|location)|origin|city of departure|
            (?:departing|leaving|flying) from""",
        "destination": rf"{_WHERE}|destination|arrival city",
        "passengers": """how many (?:people|persons|passengers|guests|tickets|seats|travell?ers|
            adults|of you|will|are)|number of (?:people|passengers|guests|tickets|seats)""",
        "nights": "how (?:many (?:days|nights)|long)",
    }
)
_ASKING = pattern("what|which|when|where|how|tell me|let me know|please (?:give|provide|specify)")
_CONFIRMING = pattern("confirm|verify|correct|right")


def asked_fields(text: str) -> tuple[str, ...]:
    message = Message(text)
    sentences = (message.text[start:end] for start, end in message.sentences())
    asking = (words for words in sentences if _ASKING.search(words) or words.endswith("?"))
    questions = (question for question in asking if not _CONFIRMING.search(question))
    fields = (field for question in questions for field in _FIELDS.all_in(question))
    return tuple(dict.fromkeys(fields))
