"""The API's contract, and its answers to bad input."""

import uuid

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from bookings.models import Booking
from tests.world import RETURN_TRIP
from travelagent.accounts.models import ApiToken

BOOKINGS = "/api/v1/bookings/"


@pytest.fixture
def world(small_world):
    return small_world


def refusal(response):
    return response.status_code, response.json()["code"]


def test_a_bearer_token_signs_in_until_its_owner_is_deactivated(world):
    traveler = world.people["traveler"]
    secret = ApiToken.objects.issue(traveler, name="Test")
    assert secret not in str(list(ApiToken.objects.values()))

    def status(token):
        return APIClient().get(BOOKINGS, headers={"Authorization": f"Bearer {token}"}).status_code

    assert (status(secret), status("guess"), APIClient().get(BOOKINGS).status_code) == (
        200,
        401,
        401,
    )
    traveler.is_active = False
    traveler.save()
    assert status(secret) == 401


def test_the_list_holds_only_what_the_caller_may_see(world):
    own, other = world.ask(wait=False), world.ask(role="colleague", wait=False)

    def listed(role):
        page = world.client(role).get(BOOKINGS).json()
        assert set(page) == {"next", "previous", "results"}
        return {result["id"] for result in page["results"]}

    assert listed("traveler") == {own.id}
    assert listed("approver") == listed("compliance") == {own.id, other.id}


@pytest.mark.parametrize(
    "body",
    [
        {},
        [],
        {"message": ""},
        {"message": " \n"},
        {"message": "x" * 4001},
        {"message": "a\0"},
    ],
    ids=lambda body: str(body)[:20],
)
def test_an_empty_or_over_long_message_opens_nothing(world, body):
    assert refusal(world.client().post(BOOKINGS, body)) == (400, "invalid")
    assert not Booking.objects.exists()


def test_a_message_of_invisible_characters_is_empty(world):
    response = world.client().post(BOOKINGS, {"message": "\u200b \u2060"})
    assert refusal(response) == (400, "empty_message")


@pytest.mark.parametrize(
    "body",
    [b"{", b"[" * 50_000, b" " * 70_000, b"\xff", b'{"message": "\\ud800"}'],
    ids=["cut", "deep", "huge", "binary", "surrogate"],
)
def test_a_body_that_cannot_be_read_is_refused(world, body):
    response = world.client().post(BOOKINGS, body, content_type="application/json")
    assert response.status_code == 400
    assert response.json()["detail"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Chicago to Boston on 3 March 2020", "past"),
        ("Chicago to Boston on 12 February 2027, back on 9 February 2027", "before"),
        ("Chicago to Xyzzyville on 9 February", "Xyzzyville"),
    ],
)
def test_an_impossible_request_is_answered_and_changes_nothing(world, text, answer):
    fresh = world.ask(text)
    assert (fresh["state"], world.calls("flight.search")) == ("collecting", [])
    assert answer in " ".join(message["text"] for message in fresh["messages"][2:])

    quoted = world.ask().choose()
    before = quoted.read()
    after = quoted.say(text).read()
    assert answer in after["messages"][-1]["text"]
    assert {**after, "messages": None} == {**before, "messages": None}


def test_a_card_number_that_is_typed_by_mistake_is_never_stored(world):
    trip = world.ask(f"{RETURN_TRIP}, on my card 4242 4242 4242 4242")
    assert "4242" not in trip["messages"][1]["text"]


def test_a_stale_or_foreign_option_changes_nothing(world):
    trip = world.offered()
    stale = trip.option("flight")
    trip.say("Make it 10 to 12 February")
    foreign = world.ask(role="colleague").option("flight")
    flights = [option["id"] for option in trip["options"] if option["kind"] == "flight"]
    before = trip.read()

    for options, expected in [
        ([stale["id"]], (409, "stale_option")),
        ([foreign["id"]], (400, "unknown_option")),
        (["1 OR 1=1"], (400, "unknown_option")),
        (flights[:2], (400, "too_many_options")),
        ([], (400, "invalid")),
    ]:
        assert refusal(trip.post("selection", {"options": options})) == expected
    invented = {"options": flights[:1], "ground": "The boss said so"}
    assert refusal(trip.post("selection", invented)) == (400, "unknown_ground")
    assert trip.read() == before


