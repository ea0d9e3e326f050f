"""A token has staff powers only if it was made after a second factor, and never outlives one."""

from datetime import timedelta
from io import StringIO
from unittest import mock

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from audit.models import Event
from tests.accounts.office import PASSWORD, PEOPLE, Admin, code_of, last_link, sign_in
from tests.web.pages import Visitor, link
from tests.world import NEEDS_APPROVAL
from travelagent.accounts.models import ApiToken, User
from travelagent.accounts.roles import Role
from travelagent.demo.company import issue_tokens

TOKENS, TRAVELER = "/accounts/tokens/", "traveler@example.com"
NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "another long passphrase")


def create(visitor, name="Sync"):
    visitor.open(TOKENS)
    return visitor.press("Create", name=name).one(id="new-token").text


def issue(email):
    call_command("issue_token", email, stdout=(printed := StringIO()))
    return printed.getvalue().strip()


def api(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def works(secret):
    return api(secret).get("/api/v1/bookings/").status_code == 200


def set_up_app(visitor):
    key = visitor.open("/accounts/2fa/totp/activate/").one(id="totp-key").text
    visitor.press("Turn it on", code=code_of(key))


def promote(person, role=Role.COMPLIANCE):
    person.groups.add(Group.objects.get(name=role))


def later(**duration):
    return time_machine.travel(timezone.now() + timedelta(**duration))


class TestStaffPowers:
    @pytest.fixture(autouse=True)
    def _company(self, small_world, settings):
        settings.STAFF_MFA = True
        self.trip = small_world.ask()
        self.person = User.objects.create_user("officer@example.com", PASSWORD)

    def reach(self, secret):
        """How many trips it lists, and the answers for someone else's trip and its export."""
        client, url = api(secret), f"/api/v1/bookings/{self.trip.id}/"
        listed = len(client.get("/api/v1/bookings/").json()["results"])
        return listed, client.get(url).status_code, client.get(f"{url}audit/").status_code

    @pytest.mark.parametrize("power", [Role.COMPLIANCE, Role.TRAVEL_MANAGER, "superuser"])
    def test_a_token_from_before_a_promotion_never_gains_them(self, power):
        visitor = sign_in(self.person.email)
        secrets = [create(visitor), issue(self.person.email)]
        set_up_app(visitor)
        secrets.append(create(visitor, "After the code"))
        if power == "superuser":
            User.objects.filter(pk=self.person.pk).update(is_superuser=True)
        else:
            promote(self.person, power)

        assert [self.reach(secret) for secret in secrets] == [(0, 404, 404)] * 3
        assert visitor.open(TOKENS).texts(class_="badge").count("No staff powers") == 3

    def test_one_made_after_a_code_has_them_while_its_owner_does(self):
        promote(self.person)
        visitor = sign_in(self.person.email)
        set_up_app(visitor)
        secret = create(visitor)
        assert self.reach(secret) == (1, 200, 200)

        self.person.groups.clear()
        assert self.reach(secret) == (0, 404, 404)

    def test_a_providers_own_second_factor_counts_if_it_enforces_one(self, provider, settings):
        settings.OIDC_ENFORCES_MFA = True
        promote(self.person)
        provider.sign_in(visitor := Visitor(), self.person.email)

        assert self.reach(create(visitor)) == (1, 200, 200)

    def test_without_staff_mfa_a_token_has_its_owners_powers_until_it_is_on(self, settings):
        settings.STAFF_MFA = False
        promote(self.person)
        secret = create(sign_in(self.person.email))
        assert self.reach(secret) == (1, 200, 200)

        settings.STAFF_MFA = True
        assert self.reach(secret) == (0, 404, 404)

    def test_an_operator_grants_them_on_the_record(self):
        promote(self.person)

        assert self.reach(issue(self.person.email)) == (1, 200, 200)
        event = Event.objects.get(type="token.created")
        assert (event.payload["person"], event.payload["staff_powers"]) == (self.person.pk, True)

    def test_the_demos_tokens_have_them_in_an_older_folder_too(self, small_world):
        before = issue_tokens(small_world.people)
        ApiToken.objects.update(staff_powers=False)

        assert issue_tokens(small_world.people) == before
        assert self.reach(before["compliance"]) == (1, 200, 200)


@pytest.mark.parametrize("is_arranger", [False, True])
@pytest.mark.long
def test_an_approval_that_came_with_the_role_takes_staff_powers(world, settings, is_arranger):
    settings.STAFF_MFA = True
    desk = world.people["travel_manager"]
    if is_arranger:
        world.people["approver"].arrangers.add(desk)
    trip = world.ask(NEEDS_APPROVAL, role="approver").choose().confirm()
    url, body = f"/api/v1/bookings/{trip.id}/approval/", {"quote": trip["quote"]["digest"]}

    def reject(secret):
        return api(secret).post(url, body | {"decision": "reject"}, "application/json").status_code

    assert reject(ApiToken.objects.issue(desk, name="Old")) == (403 if is_arranger else 404)
    assert reject(issue(desk.email)) == 200


def test_an_old_session_shows_the_password_first_and_keeps_what_was_typed(office):
    visitor = sign_in(TRAVELER, heading=TOKENS)
    with later(minutes=6):
        visitor.press("Create", name="Expense sync", days="")
        assert (visitor.path, ApiToken.objects.count()) == ("/accounts/reauthenticate/", 0)

        assert "not been created yet" in visitor.press("Confirm", password=PASSWORD).text
        assert works(visitor.press("Create").one(id="new-token").text)
        assert list(ApiToken.objects.values_list("name", "expires_at")) == [("Expense sync", None)]


@pytest.mark.long
def test_an_old_session_cannot_choose_a_first_password_to_pass_for_a_new_one(office, provider):
    person = User.objects.create_user("sso@example.com")
    provider.sign_in(visitor := Visitor(), person.email)
    visitor.open("/accounts/password/set/")
    with later(minutes=6):
        page = visitor.press("Set Password", **NEW_PASSWORD)
        assert not User.objects.get(pk=person.pk).has_usable_password()
        assert "passphrase" not in str([row.get_decoded() for row in Session.objects.all()])

        provider.sign_in(visitor, person.email, start=link(page, "Continue with"))
        visitor.press("Set Password", **NEW_PASSWORD)
        assert User.objects.get(pk=person.pk).has_usable_password()


def change_password(office, visitor):
    assert "revokes any API tokens" in visitor.open("/accounts/password/change/").text
    page = visitor.press("Change Password", oldpassword=PASSWORD, **NEW_PASSWORD)
    assert "1 API token of this account was revoked" in page.text


def reset_password(office, visitor):
    stranger = Visitor()
    stranger.open("/accounts/password/reset/")
    stranger.press("Reset", email=TRAVELER)
    stranger.open(last_link())
    stranger.press("Change Password", **NEW_PASSWORD)


def change_password_in_the_admin(office, visitor):
    promote(office.traveler)
    values = {f"new_{name}": value for name, value in NEW_PASSWORD.items()}
    Admin(office.traveler).post("/admin/password_change/", values | {"old_password": PASSWORD})


def have_password_set(office, visitor):
    values = NEW_PASSWORD | {"usable_password": "true"}
    Admin(office.superuser).post(f"{PEOPLE}{office.traveler.pk}/password/", values)


def have_password_turned_off(office, visitor):
    values = {"usable_password": "false", "unset-password": "1"}
    Admin(office.superuser).post(f"{PEOPLE}{office.traveler.pk}/password/", values)


def run_changepassword(office, visitor):
    with mock.patch("getpass.getpass", return_value=NEW_PASSWORD["password1"]):
        call_command("changepassword", TRAVELER, stdout=StringIO())


def remove_app(office, visitor):
    visitor.open("/accounts/2fa/totp/deactivate/")
    visitor.press("Deactivate")


def replace_recovery_codes(office, visitor):
    visitor.open("/accounts/2fa/recovery-codes/generate/")
    visitor.press("Generate")


def have_app_reset(office, visitor):
    Admin(office.superuser).act("reset_mfa", office.traveler)


def run_reset_mfa(office, visitor):
    call_command("reset_mfa", TRAVELER, stdout=StringIO())


@pytest.mark.parametrize(
    "change",
    [
        *(change_password, reset_password, change_password_in_the_admin, have_password_set),
        *(have_password_turned_off, run_changepassword),
        *(remove_app, replace_recovery_codes, have_app_reset, run_reset_mfa),
    ],
)
def test_a_new_password_or_second_factor_revokes_that_persons_tokens(
    office, change, django_capture_on_commit_callbacks
):
    visitor = sign_in(TRAVELER)
    secret, anothers = create(visitor), issue(office.travel_manager.email)
    set_up_app(visitor)
    assert works(secret)

    with django_capture_on_commit_callbacks(execute=True):
        change(office, visitor)

    assert (works(secret), works(anothers)) == (False, True)
    assert Event.objects.get(type="token.revoked").payload["person"] == office.traveler.pk


def test_a_refused_reset_or_a_stronger_hash_revokes_nothing(office, settings):
    secret = issue(TRAVELER)
    with pytest.raises(CommandError):
        call_command("reset_mfa", TRAVELER)
    with mock.patch("django.contrib.auth.hashers.MD5PasswordHasher.must_update", return_value=True):
        sign_in(TRAVELER)

    assert User.objects.get(email=TRAVELER).password != office.traveler.password
    assert works(secret)
