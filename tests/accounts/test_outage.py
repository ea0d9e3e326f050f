"""With Redis down nobody gets in uncounted, and every page that counts attempts says why."""

import socket

import pytest

from tests.accounts.office import PASSWORD, Admin, code_of, is_signed_in, last_link, sign_in
from tests.web.pages import Visitor
from travelagent.accounts.models import User

TRAVELER = "traveler@example.com"
NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "another long passphrase")


@pytest.fixture
def stop_redis(office, settings):
    """The real client, aimed at a port that this test holds and does not listen on."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        backend = "django.core.cache.backends.redis.RedisCache"
        down = {"BACKEND": backend, "LOCATION": f"redis://127.0.0.1:{closed.getsockname()[1]}"}
        yield lambda: setattr(settings, "CACHES", {"default": down})


def says_so(page):
    return (page.status, page.one("h1").text) == (503, "Sign-in is unavailable")


@pytest.mark.parametrize("start", ["/accounts/login/", "/admin/", "/admin/login/"])
def test_a_password_is_not_checked(stop_redis, start):
    stop_redis()
    visitor = Visitor()
    visitor.open(start)

    assert says_so(visitor.press("Sign in", login="root@example.com", password=PASSWORD))
    assert visitor.page.response["Retry-After"] == "30"
    assert not is_signed_in(visitor)


def test_nor_is_a_code_and_sessions_carry_on(stop_redis):
    owner = sign_in(TRAVELER, heading="/accounts/2fa/totp/activate/")
    key = owner.page.one(id="totp-key").text
    owner.press("Turn it on", code=code_of(key))
    halfway = sign_in(TRAVELER)
    stop_redis()

    assert says_so(halfway.press("Sign in", code=code_of(key)))
    owner.open("/accounts/2fa/reauthenticate/")
    assert says_so(owner.press("Confirm", code=code_of(key)))
    assert (is_signed_in(halfway), is_signed_in(owner)) == (False, True)


def test_no_password_is_confirmed_changed_or_reset(stop_redis):
    owner, forgetful = sign_in(TRAVELER), Visitor()
    forgetful.open("/accounts/password/reset/")
    forgetful.press("Reset", email=TRAVELER)
    forgetful.open(last_link())
    stop_redis()

    assert says_so(forgetful.press("Change Password", **NEW_PASSWORD))
    forgetful.open("/accounts/password/reset/")
    assert says_so(forgetful.press("Reset", email=TRAVELER))
    owner.open("/accounts/reauthenticate/")
    assert says_so(owner.press("Confirm", password=PASSWORD))
    owner.open("/accounts/password/change/")
    assert says_so(owner.press("Change Password", oldpassword=PASSWORD, **NEW_PASSWORD))
    assert User.objects.get(email=TRAVELER).check_password(PASSWORD)


def test_an_invitation_is_not_used_up(office, stop_redis):
    Admin(office.travel_manager).act("invite", User.objects.create_user("new@example.com"))
    visitor, invitation = Visitor(), last_link()
    visitor.open(invitation)
    stop_redis()

    assert says_so(visitor.post(invitation, **NEW_PASSWORD))
    assert visitor.open(invitation).status == 200


def test_single_sign_on_neither_starts_nor_finishes(provider, stop_redis):
    visitor = Visitor()
    back = provider.authorize(visitor, email=TRAVELER, email_verified=True)
    stop_redis()

    assert says_so(visitor.open(back))
    assert says_so(visitor.open("/accounts/sso/"))
    assert not is_signed_in(visitor)
