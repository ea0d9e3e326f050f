import pytest

from travelagent.domain.airlines import airline_country, airline_name, find_airline
from travelagent.domain.airports import all_airports
from travelagent.domain.gazetteer import gazetteer
from travelagent.domain.places import (
    UnknownAirportError,
    find_places,
    look_up,
    place_of_airport,
    suggest_places,
)


def labels(places):
    return [place.label for place in places]


@pytest.mark.parametrize(
    ("text", "country", "airports"),
    [
        ("Chicago", "US", ("ORD", "MDW")),
        ("San Francisco", "US", ("SFO",)),
        ("London", "GB", ("LHR", "LGW", "LTN", "LCY", "STN")),
        ("London, Ontario", "CA", ("YXU",)),
        ("NYC", "US", ("JFK", "EWR", "LGA")),
        ("jfk", "US", ("JFK",)),
        ("O’Hare", "US", ("ORD",)),
        ("Bombay", "IN", ("BOM",)),
        ("zurich", "CH", ("ZRH",)),
        ("saint louis", "US", ("STL",)),
        ("los angels", "US", ("LAX",)),
        ("Anaheim", "US", ("SNA",)),
        ("Reykjavik", "IS", ("KEF",)),
        ("Singapore", "SG", ("SIN",)),
    ],
)
def test_a_name_with_one_likely_meaning_gives_one_place(text, country, airports):
    (place,) = find_places(text)
    assert (place.country, place.airports) == (country, airports)


def test_a_shared_name_gives_each_likely_city():
    assert labels(find_places("Portland")) == ["Portland, OR (PDX)", "Portland, ME (PWM)"]


def test_a_state_is_never_taken_for_one_of_its_cities():
    texas = look_up("Texas")
    assert (texas.area, texas.certain) == ("Texas", None)
    assert {place.region for place in texas.places} == {"TX"}


@pytest.mark.parametrize(
    "text",
    ["Xyzzyville", "Atlantis", "Narnia", "Hogwarts", "Chicago (LHR)", "", "()", "Paris" * 99],
    ids=lambda text: text[:20],
)
def test_an_unknown_name_is_not_bent_into_a_known_one(text):
    assert find_places(text) == []


def test_every_served_airports_label_reads_back():
    served = [airport.code for airport in gazetteer().airports.values() if airport.traffic]
    assert len(served) > 3000
    assert set(served) <= set(all_airports())
    places = map(place_of_airport, served)
    assert [place.label for place in places if find_places(place.label)[:1] != [place]] == []


@pytest.mark.parametrize(
    "prefix", ["lon", "chi", "port", "spring", "cambr", "san j", "atlan", "st"]
)
def test_every_suggestions_label_reads_back(prefix):
    places = suggest_places(prefix, limit=20)
    assert places
    assert [place.label for place in places if find_places(place.label) != [place]] == []


def test_suggestions_put_the_likeliest_first():
    assert labels(suggest_places("lon", limit=2)) == ["London (any airport)", "London (LHR)"]
    assert labels(suggest_places("ord", limit=1)) == ["Chicago (ORD)"]
    assert suggest_places(" ", limit=5) == []


def test_an_unknown_airport_code_is_named():
    with pytest.raises(UnknownAirportError, match="Q0Q"):
        place_of_airport("Q0Q")


@pytest.mark.parametrize("text", ["Delta", "delta airlines", "Delta Air Lines", "dl"])
def test_an_airline_is_found_by_name_or_code(text):
    assert find_airline(text) == "DL"


def test_an_unlisted_airline_is_shown_by_its_code():
    assert (airline_name("BA"), airline_country("BA")) == ("British Airways", "GB")
    assert (airline_name("Z9"), airline_country("Z9"), find_airline("Oceanic")) == (
        "Z9",
        None,
        None,
    )
