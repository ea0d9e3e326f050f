"""A change shows its cost first, is judged again, and never leaves the traveler with neither."""

import pytest

from bookings.models import Case
from bookings.replay import Replay, standing_after
from bookings.services import desk
from policy.engine import Outcome
from policy.engine.rules import EveryBookingRule
from policy.models import Rule
from policy.publishing import publish
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import verdict
from tests.proofs.second_thoughts import cancel_at_the_hotel
from tests.replay.evidence import download

LATER = {"check_in": "2027-02-10", "check_out": "2027-02-13"}
WRITES = ("payment.authorize", "hotel.book", "flight.change", "hotel.cancel", "flight.cancel")


@pytest.fixture
def world(small_world):
    return small_world


def day_home(world):
    return world.sandbox.ledger()["flights"][0]["flights"][-1].split()[1][:10]


def act(world, action, text="Settled by phone."):
    """On the one Case that is open."""
    case = Case.objects.get(closed_at=None)
    desk.act(case.pk, action, by=world.people["travel_manager"], text=text)


def replayed(world, trip):
    """The trip's events, once every decision among them has come out the same again."""
    replay, export = Replay(), download(world, trip)
    replay.add(export)
    assert (replay.differences, replay.skipped) == ([], {})
    return export["events"]


@pytest.mark.long
def test_a_flight_is_changed_for_its_quoted_cost_and_the_room_is_flagged(world):
    trip = world.booked()
    before, sent = on_the_card(world), len(world.calls(*WRITES))
    cost = amount(trip.quote_change("flight", return_date="2027-02-13")["quote"]["total"])
    assert (trip["state"], len(world.calls(*WRITES))) == ("confirmed", sent)
    assert "the airline’s fee of $50.00" in trip.last_words

    trip.confirm()

    assert (trip["state"], trip["change"], day_home(world)) == ("confirmed", None, "2027-02-13")
    assert sorted(trip.reservations) == [("flight", "ticketed"), ("hotel", "booked")]
    assert on_the_card(world) == at_suppliers(world) == before + cost
    assert trip.last_words.startswith("Your trip is changed.")
    assert "no longer fit the flights, which call for Tue 9 Feb to Sat 13 Feb" in trip.last_words

    trip.cancel()
    assert (trip["state"], trip["open_cases"]) == ("cancelled", 0)
    assert on_the_card(world) == at_suppliers(world)


def test_a_new_room_is_booked_before_the_old_one_is_cancelled(world):
    trip = world.booked()
    sent = len(world.calls(*WRITES))
    old = trip.part("hotel")
    trip.quote_change("hotel", **LATER).confirm()
    assert world.calls(*WRITES)[sent:] == ["payment.authorize", "hotel.book", "hotel.cancel"]
    assert world.statuses("hotels") == ["cancelled", "booked"]
    assert trip.part("hotel")["name"] == old["name"]
    assert trip["request"]["check_out"] == "2027-02-13"
    assert on_the_card(world) == at_suppliers(world)


@pytest.mark.parametrize(
    ("kind", "days", "operation", "fault"),
    [
        ("hotel", LATER, "hotel.book", "refuse"),
        ("hotel", LATER, "hotel.price", "price_up"),
        ("flight", {"return_date": "2027-02-13"}, "flight.change", "refuse"),
        ("flight", {"return_date": "2027-02-13"}, "flight.change_quote", "price_up"),
    ],
)
def test_a_change_that_fails_leaves_the_trip_as_it_was(world, kind, days, operation, fault):
    trip = world.booked()
    before = on_the_card(world), trip["quote"], trip["reservations"]
    trip.quote_change(kind, **days)
    world.arm(operation, fault)
    trip.confirm()
    assert (on_the_card(world), trip["quote"], trip["reservations"]) == before
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)
    assert "authorized" not in world.statuses("payments")
    assert trip.last_words.startswith("Your trip is not changed.")


