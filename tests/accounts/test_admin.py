import pytest
from django.contrib import admin as site
from django.utils import timezone

from tests.accounts.office import PASSWORD, PEOPLE, Admin, audited
from travelagent.accounts.models import User
from travelagent.domain.people import Documents


def test_no_page_shows_a_travel_document(office):
    office.traveler.documents = Documents(known_traveler_number="TT1234567")
    office.traveler.save()
    client = Admin(office.superuser).client

    for url in (PEOPLE, f"{PEOPLE}{office.traveler.pk}/change/"):
        page = client.get(url).text
        assert office.traveler.email in page
        assert "TT1234567" not in page
        assert office.traveler.encrypted_documents not in page
    apps = {model._meta.app_label for model in site.site._registry}
    assert not apps & {"account", "mfa", "socialaccount"}


def test_a_guest_can_be_given_another_host_but_never_an_account(office):
    guest, admin = office.guest(), Admin(office.superuser)

    assert "required" in admin.edit(guest, host="")
    admin.edit(
        guest, host=office.superuser.pk, is_active=True, is_staff=True, email="a@example.com"
    )
    now = User.objects.get(pk=guest.pk)
    assert (now.host, now.is_active, now.email) == (office.superuser, False, guest.email)
    assert admin.client.get(f"{PEOPLE}{guest.pk}/password/").status_code == 403


@pytest.mark.long
def test_only_a_superuser_sets_a_password_and_each_edit_is_audited(office):
    url, new = f"{PEOPLE}{office.traveler.pk}/password/", "another long passphrase"
    values = {"password1": new, "password2": new, "usable_password": "true"}
    manager = Admin(office.travel_manager)

    manager.post(url, values)
    assert manager.response.status_code == 403
    assert User.objects.get(pk=office.traveler.pk).check_password(PASSWORD)
    assert "../password/" not in manager.client.get(f"{PEOPLE}{office.traveler.pk}/change/").text

    Admin(office.superuser).post(url, values)
    manager.edit(office.traveler, home_airport="ORD")
    assert User.objects.get(pk=office.traveler.pk).check_password(new)
    assert audited() == ["person.edited"] * 2


def test_only_a_superuser_changes_the_address_of_an_account_that_is_in_use(office):
    uses_sso = User.objects.create_user("sso@example.com", last_login=timezone.now())
    for person in (office.traveler, uses_sso):
        Admin(office.travel_manager).edit(person, email="taken@example.com", home_airport="ORD")
        now = User.objects.get(pk=person.pk)
        assert (now.email, now.home_airport) == (person.email, "ORD")

    Admin(office.superuser).edit(uses_sso, email="renamed@example.com")
    assert User.objects.get(pk=uses_sso.pk).email == "renamed@example.com"


def test_a_guest_is_nobodys_manager_or_arranger(office):
    guest, admin = office.guest(), Admin(office.travel_manager)

    assert "valid choice" in admin.edit(office.traveler, manager=guest.pk)
    assert "valid choice" in admin.edit(office.traveler, arrangers=[guest.pk])
    admin.edit(office.traveler, arrangers=[office.superuser.pk])
    assert list(office.traveler.arrangers.all()) == [office.superuser]


def test_a_role_without_the_staff_box_is_out_of_a_travel_managers_reach(office):
    office.traveler.groups.set(office.travel_manager.groups.all())
    admin = Admin(office.travel_manager)
    admin.edit(office.traveler, email="mine@example.com")

    assert admin.response.status_code == 403
