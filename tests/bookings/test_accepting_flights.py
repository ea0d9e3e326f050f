"""A traveler may accept the flights that an airline has moved, and the airline is then told."""

import pytest

from bookings.models import Case
from tests.bookings.disruptions import (
    DAY,
    assert_is_put_right,
    codes,
    disrupt,
    nights,
    remedy,
    standing,
    take,
)
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.replay.evidence import EvidenceCheck, download


@pytest.fixture
def world(small_world):
    yield small_world
    assert not small_world.worker_raised


def test_accepting_a_later_flight_home_books_only_the_extra_night_at_the_same_hotel(world):
    trip = world.booked()
    hotel = trip.part("hotel")["name"]
    assert disrupt(trip, slice=1, minutes=DAY) == ["no_bed"]
    assert_is_put_right(take(trip, remedy(trip, "accept")))
    assert nights(trip) == [("09", "12"), ("12", "13")]
    assert {room["name"] for room in standing(trip, "hotel")} == {hotel}


def test_the_airline_is_told_of_an_acceptance_once_the_room_is_secured(world):
    trip = world.booked()
    disrupt(trip, slice=1, minutes=DAY)
    world.arm("hotel.book", "refuse")
    take(trip, remedy(trip, "accept"))
    assert (codes(trip), world.calls("flight.accept")) == (["no_bed"], [])
    world.arm("flight.accept", "lost_reply")
    assert_is_put_right(take(trip, remedy(trip, "accept")))
    assert world.calls("hotel.book", "flight.accept")[-2:] == ["hotel.book", "flight.accept"]
    assert not trip.row.reservations.get(kind="flight").record.awaits_acceptance
    assert list(EvidenceCheck().faults_of(download(world, trip), trip)) == []

    world.wait(hours=1)
    assert disrupt(trip, slice=1, minutes=DAY) == ["no_bed"]
    assert_is_put_right(take(trip, remedy(trip, "accept")))
    assert world.calls("flight.accept") == ["flight.accept"] * 2


def test_an_acceptance_that_the_airline_refuses_goes_to_the_desk(world):
    trip = world.booked()
    disrupt(trip, slice=1, minutes=DAY)
    world.arm("flight.accept", "refuse")
    take(trip, remedy(trip, "accept"))
    assert "did not take the acceptance" in Case.objects.get(closed_at=None).summary
    assert nights(trip) == [("09", "12"), ("12", "13")]
    assert on_the_card(world) == at_suppliers(world)


def test_times_that_the_traveler_has_not_seen_are_not_accepted(world):
    trip = world.booked(room=None)
    disrupt(trip, slice=1, minutes=DAY)
    trip.select(remedy(trip, "own_bed")).confirm(wait=False)
    world.clock.shift(1)
    world.sandbox.disrupt(trip.part("flight")["reference"], slice=1, minutes=DAY, silent=True)
    world.run()
    assert (world.calls("flight.accept"), codes(trip)) == ([], ["no_bed"])


def test_a_traveler_who_has_a_bed_can_say_so_at_no_cost(world):
    trip = world.booked(room=None)
    assert disrupt(trip, slice=1, minutes=DAY) == ["no_bed"]
    trip.select(remedy(trip, "own_bed"))
    assert amount(trip["quote"]["total"]) == 0
    assert_is_put_right(trip.confirm())
