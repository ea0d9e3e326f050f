from policy.engine import Outcome, PastSearch, preview
from policy.engine.rules import BudgetRule, HotelCapRule
from tests.policy.builders import flight, hotel, policy, trip, usd

CHEAP, DEAR = hotel(200, nights=2), hotel(320, nights=2)
HISTORY = [
    PastSearch(label="Booked", trip=trip(), offers=[CHEAP, DEAR], booked=[DEAR]),
    PastSearch(label="Only looked", trip=trip(), offers=[DEAR, flight()]),
]


def capped(amount, action=Outcome.HIDDEN):
    return policy(HotelCapRule(limit=usd(amount), action=action))


def test_a_tighter_cap_shows_what_it_hides_and_saves():
    result = preview(capped(350), capped(300), iter(HISTORY))

    assert (result.searches, result.offers, result.bookings) == (2, 4, 1)
    assert (result.newly_hidden, result.emptied) == (2, ("Only looked",))
    assert result.spend == (usd(-240),)
    assert result.shifts[0].example == "The Alder: $320 a night is above the $300 cap for New York"


def test_a_booking_sent_for_approval_saves_nothing():
    result = preview(capped(350), capped(300, Outcome.NEEDS_APPROVAL), HISTORY)

    assert (result.newly_for_approval, result.newly_hidden, result.spend) == (1, 0, ())


def test_a_booking_with_nothing_left_in_its_place_is_not_counted_as_a_saving():
    result = preview(capped(350), capped(100), HISTORY)

    assert result.changed_bookings[0].stranded
    assert result.spend == ()


def test_a_looser_draft_shows_what_comes_back():
    (shift,) = preview(capped(300), capped(350), HISTORY).shifts

    assert (shift.before, shift.after, shift.offers) == (Outcome.HIDDEN, Outcome.ALLOWED, 2)


def test_a_trip_budget_is_tried_on_the_whole_booking():
    fare = flight(500)
    search = PastSearch(label="Both", trip=trip(), offers=[fare, CHEAP, DEAR], booked=[fare, DEAR])

    result = preview(policy(), policy(BudgetRule(limit=usd(1000), action=Outcome.HIDDEN)), [search])

    assert (result.newly_hidden, result.spend) == (0, (usd(-240),))
