"""A Case, its cost, its deadline and its actions belong to one reservation."""

from datetime import timedelta

import pytest
from django.utils import timezone

from bookings.models import Case, Notice
from bookings.providers import gateway
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import verdict
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import Status

QUEUE = "/admin/bookings/case/"
BOTH = {"role": "arranger", "travelers": ("traveler", "colleague")}


@pytest.fixture
def world(small_world, client):
    client.force_login(small_world.people["travel_manager"])
    return small_world


@pytest.fixture
def act(world, client):
    def act(case, action, **more):
        body = {"action": action, "text": "They will fly.", **more}
        response = client.post(page_of(case), body, follow=True)
        world.run()
        return " ".join(map(str, response.context["messages"]))

    return act


@pytest.fixture
def two_stuck_tickets(world):
    """The rooms fail, and neither ticket will void. The first has an hour left to."""
    trip = world.quoted(**BOTH, prepaid=True)
    world.arm("flight.ticket", "short_void_window", seconds=3600)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse", 2)
    return trip.confirm()


def case_of(world, role):
    return Case.objects.get(closed_at=None, reservation__traveler=world.people[role])


def page_of(case):
    return f"{QUEUE}{case.pk}/change/"


def test_each_case_has_its_own_traveler_cost_and_deadline(world, two_stuck_tickets, client):
    first, second = case_of(world, "traveler"), case_of(world, "colleague")
    fare = f"${world.sandbox.ledger()['flights'][0]['amount']}"
    rows = [row for row in client.get(QUEUE).text.split("<tr") if "Could not be undone</a>" in row]
    for case, other, row in ((first, second, rows[0]), (second, first, rows[1])):
        name, other_name = str(case.reservation.traveler), str(other.reservation.traveler)
        assert (name in row, other_name in row, fare in row) == (True, False, True)
        assert other.reservation.record.reference not in row
        mail = Notice.objects.filter(subject__startswith=str(case)).first()
        assert (f"for {name}." in mail.text, other_name in mail.text) == (True, False)
    assert first.deadline <= timezone.now() + timedelta(hours=1) < second.deadline


@pytest.mark.long
def test_accepting_one_leaves_the_companions_ticket_to_be_voided(world, two_stuck_tickets, act):
    trip = two_stuck_tickets
    act(case_of(world, "traveler"), "accept")
    assert (trip["state"], trip["open_cases"]) == ("incomplete", 1)
    assert world.statuses("payments") == ["authorized"]
    assert "For Demo Colleague: Demo Travel Manager at the travel desk" in trip.last_words

    act(case_of(world, "colleague"), "retry")
    assert (trip["state"], trip["open_cases"], verdict(trip, accepted=True)) == ("settled", 0, [])
    assert world.statuses("flights") == ["ticketed", "voided"]
    assert on_the_card(world) == amount(world.sandbox.ledger()["flights"][0])


@pytest.mark.long
def test_accepting_both_charges_for_both(world, two_stuck_tickets, act, client):
    first, second = case_of(world, "traveler"), case_of(world, "colleague")
    page = client.get(page_of(first)).text
    assert (f"Leaves open {second} (Demo Colleague)" in page, "Charges" in page) == (True, False)
    act(first, "accept")
    assert f"Charges ${at_suppliers(world)} to the company card" in client.get(page_of(second)).text
    act(second, "accept")
    assert (two_stuck_tickets["state"], on_the_card(world)) == ("settled", at_suppliers(world))


@pytest.mark.long
def test_completing_the_trip_does_not_buy_the_accepted_ticket_again(world, two_stuck_tickets, act):
    act(case_of(world, "traveler"), "accept")
    trip = two_stuck_tickets.choose().confirm()
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 0)
    assert world.statuses("flights") == ["ticketed"] * 2
    assert on_the_card(world) == at_suppliers(world)


@pytest.mark.long
def test_a_ticket_keeps_only_its_own_room_and_says_so_first(world, act, client):
    trip = world.booked(**BOTH)
    trip.quote_cancellation()
    world.arm("flight.cancel", "refuse", 2)
    trip.cancel()
    first, room = case_of(world, "traveler"), trip.part("hotel", "traveler")["name"]
    page = client.get(page_of(first)).text
    assert (page.count("Also keeps"), f"Also keeps {room} for Demo Traveler" in page) == (1, True)

    act(first, "accept")
    act(case_of(world, "colleague"), "retry")
    assert world.statuses("flights") == ["ticketed", "voided"]
    assert world.statuses("hotels") == ["booked", "cancelled"]
    assert (trip["state"], trip["open_cases"]) == ("settled", 0)
    assert on_the_card(world) == at_suppliers(world)


@pytest.mark.long
def test_accepting_is_refused_once_it_would_do_more_than_its_page_said(
    world, two_stuck_tickets, act, client
):
    first = case_of(world, "traveler")
    *_, effects, _is_published = client.get(page_of(first)).context["actions"][-1]
    act(case_of(world, "colleague"), "retry")
    assert "Read the list again" in act(first, "accept", seen=effects.outline)
    assert world.statuses("payments") == ["authorized"]


@pytest.mark.long
def test_accepting_an_unfinished_order_lists_what_ends_with_the_booking(
    world, act, client, monkeypatch
):
    def unfinished(outcome):
        if isinstance(outcome, Done) and getattr(outcome.value, "tickets", None):
            return Done(outcome.value.replace(status=Status.PENDING, tickets=()))
        return outcome

    call = gateway.call
    monkeypatch.setattr(gateway, "call", lambda *args, **more: unfinished(call(*args, **more)))
    trip = world.ask(**BOTH).choose().confirm()
    case = case_of(world, "traveler")
    page = client.get(page_of(case)).text
    assert (page.count("<li>Also keeps"), page.count("<li>Cancels")) == (1, 2)
    act(case, "accept")
    assert (trip["state"], trip["open_cases"]) == ("settled", 0)
    assert world.statuses("flights") == ["ticketed", "cancelled"]
    assert world.statuses("hotels") == ["booked", "cancelled"]
    assert "The card is charged for what stands" in page
    assert on_the_card(world) == at_suppliers(world)


@pytest.mark.long
def test_one_persons_several_tickets_are_accepted_one_by_one(world, act):
    trip = world.ask("Chicago to Boston on 9 February for 2 nights, then New York for 2 nights")
    trip.do("selection", {"options": trip["plans"][0]["options"], "reason": "Meetings."}).confirm()
    trip.quote_cancellation()
    world.arm("flight.cancel", "refuse", 3)
    trip.cancel()
    first, *others = Case.objects.order_by("pk")
    act(first, "accept")
    assert trip["open_cases"] == len(others) > 0
    for case in others:
        act(case, "retry")
    assert (trip["state"], world.statuses("flights").count("ticketed")) == ("settled", 1)
    assert on_the_card(world) == at_suppliers(world)
