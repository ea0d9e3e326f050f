"""Seats and bags are listed, quoted, checked again, bought with the ticket and accounted for."""

from uuid import uuid4

import pytest
from django.core import mail

from tests.bookings.extras import (
    ask_for_extras,
    cheapest,
    extras_of,
    ids,
    in_ledger,
    names,
    quote_with_extras,
)
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import PARTY, verdict
from tests.replay.evidence import EvidenceCheck
from tests.world import FARES, FLIGHT_ONLY, open_world
from travelagent.sandbox.flights import services

WRITES = ("flight.hold", "flight.ticket", "hotel.book")


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def trip(world):
    return world.offered(FLIGHT_ONLY)


@pytest.fixture
def flight(trip):
    return trip.option("flight", holdable=True)


def total_of(*priced):
    return sum(amount(thing["price"]) for thing in priced)


def test_a_seat_and_a_bag_are_bought_with_the_ticket_and_charged_once(world):
    trip = world.offered()
    flight, room = trip.option("flight", holdable=True), trip.option("hotel", refundable=True)
    listed = extras_of(trip, flight)
    seat, bag = cheapest(listed, "seat"), cheapest(listed, "bag")
    quote = trip.select(flight, room, extras=ids(seat, bag))["quote"]
    assert amount(quote["total"]) == total_of(flight, room, seat, bag) > total_of(flight, room, bag)
    assert (quote["policy"], ids(*quote["extras"])) == ("allowed", ids(seat, bag))

    trip.confirm()
    assert trip["state"] == "confirmed"
    assert world.calls(*WRITES) == ["hotel.book", "flight.ticket"]
    assert in_ledger(world) == [names(seat, bag)]
    assert on_the_card(world) == at_suppliers(world) == amount(quote["total"])
    world.send_mail()
    for told in (trip.last_words, mail.outbox[-1].body):
        assert all(name in told for name in names(seat, bag))
    assert seat["name"] in trip.say("What is my seat?").last_words


@pytest.mark.long
def test_the_audit_of_a_seat_that_went_verifies_and_replays(world, trip):
    quote_with_extras(trip)
    world.arm("flight.price", "seat_gone")
    assert trip.confirm().confirm()["state"] == "confirmed"
    evidence = EvidenceCheck()
    evidence.inspect("extras", world, trip)
    assert not evidence.faults


def test_listing_asks_the_supplier_once_and_leaves_the_trip_free(world, trip, flight):
    assert [ask_for_extras(trip, flight).status_code for _ in range(2)] == [202, 202]
    assert not trip["busy"]
    assert extras_of(trip, flight) == extras_of(trip, flight)
    assert len(world.calls("flight.extras")) == 2  # The bags, and the seat maps.


def test_wrong_foreign_doubled_and_clashing_ids_are_refused(world, trip, flight):
    listed = extras_of(trip, flight)
    seat, neighbour, *_ = (extra for extra in listed if extra["kind"] == "seat")
    of_another_flight = extras_of(trip, trip.find("flight", FARES["refundable"]))[0]
    theirs = world.ask(FLIGHT_ONLY, role="colleague")
    of_another_trip = extras_of(theirs, theirs.option("flight", holdable=True))[0]
    for chosen, code in (
        ([str(uuid4())], "unknown_extra"),
        (ids(of_another_trip), "unknown_extra"),
        (ids(of_another_flight), "foreign_extra"),
        (ids(seat, seat), "repeated_extra"),
        (ids(seat, neighbour), "clashing_extras"),
        (ids(seat) * 201, "invalid"),
    ):
        response = trip.post("selection", {"options": [flight["id"]], "extras": chosen})
        assert (response.status_code, response.data["code"]) == (400, code)
    assert (trip["state"], trip["quote"]) == ("offered", None)


def test_only_the_traveler_lists_extras_and_only_of_an_option(world):
    trip = world.offered()
    flight = trip.option("flight")
    assert ask_for_extras(trip, flight, "colleague").status_code == 404
    assert ask_for_extras(trip, flight, "travel_manager").status_code == 403
    assert ask_for_extras(trip, {"id": "nonsense"}).data["code"] == "unknown_option"
    assert ask_for_extras(trip, {"id": ""}).data["code"] == "invalid"
    assert extras_of(trip, trip.option("hotel")) == []


def test_an_expired_offer_is_found_again_for_its_extras_and_for_the_order(world, trip):
    world.wait(minutes=45)
    chosen = quote_with_extras(trip)
    assert trip.confirm()["state"] == "confirmed"
    assert in_ledger(world) == [names(*chosen)]


@pytest.mark.parametrize(
    ("fault", "status", "code"),
    [("error", 503, "extras_unavailable"), ("refuse", 409, "stale_option")],
)
def test_a_failure_to_list_is_reported_and_then_tried_again(
    world, trip, flight, fault, status, code
):
    world.arm("flight.extras", fault, times=10)
    ask_for_extras(trip, flight)
    world.wait(minutes=10)
    response = ask_for_extras(trip, flight)
    assert (response.status_code, response.data["code"]) == (status, code)
    world.sandbox.clear_faults()
    assert extras_of(trip, flight)


