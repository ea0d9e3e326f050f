"""A trip that cannot be traveled says so, and has ways on that one confirmation books."""

from datetime import datetime
from decimal import Decimal

import pytest
from django.utils import timezone

from bookings.models import Case, Notice
from bookings.services import desk
from policy.engine import Outcome
from policy.engine.rules import AdvanceRule, AirlineRule, BudgetRule, FareCapRule, Stance
from policy.models import Rule, Settings
from policy.publishing import publish
from tests.bookings.disruptions import (
    DAY,
    assert_is_put_right,
    codes,
    disrupt,
    flights_of,
    nights,
    remedy,
    standing,
    take,
    travel_until,
)
from tests.bookings.money import amount
from tests.plans.trips import booked_plan, fail_after
from tests.proofs.orders import PARTY
from tests.proofs.second_thoughts import cancel_at_the_hotel
from tests.replay.evidence import EvidenceCheck, download
from tests.web.pages import Visitor
from tests.world import FARES, open_world
from travelagent.domain.money import Money
from travelagent.domain.trips import Appointment


@pytest.fixture
def world(small_world):
    yield small_world
    assert not small_world.worker_raised


@pytest.mark.long
def test_the_news_of_a_cancelled_flight_names_it_and_comes_with_its_remedies(world):
    trip = world.booked()
    lost = flights_of(trip.part("flight"))[0][0]
    flight = lost["carrier"] + lost["number"]
    assert disrupt(trip, cancelled=True) == ["flight_cancelled"]
    assert trip["problems"][0]["text"] == f"{flight}, ORD to SFO on Tue 9 Feb, is cancelled."
    assert {"change", "new_ticket"} <= {option["remedy"]["means"] for option in trip["options"]}
    assert not any(flight in option["name"] for option in trip["options"])
    notice = Notice.objects.get(subject__contains="flight cancelled –")
    assert f"I have {len(trip['options'])} ways to put this right" in notice.text
    assert world.calls("flight.ticket", "flight.change") == ["flight.ticket"]
    assert_is_put_right(take(trip))


@pytest.mark.long
def test_a_problem_outlasts_its_case(world):
    trip = world.booked()
    disrupt(trip, cancelled=True)
    desk.act(
        Case.objects.get().pk, desk.Action.ACCEPT, by=world.people["travel_manager"], text="Ok"
    )
    world.run()
    assert (codes(trip), trip["open_cases"]) == (["flight_cancelled"], 0)
    assert_is_put_right(take(trip, remedy(trip, "new_ticket")))


