"""Real threads and real commits."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from bookings import worker
from bookings.models import Booking
from tests.proofs.orders import verdict
from tests.world import RETURN_TRIP, open_world


@pytest.fixture
def world(transactional_db):
    with open_world(compact=True) as opened:
        yield opened


def at_once(*actions):
    start = threading.Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


@pytest.mark.long
def test_a_double_click_and_racing_workers_book_once(world):
    trip = world.ask().choose()
    body, booking_id = {"quote": trip["quote"]["digest"]}, trip.row.pk
    statuses = at_once(*[lambda: trip.post("confirmation", body).status_code] * 4)
    at_once(*[lambda: worker.advance(booking_id)] * 4)

    assert sorted(statuses) == [200, 409, 409, 409]
    assert (trip["state"], verdict(trip)) == ("confirmed", [])
    writes = ["payment.authorize", "flight.hold", "hotel.book", "flight.ticket", "payment.capture"]
    assert world.calls(*writes) == writes


def test_simultaneous_posts_with_one_key_open_one_booking(world):
    def post():
        body = {"message": RETURN_TRIP}
        return world.client().post("/api/v1/bookings/", body, HTTP_IDEMPOTENCY_KEY="one")

    answers = {(reply.status_code, reply.data["id"]) for reply in at_once(*[post] * 4)}
    assert answers == {(201, str(Booking.objects.get().pk))}


@pytest.mark.long
def test_of_several_tabs_that_confirm_the_same_flights_at_once_one_is_booked(world):
    trips = [world.ask().choose() for _ in range(4)]
    bodies = [(trip, {"quote": trip["quote"]["digest"]}) for trip in trips]

    answers = at_once(*(partial(trip.post, "confirmation", body) for trip, body in bodies))
    world.run()

    codes = sorted(answer.data.get("code", "accepted") for answer in answers)
    assert codes == ["accepted", *["already_booked"] * 3]
    assert (world.statuses("flights"), world.statuses("payments")) == (["ticketed"], ["captured"])


@pytest.mark.long
def test_simultaneous_bookings_share_a_search_and_each_get_their_own_order(world):
    roles = ("traveler", "colleague", "arranger", "travel_manager")
    trips = [world.ask(role=role, wait=False) for role in roles]
    workers = [lambda pk=trip.row.pk: worker.advance(pk) for trip in trips]
    at_once(*workers)
    world.run()
    assert world.calls("flight.search") == ["flight.search"]

    for trip in [trip.choose() for trip in trips]:
        trip.confirm(wait=False)
    at_once(*workers)
    world.run()
    assert [(trip["state"], verdict(trip)) for trip in trips] == [("confirmed", [])] * 4
    assert len(world.calls("flight.hold")) == 4
