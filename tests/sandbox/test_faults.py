from datetime import datetime, timedelta
from functools import partial

import httpx
import pytest

from tests.sandbox.clients import NOW, data, price_of, refusal, statuses

# Each write: where it shows in the ledger, the status that it leaves, and its final refusal.
WRITES = {
    "flight.hold": ("flights", "held", (422, "offer_no_longer_available")),
    "flight.ticket": ("flights", "ticketed", (422, "schedule_changed")),
    "flight.cancel": ("flights", "voided", (422, "order_not_cancellable")),
    "hotel.book": ("hotels", "booked", (400, 2013)),
    "hotel.cancel": ("hotels", "cancelled", (304, None)),
    "payment.authorize": ("payments", "authorized", (402, "card_declined")),
    "payment.capture": ("payments", "captured", (402, "card_declined")),
    "payment.release": ("payments", "released", (400, "payment_intent_unexpected_state")),
    "payment.refund": ("payments", "refunded", (400, "charge_disputed")),
}


class Write:
    """One write, with everything before it already done."""

    def __init__(self, operation, sandbox, send):
        self.send, self.arm = send, partial(sandbox.arm, operation)
        kind, self.outcome, self.refusal = WRITES[operation]
        self.statuses = partial(statuses, sandbox, kind)
        self.before = self.statuses()


@pytest.fixture(params=WRITES)
def write(request, sandbox, duffel, liteapi, cards):
    send = {
        "flight.hold": lambda: partial(duffel.hold, duffel.offer()),
        "flight.ticket": lambda: partial(duffel.pay, data(duffel.hold(duffel.offer()))),
        "flight.cancel": lambda: partial(duffel.cancel, data(duffel.buy(duffel.offer()))),
        "hotel.book": lambda: partial(liteapi.book, data(liteapi.prebook(liteapi.offer()))),
        "hotel.cancel": lambda: partial(liteapi.cancel, liteapi.stay()),
        "payment.authorize": lambda: cards.authorize,
        "payment.capture": lambda: partial(cards.act, data(cards.authorize()), "capture"),
        "payment.release": lambda: partial(cards.act, data(cards.authorize()), "cancel"),
        "payment.refund": lambda: partial(
            cards.refund, data(cards.authorize(capture_method="automatic"))
        ),
    }[request.param]()
    return Write(request.param, sandbox, send)


def test_a_write_that_is_turned_down_leaves_nothing_behind(write):
    for fault in ("refuse", "error", "rate_limit", "unreachable"):
        write.arm(fault)
    assert refusal(write.send()) == write.refusal
    assert write.send().status_code == 500
    assert write.send().status_code == 429
    with pytest.raises(httpx.ConnectError):
        write.send()
    assert write.statuses() == write.before
    data(write.send())
    assert write.statuses() == [write.outcome]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("lost_reply", httpx.RemoteProtocolError),
        ("delay", httpx.ReadTimeout),
        ("garbled", ValueError),
    ],
)
def test_a_write_happens_though_its_reply_is_never_read(write, fault, error):
    write.arm(fault, seconds=600)
    with pytest.raises(error):
        write.send().json()
    assert write.statuses() == [write.outcome]


def test_a_late_write_lands_when_its_time_comes(write, sandbox, clock):
    write.arm("late", seconds=90)
    with pytest.raises(httpx.RemoteProtocolError):
        write.send()
    sandbox.clear_faults()
    clock.shift(timedelta(seconds=89))
    assert write.statuses() == write.before
    clock.shift(timedelta(hours=5))
    assert write.statuses() == [write.outcome]


def test_a_late_payment_is_refused_if_the_hold_was_cancelled_first(sandbox, duffel, clock):
    order = data(duffel.hold(duffel.offer()))
    sandbox.arm("flight.ticket", "late", seconds=90)
    with pytest.raises(httpx.RemoteProtocolError):
        duffel.pay(order)
    data(duffel.cancel(order))
    clock.shift(timedelta(seconds=90))
    assert data(duffel.get("/payments", params={"order_id": order["id"]})) == []


def test_a_fault_strikes_its_own_operation_so_many_times(sandbox, duffel, liteapi):
    sandbox.arm("flight.search", "refuse", times=2)
    assert liteapi.search().status_code == 200
    assert [duffel.search().status_code for _ in range(3)] == [422, 422, 201]


def test_calls_are_listed_by_operation_as_they_arrive(sandbox, duffel):
    offer = duffel.offer()
    duffel.post(f"/offers/{offer['id']}/actions/price")
    order = data(duffel.buy(offer))
    duffel.get(f"/orders/{order['id']}")
    duffel.cancel(order)
    assert [call["operation"].removeprefix("flight.") for call in sandbox.ledger()["calls"]] == [
        "search", "price", "ticket", "look_up", "cancel_quote", "cancel",
    ]  # fmt: skip


