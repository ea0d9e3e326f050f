"""Wishes, ranking and the list of all options, among hundreds of offers."""

from datetime import date, time
from decimal import Decimal

import pytest

from audit.models import Event
from bookings.models import Option, Search
from bookings.services import book
from tests.plans.trips import TWO_CITIES
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL, open_world
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import Appointment, Leg, TimeWindow

OUT, HOME = 0, 1


@pytest.fixture
def busy(db):
    with open_world(size="real") as opened:
        yield opened


def wish(trip, **wishes):
    """As the form does."""
    request = trip.row.request.replace(**wishes)
    book.submit_request(trip.id, by=trip.world.people["traveler"], request=request)
    trip.world.run()
    return trip


def segments(option, way):
    return option["details"]["slices"][way]["segments"]


def leaves(option, way=OUT):
    return segments(option, way)[0]["departs_at"][11:16]


def flights(option):
    ways = (segments(option, way) for way in (OUT, HOME))
    return tuple(segment["carrier"] + segment["number"] for way in ways for segment in way)


def price(option):
    return Decimal(option["price"]["amount"])


@pytest.mark.long
def test_the_list_has_every_option_and_the_reply_counts_them(busy):
    trip = busy.offered(FLIGHT_ONLY)
    listed, best = trip.all_options("flight"), trip["options"]

    assert len({option["id"] for option in listed}) == len(listed) > 200
    assert f"I found {len(listed)} flights from ${min(map(price, listed))}" in trip.last_words
    assert listed[:5] == best
    assert len(set(map(flights, best))) == Option.objects.count() == 5
    assert {option["details"]["checked_bags"] for option in listed} >= {0, 1}
    assert "NK" not in {option["details"]["airline"] for option in listed}
    assert trip.all_options("hotel") == []
    assert busy.client().get(f"/api/v1/bookings/{trip.id}/options/?kind=ship").status_code == 400


@pytest.mark.long
def test_any_listed_option_can_be_booked_until_the_list_is_replaced(busy):
    trip = busy.offered(FLIGHT_ONLY)
    *_, third, second, last = (
        option for option in trip.all_options("flight") if option["policy"] == "allowed"
    )

    assert trip.select(second).select(last)["quote"]["total"] == last["price"]
    assert [option["id"] for option in trip["options"][5:]] == [last["id"]]

    trip.say("Show me more flights")
    assert trip.post("selection", {"options": [third["id"]]}).data["code"] == "stale_option"
    assert trip.confirm().part("flight")["name"] == last["name"]


def test_the_demos_promises_hold_among_the_best_few(busy):
    assert busy.offered(FLIGHT_ONLY).option("flight", holdable=True)["policy"] == "allowed"
    assert busy.ask(NEEDS_APPROVAL).option("flight", holdable=True, policy="needs_approval")


def test_the_first_option_is_worth_its_price_in_time_and_terms(busy):
    trip = busy.offered(FLIGHT_ONLY)
    first, *others = trip["options"]

    assert [len(segments(first, way)) for way in (OUT, HOME)] == [1, 1]
    assert "Basic" not in first["details"]["slices"][OUT]["fare_family"]
    assert min(map(price, others)) < price(first)


def test_later_and_then_cheaper_add_up_until_going_back(busy):
    trip = busy.offered(FLIGHT_ONLY)
    first, events = trip["options"], Event.objects.filter(type="node.policy_gate").count()

    later = trip.say("anything later?")["options"]
    limit = trip["request"]["outbound_times"]["depart_after"][:5]
    assert leaves(first[0]) < limit <= min(map(leaves, trip.all_options("flight")))

    dearest = max((option for option in later if option["policy"] == "allowed"), key=price)
    cheaper = trip.select(dearest).say("cheaper")["options"]
    assert all(limit <= leaves(option) and price(option) < price(dearest) for option in cheaper)
    assert "no cheaper flights than" in trip.say("cheaper").last_words
    assert trip["options"] == cheaper

    assert trip.say("go back")["request"]["outbound_times"]["depart_after"] is None
    assert trip["options"][0]["name"] == first[0]["name"]
    assert Event.objects.filter(type="node.policy_gate").count() == events
    assert len(busy.calls("flight.search")) == 1


def test_earlier_replaces_a_limit_that_it_contradicts(world):
    trip = wish(world.offered(FLIGHT_ONLY), outbound_times=TimeWindow(depart_after=time(12)))
    earliest = min(map(leaves, trip.all_options("flight")))

    assert max(map(leaves, trip.say("anything earlier?").all_options("flight"))) < earliest


