import subprocess
import sys
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

import httpx
import pytest
import time_machine

from tests.suppliers import journeys
from tests.suppliers.payloads import intent, page, refund, stripe_error
from tests.suppliers.scripted import Script, done, stripe, target, usd, verdict, write
from travelagent.domain.money import Money
from travelagent.suppliers.outcomes import Recovery, Refused, Unknown
from travelagent.suppliers.protocols import (
    KEY_SPENT,
    Operation,
    SavedCard,
    Status,
    is_changed_or_refunded,
)

AUTHORIZE = write(Operation.AUTHORIZE, usd(1000), key="step")
CAPTURE, RELEASE, REFUND = (
    AUTHORIZE.replace(operation=operation, target=target("pi_1", Status.AUTHORIZED, usd(1000)))
    for operation in (Operation.CAPTURE, Operation.RELEASE, Operation.REFUND)
)
PARTLY_REFUNDED = intent("succeeded", latest_charge={"amount_refunded": 30_000})


@pytest.mark.parametrize(
    ("amount", "currency", "units", "reserved"),
    [
        ("412.60", "USD", 41260, "412.60"),
        ("48500", "JPY", 48500, "48500"),
        ("5", "ISK", 500, "5"),
        ("5", "UGX", 500, "5"),
        ("800", "HUF", 80000, "800"),
        ("85.259", "KWD", 85250, "85.250"),
    ],
)
def test_amounts_are_sent_in_stripes_own_units(amount, currency, units, reserved):
    script = Script(intent(amount=units, currency=currency.lower()))
    record = done(stripe(script).send(AUTHORIZE.replace(amount=Money.of(amount, currency))))
    assert parse_qs(script.requests[0].content.decode())["amount"] == [str(units)]
    assert record.amount == Money.of(reserved, currency)


def test_a_request_carries_our_key_and_the_pinned_version_and_no_telemetry():
    script = Script(*(httpx.Response(500, headers={"request-id": "req_1"}) for _ in range(2)))
    adapter = stripe(script)
    adapter.send(AUTHORIZE)
    adapter.send(AUTHORIZE)
    first, second = script.requests
    assert (first.content, first.headers) == (second.content, second.headers)
    assert first.headers["idempotency-key"] == "step"
    assert first.headers["stripe-version"] == "2026-12-16.endive"
    assert "telemetry" not in str(dict(first.headers)).lower()


def test_importing_the_adapter_does_not_import_the_library():
    code = "import sys, travelagent.suppliers.stripe; sys.exit('stripe' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "reply",
    [
        intent("requires_action"),
        stripe_error("card_declined", 402, "card_error", decline_code="authentication_required"),
    ],
)
def test_a_card_that_needs_its_holder_has_reserved_nothing(reply):
    assert verdict(stripe(Script(reply)).send(AUTHORIZE)) == (Refused, Recovery.PERSON)


def test_an_authorisation_knows_when_it_lapses():
    charge = {"payment_method_details": {"card": {"capture_before": 1_900_000_000}}}
    record = done(stripe(Script(intent(latest_charge=charge))).send(AUTHORIZE))
    assert record.expires_at == datetime.fromtimestamp(1_900_000_000, UTC)


def test_a_replayed_answer_is_checked_against_the_payment_as_it_is_now():
    replay = httpx.Response(200, json=intent(), headers={"Idempotent-Replayed": "true"})
    record = done(stripe(Script(replay, intent("canceled"))).send(AUTHORIZE))
    assert record.status is Status.RELEASED


def test_a_key_that_stripe_may_have_forgotten_is_looked_up_before_it_is_replayed():
    yesterday = {"created_at": datetime.now(UTC) - timedelta(days=1)}
    script = Script(page(intent()), intent("succeeded"), page(refund()))
    assert done(stripe(script).send(AUTHORIZE.replace(**yesterday))).status is Status.AUTHORIZED
    assert done(stripe(script).send(REFUND.replace(**yesterday))).status is Status.REFUNDED
    assert "POST" not in script.methods
    assert isinstance(
        stripe(Script(httpx.Response(403))).send(AUTHORIZE.replace(**yesterday)), Unknown
    )


