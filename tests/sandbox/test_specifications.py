"""Clients with these hooks fail on any request or response that departs from a specification."""

import httpx
import pytest

from tests.sandbox.clients import NOW, Duffel, LiteApi, Stripe, data
from tests.sandbox.specs import checking_hooks, validate_request, validate_response
from travelagent.sandbox import Sandbox

FAILURES = ("refuse", "error", "rate_limit")


@pytest.fixture
def sandbox():
    return Sandbox(compact=True)


def test_duffels_replies_match_its_specification(sandbox):
    duffel = Duffel(sandbox, event_hooks=checking_hooks("duffel"))
    search = data(duffel.search("NYC", "LON", cabin_class="economy"))
    data(duffel.get("/offers", params={"offer_request_id": search["id"], "limit": 1}))
    offer = duffel.offer()
    data(duffel.get(f"/offers/{offer['id']}"))
    data(duffel.post(f"/offers/{offer['id']}/actions/price"))
    order = data(duffel.hold(offer))
    payment, quote = data(duffel.pay(order)), data(duffel.cancel(order))
    data(duffel.buy(search["offers"][0]))
    for path, record in (("orders", order), ("payments", payment), ("order_cancellations", quote)):
        data(duffel.get(f"/{path}/{record['id']}"))
        assert data(
            duffel.get(f"/{path}", params={} if record is order else {"order_id": order["id"]})
        )
    assert duffel.pay(order).is_error
    assert duffel.search("XXX").is_error
    for fault in FAILURES:
        sandbox.arm("flight.search", fault)
        assert duffel.search().is_error


def test_liteapis_replies_match_its_specification(sandbox):
    liteapi = LiteApi(sandbox, event_hooks=checking_hooks("liteapi"))
    for tag in ("RFN", "NRFN"):
        booking = liteapi.stay(tag, reference=tag)
        for _ in ("cancelled", "not processed"):
            data(liteapi.get(f"/book/v3.0/bookings/{booking['bookingId']}"))
            assert data(liteapi.get("/book/v3.0/bookings", params={"clientReference": tag}))
            days = {"bookingStartDate": NOW.date(), "bookingEndDate": NOW.date()}
            assert data(liteapi.get("/book/v3.0/bookings/", params=days))
            liteapi.cancel(booking)
    hotel = booking["hotel"]["hotelId"]
    assert data(liteapi.get("/search/v3.0/data/hotels", params={"hotelIds": hotel}))
    data(liteapi.get("/search/v3.0/data/hotel", params={"hotelId": hotel}))
    assert liteapi.cancel({"bookingId": "unknown"}).status_code == 204
    assert liteapi.search(place={"hotelIds": ["unknown"]}).status_code == 204
    assert liteapi.book(booking, "NRFN").is_error
    offer = liteapi.offer()
    for fault in FAILURES:
        sandbox.arm("hotel.price", fault)
        assert liteapi.prebook(offer).is_error


def test_stripes_replies_match_its_fixtures(sandbox):
    cards = Stripe(sandbox, event_hooks=checking_hooks("stripe"))
    intent = data(cards.authorize(**{"expand[]": "latest_charge"}))
    data(cards.act(intent, "capture"))
    data(cards.refund(intent))
    data(cards.act(data(cards.authorize()), "cancel"))
    data(cards.authorize(payment_method="pm_card_authenticationRequired", off_session=False))
    for fault in FAILURES:
        sandbox.arm("payment.authorize", fault)
        assert cards.authorize().is_error
    assert len(data(cards.get("/payment_intents", params={"expand[]": "data.latest_charge"}))) == 4
    assert data(cards.get("/refunds"))


@pytest.mark.parametrize(
    ("supplier", "path", "reply"),
    [
        ("duffel", "/air/orders/ord_1", {"data": {"total_amount": 412.6}}),
        ("liteapi", "/v3.0/bookings/1", {"data": {"bookingId": "1"}}),
        ("stripe", "/v1/payment_intents/pi_1", {"object": "payment_intent", "amount": "1"}),
    ],
)
def test_the_checks_reject_a_wrong_request_and_a_wrong_reply(supplier, path, reply):
    request = httpx.Request("GET", f"http://sandbox.test{path}?colour=red")
    with pytest.raises(AssertionError, match="has no parameter"):
        validate_request(supplier, request)
    with pytest.raises(AssertionError, match=r"amount|required"):
        validate_response(supplier, httpx.Response(200, json=reply, request=request))
