"""Sabre's grouped itineraries, and its requests and errors against Sabre's own examples."""

import json
import re
from datetime import date, datetime

import pytest

from tests.reference import reference_file
from tests.suppliers.journeys import ABROAD, documented
from tests.suppliers.sabre_office import Office
from tests.suppliers.scripted import done, duffel, flight_query, usd, verdict
from travelagent.domain.offers import Cabin
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.suppliers.outcomes import Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Leg, Operation
from travelagent.suppliers.sabre import SabreHotels
from travelagent.suppliers.sabre.errors import CODES


@pytest.fixture
def office(sandbox):
    return Office(sandbox)


def overnight(*more_pricing, **terms):
    """Los Angeles to London by way of New York, with both flights landing a day later."""

    def flight(number, origin, leaves, destination, lands):
        return {
            "id": number,
            "departure": {"airport": origin, "time": leaves},
            "arrival": {"airport": destination, "time": lands, "dateAdjustment": 1},
            "carrier": {"marketing": "AA", "marketingFlightNumber": number, "operating": "BA"},
        }

    seat = {"segment": {"bookingCode": "W", "cabinCode": "S"}}
    party = {
        "passengerNumber": 2,
        "fareComponents": [{"ref": 4, "segments": [seat, {"surface": {}}, seat]}],
        "penaltiesInfo": {"penalties": [{"type": "Refund", "applicability": "Before", **terms}]},
    }
    fare = {
        "passengerInfoList": [{"passengerInfo": party}],
        "totalFare": {"totalPrice": 1900.1, "currency": "USD"},
    }
    itinerary = {"legs": [{"ref": 9}], "pricingInformation": [{"fare": fare}, *more_pricing]}
    return {
        "groupedItineraryResponse": {
            "statistics": {"itineraryCount": 1},
            "scheduleDescs": [
                flight(7, "JFK", "19:00:00", "LHR", "07:00:00Z"),
                flight(30, "LAX", "23:00:00-08:00", "JFK", "07:30:00-05:00"),
            ],
            "legDescs": [
                {"id": 9, "schedules": [{"ref": 30}, {"ref": 7, "departureDateAdjustment": 1}]}
            ],
            "fareComponentDescs": [{"id": 4, "brand": {"code": "PE", "brandName": "PREMIUM"}}],
            "itineraryGroups": [
                {
                    "groupDescription": {"legDescriptions": [{"departureDate": "2031-01-31"}]},
                    "itineraries": [itinerary],
                }
            ],
        }
    }


def test_dates_are_built_from_the_leg_and_both_adjustments(office):
    office.instead["shop"] = overnight()
    (offer,) = office.flights()
    assert [
        (segment.departs_at.isoformat(), segment.arrives_at.isoformat())
        for segment in offer.segments
    ] == [
        ("2031-01-31T23:00:00-08:00", "2031-02-01T07:30:00-05:00"),
        ("2031-02-01T19:00:00-05:00", "2031-02-02T07:00:00+00:00"),
    ]
    assert (offer.price, offer.slices[0].fare_family) == (usd("1900.10"), "Premium")
    assert {segment.cabin for segment in offer.segments} == {Cabin.PREMIUM_ECONOMY}


@pytest.mark.parametrize(
    ("terms", "refundable", "penalty"),
    [
        ({"refundable": True, "amount": 50, "currency": "USD"}, True, usd(100)),
        ({"refundable": True, "amount": 0, "conditionsApply": True}, True, None),
        ({"refundable": True}, True, None),
        ({"cat16Info": True}, False, None),
    ],
)
def test_a_refund_is_promised_only_as_far_as_sabre_says(office, terms, refundable, penalty):
    office.instead["shop"] = overnight(**terms)
    (offer,) = office.flights(adults=2)
    assert (offer.refundable, offer.refund_penalty) == (refundable, penalty)


def test_a_sold_out_or_unreadable_fare_costs_only_itself(office):
    office.instead["shop"] = overnight({"soldOut": {"status": "A"}}, {"fare": {}})
    assert len(office.flights()) == 1


def test_no_flights_is_an_empty_result_and_a_failure_is_not(office):
    office.sandbox.arm("flight.search", "no_results")
    assert office.flights() == []
    for kind, outcome in (("MIP", Refused), ("ERR", Unknown)):
        message = {"severity": "Error", "type": kind, "code": "PROCESS", "text": "Failed"}
        office.instead["shop"] = {"groupedItineraryResponse": {"messages": [message]}}
        assert isinstance(office.adapter.search(flight_query()), outcome)