def test_a_look_up_pages_through_the_customers_intents_for_our_key():
    other = intent(id="pi_0", metadata={"reference": "trip:0a1b2c3d", "key": "earlier"})
    script = Script(page(other, has_more=True), page(intent()))
    assert done(stripe(script).look_up(AUTHORIZE)).id == "pi_1"
    params = script.requests[1].url.params
    assert (params["customer"], params["starting_after"]) == ("cus_company", "pi_0")
    assert int(params["created[gte]"]) < AUTHORIZE.created_at.timestamp() - 60


@pytest.mark.parametrize("status", ["requires_payment_method", "requires_action"])
def test_an_intent_that_reserved_nothing_is_no_record(status):
    assert done(stripe(Script(page(intent(status)))).look_up(AUTHORIZE)) is None


@pytest.mark.parametrize(
    ("step", "wanted", "other"),
    [(CAPTURE, "succeeded", "canceled"), (RELEASE, "canceled", "succeeded")],
)
def test_an_unexpected_state_is_done_only_if_it_is_the_one_we_wanted(step, wanted, other):
    def send(status):
        script = Script(stripe_error("payment_intent_unexpected_state"), intent(status))
        return stripe(script).send(step)

    assert done(send(wanted)).status.live is (step is CAPTURE)
    assert verdict(send(other)) == (Refused, Recovery.PERSON)


def test_a_declined_capture_goes_to_a_person():
    outcome = stripe(Script(stripe_error("card_declined", 402, "card_error"))).send(CAPTURE)
    assert verdict(outcome) == (Refused, Recovery.PERSON)


def test_a_capture_in_another_currency_is_not_sent():
    outcome = stripe(Script()).send(CAPTURE.replace(amount=Money.of(1000, "JPY")))
    assert verdict(outcome) == (Refused, Recovery.PERSON)


@pytest.mark.parametrize(
    ("found", "status", "back"),
    [
        (refund(amount=30_000), Status.CAPTURED, usd(300)),
        (refund("pending", 30_000), Status.PENDING, None),
        (refund("pending", 30_000, key="spent"), Status.PENDING, None),
        (refund("pending", 10_000, key="another"), Status.CAPTURED, None),
        (refund("failed", 30_000), Status.CAPTURED, None),
    ],
)
def test_a_refund_counts_once_it_has_been_paid(found, status, back):
    adapter = stripe(Script(*[PARTLY_REFUNDED, page(found)] * 2))
    record = done(adapter.look_up(REFUND.replace(amount=usd(300))))
    assert (record.status, record.refunded, record.penalty) == (status, back, None)
    assert done(adapter.retrieve("pi_1")) == record.replace(status=Status.CAPTURED)


def test_a_refund_that_is_on_its_way_is_not_made_again():
    script = Script(PARTLY_REFUNDED, page(refund("pending", key="spent")))
    assert done(stripe(script).send(REFUND)).status is Status.PENDING


def test_a_refund_that_failed_goes_to_a_person_and_has_spent_its_key():
    script = Script(intent("succeeded"), page(), refund("failed"))
    assert verdict(stripe(script).send(REFUND)) == (Refused, Recovery.PERSON)
    again = stripe(Script(intent("succeeded"), page(refund("failed")))).send(REFUND)
    assert (type(again), again.code) == (Unknown, KEY_SPENT)


def test_a_refund_is_never_less_than_was_promised_in_a_currency_that_stripe_rounds():
    paid = intent("succeeded", currency="kwd")
    script = Script(paid, page(), refund(amount=5_260), page(refund(amount=5_260)))
    payment = target("pi_1", Status.CAPTURED, Money.of(100, "KWD"))
    record = done(
        stripe(script).send(REFUND.replace(amount=Money.of("5.251", "KWD"), target=payment))
    )
    assert parse_qs(script.requests[2].content.decode())["amount"] == ["5260"]
    assert record.refunded == Money.of("5.260", "KWD")


