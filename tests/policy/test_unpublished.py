"""Nothing is bought until a policy is published, and everyone concerned is told so."""

from importlib import import_module

import pytest
from django.apps import apps

from audit.models import Chain
from policy.models import Version
from policy.selectors import published_policy
from tests.replay.evidence import EvidenceCheck, download
from tests.web.pages import Visitor
from tests.world import open_world

upgrade = import_module("policy.migrations.0003_first_version")


@pytest.fixture
def world(db, monkeypatch):
    monkeypatch.setattr("policy.sample.load_sample_policy", lambda: None)
    # A setting of its own keeps this company apart from the one that other tests replay.
    with open_world(compact=True, COMPANY_NAME="New Company") as opened:
        yield opened


def test_the_traveler_and_the_managers_are_told_and_nothing_is_spent(world, mailoutbox):
    trip = world.ask().say("Search again")
    world.send_mail()

    assert (trip["state"], trip["options"], world.sandbox.ledger()["calls"]) == (
        "collecting",
        [],
        [],
    )
    assert "no travel policy has been published" in trip.last_words
    assert sorted(mail.to[0] for mail in mailoutbox) == [
        "desk@example.com",
        world.people["travel_manager"].email,
    ]
    assert "nothing can be booked" in Visitor(world.people["traveler"]).open("/policy/").text


def test_publishing_even_no_rules_lets_the_same_request_be_booked(world):
    trip, manager = world.ask(), Visitor(world.people["travel_manager"])
    assert "so nothing can be booked" in manager.open("/admin/policy/rule/").text

    assert "Nothing can be booked" in manager.open("/admin/bookings/case/").text
    manager.open("/admin/policy/rule/")

    assert "Nothing can be booked" not in manager.press("Publish").text

    assert trip.say("Search again").choose().confirm()["state"] == "confirmed"


def test_the_upgrade_keeps_a_deployment_without_a_policy_working_with_provable_evidence(world):
    upgrade.publish_no_rules(apps, None)

    trip = world.ask().choose().confirm()

    export = download(world, trip)
    assert (trip["state"], trip["quote"]["policy_version"]) == ("confirmed", 1)
    assert list(EvidenceCheck().faults_of(export, trip)) == []
    assert export["policies"]
    assert published_policy().rules == ()


def test_a_new_deployment_gets_no_policy_from_the_migration(db):
    upgrade.publish_no_rules(apps, None)
    assert (Version.objects.count(), Chain.objects.count()) == (0, 0)
