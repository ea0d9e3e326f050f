import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from tests.sandbox.clients import (
    NOW,
    OUT,
    Duffel,
    LiteApi,
    brand_of,
    data,
    policy_of,
    price_of,
)
from travelagent.domain.airports import all_airports
from travelagent.sandbox import Sandbox

DAYS = [NOW.date() + timedelta(days=ahead) for ahead in range(1, 335, 6)]
both_sizes = pytest.mark.parametrize("compact", [False, True])


def segments(offer):
    return [segment for journey in offer["slices"] for segment in journey["segments"]]


def cabin(offer):
    return segments(offer)[0]["passengers"][0]["cabin_class"]


def holdable(offer):
    return not offer["payment_requirements"]["requires_instant_payment"]


def airline(offer):
    return offer["owner"]["iata_code"]


def instant(segment, time, place):
    zone = ZoneInfo(segment[place]["time_zone"])
    return datetime.fromisoformat(segment[time]).replace(tzinfo=zone).astimezone(UTC)


def summary(offers):
    return [
        (price_of(offer), [segment["departing_at"] for segment in segments(offer)])
        for offer in offers
    ]


@both_sizes
def test_chicago_to_san_francisco_has_fares_on_each_side_of_the_policy_on_any_date(compact):
    for seed, day in enumerate(DAYS):
        offers = Duffel(Sandbox(seed=seed, compact=compact)).offers(
            out=day, back=day + timedelta(days=3)
        )
        economy = [offer for offer in offers if cabin(offer) == "economy"]
        usual = [offer for offer in economy if holdable(offer) and 300 <= price_of(offer) <= 500]
        assert len(usual) >= 2
        assert "UA" in map(airline, usual)
        assert "NK" in map(airline, offers)
        assert "business" in map(cabin, offers)
        assert any(price_of(offer) / len(segments(offer)) > 600 for offer in economy)
        assert len(offers) in ([9] if compact else range(20, 31))


@both_sizes
def test_every_holdable_fare_from_new_york_to_london_needs_approval_on_any_date(compact):
    for seed, day in enumerate(DAYS):
        duffel = Duffel(Sandbox(seed=seed, compact=compact))
        offers = list(filter(holdable, duffel.offers("JFK", "LHR", day, day + timedelta(days=4))))
        usual = [offer for offer in offers if 1010 <= price_of(offer) <= 1080]
        assert min(map(price_of, offers)) > 1000
        assert len(usual) >= 2
        assert "BA" in map(airline, usual)
        assert {(cabin(offer), len(segments(offer))) for offer in usual} == {("economy", 2)}


@both_sizes
def test_a_ticket_from_the_us_is_voidable_for_a_day_at_any_hour_of_the_week(compact, clock):
    duffel = Duffel(Sandbox(compact=compact))
    for hours in range(0, 7 * 24, 5):
        clock.move_to(now := NOW + timedelta(hours=hours, minutes=58))
        order = data(duffel.hold(min(filter(holdable, duffel.offers()), key=price_of)))
        assert datetime.fromisoformat(order["void_window_ends_at"]) - now > timedelta(hours=23)


def test_a_ticket_from_elsewhere_is_voidable_until_the_local_day_ends(duffel):
    order = data(duffel.buy(duffel.offer("LHR", "FRA", brand="Economy Standard")))
    assert order["void_window_ends_at"] == "2027-01-13T23:59:59Z"


def test_the_compact_inventory_has_a_fare_for_each_order_of_steps():
    duffel = Duffel(Sandbox(compact=True))
    kinds = []
    for position, offer in enumerate(duffel.offers()):
        if airline(offer) != "NK" and price_of(offer) < 1200:
            order = data(duffel.buy(duffel.offers()[position]))
            refund = offer["conditions"]["refund_before_departure"]["penalty_amount"]
            kinds.append((holdable(offer), bool(order["void_window_ends_at"]), refund == "0.00"))
    assert sorted(kinds) == [
        (False, False, False),
        (False, False, False),
        (True, False, False),
        (True, True, False),
        (True, True, False),
        (True, True, True),
    ]


def test_the_same_search_finds_the_same_flights_under_new_ids(duffel):
    first, second = duffel.offers(), duffel.offers()
    assert summary(first) == summary(second) == summary(Duffel(Sandbox()).offers())
    assert not {offer["id"] for offer in first} & {offer["id"] for offer in second}
    assert summary(first) != summary(Duffel(Sandbox(seed=1)).offers())


def test_flights_between_any_two_airports_connect_and_fly_at_an_airliners_speed(duffel):
    served = sorted(code for code, airport in all_airports().items() if airport.traffic >= 0.03)
    dice = random.Random(0)
    pairs = [("SYD", "LAX"), ("LAX", "AKL"), *(dice.sample(served, 2) for _ in range(40))]
    for origin, destination in pairs:
        offers = duffel.offers(origin, destination, back=OUT + timedelta(days=7))
        assert offers, (origin, destination)
        for offer in offers:
            flights = segments(offer)
            assert flights[0]["departing_at"].startswith(str(OUT))
            assert flights[0]["origin"]["iata_code"] == origin
            for flight in flights:
                aloft = instant(flight, "arriving_at", "destination") - instant(
                    flight, "departing_at", "origin"
                )
                hours = aloft / timedelta(hours=1)
                assert int(flight["distance"]) / 900 < hours < 1 + int(flight["distance"]) / 750
            for before, after in pairwise(flights):
                assert before["destination"] == after["origin"]
                landed = instant(before, "arriving_at", "destination")
                assert instant(after, "departing_at", "origin") - landed >= timedelta(hours=1)


