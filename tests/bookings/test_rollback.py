"""A failed booking is undone, and the traveler is told exactly what happened."""

from decimal import Decimal

import pytest

from tests.proofs.orders import ORDERS, quoted_trip, verdict

WRITES = ("flight.hold", "flight.ticket", "hotel.book", "flight.cancel", "hotel.cancel")


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def trip(world):
    """Quoted, with a prepaid hotel, which is bought after the ticket."""
    quoted = world.quoted(prepaid=True)
    yield quoted
    assert verdict(quoted) == []


def test_when_the_hotel_fails_the_ticket_is_voided_and_nothing_is_charged(world, trip):
    world.arm("hotel.book", "refuse")
    trip.confirm()

    assert (trip["state"], trip["open_cases"]) == ("rolled_back", 0)
    assert world.statuses("flights") == ["voided"]
    assert world.statuses("hotels") == []
    assert world.statuses("payments") == ["released"]
    assert "was voided" in trip.last_words
    assert "Nothing was charged." in trip.last_words


def test_an_alternative_can_be_booked_and_the_failed_offer_is_not_among_them(world, trip):
    def rates():
        return {
            (option["name"], option["refundable"])
            for option in trip["options"]
            if option["kind"] == "hotel"
        }

    failed = (trip.option("hotel", refundable=False)["name"], False)
    world.arm("hotel.book", "refuse")
    trip.confirm()
    assert failed not in rates()
    assert world.calls("flight.search") == ["flight.search"]
    trip.say("Chicago to San Francisco, 9 to 12 February, with a hotel")
    assert failed not in rates()

    trip.choose().confirm()
    assert trip["state"] == "confirmed"
    assert world.statuses("flights") == ["voided", "ticketed"]
    assert world.statuses("payments") == ["released", "captured"]


def test_what_was_bought_is_undone_in_reverse(world):
    trip = world.quoted()
    world.arm("flight.ticket", "refuse")
    trip.confirm()
    assert world.calls("hotel.cancel", "flight.cancel", "payment.release") == [
        "hotel.cancel",
        "flight.cancel",
        "payment.release",
    ]
    assert (trip["state"], verdict(trip)) == ("rolled_back", [])


def test_a_void_that_fails_is_never_reported_as_a_rollback(world, trip):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    trip.confirm()

    assert (trip["state"], trip["open_cases"]) == ("incomplete", 1)
    assert trip.reservations == [("flight", "ticketed")]
    assert "voided" not in trip.last_words
    assert "Nothing was charged" not in trip.last_words
    assert (
        "Demo Travel Manager at the travel desk has been asked to take this up" in trip.last_words
    )


def test_an_incomplete_trip_is_completed_by_buying_only_what_is_missing(world, trip):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    trip.confirm()
    assert {option["kind"] for option in trip["options"]} == {"hotel"}

    trip.choose().confirm()
    ledger = world.sandbox.ledger()
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)
    assert [(payment["status"], payment["amount"]) for payment in ledger["payments"]] == [
        ("captured", ledger["flights"][0]["amount"]),
        ("captured", ledger["hotels"][0]["amount"]),
    ]


@pytest.mark.long
@pytest.mark.parametrize("operation", ["hotel.price", "hotel.book"])
def test_a_price_rise_while_completing_a_trip_asks_again_and_keeps_the_ticket(
    world, trip, operation
):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    old = trip.confirm().choose()["quote"]
    world.arm(operation, "price_up")
    trip.confirm()
    assert (trip["state"], verdict(trip)) == ("quoted", [])
    assert float(trip["quote"]["total"]["amount"]) > float(old["total"]["amount"])
    trip.confirm()
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("confirmed", 0, [])
    assert world.statuses("flights") == ["ticketed"]
    assert "In all, that is $" in trip.last_words


@pytest.mark.parametrize(("answer", "state"), [("confirm", "confirmed"), ("cancel", "incomplete")])
def test_a_fare_that_rises_after_a_prepaid_room_is_put_to_the_traveler(world, answer, state):
    trip = world.offered()
    trip.select(trip.option("flight", holdable=False), trip.option("hotel", refundable=False))
    world.arm("flight.ticket", "price_up")
    trip.confirm()
    assert (trip["state"], verdict(trip)) == ("quoted", [])
    assert "now costs" in trip.last_words
    trip.confirm() if answer == "confirm" else trip.say("cancel")
    assert (trip["state"], world.statuses("hotels"), verdict(trip)) == (state, ["booked"], [])


