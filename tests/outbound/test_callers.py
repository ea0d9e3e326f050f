"""What becomes of each caller when its peer outlasts the deadline."""

from datetime import timedelta

import httpx
import pytest
from django.test import override_settings

from bookings.core import timing
from tests.assistant.conversation import say, trip
from tests.assistant.model_server import ModelServer, completion
from tests.slow_server import TRICKLES, trickling
from tests.web.pages import Visitor
from tests.world import open_world
from travelagent.assistant import Model

REQUEST = "Denver to Boston, 9 to 12 February"
TRIP = "Denver (DEN) > Boston (BOS), 2027-02-09, 2027-02-12"


@pytest.mark.parametrize("part", TRICKLES)
def test_the_parser_reads_for_a_model_that_trickles(part):
    with trickling(*TRICKLES[part]) as peer:
        understood = say(REQUEST, model=Model(name="m", api_key="", base_url=peer.url, timeout=0.2))
        assert peer.was_hung_up_on()
    assert (trip(understood), understood.reader.fallback) == (TRIP, "time-out")


def test_the_parser_reads_for_a_model_that_says_too_much():
    with ModelServer(lambda request: completion("{}" + " " * 2**20)) as server:
        understood = say(REQUEST, model=server.model())
    assert (trip(understood), understood.reader.fallback) == (TRIP, "invalid reply")


@pytest.mark.parametrize("part", ["headers", "body"])
def test_a_sign_on_provider_that_trickles_is_named_as_the_cause(db, settings, part):
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.5
    with trickling(*TRICKLES[part]) as peer:
        settings.OIDC_ISSUER = peer.url
        page = Visitor().open("/accounts/sso/")
        assert peer.was_hung_up_on()
    assert (page.status, "is not answering" in page.text) == (502, True)


def test_no_supplier_is_given_longer_than_is_left_of_the_workers_lease(db):
    allowed = []

    def watch(sandbox):
        def handle(request):
            allowed.append(request.extensions["timeout"]["read"])
            return sandbox.handle_request(request)

        return httpx.MockTransport(handle)

    with open_world(wrap=watch) as world:
        chosen = world.ask().choose()
        allowed.clear()
        # The adapters keep their longer time-out, as they do when a worker starts a call late.
        with override_settings(SUPPLIER_TIMEOUT=timedelta(seconds=40)):
            assert chosen.confirm()["state"] == "confirmed"
            assert max(allowed) < timing.lease().total_seconds()
