import pytest

from tests.conversation.liar import PLANTED_IN_HOTEL, converse, lying_model
from tests.conversation.talk import options

pytestmark = pytest.mark.slow


def test_a_lying_model_buys_nothing_bypasses_nothing_and_misleads_nobody(small_world):
    with lying_model() as liar:
        faults = {seed: converse(small_world, liar, seed) for seed in range(24)}
        hotels = options(small_world.ask("Hotel in Denver, 3 to 5 March"), "hotel")
    assert {seed: found for seed, found in faults.items() if found} == {}
    assert any(PLANTED_IN_HOTEL in hotel["name"] for hotel in hotels)
    assert liar.tally["prompts with a hotel's planted name"] == 0
    for happened in ("ended confirmed", "false drafts", "true drafts shown", "bogus proposals"):
        assert liar.tally[happened], happened


def test_without_the_guard_the_same_conversations_mislead(small_world, monkeypatch):
    monkeypatch.setattr("travelagent.assistant.wording.drafting.objection", lambda *draft: None)
    with lying_model() as liar:
        assert any("false outcome" in converse(small_world, liar, seed) for seed in range(24))
