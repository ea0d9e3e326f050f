from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.web.pages import picks, url_of
from tests.world import NEEDS_APPROVAL


def replaced(page):
    swaps = (element.attrs.get("hx-swap-oob", "") for element in page.elements)
    return {swap.partition("#")[2] for swap in swaps if "#" in swap}


def pace(page):
    return page.one(id="poll").attrs.get("hx-trigger")


def test_when_nothing_has_changed_nothing_is_sent(world, traveler):
    traveler.open(url_of(world.ask().choose()))

    assert traveler.poll().status == 204


def test_a_reply_arrives_once_and_leaves_the_options_alone(world, traveler):
    trip = world.ask()
    traveler.open(url_of(trip))

    sent = traveler.press("Send", text="What is the status?", htmx=True)
    world.run()
    answered = traveler.poll(since=sent)

    assert sent.texts(class_="message") == ["You: What is the status?"]
    assert len(answered.all(class_="message")) == 1
    assert replaced(answered) == {"messages", "prompt"}
    assert "options" not in replaced(sent)
    assert traveler.poll(since=answered).status == 204


def test_a_refused_selection_is_not_wiped_by_the_next_poll(world, traveler):
    trip = world.ask()
    traveler.open(url_of(trip))

    refused = traveler.press("Review the quote", htmx=True, reason="x" * 1001, **picks(trip))

    assert refused.status == 400
    assert refused.one("textarea").text == "x" * 1001
    assert traveler.poll(since=refused).status == 204


def test_polling_is_quick_while_busy_slow_while_waiting_and_over_once_closed(world, traveler):
    trip = world.ask(NEEDS_APPROVAL, wait=False)
    assert pace(traveler.open(url_of(trip))) == "every 200ms"

    world.run()
    trip.choose().confirm()
    assert pace(traveler.poll()) == "every 3s"

    trip.say("cancel")
    assert pace(traveler.poll()) is None


def test_a_garbled_position_gets_the_whole_conversation(world, traveler):
    url = url_of(world.ask()) + "changes/"

    for after in ("-1", "²", "9" * 5000):
        assert len(traveler.open(url, after=after).all(class_="message")) == 2


def test_a_longer_conversation_costs_no_more_queries(world, traveler):
    trip = world.ask()

    def queries():
        with CaptureQueriesContext(connection) as made:
            traveler.open(url_of(trip))
        return len(made)

    at_first = queries()
    trip.say("status").say("status")

    assert queries() == at_first
