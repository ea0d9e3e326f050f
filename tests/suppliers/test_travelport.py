"""Travelport's workbenches, tickets and errors, beyond what every adapter promises."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest
import time_machine

from tests.suppliers.journeys import drop_hold, hold, pay, void
from tests.suppliers.scripted import AGENCY, TRAVELER, done, flight_query, usd, verdict, write
from tests.suppliers.travelport_tap import COMMIT, DISCARD, OPEN, RETRIEVE, Tap, failure
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Operation, Status
from travelagent.suppliers.travelport import Travelport

WEDNESDAY = datetime(2027, 1, 13, 15, tzinfo=UTC)
STEPS = ["offerings$", "travelers$", "primarycontacts$", "travelagency$", "comments/list$"]


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(WEDNESDAY, tick=False) as traveller:
        yield traveller


@pytest.fixture
def tap(sandbox):
    return Tap(sandbox)


@pytest.fixture
def adapter(tap):
    return tap.adapter


def end_of(day):
    return datetime(2027, 1, day, 23, 59, tzinfo=AGENCY.zone)


def for_two(adapter):
    offer = done(adapter.search(flight_query(adults=2)))[0]
    people = (TRAVELER, TRAVELER.replace(given_name="Second"))
    return write(Operation.HOLD, offer.price, offer=offer, passengers=people)


def test_a_pnr_has_names_contacts_secure_flight_data_a_time_limit_and_our_remark(tap, adapter):
    person = TRAVELER.replace(given_name="Zoë", family_name="Müller-Test")
    record = done(adapter.send(hold(adapter).replace(passengers=(person,))))
    [traveler] = [body["Traveler"] for body in tap.bodies("POST .*/travelers")]
    assert (traveler["PersonName"]["Given"], traveler["PersonName"]["Surname"]) == (
        "ZOE",
        "MUELLERTEST",
    )
    assert (traveler["birthDate"], traveler["gender"]) == ("1985-04-12", "Female")
    contact = tap.bodies("POST .*/primarycontacts")[0]["PrimaryContact"]
    assert contact["Telephone"]["phoneNumber"] == "13125550100"
    assert AGENCY.email in tap.sent("POST .*/travelagency$")[0].content.decode()
    commit = tap.bodies(COMMIT)[0]["ReservationQueryCommitReservation"]
    assert commit["ReceivedFrom"] == "TRAVELAGENT"
    assert (record.expires_at, record.free_until) == (end_of(14), end_of(14))
    assert (record.our_reference, record.seats) == ("trip:0a1b2c3d", Seats.CONFIRMED)
    assert not tap.sent(DISCARD)


@pytest.mark.parametrize(
    "people", [(TRAVELER, TRAVELER), (TRAVELER.replace(family_name="試験"),)], ids=["two", "script"]
)
def test_travelers_who_cannot_be_booked_open_no_workbench(tap, adapter, people):
    outcome = adapter.send(hold(adapter).replace(passengers=people))
    assert verdict(outcome) == (Refused, Recovery.PERSON)
    assert not tap.sent(OPEN)


@pytest.mark.parametrize("step", [*(f"POST .*workbench/.*{step}" for step in STEPS), "GET "])
def test_a_workbench_that_expires_at_any_step_is_rebuilt(tap, adapter, sandbox, step):
    order = hold(adapter)
    tap.before(step, lambda: sandbox.arm("flight.workbench", "expired"))
    done(adapter.send(order))
    assert (len(tap.sent(OPEN)), len(tap.sent(COMMIT)), tap.statuses) == (2, 1, ["held"])


@pytest.mark.parametrize("prepare", [hold, pay])
@pytest.mark.parametrize("fault", ["expired", "refuse"], ids=["expired", "4350"])
def test_rebuilding_is_bounded_and_commits_nothing(tap, adapter, sandbox, prepare, fault):
    order, before = prepare(adapter), tap.statuses
    tap.requests.clear()
    sandbox.arm("flight.workbench", fault, times=99)
    assert verdict(adapter.send(order)) == (NotSent, Recovery.WAIT)
    assert (len(tap.sent(OPEN)), tap.sent(COMMIT), tap.statuses) == (3, [], before)
    sandbox.clear_faults()
    sandbox.arm("flight.workbench", fault)
    done(adapter.send(order))


def test_a_workbench_that_meets_4350_is_discarded_before_the_next_is_opened(tap, adapter):
    order = hold(adapter)
    tap.answer("POST .*/travelers", failure("4350"))
    done(adapter.send(order))
    sessions = tap.sent(f"{OPEN}|{DISCARD}")
    assert [request.method for request in sessions] == ["POST", "DELETE", "POST"]


@pytest.mark.parametrize("fault", ["refuse", "error", "lost_reply", "garbled", "rate_limit"])
@pytest.mark.parametrize("step", ["POST .*/travelers", COMMIT])
def test_an_abandoned_workbench_is_discarded_whatever_the_cause(tap, adapter, sandbox, fault, step):
    order = hold(adapter)
    operation = "flight.hold" if step == COMMIT else "flight.workbench"
    tap.before(step, lambda: sandbox.arm(operation, fault))
    outcome, _ = verdict(adapter.send(order))
    assert (len(tap.sent(OPEN)), len(tap.sent(DISCARD))) == (1, 1)
    assert (outcome is Unknown) is (step == COMMIT and fault not in ("refuse", "rate_limit"))


@pytest.mark.parametrize("fault", ["error", "lost_reply", "garbled", "expired_token"])
def test_a_discard_that_fails_does_not_change_the_outcome(tap, adapter, sandbox, fault):
    order = hold(adapter)
    sandbox.arm("flight.hold", "refuse")
    tap.before(DISCARD, lambda: sandbox.arm("flight.workbench", fault))
    assert verdict(adapter.send(order)) == (Refused, Recovery.REPLACE_OFFER)


@pytest.mark.parametrize("code", ["4100", "4350", "4367", "4434", "8506", "2599", "7777"])
def test_a_commit_is_never_sent_twice_and_an_unclear_one_is_in_doubt(tap, adapter, code):
    order = hold(adapter)
    tap.answer(COMMIT, failure(code))
    outcome = adapter.send(order)
    assert (type(outcome), outcome.code, len(tap.sent(COMMIT))) == (Unknown, code, 1)
    assert "TRAVELER/TEST" not in repr(outcome)


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (["4012"], (Refused, Recovery.REPLACE_OFFER)),
        (["4101"], (Refused, Recovery.SEARCH_AGAIN)),
        (["9010"], (Refused, Recovery.DROP_OFFER)),
        (["4227"], (Refused, Recovery.PERSON)),
        (["4012", "7777"], (Unknown, Recovery.LOOK_UP)),
    ],
)
def test_errors_inside_a_200_count_and_the_most_doubtful_wins(tap, adapter, codes, expected):
    order = hold(adapter)
    tap.answer(COMMIT, failure(*codes))
    assert verdict(adapter.send(order)) == expected


def test_a_locator_is_kept_in_spite_of_an_error_beside_it_and_a_failed_read(tap, adapter, sandbox):
    order = hold(adapter)
    tap.alter(COMMIT, lambda body: body.update(Result={"Error": [{"SourceCode": "4012"}]}))
    sandbox.arm("flight.look_up", "error")
    assert done(adapter.send(order)).id == sandbox.ledger()["flights"][0]["reference"]


def test_a_price_that_rose_before_the_workbench_never_reaches_the_commit(tap, adapter, sandbox):
    order = hold(adapter)
    sandbox.arm("flight.price", "price_up")
    done(adapter.price(order.offer))
    assert verdict(adapter.send(order)) == (Refused, Recovery.REPRICE)
    assert (tap.sent(COMMIT), len(tap.sent(DISCARD))) == ([], 1)


@pytest.mark.parametrize(("prepare", "left"), [(hold, []), (pay, ["held"])])
def test_a_price_that_rises_at_the_commit_is_not_accepted(tap, adapter, sandbox, prepare, left):
    order = prepare(adapter)
    sandbox.arm(order.operation.value, "price_up")
    assert verdict(adapter.send(order)) == (Refused, Recovery.REPRICE)
    assert (tap.statuses, len(tap.sent(DISCARD))) == (left, 1)


@pytest.mark.parametrize(
    ("offer", "recovery"),
    [({"scheduleChangeInd": True}, Recovery.REPLACE_OFFER), ({}, Recovery.DROP_OFFER)],
)
def test_a_commit_that_stops_at_new_times_or_a_short_connection_is_refused(
    tap, adapter, offer, recovery
):
    order = hold(adapter)
    result = {"status": "Not Processed", "Error": [{"Message": "Look again"}]}
    body = {"ReservationResponse": {"Result": result, "Reservation": {"Offer": [offer]}}}
    tap.answer(COMMIT, httpx.Response(200, json=body))
    assert verdict(adapter.send(order)) == (Refused, recovery)


def test_a_ticket_that_was_issued_in_spite_of_a_communication_error_is_reported(tap, adapter):
    order = pay(adapter)
    result = {"status": "Not Processed", "Error": [{"SourceCode": "2599"}]}
    tap.alter(COMMIT, lambda body: body.update(Result=result))
    assert done(adapter.send(order)).status is Status.TICKETED


def test_results_older_than_twelve_minutes_call_for_a_new_search(adapter, clock):
    order = hold(adapter)
    assert order.offer.expires_at == WEDNESDAY + timedelta(minutes=12)
    clock.move_to(order.offer.expires_at)
    assert verdict(adapter.price(order.offer)) == (Refused, Recovery.SEARCH_AGAIN)
    assert verdict(adapter.send(order)) == (Refused, Recovery.SEARCH_AGAIN)


@pytest.mark.parametrize(
    ("code", "expected"),
    [("UC", (Refused, Recovery.REPLACE_OFFER)), ("NN", (NotSent, Recovery.AWAIT_SEATS))],
)
def test_a_pnr_without_a_seat_is_reported_and_not_ticketed(tap, adapter, sandbox, code, expected):
    sandbox.arm("flight.hold", "segment_status", code=code)
    order = pay(adapter)
    assert order.target.segment_statuses == ("HK", code)
    assert verdict(adapter.send(order)) == expected
    assert tap.statuses == ["held"]


def test_a_seat_that_is_lost_as_the_workbench_opens_is_not_ticketed(tap, adapter, sandbox):
    order = pay(adapter)

    def lose_seat():
        sandbox.arm("flight.look_up", "segment_status", code="HX")
        adapter.look_up(order)

    tap.before(OPEN, lose_seat)
    assert verdict(adapter.send(order)) == (NotSent, Recovery.WAIT)
    assert verdict(adapter.send(order)) == (Refused, Recovery.REPLACE_OFFER)


def test_statuses_are_read_again_after_ticketing(adapter, sandbox):
    order = pay(adapter)
    sandbox.arm("flight.ticket", "segment_status", code="UN")
    record = done(adapter.send(order))
    assert (record.status, record.segment_statuses) == (Status.TICKETED, ("HK", "UN"))


def test_a_lapsed_hold_is_cancelled_at_its_old_price_and_is_not_ticketed(adapter, clock):
    order = pay(adapter)
    clock.move_to(order.target.expires_at)
    record = done(adapter.retrieve(order.target.id.lower()))
    assert (record.status, record.amount, record.penalty) == ("cancelled", order.amount, usd(0))
    assert verdict(adapter.send(order)) == (Refused, Recovery.DROP_OFFER)


@pytest.mark.parametrize("prepare", [pay, void])
def test_an_amount_other_than_the_pnrs_changes_nothing(tap, adapter, prepare):
    order, before = prepare(adapter), tap.statuses
    assert isinstance(adapter.send(order.replace(amount=order.amount + usd("0.01"))), Refused)
    assert tap.statuses == before


def test_every_traveler_needs_a_ticket_and_all_are_voided_together(tap, adapter):
    order = for_two(adapter)
    order = order.replace(operation=Operation.TICKET, target=done(adapter.send(order)))
    assert len(done(adapter.send(order)).tickets) == 2
    tap.alter(RETRIEVE, lambda body: body["Reservation"]["Receipt"].pop())
    assert done(adapter.look_up(order)).status is Status.PENDING
    record = done(adapter.send(order.replace(operation=Operation.CANCEL_FLIGHT)))
    assert (record.status, record.amount, len(record.tickets)) == ("voided", order.amount, 2)


def test_the_void_deadline_follows_the_day_of_issue(tap, adapter, clock):
    order = pay(adapter)
    clock.shift(timedelta(days=1))
    record = done(adapter.send(order))
    assert record.free_until == end_of(15)
    clock.move_to(record.free_until + timedelta(minutes=2))
    assert done(adapter.look_up(order)) == record
    outcome = adapter.send(order.replace(operation=Operation.CANCEL_FLIGHT))
    assert verdict(outcome) == (Refused, Recovery.PERSON)
    assert done(adapter.look_up(order)) == record


def test_a_cancellation_carries_on_after_its_void_and_nothing_tickets_again(tap, adapter, sandbox):
    order = void(adapter)
    tap.before("POST .*/receipts", lambda: sandbox.arm("flight.cancel", "refuse"))
    assert isinstance(adapter.send(order), Unknown)
    halfway = done(adapter.look_up(order))
    assert (halfway.status, halfway.tickets) == (Status.HELD, order.target.tickets)
    again = adapter.send(order.replace(operation=Operation.TICKET))
    assert verdict(again) == (Refused, Recovery.PERSON)
    assert done(adapter.send(order)).status is Status.VOIDED
    assert len(tap.sent("POST .*/void")) == 1


def test_a_ticket_without_flights_is_still_a_ticket(tap, adapter):
    order = void(adapter)
    tap.alter(RETRIEVE, lambda body: body["Reservation"].pop("Offer"))
    record = done(adapter.retrieve(order.target.id))
    assert (record.status, record.segment_statuses) == (Status.TICKETED, ())
    assert record.amount == order.amount


def test_a_refund_of_an_amount_that_is_not_shown_counts_as_nothing_back(tap, adapter):
    order = void(adapter)

    def refund(body):
        del body["Reservation"]["Offer"]
        body["Reservation"]["Receipt"][-1]["Document"][0]["@type"] = "DocumentTicketRefund"

    tap.alter(RETRIEVE, refund)
    record = done(adapter.look_up(order))
    assert (record.status, record.penalty) == (Status.CANCELLED, order.amount)
    assert not record.penalty_shown


def test_flights_whose_fare_has_lapsed_still_have_to_be_cancelled(tap, adapter):
    order = drop_hold(adapter)
    unpriced = {"Offer": [], "UnpricedSegments": {"UnpricedFlightSegment": [{"id": "1"}]}}
    tap.alter(RETRIEVE, lambda body: body["Reservation"].update(unpriced))
    done(adapter.send(order))
    assert tap.statuses == ["cancelled"]


def test_an_empty_reply_is_not_a_cancelled_reservation(tap, adapter):
    order = drop_hold(adapter)
    tap.alter(RETRIEVE, lambda body: body.update(Reservation={}))
    assert isinstance(adapter.look_up(order), Unknown)


def test_one_token_serves_until_it_is_nearly_a_day_old(tap, adapter, clock):
    done(adapter.send(hold(adapter)))
    clock.shift(timedelta(hours=23, minutes=56))
    done(adapter.check_access())
    assert len(tap.sent("POST .*/token")) == 2


@pytest.mark.parametrize(
    ("credentials", "accepted"),
    [
        ({}, True),
        ({"username": "agent", "password": "word"}, True),
        ({"username": "agent", "password": "invalid-word"}, False),
        ({"access_group": "invalid-word"}, False),
    ],
)
def test_access_is_checked_under_either_grant(loopback, credentials, accepted):
    adapter = Travelport(
        **{"client_id": "id", "client_secret": "secret", "access_group": "group"} | credentials,
        agency=AGENCY,
        base_url="http://127.0.0.1/travelport/11",
        token_url="http://127.0.0.1/travelport/oauth/token",
        timeout=5,
        transport=loopback,
    )
    outcome = adapter.check_access()
    if accepted:
        assert done(outcome) is None
    else:
        assert verdict(outcome) == (NotSent, Recovery.REFRESH_TOKEN)
        assert "invalid-word" not in repr(outcome)
