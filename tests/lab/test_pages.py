"""Whole runs need the demo's worker, so they are in tests/browser/test_lab.py."""

import uuid

import httpx
import pytest

from bookings.lab import control
from bookings.lab.scenarios import HOTEL_GONE
from bookings.models import Booking
from bookings.services import book
from travelagent.demo.company import load_sample_company
from travelagent.sandbox import Sandbox, serve

in_the_demo = pytest.mark.urls("tests.lab.urls")


@pytest.fixture
def traveler(db, client):
    user = load_sample_company()["traveler"]
    client.force_login(user)
    return user


def test_there_is_no_lab_outside_the_demo(client, traveler):
    assert client.get("/lab/").status_code == 404


@in_the_demo
def test_a_visitor_must_sign_in(client, db):
    for response in (client.post("/lab/", {"scenario": "clean"}), client.get("/lab/")):
        assert response.url.startswith("/accounts/login/")


@in_the_demo
def test_looking_runs_nothing_and_names_the_baseline(client, traveler, settings):
    assert "Not a language model" in client.get("/lab/?scenario=clean").text
    settings.OPENAI_MODEL = "scripted"
    assert "ReAct agent" in client.get("/lab/").text
    assert not Booking.objects.exists()


@in_the_demo
def test_an_unknown_scenario_or_run_leads_back_to_the_menu(client, traveler):
    assert client.post("/lab/", {"scenario": "meteor"}).status_code == 400
    assert "That run is not here" in client.get(f"/lab/{uuid.uuid4()}/").text


@in_the_demo
def test_no_fault_is_armed_while_another_trip_could_draw_it(client, traveler):
    book.open_booking(by=traveler, text="ORD to SFO tomorrow", channel="web")

    response = client.post("/lab/", {"scenario": "hotel-expires"})

    assert response.status_code == 409
    assert "Another trip is being worked on" in response.text
    assert Booking.objects.count() == 1


def test_a_run_that_breaks_leaves_the_faults_as_it_found_them(settings):
    sandbox, during = Sandbox(), []
    sandbox.arm("flight.ticket", "delay", 2, seconds=8)
    with serve(sandbox) as server:
        settings.SANDBOX_URL = server.url

        def faults():
            return httpx.get(f"{server.url}/faults", trust_env=False).json()["faults"]

        def break_down():
            with control.armed([HOTEL_GONE]):
                during.extend(faults())
                raise RuntimeError

        before = faults()
        with pytest.raises(RuntimeError):
            break_down()

        assert during == [HOTEL_GONE.to_json()]
        assert faults() == before != []
