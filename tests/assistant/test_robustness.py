"""No text makes the assistant raise, and none makes it call an impossible trip complete."""

from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.assistant.conversation import TODAY
from tests.assistant.test_choosing import OFFERS
from travelagent.assistant import Context, Dialogue, Model, ShownOption, understand
from travelagent.assistant.grammar.tokens import unwrapped
from travelagent.assistant.model.form import (
    BudgetEntry,
    DayEntry,
    Form,
    PlaceEntry,
    TimeEntry,
    WishEntry,
)

PHRASES = """Denver to Boston
|from|to|in|on|for|at|the|and|or|not|,|.|-|/|?|\n|Chicago|Portland|Texas
|LHR|Narnia|(ORD)|any|9 Feb|12 February|29 February|31|0|00|99th|2027|0000|03/04|13/13|9999-99-99
|2027-02-09|tomorrow|yesterday|next week|Monday|Easter|999 years after|in 999 months|a day later
|the same day|back|until|check in|check out|leave|arriving|3 nights|0 nights|999 weeks|one way
|round trip|with a hotel|hotel only|no hotel|no flight|flight|the Marlowe House|stay at|2 adults
|my wife|me|twenty|thirty-first|$|900|€1.200,50|999999999k|a night|before|25:99|9 pm|morning|United
|the Monday|after|be there|meeting|night|weekend|leaving|the last|the other way round|not United
|then|add|drop|Miami|instead of|in each|at least|any order|3 cities in|5-day trip|shared room
|our dog|Thai food|drive|more|a day|two thousand
|near|project|aisle|2 bags|half|conference|the day before|red eye|nicht|nach|à|ב|ללונדון
|first|cheapest|option|one|no wait|İ|ß|٣|½"""
phrases = st.sampled_from(PHRASES.replace("\n|", "|").split("|"))
messages = st.lists(phrases, min_size=1, max_size=8).map(" ".join)
contexts = st.builds(
    Context,
    today=st.just(TODAY),
    home_airport=st.sampled_from([None, "ORD", "???"]),
    locale=st.sampled_from([None, "en-US", "en-GB"]),
    options=st.sampled_from(
        [(), tuple(ShownOption(id=k, offer=offer) for k, offer in OFFERS.items())]
    ),
)
STARTS = [
    "",
    "Denver to Boston 9-12 Feb with a hotel",
    "hotel in Boston on 9 Feb for 2 nights",
    "Denver to Boston on 9 Feb, then Miami on the 11th, home on the 14th",
    "Denver to Boston and Portland, 9-14 Feb",
    "3 cities in Texas, 9-14 Feb",
]
quick = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def assert_sound(dialogue):
    assert Dialogue.model_validate_json(dialogue.model_dump_json()) == dialogue
    request = dialogue.request
    if dialogue.question:
        return
    assert request.destination
    if stops := request.stops:
        assert stops[0].place == request.destination
        assert 2 <= len({stop.place.code for stop in stops}) == len(stops) <= 4
        days = [stop.arrive_on for stop in stops if stop.arrive_on]
        assert request.any_order or days == sorted(days)
        assert all(request.depart_date <= day <= (request.return_date or day) for day in days)
    if request.wants_flight:
        assert request.origin.settled
        assert request.destination.settled
        assert not set(request.origin.airports) & set(request.destination.airports)
        assert TODAY <= request.depart_date <= (request.return_date or request.depart_date)
    if request.wants_hotel:
        assert request.check_in >= TODAY
        assert 1 <= (request.check_out - request.check_in).days <= 30


@quick
@given(st.text(st.characters(exclude_categories=())))
def test_no_text_raises(text):
    assert_sound(understand(text, Dialogue(), Context(today=TODAY)).dialogue)


@quick
@given(st.sampled_from(STARTS), st.lists(messages, min_size=1, max_size=4), contexts)
def test_a_request_with_no_question_can_always_be_searched(start, conversation, context):
    dialogue = Dialogue()
    for text in (start, *conversation):
        dialogue = understand(text, dialogue, context).dialogue
        assert_sound(dialogue)


@quick
@given(messages)
def test_the_words_shown_as_not_used_are_the_travelers_own(text):
    unused = understand(text, Dialogue(), Context(today=TODAY)).unused
    assert all(piece in unwrapped(text) and len(piece.split()) <= 12 for piece in unused)


@settings(quick, max_examples=150)
@given(st.sampled_from(STARTS), messages, st.data(), contexts)
def test_no_form_that_a_model_could_fill_in_raises(start, text, data, context):
    words = st.sampled_from(text.split() or [""])
    numbers = st.none() | st.integers(-(10**6), 10**6) | st.integers(0, 31)
    values = st.sampled_from([None, "first", "UA", "3", "aisle", "gym", "17:30", "Boston", "US"])
    parts = dict.fromkeys(["year", "month", "day", "week_of_year", "offset"], numbers)
    entries = {
        "places": st.builds(
            PlaceEntry,
            words=words,
            city=phrases,
            country=values.map(str),
            airport=values,
            nights=numbers,
        ),
        "days": st.builds(DayEntry, words=words, weekday=..., week=..., counted_from=..., **parts),
        "times": st.builds(TimeEntry, words=words, clock=values, part_of_day=...),
        "budgets": st.builds(BudgetEntry, words=words, currency=values),
        "wishes": st.builds(WishEntry, words=words, value=values, wanted=..., direction=...),
    }
    form = Form(**{name: data.draw(st.lists(entry, max_size=3)) for name, entry in entries.items()})

    class Scripted(Model):
        def _complete(self, *conversation):
            choice = SimpleNamespace(message=SimpleNamespace(parsed=form))
            return SimpleNamespace(choices=[choice], model="any", system_fingerprint=None)

    dialogue = understand(start, Dialogue(), context).dialogue
    assert_sound(understand(text, dialogue, context, Scripted(name="any", api_key="")).dialogue)