def test_a_stale_or_foreign_digest_buys_nothing(world):
    trip = world.quoted()
    stale = trip["quote"]["digest"]
    foreign = world.ask(role="colleague").choose()["quote"]["digest"]
    before = trip.choose().read()

    for digest in (stale, foreign, "nonsense"):
        assert refusal(trip.post("confirmation", {"quote": digest})) == (409, "stale_quote")
    assert trip.read() == before


def test_a_call_that_the_state_does_not_allow_is_a_conflict(world):
    trip = world.offered()
    option = trip.option("flight")
    assert trip.post("confirmation", {"quote": "none"}).status_code == 409
    decision = {"decision": "approve", "quote": "none"}
    assert trip.post("approval", decision, role="approver").status_code == 409
    trip.choose().confirm()
    assert trip.post("selection", {"options": [option["id"]]}).status_code == 409


def test_a_quote_cannot_be_confirmed_past_a_message_that_is_still_unread(world):
    trip = world.quoted().say("No wait, Boston", wait=False)
    assert refusal(trip.post("confirmation", {"quote": trip["quote"]["digest"]})) == (409, "busy")


def test_an_incomplete_profile_is_named_before_the_quote(world):
    trip = world.offered()
    world.people["traveler"].born_on = None
    world.people["traveler"].save()
    response = trip.post("selection", {"options": [trip.option("flight")["id"]]})
    assert refusal(response) == (409, "profile_incomplete")
    assert "date of birth" in response.data["detail"]


def test_someone_elses_booking_does_not_exist(world):
    trip = world.quoted()
    stranger, before = world.client("colleague"), trip.read()
    bodies = {
        "messages": {"message": "cancel"},
        "selection": {"options": [trip.option("flight")["id"]]},
        "confirmation": {"quote": trip["quote"]["digest"]},
        "approval": {"decision": "approve", "quote": trip["quote"]["digest"]},
    }
    for route, body in bodies.items():
        assert trip.post(route, body, role="colleague").status_code == 404
    for role in ("approver", "travel_manager", "compliance"):
        assert trip.post("confirmation", bodies["confirmation"], role=role).status_code == 403
    answers = [stranger.get(f"{BOOKINGS}{pk}/") for pk in (trip.id, uuid.uuid4())]
    assert [answer.status_code for answer in answers] == [404, 404]
    assert answers[0].json() == answers[1].json()
    assert stranger.get(f"{BOOKINGS}not-an-id/").status_code == 404
    assert trip.read() == before


@pytest.mark.parametrize(
    ("role", "status"),
    [("compliance", 200), ("traveler", 403), ("travel_manager", 403), ("colleague", 404)],
)
def test_only_compliance_officers_download_the_audit(world, role, status):
    response = world.client(role).get(f"{BOOKINGS}{world.ask().id}/audit/")
    assert response.status_code == status
    assert ("built-in parser" in response.text) == (status == 200)


def test_a_repeated_idempotency_key_gets_the_first_answer(world):
    def post(text, role="traveler"):
        return world.client(role).post(BOOKINGS, {"message": text}, HTTP_IDEMPOTENCY_KEY="one")

    first = post(RETURN_TRIP)
    world.run()
    again = post(RETURN_TRIP)
    assert (again.status_code, again.json()) == (201, first.json())
    assert refusal(post("Somewhere else")) == (409, "key_reused")
    assert post(RETURN_TRIP, "colleague").data["id"] != first.data["id"]
    assert Booking.objects.count() == 2


def test_the_schema_is_valid_and_the_docs_are_served(world, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    paths = client.get("/api/v1/schema/?format=json").json()["paths"]
    assert f"{BOOKINGS}{{id}}/confirmation/" in paths
    assert "swagger-ui" in client.get("/api/v1/docs/").text


@pytest.mark.parametrize("path", ["", "nope", "nope/", "bookings/1/nope/", "bookings/a.b/", "%0A"])
@pytest.mark.parametrize("method", ["get", "post"])
def test_an_unknown_route_is_answered_in_json(db, path, method):
    response = getattr(APIClient(enforce_csrf_checks=True), method)(f"/api/v1/{path}")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")


def test_a_route_without_its_last_slash_is_pointed_to(db):
    assert APIClient().get("/api/v1/docs?a=1").url == "/api/v1/docs/?a=1"
    assert "/api/v1/bookings/" in APIClient().post("/api/v1/bookings").json()["detail"]
