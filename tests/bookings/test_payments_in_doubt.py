"""A payment to Duffel is sent once, and nothing is undone while it may have moved money."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db.migrations.loader import MigrationLoader

from bookings import worker
from bookings.models import Case, Step
from bookings.services import desk
from tests.bookings.money import at_suppliers, on_the_card
from tests.proofs.orders import verdict

HOUR = 3600


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def trip(world):
    return world.quoted()


def say_that_nothing_exists(world):
    case, manager = Case.objects.get(closed_at=None), world.people["travel_manager"]
    desk.act(case.pk, desk.Action.NOTHING_EXISTS, by=manager, text="Duffel’s support says so.")
    world.run()


def assert_left_to_a_person(trip):
    assert (trip["state"], trip["open_cases"]) == ("incomplete", 1)
    assert trip.world.calls("flight.ticket", "flight.cancel") == ["flight.ticket"]
    assert not any("Nothing was charged" in message["text"] for message in trip["messages"])
    assert verdict(trip) == []


@pytest.mark.long
@pytest.mark.parametrize("fault", ["error", "payment_unrecorded"])
def test_after_a_500_only_duffels_support_can_say_that_nothing_was_paid(world, trip, fault):
    world.arm("flight.ticket", fault, 3)
    trip.confirm()
    assert_left_to_a_person(trip)
    assert "ask its support" in Case.objects.get().summary
    world.wait(days=4)
    assert_left_to_a_person(trip)


@pytest.mark.long
def test_the_trip_is_undone_once_support_says_that_nothing_was_paid(world, trip):
    world.arm("flight.ticket", "error")
    trip.confirm()
    say_that_nothing_exists(world)
    assert (trip["state"], len(world.calls("flight.ticket"))) == ("rolled_back", 1)
    assert verdict(trip) == []


@pytest.mark.long
def test_a_payment_that_was_made_despite_a_500_confirms_the_trip(world, trip):
    world.arm("flight.ticket", "error_after_acting")
    assert (trip.confirm()["state"], len(world.calls("flight.ticket"))) == ("confirmed", 1)


@pytest.mark.parametrize("error", [False, True])
@pytest.mark.parametrize(("then", "state"), [("succeeded", "confirmed"), ("failed", "rolled_back")])
@pytest.mark.long
def test_a_pending_payment_is_waited_for(world, trip, error, then, state):
    world.arm("flight.ticket", "payment_pending", seconds=2 * HOUR, then=then, error=error)
    trip.confirm()
    assert_left_to_a_person(trip)
    world.wait(hours=8)
    assert (trip["state"], len(world.calls("flight.ticket"))) == (state, 1)
    assert (on_the_card(world), verdict(trip)) == (at_suppliers(world), [])


@pytest.mark.long
def test_a_hold_does_not_count_as_lapsed_while_its_payment_is_pending(world, trip):
    world.arm("flight.ticket", "payment_pending", seconds=80 * HOUR)
    trip.confirm()
    world.wait(hours=90)
    assert (trip["state"], verdict(trip)) == ("confirmed", [])


def test_the_desk_cannot_say_that_a_listed_payment_does_not_exist(world, trip):
    world.arm("flight.ticket", "payment_pending", seconds=HOUR)
    trip.confirm()
    with pytest.raises(desk.ConflictError, match="still unfinished"):
        say_that_nothing_exists(world)


def test_a_payment_whose_worker_died_is_not_sent_by_the_next(world, trip):
    trip.confirm(wait=False)
    claim = worker.claim(trip.id)
    while not Step.objects.filter(operation="flight.ticket").exists():
        claim = worker.record(claim, claim.job.call())
    world.run()
    # It may have died after a 500, which leaves no trace either.
    assert (trip["state"], trip["open_cases"]) == ("incomplete", 1)
    assert "Nothing was charged" not in trip.last_words

    say_that_nothing_exists(world)
    world.run()
    assert (trip["state"], world.calls("flight.ticket")) == ("rolled_back", [])


def test_a_payment_that_was_in_doubt_at_the_upgrade_is_not_sent_again(world, trip):
    world.arm("flight.ticket", "error")
    trip.confirm(wait=False)
    world.work()
    assert Step.objects.filter(status="in_doubt").update(doubt="look_up") == 1
    [name] = (name for app, name in MigrationLoader(None).disk_migrations if "resend" in name)
    import_module(f"bookings.migrations.{name}").forbid_resending(apps, None)
    world.run()
    assert_left_to_a_person(trip)
