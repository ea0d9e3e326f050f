"""An account belongs to one identity at the provider, and a fresh sign-in has to be proved."""

from datetime import timedelta
from io import StringIO
from time import time

import pytest
import time_machine
from django.core import mail
from django.core.management import CommandError, call_command
from django.utils import timezone

from bookings.privacy.erasure import request_erasure
from tests.accounts.office import Admin, audited, code_of, is_signed_in, sign_in
from tests.privacy.dump import tables_holding
from tests.web.pages import Visitor, link
from travelagent.accounts.models import ApiToken, Invitation, User

pytestmark = pytest.mark.usefixtures("office")

TRAVELER, TOKENS = "traveler@example.com", "/accounts/tokens/"
FIRST, NEXT = "first-holder", "next-holder"


@pytest.fixture
def enter(provider):
    def enter(subject, email=TRAVELER, **claims):
        provider.sign_in(visitor := Visitor(), email, sub=subject, **claims)
        return visitor

    return enter


def test_the_next_holder_of_an_address_does_not_inherit_its_account(office, enter):
    enter(FIRST)
    desk = Admin(office.travel_manager)
    desk.act("deactivate", office.traveler)
    desk.edit(office.traveler, is_active=True)
    heir = enter(NEXT)

    assert (heir.page.status, is_signed_in(heir)) == (403, False)
    assert "bound to another identity" in heir.page.text
    assert is_signed_in(enter(FIRST))
    assert audited().count("sso.bound") == 1


@pytest.mark.long
def test_the_same_subject_at_another_issuer_is_someone_else(provider, enter, monkeypatch, settings):
    enter(FIRST)
    monkeypatch.setattr(provider, "issuer", f"{provider.issuer}/another-tenant")
    settings.OIDC_ISSUER = provider.issuer
    assert "bound to another identity" in enter(FIRST).page.text

    call_command("unbind_sso", "--everyone", stdout=StringIO())
    assert is_signed_in(enter(FIRST))


@pytest.mark.parametrize("address", ["renamed@example.com", "root@example.com"])
@pytest.mark.long
def test_an_identity_keeps_its_own_account_whatever_its_address_becomes(enter, address):
    enter(FIRST)

    assert TRAVELER in enter(FIRST, address).open("/profile/").one(class_="lede").text


@pytest.mark.long
def test_whoever_lacks_the_second_factor_cannot_claim_the_account(enter):
    owner = sign_in(TRAVELER, heading="/accounts/2fa/totp/activate/")
    key = owner.page.one(id="totp-key").text
    owner.press("Turn it on", code=code_of(key))

    slower = enter(NEXT)
    quicker = enter(FIRST)
    quicker.press("Sign in", code=code_of(key))
    assert is_signed_in(quicker)
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        assert "bound to another identity" in slower.press("Sign in", code=code_of(key)).text
    assert not is_signed_in(slower)


@pytest.mark.parametrize("password", [None, "a long password of their own"])
def test_nor_is_it_inherited_through_a_password_reset(enter, password):
    enter(FIRST, User.objects.create_user("sso@example.com", password=password).email)
    heir = Visitor()
    heir.open("/accounts/password/reset/")

    assert "gets no link" in heir.press("Reset", email="sso@example.com").text
    assert mail.outbox == []


def test_someone_bound_who_forgot_their_password_can_be_invited(office, enter):
    enter(FIRST)

    Admin(office.travel_manager).act("invite", office.traveler)

    assert Invitation.objects.get().person == office.traveler


def test_a_superuser_unbinds_on_the_record_and_the_old_identity_is_out(office, enter):
    first = enter(FIRST)
    ApiToken.objects.issue(office.traveler, name="Sync")
    Admin(office.travel_manager).act("unbind_sso", office.traveler)
    root = Admin(office.superuser)
    assert "Unbind these accounts" in root.act("unbind_sso", office.traveler, confirmed=False)
    assert not is_signed_in(enter(NEXT))

    assert "Accounts unbound: 1" in root.act("unbind_sso", office.traveler)
    assert (is_signed_in(first), ApiToken.objects.count()) == (False, 0)
    assert (is_signed_in(enter(NEXT)), is_signed_in(enter(FIRST))) == (True, False)
    assert audited() == ["sso.bound", "token.revoked", "sso.unbound", "sso.bound"]


@pytest.mark.long
def test_an_operator_unbinds_when_no_superuser_can_get_in(enter):
    enter(FIRST, "root@example.com")
    call_command("unbind_sso", "Root@example.com", stdout=StringIO())
    with pytest.raises(CommandError, match="Nobody with the address"):
        call_command("unbind_sso", "root@example.com")

    assert is_signed_in(enter(NEXT, "root@example.com"))


def test_erasure_clears_the_binding(office, enter):
    enter(FIRST)
    assert "accounts_user" in tables_holding(FIRST)[FIRST]
    assert request_erasure(office.traveler, by=office.superuser).completed_at

    assert not tables_holding(FIRST)
    User.objects.create_user(TRAVELER)
    assert is_signed_in(enter(FIRST))


@pytest.mark.parametrize("subject", ["", "x" * 256, "a\0b"])
@pytest.mark.long
def test_an_unusable_subject_signs_nobody_in(enter, subject):
    assert not is_signed_in(enter(subject))


@pytest.mark.parametrize(
    "age", [600, *(pytest.param(age, marks=pytest.mark.long) for age in (None, -3600, "now"))]
)
def test_signing_in_again_takes_an_auth_time_from_after_it_was_asked(provider, enter, age):
    visitor = enter(FIRST, User.objects.create_user("sso@example.com").email)
    with time_machine.travel(timezone.now() + timedelta(minutes=10)):
        visitor.open(TOKENS)
        again = link(visitor.press("Create", name="Sync"), "Continue with")
        stated = int(time()) - age if isinstance(age, int) else age
        provider.states_auth_time = False
        provider.id_token_only = {} if age is None else {"auth_time": stated}
        refusal = provider.sign_in(visitor, "sso@example.com", sub=FIRST, start=again)

        assert "did not confirm that you signed in again" in refusal.text
        assert (provider.asked["prompt"], provider.asked["max_age"]) == ("login", "0")
        visitor.open(TOKENS)
        assert not visitor.press("Create", name="Sync").all(id="new-token")

        provider.id_token_only = {"auth_time": int(time())}
        provider.sign_in(visitor, "sso@example.com", sub=FIRST, start=again)
        assert visitor.press("Create").all(id="new-token")


@pytest.mark.parametrize(
    ("age", "is_required", "is_fresh"),
    [(60, True, True), (3600, True, False), (None, True, False), (None, False, True)],
)
@pytest.mark.long
def test_a_new_session_is_as_fresh_as_the_provider_says(
    provider, enter, settings, age, is_required, is_fresh
):
    settings.OIDC_REQUIRE_AUTH_TIME = is_required
    provider.states_auth_time = False
    provider.id_token_only = {"auth_time": int(time()) - age} if age else {}
    visitor = enter(FIRST)

    visitor.open(TOKENS)
    assert bool(visitor.press("Create", name="Sync").all(id="new-token")) == is_fresh
    assert bool(visitor.open("/accounts/2fa/totp/activate/").all(id="totp-key")) == is_fresh
