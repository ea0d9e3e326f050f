from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from audit.evidence.errors import EvidenceError
from audit.models import Event
from bookings import tasks
from bookings.models import Absence, Booking, Case, Erasure, LegalHold, Reservation
from bookings.privacy import erasure
from bookings.privacy.erasure import request_erasure
from bookings.replay import Replay
from bookings.services import book, desk
from policy.models import Settings
from policy.publishing import publish
from tests.privacy.dump import tables_holding, verify_every_chain
from tests.replay.evidence import download
from tests.world import NEEDS_APPROVAL, RETURN_TRIP, open_world

REASON = "my knee operation"
COMMENT = 'Fine by me,\n"this once" & no more'


def erase(person):
    return request_erasure(person, by=None)


def awaiting_approval(world, role="traveler"):
    trip = world.ask(NEEDS_APPROVAL, role=role)
    trip.select(trip.option("flight", policy="needs_approval"), reason=REASON).confirm()
    assert trip["state"] == "awaiting_approval"
    return trip


def decide(trip, decision, comment=COMMENT):
    body = {"decision": decision, "quote": trip["quote"]["digest"], "comment": comment}
    key = {"Idempotency-Key": trip.id}
    assert trip.post("approval", body, role="approver", headers=key).status_code == 200
    trip.world.run()
    return trip


def void_refused(world, month="February"):
    trip = world.ask(RETURN_TRIP.replace("February", month)).choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    return trip.confirm()


def settle(world, trip, text):
    case = Case.objects.get(booking=trip.id, closed_at=None)
    desk.act(case.pk, desk.Action.ACCEPT, by=world.people["travel_manager"], text=text)
    world.run()
    return trip


def accounts():
    return list(Reservation.objects.values_list("amount", "record"))


def assert_pages_open(world, client, root, trips):
    client.force_login(root)
    urls = [
        f"/admin/{model}/" for model in ("accounts/user", "bookings/booking", "bookings/erasure")
    ]
    urls += [f"/admin/bookings/case/{case.pk}/change/" for case in Case.objects.all()]
    for trip in trips:
        urls += [f"/trips/{trip.id}/", f"/api/v1/bookings/{trip.id}/"]
        urls += [f"/admin/bookings/booking/{trip.id}/change/"]
        urls += [f"/admin/audit/chain/{trip.row.chain}/change/"]
        if trip.row.quotes.filter(approval__isnull=False):
            urls += [f"/trips/{trip.id}/approval/"]
    assert [url for url in urls if client.get(url, follow=True).status_code != 200] == []


@pytest.mark.long
def test_no_table_holds_anything_of_an_erased_traveler(world, single_out, client, root):
    person, details = single_out("traveler")
    trips = [
        world.ask("I must visit my zebrafish supplier"),
        world.ask("A hotel in Boston called Quokka Lodge, 9 to 12 February"),
        world.ask().choose(),
        world.ask().choose().confirm(),
        decide(awaiting_approval(world), "reject", "Not for Tëstgiven"),
        decide(awaiting_approval(world), "approve"),
        settle(world, void_refused(world, "March"), "Tëstgiven will fly anyway"),
    ]
    world.arm("hotel.book", "refuse")
    trips.append(world.ask(RETURN_TRIP.replace("February", "April")).choose().confirm())
    trips[0].post("messages", {"message": "zebrafish"}, headers={"Idempotency-Key": "Testfamily"})
    bystander = world.ask(role="colleague").say("Same as Tëstgiven O'Testfamily, please")
    states = {"collecting", "offered", "quoted", "confirmed", "settled", "rolled_back"}
    assert {trip["state"] for trip in trips} == states
    world.send_mail()
    world.wait(days=70)
    personal, kept = [*details, "zebrafish", "Quokka", REASON], accounts()
    assert set(tables_holding(*personal)) == set(personal)

    assert erase(person).completed_at

    assert tables_holding(*personal) == {}
    assert not Session.objects.exists()
    assert not person.bookings.exists()
    assert accounts() == kept
    assert "Same as [erased], please" in [message["text"] for message in bystander["messages"]]
    verify_every_chain(world)
    assert_pages_open(world, client, root, trips)


