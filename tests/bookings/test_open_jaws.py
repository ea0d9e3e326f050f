"""Out to one city, and home from another."""

from datetime import date, datetime

import pytest
from icalendar import Calendar

from bookings.core import nights
from policy.engine import Outcome, Reach, Scope
from policy.engine.rules import FareCapRule, HotelCapRule
from tests.bookings.test_flight_wishes import wish
from tests.conversation.talk import add_rules, options, quoted
from tests.web.pages import Visitor, url_of
from tests.world import FLIGHT_ONLY, open_world
from travelagent.domain.money import Money
from travelagent.domain.places import place_of_airport

LOS_ANGELES = place_of_airport("LAX")


def ends(offer):
    return [(journey.first.origin, journey.last.destination) for journey in offer.slices]


@pytest.mark.parametrize("supplier", ["duffel", "sabre", "amadeus", "travelport"])
def test_every_supplier_tickets_an_open_jaw(db, supplier):
    with open_world(compact=True, FLIGHT_SUPPLIERS=[supplier]) as world:
        trip = wish(world.ask(FLIGHT_ONLY), return_from=LOS_ANGELES).choose().confirm()
        assert (trip["state"], world.statuses("flights")) == ("confirmed", ["ticketed"])
        assert ends(trip.row.trip_parts()[0].offer) == [("ORD", "SFO"), ("LAX", "ORD")]


@pytest.mark.long
def test_the_quote_the_page_and_the_calendar_all_have_the_second_city(small_world):
    trip = wish(small_world.offered(), return_from=LOS_ANGELES).choose()
    room, terms = quoted(trip, "hotel"), " ".join(trip.row.quote.terms)
    assert (room.city, room.check_in.day, room.check_out.day) == ("San Francisco", 9, 12)
    assert "You land at SFO and fly home from LAX, 543 km away." in terms
    assert "Your last night is in San Francisco, and the flight home leaves LAX at" in terms

    assert trip.confirm()["state"] == "confirmed"
    traveler = Visitor(small_world.people["traveler"])
    assert "Chicago to San Francisco, home from Los Angeles" in traveler.open(url_of(trip)).text
    calendar = Calendar.from_ical(traveler.client.get(f"{url_of(trip)}trip.ics").content)
    *_, home = (event for event in calendar.events if isinstance(event.start, datetime))
    assert "LAX to ORD" in home["summary"]

    trip.quote_change("flight", return_date="2027-02-13").confirm()
    [ticket] = (part.offer for part in trip.row.trip_parts() if part.kind == "flight")
    assert (ends(ticket)[1], ticket.departures[1].day) == (("LAX", "ORD"), 13)


def test_a_stay_may_end_before_the_flight_home_from_the_other_city(small_world):
    own_nights = {"check_out": date(2027, 2, 11), "stay_follows_flights": False}
    trip = wish(small_world.offered(), return_from=LOS_ANGELES, **own_nights).choose()
    assert quoted(trip, "hotel").check_out == date(2027, 2, 11)
    assert not nights.misfits([line.offer for line in trip.row.quote.lines])
    assert "Your last night" not in " ".join(trip.row.quote.terms)


def test_a_budget_applies_to_an_open_jaw(small_world):
    trip = small_world.offered(FLIGHT_ONLY)
    wish(trip, return_from=LOS_ANGELES, budget=Money.of(450, "USD"))
    prices = [option.offer.price.amount for option in trip.row.shown_options()]
    assert 0 < max(prices) <= 450


def test_a_way_home_from_abroad_makes_the_flights_international_and_not_the_hotel(small_world):
    abroad = {
        "scope": Scope(reach=Reach.INTERNATIONAL),
        "limit": Money.of(1, "USD"),
        "action": Outcome.NEEDS_APPROVAL,
    }
    add_rules(FareCapRule(**abroad), HotelCapRule(**abroad))
    trip = wish(small_world.ask(), return_from=place_of_airport("YVR"))
    assert {option["policy"] for option in options(trip, "flight")} == {"needs_approval"}
    assert {option["policy"] for option in options(trip, "hotel")} == {"allowed"}
