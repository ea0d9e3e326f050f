from datetime import time

import pytest

from tests.planner.making import bought, catalogue, day, fare, leg, meal, usd
from travelagent.domain.offers import FlightOffer, HotelOffer, Segment, Slice
from travelagent.domain.trips import Place, Region, Stop, TimeWindow, TripRequest
from travelagent.planner import Beds, PlanningError, fare_of, plan_trip, rate_of, trip_for
from travelagent.planner.leisure import with_leisure_wishes


def place(city):
    where = {"country": "US", "latitude": 0, "longitude": 0, "time_zone": "UTC"}
    return Place(city=city, code="XXX", airports=("XXX",), **where)


CHICAGO, BOSTON, DENVER = map(place, ("Chicago", "Boston", "Denver"))
THERE_AND_BACK = [(CHICAGO, BOSTON), (BOSTON, CHICAGO)]


def request(**fields):
    usual = {"kind": "both", "origin": CHICAGO, "destination": BOSTON}
    return TripRequest(**usual | {"depart_date": day(0), "return_date": day(2)} | fields)


def trip_of(*items, **fields):
    return trip_for(request(**fields), catalogue(*items), currency="USD")


def names(trip):
    return {constraint.name for constraint in trip.constraints} - {"connection"}


def flight(name, price, airline="UA", operator=None, hours=(9,), cabin="economy"):
    def segment(on, at):
        times = leg("A", "B", on, at).model_dump(include={"departs_at", "arrives_at"})
        who = {"carrier": airline, "carrier_name": airline, "operating_carrier": operator}
        return Segment(origin="AAA", destination="BBB", number="1", cabin=cabin, **times, **who)

    slices = [Slice(segments=[segment(on, at) for at in hours], fare_family=None) for on in (0, 2)]
    offer = FlightOffer(
        supplier="duffel",
        id="off_1",
        price=usd(price),
        airline=airline,
        airline_name=airline,
        slices=slices,
        holdable=True,
        refundable=False,
    )
    return fare_of(offer, name, THERE_AND_BACK)


def room(name, price):
    offer = HotelOffer(
        supplier="liteapi",
        id="rate_1",
        price=usd(price),
        property_id="1",
        name="Harbor Inn",
        city="Cambridge",
        country="US",
        room="Double",
        check_in=day(0),
        check_out=day(2),
    )
    return rate_of(offer, name, BOSTON)


OFFERS = catalogue(
    flight("connecting", 100, hours=(6, 9)),
    flight("codeshare", 200, operator="AA"),
    flight("evening", 300, hours=(18,)),
    flight("delta", 400, airline="DL"),
    flight("business", 900, cabin="business"),
    room("room", 300),
)


@pytest.mark.parametrize(
    ("fields", "taken"),
    [
        ({}, "connecting"),
        ({"nonstop": True}, "codeshare"),
        ({"nonstop": True, "avoided_airlines": ["AA"]}, "evening"),
        ({"return_times": TimeWindow(depart_after=time(12))}, "evening"),
        ({"airlines": ("DL",)}, "delta"),
        ({"cabin": "business"}, "business"),
    ],
)
def test_a_return_trip_is_planned_from_suppliers_offers(fields, taken):
    trip = trip_for(request(budget=usd(1200), **fields), OFFERS, currency="USD")

    assert bought(plan_trip(trip, OFFERS).plan) == [taken, "room"]


def test_an_offer_is_priced_for_the_whole_party_already():
    trip = trip_for(request(passengers=3), OFFERS, currency="USD")

    assert plan_trip(trip, OFFERS).plan.cost == usd(400)


def test_an_airline_is_a_wish_that_can_be_waived():
    trip = trip_for(request(airlines=("DL",), budget=usd(600)), OFFERS, currency="USD")

    remedies = plan_trip(trip, OFFERS).remedies

    assert [remedy.text for remedy in remedies] == ["$100 more", "allow another airline"]


