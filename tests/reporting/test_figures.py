"""The dashboard's figures are the suppliers' own, whatever became of the trips."""

from datetime import timedelta
from decimal import Decimal
from io import StringIO
from unittest import mock

import pytest
from django.core.management import call_command

from bookings.models import AttemptFact, Case, ModelCall, PresenceFact, PurchaseFact, Search
from bookings.reporting import facts
from bookings.reporting.dashboard import PANELS
from bookings.services import desk
from policy.engine import Outcome
from policy.engine.rules import AirlineRule, Stance
from tests.bookings.money import at_suppliers, on_the_card
from tests.conversation.conftest import model  # noqa: F401
from tests.conversation.talk import add_rules, only_drafting, reading
from tests.reporting.reading import signed_in, table, total, who_is_where
from tests.world import NEEDS_APPROVAL
from travelagent.accounts.models import TravelerGroup


def everything(world):
    return {name: table(world, name, on="2027-02-10") for name in PANELS}


@pytest.mark.long
def test_spend_is_net_and_agrees_with_the_ledger_after_every_turn(world):
    def agrees():
        return total(world, "spend") == at_suppliers(world) == on_the_card(world) > 0

    trip = world.book("penalty", "prepaid")
    assert agrees()
    world.clock.shift(timedelta(days=21))
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    assert agrees()
    january, february = table(world, "spend")[-2:]
    assert (Decimal(january[-1]), february[-1]) == (at_suppliers(world), "0.00")
    assert [row[:2] for row in table(world, "suppliers")] == [["Duffel", "1"], ["LiteAPI", "1"]]
    assert table(world, "co2")[-2][1:] == ["1", "0", "0.0", ""], "Duffel gives a change no figure"

    trip.cancel()
    assert agrees()
    assert total(world, "spend", 3) == at_suppliers(world), "All that is left is penalties"
    assert total(world, "savings", 1) == total(world, "rollbacks", 2) == 0
    assert who_is_where(world, "2027-02-10") == {}

    page = signed_in(world).get(f"/admin/bookings/booking/{trip.id}/change/").text
    assert ", replaced by United Airlines" in page
    assert "Demo Traveler agreed to cancel " in page


@pytest.mark.long
def test_a_party_is_counted_once_and_each_of_it_is_where_their_own_parts_put_them(world):
    sales, board = (TravelerGroup.objects.create(name=name) for name in ("Sales", "Board"))
    world.people["traveler"].traveler_groups.add(sales, board)
    world.people["colleague"].traveler_groups.add(sales)
    trip = world.book(role="arranger", travelers=("traveler", "colleague"))
    each = at_suppliers(world) / 2
    groups = {name: tuple(map(Decimal, sums)) for name, *sums in table(world, "groups")}
    assert (groups["Sales"][1], groups["Board"][1]) == (2 * each, each)
    assert abs(groups["Board"][0] - each / 2) <= Decimal("0.01")
    assert total(world, "groups", 1) == total(world, "airlines-and-hotels", 2) == 2 * each
    assert table(world, "policy")[0] == ["In policy", "1", "100.0"]
    assert total(world, "co2") == 2 * trip.part("flight")["details"]["emissions_kg"]
    listed = signed_in(world).get("/admin/bookings/booking/").text
    assert "Demo Traveler, Demo Colleague" in listed
    assert "Demo Arranger" in listed

    trip.cancel(trip.part("hotel", "colleague"))
    world.sandbox.disrupt(trip.part("flight", "traveler")["reference"], minutes=24 * 60)
    world.sandbox.disrupt(trip.part("flight", "colleague")["reference"], slice=1, cancelled=True)
    world.wait(days=1, minutes=1)
    there = "San Francisco, US"
    assert who_is_where(world, "2027-02-09").keys() == {"Demo Colleague"}
    assert who_is_where(world, "2027-02-11") == {
        "Demo Traveler": (there, "At a hotel"),
        "Demo Colleague": (there, "No flight onward"),
    }
    assert who_is_where(world, "2027-02-13").keys() == {"Demo Colleague"}
    assert table(world, "cases") == [["Supplier's record differs", "1", "0"]]

    facts.unlink(trip.row.reservations.filter(traveler=world.people["colleague"]))
    assert who_is_where(world, "2027-02-11").keys() == {"Demo Traveler"}
    assert total(world, "groups", 1) == at_suppliers(world)


