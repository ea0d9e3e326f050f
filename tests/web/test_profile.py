"""A person's details, and the name on their tickets."""

import pytest

from bookings.providers import gateway
from travelagent.domain.names import NameLimits


@pytest.fixture
def person(world):
    return world.people["traveler"]


def save(traveler, person, **entered):
    traveler.open("/profile/")
    page = traveler.press("Save", **entered)
    person.refresh_from_db()
    return page


def test_a_profile_is_saved_as_people_write_it(person, traveler):
    traveler.open("/profile/", next="https://elsewhere.example/")
    traveler.press("Save", phone="+44 20 7946-0958", home_airport="London (LHR)", locale="en-GB")

    person.refresh_from_db()
    assert (person.phone, person.home_airport, person.locale) == ("+442079460958", "LHR", "en-GB")
    assert traveler.path == "/profile/"


def test_saving_leads_on_to_where_they_were_heading_even_after_a_mistake(traveler):
    traveler.open("/profile/", next="/approvals/")
    assert traveler.press("Save", phone="555").status == 400

    traveler.press("Save", phone="+13125550111")
    assert traveler.path == "/approvals/"


@pytest.mark.long
def test_a_bad_profile_is_explained_and_none_of_it_saved(person, traveler):
    for entered, complaint in [
        ({"phone": "555 0100"}, "international form"),
        ({"born_on": "2030-01-01"}, "in the past"),
        ({"home_airport": "London"}, "Name one airport"),
        ({"time_zone": "Mars/Olympus"}, "valid choice"),
        ({"first_name": "-", "last_name": ""}, "A name is required"),
        ({"ticket_last_name": "כהן"}, "in Latin letters"),
    ]:
        page = save(traveler, person, **{"first_name": "Changed"} | entered)

        assert complaint in page.one(class_="errorlist").text
        assert person.first_name == "Demo"
        assert "Demo Traveler" in page.one(class_="account").text


def test_the_ticket_name_is_shown_beside_the_name_as_its_owner_spells_it(person, traveler):
    for first_name, last_name, ticketed in [
        ("Søren", "Bjørnstad", "BJOERNSTAD/SOEREN"),
        ("Maeve", "O’Dwyer-Lane", "ODWYERLANE/MAEVE"),
        ("Wulandari", "", "WULANDARI/FNU"),
    ]:
        page = save(traveler, person, first_name=first_name, last_name=last_name)

        passenger = person.as_passenger()
        assert page.one(class_="ticket-name").text == ticketed
        assert f"{passenger.family_name}/{passenger.given_name}" == ticketed
        assert page.one("input", name="first_name")["value"] == first_name
        assert person.missing_details == []


def test_a_correction_replaces_its_part_until_it_is_emptied(person, traveler):
    save(traveler, person, first_name="Wulandari", last_name="", ticket_last_name="lnu")
    assert str(person.ticket_name) == "LNU/WULANDARI"

    save(traveler, person, ticket_last_name="")
    assert str(person.ticket_name) == "WULANDARI/FNU"


def test_a_new_legal_name_under_an_old_correction_is_pointed_out(person, traveler):
    warning = "its spelling on tickets did not"

    assert warning not in save(traveler, person, last_name="Müller", ticket_last_name="Muller").text
    assert warning in save(traveler, person, last_name="Married").text


def test_a_name_in_another_script_needs_the_passports_spelling(person, traveler):
    person.last_name = "כהן"
    person.save()
    assert person.missing_details == ["name in the passport’s Latin letters"]
    assert "Enter the passport’s spelling" in traveler.open("/profile/").text

    assert "in Latin letters" in traveler.press("Save").one(class_="errorlist").text

    save(traveler, person, ticket_last_name="Cohen")
    assert (person.last_name, str(person.ticket_name)) == ("כהן", "COHEN/DEMO")
    assert person.missing_details == []


@pytest.mark.long
def test_a_name_that_a_supplier_cannot_take_is_saved_whole_with_a_warning(person, traveler):
    duffel = gateway.supplier("duffel")
    duffel.capabilities = duffel.capabilities.replace(names=NameLimits(shortest_family=2))

    page = save(traveler, person, first_name="Minji", last_name="O")
    assert str(person.ticket_name) == "O/MINJI"
    assert "Duffel cannot book O/MINJI" in page.one(class_="warning").text
    assert "at least 2 letters" in page.one(class_="warning").text

    traveler.open("/profile/", next="/")
    assert "Duffel cannot book O/MINJI" in traveler.press("Save").text
    assert not save(traveler, person, ticket_last_name="Oh").all(class_="warning")
