"""Holding, ticketing and undoing flights through Sabre."""

from base64 import b64decode
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import time_machine

from tests.suppliers.sabre_office import Office, errors
from tests.suppliers.scripted import AGENCY, SECRET, TRAVELER, done, usd, verdict
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Operation, Status

COMPANION = TRAVELER.replace(given_name="Zoë", family_name="O'Neill-Müller", gender="m")


@pytest.fixture
def office(sandbox):
    return Office(sandbox)


def hold(office, brand="Main Cabin", party=(TRAVELER,)):
    offers = office.flights(adults=len(party))
    offer = next(offer for offer in offers if offer.slices[0].fare_family == brand)
    return office.order(offer, passengers=party)


def pay(office, *fare):
    return office.then(hold(office, *fare), Operation.TICKET)


def undo(office, *fare):
    return office.then(pay(office, *fare), Operation.CANCEL_FLIGHT)


def after_the_void_window():
    return time_machine.travel(datetime.now(UTC) + timedelta(days=5))


def test_the_credentials_are_encoded_twice_and_the_token_is_kept(office):
    office.flights()
    office.flights()
    (sign_in,) = [request for request in office.requests if request.url.path.endswith("/token")]
    halves = b64decode(sign_in.headers["authorization"].removeprefix("Basic ")).split(b":")
    assert [b64decode(half).decode() for half in halves] == ["V1:desk:AB12:AA", SECRET]


def test_checking_access_finds_a_wrong_password_and_a_missing_entitlement(sandbox, office):
    wrong = Office(sandbox, password="invalid").adapter.check_access()
    assert verdict(wrong) == (NotSent, Recovery.REFRESH_TOKEN)
    denied = {"errorCode": "ERR.2SG.SEC.NOT_AUTHORIZED"}
    office.instead["getBooking"] = httpx.Response(403, json=denied)
    assert verdict(office.adapter.check_access()) == (Refused, Recovery.PERSON)


def test_a_pnr_has_names_contacts_secure_flight_data_a_time_limit_and_our_remark(office):
    write = hold(office, party=(TRAVELER, COMPANION))
    record = done(office.adapter.send(write))
    (request,) = office.sent("createBooking")
    assert request["travelers"][1]["identityDocuments"] == [
        {
            "documentType": "SECURE_FLIGHT_PASSENGER_DATA",
            "givenName": "ZOE",
            "surname": "ONEILLMUELLER",
            "birthDate": "1985-04-12",
            "gender": "MALE",
        }
    ]
    assert request["contactInfo"]["phones"][:2] == [AGENCY.phone, TRAVELER.phone]
    assert request["receivedFrom"] == "TRAVELAGENT"
    assert office.ledger(field="our_reference") == [write.reference]
    tomorrow = write.created_at + timedelta(hours=24)
    assert record.expires_at == tomorrow.replace(second=0, microsecond=0)


def test_the_same_write_makes_the_same_bytes_later(office):
    write = hold(office)
    office.adapter.send(write)
    with time_machine.travel(datetime.now(UTC) + timedelta(hours=1)):
        office.adapter.send(write)
    assert office.requests[-1].content == office.requests[-2].content


@pytest.mark.parametrize(
    ("change", "recovery"),
    [
        ({"passengers": (TRAVELER.replace(family_name="A" * 60),)}, Recovery.PERSON),
        ({"passengers": (TRAVELER.replace(family_name="山田"),)}, Recovery.PERSON),
        ({"passengers": (TRAVELER, COMPANION)}, Recovery.PERSON),
        ({"offer": None}, Recovery.PERSON),
        ({"amount": usd(1)}, Recovery.REPRICE),
    ],
)
def test_a_hold_that_cannot_be_right_is_never_sent(office, change, recovery):
    assert verdict(office.adapter.send(hold(office).replace(**change))) == (Refused, recovery)
    assert office.sent("createBooking") == []


@pytest.mark.parametrize(
    ("fault", "recovery"),
    [
        ("price_up", Recovery.REPRICE),
        ("expired", Recovery.SEARCH_AGAIN),
        ("refuse", Recovery.REPLACE_OFFER),
        ("segment_status", Recovery.REPLACE_OFFER),
    ],
)
def test_a_hold_that_fails_inside_a_200_leaves_no_pnr(office, fault, recovery):
    write = hold(office)
    office.sandbox.arm("flight.hold", fault)
    assert verdict(office.adapter.send(write)) == (Refused, recovery)
    assert office.ledger() == []


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("NN", (NotSent, Recovery.AWAIT_SEATS)),
        ("TK", (Refused, Recovery.REPLACE_OFFER)),
        ("HX", (Refused, Recovery.REPLACE_OFFER)),
    ],
)
def test_a_pnr_without_its_seats_is_reported_and_never_ticketed(office, code, outcome):
    write = hold(office)
    office.sandbox.arm("flight.hold", "segment_status", code=code)
    write = office.then(write, Operation.TICKET)
    assert write.target.segment_statuses == ("HK", code)
    assert verdict(office.adapter.send(write)) == outcome
    assert office.sent("fulfillFlightTickets") == []


