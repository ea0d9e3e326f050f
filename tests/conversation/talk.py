"""Ways to read a conversation, as the API gives it."""

import json

from policy.models import Rule
from policy.publishing import publish
from tests.assistant.model_server import completion, error

SEARCHES = ("flight.search", "hotel.search")


def reply(trip):
    """All that the agent has said since the traveler last wrote."""
    messages = trip["messages"]
    last = max(i for i, message in enumerate(messages) if message["speaker"] == "user")
    return "\n".join(message["text"] for message in messages[last + 1 :])


def options(trip, kind):
    return [option for option in trip["options"] if option["kind"] == kind]


def departure(option, leg=0):
    return option["details"]["slices"][leg]["segments"][0]["departs_at"]


def arrival(option):
    return option["details"]["slices"][0]["segments"][-1]["arrives_at"]


def price(option):
    return float(option["price"]["amount"])


def quoted(trip, kind):
    return next(line.offer for line in trip.row.quote.lines if line.offer.kind == kind)


def audited(trip, event_type):
    export = trip.world.client("compliance").get(f"/api/v1/bookings/{trip.id}/audit/").json()
    return [event["payload"] for event in export["events"] if event["type"] == event_type]


def add_rules(*rules):
    Rule.objects.bulk_create(map(Rule.holding, rules))
    publish(by=None)


def only_drafting(answer):
    """A model that leaves reading to the parser, and answers each request for a draft alike."""
    answer = completion(answer) if isinstance(answer, str) else answer
    return lambda request: error(500) if "response_format" in request else answer


def reading(**fields):
    return completion(json.dumps(fields))
