"""What a profile prefers is applied to every trip, and what it needs stays secret."""

import json

import pytest

from bookings.privacy.erasure import request_erasure
from bookings.shopping import results, shortlist
from tests.privacy.dump import tables_holding
from tests.web.pages import Visitor, url_of
from tests.world import FLIGHT_ONLY, open_world
from travelagent.accounts.models import User
from travelagent.domain.people import Documents, HotelLoyalty, Need
from travelagent.domain.preferences import Preferences

HILTON = "814125083"


def profile_of(world):
    return User.objects.get(pk=world.people["traveler"].pk)


@pytest.mark.long
def test_preferences_are_saved_and_survive_another_save(world, traveler):
    traveler.open("/profile/")
    page = traveler.press(
        "Save",
        preferred_seat="aisle",
        usual_checked_bags="1",
        preferred_airlines="united, lh",
        hotel_programmes=["hilton"],
    )
    assert page.one("input", name="preferred_airlines")["value"] == "United Airlines, Lufthansa"

    traveler.press("Save", phone="+13125550111")
    assert profile_of(world).preferences == Preferences(
        seat="aisle", checked_bags=1, airlines=("UA", "LH"), hotel_programmes=("hilton",)
    )


def test_a_page_opened_earlier_does_not_undo_newer_preferences(world, traveler):
    other_tab = Visitor(world.people["traveler"])
    other_tab.open("/profile/")
    traveler.open("/profile/")
    traveler.press("Save", preferred_airlines="Delta", hotel_programmes=["hyatt", "ihg"])

    other_tab.press("Save", preferred_seat="window")
    assert profile_of(world).preferences == Preferences(
        seat="window", airlines=("DL",), hotel_programmes=("hyatt", "ihg")
    )


@pytest.mark.parametrize(
    ("entered", "error"),
    [
        ({"preferred_airlines": "United, Flyaway"}, "No airline is called “Flyaway”"),
        ({"preferred_airlines": "UA, AA, DL, LH, BA, AF"}, "Name up to 5 airlines"),
        ({"usual_checked_bags": "4"}, "less than or equal to 3"),
        ({"hotel_number": HILTON}, "Choose the programme that gave the number"),
    ],
)
def test_a_bad_preference_is_named_and_nothing_is_saved(world, traveler, entered, error):
    traveler.open("/profile/")
    assert error in traveler.press("Save", preferred_seat="aisle", **entered).text
    assert profile_of(world).preferences == Preferences()


@pytest.mark.long
def test_needs_and_hotel_numbers_are_encrypted_hidden_and_erased(world, traveler):
    traveler.open("/profile/")
    page = traveler.press("Save", needs=["WCHC"], hotel_programme="hilton", hotel_number=HILTON)
    assert page.texts(class_="masked") == ["••••083", "••••"]
    assert not [box for box in page.all("input", name="needs") if "checked" in box.attrs]

    traveler.press("Save", phone="+13125550111")
    assert profile_of(world).documents == Documents(
        hotel_loyalty=(HotelLoyalty(programme="hilton", number=HILTON),),
        needs=(Need.WHEELCHAIR_TO_THE_SEAT,),
    )
    download = traveler.client.get("/profile/data/").content.decode()
    assert json.loads(download)["has_accessibility_needs"] is True
    for secret in ("WCHC", HILTON):
        assert secret not in download
        assert not tables_holding(secret)

    traveler.press("Save", remove=["accessibility"], preferred_seat="aisle")
    assert profile_of(world).documents.needs == ()
    request_erasure(profile_of(world), by=None)
    assert (profile_of(world).documents, profile_of(world).preferred_seat) == (Documents(), "")


def prefer(world, **preferences):
    User.objects.filter(pk=world.people["traveler"].pk).update(**preferences)


def vendors(trip, kind):
    return [option.offer.vendor for option in trip.row.shown_options() if option.offer.kind == kind]


def test_a_preferred_airline_is_shown_hides_no_other_and_gives_way_to_the_request(db):
    with open_world() as world:
        assert "Delta Air Lines" not in vendors(world.ask(FLIGHT_ONLY, role="colleague"), "flight")
        prefer(world, preferred_airlines=["DL"], preferred_seat="aisle")
        traveler = Visitor(world.people["traveler"])

        trip = world.ask(FLIGHT_ONLY)

        # The company prefers United, which still comes first.
        assert vendors(trip, "flight")[0] == "United Airlines"
        assert "Delta Air Lines" in vendors(trip, "flight")
        page = traveler.open(url_of(trip))
        assert page.one(class_="from-profile").text.startswith("Aisle, from your profile")
        assert "Delta Air Lines, from your profile" in page.one(id="options").text

        assert set(vendors(trip.say("On Southwest"), "flight")) == {"Southwest Airlines"}
        assert "Delta Air Lines, from your profile" not in traveler.open(url_of(trip)).text


def test_a_preferred_programmes_hotels_rise_and_hide_no_other(db):
    def places_of_hyatts(role):
        trip = world.ask("Hotel in San Francisco, 9 to 12 February", role=role)
        options = results.on_offer(trip.row)["hotel"].options
        return [at for at, option in enumerate(options) if option.offer.chain == "Hyatt"]

    with open_world(size="real") as world:
        prefer(world, hotel_programmes=["hyatt"])
        usual, preferred = places_of_hyatts("colleague"), places_of_hyatts("traveler")

    assert len(preferred) == len(usual)
    assert preferred[0] < shortlist.SIZE
    assert sum(preferred) < sum(usual)
