"""A document that matters to a flight is in its order, or the quote says that it is not."""

from contextlib import ExitStack
from datetime import date

import pytest

from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL, open_world
from travelagent.domain.people import Documents, Loyalty, Passport

VALID = Passport(number="561234567", country="US", expires_on=date(2031, 1, 1))
EXPIRING = VALID.replace(expires_on=date(2027, 2, 10))
BOTH_IDS = Documents(passport=VALID, known_traveler_number="TT1234567")


@pytest.fixture
def through(db):
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(open_world(compact=True, FLIGHT_SUPPLIERS=[name]))


def give(world, documents, role="traveler"):
    person = world.people[role]
    person.documents = documents
    person.save()


def choose(trip):
    return trip.select(trip.option("flight", holdable=True), reason="It fits the meeting.")


def left_out(trip):
    return [term for term in trip["quote"]["terms"] if "left out" in term]


@pytest.mark.parametrize("supplier", ["sabre", "travelport", "duffel", "amadeus"])
def test_an_expiring_passport_is_named_on_the_quote(through, supplier):
    world = through(supplier)
    give(world, Documents(passport=EXPIRING))
    trip = choose(world.ask(NEEDS_APPROVAL))
    (warning,) = left_out(trip)
    assert warning.startswith("Your passport expires before this journey ends")
    assert warning in trip.last_words
    assert VALID.number not in str(trip.read())


@pytest.mark.parametrize(
    ("supplier", "request_", "omitted"),
    [
        ("duffel", NEEDS_APPROVAL, ["passport"]),
        ("duffel", "Flight from ORD to GRU, 9 to 12 February", ["Known"]),
        ("duffel", FLIGHT_ONLY, []),
        ("sabre", NEEDS_APPROVAL, []),
    ],
)
@pytest.mark.long
def test_only_a_document_that_matters_and_is_not_sent_is_named(
    through, supplier, request_, omitted
):
    world = through(supplier)
    give(world, BOTH_IDS)
    assert [term.split()[1] for term in left_out(choose(world.ask(request_)))] == omitted


def test_an_allys_loyalty_number_is_named_with_whose_it_is(through):
    world = through("travelport")
    accounts = [Loyalty(airline=code, number="9123456780") for code in ("NZ", "QF", "KE", "ZZ")]
    give(world, Documents(loyalty=tuple(accounts)), "colleague")
    trip = world.ask(FLIGHT_ONLY, role="arranger", travelers=("traveler", "colleague"))
    allies = {"UA": "NZ", "AA": "QF", "AS": "QF", "DL": "KE"}
    flight = next(option for option in trip["options"] if option["details"]["airline"] in allies)
    (warning,) = left_out(trip.select(flight, reason="It fits the meeting."))
    ally = allies[flight["details"]["airline"]]
    assert warning.startswith(f"For Demo Colleague: Your {ally} loyalty number")


def test_a_quote_that_does_not_name_an_omission_cannot_be_confirmed(through):
    world = through("sabre")
    trip = choose(world.ask(NEEDS_APPROVAL))
    give(world, Documents(passport=EXPIRING))
    refusal = trip.post("confirmation", {"quote": trip["quote"]["digest"]}).json()
    assert (refusal["code"], "passport expires" in refusal["detail"]) == ("stale_quote", True)
    assert choose(trip).confirm()["state"] != "quoted"


@pytest.mark.long
def test_an_omission_that_arises_while_approval_waits_is_told(through):
    world = through("duffel")
    trip = world.ask(NEEDS_APPROVAL)
    trip.select(trip.option("flight", policy="needs_approval"), reason="The meeting.").confirm()
    give(world, Documents(passport=EXPIRING))
    trip.decide("approve")
    assert sum("passport expires" in message["text"] for message in trip["messages"]) == 1
