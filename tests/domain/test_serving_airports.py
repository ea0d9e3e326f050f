import airportsdata
import pytest

from travelagent.domain.airport_changes import FORMER_CODES, current_code
from travelagent.domain.airports import find_airport
from travelagent.domain.geodata import capitals
from travelagent.domain.places import find_city, find_places, look_up, suggest_places
from travelagent.domain.trips import Place


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Chisinau", "RMO"),
        ("Bishkek", "BSZ"),
        ("Phnom Penh", "KTI"),
        ("Siem Reap", "SAI"),
        ("Ulaanbaatar", "UBN"),
        ("Milos", "MLO"),
        ("Sept-Îles", "YZV"),
        ("Cozumel", "CZM"),
        ("Cardiff", "CWL"),
        ("Trenton", "TTN"),
        ("Basel", "BSL"),
        ("Santorini", "JTR"),
        ("Mallorca", "PMI"),
        ("Malta", "MLA"),
        ("Barbados", "BGI"),
    ],
)
def test_a_places_own_airport_wins_however_small(name, code):
    place = look_up(name).certain
    assert (place.airports, place.description) == ((code,), place.label)


def test_an_island_with_several_airports_is_asked_about():
    assert [place.code for place in find_places("Crete")] == ["HER", "CHQ"]


@pytest.mark.parametrize(
    ("old", "label"),
    [
        ("KIV", "Chisinau (RMO)"),
        ("FRU", "Bishkek (BSZ)"),
        ("Phnom Penh (PNH)", "Phnom Penh (KTI)"),
        ("TXL", "Berlin (BER)"),
        ("sxf", "Berlin (BER)"),
    ],
)
def test_a_former_code_leads_to_the_current_one(old, label):
    assert look_up(old).certain.label == label


def test_former_codes_keep_their_time_zones_for_stored_trips():
    current = airportsdata.load("IATA")
    for code in FORMER_CODES:
        assert find_airport(code).country == current[current_code(code)]["country"], code
    assert (find_airport("KIV").code, find_airport("KIV").time_zone) == ("KIV", "Europe/Chisinau")


def test_a_place_stored_with_a_former_code_and_no_transfers_opens():
    stored = look_up("Phnom Penh").certain.to_json() | {"code": "PNH", "airports": ["PNH"]}
    del stored["transfers"]
    assert Place.model_validate(stored).description == "Phnom Penh (PNH)"


def test_every_capital_has_a_current_airport_at_home_or_is_asked_about():
    current, dissolved = airportsdata.load("IATA"), {"AN", "CS"}
    for country, name in capitals().items():
        if name and country not in dissolved:
            (place,) = find_city(name, country).places
            assert set(place.airports) <= set(current), name
            assert not (place.crosses_border and place.settled), name


def test_a_town_served_from_elsewhere_says_how_far():
    place = look_up("Palo Alto").certain
    assert (place.label, place.description) == ("Palo Alto (SFO)", "Palo Alto, by SFO, 28 km away")
    assert find_places(place.description) == [place]


def test_an_airport_across_a_border_is_left_for_the_traveler_to_choose():
    gyor = look_up("Győr").certain
    assert (gyor.city, gyor.country, gyor.settled) == ("Győr", "HU", False)
    choices = [gyor.at(code) for code in gyor.airports]
    assert [choice.description for choice in choices] == [
        "Győr, by VIE in Austria, 94 km away",
        "Győr, by BTS in Slovakia, 63 km away",
        "Győr, by BUD, 124 km away",
    ]
    assert [look_up(choice.label).certain for choice in choices] == choices
    assert suggest_places("Győr", limit=3) == choices


def test_any_airport_never_means_one_abroad():
    assert look_up("Győr").certain.at_any_airport().airports == ("BUD",)
    assert not look_up("Vaduz").certain.at_any_airport().settled
