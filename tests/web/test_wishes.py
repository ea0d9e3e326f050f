"""Every wish is on the page and in the form, can be removed, and is named when it changes."""

from datetime import date, time

import pytest

from bookings.core import request_changes, wishes
from bookings.services import book
from tests.conversation.talk import SEARCHES, reply
from tests.web.pages import Visitor, url_of
from tests.world import RETURN_TRIP, Trip
from travelagent.domain.money import Money
from travelagent.domain.places import place_of_airport
from travelagent.domain.trips import Appointment, Leg, TimeWindow, TripRequest

PLAIN = TripRequest(
    kind="both",
    origin=place_of_airport("ORD"),
    destination=place_of_airport("SFO"),
    depart_date=date(2027, 2, 9),
    return_date=date(2027, 2, 12),
)
MEETING = Appointment(
    title="kickoff",
    first_day=date(2027, 2, 9),
    starts_at=time(15),
    last_day=date(2027, 2, 12),
    ends_at=time(11),
)
WISHFUL = TripRequest.model_validate(
    dict(PLAIN)
    | {
        "return_from": place_of_airport("SJC"),
        "passengers": 2,
        "cabin": "economy",
        "airlines": ["UA", "AA", "DL"],
        "avoided_airlines": ["NK"],
        "avoided_airports": ["DEN"],
        "nonstop": True,
        "outbound": Leg(airlines=["UA"], avoided_departures=[time(6)], nonstop=True),
        "homeward": Leg(cabin="business", avoided_airlines=["F9"], no_red_eye=True),
        "outbound_times": TimeWindow(depart_after=time(7)),
        "budget": Money.of(3000, "EUR"),
        "nightly_budget": Money.of(300, "USD"),
        "refundable": True,
        "no_basic_fare": True,
        "seat": "aisle",
        "checked_bags": 0,
        "near": "Moscone Center",
        "hotel_names": ["Marriott", "Bed, Bath & Bay"],
        "avoided_hotels": ["Hilton"],
        "breakfast": True,
        "facilities": ["gym", "wifi"],
        "car": True,
        "rail": False,
        "cost_code": "Apollo",
        "banned_transport": ["taxi"],
        "cuisines": ["thai"],
    }
).with_appointment(MEETING)


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def traveler(world):
    return Visitor(world.people["traveler"])


def ask_for(world, request, *, wait=True):
    booking = book.submit_request(None, by=world.people["traveler"], request=request)
    if wait:
        world.run()
    return Trip(world, booking.pk, "traveler")


def test_every_field_of_a_request_has_its_words():
    worded = {
        field.partition(".")[0] for field in (*wishes.WORDINGS, *request_changes.ROUTE_HEADINGS)
    }
    among_unused_words = {"room_type", "house_rules", "cuisines"}
    assert TripRequest.model_fields.keys() - worded == {"stay_follows_flights", *among_unused_words}
    assert {f"homeward.{field}" for field in Leg.model_fields} <= wishes.WORDINGS.keys()


def test_every_wish_is_a_chip(world, traveler):
    page = traveler.open(url_of(ask_for(world, WISHFUL, wait=False)))
    assert page.texts(class_="wish") == [
        "“kickoff” · Tue 9 Feb – Fri 12 Feb · land by 13:30, 90 minutes before 15:00"
        " · leave after 13:00, 120 minutes after 11:00",
        "Home from San Jose, CA (SJC)",
        "Asked for 2 travelers, priced for the 1 named",
        *("Economy", "American Airlines", "Delta Air Lines", "Not Spirit Airlines", "Nonstop"),
        *("Avoid DEN", "Outbound: United Airlines", "Outbound: Nonstop"),
        *("Outbound: Not the 06:00 flight", "Outbound: Leave after 07:00"),
        *("Return: Business", "Return: Not Frontier Airlines", "Return: No red-eye"),
        *("Refundable", "No basic fare", "Aisle seat", "0 checked bags", "Near “Moscone Center”"),
        *("Asked for “Marriott”", "Asked for “Bed, Bath & Bay”", "Not “Hilton”"),
        *("With breakfast", "Gym", "Wi-Fi", "Up to $300 a night"),
        *("Up to €3,000 in all (not applied)", "No taxis", "Rental car (not applied)"),
        *("Not by train", "Charge to “Apollo” (not applied)"),
    ]


