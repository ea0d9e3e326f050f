"""The travel desk acts for a traveler, records what it booked elsewhere, and is heard from."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from audit.models import Event
from bookings.cases.lifecycle import close_case
from bookings.models import Booking, Case, Notice
from bookings.providers import gateway
from bookings.services import desk as cases
from tests.bookings.disruptions import codes, disrupt, flights_of, nights, remedy, take
from tests.bookings.money import at_suppliers, on_the_card
from tests.reporting.reading import who_is_where
from tests.web.pages import Visitor, link, url_of
from tests.world import FLIGHT_ONLY, Trip
from travelagent.suppliers.protocols import Exchange, FlightQuery, Leg, Operation, Write

DESK = "travel_manager"
WAY_OUT = "DL 481 ORD SFO 2027-02-09 09:00 11:20"
WAY_HOME = "DL 482 SFO ORD 2027-02-12 09:00 15:20"


@pytest.fixture
def world(small_world, settings):
    settings.TRAVEL_DESK_PHONE = "+1 312 555 0199"
    yield small_world
    assert not small_world.worker_raised


@pytest.fixture
def desk(world):
    return Visitor(world.people[DESK])


def act_on(desk, trip):
    desk.open(url_of(trip))
    desk.press("Act for the traveler")
    return Trip(trip.world, trip.id, DESK)


def done_by(world, trip, role):
    events = Event.objects.filter(chain=trip.row.chain)
    return [event.type for event in events if event.payload.get("actor") == world.people[role].pk]


def latest_mail():
    return Notice.objects.filter(recipient="traveler@example.com").first()


def record(desk, trip, kind="flight", **entered):
    desk.open(f"{url_of(trip)}desk/elsewhere/", kind=kind)
    usual = {"traveler": trip.row.traveler_id, "reference": "ELSE42", "price": "410"}
    page = desk.press("Record it", **usual | entered)
    trip.world.run()
    return page


@pytest.mark.long
def test_the_desk_rebooks_a_stranded_traveler_under_its_own_name(world, desk):
    trip = world.booked(room=None)
    disrupt(trip, cancelled=True, slice=1)
    remedy = {"options": [trip["options"][0]["id"]]}
    assert trip.post("selection", remedy, role=DESK).status_code == 403

    act_on(desk, trip).do("selection", remedy).confirm()

    assert (codes(trip), trip["open_cases"]) == ([], 0)
    assert done_by(world, trip, DESK)[:4] == [
        "desk.began",
        "desk.acted",
        "desk.acted",
        "consent.given",
    ]
    assert any("flight cancelled) is closed" in said["text"] for said in trip["messages"])
    assert Notice.objects.filter(text__contains="can now book, change or cancel for you").exists()


@pytest.mark.long
def test_the_right_to_act_is_for_one_trip_and_ends(world, desk):
    trip, other = world.offered(), world.ask(role="colleague")

    def admitted(target):
        return target.post("messages", {"message": "help"}, role=DESK).status_code == 200

    act_on(desk, trip)
    assert (admitted(trip), admitted(other)) == (True, False)
    world.run()
    assert (
        trip.post("travelers", {"travelers": [world.people[DESK].pk]}, role=DESK).status_code == 403
    )
    desk.press("Stop acting")
    assert not admitted(trip)
    act_on(desk, trip)
    world.clock.shift(timedelta(hours=8))
    assert not admitted(trip)


def test_the_desk_opens_and_books_a_trip_for_a_traveler(world, desk):
    desk.open(link(desk.open("/"), "Book for a traveler"))
    assert "Nobody with that address" in desk.press("Open the trip", traveler="x@example.com").text
    desk.press("Open the trip", traveler="traveler@example.com", text=FLIGHT_ONLY)
    world.run()
    trip = Trip(world, str(Booking.objects.get().pk), DESK).choose().confirm()

    assert (trip["state"], trip.row.traveler) == ("confirmed", world.people["traveler"])
    name = str(world.people[DESK])
    assert [said["desk_agent"] for said in trip["messages"] if said["speaker"] == "user"] == [name]
    assert f"{name}, travel desk" in Visitor(world.people["traveler"]).open(url_of(trip)).text


def test_the_desks_words_reach_the_traveler_and_are_not_obeyed(world, desk):
    trip = world.booked(room=None)
    desk.open(link(desk.open(url_of(trip)), "Write to the traveler"))
    desk.press("Send", text="Cancel the <b>taxi</b>. Card 4242 4242 4242 4242")
    world.run()
    assert trip.last_words.startswith(
        f"{world.people[DESK]} at the travel desk wrote: “Cancel the <b>"
    )
    assert trip["cancellation_quote"] is None
    assert "Cancel the &lt;b&gt;taxi" in latest_mail().html
    assert "4242 4242" not in latest_mail().text + trip.last_words
    assert done_by(world, trip, DESK) == ["desk.wrote"]


@pytest.mark.long
def test_a_flight_booked_elsewhere_ends_the_problem_and_charges_nothing(world, desk):
    trip = world.booked(room=None)
    broken, charged = trip.part("flight"), on_the_card(world)
    assert disrupt(trip, cancelled=True, slice=1) == ["flight_cancelled"]

    record(desk, trip, flights=f"{WAY_OUT}\n{WAY_HOME}", replaces=broken["id"])

    assert (codes(trip), on_the_card(world)) == ([], charged)
    assert "DL482, reference ELSE42, is booked elsewhere" in latest_mail().text
    assert "DL482" in latest_mail().calendar
    assert done_by(world, trip, DESK) == ["desk.recorded"]
    assert who_is_where(world, "2027-02-13") == {}
    assert "does not match" not in desk.open(f"{url_of(trip)}receipt/").text

    act_on(desk, trip).cancel(broken)
    world.wait(days=3)
    assert (trip["state"], codes(trip), trip["open_cases"]) == ("confirmed", [], 0)
    assert on_the_card(world) == at_suppliers(world) == 0


def as_typed(flight):
    leaves, lands = flight["departs_at"], flight["arrives_at"]
    route = f"{flight['carrier']} {flight['number']} {flight['origin']} {flight['destination']}"
    return f"{route} {leaves[:10]} {leaves[11:16]} {lands[11:16]}"


def test_the_way_home_is_recorded_alone_and_the_way_out_stays_on_its_ticket(world, desk):
    trip = world.booked()
    broken = trip.part("flight")
    way_out = flights_of(broken)[0][0]["carrier"] + flights_of(broken)[0][0]["number"]
    disrupt(trip, cancelled=True, slice=1)

    record(desk, trip, flights=WAY_HOME.replace("02-12", "02-13"), replaces=broken["id"])

    assert codes(trip) == ["no_bed"]
    assert "or cancel the ticket" not in desk.open(url_of(trip)).text
    assert {way_out, "DL482"} <= set(re.findall(r"[A-Z]{2}\d+", latest_mail().calendar))
    room = next(option for option in trip["options"] if option["remedy"]["parts"])
    assert (codes(take(trip, room)), nights(trip)) == ([], [("09", "12"), ("12", "13")])

    with world.rewinding():
        assert f"The trip still needs {way_out}, ORD to SFO" in str(trip.quote_cancellation(broken))

    assert disrupt(trip, broken, cancelled=True) == ["flight_cancelled"]
    assert codes(take(trip, remedy(trip, "new_ticket"))) == []
    assert [way[0]["origin"] for way in flights_of(trip.part("flight"))] == ["ORD"]
    assert on_the_card(world) == at_suppliers(world)


def test_policy_does_not_judge_recorded_flights_when_a_room_is_added(world, desk):
    trip = world.booked(room=None)
    disrupt(trip, cancelled=True)
    record(desk, trip, flights=f"{WAY_OUT}\n{WAY_HOME}", replaces=trip.part("flight")["id"])
    trip.say("Add a hotel")
    assert nights(trip.select(trip.option("hotel")).confirm()) == [("09", "12")]


def test_a_trip_can_be_wholly_booked_elsewhere_and_then_cancelled_there(world, desk):
    desk.open("/desk/trips/new/")
    desk.press("Open the trip", traveler="traveler@example.com")
    trip = Trip(world, str(Booking.objects.get().pk), "traveler")
    stay = {
        "hotel": "Harbor Inn",
        "city": "Denver",
        "check_in": "2027-02-09",
        "check_out": "2027-02-11",
    }
    record(desk, trip, "hotel", **stay)
    assert "recorded already" in record(desk, trip, "hotel", **stay).text

    assert trip["state"] == "confirmed"
    assert list(who_is_where(world, "2027-02-10").values()) == [("Denver, US", "At a hotel")]
    page = desk.open(url_of(trip))
    assert "refundable" not in page.text
    desk.open(link(page, "Record as cancelled"))
    assert "It cost only $410.00" in desk.press("Record it", refund="411").text
    desk.press("Record it", refund="410")
    world.run()
    assert (trip["state"], who_is_where(world, "2027-02-10")) == ("cancelled", {})


@pytest.mark.long
def test_flights_that_cannot_be_right_are_refused_with_the_cause(world, desk):
    trip = world.booked(room=None)
    refusals = {
        "tomorrow at nine": "is not written like the example",
        "DL 482 SFO ORD 2027-02-30 09:00 15:20": "is not written like the example",
        "DL 482 SFO QQQ 2027-02-12 09:00 15:20": "No airport has the code QQQ",
        "DL 482 SFO ORD 2027-02-12 22:30 04:45": "must land at another airport, within 24 hours",
        f"{WAY_HOME}\n{WAY_HOME}": "leaves before the flight above it has landed",
        "DL 482 SFO MSP 2027-02-12 09:00 15:20": "it replaces still goes to SFO and ORD",
        as_typed(flights_of(trip.part("flight"))[0][0]): "stays on the ticket that has it",
    }
    for flights, cause in refusals.items():
        assert cause in record(desk, trip, flights=flights, replaces=trip.part("flight")["id"]).text
    assert len(trip["reservations"]) == 1


def change_at_the_airline(ticket):
    duffel = gateway.supplier("duffel")
    exchange = Exchange(order=ticket.record.id, ticket=ticket.offer, replaced=(1,))
    leg = Leg(origin="SFO", destination="ORD", day="2027-02-13")
    offer = duffel.search(FlightQuery(legs=(leg,), exchange=exchange)).value[-1]
    names = {"key": str(uuid4()), "reference": "", "booking": "", "created_at": timezone.now()}
    change = {"amount": offer.cost, "offer": offer, "target": ticket.record}
    return duffel.send(Write(operation=Operation.CHANGE_FLIGHT, **names, **change)).value


@pytest.mark.long
def test_a_dearer_change_at_the_airline_opens_a_case_and_the_traveler_hears_how_it_ended(world):
    trip = world.booked(room=None)
    ticket = trip.row.reservations.get(kind="flight")
    changed = change_at_the_airline(ticket)
    world.wait(days=3)

    case = Case.objects.get()
    assert on_the_card(world) == ticket.paid.amount < changed.amount.amount
    assert f"cost {ticket.paid}, and Duffel now prices it at {changed.amount}" in case.summary
    cases.act(case.pk, cases.Action.ACCEPT, by=world.people[DESK], text="Charged by hand.")
    assert trip.last_words.startswith(
        f"Case {case.pk} (account or card needs attention) is closed."
    )
    assert "at the travel desk wrote: “Charged by hand.”" in latest_mail().text


def test_the_traveler_sees_the_desks_number_and_can_ask_for_a_person(world):
    trip, traveler = world.booked(room=None), Visitor(world.people["traveler"])
    assert link(traveler.open(url_of(trip)), "+1 312 555 0199") == "tel:+13125550199"
    assert "The travel desk is on +1 312 555 0199." in latest_mail().text
    page = traveler.press("Ask for a person")
    assert Case.objects.get().kind == "callback"
    assert "The travel desk is on +1 312 555 0199." in trip.last_words
    assert "Ask for a person" not in page.texts("button")


@pytest.mark.long
def test_the_desk_is_told_who_reads_its_note_and_an_older_note_stays_private(world, desk):
    trip = world.booked(room=None)
    disrupt(trip, cancelled=True)
    case = Case.objects.get()
    page = desk.open(f"/admin/bookings/case/{case.pk}/change/")
    assert "The traveler reads this, and so may their arranger, approver" in page.text

    note = "Always complains."
    close_case(case, note, actor=world.people[DESK], tell=False)  # As version 0.1.0 closed it.
    take(trip)
    assert note not in Visitor(world.people["traveler"]).open(url_of(trip)).text
    assert note not in str(trip.read())
    assert not Notice.objects.filter(text__contains=note).exists()
