"""What the agent cannot cancel or change becomes a Case for the travel desk, on request."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from bookings.models import Case, Notice
from tests.bookings.money import amount, on_the_card
from tests.replay.evidence import download, held_by, told_by
from tests.world import FLIGHT_ONLY, RETURN_TRIP, open_world

ASK_TO_CANCEL = "Ask the travel desk to cancel it"
VOID_DEADLINE = datetime(2027, 1, 14, 5, 59, tzinfo=UTC)
"""23:59 in Chicago on the business day after the world's start."""
BOTH = {"role": "arranger", "travelers": ("traveler", "colleague")}


@pytest.fixture
def book(db):
    with ExitStack() as stack:

        def book(supplier, text=FLIGHT_ONLY, **who):
            world = stack.enter_context(open_world(compact=True, FLIGHT_SUPPLIERS=[supplier]))
            return world.ask(text, **who).choose().confirm()

        yield book


@pytest.fixture
def act(client):
    def act(trip, action, text=""):
        client.force_login(trip.world.people["travel_manager"])
        url = f"/admin/bookings/case/{Case.objects.earliest('pk').pk}/change/"
        response = client.post(url, {"action": action, "text": text}, follow=True)
        trip.world.run()
        return " ".join(map(str, response.context["messages"]))

    return act


def ask_desk(trip, wish="cancel", **body):
    ticket = trip.part("flight")["id"]
    return trip.do("desk-request", {"reservations": [ticket], "wish": wish, **body})


def at_a_terminal(trip, **changes):
    sandbox = trip.world.sandbox
    pnrs = sandbox._gds.pnrs
    with sandbox._store.transaction():
        pnrs.update(pnrs.get(trip.part("flight")["reference"]), **changes)


@pytest.mark.long
def test_a_ticket_that_no_api_voids_is_offered_to_the_desk_by_its_void_deadline(book):
    trip = book("amadeus").say("Cancel my flight")
    assert (trip.buttons, trip["open_cases"]) == ([ASK_TO_CANCEL], 0)
    assert "void" in trip.last_words

    trip.say("yes").say(ASK_TO_CANCEL)
    case = Case.objects.get()
    assert (case.kind, case.deadline) == ("request", VOID_DEADLINE)
    assert f"{case.assignee} at the travel desk has been asked to take this up" in trip.last_words
    assert "13 Jan, 23:59 CST" in trip.last_words
    assert Notice.objects.filter(recipient="desk@example.com").count() == 1
    assert "already asked" in trip.say("Cancel my flight").last_words
    assert "still has your request" in trip.say("Never mind, do not cancel").last_words


def test_the_desk_sees_the_void_deadline_that_the_traveler_was_given(book, client):
    trip = book("amadeus").say("Cancel my flight").say(ASK_TO_CANCEL)
    client.force_login(trip.world.people["travel_manager"])

    page = client.get(f"/admin/bookings/case/{Case.objects.get().pk}/change/").text

    assert "14 Jan, 05:59 UTC" in page.partition("Free to undo until")[2].partition("</table>")[0]


@pytest.mark.long
def test_every_ticket_of_a_party_is_offered_and_each_asks_only_for_their_own(book, client):
    trip = book("amadeus", RETURN_TRIP, **BOTH)
    assert trip.quote_cancellation() is None
    own, other = (trip.part("flight", role)["id"] for role in ("colleague", "traveler"))
    body = {"reservations": [other], "wish": "cancel"}
    assert trip.post("desk-request", body, role="colleague").status_code == 403

    client.force_login(trip.world.people["colleague"])
    page = client.get(f"/trips/{trip.id}/")
    assert [part.pk for part in page.context["page"].desk.offer.parts] == [own]
    assert "The void window ends" in page.text
    client.post(f"/trips/{trip.id}/desk-request/", {"parts": [own], "wish": "cancel"})
    assert [case["reservation"] for case in trip["cases"]] == [own]
    assert "stays booked" in trip.last_words

    trip.say(ASK_TO_CANCEL)
    assert sorted(case["reservation"] for case in trip["cases"]) == [other, own]


