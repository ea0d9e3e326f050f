import pytest

from travelagent.domain.airline_directory import AIRLINES
from travelagent.domain.airlines import find_airline, longest_airline
from travelagent.domain.alliances import find_alliance


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("ANA", "NH"),
        ("LOT", "LO"),
        ("Wizz", "W6"),
        ("Aeromexico", "AM"),
        ("Vistara", "UK"),
        ("Arkia", "IZ"),
        ("Israir", "6H"),
        ("Air Dolomiti", "EN"),
        ("אל על", "LY"),
        ("אל-על", "LY"),
        ("לופטהנזה", "LH"),
        ("טורקיש איירליינס", "TK"),
    ],
)
def test_an_airline_is_found_by_its_everyday_name(name, code):
    assert find_airline(name) == code


def test_no_name_belongs_to_two_airlines():
    for code, (_, *names) in AIRLINES.items():
        assert {find_airline(name) for name in names} == {code}


def test_an_alliance_gives_its_members():
    assert {"LH", "UA"} <= set(find_alliance("star alliance"))
    assert "BA" in find_alliance("One World alliance")
    assert "AF" in longest_airline(["sky", "team", "only"]).codes
    assert find_alliance("Delta") == ()


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("virgin australia please", (2, ("VA",), False)),
        ("air india express", (3, ("IX",), False)),
        ("swiss air", (2, ("LX",), False)),
        ("jet blue", (2, ("B6",), False)),
        ("el al or", (2, ("LY",), False)),
        ("lot of bags", (1, ("LO",), True)),
        ("ba", (1, ("BA",), True)),
        ("it a", None),
        ("me", None),
    ],
)
def test_a_scan_gives_the_longest_airline_and_flags_common_words(words, found):
    airline = longest_airline(words.split())
    assert (airline and (airline.length, airline.codes, airline.everyday_word)) == found