def test_a_seat_lost_while_ticketing_shows_on_the_ticketed_record(office):
    write = pay(office)
    office.sandbox.arm("flight.ticket", "segment_status", code="UC")
    record = done(office.adapter.send(write))
    assert (record.status, record.seats) == (Status.TICKETED, Seats.NONE)


@pytest.mark.parametrize(("readable", "seats"), [(True, Seats.CONFIRMED), (False, Seats.REQUESTED)])
def test_a_locator_is_kept_whatever_else_goes_wrong(office, readable, seats):
    write = hold(office)
    office.edits["createBooking"] = lambda body: body.update(errors("TIMEOUT"), booking=None)
    if not readable:
        office.sandbox.arm("flight.look_up", "error")
    record = done(office.adapter.send(write))
    assert ([record.id], record.seats) == (office.ledger(field="id"), seats)
    assert (record.status, record.our_reference) == (Status.HELD, write.reference)


def test_a_fare_that_rose_after_the_hold_is_not_ticketed(office):
    write = pay(office)
    office.sandbox.arm("flight.ticket", "price_up")
    assert verdict(office.adapter.send(write)) == (Refused, Recovery.REPRICE)
    assert office.ledger() == ["held"]


def test_a_hold_is_ticketed_only_at_exactly_the_agreed_amount(office):
    write = pay(office)
    outcome = office.adapter.send(write.replace(amount=write.amount + usd("0.01")))
    assert verdict(outcome) == (Refused, Recovery.REPRICE)
    assert office.sent("fulfillFlightTickets") == []


def test_a_hold_that_lapses_is_not_ticketed(office):
    write = pay(office)
    office.sandbox.arm("flight.ticket", "expired")
    for _ in range(2):
        assert verdict(office.adapter.send(write)) == (Refused, Recovery.DROP_OFFER)
    assert done(office.adapter.look_up(write)).status is Status.CANCELLED


def test_voided_tickets_are_not_issued_again(office):
    write = undo(office)
    office.instead["cancelBooking"] = errors("UNABLE_TO_CANCEL")
    assert isinstance(office.adapter.send(write), Unknown)
    record = done(office.adapter.look_up(write))
    assert (record.status, record.tickets) == (Status.HELD, write.target.tickets)
    again = office.adapter.send(write.replace(operation=Operation.TICKET))
    assert verdict(again) == (Refused, Recovery.PERSON)


def test_tickets_for_only_some_of_the_party_are_pending(office):
    write = pay(office, "Main Cabin", (TRAVELER, COMPANION))
    office.edits["getBooking"] = lambda body: body.get("flightTickets", [None]).pop()
    record = done(office.adapter.send(write))
    assert (record.status, len(record.tickets), record.amount) == (Status.PENDING, 1, write.amount)


def test_ticketing_that_the_pnr_does_not_show_is_in_doubt(office):
    write = pay(office)
    office.instead["fulfillFlightTickets"] = {"warnings": [{"type": "FULFILLMENT_NOT_CONFIRMED"}]}
    assert isinstance(office.adapter.send(write), Unknown)


def test_a_ticketed_pnr_whose_tickets_are_left_out_is_not_taken_for_a_hold(office):
    write = undo(office)
    office.edits["getBooking"] = lambda body: body.pop("flightTickets")
    assert isinstance(office.adapter.send(write), NotSent)
    assert office.sent("cancelBooking") == []


def test_a_ticket_can_be_voided_until_the_agency_s_deadline(office):
    deadline = AGENCY.void_deadline(AGENCY.today(datetime.now(UTC)))
    assert undo(office).target.free_until == deadline


def test_a_party_s_tickets_are_voided_before_its_seats_are_released(office):
    write = undo(office, "Main Cabin", (TRAVELER, COMPANION))
    office.requests.clear()
    record = done(office.adapter.send(write))
    assert (record.status, record.amount, record.penalty) == (Status.VOIDED, write.amount, usd(0))
    actions = [request.url.path.rpartition("/")[2] for request in office.requests]
    assert actions.index("voidFlightTickets") < actions.index("cancelBooking")


def test_a_void_that_an_earlier_attempt_just_made_is_carried_on_from(office):
    write = undo(office)
    office.edits["voidFlightTickets"] = lambda body: body.update(
        errors("UNABLE_TO_VOID_TICKET"), voidedTickets=None
    )
    assert done(office.adapter.send(write)).status is Status.VOIDED


def test_a_void_that_took_only_some_tickets_is_in_doubt(office):
    write = undo(office)
    office.instead["voidFlightTickets"] = errors("UNABLE_TO_VOID_TICKET", voidedTickets=["1"])
    assert isinstance(office.adapter.send(write), Unknown)


def test_past_the_void_window_a_flexible_fare_is_refunded(office):
    write = undo(office, "Economy Flex", (TRAVELER, COMPANION))
    with after_the_void_window():
        record = done(office.adapter.send(write))
    assert (record.status, record.penalty) == (Status.CANCELLED, usd(0))
    assert office.ledger() == ["cancelled"]