@pytest.mark.long
def test_savings_are_against_the_policy_and_the_times_of_the_day_and_survive_a_rebuild(world):
    """United's 08:40 is bought. American's 10:20 is cheaper, and so is United's 06:10."""
    bought = world.booked("penalty", None).row.reservations.get(kind="flight")
    lowest = {
        f"{offer.segments[0].departs_at:%H:%M}": offer.price.amount
        for offer in sorted(bought.search.offers, key=lambda offer: -offer.price.amount)
    }
    assert lowest["06:10"] < lowest["10:20"] < lowest["08:40"] == bought.paid.amount
    add_rules(AirlineRule(stance=Stance.BLOCK, airlines=("AA",), action=Outcome.HIDDEN))
    world.book("penalty", None, role="colleague")
    assert table(world, "savings")[-1][1:4] == ["2", "2", "1"]
    assert total(world, "savings") == lowest["08:40"] - lowest["10:20"]
    assert total(world, "searches") == Decimal("3.25") * len(world.calls("flight.search"))

    before = everything(world)
    for fact_model in (PurchaseFact, AttemptFact, PresenceFact):
        fact_model.objects.all().delete()
    assert total(world, "spend") == 0
    call_command("rebuild_reports", stdout=StringIO())
    Search.objects.update(offers=())
    call_command("rebuild_reports", stdout=StringIO())
    assert everything(world) == before


def test_an_approved_trip_is_out_of_policy_and_its_wait_is_timed(world):
    trip = world.offered(NEEDS_APPROVAL)
    trip.select(trip.option("flight", policy="needs_approval"), reason="A board meeting").confirm()
    world.clock.shift(timedelta(hours=5))
    trip.decide("approve")
    assert ["4 to 24 hours", "1", "100.0"] in table(world, "approvals")
    assert table(world, "policy")[-1] == ["Needed approval", "1", "100.0"]
    assert "5.0 h" in signed_in(world).get("/admin/").text
    assert total(world, "approvals", 1, first="2027-01-13", last="2027-01-31") == 0


def test_a_rollback_costs_what_it_left_until_the_desk_has_undone_it(world):
    trip = world.quoted(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    trip.confirm()
    assert table(world, "rollbacks")[-1] == ["2027-01", "0", "0", "1"]
    assert total(world, "spend") == at_suppliers(world) > 0
    assert (total(world, "cases", 1), who_is_where(world, "2027-02-10")) == (1, {})

    desk.act(Case.objects.get().pk, desk.Action.RETRY, by=world.people["travel_manager"])
    world.run()
    assert table(world, "rollbacks")[-1] == ["2027-01", "0", "1", "0"]
    assert total(world, "spend") == total(world, "cases", 1) == total(world, "policy", 1) == 0


def test_a_fault_in_reporting_is_logged_and_holds_up_no_booking(small_world, caplog):
    with mock.patch.object(PresenceFact.objects, "bulk_create", side_effect=ValueError):
        small_world.book(room=None)
        assert total(small_world, "spend") == 0
    assert "are stale" in caplog.text
    assert total(small_world, "spend") > 0


def test_model_calls_are_counted_with_their_tokens_and_priced_once_a_price_is_set(
    world,
    model,  # noqa: F811
    settings,
):
    model.respond = only_drafting("Happy to help. {question}")
    trip = world.ask("Flight to New York on 3 March")
    assert trip.row.model_calls == 2
    assert table(world, "model")[-1] == ["2027-01", "2", "1", "120", "30", ""]

    model.respond = lambda request: reading()
    trip.say("whichever is closest to Brooklyn")
    calls = len(model.requests)
    assert ModelCall.objects.filter(input_tokens=120).count() == calls - 1 > 1
    settings.MODEL_INPUT_PRICE, settings.MODEL_OUTPUT_PRICE = Decimal(1000), Decimal(2000)
    assert total(world, "model") == (calls - 1) * Decimal("0.18")
