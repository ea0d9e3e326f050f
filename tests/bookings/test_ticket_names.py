"""A ticket has the name that its confirmed quote showed."""

import pytest
from django.urls import reverse

from bookings import worker
from bookings.models import Step
from tests.reporting.reading import signed_in
from tests.world import NEEDS_APPROVAL


@pytest.fixture
def world(small_world):
    return small_world


def rename(world, family_name="Renamed"):
    world.people["traveler"].last_name = family_name
    world.people["traveler"].save()


def names_sent():
    return {
        passenger.family_name for step in Step.objects.all() for passenger in step.write.passengers
    }


def test_a_name_edited_while_approval_waits_is_confirmed_again_before_it_is_ticketed(world):
    trip = world.ask(NEEDS_APPROVAL).choose().confirm()
    rename(world)
    page = signed_in(world, "traveler").get(trip.row.get_absolute_url()).text
    assert "The quote was confirmed for TRAVELER/DEMO" in page

    trip.decide("approve")

    assert (trip["state"], world.statuses("flights")) == ("quoted", [])
    assert "A name was edited after you confirmed" in trip.last_words
    assert trip.confirm().decide("approve")["state"] == "confirmed"
    assert names_sent() == {"RENAMED"}


def test_a_name_edited_between_two_writes_changes_neither(world):
    trip = world.ask().choose().confirm(wait=False)
    held = worker.claim(trip.row.pk)
    while not world.statuses("flights"):
        held = worker.record(held, held.job.call())
    rename(world)
    while held:
        held = worker.record(held, held.job.call())

    assert (trip["state"], names_sent()) == ("confirmed", {"TRAVELER"})


def test_a_page_that_shows_an_older_name_cannot_confirm(world):
    trip, client = world.ask().choose(), signed_in(world, "traveler")
    assert 'name="names" value="TRAVELER/DEMO"' in client.get(trip.row.get_absolute_url()).text
    rename(world)
    url, digest = reverse("bookings:confirm", args=[trip.id]), trip["quote"]["digest"]

    refusal = client.post(url, {"digest": digest, "names": "TRAVELER/DEMO"})

    assert (refusal.status_code, trip["state"]) == (409, "quoted")
    assert "RENAMED/DEMO" in refusal.text
    client.post(url, {"digest": digest, "names": "RENAMED/DEMO"})
    world.run()
    assert (trip["state"], names_sent()) == ("confirmed", {"RENAMED"})


def test_the_approver_is_told_that_approving_an_edited_name_books_nothing(world):
    trip, client = world.ask(NEEDS_APPROVAL).choose().confirm(), signed_in(world, "approver")
    url, warning = reverse("bookings:approval", args=[trip.id]), "only sends the quote back"
    assert warning not in client.get(url).text

    rename(world)

    assert warning in client.get(url).text


def test_the_api_gives_the_names_and_checks_those_that_are_sent_back(world):
    trip = world.ask().choose()
    shown = {"quote": trip["quote"]["digest"], "ticket_names": trip["quote"]["ticket_names"]}
    assert shown["ticket_names"] == ["TRAVELER/DEMO"]
    rename(world)

    assert trip.post("confirmation", shown).data["code"] == "stale_quote"
    assert trip["quote"]["ticket_names"] == ["RENAMED/DEMO"]
    trip.do("confirmation", shown | {"ticket_names": ["RENAMED/DEMO"]})
    rename(world, "Again")
    assert (trip["state"], trip["quote"]["ticket_names"]) == ("confirmed", ["RENAMED/DEMO"])


def test_a_quote_is_still_read_while_a_name_cannot_be_ticketed(world):
    trip = world.ask().choose()
    rename(world, "山田")

    assert trip["quote"]["ticket_names"] == []
