"""Airline credits are offered, spent, given back and warned of."""

from datetime import timedelta
from decimal import Decimal

import pytest

from bookings.models import AirlineCredit, Notice
from bookings.services.airline_credits import warn_of_expiry
from tests.bookings.credits import choose_credit, earn_credit, quote_fare, quote_with_credit
from tests.bookings.money import amount, at_suppliers, on_the_card
from tests.proofs.orders import verdict
from tests.web.pages import Visitor, url_of
from tests.world import FARES, FLIGHT_ONLY
from travelagent.suppliers.duffel.airline_credits import Pricing

CREDIT = Decimal("525.80")
SEMI_FLEX, MAIN_CABIN = Decimal("571.80"), Decimal("332.30")


@pytest.fixture
def world(small_world):
    return small_world


def terms(trip):
    return " ".join(trip["quote"]["terms"])


def total(trip):
    return amount(trip["quote"]["total"])


def unused():
    return [credit.amount.amount for credit in AirlineCredit.objects.filter(used_at=None)]


def ticket(world):
    return world.sandbox.ledger()["flights"][-1]


@pytest.mark.long
def test_a_credit_pays_for_a_matching_fare_and_the_card_only_for_the_rest(world):
    earn_credit(world)
    trip = quote_fare(world, "penalty")
    assert total(trip) == SEMI_FLEX - CREDIT
    assert "flight credit pays $525.80 of the ticket’s $571.80" in trip.last_words
    assert AirlineCredit.objects.get().code not in str(trip.read())

    trip.confirm()

    assert (trip["state"], Decimal(ticket(world)["paid_by_credit"])) == ("confirmed", CREDIT)
    assert on_the_card(world) == at_suppliers(world) == SEMI_FLEX
    assert (unused(), verdict(trip)) == ([], [])
    traveler = Visitor(world.people["traveler"])
    receipt = traveler.open(f"{url_of(trip)}receipt/")
    assert "Paid with airline credit" in receipt.text
    assert receipt.one(id="net").text == receipt.one(id="on-card").text == "$46.00"
    assert "Paid for United" in traveler.open("/credits/").text
    assert traveler.post(f"/credits/{AirlineCredit.objects.get().pk}/mark/", unused=1).status == 404


@pytest.mark.long
def test_a_credit_worth_more_than_the_fare_is_offered_and_used_only_when_asked_for(world):
    earn_credit(world)
    traveler = Visitor(world.people["traveler"])
    assert "Your $525.80 credit can pay" in traveler.open(url_of(world.ask(FLIGHT_ONLY))).text
    trip = quote_fare(world, "voidable")
    assert total(trip) == MAIN_CABIN
    assert "is not used: it is worth more than this fare" in terms(trip)

    traveler.open(url_of(trip))
    traveler.press("Use the credit")
    assert total(trip) == 0
    assert "The airline may keep the other $193.50" in terms(trip)
    traveler.press("Keep the credit")
    assert (total(trip), "you chose to keep it" in terms(trip)) == (MAIN_CABIN, True)

    choose_credit(trip, True).confirm()
    assert (trip["state"], on_the_card(world), verdict(trip)) == ("confirmed", CREDIT, [])


@pytest.mark.long
def test_use_my_united_credit_spends_it_and_keep_my_credit_does_not(world):
    earn_credit(world)
    trip = world.ask(f"{FLIGHT_ONLY}. Use my United credit")
    assert total(trip.select(trip.find("flight", FARES["voidable"]))) == 0
    trip.say("Keep my credit")
    assert total(trip.select(trip.find("flight", FARES["voidable"]))) == MAIN_CABIN
    assert "you chose to keep it" in trip.last_words


@pytest.mark.long
def test_a_credit_that_was_asked_for_and_cannot_be_used_is_never_passed_over(world):
    trip = choose_credit(quote_fare(world, "penalty"), True)
    assert "No airline credit is used: none on record" in trip.last_words
    earn_credit(world, "colleague")
    assert "none on record" in terms(choose_credit(trip, True))

    earn_credit(world)
    AirlineCredit.objects.update(supplier_id="")
    trip = choose_credit(quote_fare(world, "penalty"), True)
    assert total(trip) == SEMI_FLEX
    assert "of $525.80 (to use by 12 Jan 2028) is not used: it cannot be spent here" in terms(trip)