@pytest.mark.parametrize(("origin", "destination"), [("NYC", "LON"), ("SYD", "BOS")])
def test_offers_are_the_flights_that_duffel_shows_and_price_unchanged(origin, destination):
    sandbox = Sandbox()
    day = date.fromordinal(datetime.now().astimezone().toordinal() + 30)
    query = {"legs": (Leg(origin=origin, destination=destination, day=day),), "adults": 2}
    office = Office(sandbox)
    offers = office.flights(**query)
    theirs = done(duffel(LoopbackTransport(sandbox)).search(flight_query(**query)))
    assert {(offer.slices, offer.price, offer.refundable) for offer in offers} == {
        (offer.slices, offer.price, offer.refundable) for offer in theirs if offer.holdable
    }
    assert len({offer.id for offer in offers}) == len(offers) > 0
    assert [done(office.adapter.price(offer)) for offer in offers] == offers


def test_a_search_passes_on_the_cabin_and_can_do_without_multiple_brands(sandbox, office):
    business = office.flights(cabin=Cabin.BUSINESS, nonstop=True)
    assert {(offer.segments[0].cabin, offer.slices[0].stops) for offer in business} == {
        ("business", 0)
    }
    single = Office(sandbox, multiple_brands=False).flights()
    assert len({offer.name for offer in single}) == len(single) < len(office.flights())


@pytest.mark.parametrize(
    ("fault", "recovery"), [("refuse", Recovery.DROP_OFFER), ("expired", Recovery.SEARCH_AGAIN)]
)
def test_pricing_a_fare_that_is_gone_says_what_to_do(office, fault, recovery):
    offer = office.flights()[0]
    office.sandbox.arm("flight.price", fault)
    assert verdict(office.adapter.price(offer)) == (Refused, recovery)


def test_pricing_shows_a_rise_and_never_swaps_the_brand(office):
    def rebrand(body):
        for component in body["groupedItineraryResponse"]["fareComponentDescs"]:
            component["brand"] = {"code": "BASIC", "brandName": "BASIC ECONOMY"}

    offer = office.flights()[0]
    office.sandbox.arm("flight.price", "price_up")
    assert offer.price < done(office.adapter.price(offer)).price
    office.edits["revalidate"] = rebrand
    assert verdict(office.adapter.price(offer)) == (Refused, Recovery.DROP_OFFER)


def test_every_error_in_the_notes_has_a_rule():
    notes = reference_file("suppliers/sabre/NOTES.md").read_text().partition("## Errors")[2]
    types = " ".join(re.findall(r"^\| ([^|]+)", notes, re.MULTILINE))
    codes = re.findall(r"[A-Z_]{7,}", types) + re.findall(r"ERR\.[A-Z0-9_.]+", notes)
    assert len(codes) > 25
    assert [code for code in codes if not any(known.endswith(code) for known in CODES)] == []


IN_OTHER_SOURCES = {
    ".acceptNegotiatedFare",
    ".acceptPriceChanges",
    ".backDatePriceQuoteMethod",
    ".commitTicketToBookingWaitTime",
    ".priceQuoteExpirationMethod",
    "ticketingQualifiers.commissionPercentage",
    "TPA_Extensions.BrandFilters",
    "BrandFilters.Brand",
    "Brand.Code",
    "Brand.PreferLevel",
    "TPA_Extensions.VerificationItinCallLogic",
    "VerificationItinCallLogic.Value",
    "RateInfoRef.TravellerCountry",
}
"""No request in Sabre's collections has these. docs/suppliers/sabre.md names their sources."""


def fields(value, parent=""):
    """Each field's name, after its parent's."""
    if isinstance(value, list):
        return {field for item in value for field in fields(item, parent)}
    if isinstance(value, dict):
        within = {field for name, item in value.items() for field in fields(item, name)}
        return within | {f"{parent}.{name}" for name in value}
    return set()


def official_fields(items):
    for item in items:
        yield from official_fields(item.get("item", ()))
        body = item.get("request", {}).get("body", {}).get("raw", "")
        try:
            yield from fields(json.loads(re.sub(r"\{\{[^{}]+\}\}", "1", body)))
        except ValueError:
            continue


def test_the_fields_that_we_send_are_where_sabre_s_own_requests_have_them(sandbox, office):
    folder = reference_file("suppliers/sabre")
    collections = (json.loads(path.read_text()) for path in folder.glob("*postman*"))
    official = {
        field for collection in collections for field in official_fields(collection["item"])
    }
    offer = office.flights(cabin=Cabin.ECONOMY, nonstop=True)[0]
    ticket = office.then(office.order(offer), Operation.TICKET)
    done(office.adapter.send(office.then(ticket, Operation.CANCEL_FLIGHT)))
    abroad = office.flights(legs=ABROAD)[0]
    done(office.adapter.send(office.order(abroad, passengers=(documented(abroad),))))
    hotels = Office(sandbox, SabreHotels, iata_number="12345675")
    for room in hotels.rooms()[:2]:
        done(hotels.adapter.send(hotels.order(room)))
    requests = [
        request for request in office.requests + hotels.requests if request.content[:1] == b"{"
    ]
    ours = {field for request in requests for field in fields(json.loads(request.content))}
    assert ours - official == IN_OTHER_SOURCES