@pytest.mark.long
@pytest.mark.parametrize("call", ["flight.price", "flight.ticket"])
def test_a_seat_that_has_gone_stops_and_asks(world, call):
    trip = world.offered()
    seat, bag = quote_with_extras(trip, trip.option("hotel", refundable=True))
    before = trip["quote"]
    world.arm(call, "seat_gone")
    trip.confirm()

    assert (trip["state"], in_ledger(world), on_the_card(world)) == ("quoted", [], 0)
    assert "booked" not in world.statuses("hotels")
    assert f"{seat['name']} is no longer available" in trip.last_words
    assert amount(trip["quote"]["total"]) == amount(before["total"]) - total_of(seat)
    assert trip.post("confirmation", {"quote": before["digest"]}).status_code == 409
    assert seat["id"] not in ids(*extras_of(trip, trip.option("flight", holdable=True)))
    assert trip.confirm()["state"] == "confirmed"
    assert (in_ledger(world), verdict(trip)) == ([names(bag)], [])


@pytest.mark.long
def test_of_two_travelers_who_chose_one_seat_the_second_is_asked(world, trip):
    other = world.ask(FLIGHT_ONLY, role="colleague")
    (seat, _), (same_seat, _) = quote_with_extras(trip), quote_with_extras(other)
    assert seat["name"] == same_seat["name"]
    assert [trip.confirm()["state"], other.confirm()["state"]] == ["confirmed", "quoted"]
    assert f"{seat['name']} is no longer available" in other.last_words


def test_a_dearer_bag_stops_and_asks(world, trip, monkeypatch):
    _, bag = quote_with_extras(trip)
    before = amount(trip["quote"]["total"])
    monkeypatch.setattr(services, "BAG_DOLLARS", 50)
    assert trip.confirm()["state"] == "quoted"
    assert f"{bag['name']} now costs $50.00, not $35.00." in trip.last_words
    assert amount(trip["quote"]["total"]) == before + 15


def test_a_dearer_fare_is_quoted_again_with_the_same_extras(world, trip):
    chosen = quote_with_extras(trip)
    world.arm("flight.price", "price_up")
    assert trip.confirm()["state"] == "quoted"
    assert ids(*trip["quote"]["extras"]) == ids(*chosen)
    assert trip.confirm()["state"] == "confirmed"
    assert on_the_card(world) == at_suppliers(world) == amount(trip["quote"]["total"])


def test_paid_extras_put_even_a_refundable_ticket_after_a_prepaid_room(world):
    trip = world.offered()
    quote_with_extras(trip, trip.option("hotel", refundable=False), fare="refundable")
    assert any("the airline may keep their price" in term for term in trip["quote"]["terms"])
    trip.confirm()
    assert world.calls(*WRITES) == ["hotel.book", "flight.ticket"]


@pytest.mark.parametrize("is_void", [True, False])
def test_a_cancellation_refunds_what_the_airline_gives_back(world, trip, is_void):
    chosen = quote_with_extras(trip, fare="refundable")
    trip.confirm()
    world.clock.shift(0 if is_void else 5 * 86400)
    kept = 0 if is_void else total_of(*chosen)
    assert amount(trip.quote_cancellation()["penalty"]) == kept
    assert trip.cancel()["state"] == "cancelled"
    assert on_the_card(world) == at_suppliers(world) == kept


@pytest.mark.long
def test_a_change_loses_the_extras_of_the_old_flights_only(world, trip, flight):
    seats = [extra for extra in extras_of(trip, flight) if extra["kind"] == "seat"]
    out, home = seats[0], seats[-1]
    trip.select(flight, extras=ids(out, home)).confirm()
    terms = trip.quote_change("flight", return_date="2027-02-13")["quote"]["terms"]
    [lost] = [term for term in terms if "lost with the old flights" in term]
    assert lost.startswith(home["name"])
    assert extras_of(trip, trip.option("flight")) == []

    trip.confirm()
    assert in_ledger(world) == [names(out)]
    assert out["name"] in trip.last_words
    assert home["name"] not in trip.last_words
    assert on_the_card(world) == at_suppliers(world)
    assert verdict(trip) == []


def test_each_of_a_party_gets_and_pays_for_their_own_extras(world):
    trip = world.offered(FLIGHT_ONLY, role="arranger", travelers=PARTY)
    flight = trip.option("flight", holdable=True)
    listed, (first, second) = extras_of(trip, flight), (world.people[role].pk for role in PARTY)
    seat, same = (cheapest(listed, "seat", traveler=person) for person in (first, second))
    refused = trip.post("selection", {"options": [flight["id"]], "extras": ids(seat, same)})
    assert refused.data["detail"] == f"{seat['name']} is chosen for two travelers."

    bag = cheapest(listed, "bag", traveler=second)
    trip.select(flight, extras=ids(seat, bag)).confirm()
    assert in_ledger(world) == [names(seat), names(bag)]
    shares = [amount(share["cost"][0]) for share in trip["summary"]["shares"]]
    assert shares == [total_of(flight, seat), total_of(flight, bag)]
    assert on_the_card(world) == sum(shares)


def test_the_traveler_is_told_when_the_order_no_longer_has_a_seat(world, trip):
    seat, bag = quote_with_extras(trip)
    trip.confirm()
    orders = world.sandbox._flights.orders
    [order] = orders.all()
    orders.update(order, services=order.services[1:])
    world.wait(hours=25)
    included, _, missing = trip.last_words.partition("does not show")
    assert (bag["name"] in included, seat["name"] in included) == (True, False)
    assert seat["name"] in missing


def test_another_supplier_lists_none_and_says_where_they_are_bought(db):
    with open_world(compact=True, FLIGHT_SUPPLIERS=["sabre"]) as world:
        trip = world.ask(FLIGHT_ONLY)
        body = ask_for_extras(trip, trip.option("flight")).data
    assert body["results"] == []
    assert "checked bag" in body["note"]
    assert "Seats and further bags are bought from" in body["note"]
