"""A trip is cancelled on terms that its traveler has seen, and on no others."""

import pytest

from bookings import worker
from bookings.models import AirlineCredit, Case, Step
from bookings.saga.records import update_record
from bookings.services import desk
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import verdict
from tests.proofs.second_thoughts import cancel_at_the_hotel
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Credit

CANCELS = ("flight.cancel", "hotel.cancel", "payment.refund")


@pytest.fixture
def world(small_world):
    return small_world


def act(world, action):
    """On the one Case that is open."""
    case = Case.objects.get(closed_at=None)
    desk.act(case.pk, action, by=world.people["travel_manager"], text="Settled by phone.")
    world.run()


def test_a_quote_cancels_nothing_and_consent_voids_the_ticket_and_refunds_the_card(world):
    trip = world.booked()
    paid = on_the_card(world)
    quote = trip.quote_cancellation()
    assert (amount(quote["refund"]), amount(quote["penalty"])) == (paid, 0)
    assert [line["void"] for line in quote["lines"]] == [True, False]
    assert (trip["state"], world.calls(*CANCELS)) == ("confirmed", [])

    assert trip.post("cancellation", {"quote": "0" * 64}).status_code == 409
    trip.cancel()

    assert world.calls(*CANCELS) == list(CANCELS)
    assert trip.reservations == [("flight", "voided"), ("hotel", "cancelled")]
    assert (trip["state"], trip["open_cases"], trip["cancellation_quote"]) == ("cancelled", 0, None)
    assert world.statuses("payments") == ["refunded"]
    assert trip.last_words.startswith("Your trip is cancelled.")
    assert trip.post("cancellation", {"quote": quote["digest"]}).status_code == 409
    assert trip.post("cancellation-quote", {}).status_code == 409


def test_penalties_stay_on_the_card_and_need_no_case(world):
    trip = world.booked("penalty", "prepaid")
    quote = trip.quote_cancellation()
    flight, room = quote["lines"]
    assert amount(flight["refund"]) > amount(flight["penalty"]) > 0
    assert amount(room["refund"]) == 0
    trip.cancel()
    assert (trip["state"], trip["open_cases"]) == ("cancelled", 0)
    assert on_the_card(world) == at_suppliers(world) == amount(quote["penalty"])
    assert f"the airline kept ${flight['penalty']['amount']}" in trip.last_words


def test_airline_credit_is_no_refund_and_is_listed(world):
    trip = world.booked("unvoidable", None)
    quote = trip.quote_cancellation()
    assert amount(quote["refund"]) == 0 < amount(quote["credit"])
    trip.cancel()
    credit = AirlineCredit.objects.get()
    assert credit.amount.amount == amount(quote["credit"])
    assert f"code {credit.code}" in trip.last_words
    assert (trip["state"], world.calls("payment.refund")) == ("cancelled", [])

    ticket, used = credit.reservation, credit.pk
    parts = [Credit(code="", name="Voucher", amount=Money.of(value, "USD")) for value in (10, 20)]
    credit.code = ""
    credit.save()
    for given in (parts, [parts[0].replace(code="V1"), parts[1]]):
        update_record(ticket, ticket.record.replace(credits=tuple(given)))
        listed = [(credit.code, credit.amount) for credit in ticket.credits.order_by("pk")]
        assert listed == [(credit.code, credit.amount) for credit in given]
    assert ticket.credits.get(code="V1").pk == used


def test_parts_are_cancelled_one_at_a_time_each_with_its_own_refund(world):
    trip = world.booked()
    quote = trip.quote_cancellation(trip.part("hotel"))
    assert "A flight stays booked, with no room for those nights." in quote["remarks"]
    trip.cancel()
    assert trip["state"] == "confirmed"
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "cancelled")]
    assert on_the_card(world) == at_suppliers(world) > 0
    trip.cancel()
    assert (trip["state"], on_the_card(world)) == ("cancelled", 0)


def test_words_ask_for_the_quote_and_never_accept_it(world):
    trip = world.booked().say("Please cancel the hotel")
    assert [line["name"] for line in trip["cancellation_quote"]["lines"]] == [
        trip.part("hotel")["name"]
    ]
    assert "Words alone never cancel" in trip.say("yes").last_words
    assert trip.say("Keep the trip as it is")["cancellation_quote"] is None
    assert len(trip.say("cancel my trip")["cancellation_quote"]["lines"]) == 2
    assert world.calls(*CANCELS) == []


def quoted_by(trip, words):
    """The traveler and the kind of each reservation that the words get a quote for."""
    quote = trip.say(words)["cancellation_quote"]
    going = {line["reservation"] for line in quote["lines"]} if quote else ()
    roles = {person.pk: role for role, person in trip.world.people.items()}
    return {
        (roles[reservation["traveler"]], reservation["kind"])
        for reservation in trip["reservations"]
        if reservation["id"] in going
    }


