"""The saga only marks facts as stale, and whatever reads them brings them up to date."""

from datetime import timedelta

import pytest

from bookings import tasks
from bookings.admin import dashboard
from bookings.models import PresenceFact, PurchaseFact, Search
from bookings.privacy.erasure import request_erasure
from bookings.privacy.retention import apply_retention
from tests.bookings.money import at_suppliers
from tests.reporting.reading import REPORT, signed_in, total


def test_the_scheduled_task_writes_the_facts_that_the_saga_did_not(world):
    world.booked(room=None)
    assert not PurchaseFact.objects.exists()

    tasks.refresh_reports()

    assert PurchaseFact.objects.get().cost == at_suppliers(world) * 100


def test_the_list_of_bookings_shows_what_was_just_spent(world):
    paid = world.booked(room=None).row.reservations.get(kind="flight").paid

    assert str(paid) in signed_in(world).get("/admin/bookings/booking/").text


@pytest.mark.long
def test_one_request_refreshes_a_bounded_number_and_says_what_is_left(world, monkeypatch):
    monkeypatch.setattr(dashboard, "MAX_REFRESHED", 1)
    for month in ("February", "March", "April"):
        world.book(room=None, month=month)
    manager = signed_in(world)

    assert "changes to 2 bookings are not in these figures" in manager.get("/admin/").text
    assert manager.get(REPORT).status_code == 503
    assert total(world, "spend") == at_suppliers(world)
    assert "not in these figures" not in manager.get("/admin/").text


def test_the_lowest_fare_is_measured_before_search_results_expire(world, settings):
    settings.RETAIN_SEARCH_RESULTS_DAYS = 1
    world.book(room=None)
    world.clock.shift(timedelta(days=2))

    apply_retention()

    assert Search.objects.get().offers == ()
    assert PurchaseFact.objects.get().lowest_fare


def test_an_erasure_keeps_the_latest_spend_and_no_whereabouts(world):
    world.booked(room=None)
    world.clock.shift(timedelta(days=400))
    world.run()

    assert request_erasure(world.people["traveler"], by=None).completed_at

    assert total(world, "spend", first="2027-01-01", last="2027-03-01") == at_suppliers(world)
    purchase = PurchaseFact.objects.get()
    assert purchase.lowest_fare
    assert purchase.traveler is None
    assert not PresenceFact.objects.exists()
