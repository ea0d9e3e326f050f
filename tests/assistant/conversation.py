"""Holding a conversation with the assistant, on a fixed day."""

from datetime import date

from travelagent.assistant import Context, Dialogue, understand

TODAY = date(2026, 12, 25)  # A Friday.


def say(*messages, model=None, **context):
    """The understanding after the last message."""
    context, dialogue = Context(**{"today": TODAY, **context}), Dialogue()
    for message in messages:
        understanding = understand(message, dialogue, context, model)
        # As the booking flow stores it between turns.
        dialogue = Dialogue.model_validate(understanding.dialogue.to_json())
    return understanding


def trip(understanding):
    """Route and dates on one line: "Chicago (ORD) > Boston (BOS), 2027-02-09, 2027-02-12"."""
    request = understanding.dialogue.request
    places = (place.label if place else "?" for place in (request.origin, request.destination))
    dates = (str(day) for day in (request.depart_date, request.return_date) if day)
    return ", ".join([" > ".join(places), *dates])


def stay(understanding):
    request = understanding.dialogue.request
    return f"{request.check_in}, {request.check_out}"


def buttons(understanding):
    return [choice.label for choice in understanding.dialogue.question.choices]


def codes(understanding):
    return [problem.code for problem in understanding.problems]