@pytest.mark.long
def test_what_the_words_spare_is_left_out_of_the_quote(small_world):
    trip = small_world.booked()
    for words, kinds in {
        "Cancel everything except the hotel": ["flight"],
        "cancel everything but the flight": ["hotel"],
        "Cancel the hotel but keep the flight": ["hotel"],
        "Cancel my trip, I still need the room": ["flight"],
        "Cancel the flight. Don't cancel the hotel.": ["flight"],
        "Don't cancel the flight, just the hotel": ["hotel"],
        "Please do not cancel my room - only the flight, thanks": ["flight"],
        "Don't cancel the whole trip, just the hotel room": ["hotel"],
        "don't cancel everything just the flight": ["flight"],
        "Cancel the hotel, not the whole trip": ["hotel"],
        "Keep the hotel and cancel the flight": ["flight"],
        "cancel the flight, not the hotel": ["flight"],
        "Cancel the flight, the hotel can stay": ["flight"],
        "I don't need the hotel any more, please cancel": ["hotel"],
        "I want my flight and my hotel cancelled, so cancel both": ["flight", "hotel"],
        "Cancel everything, I'll still use the room": ["flight"],
        "cancel the flight, I will stay home": ["flight"],
        "cancel the flight, and the hotel": ["flight", "hotel"],
        "please cancel the accommodation": ["hotel"],
        f"cancel {trip.part('flight')['reference']}": ["flight"],
        f"cancel {trip.part('hotel')['name']}": ["hotel"],
        "Cancel my trip to San Francisco, I need the money back": ["flight", "hotel"],
        "What would it cost to cancel?": ["flight", "hotel"],
        "How much do I get back if I cancel the hotel?": ["hotel"],
        "Cancel... no, never mind": [],
        "Don't cancel the flight, just the date is wrong": [],
    }.items():
        assert quoted_by(trip, words) == {("traveler", kind) for kind in kinds}, words
    assert quoted_by(trip, "Cancel everything except the expensive one") == set()
    assert "cannot tell what you want to keep" in trip.last_words
    assert small_world.calls(*CANCELS) == []


@pytest.mark.long
def test_one_name_singles_out_a_traveler_of_a_party(small_world):
    trip = small_world.booked(role="arranger", travelers=["traveler", "colleague"])

    assert quoted_by(trip, "Cancel Colleague's flight") == {("colleague", "flight")}
    for words in ("Cancel the flight and hotel for Colleague", "Cancel the trip for Colleague"):
        assert quoted_by(trip, words) == {("colleague", "flight"), ("colleague", "hotel")}
    spared = "Cancel the trip, but keep Colleague’s flight and hotel"
    assert quoted_by(trip, spared) == {("traveler", "flight"), ("traveler", "hotel")}


def test_one_direction_or_one_night_is_not_passed_off_as_the_whole(small_world):
    trip = small_world.booked()
    for words, remark in {
        "Cancel my flight home": "both directions",
        "Cancel the last night of the hotel": "all its nights",
    }.items():
        assert remark in trip.say(words)["messages"][-2]["text"]


def test_a_quote_ends_with_the_void_window(world):
    trip = world.booked()
    digest = trip.quote_cancellation()["digest"]
    world.wait(days=2)
    assert trip.post("cancellation", {"quote": digest}).json()["code"] == "stale_quote"
    assert amount(trip.quote_cancellation()["penalty"]) > 0


def test_terms_that_worsen_after_consent_cancel_nothing_and_ask_again(world):
    trip = world.booked().cancel(wait=False)
    world.clock.shift(2 * 86400)
    world.run()
    assert trip["state"] == "confirmed"
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "booked")]
    assert amount(trip["cancellation_quote"]["penalty"]) > 0
    assert (trip["open_cases"], trip.cancel()["state"]) == (0, "cancelled")


@pytest.mark.long
def test_a_ticket_that_will_not_cancel_keeps_its_room_until_the_desk_has_retried(world):
    trip = world.booked()
    trip.quote_cancellation()
    world.arm("flight.cancel", "refuse")
    trip.cancel()
    assert (trip["state"], trip["options"]) == ("incomplete", [])
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "booked")]
    assert trip.last_words.startswith("This trip is not fully cancelled.")

    with world.rewinding():
        trip.quote_cancellation()
        act(world, desk.Action.RETRY)
        assert (trip["state"], trip["cancellation_quote"]) == ("cancelled", None)
        assert (trip["open_cases"], on_the_card(world), verdict(trip)) == (0, 0, [])

    world.clock.shift(2 * 86400)  # A retry after the void window brings the trip back.
    act(world, desk.Action.RETRY)
    assert (trip["state"], trip["open_cases"], verdict(trip)) == ("confirmed", 0, [])
    assert amount(trip["cancellation_quote"]["penalty"]) > 0


