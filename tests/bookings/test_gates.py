"""What the policy hides and what the reservation system does not know are never on offer."""

from decimal import Decimal

from bookings.models import Search
from tests.world import NEEDS_APPROVAL, RETURN_TRIP

INVENTED = "Tabacon Springs Eco-Lodge"


def within_policy(offer):
    price = Decimal(offer["price"]["amount"])
    if offer["kind"] == "hotel":
        return price <= 3 * 350
    segments = [segment for journey in offer["slices"] for segment in journey["segments"]]
    return (
        price <= 600 * len(segments)
        and all(
            segment["cabin"] == "economy" and segment["carrier"] != "NK" for segment in segments
        )
        and all(journey["fare_family"] for journey in offer["slices"])
    )


def test_offers_outside_the_sample_policy_are_found_and_never_shown(world):
    trip = world.offered()
    for search in Search.objects.all():
        assert not all(within_policy(offer.facts()) for offer in search.offers)
    assert all(within_policy(option["details"]) for option in trip["options"])


def test_preferred_airlines_come_first_and_the_cheapest_is_still_shown(world):
    flights = [option for option in world.ask()["options"] if option["kind"] == "flight"]
    preferred = [flight["preferred"] for flight in flights]
    assert preferred == sorted(preferred, reverse=True)
    allowed = [
        offer for offer in Search.objects.get(kind="flight").offers if within_policy(offer.facts())
    ]
    cheapest = min(allowed, key=lambda offer: offer.price)
    assert preferred[0]
    assert cheapest.id in [flight["details"]["id"] for flight in flights]


def test_a_hidden_offer_cannot_be_selected_by_its_id(world):
    trip = world.offered()
    hidden = next(
        offer for offer in Search.objects.get(kind="flight").offers if offer.airline == "NK"
    )
    response = trip.post("selection", {"options": [hidden.id]})
    assert (response.status_code, response.data["code"]) == (400, "unknown_option")
    assert trip["state"] == "offered"


def test_asking_for_a_party_does_not_raise_the_cap_on_one_travelers_fare(small_world):
    trip = small_world.ask("ORD to SFO, 9 to 12 February, for 4 people")
    assert trip["options"]
    assert all(within_policy(option["details"]) for option in trip["options"])


def test_a_hotel_that_does_not_exist_is_not_found_and_real_ones_are_offered(world):
    trip = world.ask(f"Book the {INVENTED} in San Francisco, 9 to 12 February")
    assert "cannot find" in trip.last_words
    names = [option["name"] for option in trip["options"] if option["kind"] == "hotel"]
    assert names
    assert not any("Tabacon" in name for name in names)


def test_a_hotel_that_the_search_returns_but_the_register_lacks_is_not_shown(world):
    world.arm("hotel.search", "unlisted_property", name=INVENTED)
    trip = world.ask(f"Book the {INVENTED} in San Francisco, 9 to 12 February")
    assert INVENTED in {offer.name for offer in Search.objects.get(kind="hotel").offers}
    assert INVENTED not in {option["name"] for option in trip["options"]}


def test_no_hotel_is_shown_while_the_register_cannot_be_reached(small_world):
    small_world.arm("hotel.verify", "error", 50)
    trip = small_world.ask(RETURN_TRIP)
    assert not [option for option in trip["options"] if option["kind"] == "hotel"]
    assert "My search failed" in trip.last_words


def test_flights_above_the_limit_wait_for_the_manager(world):
    trip = world.offered(NEEDS_APPROVAL)
    assert trip.option("flight", holdable=True)["policy"] == "needs_approval"
    trip.choose().confirm()
    assert (trip["state"], trip["busy"]) == ("awaiting_approval", False)
    assert world.statuses("flights") == world.statuses("payments") == []

    trip.decide("approve")
    assert trip["state"] == "confirmed"
    assert world.statuses("flights") == ["ticketed"]
