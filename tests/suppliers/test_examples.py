"""The adapters read the payloads that the suppliers themselves publish."""

import json
from datetime import UTC, date, datetime, timedelta

import httpx
import pytest
import time_machine

from tests.reference import reference_file
from tests.suppliers.scripted import (
    Script,
    done,
    duffel,
    flight_query,
    hotel_query,
    liteapi,
    stripe,
    target,
    usd,
    verdict,
    write,
)
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, HotelOffer
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.protocols import Operation, Property, Status

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def published(name):
    return json.loads(reference_file(f"suppliers/{name}.json").read_text())


def liteapi_examples(spec, method, path):
    reply = published(f"liteapi/{spec}.openapi")["paths"][path][method]["responses"]["200"]
    media = reply["content"]["application/json"]
    return [sample["value"] for sample in media.get("examples", {}).values()] or [media["example"]]


def flights(offers):
    return done(duffel(Script({"data": {"offers": offers}})).search(flight_query()))


@pytest.mark.parametrize(
    ("name", "find"),
    [
        ("fixtures/orq_0000Ab7taNqbK8y5YqW6Zk", lambda file: file["offers"]),
        ("fixtures/off_0000AUde3KwTztSRK1cznH", lambda file: [file]),
        ("fixtures/off_0000AguUNlT6zsvmL0UBKn", lambda file: [file]),
        ("sdk-examples/offers", lambda file: [file["mockOffer"], file["mockOfferPriced"]]),
        ("sdk-examples/offer_requests", lambda file: file["mockOfferRequest"]["offers"]),
    ],
)
def test_every_offer_that_duffel_publishes_is_read_and_kept_whole(name, find):
    payloads = find(published(f"duffel/{name}"))
    offers = flights(payloads)
    assert payloads
    assert sorted((offer.id, str(offer.price.amount)) for offer in offers) == sorted(
        (payload["id"], payload["total_amount"]) for payload in payloads
    )
    for offer in offers:
        assert FlightOffer.model_validate_json(offer.model_dump_json()) == offer


def test_a_flight_across_the_date_line_lasts_as_long_as_duffel_says():
    [offer] = flights([published("duffel/fixtures/off_0000AguUNlT6zsvmL0UBKn")])
    first = offer.segments[0]
    assert first.departs_at.isoformat() == "2024-09-01T12:20:00-07:00"
    assert first.duration == timedelta(hours=10, minutes=50)
    assert offer.slices[0].duration == timedelta(days=1, hours=22, minutes=30)
    assert (first.flight, first.cabin, offer.emissions_kg) == ("JL1", Cabin.ECONOMY, 1814)
    assert (offer.holdable, offer.refundable, offer.slices[0].fare_family) == (False, False, None)


def test_duffels_example_orders_are_read():
    orders = published("duffel/sdk-examples/orders")
    page = {"data": [*orders["mockOnHoldOrders"], orders["mockOrder"]], "meta": {"after": None}}
    held, *_, cancelled = done(duffel(Script(page)).list_records(LONG_AGO))
    assert (held.reference, held.status) == ("ZVNHEX", Status.HELD)
    assert held.amount == Money.of("87.90", "GBP")
    assert held.expires_at == datetime(2021, 4, 16, 23, 59, tzinfo=UTC)
    assert (cancelled.status, cancelled.tickets) == (Status.CANCELLED, ("1252106312810",))


def test_duffels_example_payment_and_cancellation_are_read():
    order = published("duffel/sdk-examples/orders")["mockOrder"] | {"cancelled_at": None}
    payment = published("duffel/sdk-examples/payments")["mockPayment"]
    quote = published("duffel/sdk-examples/order_cancellations")["mockOrderCancellation"]
    paid = order | {"payment_status": {"awaiting_payment": False, "paid_at": order["created_at"]}}
    price = Money.of("90.80", "GBP")
    hold = target(order["id"], Status.HELD, price)

    replies = [order | {"documents": []}, payment, paid]
    adapter = duffel(Script(*({"data": reply} for reply in replies)))
    assert done(adapter.send(write(Operation.TICKET, price, target=hold))).status is Status.TICKETED

    replies = [paid, quote, quote, paid | {"cancellation": quote}]
    adapter = duffel(Script(*({"data": reply} for reply in replies)))
    record = done(adapter.send(write(Operation.CANCEL_FLIGHT, price, target=hold)))
    assert (record.status, record.penalty) == (Status.CANCELLED, Money.of(0, "GBP"))


