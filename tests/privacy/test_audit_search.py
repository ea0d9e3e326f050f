"""An officer finds a trip by any of its travelers."""

from importlib import import_module

import pytest
from django.apps import apps

from audit.models import Companion
from bookings.privacy.erasure import request_erasure
from tests.audit.test_admin import search
from tests.privacy.test_names import rename
from tests.privacy.test_parties import BOTH


@pytest.fixture
def party_trip(world, client):
    client.force_login(world.people["compliance"])
    rename(world, "colleague", "Second", "Flyer")
    world.ask("Hello")
    return world.ask("Hello", **BOTH).row.chain


def test_a_companion_is_found_by_address_and_by_their_name_then_and_now(world, client, party_trip):
    rename(world, "colleague", "Second", "Married")

    for words in ("second flyer", '"Second Married"', "colleague@example.com", "flyer traveler"):
        assert search(client, q=words) == [party_trip]
    assert "Demo Traveler, Second Flyer" in client.get("/admin/audit/chain/").text


@pytest.mark.parametrize(("erased", "is_found"), [("traveler", True), ("colleague", False)])
def test_a_companion_is_found_until_erased_and_in_trips_from_before_the_index(
    world, client, party_trip, erased, is_found
):
    assert request_erasure(world.people[erased], by=None).completed_at
    expected = [party_trip] if is_found else []
    assert search(client, q="flyer") == expected

    Companion.objects.all().delete()
    import_module("audit.migrations.0005_index_companions").index_companions(apps, None)

    assert search(client, q="flyer") == expected
    assert Companion.objects.count() == len(expected)
