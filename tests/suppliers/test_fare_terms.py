"""Every flight adapter reads the same fare's terms, stops and operators from its own format."""

import json
from functools import cache

import pytest

from bookings.core.products import PRODUCTS
from tests.suppliers import scripted
from tests.suppliers.payloads import FLIGHT
from tests.suppliers.scripted import done, flight_query, usd
from travelagent.domain.offers import SeatChoice
from travelagent.sandbox import LoopbackTransport, Sandbox, Size
from travelagent.suppliers.amadeus.offers import read_offer
from travelagent.suppliers.outcomes import CutShort

GDS = ["sabre", "amadeus", "travelport"]


def search(supplier, query):
    adapter = getattr(scripted, supplier)(LoopbackTransport(Sandbox(size=Size.REAL)))
    return adapter, done(adapter.search(query))


@cache
def one_way(supplier):
    return search(supplier, flight_query(legs=flight_query().legs[:1], adults=2))


def described(offer):
    flights = tuple(
        (segment.flight, segment.stops_on_the_way, segment.operating_carrier_name)
        for segment in offer.segments
    )
    return flights, offer.price, offer.checked_bags, offer.change_fee, offer.refund_stated


@pytest.mark.parametrize("supplier", GDS)
def test_a_gds_says_of_each_fare_what_duffel_does(supplier):
    adapter, offers = one_way(supplier)
    holdable = [offer for offer in one_way("duffel")[1] if offer.holdable]
    assert set(map(described, offers)) == set(map(described, holdable))
    assert (offers[0].checked_bags, offers[0].change_fee) == (1, usd(100))
    through = next(offer for offer in offers if offer.segments[0].stops_on_the_way)
    codeshare = next(offer for offer in offers if offer.segments[0].operating_carrier_name)
    for offer in (through, codeshare):
        assert described(done(adapter.price(offer))) == described(offer)


def test_travelport_says_whether_choosing_a_seat_is_paid_for():
    choices = {offer.slices[0].fare_family: offer.seat_choice for offer in one_way("travelport")[1]}
    assert (choices["Main Cabin"], choices["Economy Flex"]) == (SeatChoice.PAID, SeatChoice.FREE)


@pytest.mark.parametrize(("chargeable", "choice"), [([True], "paid"), ([True, False], "free")])
def test_amadeus_states_a_seat_by_amenities_and_a_bag_by_weight(chargeable, choice):
    raw = json.loads(json.dumps(one_way("amadeus")[1][0].payload["offer"]))
    seats = [{"amenityType": "PRE_RESERVED_SEAT", "isChargeable": paid} for paid in chargeable]
    for traveler in raw["travelerPricings"]:
        for fare in traveler["fareDetailsBySegment"]:
            fare |= {"amenities": seats, "includedCheckedBags": {"weight": 30, "weightUnit": "KG"}}
    del raw["fareRules"]
    offer = read_offer(raw, holdable=True)
    assert (offer.seat_choice, offer.checked_bags, offer.carry_on_bags) == (choice, 1, None)
    assert (offer.refund_stated, offer.change_stated) == (False, False)


@pytest.mark.parametrize("supplier", ["sabre", "amadeus"])
def test_a_reply_that_reaches_the_suppliers_own_limit_is_marked(supplier):
    assert not isinstance(one_way(supplier)[1], CutShort)
    _, offers = search(supplier, flight_query())
    assert isinstance(offers, CutShort)
    assert len(offers) >= 250


def test_a_quote_does_not_call_a_fare_unrefundable_if_the_airline_did_not_say():
    flights = PRODUCTS[FLIGHT.kind]
    assert "does not say whether the fare is refundable" in flights.terms(FLIGHT)[0]
    stated = FLIGHT.replace(refund_stated=True)
    assert flights.terms(stated) == ["The fare is not refundable."]
    assert not list(flights.term_changes(stated, FLIGHT, FLIGHT.starts_at, FLIGHT.starts_at))
