"""No text makes the assistant raise, and none makes it call an impossible trip complete."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.assistant.conversation import TODAY
from tests.assistant.test_choosing import OFFERS
from travelagent.assistant import Context, Dialogue, ShownOption, grammar, understand
from travelagent.assistant.grammar.message import tidy
from travelagent.assistant.proposal import Proposal
from travelagent.assistant.resolve import apply_proposal
from travelagent.assistant.resolve.completion import complete
from travelagent.assistant.resolve.draft import Draft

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
def test_the_grammar_quotes_only_what_was_typed(text):
    _, dropped = grammar.propose(text, Dialogue()).supported_by(tidy(text))
    assert dropped == ()


def stated(values):
    return st.fixed_dictionaries({"quote": messages, "value": values})


QUOTED = """origin destination place hotel_place depart_date return_date check_in check_out date
    budget airline arrive_date occasion other_date instead_of further_stop"""
proposals = st.fixed_dictionaries(
    {},
    optional=dict.fromkeys(QUOTED.split(), phrases | messages)
    | dict.fromkeys(["nights", "passengers"], stated(st.integers()))
    | dict.fromkeys(["flight", "hotel", "round_trip"], stated(st.booleans())),
).map(Proposal.model_validate)


@settings(quick, max_examples=150)
@given(st.sampled_from(STARTS), proposals, contexts)
def test_no_proposal_that_a_model_could_make_raises(start, proposal, context):
    draft = Draft(understand(start, Dialogue(), context).dialogue, context)
    apply_proposal(draft, proposal)
    complete(draft)
    assert_sound(draft.dialogue)
