"""Erasing one of a party, or whoever arranged it, leaves the others their trip."""

import pytest

from bookings import tasks
from bookings.models import PurchaseFact, Reservation
from bookings.privacy.erasure import request_erasure
from tests.privacy.dump import tables_holding, verify_every_chain
from travelagent.accounts import guests

BOTH = {"role": "arranger", "travelers": ("traveler", "colleague")}


@pytest.mark.parametrize("role", ["traveler", "colleague", "arranger"])
@pytest.mark.long
def test_nothing_names_them_afterwards_and_the_rest_still_see_the_trip(world, single_out, role):
    person, details = single_out(role)
    trip = world.book(**BOTH).cancel()
    world.send_mail()

    assert request_erasure(person, by=None).completed_at

    assert tables_holding(*details) == {}
    assert not Reservation.objects.filter(traveler=person).exists()
    assert not PurchaseFact.objects.filter(traveler=person).exists()
    trip.role = next(traveler for traveler in BOTH["travelers"] if traveler != role)
    assert (trip["state"], len(trip["reservations"])) == ("cancelled", 4)
    assert person.pk not in [traveler["id"] for traveler in trip["travelers"]]
    verify_every_chain(world)


def test_a_companions_erasure_waits_for_the_trip_to_end(world):
    world.booked(room=None, **BOTH)
    assert "is not over until" in request_erasure(world.people["colleague"], by=None).waiting_for


def test_a_hosts_guests_are_erased_after_them(world):
    host = world.people["traveler"]
    details = {"first_name": "Visiting", "last_name": "Candidate", "contact_email": "c@example.org"}
    guests.save_new_guest(guests.new_guest(host, **details))
    request_erasure(host, by=None)
    tasks.forget()
    assert tables_holding(*details.values()) == {}
