"""Loyalty numbers, fare codes and accessibility needs reach suppliers, and stay nowhere else."""

import json
from contextlib import ExitStack

import httpx
import pytest

from bookings.models import NegotiatedFare, Search
from tests.privacy.dump import tables_holding
from tests.web.pages import BOTH, Visitor, url_of
from tests.world import FLIGHT_ONLY, open_world
from travelagent.domain.people import Documents, HotelLoyalty, Loyalty, Need

UNITED, HILTON = "ZQ9081726", "814125083"
MEMBER = Documents(loyalty=(Loyalty(airline="UA", number=UNITED),))
NEEDS = Documents(needs=(Need.WHEELCHAIR_TO_THE_SEAT, Need.ACCESSIBLE_ROOM))


@pytest.fixture
def through(db):
    """Opens a world whose `sent` lists the body of each request to a supplier."""

    def opened(flights="duffel", hotels="liteapi", **options):
        sent = []

        def watch(sandbox):
            def handle(request):
                sent.append(request.read().decode())
                return sandbox.handle_request(request)

            return httpx.MockTransport(handle)

        suppliers = {"FLIGHT_SUPPLIERS": [flights], "HOTEL_SUPPLIERS": [hotels]}
        world = stack.enter_context(
            open_world(**{"compact": True} | options, wrap=watch, **suppliers)
        )
        world.sent = sent
        return world

    with ExitStack() as stack:
        yield opened


def give(world, documents, role="traveler"):
    world.people[role].documents = documents
    world.people[role].save()


def prices(trip):
    offers = trip.row.listings.get(current=True).found
    return {(offer.vendor, offer.identity): offer.price for offer in offers}


def cheaper(trip, *, than):
    """Those who sell something for less."""
    usual = prices(than)
    return {key[0] for key, price in prices(trip).items() if price < usual[key]}


def book_united(trip):
    trip.select(trip.find("flight", lambda offer: offer.airline == "UA"), reason="It fits.")
    assert trip.confirm()["state"] == "confirmed", trip.last_words


@pytest.mark.parametrize("supplier", ["duffel", "travelport"])
def test_a_members_search_is_their_own_and_the_number_is_stored_nowhere(through, supplier):
    world = through(supplier)
    give(world, MEMBER)

    member, again = world.ask(FLIGHT_ONLY), world.ask(FLIGHT_ONLY)
    assert len(world.calls("flight.search")) == 1
    other = world.ask(FLIGHT_ONLY, role="colleague")

    assert [UNITED in body for body in world.sent if "2027-02-09" in body] == [True, False]
    assert cheaper(member, than=other) == cheaper(again, than=other) == {"United Airlines"}
    book_united(member)
    assert not tables_holding(UNITED)


def test_two_people_with_one_number_and_a_party_share_no_members_search(through):
    world = through()
    give(world, MEMBER)
    give(world, MEMBER, "colleague")

    for who in ({}, {"role": "colleague"}, BOTH):
        world.ask(FLIGHT_ONLY, **who)

    assert [UNITED in body for body in world.sent] == [True, True, False]
    family_name = world.people["traveler"].ticket_name.family
    assert not any(family_name in str(offer.payload) for offer in Search.objects.first().offers)


def test_a_search_that_cannot_carry_the_number_is_still_shared(through):
    world = through("amadeus")
    give(world, MEMBER)
    world.ask(FLIGHT_ONLY)
    world.ask(FLIGHT_ONLY, role="colleague")

    assert len(world.calls("flight.search")) == 1


@pytest.mark.parametrize("supplier", ["duffel", "travelport"])
def test_a_code_that_a_manager_saves_brings_the_negotiated_fare_to_the_ticket(through, supplier):
    world = through(supplier)
    public = world.ask(FLIGHT_ONLY, role="colleague")
    manager = Visitor(world.people["travel_manager"]).client
    manager.handler.enforce_csrf_checks = False
    add = "/admin/bookings/negotiatedfare/add/"
    assert "No airline has" in manager.post(add, {"airline": "Flyaway", "code": "A1"}).text
    manager.post(add, {"airline": "United", "code": "ACME12"})
    assert "already exists" in manager.post(add, {"airline": "ua", "code": "B2"}).text
    assert list(NegotiatedFare.objects.values_list("airline", "code")) == [("UA", "ACME12")]

    trip = world.ask(FLIGHT_ONLY)

    assert cheaper(trip, than=public) == {"United Airlines"}
    book_united(trip)
    assert len(trip.row.quotes.all()) == 1


def test_a_hotel_programmes_number_goes_with_the_search(through):
    world = through(compact=False, size="real")
    give(world, Documents(hotel_loyalty=(HotelLoyalty(programme="hilton", number=HILTON),)))
    stay = "Hotel in San Francisco, 9 to 12 February"

    member, other = world.ask(stay), world.ask(stay, role="colleague")

    [search] = [json.loads(body) for body in world.sent if HILTON in body]
    assert search["loyaltyProgramDetails"] == [{"programId": "HH", "membershipId": HILTON}]
    discounted = cheaper(member, than=other)
    assert discounted
    assert all(name.startswith(("Hilton", "Hampton")) for name in discounted)
    assert not tables_holding(HILTON)


@pytest.mark.long
@pytest.mark.parametrize(
    ("flights", "hotels", "reaches_airline"),
    [("sabre", "sabre_hotels", True), ("duffel", "liteapi", False)],
)
def test_needs_reach_the_supplier_or_the_traveler_alone_is_told(
    through, flights, hotels, reaches_airline
):
    world = through(flights, hotels)
    give(world, NEEDS)
    trip = world.ask().choose()

    airline, hotel = trip["reminders"]
    assert ("cannot carry your accessibility needs" in airline) is not reaches_airline
    assert "will go to" in hotel
    assert airline in Visitor(world.people["traveler"]).open(url_of(trip)).one(id="stage").text

    assert trip.confirm()["state"] == "confirmed", trip.last_words
    assert any('"WCHC"' in body for body in world.sent) is reaches_airline
    assert any("Accessible room required." in body for body in world.sent)
    assert "Ask them to confirm it" in Visitor(world.people["traveler"]).open(url_of(trip)).text
    assert "accessibility" not in Visitor(world.people["approver"]).open(url_of(trip)).text
    assert not tables_holding("WCHC", "Accessible room required", "accessibility needs")
