"""The flight inventory that the demo has, as the Duffel adapter reads it."""

import json
import sqlite3
from collections import defaultdict
from datetime import timedelta
from functools import cache
from itertools import pairwise, product

import pytest

from tests.suppliers.scripted import done, duffel, flight_query, in_days, write
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, SeatChoice
from travelagent.sandbox import LoopbackTransport, Sandbox, Size
from travelagent.suppliers.protocols import FlightQuery, Leg, Operation


def dollars(amount):
    return Money.of(amount, "USD")


def round_trip(origin, destination, ahead=28):
    out = Leg(origin=origin, destination=destination, day=in_days(ahead))
    home = Leg(origin=destination, destination=origin, day=in_days(ahead + 3))
    return FlightQuery(legs=(out, home))


def search(query, size=Size.REAL, **options):
    return done(duffel(LoopbackTransport(Sandbox(size=size, **options))).search(query))


@cache
def busy_route():
    return search(round_trip("ORD", "SFO"))


def test_a_busy_route_has_hundreds_of_offers_and_no_two_alike():
    assert 600 <= len(busy_route()) < 700
    assert len({offer.identity for offer in busy_route()}) == len(busy_route())


def test_each_airlines_ways_out_and_home_combine_freely_at_three_fares():
    fares = defaultdict(lambda: defaultdict(set))
    for offer in busy_route():
        out, home = offer.slices
        fares[offer.airline][out.schedule, home.schedule].add(out.fare_family)
    for airline in ("UA", "AA", "AS", "DL"):
        outs, homes = map(set, zip(*fares[airline], strict=True))
        assert set(fares[airline]) == set(product(outs, homes))
        assert all(
            brands >= {"Basic Economy", "Main Cabin", "Economy Flex"}
            for brands in fares[airline].values()
        )
    assert len(fares["UA"]) >= 8 * 8


@pytest.mark.parametrize(
    ("brand", "bags", "change_fee", "refundable", "seat"),
    [
        ("Basic Economy", 0, None, False, SeatChoice.NOT_OFFERED),
        ("Main Cabin", 1, dollars(50), False, SeatChoice.OFFERED),
        ("Economy Flex", 2, dollars(0), True, SeatChoice.OFFERED),
    ],
)
def test_the_fares_differ_in_what_they_include(brand, bags, change_fee, refundable, seat):
    terms = {
        (offer.checked_bags, offer.change_fee, offer.refundable, offer.seat_choice)
        for offer in busy_route()
        if offer.slices[0].fare_family == brand
    }
    assert terms == {(bags, change_fee, refundable, seat)}


def test_it_has_layovers_overnight_waits_stops_on_the_way_and_codeshares():
    ways = {offer.slices[0].schedule: offer.slices[0] for offer in busy_route()}.values()
    changes = [change for way in ways for change in pairwise(way.segments)]
    waits = [onward.departs_at - inbound.arrives_at for inbound, onward in changes]
    assert timedelta(hours=1) <= min(waits) < timedelta(hours=3) < timedelta(hours=4) <= max(waits)
    through = next(way for way in ways if way.first.stops_on_the_way)
    assert (len(through.segments), through.stops) == (1, 1)
    assert through.first.stops_on_the_way[0].airport == "DEN"
    codeshare = next(way.first for way in ways if way.first.operating_carrier_name)
    assert (codeshare.carrier, codeshare.operating_carrier_name) == ("AA", "Alaska Airlines")
    assert any(way.first.carrier == "AS" and way.first.is_same_flight(codeshare) for way in ways)


@pytest.mark.parametrize("ahead", [1, pytest.param(200, marks=pytest.mark.long)])
def test_the_demos_routes_keep_their_prices(ahead):
    def holdable(origin, destination):
        offers = search(round_trip(origin, destination, ahead + 1), seed=ahead)
        return [offer for offer in offers if offer.holdable]

    cheapest = holdable("ORD", "SFO")[0]
    assert dollars(300) <= cheapest.price <= dollars(500)
    assert cheapest.slices[0].fare_family == "Main Cabin"
    assert dollars(1000) < holdable("JFK", "LHR")[0].price < dollars(1080)


def test_a_search_for_a_cabin_has_it_on_every_itinerary():
    offers = search(flight_query().replace(cabin=Cabin.BUSINESS, nonstop=True))
    assert len(offers) > 100
    assert {segment.cabin for offer in offers for segment in offer.segments} == {Cabin.BUSINESS}


@pytest.mark.long
def test_the_huge_size_has_three_thousand_offers_and_the_adapter_keeps_them_all():
    assert 3000 <= len(search(round_trip("ORD", "SFO"), Size.HUGE)) < 3100


def test_an_offer_from_before_there_were_sizes_still_buys_the_same_flights(tmp_path):
    path = tmp_path / "sandbox.sqlite3"
    offer = search(round_trip("ORD", "SFO"), Size.SMALL, path=path)[-1]
    with sqlite3.connect(path) as records:
        [(position, body)] = records.execute(
            "SELECT position, body FROM rows WHERE kind = 'flight search'"
        )
        older = {name: value for name, value in json.loads(body).items() if name != "size"}
        records.execute(
            "UPDATE rows SET body = ? WHERE position = ?", (json.dumps(older), position)
        )
    records.close()
    adapter = duffel(LoopbackTransport(Sandbox(path, size=Size.REAL)))
    record = done(adapter.send(write(Operation.TICKET, offer.price, offer=offer)))
    assert record.itinerary == offer.slices
