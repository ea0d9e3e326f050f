"""Seats and bags at the sandbox's Duffel."""

from datetime import timedelta
from decimal import Decimal

import pytest

from tests.sandbox.clients import Duffel, data, payment, refusal
from tests.sandbox.specs import checking_hooks
from travelagent.sandbox import Sandbox


@pytest.fixture
def sandbox():
    return Sandbox(compact=True)


def seats_of(duffel, offer, flight=0):
    """The service of each seat that is for sale, by the seat's number."""
    seat_map = data(duffel.get("/seat_maps", params={"offer_id": offer["id"]}))[flight]
    rows = (row for cabin in seat_map["cabins"] for row in cabin["rows"])
    elements = (element for row in rows for part in row["sections"] for element in part["elements"])
    return {
        element["designator"]: element["available_services"][0]
        for element in elements
        if element.get("available_services")
    }


def bags_of(duffel, offer):
    params = {"return_available_services": "true"}
    return data(duffel.get(f"/offers/{offer['id']}", params=params))["available_services"]


def wanted(*services):
    return [{"id": service["id"], "quantity": 1} for service in services]


def buy(duffel, offer, *services, **body):
    total = sum(Decimal(priced["total_amount"]) for priced in (offer, *services))
    paying = [payment(offer | {"total_amount": str(total)})]
    return duffel.order(offer, {}, **{"payments": paying, "services": wanted(*services), **body})


def test_services_are_priced_with_the_offer_and_bought_with_the_order(sandbox):
    duffel = Duffel(sandbox, event_hooks=checking_hooks("duffel"))
    offer = duffel.offer()
    (number, seat), bag = seats_of(duffel, offer).popitem(), bags_of(duffel, offer)[0]
    priced = data(
        duffel.create(f"/offers/{offer['id']}/actions/price", intended_services=wanted(seat, bag))
    )
    order = data(buy(duffel, offer, seat, bag))

    assert order["total_amount"] == priced["total_amount"] != offer["total_amount"]
    assert [service["type"] for service in order["services"]] == ["seat", "baggage"]
    [entry] = sandbox.ledger()["flights"]
    assert entry["amount"] == order["total_amount"]
    assert entry["extras"] == [
        {"kind": "seat", "name": f"Seat {number} on {entry['flights'][0].split()[0]} ORD–SFO"},
        {"kind": "bag", "name": "Checked bag of up to 23 kg ORD–SFO"},
    ]


def test_an_order_is_refused_for_services_that_duffel_would_not_take(sandbox, duffel):
    offer, other = duffel.offer(), duffel.offer(brand="Economy Flex")
    seat, second_seat, *_ = seats_of(duffel, offer).values()
    bag = bags_of(duffel, offer)[0]

    on_hold = duffel.order(offer, {}, type="hold", services=wanted(seat))
    assert refusal(on_hold) == (422, "services_not_allowed_for_order_type")
    unpaid = buy(duffel, offer, seat, payments=[payment(offer)])
    assert refusal(unpaid) == (422, "payment_amount_does_not_match_order_amount")
    for invalid in (
        buy(duffel, offer, seat, second_seat),
        buy(duffel, offer, bag, bag),
        buy(duffel, offer, bags_of(duffel, other)[0]),
        buy(duffel, offer, services=[{"id": bag["id"], "quantity": bag["maximum_quantity"] + 1}]),
    ):
        assert refusal(invalid) == (422, "validation_format")
    assert sandbox.ledger()["flights"] == []


def test_a_seat_is_off_sale_while_an_order_has_it(duffel):
    first, second = duffel.offer(), duffel.offer()
    number, seat = seats_of(duffel, first).popitem()
    same_seat = seats_of(duffel, second)[number]
    order = data(buy(duffel, first, seat))

    assert number not in seats_of(duffel, second)
    assert refusal(buy(duffel, second, same_seat)) == (422, "ancillary_service_not_available")
    data(duffel.cancel(order))
    data(buy(duffel, second, same_seat))


def test_a_fault_gives_a_seat_to_someone_else(sandbox, duffel):
    offer = duffel.offer()
    number, seat = seats_of(duffel, offer).popitem()
    sandbox.arm("flight.ticket", "seat_gone")
    assert refusal(buy(duffel, offer, seat)) == (422, "ancillary_service_not_available")
    assert number not in seats_of(duffel, offer)


@pytest.mark.parametrize(("days", "kept"), [(0, "0.00"), (5, "35.00")])
def test_only_a_void_refunds_services(sandbox, duffel, clock, days, kept):
    offer = duffel.offer(brand="Economy Flex")
    order = data(buy(duffel, offer, bags_of(duffel, offer)[0]))
    clock.shift(timedelta(days=days))
    data(duffel.cancel(order))
    assert sandbox.ledger()["flights"][0]["penalty"] == kept


def test_a_basic_fare_has_bags_for_sale_and_no_seat_map(duffel):
    offer = duffel.offer(brand="Basic Economy")
    assert data(duffel.get("/seat_maps", params={"offer_id": offer["id"]})) == []
    assert len(bags_of(duffel, offer)) == len(offer["slices"])
