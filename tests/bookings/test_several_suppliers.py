"""Several suppliers at once, and the settings and command that switch them on."""

import threading
from datetime import timedelta
from io import StringIO

import httpx
import pytest
from django.core.management import CommandError, call_command
from django.core.management.base import SystemCheckError

from bookings.models import Search
from bookings.providers import gateway
from tests.proofs.orders import verdict
from tests.world import open_world

FLIGHT = "Flight from ORD to SFO, 9 to 12 February"
ALL = ["duffel", "sabre", "amadeus", "travelport"]


@pytest.fixture
def world(db):
    with open_world(compact=True, FLIGHT_SUPPLIERS=ALL) as opened:
        yield opened


def searched(world):
    calls = world.sandbox.ledger()["calls"]
    return sorted(call["supplier"] for call in calls if call["operation"] == "flight.search")


def shown(trip):
    return [(option["name"], option["price"]["amount"]) for option in trip["options"]]


def sellers(trip):
    return {option.offer.supplier for option in trip.row.shown_options()}


def test_each_supplier_is_searched_once_and_the_same_flight_is_shown_once(world, settings):
    trip = world.ask(FLIGHT)
    assert searched(world) == sorted(ALL)
    assert trip["search_spend"]["flight_searches"] == 4
    settings.FLIGHT_SUPPLIERS = ["duffel"]
    assert shown(trip) == shown(world.ask(FLIGHT))
    assert searched(world) == sorted(ALL)


def test_on_a_tie_the_supplier_that_is_listed_first_sells(world, settings):
    settings.FLIGHT_SUPPLIERS = ["travelport", "amadeus"]
    trip = world.ask(FLIGHT).choose().confirm()
    assert [flight["supplier"] for flight in world.sandbox.ledger()["flights"]] == ["travelport"]
    assert verdict(trip) == []


def test_on_a_tie_a_supplier_that_can_hold_is_preferred(world, settings):
    settings.FLIGHT_SUPPLIERS, settings.AMADEUS_TICKETING = ["amadeus", "sabre"], "queue"
    assert sellers(world.ask(FLIGHT)) == {"sabre"}


@pytest.mark.parametrize("fault", ["error", "refuse", "rate_limit", "lost_reply"])
def test_a_failing_supplier_is_named_and_holds_up_nobody(world, fault):
    world.arm("flight.search", fault, 100, supplier="duffel")
    trip = world.ask(FLIGHT, wait=False)
    world.work()
    assert (trip["state"], searched(world)) == ("offered", sorted(ALL))
    assert "no answer from Duffel" in trip.last_words
    assert trip.choose().confirm()["state"] == "confirmed"


def test_no_flights_is_not_said_while_a_supplier_is_unheard(world):
    world.arm("flight.search", "error", 100, supplier="sabre")
    world.arm("flight.search", "no_results", 3)
    trip = world.ask(FLIGHT)
    assert trip.row.messages.last().topic == "search_failed"


def test_a_fare_that_one_supplier_fails_to_sell_is_not_offered_from_another(world):
    trip = world.ask(FLIGHT).choose()
    lost = trip.option("flight", holdable=True)
    world.arm("flight.hold", "refuse")
    trip.confirm()
    assert trip["state"] == "rolled_back"
    assert (lost["name"], lost["price"]["amount"]) not in shown(trip)
    assert trip.choose().confirm()["state"] == "confirmed"


class Stuck(httpx.BaseTransport):
    """Duffel does not answer until it is let go, and the others only once all have been asked."""

    def __init__(self):
        self.let_go, self.together = threading.Event(), threading.Barrier(2, timeout=30)

    def wrap(self, transport):
        self.inner = transport
        return self

    def handle_request(self, request):
        if request.url.path.endswith(("offer_requests", "flight-offers")):
            self.together.wait()
        if request.url.path.startswith("/duffel"):
            self.let_go.wait(30)
        return self.inner.handle_request(request)


def test_suppliers_are_asked_at_the_same_time_and_a_slow_one_is_left_behind(db):
    stuck = Stuck()
    options = {"FLIGHT_SUPPLIERS": ["duffel", "amadeus"], "SEARCH_PATIENCE": timedelta(0)}
    with open_world(compact=True, wrap=stuck.wrap, **options) as world:
        trip = world.ask(FLIGHT)
        assert (sellers(trip), searched(world)) == ({"amadeus"}, ["amadeus"])
        assert Search.objects.get(supplier="duffel").billed
        stuck.let_go.set()


def test_hotels_from_two_suppliers_are_each_verified_and_shown_once(world, settings):
    settings.HOTEL_SUPPLIERS = ["sabre_hotels", "liteapi"]
    trip = world.ask("Hotel in San Francisco, 9 to 12 February")
    assert len(world.calls("hotel.search")) == 2
    assert all(search.register for search in Search.objects.all())
    assert len(set(shown(trip))) == len(shown(trip)) > 1


def check_suppliers(*names):
    out = StringIO()
    try:
        call_command("check_suppliers", *names, stdout=out)
    except CommandError as error:
        out.write(str(error))
    return out.getvalue()


def test_check_suppliers_tries_each_one_and_buys_nothing(world):
    report = check_suppliers()
    ledger = world.sandbox.ledger()
    assert report.count("credentials accepted") == 6
    assert {call["supplier"] for call in ledger.pop("calls")} == {*ALL, "liteapi", "stripe"}
    assert (searched(world), any(ledger.values())) == ([], False)


def test_check_suppliers_names_the_one_that_fails_and_goes_on(world):
    world.arm("supplier.sign_in", "expired_token", supplier="amadeus")
    report = check_suppliers()
    assert report.count("credentials accepted") == 5
    assert "amadeus: failed" in report
    assert report.endswith("Not working: amadeus.")


def test_check_suppliers_names_missing_settings_and_calls_nobody(world, settings):
    settings.SANDBOX_URL, settings.SABRE_USER = "", "someone"
    assert "Set SABRE_PASSWORD, SABRE_PCC, AGENCY_PHONE" in check_suppliers("sabre")
    assert "no supplier called 'galileo'" in check_suppliers("galileo")
    assert gateway.supplier.cache_info().currsize == 0


def test_sabres_rooms_are_not_charged_to_the_card_unless_hotels_invoice_the_agency(settings):
    settings.SANDBOX_URL, settings.HOTEL_SUPPLIERS = "", ["sabre_hotels"]
    with pytest.raises(SystemCheckError, match="paid twice"):
        call_command("check")
    settings.SABRE_HOTELS_INVOICE_AGENCY = True
    call_command("check", stdout=StringIO())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FLIGHT_SUPPLIERS", ["liteapi"]),
        ("HOTEL_SUPPLIERS", []),
        ("AMADEUS_TICKETING", "fax"),
        ("AGENCY_TIME_ZONE", "CEST+1"),
        ("AGENCY_PHONE", "312 555 0199"),
        ("AGENCY_COUNTRY", "USA"),
    ],
)
def test_a_wrong_supplier_setting_is_named_at_the_start(settings, name, value):
    setattr(settings, name, value)
    with pytest.raises(SystemCheckError, match=name):
        call_command("check_suppliers", skip_checks=False)
