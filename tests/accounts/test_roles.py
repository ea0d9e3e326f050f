"""A role brings the admin with it, and takes it away again, whatever the Staff box says."""

import pytest
from django.contrib.auth.models import Group

from tests.accounts.office import PASSWORD, PEOPLE, Admin, code_of, sign_in
from tests.web.pages import Visitor
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role

CASES = "/admin/bookings/case/"
WORK = {
    Role.TRAVEL_MANAGER: CASES,
    Role.COMPLIANCE: "/admin/audit/chain/",
    Role.PRIVACY: "/admin/bookings/legalhold/",
}


def holder(role, email="holder@example.com"):
    person = User.objects.create_user(email, PASSWORD)
    Group.objects.get(name=role).user_set.add(person)
    return person


@pytest.mark.parametrize("role", Role)
def test_each_role_opens_its_own_pages_for_as_long_as_it_is_held(office, role):
    root, visitor = Admin(office.superuser), Visitor(office.traveler)
    assert visitor.open(WORK[role]).status == 403

    root.edit(office.traveler, groups=[Group.objects.get(name=role).pk])
    assert visitor.client.get(WORK[role]).status_code == 200
    assert visitor.client.get("/admin/login/")["Location"] == "/admin/"
    assert visitor.client.get("/admin/accounts/apitoken/").status_code == 403

    root.edit(office.traveler, groups=[])
    assert visitor.open(WORK[role]).status == 403


def test_the_pages_link_to_the_admin_for_a_role(office):
    assert "Admin" in Visitor(holder(Role.TRAVEL_MANAGER)).open("/profile/").texts("a")
    assert "Admin" not in Visitor(office.traveler).open("/profile/").texts("a")


def test_a_superuser_who_is_given_cases_needs_no_staff_box_either(office):
    User.objects.filter(pk=office.superuser.pk).update(is_staff=False)

    assert Admin(office.superuser).client.get(CASES).status_code == 200


def test_the_second_factor_still_comes_first(db, settings):
    settings.STAFF_MFA = True
    visitor = sign_in(holder(Role.TRAVEL_MANAGER).email)
    assert visitor.client.get(CASES)["Location"].startswith("/accounts/2fa/totp/activate/")

    visitor.press("Turn it on", code=code_of(visitor.page.one(id="totp-key").text))
    assert visitor.client.get(CASES).status_code == 200


def test_the_admins_sign_in_page_checks_no_password(office):
    admin = Admin(office.travel_manager)
    admin.post("/admin/login/", {"username": office.superuser.email, "password": PASSWORD})

    assert admin.client.session["_auth_user_id"] == str(office.travel_manager.pk)


def test_a_travel_manager_edits_travelers_but_no_staff_and_no_roles(office):
    admin, officer = Admin(holder(Role.TRAVEL_MANAGER)), holder(Role.PRIVACY, "po@example.com")
    every_role = list(Group.objects.values_list("pk", flat=True))
    admin.edit(office.traveler, home_airport="ORD", groups=every_role, is_superuser=True)

    now = User.objects.get(pk=office.traveler.pk)
    assert (now.home_airport, now.groups.count(), now.is_superuser) == ("ORD", 0, False)
    for staff in (officer, office.superuser, User.objects.get(email="holder@example.com")):
        admin.edit(staff, home_airport="ORD")
        assert admin.response.status_code == 403


def test_only_a_superuser_erases_someone_who_holds_a_role(office):
    admin = Admin(holder(Role.PRIVACY))
    target = holder(Role.TRAVEL_MANAGER, "other@example.com")

    assert admin.client.get(PEOPLE).status_code == 200
    assert "Only a superuser can erase" in admin.act("erase", target)