def test_a_cancelled_flight_on_a_trip_that_the_desk_settled_goes_back_to_the_desk(world):
    trip = world.quoted(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    trip.confirm()
    manager = world.people["travel_manager"]
    desk.act(Case.objects.get().pk, desk.Action.ACCEPT, by=manager, text="Keep the ticket.")
    world.run()
    assert (trip["state"], trip["open_cases"]) == ("settled", 0)
    assert disrupt(trip, cancelled=True) == ["flight_cancelled"]
    assert [case["kind"] for case in trip["cases"]] == ["stranded"]
    assert "at the travel desk has been asked" in trip.last_words


def test_a_question_with_no_answer_still_points_to_the_remedies(world):
    trip = world.booked()
    disrupt(trip, cancelled=True)
    assert "Say “rebook me”" in trip.say("What are my options?").last_words


@pytest.mark.long
def test_a_trip_in_trouble_leads_the_home_page_and_says_why(world):
    sooner, later = world.booked(), world.book(month="March")
    disrupt(later, cancelled=True)
    first, second = Visitor(world.people["traveler"]).open("/").all(class_="trip-name")
    assert (later["problems"][0]["text"] in first.text, sooner["problems"]) == (True, [])
    assert "Feb" in second.text


@pytest.mark.long
def test_a_new_ticket_has_the_way_home_too_and_is_bought_before_the_old_one_goes(world):
    trip = world.booked("instant")
    paid = amount(trip.part("flight")["details"]["price"])
    disrupt(trip, cancelled=True)
    option = remedy(trip, "new_ticket")
    assert amount(option["remedy"]["refund"]) == paid
    assert trip.select(option)["quote"]["total"] == option["remedy"]["cost"]
    assert trip["quote"]["ticket_names"] == ["TRAVELER/DEMO"]
    assert_is_put_right(trip.confirm())
    (ticket,) = standing(trip, "flight")
    assert [way[0]["origin"] for way in flights_of(ticket)] == ["ORD", "SFO"]
    assert world.calls("flight.ticket", "flight.cancel")[-2:] == ["flight.ticket", "flight.cancel"]


@pytest.mark.long
def test_a_remedy_that_fails_gives_up_nothing_and_others_are_offered(world):
    trip = world.booked()
    disrupt(trip, cancelled=True)
    failed = remedy(trip, "new_ticket")
    world.arm("flight.ticket", "refuse")
    take(trip, failed)
    assert (world.statuses("flights")[0], codes(trip)) == ("ticketed", ["flight_cancelled"])
    assert failed["name"] not in [option["name"] for option in trip["options"]]
    assert_is_put_right(take(trip))


@pytest.mark.long
def test_a_way_home_before_the_way_out_is_a_problem_with_remedies(world):
    trip = world.booked()
    assert disrupt(trip, slice=1, minutes=-4 * DAY) == ["impossible_order"]
    assert "accept" not in [option["remedy"]["means"] for option in trip["options"]]
    assert_is_put_right(take(trip))
    assert flights_of(trip.part("flight"))[1][0]["departs_at"].startswith("2027-02-12")


@pytest.mark.long
def test_stranded_on_the_last_evening_one_confirmation_buys_a_ticket_and_an_airport_hotel(world):
    trip = world.booked("instant")
    travel_until(trip, 1, hours=-9)
    disrupt(trip, slice=1, cancelled=True)
    assert [part["kind"] for part in trip["options"][0]["remedy"]["parts"]] == ["flight", "hotel"]
    assert_is_put_right(take(trip))
    ((home, *_),) = flights_of(trip.part("flight"))
    assert (home["origin"], home["departs_at"][:10]) == ("SFO", "2027-02-13")
    assert nights(trip) == [("09", "12"), ("12", "13")]
    assert "Airport" in trip.row.reservations.filter(kind="hotel").last().search.query.near.name
    assert trip["request"]["depart_date"] == "2027-02-09"


@pytest.mark.long
@pytest.mark.parametrize(("room", "after"), [("refundable", "10"), ("prepaid", "09")])
def test_the_nights_move_with_the_flight_unless_that_would_forfeit_the_room(world, room, after):
    trip = world.booked(room=room)
    world.arm("flight.change_search", "no_results")
    world.arm("flight.search", "no_results", 2)
    disrupt(trip, cancelled=True)
    notes = trip["options"][0]["remedy"]["notes"]
    assert any("when you will not be there" in note for note in notes) == (room == "prepaid")
    assert_is_put_right(take(trip))
    assert nights(trip) == [(after, "12")]


@pytest.mark.long
def test_what_a_cheaper_flight_brings_back_is_not_taken_off_the_rooms_charge(world):
    trip = world.booked("refundable")
    cancel_at_the_hotel(world.sandbox, world.sandbox.ledger()["hotels"][0])
    disrupt(trip, slice=1, minutes=DAY)
    world.wait(days=8)
    option = remedy(trip, "change")
    flight, room = (amount(part["cost"]) for part in option["remedy"]["parts"])
    assert flight < 0 < room == amount(trip.select(option)["quote"]["total"])
    assert_is_put_right(trip.confirm())


@pytest.mark.long
def test_a_room_that_its_hotel_cancels_is_replaced(world):
    trip = world.booked()
    cancel_at_the_hotel(world.sandbox, world.sandbox.ledger()["hotels"][0])
    world.wait(days=8)
    assert codes(trip) == ["no_bed"]
    assert_is_put_right(take(trip))
    assert nights(trip) == [("09", "12")]


def test_remedies_that_make_the_appointment_come_first(world):
    trip = world.booked(room=None)
    booking = trip.row
    meeting = Appointment(first_day="2027-02-10", last_day="2027-02-10", starts_at="09:00")
    booking.dialogue = booking.dialogue.replace(
        request=booking.request.replace(appointment=meeting)
    )
    booking.save(update_fields=["dialogue"])
    assert disrupt(trip, minutes=DAY) == ["missed_appointment"]
    makes_it = [option["remedy"]["makes_appointment"] for option in trip["options"]]
    assert (makes_it[0], makes_it[-1]) == (True, False)
    assert_is_put_right(take(trip, remedy(trip, "accept")))


@pytest.mark.long
def test_a_missed_connection_is_put_right_from_the_connecting_airport(db):
    with open_world() as world:
        trip = world.ask("Flight from ORD to SFO, 9 to 12 February")
        trip.select(trip.find("flight", lambda offer: offer.slices[0].stops == 1)).confirm()
        connection = flights_of(trip.part("flight"))[0][1]["origin"]
        travel_until(trip, 0, minutes=-300)
        assert disrupt(trip, segment=0, minutes=240) == ["short_connection"]
        assert_is_put_right(take(trip))
        origins = [way[0]["origin"] for way in flights_of(trip.part("flight"))]
        assert origins == [connection, "SFO"]


@pytest.mark.long
def test_a_party_is_rebooked_together_on_one_confirmation(world):
    trip = world.booked(role="arranger", travelers=PARTY)
    assert disrupt(trip, cancelled=True) == ["flight_cancelled"] * 2
    assert_is_put_right(take(trip, remedy(trip, "new_ticket")))
    first, second = standing(trip, "flight")
    assert (first["name"], first["traveler"] != second["traveler"]) == (second["name"], True)


@pytest.mark.long
def test_a_companion_takes_a_remedy_for_themselves_alone(world):
    trip = world.booked(room=None, role="arranger", travelers=PARTY)
    disrupt(trip, cancelled=True)
    trip.do("selection", {"options": [trip["options"][0]["id"]]}, role="colleague")
    consent = {"quote": trip["quote"]["digest"]}
    assert trip.post("confirmation", consent, role="traveler").status_code == 403
    trip.do("confirmation", consent, role="colleague")
    assert [problem["traveler"] for problem in trip["problems"]] == [world.people["traveler"].pk]
    assert_is_put_right(take(trip))


@pytest.mark.long
def test_one_traveler_keeps_their_changed_ticket_when_the_others_change_fails(world):
    trip = world.booked(room=None, role="arranger", travelers=PARTY)
    disrupt(trip, cancelled=True)
    trip.select(remedy(trip, "change"))
    fail_after(trip, "flight.change", 1)
    assert world.statuses("flights") == ["ticketed", "ticketed"]
    assert [problem["traveler"] for problem in trip["problems"]] == [world.people["colleague"].pk]
    assert "Not all that you confirmed could be booked" in trip.last_words
    assert_is_put_right(take(trip))


@pytest.mark.long
def test_a_leg_of_a_plan_is_replaced_and_the_others_stand(world):
    trip = booked_plan(world)
    first, second, third = standing(trip, "flight")
    assert disrupt(trip, second, cancelled=True) == ["flight_cancelled"]
    assert_is_put_right(take(trip))
    assert {first["id"], third["id"]} < {ticket["id"] for ticket in standing(trip, "flight")}


@pytest.mark.long
def test_with_no_way_on_the_desk_is_called_and_searching_again_can_find_one(world):
    trip = world.booked(room=None)
    for search in ("flight.search", "flight.change_search"):
        world.arm(search, "refuse", 20)
    disrupt(trip, slice=1, minutes=-4 * DAY)
    assert (trip["options"], [case["kind"] for case in trip["cases"]]) == ([], ["stranded"])
    world.sandbox.clear_faults()
    assert_is_put_right(take(trip.say("search again")))


@pytest.mark.long
def test_rebook_me_leads_to_the_remedies_whatever_the_budget_of_searches(world, settings):
    trip = world.booked()
    settings.SEARCH_BUDGET = 1
    disrupt(trip, cancelled=True)
    assert "ways to put this right" in trip.say("Rebook me").last_words
    assert_is_put_right(take(trip))


def test_rebook_me_finds_a_cancellation_that_no_webhook_told(world):
    trip = world.booked()
    world.sandbox.disrupt(trip.part("flight")["reference"], cancelled=True, silent=True)
    assert codes(trip.say("My flight was cancelled, rebook me")) == ["flight_cancelled"]
    assert "ways to put this right" in trip.last_words


@pytest.mark.long
def test_remedies_are_renewed_before_their_flights_leave(world):
    trip = world.booked(room=None)
    travel_until(trip, 0, hours=6)
    disrupt(trip, cancelled=True)
    world.wait(hours=12)
    leaves = [flights_of(option)[0][0]["departs_at"] for option in trip["options"]]
    assert min(map(datetime.fromisoformat, leaves)) > timezone.now()
    world.wait(days=7)
    assert (trip["problems"], trip["options"]) == ([], [])


@pytest.mark.long
@pytest.mark.parametrize(("allowance", "waits"), [(None, True), (100, True), (2500, False)])
def test_within_the_allowance_a_way_on_is_booked_and_the_approver_told_afterwards(
    world, allowance, waits
):
    trip = world.booked()
    Rule.holding(BudgetRule(limit=Money.of(50, "USD"), action=Outcome.NEEDS_APPROVAL)).save()
    Settings.objects.update(allowance=allowance and Decimal(allowance))
    publish(by=None)
    disrupt(trip, cancelled=True)
    take(trip, remedy(trip, "new_ticket"))
    told = Notice.objects.filter(subject__contains="rebooked within the allowance")
    assert trip.row.awaits_approval == waits
    assert [notice.recipient for notice in told] == [world.people["approver"].email] * (not waits)
    assert_is_put_right(trip.decide("approve") if waits else trip)
    assert list(EvidenceCheck().faults_of(download(world, trip), trip)) == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("rule", "allowance", "waits"),
    [
        (FareCapRule(limit=Money.of(5, "USD"), action=Outcome.HIDDEN), 2500, False),
        (FareCapRule(limit=Money.of(5, "USD"), action=Outcome.HIDDEN), None, True),
        (AdvanceRule(days=60, action=Outcome.HIDDEN), 2500, False),
    ],
)
def test_a_rule_on_price_or_notice_hides_no_way_on(world, rule, allowance, waits):
    trip = world.booked(room=None)
    Rule.holding(rule).save()
    Settings.objects.update(allowance=allowance and Decimal(allowance))
    publish(by=None)
    disrupt(trip, cancelled=True)
    take(trip, remedy(trip, "new_ticket"))
    told = Notice.objects.filter(subject__contains="rebooked within the allowance")
    assert (trip.row.awaits_approval, told.exists()) == (waits, not waits)
    assert_is_put_right(trip.decide("approve") if waits else trip)
    assert list(EvidenceCheck().faults_of(download(world, trip), trip)) == []