@pytest.mark.long
def test_no_table_holds_anything_of_an_erased_approver(world, single_out, client, root):
    person, details = single_out("approver")
    trips = [
        decide(awaiting_approval(world), "approve"),
        decide(awaiting_approval(world, "colleague"), "reject", "Not on my budget"),
    ]
    days = {"first_day": person.today, "last_day": person.today}
    for approver in (root, world.people["compliance"]):
        absence = Absence.objects.create(approver=approver, cover=person, **days)
        LogEntry.objects.log_actions(root.pk, [absence], ADDITION)
    absence.delete()
    Settings.objects.update(fallback_approver=person)
    publish(by=person)
    personal = [*details, "this once", "Not on my budget"]
    assert set(tables_holding(*personal)) == set(personal)

    assert erase(person).completed_at

    assert tables_holding(*personal) == {}
    assert trips[0]["state"] == "confirmed"
    assert "[erased] approved this trip" in str(trips[0]["messages"])
    verify_every_chain(world)
    assert_pages_open(world, client, root, trips)
    export, replay = download(world, trips[0]), Replay()
    replay.add(export)
    assert (bool(replay.replayed), replay.differences, replay.skipped) == (True, [], {})
    [partial] = export["report"]["erasures"]
    [decision] = [
        event["payload"] for event in partial["remains"] if event["type"] == "approval.decided"
    ]
    assert (decision["decision"], decision["comment"]) == ("approve", "[erased]")


def test_an_approvers_comment_is_stored_without_a_card_number(world):
    decide(awaiting_approval(world), "reject", "Use the card 4242 4242 4242 4242 instead")

    assert tables_holding("4242 4242") == {}
    assert tables_holding("Use the card [removed] instead")


@pytest.mark.parametrize(
    "secret",
    ["4242 4242 4242 4242", "4242  4242  4242  4242", "passport\nX1234567", "passport's X1234567"],
)
@pytest.mark.long
def test_a_comment_is_erased_although_the_audit_left_part_of_it_out(world, secret):
    decide(awaiting_approval(world), "reject", f"Ask my zebrafish about {secret} first")

    erase(world.people["approver"])

    assert tables_holding("zebrafish") == {}
    verify_every_chain(world)


@pytest.mark.long
def test_an_assignee_is_erased_once_their_case_is_closed(world, single_out):
    person, details = single_out("travel_manager")
    trip = void_refused(world)
    assert erase(person).waiting_for == f"Case {Case.objects.get().pk} is assigned to them."

    settle(world, trip, "I rang the airline twice")
    tasks.forget()

    assert tables_holding(*details, "rang the airline") == {}
    verify_every_chain(world)


@pytest.mark.long
def test_two_people_can_be_erased_from_one_event(world, single_out):
    trip = decide(awaiting_approval(world), "reject", "Ask Tëstgiven O'Testfamily")
    trip.say("Demo Approver told me to ask Tëstgiven O'Testfamily")
    person, details = single_out("colleague")

    erase(person)
    erase(world.people["approver"])

    assert tables_holding(*details, "Demo Approver") == {}
    assert tables_holding("[erased] told me to ask [erased]")
    verify_every_chain(world)


def test_a_partial_erasure_excuses_only_the_events_that_it_names(world):
    trip = decide(awaiting_approval(world), "reject")
    erase(world.people["approver"])
    Event.objects.filter(chain=trip.row.chain, seq=2).update(content="", salt="")

    with pytest.raises(EvidenceError, match=r"event 2: .* no erasure is recorded"):
        verify_every_chain(world)


def test_a_namesakes_trips_are_left_alone(world):
    namesake = world.people["colleague"]
    namesake.last_name = "Traveler"
    namesake.save()
    trip = awaiting_approval(world, "colleague")

    assert erase(world.people["traveler"]).completed_at

    assert not Event.objects.filter(chain=trip.row.chain, content="").exists()
    assert "Demo Traveler asks" in trip.row.notices.get().text


