"""Names and documents reach the airline as they should, and go nowhere else."""

import logging
from datetime import date
from itertools import permutations

import httpx
import pytest

from tests.suppliers.duffel_counter import open_counter
from tests.suppliers.payloads import FARE, flight, hold
from tests.suppliers.scripted import TRAVELER, Script, done, duffel, in_days, verdict, write
from tests.suppliers.test_specifications import Recorder
from travelagent.domain.people import Documents, Loyalty, Passport
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.suppliers.duffel.wire import read_offer
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.protocols import FlightQuery, Leg, Operation

PASSPORT = Passport(number="X1234567", country="NO", expires_on=date(2040, 1, 1))
EXPIRED = PASSPORT.replace(expires_on=date(2027, 1, 20))
LOYALTY = (Loyalty(airline="UA", number="UA998877"), Loyalty(airline="QF", number="QF665544"))
EVERYTHING = Documents(passport=PASSPORT, known_traveler_number="TT4455667", loyalty=LOYALTY)
NUMBERS = ("X1234567", "TT4455667", "UA998877", "QF665544")
TO_BRAZIL = ("ORD", "GRU")


@pytest.fixture
def counter():
    with open_counter() as opened:
        yield opened


def one_way(adapter, origin="ORD", destination="SFO"):
    leg = Leg(origin=origin, destination=destination, day=in_days(45))
    return [offer for offer in done(adapter.search(FlightQuery(legs=[leg]))) if offer.holdable]


def order(adapter, offer, **person):
    passengers = (TRAVELER.replace(**person),)
    return adapter.send(write(Operation.HOLD, offer.price, offer=offer, passengers=passengers))


@pytest.mark.parametrize(
    ("given", "family", "ticketed"),
    [
        ("Søren", "Næss", "NAESS/SOEREN"),
        ("Mary-Jane", "O'Neill", "ONEILL/MARYJANE"),
        ("", "Wulandari", "WULANDARI/FNU"),
    ],
)
def test_a_name_is_sent_as_the_ticket_spells_it(counter, given, family, ticketed):
    done(order(counter.adapter, counter.find(), given_name=given, family_name=family))
    assert counter.entry["passengers"] == [ticketed]


@pytest.mark.parametrize("family", ["山田", "A" * 21, "Ø" * 11])
def test_a_name_that_cannot_be_ticketed_is_neither_sent_nor_quoted(family):
    outcome = order(duffel(Script()), read_offer(flight()), family_name=family)
    assert verdict(outcome) == (Refused, Recovery.PERSON)
    assert family not in repr(outcome)


@pytest.mark.parametrize(
    ("route", "documents", "received"),
    [
        (TO_BRAZIL, EVERYTHING.replace(loyalty=()), ["passport"]),
        (("ORD", "SFO"), EVERYTHING, ["known_traveler_number", "loyalty UA"]),
        (("JFK", "LHR"), Documents(passport=PASSPORT), ["passport"]),
        (("JFK", "LHR"), Documents(passport=EXPIRED), []),
    ],
)
def test_the_airline_gets_the_documents_that_it_has_a_use_for(counter, route, documents, received):
    offers = one_way(counter.adapter, *route)
    offer = next((offer for offer in offers if offer.airline == "UA"), offers[0])
    assert offer.needs_passport is (route == TO_BRAZIL)
    done(order(counter.adapter, offer, documents=documents))
    assert counter.entry["documents"] == received


def test_an_airline_that_takes_no_documents_is_sent_none():
    script = Script(httpx.Response(201, json=hold()))
    assert done(order(duffel(script), read_offer(flight()), documents=EVERYTHING)).amount == FARE
    assert not [number for number in NUMBERS if number in script.requests[0].content.decode()]


@pytest.mark.parametrize("passport", [None, EXPIRED])
def test_an_order_without_the_passport_that_it_needs_is_not_sent(passport):
    offer = read_offer(flight(passenger_identity_documents_required=True))
    outcome = order(duffel(Script()), offer, documents=EVERYTHING.replace(passport=passport))
    assert outcome.code == "passport_required"


@pytest.mark.parametrize("number", NUMBERS)
def test_a_documents_number_reaches_no_failure_and_no_log(number, caplog):
    caplog.set_level(logging.DEBUG)
    error = {"code": f"bad_{number.lower()}", "message": number, "source": {"field": number}}
    refusal = httpx.Response(422, json={"errors": [error]})
    unreadable = httpx.Response(201, json=hold(passengers=[{"unique_identifier": number}]))
    for reply in (refusal, unreadable):
        outcome = order(duffel(Script(reply)), read_offer(flight()), documents=EVERYTHING)
        assert outcome.detail
        assert number not in f"{outcome!r} {caplog.text}".upper()


def test_the_sandbox_keeps_no_documents_number(tmp_path):
    adapter = duffel(LoopbackTransport(Sandbox(tmp_path / "sandbox.sqlite3", compact=True)))
    for route in (TO_BRAZIL, ("ORD", "SFO")):
        offer = next(offer for offer in one_way(adapter, *route) if offer.airline == "UA")
        done(order(adapter, offer, documents=EVERYTHING))
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"TRAVELER" in stored
    assert not [number for number in NUMBERS if number.encode() in stored]


def test_documents_follow_the_specification():
    with open_counter(wrap=Recorder) as counter:
        for route in (TO_BRAZIL, ("ORD", "SFO")):
            done(order(counter.adapter, one_way(counter.adapter, *route)[0], documents=EVERYTHING))
    counter.transport.validate("duffel")


def test_a_party_gets_the_same_flights_and_fare_in_an_order_each(counter):
    first, second = counter.find(), counter.find()
    assert (first.identity, first.price) == (second.identity, second.price)
    done(order(counter.adapter, first))
    done(order(counter.adapter, second, family_name="Colleague"))
    one, other = counter.sandbox.ledger()["flights"]
    assert one["flights"] == other["flights"]
    assert one["reference"] != other["reference"]


def test_there_are_flights_one_way_between_big_us_cities(counter):
    for route in permutations(["NYC", "CHI", "LAX", "ATL", "AUS"], 2):
        assert one_way(counter.adapter, *route), route
