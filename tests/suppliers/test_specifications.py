"""Every request that an adapter sends agrees with its supplier's description of the API."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.sandbox.specs import validate_request, validate_response
from tests.suppliers.journeys import JOURNEYS
from tests.suppliers.scripted import done, duffel, flight_query, hotel_query, liteapi
from travelagent.domain.offers import Cabin

DESCRIBED = ("duffel", "liteapi", "stripe")


class Recorder(httpx.BaseTransport):
    def __init__(self, transport):
        self.transport = transport
        self.responses = []

    def handle_request(self, request):
        response = self.transport.handle_request(request)
        response.request = request
        self.responses.append(response)
        return response

    def validate(self, supplier):
        assert self.responses
        for response in self.responses:
            validate_request(supplier, response.request)
            copy = httpx.Response(
                response.status_code, content=response.content, request=response.request
            )
            validate_response(supplier, copy)


@pytest.fixture
def recorder(loopback):
    return Recorder(loopback)


@pytest.mark.parametrize("name", [journey for journey in JOURNEYS if journey.startswith(DESCRIBED)])
def test_a_write_and_the_reads_around_it_follow_the_specification(name, recorder):
    journey = JOURNEYS[name]
    adapter = journey.build(recorder)
    write = journey.prepare(adapter)
    record = done(adapter.send(write))
    done(adapter.check_access())
    done(adapter.look_up(write))
    done(adapter.retrieve(record.reference))
    done(adapter.list_records(datetime.now(UTC) - timedelta(days=1)))
    recorder.validate(adapter.name)


def test_a_narrowed_flight_search_follows_the_specification(recorder):
    done(duffel(recorder).search(flight_query(cabin=Cabin.FIRST, nonstop=True, adults=2)))
    recorder.validate("duffel")


def test_verifying_hotels_follows_the_specification(recorder):
    done(liteapi(recorder).verify(["lp1", "lp2"]))
    recorder.validate("liteapi")


def test_describing_hotels_and_finding_a_place_follow_the_specification(recorder):
    adapter = liteapi(recorder)
    done(adapter.verify([offer.property_id for offer in done(adapter.search(hotel_query()))]))
    assert done(adapter.find_place("Moscone Center, San Francisco, US"))
    recorder.validate("liteapi")