def test_stops_keep_their_order_their_days_and_a_night_each():
    stops = [Stop(place=BOSTON, arrive_on=day(0), nights=3), Stop(place=DENVER, arrive_on=day(3))]

    trip = trip_of(stops=stops, return_date=day(5))

    assert trip.cities == ("Boston", "Denver")
    assert names(trip) == {"order", "arrive_on:Denver", "nights:Boston", "nights:Denver"}
    assert [
        constraint.nights for constraint in trip.constraints if constraint.kind == "nights"
    ] == [3, 1]
    assert "order" not in names(trip_of(stops=stops, any_order=True))


def test_the_first_stops_day_is_the_day_of_leaving_home():
    overnight = fare("out", 1, leg("Chicago", "Boston", 0, at=22, hours=9))
    onward = fare("on", 1, leg("Boston", "Denver", 2), leg("Denver", "Chicago", 4))
    stops = [Stop(place=BOSTON, arrive_on=day(0)), Stop(place=DENVER)]

    trip = trip_of(kind="flight", stops=stops, return_date=day(4))

    assert bought(plan_trip(trip, catalogue(overnight, onward)).plan) == ["out", "on"]


def test_a_city_that_is_only_called_at_gets_no_night():
    same_day = [Stop(place=city, arrive_on=day(0)) for city in (BOSTON, DENVER)]
    hurried = trip_of(stops=[Stop(place=BOSTON), Stop(place=DENVER)], return_date=day(1))

    assert {"nights:Boston", "nights:Denver"} & names(trip_of(stops=same_day)) == {"nights:Denver"}
    assert names(hurried) == {"order"}


def test_a_regions_cities_are_chosen_from_the_catalogue():
    fares = [
        fare(city, price, leg("Chicago", city, 0), leg(city, "Chicago", 2))
        for city, price in (("Austin", 200), ("Dallas", 100), ("Waco", 300))
    ]
    texas = Region(name="Texas", code="TX", country="US")

    trip = trip_of(*fares, kind="flight", destination=None, region=texas, city_count=1)

    assert bought(plan_trip(trip, catalogue(*fares)).plan) == ["Dallas"]


def test_one_way_ends_with_the_stay_or_with_the_flight():
    single = fare("single", 100, leg("Chicago", "Boston", 0, at=22, hours=9))

    with_hotel = trip_of(single, return_date=None, check_out=day(4))
    without = trip_of(single, return_date=None, kind="flight")

    assert (with_hotel.returns, with_hotel.end, with_hotel.stay_dates) == (False, day(4), None)
    assert without.beds is Beds.NONE
    assert bought(plan_trip(without, catalogue(single)).plan) == ["single"]


def test_nights_that_the_traveler_chose_are_kept():
    assert trip_of(check_in=day(1), check_out=day(2)).stay_dates == (day(1), day(2))
    assert trip_of(check_in=day(1), check_out=day(2), stay_follows_flights=True).stay_dates is None


def test_wishes_apply_to_what_the_plan_can_hold():
    wishes = {"room_type": "entire", "house_rules": ["pets"], "nightly_budget": usd(99)}
    wishes |= {"cuisines": ["thai"], "banned_transport": ["driving"]}

    def applied(*items, **fields):
        trip = trip_of(*items, **fields)
        return names(with_leisure_wishes(trip, request(**fields), catalogue(*items)))

    assert names(trip_of(**wishes)) == {"nightly_budget"}
    assert applied(kind="flight", **wishes) == {"ban:driving"}
    assert applied(meal("cafe", 5, "Boston"), **wishes) == {
        "ban:driving",
        "cuisine:thai",
        "house_rule:pets",
        "nightly_budget",
        "room_type",
    }


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("origin", "no origin"),
        ("destination", "no destination"),
        ("depart_date", "no day of departure"),
        ("return_date", "no day on which the last stay ends"),
    ],
)
def test_an_unfinished_request_is_refused(field, cause):
    with pytest.raises(PlanningError, match=cause):
        trip_of(**{field: None})


def test_a_trip_is_not_planned_through_fewer_cities_than_were_asked_for():
    with pytest.raises(PlanningError, match="for 3 cities, and I know of 1"):
        trip_of(city_count=3)