@pytest.mark.parametrize("seats_released", [True, False])
def test_a_void_at_a_terminal_cancels_the_trip_and_refunds_the_card(book, act, seats_released):
    trip = ask_desk(book("travelport"))
    released = timezone.now() if seats_released else None
    at_a_terminal(trip, ticket_status="voided", cancelled_at=released)
    act(trip, "check_again")
    assert (trip["state"], trip["open_cases"], Case.objects.count()) == ("cancelled", 0, 1)
    assert (trip.world.statuses("flights"), on_the_card(trip.world)) == (["voided"], 0)
    assert trip.last_words.startswith("Your trip is cancelled.")


@pytest.mark.long
def test_where_the_supplier_hides_the_refund_the_card_gets_what_the_desk_records(book, act):
    trip = ask_desk(book("amadeus"))
    paid = on_the_card(trip.world)
    for bad in ("all of it", "-1", "1e2", str(paid + 1)):
        assert "Give a number from 0" in act(trip, "record_refund", bad)
    act(trip, "record_refund", "100")
    assert (trip["state"], on_the_card(trip.world)) == ("confirmed", paid)  # It is still ticketed.

    at_a_terminal(trip, ticket_status="voided", cancelled_at=timezone.now())
    act(trip, "record_refund", str(paid))
    assert (trip["state"], trip["open_cases"], Case.objects.count()) == ("cancelled", 0, 1)
    assert on_the_card(trip.world) == 0
    assert told_by(download(trip.world, trip)) == held_by(trip.row)


@pytest.mark.long
def test_an_order_that_vanishes_is_not_taken_for_refunded(book, act):
    trip = ask_desk(book("amadeus", RETURN_TRIP))
    paid, fare = on_the_card(trip.world), amount(trip.world.sandbox.ledger()["flights"][0])
    at_a_terminal(trip, ticket_status="voided", cancelled_at=timezone.now())
    act(trip, "check_again")
    assert (Case.objects.get().closed_at, on_the_card(trip.world)) == (None, paid)
    act(trip, "record_refund", str(fare - 50))
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)
    assert on_the_card(trip.world) == paid - fare + 50
    assert trip.cancel()["state"] == "cancelled"


@pytest.mark.long
def test_a_change_that_the_agent_cannot_make_reaches_the_desk_in_the_travelers_words(book, act):
    trip = book("amadeus").say("Move my flight home to 13 February")
    trip.say(*trip.buttons)
    assert "Move my flight home to 13 February" in Case.objects.get().summary
    ask_desk(trip, "change", note="An evening flight, on card 4242 4242 4242 4242.")
    assert "An evening flight, on card [removed]" in Case.objects.get().summary
    assert "does not apply" in act(trip, "record_refund", "0")
    act(trip, "accept", "No seats are left that day.")
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)
    assert "No seats are left that day." in trip.last_words
    assert trip.row.trip_parts()


@pytest.mark.long
def test_a_journey_that_has_begun_is_offered_to_the_desk(book):
    trip = book("duffel")
    trip.world.clock.move_to(datetime(2027, 2, 10, 15, tzinfo=UTC))
    trip.say("Cancel my flight").say(ASK_TO_CANCEL)
    assert Case.objects.get().deadline == timezone.now() + timedelta(hours=24)


def test_a_request_for_what_is_not_booked_opens_nothing(book):
    trip = book("duffel").cancel()
    ticket = trip.part("flight")["id"]
    answers = [
        trip.post("desk-request", {"reservations": [part], "wish": wish}).json()["code"]
        for part, wish in ((ticket, "cancel"), (ticket + 99, "cancel"), (ticket, "upgrade"))
    ]
    assert (answers, Case.objects.count()) == (["wrong_state", "unknown_reservation", "invalid"], 0)
