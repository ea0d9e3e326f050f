import io
import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.reference import reference_file


def case(*texts, **fields):
    speakers = ["user", "agent"] * len(texts)
    turns = [
        {"speaker": speaker, "text": text} for speaker, text in zip(speakers, texts, strict=False)
    ]
    return json.dumps({"id": "a", "today": "2026-12-25", "turns": turns, **fields})


def parse(path):
    output = io.StringIO()
    call_command("parse", str(path), stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cases.jsonl"


def test_it_prints_what_is_held_and_what_would_be_asked(file):
    file.write_text(case("Chicago to SF, 9-12 Feb, with a hotel, nonstop on United, under $900"))
    (parsed,) = parse(file)
    expected = {
        "id": "a",
        "intent": "book",
        "kind": "both",
        "origin": {"city": "Chicago", "country": "US", "airports": ["ORD", "MDW"]},
        "destination": {"city": "San Francisco", "country": "US", "airports": ["SFO"]},
        "depart_date": "2027-02-09",
        "return_date": "2027-02-12",
        "check_in": "2027-02-09",
        "check_out": "2027-02-12",
        "passengers": None,
        "cabin": None,
        "airlines": ["UA"],
        "nonstop": True,
        "budget": {"amount": "900.00", "currency": "USD"},
        "asks": ["origin_airport"],
    }
    assert {name: parsed[name] for name in expected} == expected


def test_it_prints_stops_and_wishes(file):
    file.write_text(case("Denver to Boston on 3 May, then Miami for 2 nights, with our dog"))
    (parsed,) = parse(file)
    miami = {"city": "Miami", "country": "US", "airports": ["MIA"]}
    assert parsed["stops"][1] == {"place": miami, "arrive_on": None, "nights": 2, "hotel": True}
    assert (parsed["house_rules"], parsed["asks"]) == (["pets"], ["return_date"])


def test_an_agents_turn_says_what_the_answer_is_to_and_nothing_more(file):
    file.write_text(
        case("A flight", "We fly to Paris on 3 May. When are you coming back?", "9 May")
    )
    (parsed,) = parse(file)
    held = (parsed["destination"], parsed["depart_date"], parsed["return_date"])
    assert held == (None, None, "2027-05-09")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(file, encoding):
    file.write_bytes(f"{case('to Boston')}\r\n\r\n{case('to Oslo')}".encode(encoding))
    assert [result["destination"]["city"] for result in parse(file)] == ["Boston", "Oslo"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "Invalid JSON"),
        (b"[]", "object"),
        (b"[" * 5000, "Invalid JSON"),
        (b'"caf\xe9"', "object"),
        (case("hi", today="soon").encode(), "today"),
        (case("hi", today="9999-12-31").encode(), "today"),
        (case().encode(), "no turn by the user"),
        (case(turns=[{"speaker": "user"}]).encode(), "turns.0.text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_named_and_nothing_is_printed(file, line, cause):
    file.write_bytes(case("to Boston").encode() + b"\n" + line)
    output = io.StringIO()
    with pytest.raises(CommandError, match=f"line 2: .*{cause}"):
        call_command("parse", str(file), stdout=output)
    assert output.getvalue() == ""


def test_a_file_that_is_not_text_is_refused(file):
    file.write_bytes(b"\x1f\x8b\x08\x00\x81\x00")
    with pytest.raises(CommandError, match="is not text in UTF-8"):
        parse(file)


def test_a_missing_file_is_named(file):
    with pytest.raises(CommandError, match=r"Cannot read .*cases\.jsonl"):
        parse(file)


@pytest.mark.long
def test_it_meets_its_targets_on_requests_that_people_wrote(file):
    cases = reference_file("data/requests/dev.jsonl")
    file.write_text("".join(json.dumps(result) + "\n" for result in parse(cases)))
    command = [sys.executable, reference_file("tools/score_requests.py"), cases, file]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    single, dialogues, wrong, _ = (float(part.split()[-1][:-1]) for part in summary.split(","))
    assert single >= 92
    assert dialogues >= 80
    assert wrong <= 2
