"""Arrangers and guests: who may book for whom, and edit whose profile."""

import pytest
from django.db import IntegrityError, transaction

from audit.models import Event
from bookings.models import Booking
from bookings.services import profiles
from tests.privacy.dump import tables_holding
from tests.web.pages import Visitor
from travelagent.accounts import guests
from travelagent.accounts.models import User

GUEST = {
    "first_name": "Visiting",
    "last_name": "Candidate",
    "born_on": "1990-03-04",
    "gender": "m",
    "phone": "+447700900123",
    "contact_email": "Candidate@example.org",
}


def profile_of(person):
    return f"/profile/{person.pk}/"


def add_guest(visitor, **entered):
    visitor.open("/profile/guests/new/")
    return visitor.press("Save", **GUEST | entered)


def trail(*facts):
    events = Event.objects.filter(chain=profiles.PEOPLE_CHAIN)
    return [(event.type, *(event.payload[fact] for fact in facts)) for event in events]


def test_the_demos_arranger_books_for_two_people_who_have_no_tie_to_each_other(world):
    arranger, traveler, colleague = map(world.people.get, ("arranger", "traveler", "colleague"))

    assert set(arranger.people_to_book_for()) == {arranger, traveler, colleague}
    assert arranger.manager == world.people["approver"]
    for one, other in [(traveler, colleague), (colleague, traveler)]:
        assert list(one.people_to_book_for()) == [one]
        assert Visitor(one).open(profile_of(other)).status == 404


@pytest.mark.long
def test_an_arranger_has_the_profile_from_being_named_until_being_removed(world, traveler):
    person, named = world.people["traveler"], world.people["colleague"]
    colleague = Visitor(named)
    traveler.open("/profile/")
    for _ in range(2):
        traveler.press("Name an arranger", email="Colleague@Example.com")

    assert colleague.open("/profile/").all("a", href=profile_of(person))
    page = colleague.open(profile_of(person))
    assert "arranger@example.com" not in page.text
    colleague.press("Save", phone="+13125550111", email="taken@example.org", arrangers=[])
    person.refresh_from_db()
    assert (person.phone, person.email) == ("+13125550111", "traveler@example.com")
    assert person.arrangers.count() == 2

    traveler.press("Remove Demo Colleague")
    assert colleague.press("Save", phone="+13125550122").status == 404
    assert trail("person", "actor") == [
        ("arranger.named", person.pk, person.pk),
        ("profile.changed", person.pk, named.pk),
        ("arranger.removed", person.pk, person.pk),
    ]
    assert Event.objects.get(type="arranger.removed").payload["arranger"] == named.pk


def test_neither_a_manager_nor_staff_nor_an_arranger_reach_further(world):
    people = world.people
    for role, whose in [
        ("approver", "traveler"),
        ("travel_manager", "traveler"),
        ("traveler", "arranger"),
    ]:
        assert Visitor(people[role]).open(profile_of(people[whose])).status == 404

    arranger = Visitor(people["arranger"])
    arranger.open("/profile/")
    assert arranger.post(f"/profile/arrangers/{people['arranger'].pk}/remove/").status == 404
    assert arranger.post(f"/profile/guests/{people['traveler'].pk}/remove/").status == 404


def test_only_another_active_person_can_be_named_and_only_so_many(world, traveler, monkeypatch):
    monkeypatch.setattr(profiles, "MAX_ARRANGERS", 1)
    User.objects.filter(email="colleague@example.com").update(is_active=False)
    traveler.open("/profile/")

    for email, complaint in [
        ("colleague@example.com", "Nobody here"),
        ("traveler@example.com", "for yourself"),
        ("approver@example.com", "up to 1 arrangers"),
    ]:
        page = traveler.press("Name an arranger", email=email)
        assert (page.status, page.one("input", name="email")["value"]) == (400, email)
        assert complaint in page.one(class_="errorlist").text
    assert list(world.people["traveler"].arrangers.all()) == [world.people["arranger"]]


def test_a_guest_can_be_booked_for_and_can_never_sign_in(world, traveler):
    traveler.open("/profile/guests/new/", next="/trips/new/")
    assert "required" in traveler.press("Save", **GUEST | {"contact_email": ""}).text
    traveler.press("Save", **GUEST, known_traveler_number="981234567")

    guest = world.people["traveler"].guests.get()
    passenger = guest.as_passenger()
    assert traveler.path == "/trips/new/"
    assert (passenger.email, passenger.family_name) == ("candidate@example.org", "CANDIDATE")
    assert passenger.documents.known_traveler_number == "981234567"
    assert guest.email.endswith(".invalid")
    assert not guest.has_usable_password()
    assert [group.name for group in guest.traveler_groups.all()] == ["Guests"]
    assert guest.approving_manager == world.people["approver"]
    for power in ("is_active", "is_staff", "is_superuser"):
        with pytest.raises(IntegrityError), transaction.atomic():
            User.objects.filter(pk=guest.pk).update(**{power: True})


def test_two_hosts_of_the_same_guest_learn_nothing_of_each_other(world, traveler):
    colleague = Visitor(world.people["colleague"])
    first, second = add_guest(traveler), add_guest(colleague)
    assert first.one("main").text == second.one("main").text

    traveler.press("Save", phone="+447700900456")
    ours, theirs = (world.people[role].guests.get() for role in ("traveler", "colleague"))
    assert (ours.phone, theirs.phone) == ("+447700900456", GUEST["phone"])
    assert colleague.post(f"/profile/guests/{ours.pk}/remove/").status == 404
    for stranger in (colleague, Visitor(world.people["arranger"])):
        assert stranger.open(profile_of(ours)).status == 404


@pytest.mark.long
def test_guests_have_a_limit_and_one_without_trips_can_make_room(world, traveler, monkeypatch):
    monkeypatch.setattr(guests, "MAX_GUESTS", 1)
    add_guest(traveler)
    assert "up to 1 guests" in add_guest(traveler, last_name="Speaker").text

    traveler.open("/profile/")
    traveler.press("Remove Visiting Candidate")
    assert tables_holding("Candidate") == {}

    add_guest(traveler, last_name="Speaker")
    host = world.people["traveler"]
    trip, guest = Booking.objects.create(traveler=host), host.guests.get()
    trip.companions.add(guest)
    traveler.open("/profile/")
    assert "only a privacy officer" in traveler.press("Remove Visiting Speaker").text

    trip.companions.clear()
    Booking.objects.update(traveler=guest)
    assert "only a privacy officer" in traveler.press("Remove Visiting Speaker").text
    assert trail() == [("guest.added",), ("guest.removed",), ("guest.added",)]


def test_a_download_has_a_shared_trip_without_what_suppliers_were_told_of_the_others(world):
    trip = world.ask("Flight from ORD to SFO on 9 February").choose().confirm()
    trip.row.companions.add(world.people["colleague"])

    [ours], [theirs] = (
        Visitor(world.people[role]).client.get("/profile/data/").json()["trips"]
        for role in ("traveler", "colleague")
    )

    assert ours["id"] == theirs["id"] == trip.id
    assert "born_on" in str(ours)
    assert "born_on" not in str(theirs)
