"""A secret that someone types is stored nowhere, and they are told."""

import hashlib
import json

from bookings.models import Case, IdempotentRequest
from tests.privacy.dump import tables_holding
from tests.privacy.test_erasure import decide, void_refused
from tests.replay.evidence import download
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL, RETURN_TRIP

TOLD = "I removed what looked like a private number"


def times_told(trip):
    return sum(TOLD in message["text"] for message in trip["messages"])


def test_a_request_with_secrets_is_understood_and_the_traveler_learns_where_they_belong(world):
    plain = world.ask(RETURN_TRIP)
    trip = world.ask(
        f"{RETURN_TRIP}. My passport (expires 2031) is 561234567, SkyMiles number 9123456780, "
        "Marriott Bonvoy 887766554. Card 4242  4242  4242  4242 exp 12/28 cvv 737"
    )

    secrets = ("561234567", "9123456780", "887766554", "4242  4242", "cvv 737")
    assert tables_holding(*secrets) == {}
    assert not [secret for secret in secrets if secret in json.dumps(download(world, trip))]
    assert (trip["state"], trip.row.request) == ("offered", plain.row.request)
    assert (times_told(plain), times_told(trip)) == (0, 1)
    assert "belong in your profile" in str(trip["messages"])


def test_a_number_in_the_message_after_its_cue_is_masked_and_cannot_be_guessed(world):
    trip = world.ask(FLIGHT_ONLY).say("Do you need my passport number?")
    body = {"message": "561234567"}

    first, again = (trip.post("messages", body, headers={"Idempotency-Key": "k"}) for _ in "12")

    assert first.json() == again.json()
    assert tables_holding("561234567") == {}
    assert times_told(trip) == 1
    guess = json.dumps([f"/api/v1/bookings/{trip.id}/messages/", body], sort_keys=True)
    assert IdempotentRequest.objects.get().fingerprint != hashlib.sha256(guess.encode()).hexdigest()


def test_a_number_that_is_explained_only_afterwards_is_said_to_be_stored(small_world):
    trip, told = small_world.ask(FLIGHT_ONLY).say("561234567"), "so it is stored"
    assert told not in str(trip["messages"])

    assert told in str(trip.say("that is my passport number")["messages"])


def test_a_reason_an_answer_and_a_comment_are_masked(world):
    trip = world.ask(NEEDS_APPROVAL)
    option = trip.option("flight", policy="needs_approval")
    trip.select(option, reason="Executive Club 91234567", answers={"why": "passport 561234567"})
    decide(trip.confirm(), "approve", "Use the company card, cvv 737")

    assert trip["state"] == "confirmed"
    assert tables_holding("91234567", "561234567", "cvv 737") == {}
    assert times_told(trip) == 3


def test_a_cases_note_is_masked_and_the_desk_is_told(world, client):
    void_refused(world)
    client.force_login(world.people["travel_manager"])
    note = {"action": "accept", "text": "Rebooked with SkyMiles 9123456780"}

    page = client.post(f"/admin/bookings/case/{Case.objects.get().pk}/change/", note, follow=True)

    assert "was removed from your note" in page.text
    assert tables_holding("9123456780") == {}


def test_a_form_refuses_a_secret(world, client, root):
    client.force_login(root)
    stay = {"destination": "Boston", "check_in": "2027-02-09", "check_out": "2027-02-12"}
    hold = {"person": world.people["traveler"].pk, "ends_on": "2028-01-01"}
    forms = {
        "/trips/new/": {"kind": "hotel", "hotel_name": "Hilton, Honors 561234567", **stay},
        "/admin/bookings/legalhold/add/": {"reason": "Lost passport 561234567", **hold},
    }

    for address, fields in forms.items():
        assert "Leave out card, bank, passport" in client.post(address, fields).text
    assert tables_holding("561234567") == {}
