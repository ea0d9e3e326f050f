import pytest

from tests.assistant.conversation import say


@pytest.mark.parametrize(
    ("messages", "wanted", "avoided"),
    [
        (["not United"], None, ("UA",)),
        (["any airline but Spirit"], None, ("NK",)),
        (["avoid Delta, United or AA"], None, ("DL", "UA", "AA")),
        (["I hate United"], None, ("UA",)),
        (["Delta or United"], "DL UA", ()),
        (["not United, Delta"], "DL", ("UA",)),
        (["on United", "not United"], None, ("UA",)),
        (["not United", "not Delta either"], None, ("UA", "DL")),
        (["not United", "United after all"], "UA", ()),
        (["not United", "any airline"], None, ()),
    ],
)
def test_the_latest_word_on_an_airline_stands(messages, wanted, avoided):
    request = say("Denver to Boston on 9 Feb", *messages).dialogue.request
    assert request.airlines == tuple((wanted or "").split())
    assert request.avoided_airlines == avoided
