"""Which fields a question asks for, when someone else wrote it, as in a transcript."""

from travelagent.assistant.grammar.text import SENTENCE, Text, first_with
from travelagent.assistant.grammar.tokens import tidy
from travelagent.assistant.languages import language

_REST = "_!and|or|when|where|stop|comma{0,12}?"
_FIELDS = {
    "check_out": "check_out",
    "check_in": "check_in",
    "return_date": f"""when {_REST} back / back unit_day|date_word / date_word of|for the|my? back
        / until when""",
    "depart_date": f"""when (?! {_REST} asked) / leave|go|start date_word / date_word of my?
        leave|go""",
    "origin": f"from where / where {_REST} from|leave / origin / leave|fly from / city of leave",
    "destination": "where / destination",
    "passengers": """how_many person|ticket|seat_word|aux|of / number_word of
        person|ticket|seat_word""",
    "nights": "how_many unit / how_long",
}


def asked_fields(question: str) -> tuple[str, ...]:
    text = Text(tidy(question), language("en"))
    for sentence in list(text.split(SENTENCE)):
        asks = first_with(sentence, "wh", "question_mark", "tell_me")
        if not asks or first_with(sentence, "confirming"):
            text.untag(sentence, *{tag for token in sentence for tag in token.tags} - {"stop"})
    for field, pattern in _FIELDS.items():
        text.rewrite(pattern, lambda match, field=field: {"asked": field})  # type: ignore[misc]
    return tuple(dict.fromkeys(token["asked"] for token in text.tagged("asked")))
