"""A fare that falls after it was paid is not money back, unless the supplier shows that it is."""

from dataclasses import replace
from decimal import Decimal

import pytest

from bookings.models import Case
from bookings.services import desk
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.amendments import FLIGHT_AT, Confirmed
from tests.proofs.orders import verdict
from tests.sandbox.clients import Duffel, data
from tests.web.pages import Visitor, url_of
from tests.world import open_world
from travelagent.domain.money import Money

FALL = Decimal("100.00")


@pytest.fixture
def trip(db, supplier):
    with open_world(compact=True, **FLIGHT_AT[supplier].settings) as world:
        yield Confirmed(FLIGHT_AT[supplier]).quote(world)


def exchange_at_a_terminal(trip):
    trip.world.sandbox.disrupt(trip.part("flight")["reference"], fare_falls_by=FALL)


@pytest.mark.parametrize("supplier", FLIGHT_AT)
def test_a_lower_fare_is_reported_and_not_refunded(trip):
    world, paid = trip.world, on_the_card(trip.world)
    exchange_at_a_terminal(trip)
    world.wait(days=3)
    assert (trip["state"], on_the_card(world), world.calls("payment.refund")) == (
        "confirmed",
        paid,
        [],
    )
    assert "Its price fell by $100.00" in trip.last_words
    assert "$100.00 lower" in Case.objects.get(closed_at=None).summary
    receipt = Visitor(world.people["traveler"]).open(f"{url_of(trip)}receipt/").text
    assert f"Fare ${paid}" in receipt.replace("Fare$", "Fare $")
    assert verdict(trip) == []


@pytest.mark.parametrize("supplier", ["duffel", "sabre", "travelport"])
@pytest.mark.parametrize("hours_until_cancelled", [0, 25], ids=["unread", "read"])
@pytest.mark.long
def test_cancelling_does_not_refund_a_forfeited_balance(trip, hours_until_cancelled):
    world, paid = trip.world, on_the_card(trip.world)
    exchange_at_a_terminal(trip)
    world.wait(hours=hours_until_cancelled)
    quote = trip.quote_cancellation()
    assert (amount(quote["refund"]), amount(quote["penalty"])) == (paid - FALL, FALL)
    assert (trip.cancel()["state"], on_the_card(world)) == ("cancelled", FALL)
    assert (Case.objects.count(), verdict(trip)) == (1, [])


@pytest.mark.parametrize("supplier", ["duffel"])
@pytest.mark.long
def test_a_forfeited_balance_stays_lost_through_a_change(trip):
    exchange_at_a_terminal(trip)
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    assert trip.last_words.startswith("Your trip is changed")
    assert (trip.cancel()["state"], on_the_card(trip.world)) == ("cancelled", FALL)
    assert (Case.objects.count(), verdict(trip)) == (1, [])


@pytest.mark.parametrize("supplier", ["duffel"])
@pytest.mark.long
def test_a_fare_that_falls_just_before_a_change_is_made_is_reported(trip):
    quoted = trip.quote_change("flight", return_date="2027-02-13")
    exchange_at_a_terminal(trip)
    quoted.confirm()
    assert "Its price fell by $100.00" in trip.last_words
    assert amount(trip.quote_cancellation()["penalty"]) == FALL
    assert (Case.objects.count(), verdict(trip)) == (1, [])


@pytest.mark.long
def test_a_difference_that_duffel_shows_as_paid_back_reaches_the_card(small_world):
    world = small_world
    trip, paid = world.book("refundable", None), on_the_card(world)
    dashboard = Duffel(world.sandbox)
    order = data(dashboard.get(f"/orders/{world.sandbox.ledger()['flights'][0]['id']}"))
    leg = {"origin": "SFO", "destination": "ORD", "cabin_class": "economy"}
    offers = [
        offer
        for day in range(13, 20)
        for offer in data(
            dashboard.create(
                "/order_change_requests",
                order_id=order["id"],
                slices={
                    "remove": [{"slice_id": order["slices"][1]["id"]}],
                    "add": [leg | {"departure_date": f"2027-02-{day}"}],
                },
            )
        )["order_change_offers"]
    ]
    cheapest = min(offers, key=lambda offer: Decimal(offer["change_total_amount"]))
    change = data(dashboard.create("/order_changes", selected_order_change_offer=cheapest["id"]))
    data(dashboard.create(f"/order_changes/{change['id']}/actions/confirm"))
    world.wait(days=2)
    assert on_the_card(world) == at_suppliers(world) < paid
    assert trip["open_cases"] == 0


@pytest.mark.long
def test_a_ticket_refunded_at_a_terminal_returns_only_its_refund_though_its_seats_stay(db):
    order = replace(FLIGHT_AT["sabre"], fare="refundable")
    with open_world(compact=True, **order.settings) as world:
        trip, sandbox = Confirmed(order).quote(world), world.sandbox
        with sandbox._store.transaction():
            [pnr] = sandbox._gds.pnrs.all()
            back = pnr.price - Money.of(FALL, "USD")
            sandbox._gds.pnrs.update(pnr, ticket_status="refunded", refunded=back)
        world.wait(days=2)
        case, manager = Case.objects.get(), world.people["travel_manager"]
        desk.act(case.pk, desk.Action.ACCEPT, by=manager, text="Refunded at the airport.")
        world.run()
        assert (trip.reservations, on_the_card(world)) == ([("flight", "held")], FALL)
