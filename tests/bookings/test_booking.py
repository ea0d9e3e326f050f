"""From a request in words to a ticket and a room."""

from decimal import Decimal

import pytest
from django.core import mail
from django_fsm import TransitionNotAllowed

from audit.models import Event
from bookings.models import Booking, Consent
from bookings.saga import runner
from tests.proofs.orders import verdict


def test_a_traveler_ends_up_with_a_ticket_a_room_and_one_charge(world):
    trip = world.ask().choose()
    total = trip["quote"]["total"]["amount"]
    trip.confirm()

    ledger = world.sandbox.ledger()
    assert trip["state"] == "confirmed"
    assert [
        (reservation["kind"], reservation["status"], reservation["reference"])
        for reservation in trip["reservations"]
    ] == [
        ("flight", "ticketed", ledger["flights"][0]["reference"]),
        ("hotel", "booked", ledger["hotels"][0]["reference"]),
    ]
    assert [(payment["status"], payment["amount"]) for payment in ledger["payments"]] == [
        ("captured", total)
    ]
    assert verdict(trip) == []


def test_a_clean_booking_makes_exactly_one_billed_flight_search(world):
    trip = world.ask().choose().confirm()
    assert world.calls("flight.search") == ["flight.search"]
    assert trip["search_spend"] == {
        "flight_searches": 1,
        "hotel_searches": 1,
        "cost": {"amount": "3.25", "currency": "USD"},
    }


@pytest.mark.parametrize(
    ("text", "held", "directions"),
    [
        ("One way from Chicago to Boston on 9 February", [("flight", "ticketed")], 1),
        ("Chicago to Boston, 9 to 12 February, flight only", [("flight", "ticketed")], 2),
        ("A hotel in Boston from 9 to 12 February", [("hotel", "booked")], 0),
    ],
)
def test_part_of_a_trip_can_be_booked_alone(world, text, held, directions):
    trip = world.ask(text)
    assert len(trip["options"][0]["details"].get("slices", [])) == directions
    assert trip.choose().confirm().reservations == held


def test_a_company_that_pays_from_its_balance_skips_the_card(small_world, settings):
    settings.CHARGE_CARD = False
    trip = small_world.ask().choose().confirm()
    assert trip["state"] == "confirmed"
    assert small_world.statuses("payments") == []
    assert "card" not in trip.last_words


def test_london_is_asked_about_and_the_home_city_is_not(world):
    trip = world.ask("Chicago to London, 9 to 12 February")
    assert "Which airport?" in trip.last_words
    assert trip.buttons[0].startswith("Any")
    assert world.calls("flight.search") == []

    trip.say(trip.buttons[0])
    assert trip["state"] == "offered"
    assert trip["request"]["origin"]["airports"] == ["ORD"]


def test_what_is_missing_is_asked_for(small_world):
    trip = small_world.ask("I need a flight to San Francisco")
    assert (trip["state"], trip["options"]) == ("collecting", [])
    assert trip.say("9 February")["state"] == "offered"


def test_the_ai_notice_opens_every_conversation(small_world):
    first = small_world.ask(wait=False)["messages"][0]
    assert first["speaker"] == "agent"
    assert "AI system" in first["text"]
    assert "Sample Company" in first["text"]


def test_no_supplier_is_called_while_a_request_is_being_answered(small_world):
    trip = small_world.ask(wait=False)
    assert trip["busy"]
    assert small_world.sandbox.ledger()["calls"] == []
    small_world.run()
    calls = len(small_world.sandbox.ledger()["calls"])
    assert trip.choose().confirm(wait=False)["busy"]
    assert len(small_world.sandbox.ledger()["calls"]) == calls


def test_a_traveler_who_returns_days_later_books_the_same_trip_at_the_same_price(small_world):
    trip = small_world.ask().choose()
    before = trip.read()
    small_world.wait(days=3)
    assert trip.read() == before

    trip.confirm()
    assert trip["state"] == "confirmed"
    charged = small_world.sandbox.ledger()["payments"][0]["amount"]
    assert Decimal(charged) <= Decimal(before["quote"]["total"]["amount"])


def test_the_confirmation_is_e_mailed_with_the_ai_notice(small_world):
    trip = small_world.ask().choose().confirm()
    small_world.send_mail()
    small_world.send_mail()
    (email,) = mail.outbox
    assert email.to == ["traveler@example.com"]
    assert email.body.startswith("You are talking to an AI system")
    assert trip["reservations"][0]["reference"] in email.body


def test_every_node_write_and_message_is_audited(small_world):
    trip = small_world.ask().choose(prepaid=True)
    small_world.arm("hotel.book", "refuse")
    trip.confirm()

    events = list(Event.objects.filter(chain__name=trip.row.chain))
    nodes = "route collect search verify_gate policy_gate summarize select gatekeeper price_check"
    assert {f"node.{node}" for node in [*nodes.split(), "handle_error", "reply"]} <= {
        event.type for event in events
    }
    assert [
        (event.payload["operation"], event.payload["compensation"], event.payload["undone_by"])
        for event in events
        if event.type == "write.intended"
    ] == [
        ("payment.authorize", False, "payment.release"),
        ("flight.hold", False, "flight.cancel"),
        ("flight.ticket", False, "flight.cancel"),
        ("hotel.book", False, "hotel.cancel"),
        ("flight.cancel", True, None),
        ("payment.release", True, None),
    ]
    said = [event.payload["text"] for event in events if event.type.startswith("message.")]
    assert said == [message["text"] for message in trip["messages"]]
    collected = next(event for event in events if event.type == "node.collect")
    assert collected.payload["reader"]["name"] == "built-in parser"


class TestTheStateMachine:
    def test_the_state_cannot_be_assigned(self, small_world):
        with pytest.raises(AttributeError):
            small_world.ask().row.state = "confirmed"

    def test_nothing_is_booked_without_a_selection(self, small_world):
        with pytest.raises(TransitionNotAllowed):
            small_world.ask().row.book()

    def test_nothing_is_booked_without_consent(self, small_world):
        with pytest.raises(TransitionNotAllowed):
            small_world.ask().choose().row.book()

    def test_nothing_is_booked_without_an_approval_that_it_needs(self, world):
        booking = world.ask("JFK to LHR, 9 to 12 February").choose().row
        Consent.objects.create(quote=booking.quote, given_by=booking.traveler)
        with pytest.raises(TransitionNotAllowed):
            runner.start(booking)

    def test_nothing_is_confirmed_that_the_suppliers_do_not_hold(self, small_world):
        with pytest.raises(TransitionNotAllowed):
            small_world.ask().choose().confirm(wait=False).row.confirm()

    @pytest.mark.parametrize("repriced", [True, False])
    def test_nothing_is_confirmed_that_was_not_repriced(self, small_world, repriced):
        trip = small_world.ask().choose().confirm()
        Booking.objects.update(state="booking")
        if repriced:
            trip.row.confirm()
            return
        trip.row.reservations.update(priced_at=None)
        with pytest.raises(TransitionNotAllowed):
            trip.row.confirm()

    def test_a_quote_cannot_be_changed(self, small_world):
        with pytest.raises(TypeError):
            small_world.ask().choose().row.quote.save()
