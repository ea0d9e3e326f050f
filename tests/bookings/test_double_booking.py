"""Nobody gets two tickets on one flight, and a quote names the other trips that it overlaps."""

from datetime import timedelta

import pytest

from tests.reporting.reading import signed_in
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL, RETURN_TRIP


@pytest.fixture
def world(small_world):
    return small_world


def flights_of(option):
    journeys = option["details"]["slices"]
    return {
        (segment["carrier"], segment["number"])
        for journey in journeys
        for segment in journey["segments"]
    }


def same_flights(trip, booked):
    wanted = flights_of(booked.part("flight"))
    return next(
        option
        for option in trip["options"]
        if option["kind"] == "flight" and flights_of(option) == wanted
    )


def other_flights(trip, booked):
    taken = flights_of(booked.part("flight"))
    return next(
        option
        for option in trip["options"]
        if option["kind"] == "flight" and not flights_of(option) & taken
    )


def overlapped(trip):
    return [overlap["trip"] and overlap["trip"]["id"] for overlap in trip["quote"]["overlaps"]]


@pytest.mark.long
def test_the_same_flights_cannot_be_chosen_again_until_they_are_cancelled(world):
    first = world.ask(FLIGHT_ONLY).choose().confirm()
    second = world.ask(FLIGHT_ONLY)
    choice = {"options": [same_flights(second, first)["id"]]}

    refusal = second.post("selection", choice)

    assert (refusal.status_code, refusal.data["code"]) == (409, "already_booked")
    assert "Tue 9 Feb" in refusal.data["detail"]
    assert second["state"] == "offered"
    first.cancel()
    assert second.do("selection", choice).confirm()["state"] == "confirmed"
    assert world.statuses("flights") == ["voided", "ticketed"]


@pytest.mark.long
def test_one_direction_of_a_return_ticket_cannot_be_bought_again(world):
    first = world.ask(FLIGHT_ONLY).choose().confirm()
    second = world.ask("One way from SFO to ORD on 12 February")
    held = flights_of(first.part("flight"))
    answers = {
        (
            bool(flights_of(option) & held),
            second.post("selection", {"options": [option["id"]]}).status_code,
        )
        for option in second["options"]
    }
    assert answers == {(True, 409), (False, 200)}


@pytest.mark.long
def test_a_second_tab_is_refused_while_the_first_is_still_being_bought(world):
    first, second = (world.ask().choose() for _ in range(2))
    first.confirm(wait=False)

    refusal = second.post("confirmation", {"quote": second["quote"]["digest"]})
    world.run()

    assert (refusal.status_code, refusal.data["code"]) == (409, "already_booked")
    assert (first["state"], second["state"]) == ("confirmed", "quoted")
    assert (world.statuses("flights"), world.statuses("payments")) == (["ticketed"], ["captured"])


def test_a_ticket_that_would_not_void_still_counts(world):
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    first = world.ask().choose(prepaid=True).confirm()
    second = world.ask(FLIGHT_ONLY)

    refusal = second.post("selection", {"options": [same_flights(second, first)["id"]]})

    assert (first["state"], refusal.data["code"]) == ("incomplete", "already_booked")


@pytest.mark.long
def test_of_two_approved_requests_for_one_flight_the_second_is_not_booked(world, mailoutbox):
    first, second = (world.ask(NEEDS_APPROVAL).choose().confirm() for _ in range(2))
    assert overlapped(second) == [first.id]

    first.decide("approve")
    second.decide("approve")
    world.send_mail()

    assert (first["state"], second["state"]) == ("confirmed", "offered")
    assert "already booked on" in second.last_words
    assert "already booked on" in mailoutbox[-1].body
    assert world.statuses("flights") == ["ticketed"]


@pytest.mark.long
def test_a_companion_who_has_the_flight_stops_the_party_and_a_colleague_does_not(world):
    theirs = world.ask(FLIGHT_ONLY, role="colleague").choose().confirm()
    party = world.ask(FLIGHT_ONLY, role="arranger", travelers=["traveler", "colleague"])

    refusal = party.post("selection", {"options": [same_flights(party, theirs)["id"]]})

    assert "Demo Colleague is already booked" in refusal.data["detail"]
    alone = world.ask(FLIGHT_ONLY)
    assert overlapped(alone.select(same_flights(alone, theirs))) == []


@pytest.mark.long
def test_a_change_keeps_its_own_flights_and_cannot_take_those_of_another_trip(world):
    trip = world.book(room=None)
    trip.do("change", {"reservation": trip.part("flight")["id"], "return_date": "2027-02-13"})
    outward = flights_of(trip.part("flight"))
    change = trip.option("flight")
    assert flights_of(change) & outward
    trip.select(change, reason="The meeting moved.")

    other = world.ask("One way from SFO to ORD on 13 February")
    other.select(
        next(option for option in other["options"] if flights_of(option) <= flights_of(change))
    ).confirm()

    refusal = trip.post("confirmation", {"quote": trip["quote"]["digest"]})
    assert refusal.data["code"] == "already_booked"


