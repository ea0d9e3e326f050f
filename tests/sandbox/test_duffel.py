from datetime import timedelta

import pytest

from tests.sandbox.clients import NOW, OUT, Duffel, data, payment, price_of, refusal, statuses


def test_a_hold_is_paid_for_and_then_voided_in_full(sandbox, duffel):
    order = data(duffel.hold(duffel.offer()))
    assert (order["documents"], statuses(sandbox, "flights")) == ([], ["held"])

    data(duffel.pay(order))
    assert len(data(duffel.get(f"/orders/{order['id']}"))["documents"]) == 1
    quote = data(duffel.quote(order))
    assert quote["refund_amount"] == order["total_amount"]
    assert statuses(sandbox, "flights") == ["ticketed"]

    data(duffel.confirm(quote))
    assert (
        sandbox.ledger()["flights"][0].items()
        >= {
            "id": order["id"],
            "reference": order["booking_reference"],
            "status": "voided",
            "amount": order["total_amount"],
            "penalty": "0.00",
            "booking": "trip",
            "our_reference": "trip:flight",
        }.items()
    )


@pytest.mark.parametrize(
    ("brand", "lost"), [("Main Cabin", 1), ("Economy Flex", 0), ("Premium Economy", 0.25)]
)
def test_after_the_void_window_the_fares_conditions_apply(sandbox, duffel, clock, brand, lost):
    order = data(duffel.buy(duffel.offer(brand=brand)))
    clock.shift(timedelta(days=3))
    data(duffel.cancel(order))
    [entry] = sandbox.ledger()["flights"]
    assert entry["status"] == "cancelled"
    assert float(entry["penalty"]) == pytest.approx(lost * price_of(order), abs=0.01)


def test_a_quote_goes_stale_when_the_order_is_paid_or_quoted_again(duffel):
    order = data(duffel.hold(duffel.offer()))
    before_paying = data(duffel.quote(order))
    data(duffel.pay(order))
    assert refusal(duffel.confirm(before_paying)) == (422, "order_cancellation_stale")
    first, second = data(duffel.quote(order)), data(duffel.quote(order))
    assert refusal(duffel.confirm(first)) == (422, "order_cancellation_stale")
    data(duffel.confirm(second))


def test_steps_out_of_order_are_refused(duffel):
    order = data(duffel.hold(duffel.offer()))
    data(duffel.pay(order))
    assert refusal(duffel.pay(order)) == (422, "already_paid")
    quote = data(duffel.cancel(order))
    for again in (duffel.pay(order), duffel.quote(order), duffel.confirm(quote)):
        assert refusal(again) == (422, "already_cancelled")


def test_a_search_sells_one_order(duffel):
    offers = duffel.offers()
    data(duffel.buy(offers[0]))
    assert refusal(duffel.buy(offers[1])) == (422, "offer_request_already_booked")


def test_an_offer_lasts_half_an_hour(duffel, clock):
    offer = duffel.offer()
    clock.shift(timedelta(minutes=29))
    data(duffel.get(f"/offers/{offer['id']}"))
    clock.shift(timedelta(minutes=1))
    assert refusal(duffel.hold(offer)) == (422, "offer_expired")


def test_a_hold_lapses_and_merely_stops_awaiting_payment(sandbox, duffel, clock):
    order = data(duffel.hold(duffel.offer()))
    clock.shift(timedelta(hours=72))
    status = data(duffel.get(f"/orders/{order['id']}"))["payment_status"]
    assert (status["awaiting_payment"], status["paid_at"]) == (False, None)
    assert refusal(duffel.pay(order)) == (422, "past_payment_required_by_date")
    assert statuses(sandbox, "flights") == ["cancelled"]


def test_a_flight_that_has_left_cannot_be_cancelled(duffel, clock):
    order = data(duffel.buy(duffel.offer()))
    clock.shift(timedelta(days=28))
    assert refusal(duffel.quote(order)) == (422, "order_not_cancellable")


def test_an_altered_offer_is_refused_and_leaves_the_search_unspent(sandbox, duffel):
    offer = duffel.offer()
    for change, expected in [
        ({"id": offer["id"][:-1] + "_"}, "not_found"),
        ({"id": offer["id"].removeprefix("off_")}, "not_found"),
        ({"total_amount": "1.00"}, "payment_amount_does_not_match_order_amount"),
        (
            {"total_amount": offer["total_amount"] + "1"},
            "payment_amount_does_not_match_order_amount",
        ),
        ({"total_currency": "EUR"}, "payment_currency_does_not_match_order_currency"),
    ]:
        assert refusal(duffel.buy(offer | change))[1] == expected
    assert sandbox.ledger()["flights"] == []
    data(duffel.buy(offer))


