import pytest
from django.core.checks import run_checks

from tests.accounts.office import PASSWORD, Admin, is_signed_in, last_link, sign_in
from tests.accounts.provider import new_key
from tests.web.pages import Visitor
from travelagent.accounts.models import User

TRAVELER = "traveler@example.com"


@pytest.fixture
def visitor(office):
    return Visitor()


def test_someone_with_an_account_gets_where_they_were_going(provider, visitor):
    login = visitor.open("/accounts/tokens/")
    [link] = [link for link in login.all("a") if link.text == "Continue with Company ID"]

    page = provider.sign_in(visitor, "Traveler@Example.com", start=link["href"])

    assert (visitor.path, page.one("h1").text) == ("/accounts/tokens/", "API tokens")
    assert User.objects.get(email=TRAVELER).check_password(PASSWORD)


def test_nobody_is_sent_on_to_another_site(provider, visitor):
    provider.sign_in(visitor, TRAVELER, start="/accounts/sso/?next=https://elsewhere.example/")

    assert visitor.page.response.redirect_chain == [("/", 302)]


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"email": "stranger@example.com", "email_verified": True}, "has no account here"),
        ({"email": "guest@example.org", "email_verified": True}, "has no account here"),
        ({"email": "des\N{KELVIN SIGN}@example.com", "email_verified": True}, "has no account"),
        ({"email": TRAVELER, "email_verified": False}, "has not verified"),
        ({"email": TRAVELER, "email_verified": "false"}, "has not verified"),
        ({"email": TRAVELER}, "has not verified"),
        ({}, "did not give your e-mail address"),
    ],
)
def test_others_are_told_why_not_and_get_no_account(office, provider, visitor, claims, reason):
    office.guest()
    page = visitor.open(provider.authorize(visitor, **claims))

    assert (page.status, is_signed_in(visitor)) == (403, False)
    assert reason in page.one(role="alert").text
    assert User.objects.count() == 4


def test_a_trusted_domain_stands_in_for_silence_but_not_for_a_no(provider, visitor, settings):
    settings.OIDC_TRUSTED_DOMAINS = ["example.com"]
    provider.userinfo_only = {"email_verified": False}
    visitor.open(provider.authorize(visitor, email=TRAVELER))
    assert not is_signed_in(visitor)

    provider.userinfo_only = {}
    visitor.open(provider.authorize(visitor, email=TRAVELER))
    assert is_signed_in(visitor)


def test_the_address_may_come_from_the_user_info_alone(provider, visitor):
    provider.userinfo_only = {"email": TRAVELER, "email_verified": True}
    visitor.open(provider.authorize(visitor))

    assert is_signed_in(visitor)


def test_a_deactivated_person_is_out_and_stays_out(office, provider, visitor):
    provider.sign_in(visitor, TRAVELER)
    Admin(office.travel_manager).act("deactivate", office.traveler)

    assert "is deactivated" in provider.sign_in(visitor, TRAVELER).text
    assert not is_signed_in(visitor)


def test_the_way_back_works_once_with_its_state_in_its_own_browser(provider, visitor):
    back = provider.authorize(visitor, email=TRAVELER, email_verified=True)

    for browser, url in ((visitor, back.replace("state=", "state=x")), (Visitor(), back)):
        assert "not started in this browser" in browser.open(url).text
        assert not is_signed_in(browser)
    assert (visitor.open(back).status, visitor.open(back).status) == (200, 401)


@pytest.mark.parametrize(
    "fault",
    [
        lambda provider: provider.id_token_only.update(aud="another client"),
        lambda provider: provider.id_token_only.update(iss="https://elsewhere.example"),
        lambda provider: provider.id_token_only.update(exp=1),
        lambda provider: provider.userinfo_only.update(sub="someone else"),
        lambda provider: setattr(provider, "signing_key", new_key()),
        lambda provider: setattr(provider, "broken", "token"),
        lambda provider: setattr(provider, "denies", True),
    ],
    ids=["audience", "issuer", "expiry", "subject", "signature", "outage", "denial"],
)
def test_a_bad_answer_signs_nobody_in(provider, visitor, fault):
    fault(provider)

    assert provider.sign_in(visitor, TRAVELER).status == 401
    assert not is_signed_in(visitor)


def test_a_provider_that_is_down_is_named_as_the_cause(provider, visitor):
    provider.broken = "openid_configuration"
    page = visitor.open("/accounts/sso/")

    assert (page.status, "is not answering" in page.text) == (502, True)


def test_without_a_provider_there_is_no_such_page(visitor):
    assert "Continue with" not in visitor.open("/accounts/login/").text
    assert visitor.open("/accounts/sso/").status == 404


def test_with_passwords_off_an_invitation_leads_to_the_provider(office, provider, settings):
    signed_in = sign_in(TRAVELER)
    settings.PASSWORD_SIGN_IN = False
    Admin(office.travel_manager).act("invite", office.traveler)
    link, visitor = last_link(), Visitor()

    assert not visitor.open("/accounts/login/").all("input", type="password")
    assert not visitor.open(link).all("input", type="password")
    visitor.client.handler.enforce_csrf_checks = False
    visitor.client.post("/accounts/login/", {"login": TRAVELER, "password": PASSWORD})
    visitor.client.post(
        link, {"password1": "another passphrase", "password2": "another passphrase"}
    )
    assert not is_signed_in(visitor)
    assert "Passwords are turned off" in visitor.open("/accounts/password/reset/").text
    assert signed_in.open("/accounts/password/change/").status == 403

    provider.sign_in(visitor, TRAVELER)
    assert is_signed_in(visitor)
    assert visitor.open(link).status == 404


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("PASSWORD_SIGN_IN", False, "nobody can sign in"),
        ("OIDC_ISSUER", "https://id.example.com", "needs OIDC_CLIENT_ID and OIDC_CLIENT_SECRET"),
        ("OIDC_ISSUER", "http://id.example.com", "must begin with https://"),
    ],
)
def test_settings_that_cannot_work_are_reported(settings, name, value, complaint):
    setattr(settings, name, value)

    assert any(complaint in error.msg for error in run_checks(tags=["security"]))
