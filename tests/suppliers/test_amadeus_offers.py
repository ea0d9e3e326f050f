"""Searching and pricing through Amadeus, and the adapter beside Amadeus's own documents."""

import re
from datetime import timedelta

import httpx
import pytest

from tests.sandbox import amadeus_specs, specs
from tests.suppliers.amadeus_desk import Desk, connect
from tests.suppliers.journeys import ABROAD, documented
from tests.suppliers.scripted import Script, done, flight_query, usd, verdict
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.domain.seats import Seats
from travelagent.suppliers.amadeus.errors import CODES
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.protocols import Operation, Status

SEARCH, PRICE = "POST flight-offers", "POST pricing"
GRANT = {"access_token": "token", "expires_in": 1799}


@pytest.fixture
def desk(sandbox):
    return Desk(sandbox)


def fares(offer):
    return offer["travelerPricings"][0]["fareDetailsBySegment"]


def test_one_search_finds_branded_fares_with_their_terms_and_cheapest_first(desk):
    offers = desk.offers()
    assert [offer.price for offer in offers] == sorted(offer.price for offer in offers)
    assert len({offer.id for offer in offers}) == len(offers)
    assert {
        (offer.slices[0].fare_family, offer.refundable, offer.fully_refundable) for offer in offers
    } == {
        ("Main Cabin", False, False),
        ("Economy Flex", True, True),
        ("Business", True, False),
    }
    assert desk.count("flight.search") == 1


def test_a_search_keeps_to_its_cabin(desk):
    offers = desk.offers(cabin=Cabin.BUSINESS, nonstop=True)
    assert {segment.cabin for offer in offers for segment in offer.segments} == {Cabin.BUSINESS}


def test_pricing_keeps_the_brand_and_terms_that_only_the_search_gave(desk):
    for offer in desk.offers(adults=2):
        twice = done(desk.adapter.price(done(desk.adapter.price(offer))))
        assert (twice.facts(), twice.identity) == (offer.facts(), offer.identity)


def test_another_fare_inherits_neither_brand_nor_terms(desk):
    def edit(priced):
        for fare in fares(priced["flightOffers"][0]):
            fare.update(fareBasis="OTHER", brandedFare="LIGHT")

    flexible = next(offer for offer in desk.offers() if offer.fully_refundable)
    desk.bends[PRICE] = edit
    priced = done(desk.adapter.price(flexible))
    assert (priced.slices[0].fare_family, priced.refundable) == ("Light", False)


@pytest.mark.parametrize(
    ("rule", "terms"),
    [
        ({"maxPenaltyAmount": "75.00"}, (True, usd(150))),
        ({}, (True, None)),
        ({"notApplicable": True, "maxPenaltyAmount": "0"}, (False, None)),
    ],
)
def test_refund_terms_go_only_as_far_as_the_rule(desk, rule, terms):
    rules = {"rules": [{"category": "REFUND", **rule}]}
    desk.bends[SEARCH] = lambda offers: offers[0].update(fareRules=rules)
    offer = desk.offers(adults=2)[0]
    assert (offer.refundable, offer.refund_penalty) == terms


@pytest.mark.parametrize(
    "flag", ["paymentCardRequired", "instantTicketingRequired", "nonHomogeneous"]
)
def test_an_offer_that_we_could_not_book_is_not_offered(desk, flag):
    cheapest, *others = desk.offers()
    desk.bends[SEARCH] = lambda offers: offers[0].update({flag: True})
    desk.bends[PRICE] = lambda priced: priced["flightOffers"][0].update({flag: True})
    assert desk.offers() == others
    assert verdict(desk.adapter.price(cheapest)) == (Refused, Recovery.DROP_OFFER)


def test_fields_that_we_do_not_know_go_back_as_they_came(desk):
    desk.bends[SEARCH] = lambda offers: offers[0].update(novelty={"weight": 1.5, "unit": None})
    offer = desk.offers()[0]
    desk.adapter.price(type(offer).model_validate_json(offer.model_dump_json()))
    [sent] = desk.sent("pricing")[0]["data"]["flightOffers"]
    assert sent["novelty"] == {"weight": 1.5, "unit": None}


def test_the_duration_decides_which_of_a_repeated_hour_is_meant(desk):
    desk.bends[SEARCH] = lambda offers: offers[0]["itineraries"][0]["segments"][0].update(
        departure={"iataCode": "ORD", "at": "2027-11-06T23:00:00"},
        arrival={"iataCode": "SFO", "at": "2027-11-07T01:30:00"},
        duration="PT5H30M",
    )
    assert desk.offers()[0].segments[0].arrives_at.utcoffset() == timedelta(hours=-8)