@time_machine.travel(datetime(2024, 12, 1, tzinfo=UTC))
def test_liteapis_example_rate_is_searched_priced_and_booked():
    script = Script(
        *liteapi_examples("search", "post", "/hotels/rates"),
        *liteapi_examples("booking", "post", "/rates/prebook"),
        *liteapi_examples("booking", "post", "/rates/book"),
    )
    adapter = liteapi(script)
    query = hotel_query(check_in=date(2025, 12, 5), check_out=date(2025, 12, 10))

    offer = done(adapter.search(query))[0]
    assert (offer.name, offer.price) == ("Hotel Example NYC", usd("163.66"))
    assert offer.free_until == datetime(2026, 7, 30, 2, tzinfo=UTC)

    priced = done(adapter.price(offer))
    assert priced.identity == offer.identity
    assert priced.price == usd("213.66")
    assert priced.free_until == datetime(2025, 3, 30, 2, tzinfo=UTC)
    assert HotelOffer.model_validate_json(priced.model_dump_json()) == priced
    assert "secretKey" not in priced.model_dump_json()

    record = done(adapter.send(write(Operation.BOOK_HOTEL, priced.price, offer=priced)))
    assert (record.reference, record.status, record.amount) == ("ABC123", Status.BOOKED, usd(100))
    assert script.body(2)["prebookId"] == "zzWkJcdgk"


def test_liteapis_example_register_is_read():
    script = Script(
        *liteapi_examples("static", "get", "/data/hotels"),
        {"data": [{"facility_id": 2263, "facility": "Farming classes"}]},
    )
    known = done(liteapi(script).verify(["lp42fec", "invented"]))
    assert known == [Property(id="lp42fec", name="Hotel Jadran")]


def test_liteapis_example_place_is_found():
    script = Script(
        *liteapi_examples("static", "get", "/data/places"),
        *liteapi_examples("static", "get", "/data/places/{placeId}"),
    )
    place = done(liteapi(script).find_place("Park Lane, London"))
    assert (place.name, place.longitude) == ("London Marriott Hotel Park Lane", -0.1577347)
    assert script.requests[1].url.path.endswith("/data/places/ChIJu1K2erNv5kcR6HyzBQieKJ0")


def test_liteapis_three_spellings_of_a_booking_are_read():
    adapter = liteapi(
        Script(
            *liteapi_examples("booking", "get", "/bookings/{bookingId}"),
            *liteapi_examples("booking", "get", "/bookings"),
            *liteapi_examples("booking", "get", "/bookings/"),
        )
    )
    booked, cancelled = done(adapter.retrieve("one")), done(adapter.retrieve("two"))
    assert (booked.status, booked.our_reference) == (Status.BOOKED, "REF123")
    assert booked.free_until == datetime(2024, 11, 15, tzinfo=UTC)
    assert (cancelled.status, cancelled.penalty) == (Status.CANCELLED, Money.of(0, "EUR"))

    reference = "6b462947-b183-450b-8113-098a674f7f86"
    found = done(adapter.look_up(write(Operation.BOOK_HOTEL, usd(1), reference=reference)))
    assert (found.id, found.amount, found.penalty) == ("9EjIcpy7K", usd("388.37"), usd(0))

    listed = done(adapter.list_records(LONG_AGO))[0]
    assert (listed.id, listed.status, listed.amount) == ("Rb5JVigyN", Status.BOOKED, usd("654.84"))


def test_liteapis_example_cancellations_report_their_fee():
    booking = liteapi_examples("booking", "get", "/bookings/{bookingId}")[0]
    cancel = write(Operation.CANCEL_HOTEL, usd(0), target=target("x", Status.BOOKED, usd(115)))
    records = [
        done(liteapi(Script(booking, reply)).send(cancel))
        for reply in liteapi_examples("booking", "put", "/bookings/{bookingId}")
    ]
    assert [(record.status, record.penalty) for record in records] == [
        (Status.CANCELLED, usd(150)),
        (Status.CANCELLED, usd(25)),
    ]


def test_stripes_fixture_intent_has_reserved_nothing():
    intent = published("stripe/fixtures-subset")["payment_intent"]
    assert done(stripe(Script(intent)).retrieve(intent["id"])) is None
    outcome = stripe(Script(intent)).send(write(Operation.AUTHORIZE, usd("10.99")))
    assert verdict(outcome) == (Refused, Recovery.DECLINE)


def test_stripes_fixture_charge_and_refund_are_read():
    fixtures = published("stripe/fixtures-subset")
    charge = fixtures["charge"] | {"amount_refunded": 100}
    changes = {"status": "succeeded", "amount_received": 100, "latest_charge": charge}
    script = Script(
        httpx.Response(200, json=fixtures["payment_intent"] | changes),
        {"object": "list", "data": [fixtures["refund"]], "has_more": False},
    )
    record = done(stripe(script).retrieve("pi_1"))
    assert (record.status, record.amount, record.refunded) == (Status.REFUNDED, usd(1), usd(1))
