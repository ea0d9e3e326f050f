"""What a traveler tells the policy holds for the trip that it was said of."""

import pytest

from bookings.shopping.policy_preview import past_searches
from policy.engine import Outcome, Scope
from policy.engine.preview import preview
from policy.engine.rules import BudgetRule, GroundRule, QuestionRule, Subject
from policy.selectors import policy_for_today
from tests.conversation.talk import add_rules
from tests.policy.builders import usd
from tests.world import NEEDS_APPROVAL

QUESTION = QuestionRule(text="Is every day for work?")


@pytest.fixture
def world(small_world):
    return small_world


def test_a_changed_trip_is_asked_its_questions_again_but_keeps_its_purpose(world):
    add_rules(QUESTION.replace(scope=Scope(purposes=["Training"])))
    trip = world.ask("ORD to SFO, 9 to 12 February").say("Training")
    trip.select(trip.option("flight"), answers={QUESTION.question.key: "Yes"})

    trip.say("Return on 15 February instead")

    assert trip.row.choices.answers == {"purpose": "Training"}
    response = trip.post("selection", {"options": [trip.option("flight")["id"]]})
    assert response.data["code"] == "answer_required"


@pytest.mark.parametrize("reason", ["\u200b", "\u2060 \u200d", "...", "\u3164"])
def test_a_reason_needs_a_letter_or_a_digit(world, reason):
    add_rules(BudgetRule(limit=usd(1), action=Outcome.NEEDS_REASON))
    trip = world.ask("ORD to SFO, 9 to 12 February")
    body = {"options": [trip.option("flight")["id"]]}

    assert trip.post("selection", body | {"reason": reason}).data.get("code") == "reason_required"
    assert trip.post("selection", body | {"reason": "会議"}).status_code == 200


def test_the_preview_knows_the_ground_on_which_a_trip_was_booked(world):
    ground = GroundRule(name="Client pays", excuses=(Subject.BUDGET,), action=Outcome.WARNING)
    add_rules(ground)
    trip = world.ask(NEEDS_APPROVAL)
    trip.select(trip.option("flight", policy="needs_approval"), ground=ground.name).confirm()
    published = policy_for_today()
    draft = published.replace(rules=[rule for rule in published.rules if rule.kind != "ground"])

    [change] = preview(published, draft, past_searches(10)).changed_bookings

    assert (change.before, change.after) == (Outcome.WARNING, Outcome.NEEDS_APPROVAL)