def test_a_basic_fare_cannot_be_held(duffel):
    offer = duffel.offer(brand="Basic Economy")
    assert refusal(duffel.hold(offer)) == (422, "invalid_order_create_type")


def test_a_hold_takes_no_payment(duffel):
    offer = duffel.offer()
    assert duffel.order(offer, {}, type="hold", payments=[payment(offer)]).status_code == 422
    assert duffel.order(offer, {}, type="instant").status_code == 422


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"id": "pas_other"}, "passengers"),
        ({"given_name": "A" * 21}, "given_name"),
        ({"given_name": ""}, "given_name"),
        ({"family_name": "Næss"}, "family_name"),
        ({"family_name": "山田"}, "family_name"),
        ({"phone_number": "312 555 0100"}, "phone_number"),
        ({"born_on": "2090-01-01"}, "born_on"),
        ({"gender": "x"}, "gender"),
        ({"seat": "1A"}, "seat"),
    ],
)
def test_a_bad_passenger_is_refused_by_field(duffel, change, field):
    response = duffel.hold(duffel.offer(), **change)
    assert (response.status_code, response.json()["errors"][0]["source"]["field"]) == (422, field)


def test_names_may_have_accents_apostrophes_and_hyphens(duffel):
    data(duffel.hold(duffel.offer(), given_name="Søren Łukasz", family_name="O'Neill-Müller"))


@pytest.mark.parametrize(
    "search",
    [
        {"origin": "QQ1"},
        {"origin": "XXX"},
        {"origin": "ORD", "destination": "CHI"},
        {"out": NOW.date() - timedelta(days=1)},
        {"back": OUT - timedelta(days=1)},
        {"passengers": []},
        {"cabin": "economy"},
    ],
)
def test_a_bad_search_is_refused(duffel, search):
    assert duffel.search(**search).status_code == 422


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"data": 1}', b"[" * 100_000])
def test_an_unreadable_body_is_refused(duffel, body):
    headers = {"Content-Type": "application/json"}
    assert duffel.post("/orders", content=body, headers=headers).status_code == 422


def test_offers_are_listed_by_price_in_pages(duffel):
    slices = [{"origin": "ORD", "destination": "SFO", "departure_date": str(OUT)}]
    options = {"return_offers": False}
    search = data(
        duffel.create("/offer_requests", options, slices=slices, passengers=[{"age": 40}])
    )
    offers = duffel.every("/offers", offer_request_id=search["id"], sort="total_amount", limit=7)
    assert "offers" not in search
    assert list(map(price_of, offers)) == sorted(map(price_of, duffel.offers(back=None)))


def test_orders_are_found_by_offer_locator_and_age(duffel, clock):
    orders = [data(duffel.hold(duffel.offer())) for _ in range(3)]
    clock.shift(timedelta(hours=1))
    orders.append(data(duffel.hold(duffel.offer())))
    ids = [order["id"] for order in orders]

    def found(**filters):
        return [order["id"] for order in duffel.every("/orders", limit=1, **filters)]

    assert found() == ids[::-1]
    assert found(sort="created_at") == ids
    assert found(offer_id=orders[1]["offer_id"]) == [ids[1]]
    assert found(offer_id="") == []
    assert found(booking_reference=orders[2]["booking_reference"]) == [ids[2]]
    assert found(**{"created_at[after]": (NOW + timedelta(minutes=1)).isoformat()}) == ids[3:]
    assert duffel.get("/orders", params={"metadata": "trip"}).status_code == 422


@pytest.mark.parametrize(
    ("header", "value", "expected"),
    [
        ("Authorization", "", (401, "access_token_not_found")),
        ("Authorization", "Bearer an_invalid_token", (401, "access_token_not_found")),
        ("Duffel-Version", "", (400, "missing_version_header")),
        ("Duffel-Version", "v1", (400, "unsupported_version")),
    ],
)
def test_a_call_needs_a_token_and_the_version(sandbox, header, value, expected):
    assert refusal(Duffel(sandbox).get("/orders", headers={header: value})) == expected
