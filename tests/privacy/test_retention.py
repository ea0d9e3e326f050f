from datetime import timedelta

import pytest
from django.utils import timezone

from bookings import tasks
from bookings.models import LegalHold, Notice, Search
from bookings.shopping.policy_preview import past_searches
from tests.privacy.dump import tables_holding, verify_every_chain
from tests.world import FLIGHT_ONLY


def after(world, days):
    world.wait(days=days)
    tasks.forget()


@pytest.mark.long
def test_a_booking_is_erased_when_its_period_has_passed_since_its_last_event(world, settings):
    settings.RETAIN_BOOKINGS_DAYS = 100
    trip = world.ask().choose().confirm()
    world.wait(days=50)
    trip.say("zebrafish")

    after(world, 99)
    assert tables_holding("zebrafish")

    after(world, 2)
    assert tables_holding("zebrafish") == {}
    assert tables_holding("traveler@example.com") == {"traveler@example.com": {"accounts_user"}}
    assert world.client().get(f"/api/v1/bookings/{trip.id}/").status_code == 404
    verify_every_chain(world)


def test_a_trip_that_is_not_over_outlasts_a_short_period(world, settings):
    settings.RETAIN_BOOKINGS_DAYS = 1
    trip = world.ask().choose().confirm()

    after(world, 5)

    assert trip["messages"]


@pytest.mark.long
def test_a_hold_or_a_period_of_zero_keeps_bookings_and_e_mails(world, settings):
    trip = world.quoted().confirm()
    world.send_mail()
    last_day = timezone.localdate() + timedelta(900)
    LegalHold.objects.create(person=world.people["traveler"], reason="A dispute", ends_on=last_day)
    after(world, 800)
    settings.RETAIN_BOOKINGS_DAYS = settings.RETAIN_EMAILS_DAYS = 0
    after(world, 800)

    assert trip["messages"]
    assert trip.row.notices.exists()


@pytest.mark.long
def test_sent_e_mails_expire_and_unsent_ones_stay(world):
    world.quoted().confirm()
    world.send_mail()
    unsent = world.ask(role="colleague").choose().confirm()

    after(world, 89)
    assert Notice.objects.count() == 2
    after(world, 2)
    assert Notice.objects.get().booking == unsent.row


@pytest.mark.long
def test_search_results_expire_unless_they_can_still_be_chosen_from(world, settings):
    settings.RETAIN_SEARCH_RESULTS_DAYS = 1
    booked = world.ask().choose().confirm()
    choosing = world.ask("A hotel in Boston, 9 to 12 February")
    spend = booked["search_spend"]

    after(world, 2)
    assert [str(search.paid_by_id) for search in Search.objects.all() if search.offers] == [
        choosing.id
    ]
    assert [search.trip.request.destination.city for search in past_searches(10)] == ["Boston"]
    assert booked["search_spend"] == spend

    after(world, 40)
    assert not any(search.offers for search in Search.objects.all())


@pytest.mark.parametrize("held", ["traveler", "colleague", "arranger"])
def test_a_hold_keeps_search_results_even_if_another_trip_paid_for_them(world, held):
    world.offered(FLIGHT_ONLY, role="approver")
    trip = world.ask(FLIGHT_ONLY, role="arranger", travelers=("traveler", "colleague"))
    uncovered = world.ask("A hotel in Boston, 9 to 12 February", role="approver")
    last_day = timezone.localdate() + timedelta(200)
    LegalHold.objects.create(person=world.people[held], reason="A dispute", ends_on=last_day)

    after(world, 150)
    assert all(listing.found and listing.trip for listing in trip.row.listings.all())
    assert not any(listing.found for listing in uncovered.row.listings.all())

    after(world, 60)
    assert not any(search.offers for search in Search.objects.all())
