"""Whatever is sent, the API answers without a 5xx, and as its OpenAPI schema says."""

import json
from base64 import b64encode
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

AWKWARD = [
    "a\x00b",
    "\ud800",
    2**63,
    -(10**30),
    1e308,
    None,
    "0001-01-01",
    "9999-12-31",
    "x" * 5000,
]


def fuzz(target, name, mode, *, examples):
    """Most requests get a real trip and some real fields, so as to pass the first refusals."""
    own_trip, good = target.good[name]

    @seed(1)
    @settings(
        max_examples=examples,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(
        case=target.operations[name].as_strategy(generation_mode=mode),
        trip=st.just(own_trip) | st.sampled_from([*target.trips, None]),
        kept=st.sets(st.sampled_from(list(good))) if good else st.just(()),
    )
    def check(case, trip, kept):
        if own_trip and trip:
            case.path_parameters = {"id": target.trips[trip].id}
        if isinstance(case.body, dict):
            case.body = case.body | {field: good[field] for field in kept}
        target.send(case, then_work=True)

    check()


@pytest.mark.long
def test_every_operation_succeeds_as_the_schema_says(target):
    for name in target.operations:
        assert target.send(target.case(name)).status_code in (200, 201), name


@pytest.mark.long
def test_a_few_generated_requests(target):
    for name in target.operations:
        fuzz(target, name, GenerationMode.POSITIVE, examples=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "examples"), [(GenerationMode.POSITIVE, 25), (GenerationMode.NEGATIVE, 10)]
)
def test_many_generated_requests(target, mode, examples):
    for name in target.operations:
        fuzz(target, name, mode, examples=examples)


@pytest.mark.slow
@pytest.mark.parametrize("value", AWKWARD, ids=lambda value: ascii(value)[:12])
def test_an_awkward_value_in_any_field(target, value):
    for name, (_, good) in target.good.items():
        for field, usual in (good or {}).items():
            given = {list: [value], dict: {str(value): value}}.get(type(usual), value)
            case = target.case(name)
            target.send(case, data=json.dumps(good | {field: given}), then_work=True)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("approval_create", {"decision": "\ud800"}),
        ("selection_create", {"answers": {"\ud800": "yes"}}),
        ("selection_create", {"answers": {"a\x00": "yes"}}),
        ("messages_create", {"message": "a\x00"}),
        ("change_create", {"reservation": 2**63}),
        ("change_create", {"return_date": "9999-12-31"}),
    ],
)
def test_what_no_database_can_hold_is_refused(target, name, fields):
    body = json.dumps(target.good[name][1] | fields)
    assert target.send(target.case(name), data=body).status_code == 400


@pytest.mark.parametrize("name", ["list", "travelers_list"])
@pytest.mark.parametrize("position", ["", "x", "1\x00", "0001-01-01 00:00+23:00"])
def test_a_made_up_cursor_is_not_found(target, name, position):
    cursor = b64encode(urlencode({"p": position}).encode()).decode()
    assert target.send(target.case(name, query={"cursor": cursor})).status_code == 404


def test_real_cursors_lead_through_the_list_and_back(target, monkeypatch):
    monkeypatch.setattr("bookings.api.pagination.NewestFirst.page_size", 4)
    client = target.world.client()
    for _ in range(4):
        target.world.clock.shift(1)
        target.world.ask("Hello", wait=False)
    first = client.get("/api/v1/bookings/").json()
    second = client.get(first["next"]).json()

    assert {result["id"] for result in second["results"]} <= {
        trip.id for trip in target.trips.values()
    }
    assert client.get(second["previous"]).json()["results"] == first["results"]


@pytest.mark.parametrize("made_up", ["1", "a%00b", "9" * 40])
def test_a_made_up_id_is_not_found(target, made_up):
    case = target.case("retrieve", path_parameters={"id": made_up})
    assert target.send(case).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": "Bearer unknown"}, 401),
        ({"Accept": "text/csv"}, 406),
        ({"Content-Type": "text/csv"}, 415),
        ({"Idempotency-Key": "k" * 256}, 400),
    ],
)
def test_refused_headers_are_in_the_schema(target, headers, status):
    assert target.send(target.case("create"), headers=headers).status_code == status


def test_throttling_is_in_the_schema(target, settings):
    settings.API_RATE_LIMIT = "0/60"
    assert {target.send(target.case(name)).status_code for name in target.operations} == {429}


def test_an_answer_that_breaks_the_schema_is_noticed(target, monkeypatch):
    field = "bookings.api.serializers.booking.BookingSerializer.get_open_cases"
    monkeypatch.setattr(field, lambda serializer, booking: "none")
    with pytest.raises(BaseExceptionGroup, match="violates schema"):
        target.send(target.case("retrieve"))
