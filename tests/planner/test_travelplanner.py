"""The benchmark script, on reference information of our own and on the train split."""

import json
import runpy
import sys
from datetime import date

import pytest

from benchmarks import travelplanner
from tests.planner.making import usd
from tests.reference import reference_file
from travelagent.assistant import Dialogue, Intent, Understanding
from travelagent.domain.trips import TripRequest

TOUR = [("Tulsa", "Waco", 1), ("Waco", "Austin", 3), ("Austin", "Tulsa", 5)]
RETURN = [("Tulsa", "Waco", 1), ("Waco", "Tulsa", 3)]
MEALS = ("breakfast", "lunch", "dinner")


def flight(number, leaves="10:00", lands="11:00", length="1 hours 0 minutes", price=100):
    times = {"DepTime": leaves, "ArrTime": lands, "ActualElapsedTime": length}
    return {"Flight Number": number, "Price": price, **times}


def room(name, price=100, nights=1, rules="No smoking", kind="Private room", **rest):
    terms = {"room type": kind, "house_rules": rules, "minimum nights": float(nights)}
    return {"NAME": name, "price": float(price), "maximum occupancy": 2, **terms, **rest}


def restaurant(name, cost=10, cuisines="Tea, Cafe"):
    return {"Name": name, "Average Cost": cost, "Cuisines": cuisines}


def reference(route, *, drive="3 hours 5 mins", flights=True, changes=()):
    found = {}
    for _, city, _ in route[:-1]:
        found[f"Attractions in {city}"] = [{"Name": f"Sight {number}"} for number in range(9)]
        found[f"Restaurants in {city}"] = [restaurant(f"Diner {number:02}") for number in range(15)]
        found[f"Accommodations in {city}"] = [room("Loft")]
    for origin, destination, day in route:
        way = f"from {origin} to {destination}"
        found[f"Flight {way} on 2022-03-0{day}"] = (
            [flight(f"F{day}")] if flights else f"There is no flight {way} on 2022-03-0{day}."
        )
        for mode, cost in (("Self-driving", 60), ("Taxi", 1200)):
            ride = f"{mode.lower()}, {way}, duration: {drive}, distance: 1,200 km, cost: {cost}"
            found[f"{mode} {way}"] = ride if drive else "No valid information."
    return found | dict(changes)


def submit(found, days=3, budget=9000, **wishes):
    dates = {"depart_date": date(2022, 3, 1), "return_date": date(2022, 3, days)}
    dialogue = Dialogue(request=TripRequest(**dates, budget=usd(budget), **wishes))
    return travelplanner.submission(Understanding(intent=Intent.BOOK, dialogue=dialogue), found)


def ask(query, found):
    return travelplanner.submission(travelplanner.read_request(query, found), found)


def column(plan, key):
    return [day[key].split(",")[0] for day in plan]


def test_a_plan_is_written_in_the_submission_format():
    first, second, last = submit(reference(RETURN))

    assert (first["current_city"], second["current_city"]) == ("from Tulsa to Waco", "Waco")
    assert first["transportation"] == (
        "Flight Number: F1, from Tulsa to Waco, Departure Time: 10:00, Arrival Time: 11:00"
    )
    assert second["transportation"] == last["accommodation"] == "-"
    assert first["accommodation"] == second["accommodation"] == "Loft, Waco"
    assert second["attraction"].endswith(", Waco;")
    assert [[day[slot] != "-" for slot in MEALS] for day in (first, second, last)] == [
        [False, True, True],
        [True, True, True],
        [True, False, False],
    ]


def test_one_missing_flight_means_a_taxi_or_driving_all_the_way():
    found = reference(TOUR, changes={"Flight from Waco to Austin on 2022-03-03": "There is none."})

    flown, driven = (
        column(submit(found, 5, limit), "transportation")[::2] for limit in (9000, 1000)
    )

    assert flown == ["Flight Number: F1", "Taxi", "Flight Number: F5"]
    assert driven == ["Self-driving"] * 3


@pytest.mark.parametrize(
    ("banned", "taken"), [(["flight"], "Self-driving"), (["flight", "driving"], "Taxi")]
)
def test_banned_transport_is_not_used(banned, taken):
    plan = submit(reference(RETURN), banned_transport=banned)

    assert column(plan, "transportation") == [taken, "-", taken]