def test_flights_from_new_york_land_in_london_the_next_morning(duffel):
    arrivals = [segments(offer)[0]["arriving_at"] for offer in duffel.offers("JFK", "LHR")]
    morning = OUT + timedelta(days=1)
    assert all(f"{morning}T05" <= arrival <= f"{morning}T12" for arrival in arrivals)


def test_a_same_day_return_leaves_after_the_outbound_flight_lands(duffel):
    offers = duffel.offers("ORD", "LGA", OUT, OUT)
    assert offers
    for out, back in (offer["slices"] for offer in offers):
        assert out["segments"][-1]["arriving_at"] < back["segments"][0]["departing_at"]


def test_a_city_code_searches_its_airports(duffel):
    origins = {segments(offer)[0]["origin"]["iata_code"] for offer in duffel.offers("NYC", "LON")}
    assert origins == {"JFK", "EWR"}


def test_a_search_can_ask_for_a_cabin_or_for_nonstops(duffel):
    assert set(map(cabin, duffel.offers(cabin_class="first"))) == {"first"}
    assert set(map(cabin, duffel.offers(cabin_class="economy"))) == {"economy"}
    assert {len(segments(offer)) for offer in duffel.offers()} == {2, 4}
    assert {len(segments(offer)) for offer in duffel.offers(max_connections=0)} == {2}


def test_one_offer_has_no_brand_name(duffel):
    assert list(map(brand_of, duffel.offers())).count(None) == 1


def test_a_thin_route_rests_on_some_days_and_providence_to_praia_on_all(duffel):
    week = [OUT + timedelta(days=days) for days in range(7)]
    assert sum(bool(duffel.offers("FAR", "BTS", day, None)) for day in week) == 5
    assert not any(duffel.offers("PVD", "RAI", day, None) for day in week)


def test_flights_are_priced_in_the_sandboxs_currency():
    offer = Duffel(Sandbox(currency="JPY")).offer()
    assert (offer["total_currency"], offer["total_amount"].isdigit()) == ("JPY", True)
    with pytest.raises(ValueError, match="not XYZ"):
        Sandbox(currency="XYZ")


@both_sizes
def test_every_city_has_hotels_on_each_side_of_the_cap_on_any_date(compact):
    liteapi = LiteApi(Sandbox(compact=compact))
    codes = random.Random(0).sample(sorted(all_airports()), len(DAYS))
    for code, day in zip(codes, DAYS, strict=True):
        hotels = [
            {
                policy_of(offer)["refundableTag"]: offer["offerRetailRate"]["amount"] / 3
                for offer in reversed(hotel["roomTypes"])
            }
            for hotel in data(liteapi.search(day, place={"iataCode": code}))
        ]
        assert len(hotels) in ([3] if compact else range(8, 13))
        assert sum(hotel["NRFN"] < hotel["RFN"] < 310 for hotel in hotels) >= 2
        assert any(hotel["NRFN"] > 350 for hotel in hotels)


@pytest.mark.parametrize("city", ["AKL", "LHR", "HNL"])
def test_a_flexible_rate_for_tomorrow_is_free_to_cancel_for_hours(liteapi, clock, city):
    for hours in range(0, 24, 3):
        clock.move_to(now := NOW + timedelta(hours=hours))
        tomorrow = now.astimezone(ZoneInfo("America/Chicago")).date() + timedelta(days=1)
        deadlines = [
            datetime.fromisoformat(step["cancelTime"]).replace(tzinfo=UTC)
            for hotel in data(liteapi.search(tomorrow, place={"iataCode": city}))
            for offer in hotel["roomTypes"]
            for step in policy_of(offer)["cancelPolicyInfos"]
        ]
        assert min(deadlines) - now >= timedelta(hours=5)


def test_a_city_has_the_same_hotels_however_it_is_asked_for(liteapi):
    hotels = liteapi.search().json()["hotels"]
    by_name = {"cityName": "san francisco", "countryCode": "US"}
    by_id = {"hotelIds": [hotel["id"] for hotel in hotels], "includeHotelData": True}
    assert {hotel["city_name"] for hotel in hotels} == {"San Francisco"}
    assert len({hotel["name"] for hotel in hotels}) == len(hotels)
    for place in (by_name, by_id):
        assert LiteApi(Sandbox()).search(place=place).json()["hotels"] == hotels


def test_rooms_are_priced_in_the_currency_asked_for(liteapi):
    price = liteapi.offer(currency="JPY")["offerRetailRate"]
    assert (price["currency"], price["amount"] % 1) == ("JPY", 0)