@pytest.mark.parametrize(
    "operation", ["flight.price", "hotel.price", "flight.hold", "flight.ticket", "hotel.book"]
)
def test_a_price_rise_stops_the_booking_and_asks_again(world, trip, operation):
    old = trip["quote"]
    world.arm(operation, "price_up")
    trip.confirm()

    new = trip["quote"]
    assert trip["state"] == "quoted"
    assert Decimal(new["total"]["amount"]) > Decimal(old["total"]["amount"])
    assert "now costs" in trip.last_words
    assert set(world.statuses("flights") + world.statuses("payments")) <= {
        "cancelled",
        "voided",
        "released",
    }
    assert trip.post("confirmation", {"quote": old["digest"]}).status_code == 409

    trip.confirm()
    assert trip["state"] == "confirmed"
    assert world.sandbox.ledger()["payments"][-1]["amount"] == new["total"]["amount"]


@pytest.mark.long
def test_a_price_that_rises_out_of_policy_is_not_put_to_the_traveler(world, trip):
    for _ in range(20):
        world.arm("hotel.price", "price_up")
        if trip.confirm()["state"] != "quoted":
            break
    assert trip["state"] == "offered"
    assert "above the $350 cap" in trip.last_words


@pytest.mark.parametrize("operation", ["flight.price", "hotel.price"])
def test_an_offer_that_is_gone_before_any_write_leads_back_to_the_options(world, trip, operation):
    world.arm(operation, "refuse")
    trip.confirm()
    assert (trip["state"], trip["quote"]) == ("offered", None)
    assert world.statuses("payments") == []


@pytest.mark.parametrize("operation", ["flight.hold", "flight.ticket", "hotel.book"])
def test_a_lost_reply_is_looked_up_and_never_sent_again(world, trip, operation):
    world.arm(operation, "lost_reply")
    trip.confirm(wait=False)
    world.work()
    assert trip["busy"]
    assert "checking" in dict(trip.reservations).values()

    world.run()
    assert trip["state"] == "confirmed"
    assert world.calls(operation) == [operation]


def test_a_lost_authorisation_is_resent_under_its_own_key(world, trip):
    world.arm("payment.authorize", "lost_reply")
    trip.confirm()
    assert len(world.calls("payment.authorize")) == 2
    assert world.statuses("payments") == ["captured"]


@pytest.mark.parametrize("fault", ["lost_reply", "error", "rate_limit"])
def test_a_void_that_stumbles_is_seen_through(world, trip, fault):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", fault)
    trip.confirm()
    assert (trip["state"], trip["open_cases"]) == ("rolled_back", 0)


def test_a_declined_card_books_nothing(world, trip):
    world.arm("payment.authorize", "refuse")
    trip.confirm()
    assert (trip["state"], world.calls(*WRITES)) == ("rolled_back", [])
    assert "card was declined" in trip.last_words


def test_a_failed_capture_opens_a_case_and_never_a_rollback(world, trip):
    world.arm("payment.capture", "refuse")
    trip.confirm()
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 1)
    assert "card was charged" not in trip.last_words


def test_a_price_rise_on_a_fare_that_then_vanishes_ends_in_a_plain_rollback(world, trip):
    world.arm("flight.ticket", "price_up")
    world.arm("flight.search", "no_results", 100)
    assert trip.confirm()["state"] == "rolled_back"
    assert len(world.calls("flight.search")) == 2


@pytest.mark.long
def test_a_prepaid_room_that_must_go_first_is_disclosed_and_never_leads_to_two_orders(world):
    trip = quoted_trip(world, ORDERS[4])
    assert any("the room is booked first" in term for term in trip["quote"]["terms"])
    world.arm("flight.ticket", "error")
    trip.confirm()
    assert (trip["state"], len(world.calls("flight.ticket"))) == ("incomplete", 1)
    assert (trip.choose().confirm()["state"], verdict(trip)) == ("confirmed", [])
