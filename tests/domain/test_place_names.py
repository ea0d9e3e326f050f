# ruff: noqa: RUF001

import pytest

from travelagent.domain.gazetteer.nicknames import AIRPORT_NICKNAMES, CITY_NICKNAMES, split_names
from travelagent.domain.places import (
    Match,
    can_name,
    find_city,
    find_places,
    longest_name,
    look_up,
    place_of_airport,
)
from travelagent.domain.spelling import fold


@pytest.mark.parametrize(
    ("city", "names"),
    [
        ("Vienna", "Wien|Vienne|Viena|וינה"),
        ("Milan", "Mailand|Milán|Milano|מילאנו|מילנו"),
        ("Geneva", "Genf|Genève|geneve|Ginebra|ז'נבה|ז׳נבה"),
        ("Munich", "München|Munchen|Muenchen|Flughafen München|מינכן"),
        ("London", "Londres|לונדון"),
        ("Lisbon", "Lisbonne|Lissabon|Lisboa"),
        ("New York", "Nueva York|NYC|New-York|ניו יורק|ניו-יורק"),
        ("Mexico City", "Ciudad de México|CDMX|Mexiko-Stadt"),
        ("Tel Aviv", 'תל אביב|ת"א|ת״א|Tel-Aviv'),
        ("Herzliya", "הרצליה"),
        ("Cologne", "Köln|Koeln|Colonia"),
        ("Nuremberg", "Nürnberg|Nuernberg"),
        ("Gothenburg", "Göteborg"),
        ("Zurich", "Zürich|Zuerich"),
        ("Hanover", "Hannover"),
        ("Ghent", "Gent|Gand"),
        ("Quebec City", "Québec|Quebec City"),
        ("Frankfurt", "Frankfurt am Main|Francfort|Frankfurt, Hessen"),
        ("Saint Petersburg", "Sankt Petersburg"),
        ("Aachen", "Aix-la-Chapelle|aix la chapelle"),
        ("San Francisco", "SF|the Bay Area"),
        ("Johannesburg", "Joburg|Jo'burg"),
    ],
)
def test_a_city_is_found_in_five_languages_and_named_in_english(city, names):
    for name in names.split("|"):
        assert [place.city for place in look_up(name, respell=False).places] == [city], name


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Valencia, España", "VLC"),
        ("Valencia Spanien", "VLC"),
        ("San José de Costa Rica", "SJO"),
        ("San Jose, Kalifornien", "SJC"),
        ("Birmingham en Angleterre", "BHX"),
        ("בירמינגהם, אלבמה", "BHM"),
        ("O'Hare", "ORD"),
        ("aéroport d'Orly", "ORY"),
        ("Paris-Orly", "ORY"),
        ("Paris CDG", "CDG"),
        ("Mailand Linate", "LIN"),
        ("Londres Heathrow", "LHR"),
    ],
)
def test_a_qualifier_in_any_language_settles_the_place(text, code):
    assert look_up(text).certain.airports == (code,)


def test_no_village_rivals_a_nickname():
    for code, names in AIRPORT_NICKNAMES.items():
        for name in split_names(names):
            assert find_places(name) == [place_of_airport(code)], name
    nicknames = (name for names in CITY_NICKNAMES.values() for name in split_names(names))
    assert [name for name in nicknames if not look_up(name).certain] == []


@pytest.mark.parametrize("name", ["Deutschland", "Allemagne", "Alemania", "גרמניה"])
def test_a_country_is_known_in_five_languages(name):
    assert (look_up(name).area, look_up(name).certain) == ("Germany", None)


def test_mexico_is_the_city_only_in_french():
    assert look_up("Mexico").area == "Mexico"
    assert look_up("Mexico", language="fr").certain.city == "Mexico City"


@pytest.mark.parametrize(
    "word", ["long", "field", "Island", "grosser", "seul", "mujeres", "בלי", "דקה", "תא"]
)
def test_another_name_never_makes_a_place_of_a_common_word(word):
    assert (look_up(word, respell=False).places, longest_name([fold(word)])) == ((), None)


def test_an_article_is_los_angeles_only_in_english_or_in_capitals():
    assert look_up("la").certain == look_up("LA", language="es").certain == place_of_airport("LAX")
    assert not look_up("la", language="es")


