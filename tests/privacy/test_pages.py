import pytest
from django.contrib.auth.models import Group

from audit.models import Event
from bookings.models import Erasure, LegalHold
from tests.privacy.dump import tables_holding
from tests.world import RETURN_TRIP
from travelagent.accounts.models import ApiToken, User
from travelagent.accounts.roles import Role

PEOPLE, HOLDS = "/admin/accounts/user/", "/admin/bookings/legalhold/"


@pytest.fixture
def officer(world, client):
    officer = User.objects.create_user("privacy@example.com", is_staff=True)
    officer.groups.add(Group.objects.get(name=Role.PRIVACY))
    client.force_login(officer)
    return officer


def erase(client, person, **more):
    body = {"action": "erase", "_selected_action": person.pk, **more}
    return client.post(PEOPLE, body, follow=True)


def trail():
    return [(event.type, event.payload["actor"]) for event in Event.objects.filter(chain="privacy")]


def test_a_privacy_officer_erases_after_confirming(world, client, officer, single_out):
    person, details = single_out("traveler")
    world.ask()

    page = erase(client, person).text
    assert "Erase these people for good?" in page
    assert 'name="action" value="erase"' in page
    assert not Erasure.objects.exists()
    assert f"Person {person.pk} is erased." in erase(client, person, confirmed="yes").text

    assert tables_holding(*details) == {}
    assert trail() == [("erasure.requested", officer.pk), ("erasure.completed", officer.pk)]
    assert client.get(f"/admin/bookings/erasure/{person.erasure.pk}/delete/").status_code == 403


@pytest.mark.parametrize("role", ["travel_manager", "compliance"])
def test_other_staff_can_neither_erase_nor_place_a_hold(world, client, role):
    client.force_login(world.people[role])

    erase(client, world.people["traveler"], confirmed="yes")

    assert not Erasure.objects.exists()
    assert client.get(f"{HOLDS}add/").status_code == 403


def test_only_a_superuser_erases_staff_and_nobody_themselves(world, client, officer, root):
    assert "Only a superuser" in erase(client, root, confirmed="yes").text
    client.force_login(root)
    assert "cannot erase yourself" in erase(client, root, confirmed="yes").text
    assert "is erased" in erase(client, officer, confirmed="yes").text


def test_holds_and_withdrawals_are_recorded(world, client, officer):
    person = world.people["traveler"]
    client.post(f"{HOLDS}add/", {"person": person.pk, "reason": "A claim", "ends_on": "2030-01-01"})

    assert "is in force until 2030-01-01" in erase(client, person, confirmed="yes").text
    client.post(f"/admin/bookings/erasure/{person.erasure.pk}/delete/", {"post": "yes"})
    client.post(f"{HOLDS}{LegalHold.objects.get().pk}/delete/", {"post": "yes"})

    assert not Erasure.objects.exists()
    kinds = ["hold.set", "erasure.requested", "erasure.withdrawn", "hold.lifted"]
    assert trail() == [(kind, officer.pk) for kind in kinds]


def test_a_traveler_downloads_their_own_data_and_nobody_elses(world, client):
    person = world.people["traveler"]
    secret = ApiToken.objects.issue(person, name="Laptop")
    trip = world.ask().choose().confirm()
    world.ask("zebrafish", role="colleague")
    assert client.get("/profile/data/").status_code == 302
    client.force_login(person)
    assert 'href="/profile/data/"' in client.get("/profile/").text

    response = client.get("/profile/data/")

    data = response.json()
    [mine] = data["trips"]
    assert (data["profile"]["born_on"], mine["id"]) == ("1985-04-12", trip.id)
    assert RETURN_TRIP in [message["text"] for message in mine["messages"]]
    assert mine["reservations"][0]["sent_to_supplier"][0]["phone"] == person.phone
    assert data["emails"]
    assert not any(text in response.text for text in ("zebrafish", secret, person.password))
    assert response["Content-Disposition"].startswith("attachment")
