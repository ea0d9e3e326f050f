import pytest

from tests.assistant.conversation import say
from tests.assistant.model_server import ModelServer


@pytest.mark.parametrize(
    ("messages", "wanted", "avoided"),
    [
        (["not United"], None, ("UA",)),
        (["any airline but Spirit"], None, ("NK",)),
        (["avoid Delta, United or AA"], None, ("DL", "UA", "AA")),
        (["I hate United"], None, ("UA",)),
        (["Delta or United"], None, ()),
        (["not United, Delta"], "DL", ()),
        (["on United", "not United"], None, ("UA",)),
        (["not United", "not Delta either"], None, ("UA", "DL")),
        (["not United", "United after all"], "UA", ()),
        (["not United", "any airline"], None, ()),
    ],
)
def test_the_latest_word_on_an_airline_stands(messages, wanted, avoided):
    request = say("Denver to Boston on 9 Feb", *messages).dialogue.request
    assert request.airlines == ((wanted,) if wanted else ())
    assert request.avoided_airlines == avoided


def test_a_model_cannot_rule_out_an_airline_that_nobody_named():
    with ModelServer() as server:
        server.propose(destination="Boston", avoided_airlines=["Delta"])
        result = say("to Boston, not United", model=server.model())
    assert result.dialogue.request.avoided_airlines == ("UA",)