def test_another_name_does_not_push_out_a_real_one():
    assert find_places("Douglas")[0].country == "IM"
    assert find_places("Granada")[0].country == "ES"
    assert {place.country for place in find_places("Valence")} == {"ES", "FR"}


@pytest.mark.parametrize(
    ("text", "match"),
    [
        ("Vienna", Match.MAIN_NAME),
        ("Wien", Match.OTHER_NAME),
        ("VIE", Match.CODE),
        ("hydrabad", Match.RESPELLING),
    ],
)
def test_a_look_up_says_how_it_matched(text, match):
    assert look_up(text).matched_by is match


@pytest.mark.parametrize(
    ("text", "language", "other_end", "meant"),
    [
        ("Paris", "en", "DFW", ["FR"]),
        ("Birmingham", None, None, ["GB", "US"]),
        ("Birmingham", "en", "BER", ["GB"]),
        ("Birmingham", "de", None, ["GB"]),
        ("Birmingham", "de", "ATL", ["US"]),
        ("Valencia", "es", None, ["ES", "VE"]),
        ("Valencia", "es", "MAD", ["ES"]),
        ("Valencia", "es", "BOG", ["VE"]),
        ("San Jose", "en", "ORD", ["US"]),
        ("San José", "es", "MAD", ["CR"]),
        ("San Jose", "en", "LHR", ["US", "CR"]),
        ("Santiago", "es", "LIM", ["CL"]),
        ("Santiago", "es", "MAD", ["ES", "CL"]),
        ("Cambridge", "en", "AMS", ["GB"]),
        ("Cambridge", "en", "ORD", ["GB", "CA", "US", "US"]),
        ("Portland", "en", "ORD", ["US", "US"]),
        ("Manchester", "en", "DEN", ["US", "GB"]),
    ],
)
def test_hints_settle_a_namesake_only_when_they_fairly_can(text, language, other_end, meant):
    found = look_up(text, language=language, other_end=other_end and place_of_airport(other_end))
    assert [place.country for place in found.places] == meant


@pytest.mark.parametrize(
    ("name", "country", "codes"),
    [
        ("Cologne", "DE", ["CGN"]),
        ("London", "ca", ["YXU"]),
        ("Birmingham", "UK", ["BHX"]),
        ("Victoria", "SC", ["SEZ"]),
        ("San Juan", "US", ["SJU"]),
        ("Portland", "US", ["PDX", "PWM"]),
        ("Portland, Maine", "US", ["PWM"]),
        ("LGW", "GB", ["LGW"]),
        ("Munich", "FR", []),
        ("Munihc", "DE", []),
    ],
)
def test_a_models_city_is_found_within_its_country(name, country, codes):
    assert [place.code for place in find_city(name, country).places] == codes


@pytest.mark.parametrize(
    ("words", "place", "fits"),
    [
        ("Mailand", "Milan", True),
        ("ללונדון", "London", True),
        ("Мюнхен", "Munich", True),
        ("東京", "Tokyo", True),
        ("Warszawy", "Warsaw", True),
        ("Heathrow", "London", True),
        ("Newark", "New York", True),
        ("Paris", "Paris, Texas", True),
        ("Paris, Texas", "Paris", False),
        ("Gatwick", "LHR", False),
        ("Palo Alto", "San Francisco", False),
        ("Bern", "Berlin", False),
        ("Germany", "Berlin", False),
        ("the", "THE", False),
        ("", "Berlin", False),
    ],
)
def test_written_words_are_checked_against_a_place(words, place, fits):
    assert can_name(words, look_up(place).certain) is fits


@pytest.mark.parametrize(
    ("message", "start", "length", "everyday"),
    [
        ("to salt lake city on monday", 1, 3, False),
        ("de nueva york a londres", 1, 2, False),
        ("nach frankfurt am montag", 1, 1, False),
        ("tel-aviv demain", 0, 1, False),
        ('ת"א מחר', 0, 1, False),
        ("la on friday", 0, 1, True),
        ("mit essen", 1, 1, True),
    ],
)
def test_a_scan_gives_the_longest_name_at_a_word(message, start, length, everyday):
    found = longest_name(message.split(), start)
    assert (found.length, found.everyday_word) == (length, everyday)