def test_a_payment_is_refunded_in_parts_and_each_part_once(sandbox, loopback):
    adapter = stripe(loopback)
    whole = journeys.refund(adapter)
    first = whole.replace(amount=usd(200))
    part = done(adapter.send(first))
    assert (part.status, part.refunded, part.penalty) == (Status.CAPTURED, usd(200), None)
    assert done(adapter.send(first.replace(key="another"))) == part
    assert done(adapter.look_up(first)) == done(adapter.retrieve(part.id)) == part
    assert done(adapter.list_records(whole.created_at)) == [part]
    rest = whole.replace(key="rest", target=part, amount=whole.amount - usd(200))
    assert not is_changed_or_refunded(rest, done(adapter.look_up(rest)))
    record = done(adapter.send(rest))
    assert (record.status, record.refunded) == (Status.REFUNDED, whole.amount)


@pytest.mark.parametrize(("fault", "part"), [("error", None), ("refuse", usd(200))])
def test_a_stored_error_spends_the_key_of_a_refund_that_cannot_be_paid_twice(
    sandbox, loopback, fault, part
):
    adapter = stripe(loopback)
    whole = journeys.refund(adapter)
    step = whole.replace(amount=part or whole.amount)
    sandbox.arm("payment.refund", fault)
    first, second = adapter.send(step), adapter.send(step)
    assert first.code != KEY_SPENT
    assert (type(second), second.code) == (Unknown, KEY_SPENT)
    assert done(adapter.send(step.replace(key="new"))).refunded == step.amount


def test_a_late_refund_and_its_resend_refund_once(sandbox, loopback):
    adapter = stripe(loopback)
    step = journeys.refund(adapter).replace(amount=usd(200))
    sandbox.arm("payment.refund", "late", seconds=60)
    assert isinstance(adapter.send(step), Unknown)
    done(adapter.send(step))
    with time_machine.travel(datetime.now(UTC) + timedelta(seconds=61)):
        assert sandbox.ledger()["payments"][0]["refunded"] == "200.00"


def test_a_writes_own_card_is_authorised_and_its_payment_is_found_and_listed(loopback):
    card = SavedCard(customer="cus_later", payment_method="pm_card_mastercard", label="Mastercard")
    adapter = stripe(loopback, card="pm_card_chargeDeclined")
    step = journeys.authorize(adapter).replace(card=card)
    record = done(adapter.send(step))
    assert done(adapter.look_up(step)) == record
    assert done(adapter.list_records(step.created_at)) == [record]


def test_the_accounts_other_payments_are_not_listed_unless_they_are_the_companys():
    others = [
        intent(id=f"pi_{name}", metadata={}, customer=f"cus_{name}") for name in ("shop", "company")
    ]
    records = done(stripe(Script(page(*others))).list_records(AUTHORIZE.created_at))
    assert [record.id for record in records] == ["pi_company"]


def test_with_no_card_at_all_nothing_is_sent_and_a_person_is_asked():
    outcome = stripe(Script(), card="").send(AUTHORIZE)
    assert (*verdict(outcome), outcome.code) == (Refused, Recovery.PERSON, "no_card")


def test_a_card_is_saved_with_parameters_that_stripes_library_declares():
    from stripe.params.checkout import SessionCreateParams

    script = Script({"url": "https://checkout.stripe.com/c/pay/cs_1"})
    urls = dict.fromkeys(("success_url", "cancel_url"), "https://example.com/")
    assert done(stripe(script).begin_card_setup(owner="one", **urls)).endswith("/cs_1")
    sent = {name.partition("[")[0] for name in parse_qs(script.requests[0].content.decode())}
    assert {"mode", "customer_creation"} <= sent <= SessionCreateParams.__annotations__.keys()
