"""Requests for a plan, and the wishes in them. The examples are model-labelled."""

from datetime import date

import pytest

from tests.assistant.conversation import say
from tests.reference import reference_file
from travelagent.domain.money import Money
from travelagent.domain.spelling import name_key

PLAN = "Plan a trip from Tulsa to Denver, March 3rd to 5th, for $900."
FIELDS = ("room_type", "house_rules", "cuisines", "banned_transport", "airlines", "hotel_names")


def wishes(*messages):
    """All that is wished for, as sorted words. A banned transport is "-flight"."""
    request = say(*messages).dialogue.request
    values = {name: getattr(request, name) or () for name in FIELDS}
    values["banned_transport"] = [f"-{mode}" for mode in request.banned_transport]
    words = (
        word for value in values.values() for word in ([value] if isinstance(value, str) else value)
    )
    return " ".join(sorted(words))


@pytest.mark.parametrize(
    "text",
    [
        "Could you craft a 5-day itinerary for a group of five, starting in Tulsa and covering 2 "
        "cities in Texas from March 3rd to March 7th, 2027, within a budget limit of $4,500?",
        "We are five friends from Tulsa hoping to see two Texan cities on March 3rd, 4th, 5th, "
        "6th and 7th. We have set aside 4,500 for it.",
        "What would be a good five-day itinerary to Texas, with Tulsa as the starting point? The "
        "number of cities is 2, there will be 5 of us, and it ends on March 7th. Can you keep it "
        "under $4.5k, including all fees?",
        "Plan a trip for 5, March 3-7, that leaves Tulsa, passes through a couple of cities in the "
        "state of Texas and returns to Tulsa. Our budget, up from $4,000, is now $4,500.",
        "Plan a trip from Tulsa to visit 2 cities in Texas in 5 days, in March 2027, from the 3rd "
        "to the 7th, for 3 adults and 2 children, at $900 per person.",
        "Starting point: Tulsa. Destination: Texas (2 cities). The trip begins on March 3rd and "
        "lasts 5 days. Party size: 5. Budget: forty-five hundred dollars.",
    ],
    ids=lambda text: text[:30],
)
def test_one_plan_is_read_the_same_however_it_is_put(text):
    result = say(text)
    request = result.dialogue.request
    assert (request.origin.city, request.region.name, request.city_count) == ("Tulsa", "Texas", 2)
    assert (request.depart_date, request.return_date) == (date(2027, 3, 3), date(2027, 3, 7))
    assert (request.passengers, request.budget) == (5, Money.of(4500, "USD"))
    assert (result.problems, result.asks) == ((), ("destination",))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("We want the whole place to ourselves.", "entire"),
        ("We don't need an entire home; our rooms should be private.", "private"),
        ("Any room type is fine except shared rooms.", "not_shared"),
        ("We are happy with shared rooms.", "shared"),
        ("We travel with our dog.", "pets"),
        ("We need lodgings where smoking is not prohibited.", "smoking"),
        ("Could you make sure that we can have guests over?", "visitors"),
        ("We plan to host a party.", "parties"),
        ("It must suit children under the age of 10.", "children"),
        ("A non-smoking room for a party of four.", ""),
        ("We have no specific requirements regarding smoking, pets, or parties.", ""),
        ("When it comes to food, we like American and Thai.", "american thai"),
        ("On American Airlines, and we enjoy good local cuisine.", "AA"),
        ("We'd rather not fly.", "-flight"),
        ("Please note that flights are out of the question.", "-flight"),
        ("We prefer to drive rather than fly.", "-flight"),
        ("We have a no-flight preference.", "-flight"),
        ("None of us drives, so flights or taxis would be ideal.", "-driving"),
        ("We would like to refrain from self-driving.", "-driving"),
        ("We don't mind flying or driving.", ""),
        ("No connecting flights, and no flights before 9 am.", ""),
        ("I don't want to fly United.", ""),
        ("We need rooms that are not shared and allow smoking.", "not_shared smoking"),
        ("We won't consider shared rooms or self-driving.", "-driving not_shared"),
        ("Anything but a shared room works for us.", "not_shared"),
        ("Shared accommodation doesn't suit them.", "not_shared"),
        ("Taxis and self-driving are fine, but flights are not.", "-flight"),
        ("Air travel doesn't agree with us.", "-flight"),
        ("Flying isn't a problem, and driving doesn't bother us.", ""),
        ("Under no circumstances do we want to drive.", "-driving"),
        ("We do not want to rent a car.", "-driving"),
        ("We can't get enough of Indian and Thai food.", "indian thai"),
        ("Two of us are under 10 years old.", "children"),
        ("No flights, private rooms only, visitors allowed.", "-flight private visitors"),
        ("It must not bar visitors, and should permit party activities.", "parties visitors"),
        ("Apart from allowing pets, we have no requirements.", "pets"),
        ("Book only accommodations in which smoking is not forbidden.", "smoking"),
        ("Please skip the flights.", "-flight"),
    ],
)
def test_a_wish_is_read_with_its_negation_and_leaves_the_rest_alone(words, expected):
    assert wishes(f"{PLAN} {words}") == expected
    request = say(f"{PLAN} {words}").dialogue.request
    assert (request.origin.city, request.destination.city) == ("Tulsa", "Denver")
    assert (request.depart_date.day, request.return_date.day, request.budget.amount) == (3, 5, 900)


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("We love Uyghur food.", "Uyghur"),
        ("We need accommodations that we can rent in full.", "rent"),
        ("We can't leave our cat behind.", "cat"),
        ("We must go by means other than air.", "air"),
        ("We travel with our dog.", "dog"),
    ],
)
def test_a_wish_that_no_supplier_can_serve_or_no_rule_reads_is_shown(words, shown):
    assert shown in " ".join(say(f"{PLAN} {words}").unused)