@pytest.mark.parametrize(
    ("fault", "recovery"), [("expired", Recovery.SEARCH_AGAIN), ("refuse", Recovery.REPLACE_OFFER)]
)
def test_an_offer_that_no_longer_prices_leads_to_a_new_search(desk, fault, recovery):
    offer = desk.offers()[0]
    desk.sandbox.arm("flight.price", fault)
    assert verdict(desk.adapter.price(offer)) == (Refused, recovery)


@pytest.mark.parametrize("ticketing", ["issuance", "queue"])
def test_every_request_and_reply_fits_the_specifications(sandbox, ticketing):
    desk = Desk(sandbox, ticketing=ticketing, queuing_office="CHI1A0100")
    desk.offers(cabin=Cabin.BUSINESS, nonstop=True, adults=2)
    for operation in (Operation.TICKET, Operation.CANCEL_FLIGHT):
        write = desk.after_order(operation)
        desk.adapter.send(write)
        desk.adapter.retrieve(write.target.reference)
    for fault in ("refuse", "price_up", "error", "rate_limit", "expired_token"):
        write = desk.order()
        sandbox.arm(write.operation.value, fault)
        desk.adapter.send(write)
    assert {reply.status_code for reply in desk.exchanges} == {
        200,
        201,
        204,
        400,
        401,
        404,
        429,
        500,
    }
    for response in desk.exchanges:
        specs.validate_request("amadeus", response.request)
        specs.validate_response("amadeus", response)


@pytest.mark.parametrize("change", [{"sources": ["NDC"]}, {"novelty": 1}])
def test_the_check_against_the_specifications_can_fail(desk, change):
    desk.offers()
    good, [body] = desk.exchanges[-1].request, desk.sent("flight-offers")
    bad = httpx.Request("POST", good.url, headers=good.headers, json=body | change)
    with pytest.raises(AssertionError, match=next(iter(change))):
        specs.validate_request("amadeus", bad)


def example(name, response):
    return amadeus_specs.load(name)["responses"][response]["schema"]["example"]


@pytest.mark.parametrize("response", ["returnAirOffers", "GETAirOffersReply"])
def test_the_published_searches_are_read(response):
    published = example(amadeus_specs.SEARCH, response)
    offers = done(connect(Script(GRANT, published)).search(flight_query()))
    assert [offer.payload["offer"] for offer in offers] == published["data"]
    assert all(
        segment.cabin and segment.duration > timedelta()
        for offer in offers
        for segment in offer.segments
    )


def test_the_published_price_is_read(desk):
    published = example(amadeus_specs.PRICE, "returnQuotation")
    offer = done(connect(Script(GRANT, published)).price(desk.offers()[0]))
    assert offer.price == usd("2778.98")
    assert [segment.cabin for segment in offer.segments] == [Cabin.BUSINESS] * 2 + [
        Cabin.ECONOMY
    ] * 2
    assert offer.segments[0].departs_at.isoformat() == "2020-03-01T23:30:00-03:00"


def test_the_published_order_is_read_at_its_grand_total_and_proves_no_seat():
    published = example(amadeus_specs.MANAGE, "returnFlightOrders")
    record = done(connect(Script(GRANT, published)).retrieve(published["data"]["id"]))
    assert (record.reference, record.amount) == ("2ZYVAL", Money.of("689.21", "EUR"))
    assert (record.status, record.seats) == (Status.HELD, Seats.REQUESTED)


@pytest.mark.parametrize(
    "name", [amadeus_specs.SEARCH, amadeus_specs.PRICE, amadeus_specs.CREATE, amadeus_specs.MANAGE]
)
def test_every_published_error_code_has_a_rule(name):
    tables = " ".join(
        reply["description"] for reply in amadeus_specs.load(name)["responses"].values()
    )
    published = set(re.findall(r"(\d+) +\|", tables))
    assert published
    assert published <= set(CODES)


def test_documents_are_asked_for_and_sent_as_amadeus_s_specifications_describe(desk):
    offer = desk.offers(legs=ABROAD)[0]
    done(desk.adapter.send(desk.order(offer, passengers=(documented(offer),))))
    for response in desk.exchanges:
        amadeus_specs.validate_request(response.request)
        amadeus_specs.validate_response(response)


def test_a_passport_is_needed_where_pricing_asks_for_a_document_across_a_border(desk):
    order = desk.order(desk.offers(legs=ABROAD)[0])
    assert order.offer.needs_passport
    assert desk.adapter.send(order).code == "passport_required"
    assert desk.sent("flight-orders") == []
    asked = {"travelerRequirements": [{"documentRequired": True}]}
    desk.bends[PRICE] = lambda data: data.update(bookingRequirements=asked)
    assert not desk.order().offer.needs_passport