def test_an_address_that_ends_like_theirs_is_left_alone(world):
    colleague = world.people["colleague"]
    colleague.email = "other.traveler@example.com"
    colleague.save()
    trip = world.ask(role="colleague").choose().confirm()

    assert erase(world.people["traveler"]).completed_at

    assert not Event.objects.filter(chain=trip.row.chain, content="").exists()


@pytest.mark.long
def test_a_confirmed_trip_defers_the_erasure_until_it_is_over(world, single_out):
    person, details = single_out("traveler")
    trip = world.ask().choose().confirm()

    assert "is not over until 2027-02-1" in erase(person).waiting_for
    world.wait(days=31)
    tasks.forget()
    assert trip["state"] == "confirmed"

    world.wait(days=3)
    tasks.forget()
    assert tables_holding(*details) == {}


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (lambda world: world.ask(wait=False), "is in progress"),
        (lambda world: world.ask().choose().confirm(wait=False), "is in progress"),
        (awaiting_approval, "is in progress"),
        (void_refused, "has an open Case"),
    ],
)
def test_a_live_trip_defers_the_erasure_and_loses_nothing(world, start, reason):
    trip = start(world)
    before = trip.read()

    assert erase(world.people["traveler"]).waiting_for == f"Trip {trip.id} {reason}."
    assert trip.read() == before


def test_an_approver_stays_while_a_trip_awaits_them(world):
    trip = awaiting_approval(world)

    assert erase(world.people["approver"]).waiting_for == f"Trip {trip.id} awaits their approval."


@pytest.mark.parametrize("held", ["traveler", "approver"])
@pytest.mark.parametrize("erased", ["traveler", "approver"])
@pytest.mark.long
def test_a_hold_on_either_party_blocks_the_erasure_until_it_ends(world, held, erased):
    decide(awaiting_approval(world), "reject")
    last_day = timezone.localdate() + timedelta(10)
    LegalHold.objects.create(person=world.people[held], reason="A dispute", ends_on=last_day)

    assert f"in force until {last_day}" in erase(world.people[erased]).waiting_for
    world.wait(days=10)
    tasks.forget()
    assert not Event.objects.filter(content="").exists()

    world.wait(days=1)
    tasks.forget()
    assert Erasure.objects.get().completed_at


def test_an_erasure_that_fails_changes_nothing_and_is_tried_again(world, monkeypatch):
    trip = world.ask()
    before = trip.read()
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "_sign_out", lambda person: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            erase(world.people["traveler"])
    assert trip.read() == before

    tasks.forget()

    assert Erasure.objects.get().completed_at


def test_a_booking_opened_during_the_erasure_is_erased_after_it(world, single_out):
    signed_in, details = single_out("traveler")
    erase(signed_in)
    book.open_booking(by=signed_in, text="zebrafish", channel="api")
    world.run()

    tasks.forget()

    assert tables_holding(*details, "zebrafish") == {}


def test_the_command_asks_first_and_says_what_it_did(world, monkeypatch):
    def run(*arguments):
        out = StringIO()
        call_command("erase_traveler", *arguments, stdout=out)
        return out.getvalue()

    trip = world.ask(wait=False)
    with pytest.raises(CommandError, match="Nobody has"):
        run("unknown@example.com")
    monkeypatch.setattr("builtins.input", lambda prompt: "no")
    with pytest.raises(CommandError, match="nothing was erased"):
        run("traveler@example.com")
    assert not Erasure.objects.exists()

    assert f"- Trip {trip.id} is in progress." in run("Traveler@Example.com", "--no-input")
    world.run()
    assert "is erased" in run("traveler@example.com", "--no-input")
    with pytest.raises(CommandError, match="already been erased"):
        run(Booking.objects.get().traveler.email, "--no-input")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's vacuum is the deployer's")
def test_erased_text_is_not_in_sqlites_files(transactional_db):
    def found():
        database = Path(connection.settings_dict["NAME"])
        files = [database, database.with_name(f"{database.name}-wal")]
        content = b"".join(file.read_bytes() for file in files)
        return [text for text in (b"zebrafish", b"traveler@example.com") if text in content]

    with open_world(compact=True) as world:
        world.ask().say("I must visit my zebrafish supplier")
        assert len(found()) == 2

        assert erase(world.people["traveler"]).compacted

        assert found() == []