@pytest.mark.long
def test_a_change_that_lands_after_it_was_given_up_is_the_ticket_from_then_on(world):
    trip = world.booked().quote_change("flight", return_date="2027-02-13")
    world.arm("flight.change", "late", seconds=1200)
    trip.confirm()
    assert trip.last_words.startswith("Your trip is not changed.")

    with world.rewinding():  # The watch finds it.
        world.wait(hours=2)
        assert (world.statuses("flights"), day_home(world)) == (["ticketed"], "2027-02-13")
        assert (trip["request"]["return_date"], verdict(trip)) == ("2027-02-13", [])
        assert [case.kind for case in trip.row.cases.all()] == ["capture"]

    world.wait(minutes=11)  # It lands in under five minutes, before the next look.
    with world.rewinding():  # Another change finds it, and is not made on top of it.
        trip.quote_change("flight", return_date="2027-02-14")
        world.clock.shift(300)
        trip.confirm()
        assert trip.last_words.startswith("Your trip is not changed a second time.")
        assert (day_home(world), verdict(trip)) == ("2027-02-13", [])

    trip.quote_cancellation()  # A cancellation finds it.
    world.clock.shift(300)
    assert (trip.cancel()["state"], trip["open_cases"], verdict(trip)) == ("cancelled", 0, [])
    assert day_home(world) == "2027-02-13"


@pytest.mark.long
def test_a_change_that_was_lost_and_then_made_again_is_paid_for_once(world):
    trip = world.booked().quote_change("flight", return_date="2027-02-13")
    world.arm("flight.change", "error")
    trip.confirm().quote_change("flight", return_date="2027-02-13").confirm()
    world.wait(days=1)
    assert (day_home(world), trip["open_cases"], verdict(trip)) == ("2027-02-13", 0, [])


@pytest.mark.long
def test_the_desk_cannot_get_a_ticket_cancelled_by_settling_a_change_in_doubt(world):
    trip = world.booked().quote_change("flight", return_date="2027-02-13")
    world.arm("flight.change", "error")
    trip.confirm(wait=False)
    world.work()
    world.arm("flight.look_up", "error", 100)
    world.run()
    assert (trip["state"], verdict(trip)) == ("changing", [])
    world.sandbox.clear_faults()

    act(world, desk.Action.RECORD_REFERENCE, world.sandbox.ledger()["flights"][0]["reference"])
    act(world, desk.Action.NOTHING_EXISTS)
    world.run()

    assert (trip["state"], world.statuses("flights")) == ("confirmed", ["ticketed"])
    assert (trip["open_cases"], verdict(trip)) == (0, [])


@pytest.mark.long
def test_each_of_several_changes_is_settled_on_its_own_charge_and_all_of_it_replays(world):
    world.arm("payment.capture", "refuse")
    trip = world.book("refundable", None)
    prices = [at_suppliers(world)]
    for day, pick in (("2027-02-14", min), ("2027-02-13", max)):
        trip.do("change", {"reservation": trip.part("flight")["id"], "return_date": day})
        option = pick(trip["options"], key=lambda option: amount(option["price"]))
        trip.select(option, reason="The meeting moved.").confirm()
        prices.append(at_suppliers(world))
    assert prices[0] > prices[1] < prices[2]
    act(world, desk.Action.RETRY)
    world.run()
    assert (on_the_card(world), trip["open_cases"], verdict(trip)) == (prices[2], 0, [])
    quote = trip["quote"]["digest"]
    assert (trip.cancel()["state"], on_the_card(world), verdict(trip)) == ("cancelled", 0, [])

    events = replayed(world, trip)
    agreed = next(at for at, event in enumerate(events) if event["type"] == "cancellation.agreed")
    before, after = standing_after(events[: agreed + 1]), standing_after(events)
    assert (before["change"], before["quote"]["digest"]) == (None, quote)
    assert before["cancellation"]["consent"]["actor"] == world.people["traveler"].pk
    assert after["cancellation"] is None
    assert sorted(reservation["status"] for reservation in after["reservations"]) == [
        *("refunded", "refunded", "voided")
    ]