def test_a_refund_that_the_card_refuses_is_a_case_and_is_never_claimed(world):
    trip = world.booked()
    world.arm("payment.refund", "refuse")
    trip.cancel(trip.part("hotel"))
    assert Case.objects.get().kind == "refund"
    assert "refunded" not in trip.last_words.replace("card not refunded", "")

    act(world, desk.Action.ACCEPT)
    trip.cancel()
    assert (trip["state"], len(world.calls("payment.refund"))) == ("cancelled", 1)
    assert "no longer refunds that card" in Case.objects.get(closed_at=None).summary
    act(world, desk.Action.ACCEPT)
    assert trip["open_cases"] == 0


@pytest.mark.long
def test_a_card_that_was_never_charged_is_released_or_charged_the_penalty_alone(world):
    world.arm("payment.capture", "refuse")
    trip = world.book()
    with world.rewinding():
        assert (trip.cancel()["state"], trip["open_cases"]) == ("cancelled", 0)
        assert world.statuses("payments") == ["released"]
    world.clock.shift(2 * 86400)
    penalty = amount(trip.quote_cancellation()["penalty"])
    trip.cancel()
    act(world, desk.Action.RETRY)
    assert (on_the_card(world), trip["open_cases"], verdict(trip)) == (penalty, 0, [])


@pytest.mark.long
def test_a_poll_under_way_neither_delays_a_person_nor_answers_for_them(world):
    world.arm("payment.capture", "refuse")
    trip = world.book()
    digest = trip.quote_cancellation(trip.part("hotel"))["digest"]
    world.clock.move_to(trip.row.next_run_at)
    poll = worker.claim(trip.id)
    answer = poll.job.call()
    world.sandbox.disrupt(trip.part("flight")["reference"], minutes=95, silent=True)
    trip.do("cancellation", {"quote": digest}, wait=False)
    desk.act(Case.objects.get().pk, desk.Action.CHECK_AGAIN, by=world.people["travel_manager"])

    held = worker.record(poll, answer)
    while held:
        held = worker.record(held, held.job.call())

    assert (trip["busy"], world.statuses("hotels")) == (False, ["cancelled"])
    assert "The airline has changed the schedule" in trip.last_words


@pytest.mark.long
def test_a_refund_that_lands_late_is_not_paid_twice(world):
    trip = world.booked()
    world.arm("payment.refund", "late", 2, seconds=1200)
    trip.cancel(trip.part("flight"))
    world.wait(hours=2)
    assert on_the_card(world) == at_suppliers(world)


@pytest.mark.long
def test_a_part_refund_that_met_a_500_keeps_its_key_and_has_a_case_until_stripe_forgets_it(world):
    trip = world.booked()
    world.arm("payment.refund", "error")
    trip.cancel(trip.part("hotel"))
    world.wait(hours=1)
    assert Case.objects.get(closed_at=None).kind == "refund"
    assert len({step.write.key for step in Step.objects.filter(operation="payment.refund")}) == 1
    assert on_the_card(world) > at_suppliers(world)

    world.wait(hours=25)
    assert (on_the_card(world), trip["open_cases"], verdict(trip)) == (at_suppliers(world), 0, [])


def test_a_whole_refund_that_met_a_500_needs_no_person(world):
    trip = world.booked()
    world.arm("payment.refund", "error")
    trip.cancel()
    world.wait(hours=1)
    assert (on_the_card(world), Case.objects.count()) == (0, 0)


def test_what_a_failed_booking_left_can_be_cancelled_at_its_price(world):
    trip = world.quoted(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    assert trip.confirm()["state"] == "incomplete"
    world.wait(days=2)
    penalty = amount(trip.quote_cancellation()["penalty"])
    assert (trip.cancel()["state"], trip["open_cases"]) == ("cancelled", 0)
    assert on_the_card(world) == penalty > 0


def test_a_supplier_that_gives_no_terms_leaves_the_trip_alone(world):
    trip = world.booked()
    world.arm("flight.cancel_quote", "error", 20)
    assert trip.quote_cancellation() is None
    assert "did not tell me what cancelling" in trip.last_words
    assert trip["state"] == "confirmed"

    world.sandbox.clear_faults()
    cancel_at_the_hotel(world.sandbox, world.sandbox.ledger()["hotels"][0])
    assert trip.quote_cancellation() is None
    assert trip.reservations == [("flight", "ticketed"), ("hotel", "cancelled")]


def test_only_those_who_book_for_the_traveler_can_cancel(world):
    trip = world.booked()
    digest = trip.quote_cancellation(role="arranger")["digest"]
    for role, status in {"colleague": 404, "approver": 403, "travel_manager": 403}.items():
        assert trip.post("cancellation-quote", {}, role=role).status_code == status
        assert trip.post("cancellation", {"quote": digest}, role=role).status_code == status
    traveler = world.people["traveler"]
    type(traveler).objects.filter(pk=traveler.pk).update(is_active=False)
    trip.role = "travel_manager"
    assert trip.cancel()["state"] == "cancelled"