def test_flights_on_unusual_days_set_the_nights():
    route = [("Tulsa", "Waco", 1), ("Waco", "Austin", 2), ("Austin", "Tulsa", 5)]

    plan = submit(reference(route, drive=None), 5)

    assert column(plan, "current_city")[1:3] == ["from Waco to Austin", "Austin"]


def test_minimum_nights_move_a_drive_to_another_day():
    rooms = {"Accommodations in Waco": [room("Barn", nights=3), room("Flat", 1, nights=30)]}

    plan = submit(reference(TOUR, changes=rooms), 5)

    assert column(plan, "accommodation") == ["Barn", "Barn", "Barn", "Loft", "-"]


def test_a_drive_of_nearly_a_day_is_taken_and_one_of_a_day_is_not():
    plan = submit(reference(RETURN, drive="23 hours 59 mins", flights=False))

    assert len(plan) == 3
    assert "-" not in [plan[0]["accommodation"], *(plan[1][slot] for slot in MEALS)]
    with pytest.raises(travelplanner.NoPlanError, match="no way from Tulsa to Waco"):
        submit(reference(RETURN, drive="1 day 0 hours", flights=False))


def test_a_long_drive_east_sets_off_in_time_for_the_next_breakfast():
    east = {"Flight from Tulsa to Waco on 2022-03-01": [flight("F1", "10:00", "14:00")]}
    found = reference(RETURN, drive="23 hours 59 mins", changes=east)

    plan = submit(found, banned_transport=["flight"])

    assert "-" not in [plan[1][slot] for slot in MEALS]


@pytest.mark.parametrize(
    "only",
    [
        flight("F9", "22:44", "06:02", "4 hours 18 minutes"),
        flight("F9", "23:50", "09:00", "6 hours 10 minutes"),
        flight("F9", "00:30", "01:15", "0 hours 45 minutes"),
        flight("F9", "00:10", "23:55", "0 hours 45 minutes"),
        flight("F9", "10:00", "09:50", "0 hours 50 minutes"),
        flight("F9", "24:00", "01:00"),
        flight("F9", "23:00", "24:00"),
    ],
    ids=lambda row: f"{row['DepTime']} to {row['ArrTime']}",
)
def test_a_flight_at_any_hour_belongs_to_its_day(only):
    flights = {
        f"Flight from {start} to {end} on 2022-03-0{day}": [only] for start, end, day in RETURN
    }

    plan = submit(reference(RETURN, drive=None, changes=flights))

    assert column(plan, "current_city") == ["from Tulsa to Waco", "Waco", "from Waco to Tulsa"]
    assert column(plan, "accommodation") == ["Loft", "Loft", "-"]
    assert "-" not in [plan[1][slot] for slot in (*MEALS, "attraction")]


def test_a_cuisine_is_eaten_in_the_one_city_that_has_it_even_on_a_travel_day():
    route = [("Tulsa", "Waco", 1), ("Waco", "Austin", 2), ("Austin", "Tulsa", 5)]
    waco = {"Restaurants in Waco": [restaurant("Chez Nous", 90, "Tea, French")]}
    found = reference(route, drive=None, changes=waco)

    plan = submit(found, 5, budget=850, cuisines=["french"])

    assert "Chez Nous, Waco" in [day[slot] for day in plan[:2] for slot in MEALS]


def test_four_cuisines_take_a_fourth_meal():
    cuisines = ["french", "indian", "chinese", "mexican"]
    tables = {"Restaurants in Waco": [restaurant(name, cuisines=name.title()) for name in cuisines]}
    found = reference(RETURN, drive="21 hours 8 mins", flights=False, changes=tables)

    plan = submit(found, cuisines=cuisines)

    assert {name for meal in MEALS for name in column(plan, meal)} == {*cuisines, "-"}


def test_a_budget_is_met_to_the_dollar():
    least = 2 * 2 * 60 + 2 * 3 * 100 + 3 * 6 * 10

    assert submit(reference(RETURN), budget=least, passengers=6)[0]["dinner"] == "-"
    with pytest.raises(travelplanner.NoPlanError, match=r"\$1 more"):
        submit(reference(RETURN), budget=least - 1, passengers=6)


