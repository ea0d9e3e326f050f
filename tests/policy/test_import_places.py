"""What a name in a manager's table of caps stands for."""

import pytest

from tests.policy.test_imports import problems, read


def table(*rows):
    return "\n".join(["amount (USD),place,region,country", *(f"100,{row}" for row in rows)])


@pytest.mark.parametrize(
    ("row", "region", "country"),
    [
        ("USA", None, "US"),
        ("USA,,US", None, "US"),
        ("U.S.", None, "US"),
        ("USA,Americas", None, "US"),
        ("UAE", None, "AE"),
        ("CAN", None, "CA"),
        ("FRA", None, "FR"),
        ("IND", None, "IN"),
        ("Kuwait", None, "KW"),
        ("Kuwait,,KW", None, "KW"),
        ("Luxembourg", None, "LU"),
        ("Puerto Rico", None, "PR"),
        ("Georgia,,GE", None, "GE"),
        ("Georgia,,US", "GA", "US"),
        ("Texas", "TX", "US"),
        ("TX", "TX", "US"),
        ("Texas,TX,US", "TX", "US"),
        ("Ontario,,Canada", "ON", "CA"),
        ("New York State", "NY", "US"),
        ("Rest of New York", "NY", "US"),
        ("Rest of the UK", None, "GB"),
        ("All other US cities", None, "US"),
        ("Elsewhere in France", None, "FR"),
        ("Germany (other cities)", None, "DE"),
        ("Rest of country,,FR", None, "FR"),
        ("Rest of world", None, None),
        ("Rest of the World", None, None),
        ("ROW", None, None),
        ("All other locations", None, None),
        ("Any other destination", None, None),
        ("Other countries", None, None),
        (",,Rest of world", None, None),
        ("All other cities,,All other countries", None, None),
    ],
)
def test_a_country_a_state_or_the_rest_of_the_world_is_not_taken_for_a_city(row, region, country):
    [cap] = read(table(row)).caps

    assert (cap.place, cap.region, cap.country) == ("", region, country)


@pytest.mark.parametrize(
    ("row", "city"),
    [
        ("FRA,,DE", "Frankfurt"),
        ("JFK", "New York"),
        ("New York", "New York"),
        ("Washington,DC", "Washington"),
        ("Kuwait City", "Kuwait City"),
        ("Luxembourg,,LU", "Luxembourg"),
        ("Ontario,CA,US", "Ontario"),
    ],
)
def test_a_city_stays_a_city(row, city):
    [cap] = read(table(row)).caps

    assert [place.city for place in cap.also] == [city]


def test_the_reading_that_was_passed_over_is_named():
    first, second = read(table("FRA", "New York", "USA")).notes

    assert "Row 2: FRA is read as France, not as the city of Frankfurt" in first
    assert "Row 3: New York is read as the city" in second


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["Georgia"], "could be Georgia (the country) or Georgia (the state)"),
        (["Rest of Georgia"], "could be Georgia (the country) or Georgia (the state)"),
        (["CA"], "could be Canada (the country) or California (the state)"),
        (["LA,,US"], "or the city of Los Angeles"),
        (["Washington"], "or the city of Washington"),
        (["PHL", "ORD"], "the Philippines (the country) or the city of Philadelphia"),
        (["USA / Canada"], "a row of its own"),
        (["Rest of Europe"], "“Europe” is not a country or a state"),
        (["Rest of France,,DE"], "“France” is not a country or a state"),
    ],
)
def test_a_name_with_two_readings_or_none_is_refused(rows, cause):
    [problem] = problems(table(*rows))

    assert problem.startswith("Row 2: ")
    assert cause in problem


@pytest.mark.parametrize(
    "row",
    ["Total,,", "TOTAL (2 cities),,300", ",Grand total,300", "Sum,,=SUM(C2)", "Average,,1.333"],
)
def test_a_total_is_called_one_whatever_else_is_wrong_with_its_row(row):
    [problem] = problems(f"place,country,amount\nParis,FR,300\n{row}")

    assert problem == "Row 3: a total is not a cap. Take the row out."


def test_a_table_may_list_states_alone():
    assert [cap.region for cap in read("State,Cap\nTexas,150\nGeorgia,140").caps] == ["TX", "GA"]
