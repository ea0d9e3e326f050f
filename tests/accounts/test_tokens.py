from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from tests.accounts.office import Admin, audited, sign_in
from tests.web.pages import Visitor
from travelagent.accounts.api_tokens import MAX_TOKENS
from travelagent.accounts.models import ApiToken

TOKENS = "/accounts/tokens/"


@pytest.fixture
def visitor(office):
    return sign_in(office.traveler.email, heading=TOKENS)


def create(visitor, name="Expense sync", **entered):
    return visitor.press("Create", name=name, **entered).one(id="new-token").text


def works(secret):
    headers = {"Authorization": f"Bearer {secret}"}
    return Client().get("/api/v1/bookings/", headers=headers).status_code == 200


def test_a_token_is_shown_once_and_works_until_it_is_revoked(visitor):
    secret = create(visitor)
    assert "no-store" in visitor.page.response["Cache-Control"]
    assert "Never used" in visitor.page.text
    assert works(secret)

    stored = [
        *ApiToken.objects.values(),
        *(session.get_decoded() for session in Session.objects.all()),
    ]
    assert secret not in str(stored) + visitor.open(TOKENS).text
    assert "Last used" in visitor.page.text

    visitor.press("Revoke Expense sync")
    assert not works(secret)
    assert audited() == ["token.created", "token.revoked"]


def test_a_token_expires_if_it_was_made_to(visitor):
    brief, lasting = create(visitor, days="30"), create(visitor, "Calendar", days="")

    with time_machine.travel(timezone.now() + timedelta(days=29)) as clock:
        assert works(brief)
        clock.shift(timedelta(days=1))
        assert (works(brief), works(lasting)) == (False, True)


def test_a_reload_makes_no_second_token_and_the_number_is_limited(office, visitor):
    create(visitor)
    assert "already a token named" in visitor.press("Create", name="Expense sync").text

    for number in range(MAX_TOKENS - 1):
        ApiToken.objects.issue(office.traveler, name=str(number))
    assert "can have 10 tokens" in visitor.press("Create", name="One more").text
    assert ApiToken.objects.count() == MAX_TOKENS


def test_only_its_owner_or_a_superuser_sees_or_revokes_a_token(office):
    call_command("issue_token", office.traveler.email, stdout=(printed := StringIO()))
    secret, token = printed.getvalue().strip(), ApiToken.objects.get()
    other = Visitor(office.travel_manager)

    assert token.name not in other.open(TOKENS).text
    assert other.post(f"{TOKENS}{token.pk}/revoke/").status == 404
    assert works(secret)

    Admin(office.superuser).post(f"/admin/accounts/apitoken/{token.pk}/delete/", {"post": "yes"})
    assert not works(secret)