def test_rows_that_the_evaluator_would_not_find_are_avoided():
    rooms = [
        room("Sunny barn loft", 900, rules="No pets"),
        room("barn", 1),
        room("Sunny barn loft", 1),
        room("No rules", 1, rules=None),
        room("Unrated", 1, **{"review rate number": float("nan")}),
        room("No children", 2, rules="No parties & No children under 10"),
        room("Dormitory", 3, kind="Shared room"),
        room(" Cottage, by the lake ", 200, kind="Entire home/apt"),
    ]
    sights = [{"Name": "Zoo; Aquarium"}, {"Name": "Old Mill Park"}, {"Name": "Mill"}]
    found = reference(
        RETURN, changes={"Accommodations in Waco": rooms, "Attractions in Waco": sights}
    )

    plan = submit(found, house_rules=["children"], room_type="not_shared")

    assert plan[0]["accommodation"] == "Cottage, by the lake, Waco"
    assert column(plan, "attraction") == ["-", "Old Mill Park", "-"]


@pytest.mark.parametrize(
    ("home", "city"), [("Portland", "Kona"), ("Manhattan", "New York"), ("Mosinee", "Washington")]
)
def test_a_city_is_the_one_that_the_data_spells_as_the_query_does(home, city):
    found = reference([(home, city, 1), (city, home, 3)])

    plan = ask(f"Plan a trip from {home} to {city}, March 1st to 3rd, for $900.", found)

    assert plan[0]["current_city"] == f"from {home} to {city}"


def test_a_city_that_the_parser_would_ask_about_must_still_be_the_datas():
    with pytest.raises(travelplanner.NoPlanError, match="read as Portland"):
        ask("Plan a trip from Portland to Waco, March 1st to 3rd.", reference(RETURN))


def test_the_flights_answer_which_day_to_leave_on():
    found = reference([("Hilo", "Atlanta", 1), ("Atlanta", "Hilo", 3)])

    plan = ask("Plan a trip from Hilo to Atlanta, arriving March 1st and leaving March 3rd.", found)

    assert column(plan, "current_city")[0] == "from Hilo to Atlanta"


@pytest.mark.parametrize(("missing", "taken"), [("Flight", "Self-driving"), ("Self", "Flight")])
def test_a_missing_section_leaves_the_other_ways_to_travel(missing, taken):
    found = {k: rows for k, rows in reference(RETURN).items() if not k.startswith(missing)}

    plan = ask("Plan a trip from Tulsa to Waco, March 1st to 3rd, for $900.", found)

    assert plan[0]["transportation"].startswith(taken)


def run(monkeypatch, capsys, queries, references):
    monkeypatch.setattr(sys, "argv", ["travelplanner.py", str(queries), str(references)])
    travelplanner.main()
    printed = capsys.readouterr()
    return [json.loads(line) for line in printed.out.splitlines()], printed.err


def test_each_query_gets_a_line_whatever_happens_to_the_others(tmp_path, monkeypatch, capsys):
    text = "Plan a trip from Tulsa to Waco from March 1st to March 3rd, 2022, for under $900."
    query, good = json.dumps({"query": text, "budget": 1}), json.dumps(reference(RETURN))
    no_beds = json.dumps(reference(RETURN, changes={"Accommodations in Waco": "There is none."}))
    pairs = [
        ("not JSON, and not UTF-8: é", good),
        (query, "{}"),
        (query, no_beds),
        (query.replace("Waco", "Boston"), good),
        (query, good),
        (query, ""),
    ]
    files = tmp_path / "queries.jsonl", tmp_path / "ref_info.jsonl"
    for file, lines in zip(files, zip(*pairs, strict=True), strict=True):
        file.write_text("\n".join(lines), encoding="latin-1")

    answers, reasons = run(monkeypatch, capsys, *files)

    assert [answer["plan"] is not None for answer in answers] == [False] * 4 + [True, False]
    assert "3: NoPlanError: I found nowhere to stay in Waco" in reasons
    assert "4: NoPlanError: The query was read as Boston" in reasons


def test_every_train_query_passes_from_its_text_alone(tmp_path, monkeypatch, capsys):
    data = reference_file("data/travelplanner")
    scorer = runpy.run_path(str(reference_file("tools/score_plans.py")))
    queries, references = (
        scorer["read"](data / f"{name}.jsonl") for name in ("queries", "ref_info")
    )
    texts = tmp_path / "texts.jsonl"
    texts.write_text("\n".join(json.dumps({"query": query["query"]}) for query in queries))

    answers, _ = run(monkeypatch, capsys, texts, data / "ref_info.jsonl")

    assert len(answers) == 45
    assert scorer["failures"](queries, references, answers) == {}
