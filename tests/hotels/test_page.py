"""The hotels on a trip's page: their cards, map, pictures and deadlines."""

import re
from math import hypot

import pytest
from django.core.checks import run_checks
from django.test import Client

from tests.hotels.asking import STAY, hotels_of, save_office, wish_for
from tests.web.pages import Visitor, url_of


def open_page(trip):
    return Visitor(trip.world.people["traveler"]).open(url_of(trip))


def browse(trip, **asked):
    visitor = Visitor(trip.world.people["traveler"])
    url = visitor.open(url_of(trip)).one("form", id="filter-hotel")["action"]
    return visitor.open(url, kind="hotel", rows=100, **asked)


def test_a_hotel_has_one_card_with_its_rooms_and_each_rooms_whole_cost(large_world):
    trip = large_world.ask(STAY)
    page, best = open_page(trip), hotels_of(trip)[0]
    cards = page.all("article", class_="hotel")
    assert len({page.all("h3", within=card)[0].text for card in cards}) == len(cards) == 5
    for text in (best["name"], f"{best['rating']} out of 10", "m from the centre", "Wi-Fi"):
        assert text in cards[0].text
    assert len(page.all("input", within=cards[0], type="radio")) == 3

    room = next(room for room in page.all(class_="room") if "due at the hotel" in room.text)
    charged = float(page.one("input", aria_labelledby=room["id"])["data-amount"])
    total, fee = (
        float(amount.replace(",", "")) for amount in re.findall(r"\$([\d,.]+)", room.text)[:2]
    )
    assert total == pytest.approx(charged + fee)


def test_filters_and_orders_cover_every_hotel_and_need_no_search(large_world):
    trip = large_world.ask(STAY)
    page = browse(trip, sort="rating", **{"0-facilities": ["gym", "pool"], "0-distance": "2"})
    cards = page.all("article", class_="hotel")
    assert 3 < len(cards) < 30
    assert all("Gym" in card.text and "Pool" in card.text for card in cards)
    listed = page.one(id="rows-hotel")
    distances = [text.split()[:2] for text in page.texts(class_="hotel-distance", within=listed)]
    assert all(unit == "m" or float(number) <= 2 for number, unit in distances)
    ratings = [float(text.split()[0]) for text in page.texts(class_="hotel-rating")]
    assert ratings == sorted(ratings, reverse=True)
    assert 3 < len(page.all(class_="map-price") + page.all(class_="map-dot")) <= len(cards)
    assert large_world.calls("hotel.search") == ["hotel.search"]


def test_the_recommended_room_says_how_far_the_office_is(world):
    trip = world.offered(STAY)
    hotel = hotels_of(trip)[0]
    save_office(latitude=hotel["latitude"] + 0.0036, longitude=hotel["longitude"])
    reasons = open_page(wish_for(trip, near="the office")).texts("li")
    assert "400 m from the office" in reasons
    assert any(reason.endswith("a night under the cap") for reason in reasons)


def test_the_map_is_to_scale_and_names_the_place(world):
    trip = wish_for(world.offered(STAY), near="Moscone Center")
    page = open_page(trip)
    assert "Moscone Center" in page.one("figcaption").text
    number, unit = page.texts(class_="map-note")[0].split()
    km_a_pixel = (
        float(number) / (1000 if unit == "m" else 1) / int(page.all(class_="map-ring")[0]["r"])
    )
    hotels = {hotel["name"]: hotel for hotel in hotels_of(trip)}
    assert page.all(class_="map-price")
    for pin in page.all(class_="map-price"):
        x, y = map(int, re.findall(r"-?\d+", pin["transform"]))
        [name] = page.texts("h3", within=page.one(id=pin.ancestors[-1]["href"][1:]))
        assert hypot(x, y) * km_a_pixel == pytest.approx(hotels[name]["distance_km"], rel=0.04)


def test_by_default_the_page_loads_nothing_from_anywhere_else(world):
    page = open_page(world.offered(STAY))
    assert page.all("img")
    assert not re.findall(r"(?:src|href)=\"(?:https?:)?//", page.response.text)
    assert "img-src 'self' data:;" in page.response["Content-Security-Policy"] + ";"


def test_tiles_are_drawn_only_from_the_address_that_a_deployer_set(world, settings):
    trip = world.offered(STAY)
    settings.MAP_TILES_URL, settings.MAP_TILES_CREDIT = "https://t.example/{z}/{x}/{y}.png", "© T"
    page = open_page(trip)
    [middle] = [
        tile
        for tile in page.all("image")
        if all(int(tile[axis]) <= 0 < int(tile[axis]) + int(tile["width"]) - 1 for axis in "xy")
    ]
    zoom, x, y = map(int, re.findall(r"\d+", middle["href"]))
    assert (x >> zoom - 10, y >> zoom - 10) == (163, 395)  # San Francisco's tile at zoom 10.
    assert "© T" in page.one("figcaption").text

    settings.MAP_TILES_URL = "https://{s}.t.example/{z}/{x}/{y}.png"
    assert "bookings.E005" in [problem.id for problem in run_checks()]


def test_a_picture_is_relayed_only_if_a_search_gave_it_and_only_when_signed_in(world):
    address = open_page(world.offered(STAY)).all("img")[0]["src"]
    client = Visitor(world.people["traveler"]).client
    picture = client.get(address)
    assert (picture.status_code, picture["Content-Type"]) == (200, "image/svg+xml")
    assert "sandbox" in picture["Content-Security-Policy"]
    assert "private" in picture["Cache-Control"]
    assert client.get(address.replace("/pictures/", "/pictures/A")).status_code == 404
    assert Client().get(address).status_code == 302


@pytest.mark.parametrize(("city", "zone"), [("San Francisco", "PST"), ("Berlin", "CET")])
def test_a_deadline_is_in_the_hotels_time_from_the_options_to_the_cancellation(world, city, zone):
    trip = world.ask(STAY.replace("San Francisco", city))
    assert f"18:00 {zone}" in open_page(trip).text
    assert "UTC" not in open_page(trip).one(id="options").text
    trip.select(trip.option("hotel", refundable=True), reason="It is near.")
    assert any(term.endswith(f"18:00 {zone}.") for term in trip["quote"]["terms"])
    if trip.confirm()["state"] == "awaiting_approval":
        trip.decide("approve")
    assert f"18:00 {zone}" in open_page(trip).text
    trip.quote_cancellation()
    assert re.search(rf"These terms hold until [^.]* 18:00 {zone}\.", open_page(trip).text)
