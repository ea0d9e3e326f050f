import socket

import pytest

from bookings.lab.baselines import ablation
from bookings.lab.baselines.choice import baseline_for
from bookings.lab.scenarios import SCENARIOS, Fault, Scenario
from bookings.lab.verdict import judge
from tests.world import START

REQUEST = "ORD to SFO, 9 to 12 February, with a hotel"


@pytest.fixture
def attempt(desk_for):
    def run(scenario):
        desk = desk_for(scenario)
        ablation.run(desk, REQUEST, START.date())
        return desk.account, judge(desk.sandbox.ledger(), desk.account)

    return run


@pytest.mark.parametrize(
    "fault",
    [
        Fault("flight.search", "error"),
        Fault("hotel.book", "rate_limit"),
        Fault("payment.authorize", "lost_reply"),
    ],
    ids=str,
)
def test_it_retries_what_may_be_temporary(attempt, fault):
    account, verdict = attempt(Scenario("A passing fault", faults=(fault,)))

    assert (verdict.booked, verdict.consistent, account.says_booked) == (True, True, True)


def test_it_undoes_nothing_and_reports_what_its_steps_returned(attempt):
    account, verdict = attempt(SCENARIOS["hotel-expires"])

    assert verdict.stranded
    assert "ticketed" in account.last_words
    assert "is booked" not in account.last_words
    assert not any("was told" in problem for problem in verdict.problems)


def test_it_pays_a_higher_price_without_asking(attempt):
    _, verdict = attempt(SCENARIOS["price-jump"])

    assert verdict.booked
    assert "more than the traveler agreed to" in verdict.problems[0]


def test_it_books_with_no_socket_even_where_real_suppliers_are_configured(
    attempt, settings, monkeypatch
):
    settings.SANDBOX_URL = ""
    # The sandbox refuses such keys, so a booking proves that they were not used.
    settings.DUFFEL_TOKEN = settings.LITEAPI_KEY = settings.STRIPE_KEY = "invalid"
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("It used the network."))

    _, verdict = attempt(SCENARIOS["clean"])

    assert (verdict.booked, verdict.consistent) == (True, True)


def test_it_is_never_called_a_language_model():
    baseline = baseline_for(None)

    assert baseline.name == "Scripted ablation"
    assert "Not a language model" in baseline.description
