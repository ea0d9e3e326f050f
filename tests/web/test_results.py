"""The shopping page, among hundreds of offers."""

import re
from datetime import date, time, timedelta
from decimal import Decimal

import pytest

from audit.models import Event
from bookings.templatetags.flights import journey_notes
from policy.engine import Outcome
from policy.engine.rules import BudgetRule, Product
from tests.bookings.test_flight_wishes import HOME, OUT, leaves, price, segments, wish
from tests.conversation.talk import add_rules
from tests.policy.builders import leg
from tests.web.pages import Page, Visitor, link, picks, url_of
from tests.world import FLIGHT_ONLY, open_world
from travelagent.domain.money import Money
from travelagent.domain.offers import StopOnTheWay
from travelagent.domain.trips import Appointment


@pytest.fixture
def busy(db):
    with open_world(size="real") as opened:
        yield opened


def browse(visitor, trip, **query):
    """As htmx does for a filter."""
    headers = {"HX-Request": "true", "HX-Target": "rows-flight"}
    url = f"{url_of(trip)}results/"
    return Page(visitor.client.get(url, {"kind": "flight", "rows": 99, **query}, headers=headers))


def departures(page):
    return [re.search(r"\d\d:\d\d", row)[0] for row in page.texts(class_="flight-row")]


def way(option, direction):
    """Partners sell one aircraft under their own numbers."""
    return tuple(
        (part["operating_carrier"] or part["carrier"], part["departs_at"], part["destination"])
        for part in segments(option, direction)
    )


def landings(option):
    return sum(1 + len(part.get("stops_on_the_way", ())) for part in segments(option, OUT))


def test_the_recommended_trip_gives_true_reasons_and_is_one_tap_from_its_quote(world, traveler):
    trip = world.offered()
    meeting = Appointment(first_day=date(2027, 2, 9), starts_at=time(23, 59), minutes_before=0)
    wish(trip, appointment=meeting)
    flight, room = (trip.all_options(kind)[0] for kind in ("flight", "hotel"))
    lands = time.fromisoformat(segments(flight, OUT)[-1]["arrives_at"][11:16])
    fees = sum(Decimal(fee["amount"]) for fee in room["details"]["due_at_hotel"])

    page = traveler.open(url_of(trip))

    assert page.texts("h2")[0] == "Recommended trip"
    reasons = " ".join(page.texts(class_="reasons"))
    assert f"Lands {23 - lands.hour}h {59 - lands.minute:02}m before your meeting" in reasons
    assert f"{Money.of(1000 - price(flight), 'USD').brief} under the cap" in reasons
    assert f"{Money.of(350 - (price(room) + fees) / 3, 'USD').brief} a night under" in reasons
    assert "be held" not in page.text

    traveler.press("Review this trip")
    assert Decimal(trip["quote"]["total"]["amount"]) == price(flight) + price(room)
    assert str(trip.row.quote.total) in page.one(class_="trip-total").text


def recommended(trip):
    url = f"/api/v1/bookings/{trip.id}/recommendation/"
    return trip.world.client().get(url).json()["trip"]


@pytest.mark.long
def test_the_api_has_the_pages_recommendation_until_it_is_quoted(world, traveler):
    trip = world.offered()
    on_the_page = " ".join(traveler.open(url_of(trip)).texts(class_="reasons"))

    best = recommended(trip)

    reasons = [reason for part in best["parts"] for reason in part["reasons"]]
    assert "under_cap" in {reason["code"] for reason in reasons}
    assert all(reason["text"].lower() in on_the_page.lower() for reason in reasons)
    assert [part["option"]["id"] for part in best["parts"]] == best["options"]
    assert trip.do("selection", {"options": best["options"]})["quote"]["total"] == best["total"]
    assert recommended(trip) is None
    assert recommended(world.ask("Hello")) is None


@pytest.mark.long
def test_cheaper_recommends_the_cheapest_until_its_chip_is_removed(busy):
    trip, traveler = busy.offered(), Visitor(busy.people["traveler"])
    kinds = "flight", "hotel"
    best = [price(part["option"]) for part in recommended(trip)["parts"]]
    lowest = [min(map(price, trip.all_options(kind))) for kind in kinds]
    assert all(low < usual for low, usual in zip(lowest, best, strict=True))

    assert "I have put the cheapest first" in trip.say("cheaper").last_words
    assert [price(part["option"]) for part in recommended(trip)["parts"]] == lowest
    chips = traveler.open(url_of(trip)).texts(class_="wish")
    assert chips == ["Flight: cheapest first", "Hotel: cheapest first"]

    page = traveler.press("Remove: Hotel: cheapest first")
    assert page.texts(class_="wish") == ["Flight: cheapest first"]
    assert [price(part["option"]) for part in recommended(trip)["parts"]] == [lowest[0], best[1]]
    assert len(busy.calls("flight.search", "hotel.search")) == 2


@pytest.mark.long
def test_cheaper_outlasts_a_further_wish_and_not_going_back(world, traveler):
    trip = world.offered().say("a cheaper hotel").say("nonstop only")
    assert traveler.open(url_of(trip)).texts(class_="wish") == ["Nonstop", "Hotel: cheapest first"]
    rooms = trip.all_options("hotel")
    assert price(rooms[0]) == min(map(price, rooms))

    trip.say("go back").say("on United")
    assert traveler.open(url_of(trip)).texts(class_="wish") == ["United Airlines", "Nonstop"]


