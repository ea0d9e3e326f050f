"""Hundreds of offers: all are kept, the audit records them once, and its exports verify."""

import json

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from audit.log import record
from bookings import worker
from bookings.core import timing
from bookings.models import Search
from bookings.models.stored_offers import OFFERS
from policy.engine import Outcome
from policy.engine.rules import AirlineRule, Stance
from tests.conversation.talk import add_rules, audited, options, reply
from tests.replay.evidence import download
from tests.replay.test_replay_audit import replay
from tests.world import FLIGHT_ONLY, open_world
from travelagent import columns

THREE_CITIES = "From ORD to Denver, Seattle and San Francisco, 8 to 17 February, with hotels"
REFINEMENTS = (
    *("cheaper", "later", "earlier", "nonstop only", "on United", "leave after 9am"),
    *("any airline", "a cheaper hotel", "with breakfast", "show me more flights"),
)


@pytest.fixture
def busy(db):
    with open_world(size="real") as opened:
        yield opened


def verified_and_replayed(export, folder):
    path = folder / "booking.json"
    path.write_text(json.dumps(export))
    call_command("verify_audit", path)
    printed, error = replay(path)
    assert error is None
    return printed


@pytest.mark.long
def test_policy_and_wishes_choose_among_all_offers_and_not_the_cheapest(busy):
    add_rules(AirlineRule(stance=Stance.BLOCK, airlines=("UA", "AA"), action=Outcome.HIDDEN))
    trip = busy.ask(f"{FLIGHT_ONLY}, on Delta")
    found = Search.objects.get().offers
    deltas = [
        offer for offer in found if offer.airline == "DL" and offer.segments[0].cabin == "economy"
    ]
    assert deltas[-1] not in found[:200]
    listed = {option["details"]["id"] for option in trip.all_options("flight")}
    assert listed == {offer.id for offer in deltas}
    assert "may be missing" not in reply(trip)


def test_the_traveler_is_told_when_a_suppliers_limit_is_reached(db):
    with open_world(size="real", FLIGHT_SUPPLIERS=["amadeus"]) as world:
        trip = world.ask(FLIGHT_ONLY)
        assert options(trip, "flight")
        assert "the most results that I can get from Amadeus" in reply(trip)


def test_a_search_is_stored_whole_in_a_tenth_of_the_room_and_an_older_one_still_reads(busy):
    busy.ask(FLIGHT_ONLY)
    offers = Search.objects.get().offers
    plain = OFFERS.dump_json(offers).decode()
    assert len(offers) > 600
    assert len(offers.text) < len(plain) / 10
    with connection.cursor() as cursor:
        cursor.execute("UPDATE bookings_search SET offers = %s", [plain])
    assert Search.objects.get().offers == offers


def test_a_list_is_recorded_once_and_each_decision_refers_to_it(small_world):
    trip = small_world.ask(FLIGHT_ONLY).say("nonstop only").choose()
    [listed] = audited(trip, "offers.listed")
    references = [gate["input"]["offers"] for gate in audited(trip, "node.policy_gate")]
    references += audited(trip, "node.gatekeeper")[0]["input"]["markets"]
    assert references == [{"digest": listed["digest"], "count": 9}] * 3
    found = Search.objects.get().offers
    assert columns.unpack(listed["offers"]) == [offer.facts() for offer in found]


def test_a_plans_replies_that_wait_to_be_read_are_not_searched_for_again(small_world, settings):
    settings.SEARCHES_AT_ONCE = 4
    trip = small_world.ask(THREE_CITIES, wait=False)
    held = worker.claim(trip.row.pk)
    while not Search.objects.exists():
        held = worker.record(held, held.job.call())
    replies, searches = held.job.call(), Search.objects.count()

    small_world.clock.shift(timing.lease() * 2)

    assert worker.claim(trip.row.pk) is None
    worker.record(held, replies)
    assert len(small_world.calls("flight.search")) == searches > settings.SEARCHES_AT_ONCE
    assert Search.objects.filter(kind="flight").count() == searches


@pytest.mark.long
def test_a_trip_with_ten_refinements_exports_under_a_megabyte(busy, tmp_path):
    trip = busy.ask()
    for words in REFINEMENTS:
        trip.say(words)
    assert trip.choose().confirm()["state"] == "confirmed"
    export = download(busy, trip)
    assert len(json.dumps(export)) < 1_000_000
    assert "gatekeeper 1" in verified_and_replayed(export, tmp_path)


@pytest.mark.long
def test_a_partys_plan_verifies_and_replays_with_default_options(busy, tmp_path):
    trip = busy.ask(THREE_CITIES, role="arranger", travelers=["traveler", "colleague"])
    trip.do("selection", {"options": trip["plans"][0]["options"]})
    export = download(busy, trip)
    assert len(json.dumps(export)) < 3_000_000
    assert "gatekeeper 2" in verified_and_replayed(export, tmp_path)


@pytest.mark.long
def test_a_chain_that_repeats_its_lists_as_0_1_0_did_verifies_by_default(small_world, tmp_path):
    trip = small_world.ask(FLIGHT_ONLY)
    with transaction.atomic():
        for _ in range(9):
            record(trip.row.chain, "node.summarize", {"input": ["United Airlines " * 64] * 2000})
    export = download(small_world, trip)
    assert len(json.dumps(export)) > 32_000_000
    verified_and_replayed(export, tmp_path)
