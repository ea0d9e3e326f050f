"""A poll that finds nothing new makes one query, and hides no change and no loss of access."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session

from bookings.privacy.erasure import request_erasure
from bookings.services import profiles
from bookings.web.polls import TOKEN_LIFETIME
from tests.web.pages import Visitor, url_of
from tests.world import NEEDS_APPROVAL
from travelagent.accounts.leaving import deactivate
from travelagent.accounts.models import User

A_LITTLE_LATER = TOKEN_LIFETIME + timedelta(seconds=1)


@pytest.fixture
def world(small_world):
    return small_world


@pytest.mark.parametrize("party", [["traveler"], ["traveler", "colleague"]])
def test_no_change_costs_one_query(world, arranger, settings, django_assert_num_queries, party):
    settings.STAFF_MFA = True
    arranger.open(url_of(world.ask(role="arranger", travelers=party).choose()))

    with django_assert_num_queries(1):
        answer = arranger.poll()

    assert answer.status == 204
    assert "no-store" in answer.response["Cache-Control"]


def test_an_old_token_is_renewed_by_a_full_render(world, traveler, django_assert_num_queries):
    page = traveler.open(url_of(world.ask()))
    world.clock.shift(A_LITTLE_LATER)

    answer = traveler.poll()
    page.one(id="poll-token").attrs["value"] = answer.response["Poll-Token"]

    with django_assert_num_queries(1):
        assert answer.status == traveler.poll().status == 204


def test_a_new_name_shows_on_an_open_quote_at_once(world, traveler):
    traveler.open(url_of(world.ask().choose()))
    person = world.people["traveler"]
    edited = User.objects.get(pk=person.pk)
    edited.last_name = "Renamed"

    profiles.update_profile(person, edited, by=person)

    assert "renamed" in traveler.poll().text.lower()


@pytest.mark.long
def test_an_overlapping_trip_shows_once_the_token_is_old(world, traveler):
    before = traveler.open(url_of(world.ask().choose()))
    other = world.ask("A hotel in San Francisco, 9 to 12 February")
    other.select(other.option("hotel", refundable=True)).confirm()
    world.clock.shift(A_LITTLE_LATER)

    assert not before.all("a", href=url_of(other))
    assert traveler.poll().all("a", href=url_of(other))


def test_an_approval_that_is_passed_on_shows_at_once(world, traveler):
    traveler.open(url_of(world.ask(NEEDS_APPROVAL).choose().confirm()))

    deactivate([world.people["approver"]], by=None)
    world.run()

    assert traveler.poll().status == 200


def test_an_erasure_shows_at_once(world):
    manager = Visitor(world.people["travel_manager"])
    trip = world.ask().say("cancel")
    page = manager.open(url_of(trip))
    page.one(id="poll").attrs["hx-get"] = f"{url_of(trip)}changes/"  # A closed trip has none.
    assert manager.poll().status == 204

    assert request_erasure(world.people["traveler"], by=None).completed_at

    assert manager.poll().status == 200


@pytest.mark.parametrize(
    ("withdraw", "status"),
    [
        (lambda people: profiles.remove_arranger(people["traveler"], people["arranger"]), 404),
        (lambda people: deactivate([people["arranger"]], by=None), 302),
        (lambda people: Session.objects.all().delete(), 302),
    ],
    ids=["no longer an arranger", "deactivated", "signed out"],
)
def test_whoever_loses_access_is_refused_at_once(world, arranger, withdraw, status):
    arranger.open(url_of(world.ask()))
    assert arranger.poll().status == 204

    withdraw(world.people)

    assert arranger.poll().status == status


def test_a_token_is_good_only_for_its_own_session_and_trip(world, traveler):
    page = traveler.open(url_of(world.ask(wait=False)))

    assert Visitor(world.people["colleague"]).poll(since=page).status == 404
    assert Visitor().poll(since=page).status == 302

    page.one(id="poll").attrs["hx-get"] = (
        url_of(world.ask(role="colleague", wait=False)) + "changes/"
    )
    assert traveler.poll().status == 404