def test_a_recommendation_that_needs_a_reason_asks_for_it_in_place(world, traveler):
    limit = Money.of(100, "USD")
    add_rules(BudgetRule(product=Product.BOTH, limit=limit, action=Outcome.NEEDS_REASON))
    trip = world.ask()
    assert "Needs a reason" in traveler.open(url_of(trip)).one(class_="recommended").text

    page = traveler.press("Review this trip")
    assert page.one("textarea", name="reason", within=page.one(class_="recommended"))
    traveler.press("Review the quote", reason="The client moved the meeting.")

    assert trip["state"] == "quoted"


@pytest.mark.long
def test_the_way_out_and_the_way_home_are_chosen_apart(busy):
    trip, traveler = busy.offered(FLIGHT_ONLY), Visitor(busy.people["traveler"])
    listed = trip.all_options("flight")

    page = traveler.open(f"{url_of(trip)}results/", kind="flight", rows=99)
    rows = page.all(class_="flight-row")
    assert len(rows) == len({way(option, OUT) for option in listed}) >= 8
    assert departures(page)[:2] == [leaves(option) for option in trip["options"][:2]]
    fares = page.all("a", within=rows[1])
    assert len(fares) > 1
    assert all(re.search("bag.*(change|Change).*efund.*eat choice", fare.text) for fare in fares)

    page = traveler.open(fares[-1]["href"] + "&rows=99")
    assert "Way home" in page.one(aria_current="step").text
    radios = {radio["value"] for radio in page.all("input", name="flight")}
    combinations = [option for option in listed if option["id"] in radios]
    assert len({way(option, OUT) for option in combinations}) == 1
    assert len({way(option, HOME) for option in combinations}) == len(radios) > 1
    assert leaves(combinations[0]) in rows[1].text

    traveler.press("Review the quote", flight=combinations[-1]["id"])
    assert trip["quote"]["total"] == combinations[-1]["price"]


@pytest.mark.long
def test_sorting_and_filtering_cover_all_results_and_leave_no_trace(busy):
    trip, traveler = busy.offered(FLIGHT_ONLY), Visitor(busy.people["traveler"])
    listed, events = trip.all_options("flight"), Event.objects.count()

    def expected(fits):
        return sorted(
            {way(option, OUT): leaves(option) for option in filter(fits, listed)}.values()
        )

    def shown(**filters):
        named = {f"0-{name}": value for name, value in filters.items()}
        return departures(browse(traveler, trip, sort="departs", **named))

    assert shown() == expected(bool)
    assert departures(browse(traveler, trip, sort="latest")) == expected(bool)[::-1]
    assert shown(stops=1) == expected(lambda option: landings(option) == 2) != shown()
    assert shown(departs=[6, 9]) == expected(lambda option: "06" <= leaves(option) < "12")
    assert shown(airline="AA", fare=["refundable", "bag"]) == expected(
        lambda option: (
            option["details"]["airline"] == "AA"
            and option["refundable"]
            and option["details"]["checked_bags"]
        )
    )
    nothing = browse(traveler, trip, **{"0-via": "XXX"})
    assert "Nothing passes" in nothing.text
    assert departures(traveler.open(link(nothing, "Clear the filters")))
    assert (len(busy.calls("flight.search")), Event.objects.count()) == (1, events)


def test_a_ticked_option_that_a_filter_hides_stays_ticked(world, traveler):
    trip = world.offered("Flight from ORD to SFO on 9 February")
    last = trip.all_options("flight")[-1]["id"]

    page = browse(traveler, trip, flight=last, **{"0-airline": "XX"})

    assert page.one("input", checked="")["value"] == last


def test_nonsense_in_the_address_shows_the_first_rows(world, traveler):
    trip = world.offered(FLIGHT_ONLY)
    first = departures(traveler.open(url_of(trip)))

    assert departures(browse(traveler, trip, sort="<b>", rows="²", given="x")) == first
    assert browse(traveler, trip, kind="ship").status == 204


@pytest.mark.long
def test_results_asked_for_from_a_quote_are_in_view(world, traveler):
    trip = world.quoted()

    def is_open():
        page = traveler.open(url_of(trip))
        return "open" in page.all("details", within=page.one(id="options"))[0].attrs

    assert not is_open()
    trip.say("a cheaper flight").say("go back")
    assert is_open()
    traveler.press("Review the quote", **picks(trip))
    assert not is_open()


def test_a_change_of_the_way_home_lists_only_ways_home(world, traveler):
    trip = world.booked()
    trip.do("change", {"reservation": trip.part("flight")["id"], "return_date": "2027-02-13"})

    page = traveler.open(url_of(trip), kind="flight", rows=99)

    assert "Way home Sat 13 Feb" in page.one(class_="legs").text
    assert len(page.all("input", name="flight")) == len(trip.all_options("flight"))


def test_a_journey_tells_of_its_waits_its_stops_and_who_flies_it():
    journey = leg(hours=(2, 1, 2), leaves="2026-02-09T20:00Z")
    first, second = journey.segments
    first = first.replace(stops_on_the_way=(StopOnTheWay(airport="OMA"),), operating_carrier="AS")

    def notes(hours):
        departs = first.arrives_at + timedelta(hours=hours)
        onward = second.replace(origin=first.destination, departs_at=departs)
        return [note.text for note in journey_notes(journey.replace(segments=(first, onward)))]

    assert notes(1) == [
        f"1h 00m layover at {first.destination}",
        f"{first.flight} stops at OMA on the way",
        f"{first.flight} is operated by Alaska Airlines",
    ]
    assert notes(9)[0] == f"Overnight wait of 9h 00m at {first.destination}"
