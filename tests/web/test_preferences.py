"""What a profile prefers is applied to every trip, and what it needs stays secret."""

import json

import pytest

from bookings.privacy.erasure import request_erasure
from tests.privacy.dump import tables_holding
from tests.web.pages import Visitor
from travelagent.accounts.models import User
from travelagent.domain.people import Documents, HotelLoyalty, Need
from travelagent.domain.preferences import Preferences

HILTON = "814125083"


def profile_of(world):
    return User.objects.get(pk=world.people["traveler"].pk)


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
