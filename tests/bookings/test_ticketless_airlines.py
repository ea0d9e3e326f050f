"""A paid order is a booked flight, whether its ticket number comes late or never."""

import json

import pytest
from django.core import mail

from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import verdict
from tests.reference import reference_file
from tests.suppliers.scripted import Script, done, duffel
from tests.web.pages import Visitor, url_of
from travelagent.suppliers.duffel.orders import Order
from travelagent.suppliers.protocols import Status


@pytest.fixture
def world(small_world):
    return small_world


def book_without_a_number(world, fare="voidable", **options):
    world.arm("flight.ticket", "no_ticket_number", **options)
    return world.book(fare)


def receipt_of(trip):
    return Visitor(trip.world.people["traveler"]).open(f"{url_of(trip)}receipt/").text


@pytest.mark.long
@pytest.mark.parametrize("fare", ["voidable", "instant"])
def test_a_ticketless_flight_is_confirmed_and_charged(world, fare):
    trip = book_without_a_number(world, fare)
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "booked")]
    assert on_the_card(world) == at_suppliers(world) == amount(trip["quote"]["total"])
    told = len(trip["messages"])
    world.wait(days=2)
    assert (len(trip["messages"]), trip["open_cases"], verdict(trip)) == (told, 0, [])


def test_no_page_or_email_speaks_of_a_ticket_that_does_not_exist(world):
    trip = book_without_a_number(world)
    world.send_mail()
    page = Visitor(world.people["traveler"]).open(url_of(trip)).text
    assert "Confirmed, no ticket number" in page
    assert "The airline has given no ticket number" in mail.outbox[-1].body
    for text in (page, mail.outbox[-1].body, receipt_of(trip)):
        assert trip.part("flight")["reference"] in text
        assert not any(
            claim in text for claim in ("is ticketed", "Ticketed", "Ticket ", "ticket ,")
        )


@pytest.mark.parametrize("seconds", [5, 3 * 3600, 3 * 86400])
@pytest.mark.long
def test_a_ticket_number_that_comes_late_is_passed_on(world, seconds):
    trip = book_without_a_number(world, seconds=seconds)
    world.wait(seconds=2 * seconds + 10)
    world.send_mail()
    [number] = world.sandbox.ledger()["flights"][0]["tickets"]
    assert all(number in text for text in (trip.last_words, mail.outbox[-1].body, receipt_of(trip)))
    assert verdict(trip) == []


@pytest.mark.long
def test_a_ticketless_flight_can_be_changed_and_then_cancelled(world):
    trip = book_without_a_number(world)
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    assert trip.last_words.startswith("Your trip is changed")
    assert (trip.cancel()["state"], on_the_card(world), verdict(trip)) == ("cancelled", 0, [])


@pytest.mark.long
def test_a_refunded_ticketless_flight_is_not_mistaken_for_a_released_hold(world):
    trip = book_without_a_number(world, "refundable")
    world.wait(days=3)
    assert "confirmed a full refund" in trip.cancel().last_words
    assert trip.part("flight")["reference"] in receipt_of(trip)


@pytest.mark.long
def test_a_trip_that_was_waiting_for_a_number_at_the_upgrade_finishes(world, monkeypatch):
    read = Order.read

    def read_as_released(order):
        record = read(order).replace(paid_without_ticket=False)
        return record.replace(status=Status.PENDING) if order.paid else record

    world.arm("flight.ticket", "no_ticket_number")
    with monkeypatch.context() as released:
        released.setattr(Order, "read", read_as_released)
        trip = world.ask().choose().confirm()
    assert (trip["state"], trip["open_cases"]) == ("incomplete", 1)
    world.wait(hours=6)
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("confirmed", 0, [])


def test_duffels_recorded_orders_without_documents_are_confirmed():
    """They were recorded before orders had a type, and all were paid at once."""
    recorded = reference_file("suppliers/recorded/duffel-orders-without-tickets.json")
    orders = [order | {"type": "instant"} for order in json.loads(recorded.read_text())["data"]]
    standing = [order for order in orders if not order.get("cancelled_at")]
    records = [done(duffel(Script({"data": order})).retrieve(order["id"])) for order in standing]
    assert {(record.status, record.tickets) for record in records} == {("ticketed", ())}
