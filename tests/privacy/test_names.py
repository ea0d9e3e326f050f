"""An erased person's name goes from other people's trips, however it was written."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from audit.models import Event
from bookings.privacy.erasure import request_erasure
from tests.privacy.dump import tables_holding, verify_every_chain
from tests.privacy.test_erasure import awaiting_approval, decide
from tests.replay.evidence import download
from tests.world import FLIGHT_ONLY, NEEDS_APPROVAL


def rename(world, role, given, family, **details):
    person = world.people[role]
    vars(person).update(first_name=given, last_name=family, **details)
    person.save()
    return person


def typed_in(trip):
    return [message["text"] for message in trip["messages"] if message["speaker"] == "user"]


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (
            ("Zoë", "Müller"),
            ["Zoe", "zoë", "Zoe\u0308", "MUELLER/ZOEMS", "Muller, Zoe", "ZOË MÜLLER", "Mueller"],
        ),
        (("Soeren", "Bjornstad"), ["Søren Bjørnstad", "SOEREN"]),
        (("Maeve Ann", "O'Dwyer-Lane"), ["ODWYERLANE/MAEVE", "maeve o’dwyer lane"]),
    ],
)
def test_any_spelling_of_a_name_is_erased_from_a_colleagues_trip(world, name, spellings):
    person = rename(world, "colleague", *name)
    trip = world.ask(" + ".join(spellings))

    assert request_erasure(person, by=None).completed_at

    assert typed_in(trip) == [" + ".join("[erased]" for _ in spellings)]
    assert tables_holding(*spellings) == {}
    verify_every_chain(world)


@pytest.mark.long
def test_the_name_on_their_tickets_is_erased_from_a_reason(world):
    latin = {"ticket_first_name": "Yevgeniya", "ticket_last_name": "Shcherbak"}
    person = rename(world, "colleague", "Евгения", "Щербак", **latin)
    trip = world.ask(NEEDS_APPROVAL)
    reason = "Same flight as YEVGENIYA, that is ЩЕРБАК"
    trip.select(trip.option("flight", policy="needs_approval"), reason=reason).confirm()

    assert request_erasure(person, by=None).completed_at

    assert tables_holding("Yevgeniya", "Щербак") == {}
    assert tables_holding("Same flight as [erased], that is [erased]")
    assert trip.decide("approve")["state"] == "confirmed"
    verify_every_chain(world)


def test_a_month_or_a_city_outlives_a_person_of_that_name(world):
    person = rename(world, "colleague", "May", "Austin")
    untouched = world.ask("Flight from ORD to Austin, 3 to 6 May")
    named = world.ask("Flight from ORD to Austin, 3 to 6 May, with May")

    assert request_erasure(person, by=None).completed_at

    assert not Event.objects.filter(chain=untouched.row.chain, content="").exists()
    assert typed_in(named) == ["Flight from ORD to Austin, 3 to 6 May, with [erased]"]


def test_a_colleague_keeps_the_part_of_the_name_that_they_share(world):
    person = rename(world, "colleague", "Zoë", "Müller")
    rename(world, "arranger", "Anna", "Müller")
    trip = world.ask("Ask Anna Mueller, Zoe Mueller or just Müller")

    request_erasure(person, by=None)

    assert typed_in(trip) == ["Ask Anna Mueller, [erased] or just Müller"]


def test_a_trip_with_no_mention_is_not_rewritten(world):
    trip = world.offered(FLIGHT_ONLY).say("Is the zoo near, or a muller?")

    request_erasure(rename(world, "colleague", "Zoë", "Mull"), by=None)

    assert not Event.objects.filter(chain=trip.row.chain, content="").exists()


@pytest.mark.long
def test_an_erased_approvers_decision_stays_on_the_timeline(world, client, tmp_path):
    approver = rename(world, "approver", "Zoë", "Müller")
    trip = decide(awaiting_approval(world), "approve")
    request_erasure(approver, by=None)
    client.force_login(world.people["compliance"])

    page = client.get(f"/admin/audit/chain/{trip.row.chain}/timeline/").text

    assert "The chain is intact." in page
    assert "Approved by the approver" in page
    assert "<dt>Policy version</dt><dd>1</dd>" in page
    assert "contents erased" not in page
    assert "Müller" not in page
    export, file, output = download(world, trip), tmp_path / "export.json", StringIO()
    file.write_text(json.dumps(export))
    call_command("replay_audit", file, until=len(export["events"]), stdout=output)
    assert '"decision": "approve"' in output.getvalue()


def test_a_name_is_erased_from_a_request_to_the_desk(world):
    person = rename(world, "colleague", "Zoë", "Müller")
    trip = world.book(room=None)
    request = {"reservations": [trip.part("flight")["id"]], "wish": "change"}
    trip.do("desk-request", request | {"note": "Seat me beside Mueller"})

    assert request_erasure(person, by=None).completed_at

    assert tables_holding("Mueller") == {}
    assert tables_holding("Seat me beside [erased]")