@pytest.mark.long
def test_wishes_hold_for_the_direction_that_they_name(busy):
    trip = busy.offered(FLIGHT_ONLY)
    everything = trip.all_options("flight")
    refused = leaves(everything[0])

    listed = wish(
        trip,
        airlines=("AA", "UA"),
        outbound=Leg(avoided_departures=(time.fromisoformat(refused),)),
        homeward=Leg(nonstop=True),
        no_basic_fare=True,
    ).all_options("flight")

    assert {option["details"]["airline"] for option in listed} == {"AA", "UA"}
    assert refused not in map(leaves, listed)
    assert {len(segments(option, HOME)) for option in listed} == {1}
    assert {len(segments(option, OUT)) for option in listed} > {1}
    assert not any("Basic" in str(option["details"]["slices"]) for option in listed)
    assert "no suitable" not in trip.last_words


def test_a_cabin_for_one_direction_is_searched_for(small_world):
    wish(small_world.offered(FLIGHT_ONLY), outbound=Leg(cabin=Cabin.PREMIUM_ECONOMY))

    assert Search.objects.latest("pk").query.cabin is Cabin.PREMIUM_ECONOMY


@pytest.mark.long
def test_a_refused_airport_and_a_refundable_fare_narrow_the_whole_list(busy):
    trip = busy.offered(FLIGHT_ONLY)
    everything = trip.all_options("flight")
    hub = next(segments(option, OUT)[1] for option in everything if segments(option, OUT)[1:])
    hub = hub["origin"]

    listed = wish(trip, avoided_airports=(hub,), refundable=True).all_options("flight")

    assert {option["details"]["id"] for option in listed} == {
        option["details"]["id"]
        for option in everything
        if option["refundable"] and f"'{hub}'" not in str(option["details"]["slices"])
    }


@pytest.mark.long
def test_fares_with_the_bags_come_first_and_the_others_stay(busy):
    trip = busy.offered(FLIGHT_ONLY)
    count = len(trip.all_options("flight"))

    assert wish(trip, checked_bags=1)["options"][0]["details"]["checked_bags"] >= 1
    assert len(trip.all_options("flight")) == count


def test_a_flight_that_lands_the_morning_after_a_meeting_is_not_in_time(busy):
    trip = busy.offered("Flight from SFO to JFK on 9 February")
    meeting = Appointment(first_day=date(2027, 2, 9), starts_at=time(21))
    request = trip.row.request.with_appointment(meeting)

    def landings():
        listed = trip.all_options("flight")
        return [segments(option, OUT)[-1]["arrives_at"][:16] for option in listed]

    assert max(landings()) > "2027-02-10"
    wish(trip, appointment=meeting, outbound_times=request.outbound_times)
    assert max(landings()) <= "2027-02-09T19:30"


@pytest.mark.parametrize(
    ("wishes", "words"),
    [
        ({"homeward": Leg(airlines=("QF",))}, "on Qantas on the way home"),
        ({"avoided_airports": ("SFO",)}, "that avoids SFO"),
        ({"checked_bags": 5}, "whose fare includes the bags that you asked for"),
        (
            {"appointment": Appointment(first_day=date(2027, 2, 9), starts_at=time(5))},
            "that lands in time for your meeting",
        ),
    ],
)
def test_a_wish_that_nothing_meets_is_named(small_world, wishes, words):
    trip = wish(small_world.offered(FLIGHT_ONLY), **wishes)

    assert f"I found no suitable flight {words}." in trip.last_words
    assert trip["options"]


def test_plans_keep_to_the_wishes_too(world):
    trip = world.ask(TWO_CITIES)
    planned = {option["details"]["id"] for option in trip["options"]}
    offers = [offer for search in Search.objects.filter(kind="flight") for offer in search.offers]
    assert not all(offer.refundable for offer in offers if offer.id in planned)
    departs = time.fromisoformat(trip["plans"][0]["days"][0]["flights"][0]["departs_at"][11:16])

    wish(trip, refundable=True, outbound=Leg(avoided_departures=(departs,)))

    assert trip["plans"]
    assert all(option["refundable"] for option in trip["options"])
    for plan in trip["plans"]:
        assert plan["days"][0]["flights"][0]["departs_at"][11:16] != f"{departs:%H:%M}"


@pytest.mark.long
def test_the_planner_finds_the_dearest_airline_when_it_is_asked_for(busy):
    trip = busy.offered(FLIGHT_ONLY)
    cheapest_first = sorted(trip.all_options("flight"), key=price)
    *_, dearest = dict.fromkeys(option["details"]["airline"] for option in cheapest_first)

    wish(trip, airlines=(dearest,), refundable=True, budget=Money.of(1000, "USD"))

    planned = {option for plan in trip["plans"] for option in plan["options"]}
    assert {
        (option["details"]["airline"], option["refundable"])
        for option in trip["options"]
        if option["id"] in planned
    } == {(dearest, True)}