def test_a_rate_limit_says_when_it_resets(sandbox, duffel, liteapi):
    sandbox.arm("flight.search", "rate_limit")
    sandbox.arm("hotel.search", "rate_limit")
    assert duffel.search().headers["ratelimit-reset"] == "Wed, 13 Jan 2027 15:00:01 GMT"
    assert liteapi.search().headers["retry-after"] == "1"


def test_a_fare_that_rose_costs_more_in_later_searches_and_no_other_does(sandbox, duffel):
    before = duffel.offers()
    sandbox.arm("flight.price", "price_up")
    priced = data(duffel.get(f"/offers/{before[4]['id']}"))
    assert price_of(priced) == pytest.approx(1.1 * price_of(before[4]), abs=0.01)
    expected = [*before[:4], priced, *before[5:]]
    assert list(map(price_of, duffel.offers())) == list(map(price_of, expected))


def test_a_hold_is_made_at_the_risen_price(sandbox, duffel):
    offer = duffel.offer()
    sandbox.arm("flight.hold", "price_up")
    assert price_of(data(duffel.hold(offer))) == pytest.approx(1.1 * price_of(offer), abs=0.01)


@pytest.mark.parametrize("held", [False, True])
def test_a_rise_at_ticketing_refuses_the_old_amount_and_takes_the_new(sandbox, duffel, held):
    offer = duffel.offer()
    bought, pay, path = (
        (data(duffel.hold(offer)), duffel.pay, "orders") if held else (offer, duffel.buy, "offers")
    )
    sandbox.arm("flight.ticket", "price_up")
    assert refusal(pay(bought)) == (422, "payment_amount_does_not_match_order_amount")
    data(pay(data(duffel.get(f"/{path}/{bought['id']}"))))
    paid = float(sandbox.ledger()["flights"][0]["amount"])
    assert paid == pytest.approx(1.1 * price_of(offer), abs=0.01)


def test_a_prebook_succeeds_at_the_risen_price(sandbox, liteapi):
    offer = liteapi.offer()
    sandbox.arm("hotel.price", "price_up")
    prebook = data(liteapi.prebook(offer))
    assert prebook["priceDifferencePercent"] == 10
    later = liteapi.offer()
    assert later["offerRetailRate"]["amount"] == prebook["price"]
    assert data(liteapi.prebook(later))["priceDifferencePercent"] == 0


def test_a_rise_at_booking_refuses_the_prebook_for_good(sandbox, liteapi):
    prebook = data(liteapi.prebook(liteapi.offer()))
    sandbox.arm("hotel.book", "price_up")
    assert [refusal(liteapi.book(prebook)) for _ in range(2)] == [(400, 4040)] * 2
    assert liteapi.stay()["price"] == pytest.approx(1.1 * prebook["price"], abs=0.01)


def test_an_expired_offer_stays_expired_while_a_new_search_sells_the_same(sandbox, duffel, liteapi):
    flight, room = duffel.offer(), liteapi.offer()
    sandbox.arm("flight.hold", "expired")
    sandbox.arm("hotel.price", "expired")
    for _ in range(2):
        assert refusal(duffel.hold(flight)) == (422, "offer_expired")
        assert refusal(liteapi.prebook(room)) == (408, 4040)
    assert price_of(data(duffel.hold(duffel.offer()))) == price_of(flight)
    assert liteapi.stay()["price"] == room["offerRetailRate"]["amount"]


def test_a_search_can_find_nothing(sandbox, duffel, liteapi):
    sandbox.arm("flight.search", "no_results")
    sandbox.arm("hotel.search", "no_results")
    assert (duffel.offers(), liteapi.search().status_code) == ([], 204)


def test_an_unlisted_hotel_is_offered_but_neither_registered_nor_sold(sandbox, liteapi):
    sandbox.arm("hotel.search", "unlisted_property")
    found = liteapi.search().json()
    ids = ",".join(hotel["id"] for hotel in found["hotels"])
    known = data(liteapi.get("/search/v3.0/data/hotels", params={"hotelIds": ids}))
    assert [hotel["name"] for hotel in found["hotels"]] == [
        "Tabacon Springs Eco-Lodge",
        *(hotel["name"] for hotel in known),
    ]
    assert refusal(liteapi.prebook(found["data"][0]["roomTypes"][0])) == (400, 4002)
    data(liteapi.prebook(found["data"][1]["roomTypes"][0]))


def test_a_card_can_ask_for_authentication(sandbox, cards):
    sandbox.arm("payment.authorize", "authentication_required")
    assert refusal(cards.authorize()) == (402, "authentication_required")


def test_a_quote_for_a_void_dies_with_a_short_window(sandbox, duffel, clock):
    sandbox.arm("flight.ticket", "short_void_window", seconds=30)
    order = data(duffel.buy(duffel.offer()))
    assert datetime.fromisoformat(order["void_window_ends_at"]) == NOW + timedelta(seconds=30)
    quote = data(duffel.quote(order))
    clock.shift(timedelta(seconds=30))
    assert refusal(duffel.confirm(quote)) == (422, "order_cancellation_stale")
    assert data(duffel.quote(order))["refund_amount"] == "0.00"
