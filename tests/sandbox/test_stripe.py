from datetime import timedelta

import httpx
import pytest

from tests.sandbox.clients import NOW, data, refusal, statuses
from travelagent.sandbox import serve

UNEXPECTED_STATE = (400, "payment_intent_unexpected_state")


def test_stripes_own_library_authorises_captures_lists_and_refunds(sandbox, clock):
    import stripe

    with serve(sandbox) as server:
        api = stripe.StripeClient("sk_test_key", base_addresses={"api": f"{server.url}/stripe"}).v1
        payment = {"amount": 900, "currency": "usd", "capture_method": "manual", "confirm": True}
        payment |= {"customer": "cus_a", "payment_method": "pm_card_visa"}
        api.payment_intents.create(payment)
        clock.shift(timedelta(hours=1))
        api.payment_intents.create(payment | {"customer": "cus_b"})
        older = api.payment_intents.create(payment | {"metadata": {"booking": "trip"}})
        newer = api.payment_intents.create(payment | {"expand": ["latest_charge"]})
        since = {"gte": int(NOW.timestamp()) + 3600}
        page = api.payment_intents.list({"customer": "cus_a", "created": since, "limit": 1})
        listed = list(page.auto_paging_iter())
        api.payment_intents.capture(older.id, {"amount_to_capture": 700})
        refund = api.refunds.create({"payment_intent": older.id})
        with pytest.raises(stripe.CardError):
            api.payment_intents.create(payment | {"payment_method": "pm_card_chargeDeclined"})

    assert [intent.id for intent in listed] == [newer.id, older.id]
    assert listed[1].metadata["booking"] == "trip"
    assert newer.latest_charge.payment_method_details.card.capture_before > newer.created
    assert refund.amount == 700
    assert statuses(sandbox, "payments") == ["authorized", "authorized", "refunded", "authorized"]


def test_the_ledger_shows_what_was_captured_until_all_of_it_is_refunded(sandbox, cards):
    intent = data(cards.authorize())
    assert cards.act(intent, "capture", amount_to_capture=50_001).status_code == 400
    data(cards.act(intent, "capture", amount_to_capture=41_260))
    data(cards.refund(intent, amount=1_000))
    [entry] = sandbox.ledger()["payments"]
    assert (entry["status"], entry["amount"], entry["refunded"]) == ("captured", "412.60", "10.00")
    assert cards.refund(intent, amount=40_261).status_code == 400
    data(cards.refund(intent))
    assert statuses(sandbox, "payments") == ["refunded"]
    assert refusal(cards.refund(intent)) == (400, "charge_already_refunded")


def test_steps_out_of_order_are_refused(sandbox, cards):
    captured, released = data(cards.authorize()), data(cards.authorize())
    assert refusal(cards.refund(captured)) == UNEXPECTED_STATE
    data(cards.act(captured, "capture"))
    data(cards.act(released, "cancel"))
    for intent in (captured, released):
        for action in ("confirm", "capture", "cancel"):
            assert refusal(cards.act(intent, action)) == UNEXPECTED_STATE
    assert statuses(sandbox, "payments") == ["captured", "released"]


def test_an_intent_is_no_payment_until_it_is_confirmed(sandbox, cards):
    intent = data(cards.authorize(confirm=False, off_session=False))
    assert (intent["status"], statuses(sandbox, "payments")) == ("requires_confirmation", [])
    assert data(cards.act(intent, "confirm"))["status"] == "requires_capture"


def test_without_manual_capture_the_money_moves_at_once(sandbox, cards):
    data(cards.authorize(capture_method="automatic"))
    assert statuses(sandbox, "payments") == ["captured"]


def test_an_authorisation_lapses_after_a_week(sandbox, cards, clock):
    intent = data(cards.authorize())
    clock.shift(timedelta(days=7))
    assert refusal(cards.act(intent, "capture")) == UNEXPECTED_STATE
    assert statuses(sandbox, "payments") == ["released"]


def test_the_test_cards_fail_as_documented_and_make_no_payment(sandbox, cards):
    secure = {"payment_method": "pm_card_authenticationRequired"}
    declined = cards.authorize(payment_method="pm_card_chargeDeclined")
    assert refusal(declined) == (402, "card_declined")
    assert refusal(cards.authorize(**secure)) == (402, "authentication_required")
    assert data(cards.authorize(**secure, off_session=False))["status"] == "requires_action"
    assert sandbox.ledger()["payments"] == []


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"payment_method_types[0]": "card"}, "parameter_unknown"),
        ({"amount": "412.60"}, "parameter_invalid_integer"),
        ({"amount": 0}, None),
        ({"amount[cents]": 1}, None),
        ({"currency": "xyz"}, None),
        ({"customer": "company"}, "resource_missing"),
        ({"payment_method": "pm_other"}, "resource_missing"),
    ],
)
def test_a_bad_parameter_is_refused(cards, change, code):
    assert refusal(cards.authorize(**change)) == (400, code)


def test_a_key_replays_its_first_result_for_a_day(sandbox, cards, clock):
    first = data(cards.authorize("key"))
    data(cards.act(first, "cancel"))
    assert data(cards.authorize("key")) == first
    assert cards.authorize("key", amount=1).json()["error"]["type"] == "idempotency_error"
    clock.shift(timedelta(hours=24))
    data(cards.authorize("key"))
    assert statuses(sandbox, "payments") == ["released", "authorized"]


@pytest.mark.parametrize(
    ("fault", "answers"),
    [("error", [500, 500]), ("refuse", [402, 402]), ("rate_limit", [429, 200])],
)
def test_a_key_replays_every_failure_but_a_rate_limit(sandbox, cards, fault, answers):
    sandbox.arm("payment.authorize", fault)
    assert [cards.authorize("key").status_code for _ in answers] == answers


def test_a_key_is_busy_only_while_its_first_request_is_in_flight(sandbox, cards, clock):
    sandbox.arm("payment.authorize", "delay", seconds=60)
    with pytest.raises(httpx.ReadTimeout):
        cards.authorize("slow")
    assert refusal(cards.authorize("slow")) == (409, "idempotency_key_in_use")
    clock.shift(timedelta(seconds=60))
    data(cards.authorize("slow"))

    sandbox.arm("payment.authorize", "delay", seconds=1)
    assert data(cards.authorize("answered")) == data(cards.authorize("answered"))
    assert len(sandbox.ledger()["payments"]) == 2


def test_a_call_needs_a_key(cards):
    headers = {"Authorization": "Bearer sk_invalid"}
    assert cards.get("/payment_intents", headers=headers).status_code == 401
