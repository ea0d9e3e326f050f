"""The adapters read what a supplier says of a hotel, and fetch only its own pictures."""

import json

import httpx
import pytest

from tests.reference import reference_file
from tests.suppliers.payloads import liteapi_error, rate, rates
from tests.suppliers.sabre_office import Office
from tests.suppliers.scripted import Script, done, hotel_query, liteapi
from travelagent.domain.landmarks import Landmark
from travelagent.suppliers.liteapi import LiteApi
from travelagent.suppliers.pictures import MAX_BYTES, Picture
from travelagent.suppliers.sabre import SabreHotels

PHOTO = "https://static.cupid.travel/hotels/1.jpg"
REGISTER = {"data": [{"id": "lp1", "name": "Courtyard", "chain": "Marriott", "facilityIds": [7]}]}


def described(**fields):
    reply = rates(rate())
    reply["hotels"][0] |= fields
    [offer] = done(liteapi(Script(reply)).search(hotel_query()))
    return offer.latitude, offer.longitude, offer.rating, offer.review_count, offer.picture


def photo(content=b"photo", media_type="image/jpeg"):
    return httpx.Response(200, content=content, headers={"Content-Type": media_type})


def fetch(address, script):
    return LiteApi(key="secret", timeout=5, transport=script).pictures.fetch(address)


def test_liteapi_gives_a_hotels_position_rating_and_picture():
    found = described(
        latitude=37.7, longitude=-122.4, rating=8.5, review_count=12, main_photo=PHOTO
    )
    assert found == (37.7, -122.4, 8.5, 12, PHOTO)


def test_a_description_that_makes_no_sense_is_left_out_and_the_rate_is_kept():
    found = described(latitude=91, longitude="west", rating=0, review_count=-1, thumbnail="1.jpg")
    assert found == (None,) * 5


@pytest.mark.parametrize(
    ("name", "facilities"),
    [
        ("Fitness facilities (surcharge)", ("gym",)),
        ("Garage", ("parking",)),
        ("Free WiFi", ("wifi",)),
        ("Indoor pool", ("pool",)),
        ("Airport shuttle (surcharge)", ("airport_shuttle",)),
        ("Billiards or pool table", ()),
        ("Bicycle parking", ()),
        ("No parking available", ()),
    ],
)
def test_liteapis_facilities_are_known_by_name_and_the_names_are_read_once(name, facilities):
    adapter = liteapi(Script(REGISTER, {"data": [{"facility_id": 7, "facility": name}]}, REGISTER))
    for _ in range(2):
        [hotel] = done(adapter.verify(["lp1"]))
        assert (hotel.chain, hotel.facilities) == ("Marriott", facilities)


def test_a_hotel_is_verified_even_if_the_names_of_facilities_cannot_be_read():
    [hotel] = done(liteapi(Script(REGISTER, liteapi_error(5000, 500))).verify(["lp1"]))
    assert (hotel.name, hotel.facilities) == ("Courtyard", ())


def test_a_search_near_a_place_is_centred_on_it_and_narrower():
    script = Script({"data": []})
    near = Landmark(name="Moscone Center", latitude=37.784, longitude=-122.401)
    done(liteapi(script).search(hotel_query(near=near)))
    asked = script.body(0)
    assert (asked["latitude"], asked["longitude"], asked["radius"]) == (37.784, -122.401, 6000)


def test_sabres_recorded_hotel_gives_its_position_facilities_and_picture(sandbox):
    path = reference_file("suppliers/sabre/hotel-avail-2020-response.json")
    reply = json.loads(path.read_text())
    plan = {
        "RateKey": "key",
        "RateInfo": {
            "AmountAfterTax": "600.00",
            "CurrencyCode": "USD",
            "Guarantee": {
                "GuaranteeType": "GUAR",
                "GuaranteesAccepted": {"GuaranteeAccepted": [{"GuaranteeTypeCode": 18}]},
            },
        },
    }
    hotel = reply["GetHotelAvailRS"]["HotelAvailInfos"]["HotelAvailInfo"][0]
    hotel["HotelRateInfo"] = {"Rooms": {"Room": [{"RatePlans": {"RatePlan": [plan]}}]}}
    office = Office(sandbox, SabreHotels)
    office.instead["hotelavail"] = reply
    [offer] = office.rooms()
    assert (offer.latitude, offer.longitude) == (32.897506, -97.043246)
    assert offer.facilities == ("parking", "wifi")
    assert offer.picture.endswith("/gadxgnjkq0pft4qwcgdl.jpg")


def test_a_picture_is_fetched_over_https_and_without_the_key():
    script = Script(photo())
    picture = fetch("http://me:word@static.cupid.travel:8080/hotels/1.jpg", script)
    assert picture == Picture(b"photo", "image/jpeg")
    [request] = script.requests
    assert request.url == PHOTO
    assert not {"x-api-key", "authorization"} & set(request.headers)


@pytest.mark.parametrize(
    "address",
    [
        "https://pictures.example/1.jpg",
        "https://static.cupid.travel.example/1.jpg",
        "https://static.cupid.travel@pictures.example/1.jpg",
        "/1.jpg",
    ],
)
def test_no_host_but_the_suppliers_is_asked_for_a_picture(address):
    script = Script(photo())
    assert (fetch(address, script), script.requests) == (None, [])


@pytest.mark.parametrize(
    "reply",
    [
        lambda: httpx.Response(302, headers={"Location": "https://pictures.example/1.jpg"}),
        lambda: photo(media_type="text/html"),
        lambda: photo(media_type="image/svg+xml"),
        lambda: photo(content=bytes(MAX_BYTES + 1)),
        lambda: httpx.ReadTimeout("slow"),
    ],
)
def test_only_a_prompt_photograph_of_limited_size_is_taken(reply):
    assert fetch(PHOTO, Script(reply())) is None
