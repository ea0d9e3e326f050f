"""The sandbox's Amadeus, as Amadeus's own SDK and a careless client find it."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import amadeus
import pytest

from tests.sandbox.clients import BACK, OUT, Client
from travelagent.sandbox import Sandbox, serve

ORDERS = "/v1/booking/flight-orders"
OFFERS = "/v2/shopping/flight-offers"
OVERRIDE = {"X-HTTP-Method-Override": "GET"}
TRIP = {
    "originLocationCode": "ORD",
    "destinationLocationCode": "SFO",
    "departureDate": str(OUT),
    "returnDate": str(BACK),
    "adults": 1,
}
TRAVELER = {
    "id": "1",
    "name": {"firstName": "TEST", "lastName": "TRAVELER"},
    "dateOfBirth": "1985-04-12",
    "gender": "FEMALE",
    "contact": {
        "emailAddress": "traveler@example.com",
        "phones": [{"deviceType": "MOBILE", "countryCallingCode": "1", "number": "3125550100"}],
    },
}
HOLD = {"ticketingAgreement": {"option": "DELAY_TO_CANCEL", "delay": "1D"}}
CASH = {"formOfPayments": [{"other": {"method": "CASH"}}]}


class Amadeus(Client):
    path = "/amadeus"
    key = {}

    def sign_in(self, **changes):
        form = {"grant_type": "client_credentials", "client_id": "id", "client_secret": "secret"}
        response = self.post("/v1/security/oauth2/token", data=form | changes)
        self.headers["Authorization"] = f"Bearer {response.json().get('access_token')}"
        return response

    def offer(self):
        return self.get(OFFERS, params=TRIP).json()["data"][0]

    def order(self, offer=None, **fields):
        data = {"flightOffers": [offer or self.offer()], "travelers": [TRAVELER], **fields}
        return self.post(ORDERS, json={"data": {"type": "flight-order", **data}})

    def hold(self, **fields):
        return f"{ORDERS}/{self.order(**HOLD | fields).json()['data']['id']}"


@pytest.fixture
def sandbox():
    return Sandbox(compact=True)


@pytest.fixture
def client(sandbox):
    client = Amadeus(sandbox)
    client.sign_in()
    return client


def problem(response):
    return response.status_code, response.json()["errors"][0]["code"]


def statuses(sandbox):
    return [flight["status"] for flight in sandbox.ledger()["flights"]]


def test_amadeuss_own_sdk_searches_prices_orders_and_cancels(sandbox):
    with serve(sandbox) as server:
        sdk = amadeus.Client(
            client_id="id",
            client_secret="secret",
            host="127.0.0.1",
            port=server.port,
            ssl=False,
            http=build_opener(ProxyHandler({})).open,
        )
        found = sdk.shopping.flight_offers_search.get(**TRIP).data
        [priced] = sdk.shopping.flight_offers.pricing.post(found[0]).data["flightOffers"]
        order = sdk.booking.flight_orders.post(priced, TRAVELER).data
        [entry] = sandbox.ledger()["flights"]
        assert (entry["supplier"], entry["status"]) == ("amadeus", "held")
        assert entry["amount"] == priced["price"]["grandTotal"]
        assert entry["reference"] == order["associatedRecords"][-1]["reference"]

        assert sdk.booking.flight_order(order["id"]).get().data["travelers"] == [TRAVELER]
        sdk.booking.flight_order(order["id"]).delete()
        assert statuses(sandbox) == ["cancelled"]
        with pytest.raises(amadeus.NotFoundError):
            sdk.booking.flight_order(order["id"]).get()


def test_a_token_is_needed_and_lasts_half_an_hour(client, clock):
    clock.shift(timedelta(minutes=30))
    assert problem(client.get(OFFERS, params=TRIP)) == (401, 38192)
    assert client.sign_in(grant_type="password").status_code == 400
    assert client.sign_in(client_secret="invalid").json()["error"] == "invalid_client"
    assert problem(client.get(OFFERS, params=TRIP)) == (401, 38190)


def test_brands_rules_and_dearer_fares_come_only_when_asked_for(client):
    def search(headers=OVERRIDE, **criteria):
        leg = {"id": "1", "originLocationCode": "ORD", "destinationLocationCode": "SFO"}
        body = {
            "originDestinations": [leg | {"departureDateTimeRange": {"date": str(OUT)}}],
            "travelers": [{"id": "1", "travelerType": "ADULT"}],
            "sources": ["GDS"],
            "searchCriteria": criteria,
        }
        return client.post(OFFERS, json=body, headers=headers)

    plain = search()
    rich = search(
        maxUpsellOffers=2, additionalInformation={"brandedFares": True, "fareRules": True}
    )
    for field in ("brandedFareLabel", "fareRules"):
        assert (field in plain.text, field in rich.text) == (False, True)
    assert len(plain.json()["data"]) < len(rich.json()["data"])
    assert problem(search(headers={})) == (400, 32171)


@pytest.mark.parametrize(
    "alter",
    [
        lambda offer: offer.pop("validatingAirlineCodes"),
        lambda offer: offer.update(note="ours"),
        lambda offer: offer.update(itineraries=[]),
        lambda offer: offer["price"].update(grandTotal="1.00"),
        lambda offer: offer["price"].update(grandTotal="NaN"),
        lambda offer: offer["itineraries"][0]["segments"][0].update(number="1"),
        lambda offer: offer["itineraries"][0]["segments"][0].update(duration="PT1H"),
        lambda offer: offer["travelerPricings"][0]["fareDetailsBySegment"][1].update(cabin="FIRST"),
    ],
)
def test_an_altered_offer_is_neither_priced_nor_sold(client, sandbox, alter):
    offer = client.offer()
    alter(offer)
    body = {"data": {"type": "flight-offers-pricing", "flightOffers": [offer]}}
    assert problem(client.post("/v1/shopping/flight-offers/pricing", json=body)) == (400, 4926)
    assert problem(client.order(offer)) == (400, 4926)
    assert statuses(sandbox) == []


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"clientReference": "trip"}, 477),
        ({"travelers": [TRAVELER | {"id": "2"}]}, 477),
        ({"travelers": [TRAVELER | {"name": {"firstName": "Zoë", "lastName": "X"}}]}, 477),
        ({"travelers": [{"id": "1", "name": TRAVELER["name"]}]}, 32171),
        ({"ticketingAgreement": {"option": "DELAY_TO_CANCEL"}}, 32171),
    ],
)
def test_an_order_with_a_wrong_or_missing_field_is_refused(client, sandbox, fields, code):
    assert problem(client.order(**fields)) == (400, code)
    assert statuses(sandbox) == []


def test_an_order_with_no_agreement_is_ticketed_and_so_is_its_duplicate(client, sandbox, clock):
    offer = client.offer()
    client.order(offer)
    client.order(offer)
    clock.shift(11)
    assert statuses(sandbox) == ["ticketed", "ticketed"]


def test_a_consolidator_can_leave_an_order_on_its_queue(client, sandbox, clock):
    sandbox.arm("flight.ticket", "never_ticketed")
    client.order()
    clock.shift(timedelta(days=2))
    assert statuses(sandbox) == ["held"]


def test_a_delay_of_one_day_ends_at_the_next_midnight(client, sandbox, clock):
    clock.move_to(datetime(2027, 1, 14, 5, 58, tzinfo=UTC))
    client.sign_in()
    path = client.hold()
    client.hold(ticketingAgreement={"option": "DELAY_TO_QUEUE", "delay": "1D"})
    clock.shift(60)
    assert statuses(sandbox) == ["held", "held"]
    clock.shift(120)
    assert statuses(sandbox) == ["cancelled", "ticketed"]
    assert problem(client.get(path)) == (404, 1797)


def test_only_a_read_shows_that_a_created_order_has_no_seat(client, sandbox):
    sandbox.arm("flight.hold", "segment_status")
    created = client.order(**HOLD)
    assert (created.status_code, "DENIED" in created.text) == (201, False)
    assert "DENIED" in client.get(f"{ORDERS}/{created.json()['data']['id']}").text


def test_an_id_that_is_encoded_again_names_nothing(client):
    path = client.hold()
    assert client.get(path).status_code == 200
    assert problem(client.get(quote(path))) == (404, 1797)


def test_issuance_needs_a_form_of_payment_and_is_final(client, sandbox):
    path = client.hold()
    assert problem(client.post(f"{path}/issuance")) == (400, 32171)
    assert client.post(f"{path}/issuance", json={"data": CASH}).status_code == 200
    assert problem(client.post(f"{path}/issuance", json={"data": CASH})) == (400, 9112)
    assert problem(client.delete(path)) == (400, 4926)
    assert statuses(sandbox) == ["ticketed"]