def test_removing_a_wish_removes_no_other_and_is_named():
    every = wishes.wishes_of(WISHFUL)
    assert len({wish.id for wish in every}) == len(every)
    for wish in every:
        rest = wishes.without(WISHFUL, wish)
        assert wishes.wishes_of(rest) == [other for other in every if other != wish]
        assert [change.field for change in request_changes.between(WISHFUL, rest)] == [wish.field]


def test_one_tap_removes_a_wish_and_pays_for_no_search(world, traveler):
    trip = ask_for(world, PLAIN.replace(airlines=("UA", "AA"), seat="aisle")).choose()
    searches = world.calls(*SEARCHES)
    traveler.open(url_of(trip))
    page = traveler.press("Remove: United Airlines")
    world.run()
    assert page.texts(class_="wish") == ["American Airlines", "Aisle seat"]
    assert "Airlines: American Airlines, was United Airlines, American Airlines" in page.text
    assert (trip["state"], trip["request"]["airlines"]) == ("offered", ["AA"])
    assert world.calls(*SEARCHES) == searches
    again = traveler.post(f"{url_of(trip)}wishes/removal/", id="airlines:UA")
    assert (again.status, "no longer among this trip’s wishes" in again.text) == (409, True)


def test_removing_a_wish_leaves_the_open_question_open(world, traveler):
    trip = world.ask("Nonstop flight to Portland on 9 February")
    question, buttons = trip.last_words, trip.buttons
    traveler.open(url_of(trip))
    traveler.press("Remove: Nonstop")
    world.run()
    assert (trip["request"]["nonstop"], trip.last_words, trip.buttons) == (None, question, buttons)


def test_the_wishes_of_a_booked_trip_cannot_be_removed(world, traveler):
    trip = ask_for(world, PLAIN.replace(seat="aisle")).choose().confirm()
    assert not traveler.open(url_of(trip)).all("button", name="id")
    assert traveler.post(f"{url_of(trip)}wishes/removal/", id="seat:aisle").status == 409


def test_margins_move_the_limits_and_go_with_their_appointment(world, traveler):
    trip = ask_for(world, PLAIN.with_appointment(MEETING))
    traveler.open(url_of(trip))
    page = traveler.press("Apply the margins", minutes_before="30")
    world.run()
    assert "land by 14:30, 30 minutes before 15:00" in page.one(class_="wish").text
    assert trip["request"]["outbound_times"]["arrive_before"] == "14:30:00"
    assert "from 0 to 720" in traveler.press("Apply the margins", minutes_before="-1").text

    traveler.press("Remove: “kickoff”")
    request = trip.row.request
    assert (request.appointment, request.outbound_times, request.return_times) == (
        *(None, TimeWindow(), TimeWindow()),
    )


def test_a_margin_that_reaches_into_another_day_is_refused(world, traveler):
    trip = ask_for(world, PLAIN.with_appointment(MEETING.replace(starts_at=time(9))))
    traveler.open(url_of(trip))
    page = traveler.press("Apply the margins", minutes_before="600")
    assert "you must land on Monday 8 February, which is before you depart" in page.text
    assert trip["request"]["appointment"]["minutes_before"] == 90


def test_a_reply_names_what_it_changed(world):
    trip = world.offered()
    assert reply(trip.say("come back on 11 February, nonstop only")).split("\n")[:2] == [
        "Return: Thursday 11 February, was Friday 12",
        "Stops: nonstop",
    ]
    assert "Return: Monday 1 March, was Thursday 11 February" in reply(trip.say("back on 1 March"))


def test_a_town_that_is_served_from_elsewhere_shows_the_distance(world, traveler):
    trip = world.ask("Flight to Palo Alto on 9 February")
    if not trip.row.request.destination.settled:
        trip.say(trip.buttons[-1])
    described = trip.row.request.destination.description
    assert described.endswith(" km away")
    assert f"To: {described}" in reply(trip)
    assert described in traveler.open(url_of(trip)).texts("dd")


def test_a_change_to_a_booked_trip_names_the_wish_that_it_leaves_out(world):
    said = reply(world.booked(room=None).say("move my flight home to 13 February, business class"))
    assert "Return: Saturday 13 February, was Friday 12" in said
    assert "so I have not applied:\nCabin: business" in said


