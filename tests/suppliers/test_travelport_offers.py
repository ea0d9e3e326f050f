"""Travelport lists legs, and the adapter has to make journeys of them."""

import json
from datetime import date, timedelta

import httpx
import pytest

from tests.suppliers.scripted import Script, done, flight_query, travelport, usd, verdict
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.suppliers.outcomes import CutShort, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Leg

TOKEN = {"access_token": "token", "expires_in": 86400}
OUT = Leg(origin="ORD", destination="SFO", day=date(2027, 11, 4))
BACK = Leg(origin="SFO", destination="ORD", day=date(2027, 11, 7))


def cancel(*penalties, kind="CancelPermitted", when="Anytime", per="PerTicket"):
    return {"@type": kind, "penaltyTypes": [when], "PenaltyAppliesTo": per, "Penalty": penalties}


def fee(value, **code):
    return {"Amount": {"value": value, **code}}


def fare(leg, number, codes, total, *, cancels=(), day=None, times=("08:00", "15:00"), hours=None):
    route = (OUT, BACK)[leg - 1]
    ends = [
        {"location": place, "date": str(day or route.day), "time": f"{time}:00"}
        for place, time in zip((route.origin, route.destination), times, strict=True)
    ]
    flight = {"carrier": "UA", "number": str(number), "Departure": ends[0], "Arrival": ends[1]}
    return leg, flight | {"duration": hours and f"PT{hours}H"}, codes.split(), total, cancels


def search(*fares, legs=(OUT, BACK), adults=1):
    offerings, flights, products, terms = [], [], [], []
    for key, (leg, flight, codes, total, cancels) in enumerate(fares):
        flights.append(flight | {"id": f"s{key}"})
        segments = [{"sequence": 1, "Flight": {"FlightRef": f"s{key}"}}]
        products.append({"id": f"p{key}", "FlightSegment": segments})
        terms.append({"id": f"T{key}", "Penalties": [{"Cancel": cancels}]})
        listed = {
            "Product": [{"productRef": f"p{key}"}],
            "TermsAndConditions": {"termsAndConditionsRef": f"T{key}"},
            "CombinabilityCode": codes,
            "BestCombinablePrice": {"CurrencyCode": {"value": "USD"}, "TotalPrice": total},
        }
        options = [{"ProductBrandOffering": [listed]}]
        offerings.append({"id": f"o{key}", "sequence": leg, "ProductBrandOptions": options})
    catalog = {"Identifier": {"value": "c"}, "CatalogProductOffering": offerings}
    lists = [{"Flight": flights}, {"Product": products}, {"TermsAndConditions": terms}]
    body = {"CatalogProductOfferings": catalog, "ReferenceList": lists}
    script = Script(TOKEN, {"CatalogProductOfferingsResponse": body})
    return travelport(script).search(flight_query(legs=legs, adults=adults))


def journeys(outcome):
    return [
        (" ".join(segment.number for segment in offer.segments), offer.price)
        for offer in done(outcome)
    ]


def test_only_legs_that_share_a_code_are_offered_and_the_price_is_not_doubled():
    outcome = search(
        fare(1, 1, "j1 j3", 300.1),
        fare(1, 2, "j2", 250),
        fare(1, 3, "j9", 90),
        fare(2, 11, "j1 j3", 300.1),
        fare(2, 12, "j3", 300.1),
        fare(2, 13, "j2", 250),
    )
    assert journeys(outcome) == [
        ("2 13", usd(250)),
        ("1 11", usd("300.10")),
        ("1 12", usd("300.10")),
    ]


def test_legs_that_disagree_on_the_total_or_overlap_in_time_are_not_offered():
    assert not done(search(fare(1, 1, "j1", 300), fare(2, 11, "j1", 400)))
    assert not done(search(fare(1, 1, "j1", 300), fare(2, 11, "j1", 300, day=OUT.day)))


def test_a_search_keeps_every_combination():
    dear = [fare(leg, number, "j1", 500) for leg in (1, 2) for number in range(20)]
    offers = done(search(*dear, fare(1, 98, "j2", 100), fare(2, 99, "j2", 100)))
    assert (len({offer.id for offer in offers}), offers[0].price) == (401, usd(100))
    assert not isinstance(offers, CutShort)


