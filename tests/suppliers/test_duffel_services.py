"""The adapter reads the seat map and the services that Duffel's own client publishes."""

from copy import deepcopy

import httpx
import pytest

from tests.suppliers.scripted import Script, done, duffel
from tests.suppliers.test_examples import flights, published
from travelagent.domain.money import Money


@pytest.fixture
def offer():
    return published("duffel/sdk-examples/offers")["mockOffer"]


@pytest.fixture
def seat_map(offer):
    """The two examples were written apart, and name their passenger differently."""
    offer["passengers"][0]["id"] = "pas_00009hj8USM7Ncg31cAAA"
    return published("duffel/sdk-examples/seat_maps")["mockSeatMap"]


def on_sale(offer, seat_maps):
    return done(duffel(Script({"data": offer}, seat_maps)).list_extras(flights([offer])[0]))


def test_a_seat_is_for_sale_only_with_a_service_and_knows_its_position(offer, seat_map):
    listed = on_sale(offer, {"data": [seat_map]})
    front_row = {seat.seat: seat.position for seat in listed.extras if seat.seat[:-1] == "1"}
    assert front_row == {
        **dict.fromkeys(("1A", "1K"), "window"),
        **dict.fromkeys(("1B", "1E", "1J"), "middle"),
        **dict.fromkeys(("1C", "1D", "1H"), "aisle"),
    }
    assert listed.extras[0].price == Money.of(30, "GBP")
    first, second, *_ = listed.seat_maps[0].rows
    assert (first.sections[1], second.has_exit) == (("1D", "1E", "1F", "1G"), True)


def test_only_checked_bags_in_the_fares_currency_are_sold_even_with_no_seat_map(offer):
    cabin_bag = offer["available_services"][0]
    checked = deepcopy(cabin_bag) | {"id": "ase_checked"}
    checked["metadata"]["type"] = "checked"
    offer["available_services"] += [checked, checked | {"total_currency": "EUR"}]
    no_map = httpx.Response(422, json={"errors": [{"type": "invalid_request_error"}]})
    [bag] = on_sale(offer, no_map).extras
    assert (bag.service, bag.weight_kg, bag.price) == ("ase_checked", 23, Money.of(15, "GBP"))