@pytest.mark.parametrize(
    "remark",
    [
        "I don't like that flight",
        "I can't fly on the 3rd",
        "no good flights?",
        "flights aren't cheap",
        "flying isn't cheap",
        "I prefer the morning to flying at night",
    ],
)
def test_a_complaint_about_some_flights_does_not_ban_flying(remark):
    assert wishes(PLAN, remark) == ""


def test_with_flying_ruled_out_only_the_nights_are_booked_until_it_is_allowed():
    assert say(PLAN, "we'd rather not fly").dialogue.request.kind == "hotel"
    request = say(PLAN, "we'd rather not fly", "flying is fine").dialogue.request
    assert (request.kind, request.origin.city, request.banned_transport) == ("both", "Tulsa", ())


def test_wishes_add_up_and_can_be_taken_back():
    messages = (f"{PLAN} Private rooms, pets allowed, Thai food.", "and Greek food")
    assert wishes(*messages) == "greek pets private thai"
    assert wishes(*messages, "no pets, no Thai food, and any room type") == "greek"


@pytest.mark.parametrize(
    ("words", "size"),
    [
        ("for a solo traveler", 1),
        ("for a couple", 2),
        ("for a trio", 3),
        ("for two couples", 4),
        ("for a party of 7", 7),
        ("for our four-member team", 4),
        ("for six. One of us smokes", 6),
        ("for 4 people. We are traveling with a child under 10", 4),
        ("for three students", 3),
        ("for half a dozen people", 6),
        ("for a parent and child", 2),
        ("soon. Four colleagues are going", 4),
        ("soon. Two colleagues recommended it", None),
        ("for a trio of explorers", 3),
        ("for 8 guys", 8),
        ("soon. I'd like to take my wife and our two kids", 4),
        ("soon. The group is made up of 6", 6),
        ("for two conferences", None),
        ("for a couple of cities", None),
    ],
)
def test_a_party_is_counted_whole(words, size):
    assert say(f"Plan a trip {words}.").dialogue.request.passengers == size


@pytest.mark.parametrize(
    ("words", "total", "nightly"),
    [
        ("two thousand five hundred dollars in all and $200 a night", 2500, 200),
        ("$1,500-2,000", 2000, None),
        ("2 grand tops", 2000, None),
        ("for two, $100 per person per day", 600, None),
        ("$1,500 instead of $1,000", 1500, None),
    ],
)
def test_a_budget_is_read_in_any_form(words, total, nightly):
    request = say(f"Tulsa to Denver, 3-5 March, {words}").dialogue.request
    assert request.budget == Money.of(total, "USD")
    assert request.nightly_budget == (nightly and Money.of(nightly, "USD"))


@pytest.mark.parametrize(
    "text",
    [
        "Origin: Tulsa. Destination: Denver. Dates: 2027-03-03 to 2027-03-05. Budget: $900.",
        "Could you look at Tulsa to Denver, March 3rd to 5th, with a spending cap of $900?",
        "From Tulsa as my departure point to Denver, March 3rd to 5th, for $900.",
        "A Tulsa-to-Denver trip, March 3rd to 5th. Can you plan it under a policy limit of $900?",
        "A trip starting and ending in Tulsa that visits Denver, March 3rd to 5th, for $900.",
        "Departing Tulsa on March 3rd and departing from Denver on March 5th, for $900.",
        "Tulsa to Denver. I go on March 3rd and come back two days later, on March 5th, for $900.",
        "Organize travel for me from Tulsa to Denver in three days, March 3rd to 5th, for $900.",
        "An island trip, or to a capital: from Tulsa to Denver, March 3rd to 5th, for $900.",
        "How do I get from Tulsa to Denver, March 3rd to 5th, with a budget limit of $900?",
    ],
)
def test_a_route_and_its_days_survive_the_words_around_them(text):
    request = say(text).dialogue.request
    assert (request.origin.city, request.destination.city) == ("Tulsa", "Denver")
    assert (request.depart_date.day, request.return_date.day, request.budget.amount) == (3, 5, 900)


@pytest.mark.parametrize(("length", "last"), [("3 days", 5), ("3 nights", 6), ("1 day", 4)])
def test_a_trips_own_days_ask_for_no_extra_night(length, last):
    request = say(
        f"Tulsa to Denver for {length}, March 3rd to 5th. We need a hotel"
    ).dialogue.request
    assert (request.return_date.day, request.check_out.day) == (5, last)


def test_every_city_of_the_benchmark_is_read_and_spoils_nothing():
    lines = reference_file("data/travelplanner/citySet_with_states.txt").read_text().splitlines()
    for city in {line.split("\t")[0] for line in lines} - {"Denver"}:
        result = say(f"Plan a trip from {city} to Denver for two, March 3rd to 5th")
        request = result.dialogue.request
        assert name_key(result.written["origin"]) == name_key(city)
        assert (request.destination.city, request.passengers) == ("Denver", 2), city
        assert not request.origin or request.origin.country in ("US", "PR", "VI", "AS", "MP"), city