def test_what_cannot_be_served_is_said_once_and_stands_on_the_quote(world, traveler):
    asked = PLAIN.replace(car=True, rail=True, cost_code="Apollo", budget=Money.of(900, "EUR"))
    trip = ask_for(world, asked).say("nonstop only").choose()
    notes = [
        "I cannot book a rental car yet, so none is included.",
        "I cannot book trains yet: the options are flights, not trains.",
        "I cannot charge a project or cost centre yet, so “Apollo” is not applied.",
    ]
    said = "\n".join(message["text"] for message in trip["messages"])
    assert [said.count(note) for note in notes] == [1, 1, 1]
    notes.append("Prices are in USD, so your limit of €900 is not applied.")
    assert trip["quote"]["not_applied"] == notes
    page = traveler.open(url_of(trip))
    assert set(notes) <= set(page.texts("p", within=page.one(id="stage")))


def test_the_form_gives_back_every_wish(world, traveler):
    trip = ask_for(world, WISHFUL, wait=False)
    world.run()
    before = trip.row.request
    traveler.open(f"{url_of(trip)}edit/")
    traveler.press("Search", facilities=["gym", "wifi"], seat="window")
    assert trip.row.request == before.replace(seat="window")


def test_the_form_takes_every_wish(world, traveler):
    traveler.open("/trips/new/")
    traveler.press(
        "Search",
        **{"destination": "SFO", "depart_date": "2027-02-09", "return_date": "2027-02-12"},
        **{"return_from": "SJC", "airline": "Delta, AA", "outbound_airlines": "United"},
        **{"avoided_airports": "den", "outbound_avoided_departures": "6:00", "checked_bags": "0"},
        **{"return_cabin": "business", "return_no_red_eye": "on", "facilities": ["pool"]},
        **{"first_day": "2027-02-09", "starts_at": "15:00", "minutes_before": "60"},
    )
    request = world.people["traveler"].bookings.get().request
    assert (request.return_from.code, request.airlines) == ("SJC", ("DL", "AA", "UA"))
    assert request.outbound == Leg(airlines=["UA"], avoided_departures=[time(6)])
    assert request.homeward == Leg(cabin="business", no_red_eye=True)
    assert (request.avoided_airports, request.checked_bags) == (("DEN",), 0)
    assert (request.facilities, request.outbound_times.arrive_before) == (("pool",), time(14))


@pytest.mark.long
def test_the_form_says_what_is_wrong_with_a_wish(traveler):
    route = {"destination": "SFO", "depart_date": "2027-02-09", "return_date": "2027-02-12"}
    for entered, problem in [
        ({"avoided_airports": "Denver"}, "No airport has the code “Denver”."),
        ({"return_avoided_departures": "dawn"}, "“dawn” is not a time such as 06:00."),
        ({"starts_at": "09:00"}, "This field is required."),
        ({"first_day": "2027-02-08"}, "you must land on Monday 8 February"),
        ({"first_day": "2027-02-10", "last_day": "2027-02-09"}, "ends before it starts"),
        ({"return_airlines": "United", "avoided_airlines": "UA"}, "also the airline that you ask"),
    ]:
        traveler.open("/trips/new/")
        page = traveler.press("Search", **route | entered)
        assert (page.status, problem in page.text) == (400, True), entered


@pytest.mark.long
def test_a_button_is_pressed_by_its_id_and_only_while_it_is_on_offer(world, traveler):
    trip, other = world.ask("Flight to Portland on 9 February"), world.ask(RETURN_TRIP)
    label = trip.buttons[0]
    button_id = traveler.open(url_of(trip)).all("button", name="button")[0]["value"]

    def is_refused(target, pressed):
        said = len(target["messages"])
        page = traveler.post(f"{url_of(target)}messages/", button=pressed)
        is_told = "That button is no longer on offer on this trip." in page.text
        return (page.status, is_told, len(target["messages"])) == (409, True, said)

    assert is_refused(other, button_id)
    assert is_refused(trip, label)
    traveler.open(url_of(trip))
    traveler.press(label)
    world.run()
    assert trip["request"]["destination"]["city"] == "Portland"
    assert is_refused(trip, button_id)


def test_quoted_words_keep_their_own_direction_and_stay_text(world, traveler):
    page = traveler.open(url_of(ask_for(world, PLAIN.replace(cost_code="<b>אפולו</b>"))))
    assert page.texts("bdi") == ["<b>אפולו</b>"] * 2
    assert page.one(id="message")["dir"] == "auto"
