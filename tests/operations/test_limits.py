"""The API's rate limits, and the content security policy."""

from datetime import timedelta

import pytest
from django.conf import settings as configured

from travelagent.demo.company import issue_tokens

BOOKINGS = "/api/v1/bookings/"


@pytest.fixture
def get(small_world, client, settings):
    settings.API_RATE_LIMIT, settings.API_FAILED_TOKEN_LIMIT = "3/60", "2/60"
    tokens = issue_tokens(small_world.people)

    def request(role, address="192.0.2.1", **headers):
        headers["Authorization"] = f"Bearer {tokens.get(role, role)}"
        return client.get(BOOKINGS, headers=headers, REMOTE_ADDR=address)

    return request


def test_a_person_over_the_limit_is_told_when_to_return_and_nobody_else_waits(small_world, get):
    small_world.clock.shift(timedelta(seconds=15))
    assert [get("traveler").status_code for _ in range(3)] == [200] * 3

    refusal = get("traveler", "192.0.2.2")
    assert (refusal.status_code, refusal["Retry-After"]) == (429, "45")
    assert refusal.json() == {"code": "throttled", "detail": refusal.json()["detail"]}
    assert get("colleague").status_code == 200
    small_world.clock.shift(timedelta(seconds=45))
    assert get("traveler").status_code == 200


def test_bad_tokens_shut_their_own_address_out_for_a_while(small_world, get):
    attempts = [
        get("wrong", f"2001:db8::{host}", X_Forwarded_For=f"192.0.2.{host}") for host in (1, 2, 3)
    ]
    assert [attempt.status_code for attempt in attempts] == [401, 401, 429]
    assert (attempts[-1].json()["code"], attempts[-1]["Retry-After"]) == ("throttled", "60")
    assert get("traveler", "2001:db8::9").status_code == 429
    assert get("traveler", "2001:db8:1::9").status_code == 200
    small_world.clock.shift(timedelta(seconds=60))
    assert get("traveler", "2001:db8::9").status_code == 200


def test_behind_a_proxy_the_address_is_the_one_that_the_proxy_saw(get, settings):
    settings.REST_FRAMEWORK = configured.REST_FRAMEWORK | {"NUM_PROXIES": 1}
    for claimed in ("198.51.100.1", "nonsense"):
        get("wrong", X_Forwarded_For=f"{claimed}, 203.0.113.5")
    assert get("traveler", X_Forwarded_For="203.0.113.5").status_code == 429
    assert get("traveler", X_Forwarded_For="203.0.113.6").status_code == 200


def test_with_redis_down_nothing_is_limited(get, break_redis):
    break_redis()
    assert {get("wrong").status_code for _ in range(4)} == {401}
    assert {get("traveler").status_code for _ in range(5)} == {200}


@pytest.mark.parametrize(
    ("path", "unsafe"),
    [
        ("/", set()),
        ("/accounts/login/", set()),
        ("/no-such-page/admin/", set()),
        (BOOKINGS, set()),
        ("/admin/", {("script-src", "'unsafe-eval'"), ("style-src", "'unsafe-inline'")}),
        ("/api/v1/docs/", {("style-src", "'unsafe-inline'")}),
    ],
)
def test_only_the_admin_and_the_api_docs_have_exceptions_to_the_policy(db, client, path, unsafe):
    directives = [rule.split() for rule in client.get(path)["Content-Security-Policy"].split("; ")]
    assert ["default-src", "'none'"] in directives
    assert {
        (name, source) for name, *sources in directives for source in sources if "unsafe" in source
    } == unsafe