@pytest.mark.parametrize("brand", ["Main Cabin", "Business"])
def test_past_the_void_window_nothing_changes_unless_the_amount_comes_back(office, brand):
    write = undo(office, brand)
    with after_the_void_window():
        assert verdict(office.adapter.send(write)) == (Refused, Recovery.PERSON)
        assert done(office.adapter.look_up(write)) == write.target


def test_a_refund_with_a_penalty_is_made_when_the_write_allows_for_it(office):
    write = undo(office, "Business")
    penalty = write.offer.refund_penalty
    with after_the_void_window():
        too_much = write.replace(amount=write.amount - penalty + usd("0.01"))
        assert verdict(office.adapter.send(too_much)) == (Refused, Recovery.PERSON)
        terms = done(office.adapter.quote_cancellation(write.target, write.offer))
        record = done(office.adapter.send(write.replace(amount=terms.refund)))
    assert (terms.penalty, terms.void) == (penalty, False)
    assert record.penalty == penalty
    assert office.ledger(field="penalty") == [str(penalty.amount)]


def test_a_refund_that_is_only_an_estimate_is_not_made(office):
    write = undo(office, "Economy Flex")
    office.edits["checkFlightTickets"] = lambda body: body["tickets"][0].update(
        isVoidable=False, isAutomatedRefundsEligible=False
    )
    assert verdict(office.adapter.send(write)) == (Refused, Recovery.PERSON)
    assert office.adapter.send(write.replace(amount=usd(0))).code == "unsupported"
    assert office.ledger() == ["ticketed"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda body: body.pop("journeys"),
        lambda body: body["journeys"].pop(),
        lambda body: body.update(journeys="two"),
        lambda body: body["flights"][0].update(arrivalTime="soon"),
        lambda body: body["flights"][0].update(toAirportCode="???"),
        # The clocks go back, so this time comes twice.
        lambda body: body["flights"][0].update(arrivalDate="2030-11-03", arrivalTime="01:30"),
    ],
)
def test_flights_that_cannot_be_read_for_certain_cost_only_the_itinerary(office, damage):
    write = office.then(hold(office), Operation.TICKET)
    office.edits["getBooking"] = damage
    assert done(office.adapter.look_up(write)) == write.target.replace(itinerary=())


def test_a_paid_ticket_without_segments_is_still_ticketed(office):
    write = undo(office)
    office.edits["getBooking"] = lambda body: body.pop("flights")
    record = done(office.adapter.look_up(write))
    assert (record.status, record.segment_statuses) == (Status.TICKETED, ())


def test_a_refunded_conjunctive_ticket_is_not_also_a_live_one(office):
    def refund(body):
        (ticket,) = body.pop("flightTickets")
        twin = ticket | {"number": f"{ticket['number']}/47"}
        body.update(flightTickets=[ticket | {"ticketStatusCode": "TR"}, twin], flights=None)

    write = undo(office)
    office.edits["getBooking"] = refund
    record = done(office.adapter.look_up(write))
    assert (record.status, record.amount, record.penalty) == (Status.CANCELLED, *[write.amount] * 2)
    assert not record.penalty_shown


def test_a_cancelled_hold_keeps_its_price_even_if_sabre_drops_it(office):
    write = office.then(hold(office), Operation.CANCEL_FLIGHT)
    record = done(office.adapter.send(write))
    office.edits["getBooking"] = lambda body: body.pop("payments")
    assert done(office.adapter.retrieve(f" {record.reference.lower()} ")) == record


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (errors("UNAUTHORIZED_ACCESS", category="UNAUTHORIZED"), (NotSent, Recovery.REFRESH_TOKEN)),
        (errors("UNAUTHORIZED_ACCESS", category="RESOURCE_RESTRICTED"), (Refused, Recovery.PERSON)),
        (errors("TEXT_INPUT_TOO_LONG", category="BAD_REQUEST"), (Refused, Recovery.PERSON)),
        (errors("DOWNLINE_SERVICE_ERROR"), (Unknown, Recovery.LOOK_UP)),
        (errors("NEVER_SEEN_BEFORE"), (Unknown, Recovery.LOOK_UP)),
        (errors("TRAVELER_NAME_INVALID", "TIMEOUT"), (Unknown, Recovery.LOOK_UP)),
        (errors("UNABLE_TO_RETRIEVE_BOOKING", category="WARNING"), (Unknown, Recovery.LOOK_UP)),
        ({"errors": "TRAVELER/TEST"}, (Unknown, Recovery.LOOK_UP)),
        (httpx.Response(503, text="TRAVELER/TEST"), (Unknown, Recovery.LOOK_UP)),
    ],
)
def test_an_error_is_judged_by_its_type_and_its_text_is_never_repeated(office, reply, outcome):
    write = hold(office)
    office.instead["createBooking"] = reply
    failure = office.adapter.send(write)
    assert verdict(failure) == outcome
    assert "TRAVELER/TEST" not in repr(failure)