def test_past_the_limit_on_combinations_every_flight_is_still_in_an_offer(monkeypatch):
    monkeypatch.setattr("travelagent.suppliers.travelport.offers.MAX_OFFERS", 30)
    cheap = [fare(leg, 100 * leg + number, "j1", 300) for leg in (1, 2) for number in range(20)]
    offers = done(search(*cheap, fare(1, 98, "j2", 900), fare(2, 99, "j2", 900)))
    assert isinstance(offers, CutShort)
    assert len(offers) < 60
    assert len({segment.number for offer in offers for segment in offer.segments}) == 42


def test_one_unreadable_fare_is_skipped_and_none_readable_is_not_sold_out():
    broken = fare(1, 1, "", -1)
    assert journeys(search(broken, fare(1, 2, "", 80), legs=(OUT,))) == [("2", usd(80))]
    assert isinstance(search(broken, legs=(OUT,)), Unknown)


@pytest.mark.parametrize(("hours", "offset"), [(5, -7), (4, -8)])
def test_the_hour_that_happens_twice_is_told_by_the_duration(hours, offset):
    night = fare(2, 11, "j1", 300, times=("01:30", "07:30"), hours=hours)
    [offer] = done(search(fare(1, 1, "j1", 300), night))
    assert offer.segments[1].departs_at.utcoffset() == timedelta(hours=offset)


@pytest.mark.parametrize(
    ("cancels", "expected"),
    [
        ([], (False, None)),
        ([cancel(kind="CancelNotPermitted")], (False, None)),
        ([cancel({"Percent": 100})], (False, None)),
        ([cancel(fee(200))], (False, None)),
        ([cancel(fee(0), when="AfterDeparture")], (False, None)),
        ([cancel()], (True, None)),
        ([cancel(fee(0)), cancel({"Percent": 100}, when="NoShow")], (True, usd(0))),
        ([cancel({"Percent": 25})], (True, usd(100))),
        ([cancel(fee(30))], (True, usd(60))),
        ([cancel(fee(30), per="PerDirectionOfTravel")], (True, usd(120))),
        ([cancel(fee(30, code="EUR"))], (True, Money.of(60, "EUR"))),
    ],
)
def test_a_journey_for_two_is_as_refundable_as_its_stricter_leg(cancels, expected):
    free = fare(1, 1, "j1", 400, cancels=[cancel(fee(0))])
    [offer] = done(search(free, fare(2, 11, "j1", 400, cancels=cancels), adults=2))
    assert (offer.refundable, offer.refund_penalty) == expected


def test_every_offer_prices_to_itself_after_one_billed_search(loopback, sandbox):
    adapter = travelport(loopback)
    offers = done(adapter.search(flight_query()))
    assert [done(adapter.price(offer)) for offer in offers] == offers
    assert {offer.fully_refundable for offer in offers} == {True, False}
    assert {"Main Cabin", "Economy Flex"} <= {offer.slices[0].fare_family for offer in offers}
    assert {segment.origin for offer in offers for segment in offer.segments} == {"ORD", "SFO"}
    assert max(len(json.dumps(offer.payload)) for offer in offers) < 200
    assert [call["operation"] for call in sandbox.ledger()["calls"]].count("flight.search") == 1


def test_a_search_asks_for_the_cabin_and_for_no_stops(loopback):
    adapter = travelport(loopback)
    offers = done(adapter.search(flight_query(cabin=Cabin.BUSINESS)))
    assert {segment.cabin for offer in offers for segment in offer.segments} == {Cabin.BUSINESS}
    far = flight_query(legs=(flight_query().legs[0].replace(origin="BOI", destination="FCO"),))
    assert done(adapter.search(far))
    assert not done(adapter.search(far.replace(nonstop=True)))


def test_no_offers_is_an_empty_list_and_any_other_error_is_not(loopback, sandbox):
    sandbox.arm("flight.search", "no_results")
    assert done(travelport(loopback).search(flight_query())) == []
    body = {"CatalogProductOfferingsResponse": {"Result": {"Error": [{"SourceCode": "2599"}]}}}
    assert isinstance(travelport(Script(TOKEN, body)).search(flight_query()), Unknown)


def test_an_error_without_a_code_is_known_by_its_message():
    [offer] = done(search(fare(1, 1, "", 80), legs=(OUT,)))
    body = {"OfferListResponse": {"Result": {"Error": [{"Message": "No Fare Found"}]}}}
    outcome = travelport(Script(TOKEN, httpx.Response(200, json=body))).price(offer)
    assert verdict(outcome) == (Refused, Recovery.DROP_OFFER)
