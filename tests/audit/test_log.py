from contextvars import Context
from datetime import date
from decimal import Decimal

import pytest
from django.db import IntegrityError, connection, transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from audit.evidence.hashing import canonical
from audit.evidence.verifier import verify
from audit.export import export_chain
from audit.log import record
from audit.models import Chain, Event
from audit.payloads import prepare, serialize
from audit.sealing import seal_all

pytestmark = pytest.mark.django_db


def stored(payload):
    return Event.objects.get(pk=record("booking:1", "test", payload).pk).payload


@pytest.mark.django_db(transaction=True)
def test_an_event_cannot_be_recorded_outside_a_transaction():
    with pytest.raises(transaction.TransactionManagementError):
        record("policy", "policy.published", {})


@pytest.mark.django_db(transaction=True)
def test_an_event_rolls_back_with_the_change_that_it_describes():
    with transaction.atomic():
        record("booking:1", "kept", {})
    with transaction.atomic():
        record("booking:1", "lost", {})
        transaction.set_rollback(True)
    with transaction.atomic():
        record("booking:1", "next", {})

    assert list(Event.objects.values_list("seq", "type")) == [(1, "kept"), (2, "next")]


def test_an_append_reads_the_chain_and_the_next_only_writes(django_assert_num_queries):
    writes = 1 if connection.vendor == "postgresql" else 2
    record("booking:1", "booking.opened", {})
    record("booking:2", "booking.opened", {})
    with django_assert_num_queries(1 + writes):
        record("booking:1", "state.changed", {"to": "searching"})
    with django_assert_num_queries(writes):
        record("booking:1", "state.changed", {"to": "offered"})

    assert Chain.objects.values_list("length", "state").get(pk="booking:1") == (3, "offered")


def test_an_append_follows_what_another_writer_added_in_between():
    record("booking:1", "ours", {})
    Context().run(record, "booking:1", "theirs", {"reference": "ABC123"})

    assert record("booking:1", "ours again", {}).seq == 3
    assert Chain.objects.get(pk="booking:1").references == "ABC123"


def test_the_actor_is_recorded_by_id_alone(traveler):
    assert record("booking:1", "test", {}, actor=traveler).payload == {"actor": traveler.pk}


def test_equal_payloads_have_different_commitments():
    assert len({record("booking:1", "test", {"a": 1}).commitment for _ in range(2)}) == 2


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        ("a\0b", "a\0b"),
        ("a\ud800b", "a\ufffdb"),
        (0.1, 0.1),
        (float("nan"), "nan"),
        (1e20, "1e+20"),
        (2**53, "9007199254740992"),
        (Decimal("412.60"), "412.60"),
        (date(2027, 2, 9), "2027-02-09"),
        ({1: (2,)}, {"1": [2]}),
    ],
    ids=ascii,
)
def test_values_that_json_cannot_hold_exactly_are_rewritten(value, kept):
    assert stored({"value": value}) == {"value": kept}


def test_endless_nesting_is_cut_off():
    loop = []
    loop.append(loop)

    assert "nested too deeply" in str(stored({"value": loop}))


def test_an_object_that_is_not_data_is_refused_by_name(traveler):
    with pytest.raises(TypeError, match="not User"):
        record("booking:1", "test", {"who": traveler})


any_text = st.text(st.characters(exclude_categories=[]) | st.sampled_from("\0\ud800\udfff"))
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.long
@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(value=any_json, text=any_text)
def test_any_payload_is_stored_exported_and_verified(officer, value, text):
    with transaction.atomic():
        record("booking:1", "node.test", {"input": value, text: value, "reference": text})

        assert verify([export_chain("booking:1", by=officer)]).events == 1
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("use 4242 4242 4242 4242 12/28", "use [removed] 12/28"),
        ("4242424242424242", "[removed]"),
        ("Amex 3782-822463-10005.", "Amex [removed]."),
        ("my passport number is C01X00T47, thanks", "my passport number is [removed], thanks"),
        ("Passport: 123456789", "Passport: [removed]"),
        ("Bad key sk_test_" + "a1" * 12, "Bad key [removed]"),
    ],
)
def test_card_numbers_passport_numbers_and_keys_are_not_kept(typed, kept):
    assert stored({"input": {"turns": [typed]}}) == {"input": {"turns": [kept]}}


@pytest.mark.parametrize(
    "text",
    [
        "ticket 4222222222222 was issued",
        "confirmation 4242424242424241",
        "42424242-4242-4242-4242-424242424242",
        "a share of 0.4242424242424242",
        "my passport expires 2027-02-09, is that fine?",
        "call me on +13125550100",
    ],
)
def test_other_numbers_are_kept(text):
    assert stored({"text": text}) == {"text": text}


def test_a_secret_field_is_not_kept_but_a_suppliers_reference_is():
    payload = {"reference": "4242424242424242", "request": {"client_secret": "x"}}

    assert stored(payload) == {**payload, "request": {"client_secret": "[removed]"}}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit_event SET type = 'other'",
        "UPDATE audit_event SET content = '{}'",
        "UPDATE audit_event SET content = ''",
        "UPDATE audit_event SET content = '', salt = '', seq = seq + 100",
        "UPDATE audit_seal SET seq = 1",
        "UPDATE audit_checkpoint SET size = 9",
        "DELETE FROM audit_event",
        "DELETE FROM audit_seal",
        "DELETE FROM audit_checkpoint",
        "TRUNCATE audit_event",
    ],
)
def test_the_database_refuses_to_change_or_delete_evidence(statement):
    if statement.startswith("TRUNCATE") and connection.vendor == "sqlite":
        pytest.skip("SQLite has no TRUNCATE.")
    record("booking:1", "test", {"a": 1})
    seal_all()
    connection.check_constraints()

    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=4)
    ),
    max_leaves=8,
)


@pytest.mark.long
@settings(derandomize=True, max_examples=150, deadline=None)
@given(JSON)
@example({"\U0001f600": 4.0, "\ufb33": [1e-5, 1e-4, -0.0, 1e21, 2.5], "\x7f\x1f\n": "\u2028"})
def test_a_payload_is_written_exactly_as_the_verifier_canonicalizes_it(value):
    prepared = prepare(value)
    assert serialize(prepared).encode() == canonical(prepared)