@pytest.mark.long
@pytest.mark.parametrize("operation", ["flight.price", "flight.ticket"])
def test_a_credit_that_the_airline_refuses_asks_again_before_the_card_pays_more(world, operation):
    trip = quote_with_credit(world, "penalty")
    world.arm(operation, "credit_gone")
    trip.confirm()
    assert (trip["state"], total(trip), on_the_card(world)) == ("quoted", SEMI_FLEX, CREDIT)
    assert "does not take the United Airlines flight credit" in trip.last_words
    assert (trip.confirm()["state"], verdict(trip)) == ("confirmed", [])


@pytest.mark.long
def test_a_credit_is_untouched_by_a_booking_that_fails_before_its_ticket(world):
    trip = quote_with_credit(world, "penalty", "refundable")
    world.arm("hotel.book", "refuse")
    assert (trip.confirm()["state"], unused(), verdict(trip)) == ("rolled_back", [CREDIT], [])


@pytest.mark.long
def test_each_of_a_party_spends_only_their_own_credit(world):
    earn_credit(world)
    trip = world.ask(FLIGHT_ONLY, role="arranger", travelers=["traveler", "colleague"])
    trip.select(trip.find("flight", FARES["penalty"]), reason="It fits.")
    assert total(trip) == 2 * SEMI_FLEX - CREDIT
    assert (trip.confirm()["state"], unused(), verdict(trip)) == ("confirmed", [], [])


def test_a_credit_that_costs_a_fee_to_use_covers_nothing():
    method = {"type": "airline_credit", "charge_amount": "100.00", "charge_currency": "USD"}
    free, for_a_fee = (
        Pricing.model_validate({"intended_payment_methods": [method | {"penalty_amount": fee}]})
        for fee in (None, "150.00")
    )
    assert (str(free.covered_by_credit("USD")), for_a_fee.covered_by_credit("USD")) == (
        "$100.00",
        None,
    )


@pytest.mark.long
def test_a_cancellation_says_what_becomes_of_the_credit_and_refunds_only_money(world):
    trip = quote_with_credit(world, "penalty").confirm()
    world.wait(days=5)
    quote = trip.quote_cancellation()
    assert amount(quote["refund"]) == 0
    assert "that paid for it comes back as credit" in " ".join(quote["remarks"])
    assert "that paid for it is lost" in " ".join(quote["remarks"])
    trip.cancel()
    assert unused() == [Decimal(ticket(world)["credit_restored"])]
    assert on_the_card(world) == at_suppliers(world)
    assert (trip["state"], verdict(trip)) == ("cancelled", [])


@pytest.mark.long
def test_a_voided_ticket_gives_its_credit_back_to_be_spent_again(world):
    trip = quote_with_credit(world, "voidable").confirm().cancel()
    assert unused() == [MAIN_CABIN]
    assert "It gave a credit of $332.30" in trip.last_words
    again = quote_fare(world, "penalty").confirm()
    assert (again["state"], Decimal(ticket(world)["paid_by_credit"])) == ("confirmed", MAIN_CABIN)
    assert on_the_card(world) == at_suppliers(world)


@pytest.mark.long
def test_a_ticket_that_a_credit_paid_for_can_be_changed(world):
    trip = quote_with_credit(world, "penalty").confirm()
    trip.quote_change("flight", return_date="2027-02-13").confirm()
    assert (ticket(world)["changes"], verdict(trip)) == (1, [])
    assert on_the_card(world) == at_suppliers(world)


def test_the_owner_is_warned_a_month_and_a_week_before_a_credit_expires(world):
    earn_credit(world)
    warnings = Notice.objects.filter(subject__endswith="expires on 12 Jan 2028")
    counts = []
    for days in (334, 1, 1, 22, 1, 30):
        world.clock.shift(timedelta(days=days))
        warn_of_expiry()
        counts.append(warnings.count())
    assert counts == [0, 1, 1, 2, 2, 2]
    assert {warning.recipient for warning in warnings} == {"traveler@example.com"}