@pytest.mark.long
def test_a_change_is_not_paid_for_once_the_airline_has_cancelled_a_flight(world):
    trip = world.booked().quote_change("flight", return_date="2027-02-13")
    world.sandbox.disrupt(trip.part("flight")["reference"], cancelled=True, silent=True)
    world.clock.shift(60)
    trip.confirm()
    assert trip.last_words.startswith("Your trip is not changed. Your ticket no longer stands")
    assert (world.calls("flight.change"), world.statuses("payments")) == ([], ["captured"])
    assert (Case.objects.get().kind, verdict(trip)) == ("mismatch", [])


@pytest.mark.long
def test_the_old_room_of_a_change_is_a_case_if_it_stays_and_none_if_it_has_gone(world):
    trip = world.booked().quote_change("hotel", **LATER)
    [old] = world.sandbox.ledger()["hotels"]
    with world.rewinding():
        cancel_at_the_hotel(world.sandbox, old)
        assert (trip.confirm()["open_cases"], verdict(trip)) == (0, [])

    world.arm("hotel.cancel", "refuse")
    trip.confirm()
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 1)
    assert world.statuses("hotels") == ["booked", "booked"]
    assert "It has not been cancelled." in trip.last_words

    with world.rewinding():  # It is the only room left, so a retry spares it.
        cancel_at_the_hotel(world.sandbox, new := world.sandbox.ledger()["hotels"][1])
        act(world, desk.Action.CHECK_AGAIN)
        act(world, desk.Action.RETRY)
        world.run()
        act(world, desk.Action.ACCEPT)
        world.run()
        assert world.statuses("hotels") == ["booked", "cancelled"]
        assert verdict(trip, accepted=True, rooms_cancelled=[new["reference"]]) == []

    world.clock.move_to("2027-02-09T02:00Z")  # Its terms have ended, which stops nothing else.
    act(world, desk.Action.RETRY)
    world.run()
    trip.cancel(trip.part("flight"))
    assert trip.last_words.startswith("Your trip is now without what you cancelled.")

    assert "saga.decided" in {event["type"] for event in replayed(world, trip)}


@pytest.mark.long
@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_policy_is_checked_again_and_the_trip_stands_while_a_change_awaits_approval(
    world, decision
):
    trip = world.booked()
    Rule.holding(EveryBookingRule(action=Outcome.NEEDS_APPROVAL)).save()
    publish(by=None, note="Approve everything")
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    assert (trip["state"], trip["change"]["awaiting_approval"]) == ("confirmed", True)
    world.wait(hours=3)  # The airline's offer has expired by now, and is found again.
    trip.decide(decision)
    assert day_home(world) == ("2027-02-13" if decision == "approve" else "2027-02-12")
    assert (trip["state"], trip["change"]) == ("confirmed", None)


@pytest.mark.long
def test_words_start_a_change_and_withdraw_it(world):
    trip = world.booked()
    quote = trip["quote"]
    trip.say("Change my return flight to 13 February")
    assert {
        option["details"]["slices"][1]["segments"][0]["departs_at"][:10]
        for option in trip["options"]
    } == {"2027-02-13"}
    trip.say("the first one")
    assert trip["change"]["quoted"]
    trip.say("never mind")
    assert (trip["change"], trip["options"], trip["quote"]) == (None, [], quote)
    trip.say("Change the hotel to 9 to 13 February")
    assert {option["details"]["check_out"] for option in trip["options"]} == {"2027-02-13"}


def test_days_that_make_no_sense_are_refused_by_name(world):
    trip = world.booked()
    flight, room = trip.part("flight")["id"], trip.part("hotel")["id"]
    refusals = {
        "return_before_departure": {"reservation": flight, "return_date": "2027-02-08"},
        "past_date": {"reservation": flight, "depart_date": "2027-01-01"},
        "too_far": {"reservation": flight, "return_date": "9999-12-31"},
        "bad_stay": {"reservation": room, "check_in": "2027-02-09", "check_out": "2027-02-09"},
        "nothing_to_change": {"reservation": flight, **LATER},
        "unknown_reservation": {"reservation": 999_999, **LATER},
    }
    assert [trip.post("change", body).json()["code"] for body in refusals.values()] == [*refusals]
    assert trip["change"] is None
