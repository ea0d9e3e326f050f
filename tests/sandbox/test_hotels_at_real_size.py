"""A large city's hotels, their pictures, and the place look-up."""

import pytest

from bookings.providers.registry import connect
from tests.suppliers.scripted import done, hotel_query
from travelagent.domain.trips import Facility
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.sandbox.sizes import Size


def adapter_of(size, path=None):
    return connect(
        "liteapi", "http://127.0.0.1", transport=LoopbackTransport(Sandbox(path, size=size))
    )


def test_a_large_city_has_a_hundred_hotels_each_described_and_drawn():
    adapter = adapter_of(Size.REAL)
    offers = done(adapter.search(hotel_query()))
    hotels = done(adapter.verify([offer.property_id for offer in offers]))
    assert (len(offers), len({hotel.name for hotel in hotels})) == (300, 100)
    assert {None, "Marriott", "Hilton", "Hyatt", "IHG"} < {hotel.chain for hotel in hotels}
    assert {facility for hotel in hotels for facility in hotel.facilities} == set(Facility)
    assert any(offer.due_at_hotel for offer in offers)
    centre = hotel_query().centre
    assert all(centre.kilometres_to(offer.latitude, offer.longitude) < 7 for offer in offers)
    assert all(offer.rating and offer.review_count for offer in offers)
    assert len({adapter.pictures.fetch(offer.picture) for offer in offers[::60]} - {None}) == 5


def test_offers_of_a_small_inventory_stay_valid_when_it_grows(tmp_path):
    path = tmp_path / "sandbox.sqlite3"
    offers = done(adapter_of(Size.SMALL, path).search(hotel_query()))
    grown = adapter_of(Size.REAL, path)
    priced = [done(grown.price(offer)).replace(payload={}) for offer in offers]
    assert priced == offers


@pytest.mark.parametrize(
    ("text", "latitude", "longitude"),
    [
        ("500 Howard St, Suite 3, San Francisco, US", 37.775, -122.419),
        ("Messe, Berlin, DE", 52.524, 13.411),
        ("1 Main St, Portland, Maine, US", 43.657, -70.259),
    ],
)
def test_any_address_or_venue_is_a_point_in_its_city(text, latitude, longitude):
    place = done(adapter_of(Size.SMALL).find_place(text))
    assert place.name == text.partition(",")[0]
    assert place.kilometres_to(latitude, longitude) < 2