def test_a_blocked_airline_stays_hidden_from_a_stranded_traveler(world):
    trip = world.booked(room=None)
    blocked = flights_of(trip.part("flight"))[0][0]["carrier"]
    Rule.holding(
        AirlineRule(stance=Stance.BLOCK, airlines=(blocked,), action=Outcome.HIDDEN)
    ).save()
    publish(by=None)
    disrupt(trip, cancelled=True)
    carriers = {flights_of(option)[0][0]["carrier"] for option in trip["options"]}
    assert carriers
    assert blocked not in carriers


@pytest.mark.long
def test_two_cancelled_tickets_of_one_traveler_are_put_right_in_turn(world):
    trip = booked_plan(world)
    first, second, _ = standing(trip, "flight")
    assert disrupt(trip, first, second, cancelled=True) == ["flight_cancelled"] * 2
    assert (codes(take(trip)), bool(trip["open_cases"])) == (["flight_cancelled"], True)
    assert_is_put_right(take(trip))


@pytest.mark.long
@pytest.mark.parametrize("supplier", ["sabre", "travelport", "amadeus"])
def test_a_flight_that_a_gds_shows_as_cancelled_has_remedies_too(world, settings, supplier):
    settings.FLIGHT_SUPPLIERS = [supplier]
    trip = world.ask("Flight from ORD to SFO, 9 to 12 February")
    trip.select(trip.find("flight", FARES["held"])).confirm()
    world.arm("flight.look_up", "segment_status", code="UN")
    world.wait(days=1)
    assert set(codes(trip)) == {"flight_cancelled"}
    assert take(trip)["problems"] == []
    # Amadeus cannot cancel a ticket, so the desk claims the refund.
    assert [case["kind"] for case in trip["cases"]] == ["undo"] * (supplier == "amadeus")