@pytest.mark.long
def test_other_flights_on_the_same_days_are_named_with_a_link(world):
    first = world.ask(RETURN_TRIP).choose().confirm()
    second = world.ask(FLIGHT_ONLY)
    second.select(other_flights(second, first))

    (overlap,) = second["quote"]["overlaps"]
    assert overlap["trip"]["url"].endswith(first.row.get_absolute_url())
    assert (overlap["trip"]["first_day"], overlap["trip"]["last_day"]) == (
        "2027-02-09",
        "2027-02-12",
    )
    assert "overlaps another trip" in second.last_words
    page = signed_in(world, "traveler").get(second.row.get_absolute_url()).text
    assert f'<a href="{first.row.get_absolute_url()}">Chicago to San Francisco</a>' in page
    assert second.confirm()["state"] == "confirmed"


@pytest.mark.parametrize(
    ("request_text", "overlaps"),
    [
        ("A hotel in Denver, 10 to 11 February", True),
        ("One way from JFK to BOS on 10 February", True),
        ("Flight from ORD to DEN, 1 to 20 February", True),
        ("A hotel in Denver, 7 to 9 February", False),
        ("Flight from ORD to DEN, 14 to 16 February", False),
    ],
)
def test_only_a_trip_that_shares_time_overlaps(world, request_text, overlaps):
    first = world.ask(FLIGHT_ONLY).choose().confirm()
    second = world.ask(request_text).choose()
    assert overlapped(second) == ([first.id] if overlaps else [])


@pytest.mark.long
def test_an_overlap_follows_the_other_trip_while_the_quote_is_open(world):
    hotel = world.ask("A hotel in Denver, 10 to 11 February").choose()
    flight = world.ask(FLIGHT_ONLY).choose()
    assert overlapped(hotel) == []
    assert overlapped(flight.confirm() and hotel) == [flight.id]
    assert overlapped(flight.cancel() and hotel) == []


@pytest.mark.long
def test_a_page_drawn_before_an_overlap_arose_cannot_confirm(world):
    first, second = (world.ask("A hotel in Denver, 10 to 11 February").choose() for _ in "12")
    client, url = signed_in(world, "traveler"), f"/trips/{second.id}/confirmation/"
    assert 'name="overlaps" value=""' in client.get(second.row.get_absolute_url()).text
    drawn = {"digest": second["quote"]["digest"], "overlaps": ""}
    first.confirm()

    refusal = client.post(url, drawn)

    assert (refusal.status_code, second["state"]) == (409, "quoted")
    assert "This overlaps another trip of yours" in refusal.text
    assert f'name="overlaps" value="{first.id} "' in refusal.text
    client.post(url, drawn | {"overlaps": f"{first.id} "})
    world.run()
    assert second["state"] == "confirmed"


def test_the_api_confirms_over_an_overlap_and_the_agent_names_the_other_trip(world):
    first, second = (world.ask("A hotel in Denver, 10 to 11 February").choose() for _ in "12")

    assert first.confirm()["state"] == second.confirm()["state"] == "confirmed"

    named = f"another trip of Demo Traveler’s: {first.row}, Wed 10 Feb to Thu 11 Feb"
    assert named in str(second["messages"])
    assert "overlaps" not in str(first["messages"])


def test_a_trip_that_the_airline_moved_is_found_on_its_new_days(world):
    first = world.ask("One way from ORD to SFO on 9 February").choose().confirm()
    world.sandbox.disrupt(first.part("flight")["reference"], minutes=6 * 24 * 60)
    world.wait(days=2)
    second = world.ask("A hotel in Denver, 14 to 16 February").choose()
    assert overlapped(second) == [first.id]


@pytest.mark.long
def test_a_companion_learns_of_an_overlap_and_nothing_of_that_trip(world):
    theirs = world.ask("A hotel in Denver, 10 to 11 February", role="colleague").choose().confirm()
    party = world.ask(FLIGHT_ONLY, role="arranger", travelers=["traveler", "colleague"]).choose()
    assert overlapped(party) == [theirs.id]

    party.role = "traveler"
    page = signed_in(world, "traveler").get(party.row.get_absolute_url()).text

    assert overlapped(party) == [None]
    assert "This overlaps another trip of Demo Colleague" in page
    assert "Denver" not in page + str(party.read())
    party.role = "arranger"
    assert "Denver" in str(party.confirm()["messages"])
    party.role = "traveler"
    assert "Denver" not in str(party.read())


def test_a_flight_is_the_same_when_retimed_or_sold_by_a_partner(world):
    flight = world.ask(FLIGHT_ONLY).row.shown_options()[0].offer.segments[0]
    partner = flight.replace(carrier="LH", number="9001", operating_carrier=flight.carrier)
    later = timedelta(minutes=20)

    assert flight.is_same_flight(partner)
    assert flight.is_same_flight(
        flight.replace(number=f"0{flight.number}", departs_at=flight.departs_at + later)
    )
    assert not flight.is_same_flight(
        flight.replace(departs_at=flight.departs_at + timedelta(days=1))
    )
    assert not flight.is_same_flight(flight.replace(carrier="ZZ", operating_carrier=None))
