"""Test and live suppliers never run together, and a test says that it is one."""

import subprocess
import sys

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from tests.reporting.reading import signed_in
from tests.world import NEEDS_APPROVAL

TEST = {"DUFFEL_TOKEN": "duffel_test_a", "LITEAPI_KEY": "sand_a", "STRIPE_KEY": "sk_test_a"}
LIVE = {"DUFFEL_TOKEN": "duffel_live_a", "LITEAPI_KEY": "prod_a", "STRIPE_KEY": "sk_live_a"}
TEST_GDS = {
    "sabre": {"SABRE_URL": "https://api.cert.platform.sabre.com"},
    "amadeus": {"AMADEUS_URL": "https://test.travel.api.amadeus.com"},
    "travelport": {"TRAVELPORT_URL": "https://api.pp.travelport.net/11"},
}
NOTHING_REAL = "Nothing real is being booked"


@pytest.fixture
def configure(settings):
    def apply(values):
        for name, value in {"SANDBOX_URL": "", **values}.items():
            setattr(settings, name, value)

    return apply


@pytest.mark.parametrize(
    "mixture",
    [
        *(TEST | {name: value} for name, value in LIVE.items()),
        LIVE | {"STRIPE_KEY": "rk_test_a"},
        *(TEST | {"FLIGHT_SUPPLIERS": [gds]} for gds in TEST_GDS),
        *(LIVE | {"FLIGHT_SUPPLIERS": [gds], **urls} for gds, urls in TEST_GDS.items()),
    ],
)
def test_mixed_modes_are_refused_by_name_and_without_the_keys(configure, mixture):
    configure(mixture)
    with pytest.raises(SystemCheckError, match=r"mixed\. Test: [A-Z_, ]+\. Live: [A-Z_, ]+\."):
        call_command("check", tags=["suppliers"])


@pytest.mark.parametrize(
    ("values", "is_test"),
    [
        (TEST, True),
        (TEST | {"STRIPE_KEY": "sk_live_a", "CHARGE_CARD": False}, True),
        *((TEST | {"FLIGHT_SUPPLIERS": [gds], **urls}, True) for gds, urls in TEST_GDS.items()),
        (LIVE, False),
    ],
)
def test_pages_and_e_mails_say_that_nothing_real_is_booked_only_in_test_mode(
    small_world, configure, mailoutbox, values, is_test
):
    trip = small_world.quoted(NEEDS_APPROVAL)
    configure(values)
    call_command("check", tags=["suppliers"])
    manager = signed_in(small_world)
    trip.confirm()
    small_world.send_mail()

    (mail,) = mailoutbox
    texts = [manager.get("/").text, manager.get("/admin/").text, mail.body, mail.alternatives[0][0]]
    assert [NOTHING_REAL in text for text in texts] == [is_test] * 4


@pytest.mark.parametrize(
    ("environment", "charges"),
    [
        ({}, False),
        ({"STRIPE_KEY": "sk_live_a"}, True),
        ({"STRIPE_KEY": "sk_live_a", "CHARGE_CARD": "false"}, False),
        ({"SANDBOX_URL": "http://127.0.0.1:0"}, True),
    ],
)
def test_the_card_is_charged_by_default_only_with_a_key_or_a_sandbox(environment, charges):
    code = "from travelagent.settings import CHARGE_CARD; print(CHARGE_CARD)"
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == str(charges)
