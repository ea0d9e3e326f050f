"""Ordering, ticketing and cancelling through Amadeus."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest
import time_machine

from tests.suppliers.amadeus_desk import Desk, connect, error
from tests.suppliers.scripted import AGENCY, TRAVELER, done, usd, verdict
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import NotSent, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Capabilities, Operation, Status

CREATE, READ, ISSUE = "POST flight-orders", "GET ", "POST issuance"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 1, 13, 15, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def desk(sandbox):
    return Desk(sandbox)


@pytest.fixture
def queue(sandbox):
    return Desk(sandbox, ticketing="queue", queuing_office="CHI1A0100")


def segments(order):
    return [
        segment
        for itinerary in order["flightOffers"][0]["itineraries"]
        for segment in itinerary["segments"]
    ]


def test_each_way_of_ticketing_declares_only_what_it_can_do(desk, queue):
    assert desk.adapter.capabilities == Capabilities(hold=True, cancel=True)
    assert queue.adapter.capabilities == Capabilities(cancel=True)
    assert {offer.holdable for offer in queue.offers()} == {False}
    assert queue.adapter.send(desk.order()).code == "unsupported"
    assert desk.adapter.send(queue.order()).code == "invalid_write"
    assert desk.statuses() == []
    with pytest.raises(ValueError, match='not "email"'):
        connect(None, ticketing="email")


def test_the_order_carries_the_priced_offer_the_traveler_and_the_agency(desk):
    person = TRAVELER.replace(given_name="Zoë", family_name="O'Müller", phone="+353855550100")
    write = desk.order(passengers=(person,))
    priced = desk.exchanges[-1].json()["data"]["flightOffers"]
    record = done(desk.adapter.send(write))
    [order] = [body["data"] for body in desk.sent("flight-orders")]
    [traveler], [agency] = order["travelers"], order["contacts"]
    assert order["flightOffers"] == priced
    assert traveler["name"] == {"firstName": "ZOE", "lastName": "OMUELLER"}
    assert (traveler["dateOfBirth"], traveler["gender"]) == ("1985-04-12", "FEMALE")
    assert (agency["companyName"], agency["emailAddress"]) == (AGENCY.name, AGENCY.email)
    assert order["formOfPayments"][0]["other"]["method"] == "CASH"
    [entry] = desk.sandbox.ledger()["flights"]
    assert (entry["reference"], entry["our_reference"]) == (record.reference, write.reference)
    assert done(desk.adapter.retrieve(record.reference.lower())) == record


@pytest.mark.parametrize(
    "code", ["1", "7", "20", "44", "49", "86", "91", "212", "353", "420", "971"]
)
def test_a_phone_number_is_split_after_its_calling_code(desk, code):
    done(desk.adapter.send(desk.order(passengers=(TRAVELER.replace(phone=f"+{code}5550100"),))))
    [phone] = desk.sent("flight-orders")[0]["data"]["travelers"][0]["contact"]["phones"]
    assert (phone["countryCallingCode"], phone["number"]) == (code, "5550100")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"amount": usd(1)}, "price_changed"),
        ({"passengers": (TRAVELER, TRAVELER)}, "invalid_write"),
        ({"passengers": (TRAVELER.replace(phone="555"),)}, "invalid_phone"),
        ({"passengers": (TRAVELER.replace(family_name="山田"),)}, "name_not_ticketable"),
    ],
)
def test_an_order_that_cannot_be_right_is_not_sent(desk, change, code):
    outcome = desk.adapter.send(desk.order().replace(**change))
    assert (type(outcome), outcome.code, desk.count("flight.hold")) == (Refused, code, 0)


def test_the_same_write_makes_the_same_bytes_on_another_day(desk, clock):
    write = desk.order()
    desk.adapter.send(write)
    clock.shift(timedelta(days=1))
    desk.adapter.send(write)
    first, second = (reply.request.content for reply in desk.exchanges if reply.status_code == 201)
    assert first == second


def test_a_hold_made_just_before_midnight_lasts_a_day_and_then_lapses(desk, clock):
    clock.move_to(datetime(2027, 1, 14, 5, 59, tzinfo=UTC))
    ticket = desk.after_order(Operation.TICKET)
    assert ticket.target.expires_at == datetime(2027, 1, 15, tzinfo=AGENCY.zone)
    clock.move_to(ticket.target.expires_at.astimezone(UTC) - timedelta(seconds=1))
    assert done(desk.adapter.look_up(ticket)) == ticket.target
    clock.shift(1)
    assert done(desk.adapter.look_up(ticket)).status is Status.CANCELLED
    assert verdict(desk.adapter.send(ticket)) == (Refused, Recovery.DROP_OFFER)


@pytest.mark.parametrize(
    ("fault", "recovery"),
    [
        ("refuse", Recovery.REPLACE_OFFER),
        ("price_up", Recovery.REPRICE),
        ("expired", Recovery.SEARCH_AGAIN),
    ],
)
def test_a_refused_order_says_what_to_do_and_leaves_nothing(desk, fault, recovery):
    write = desk.order()
    desk.sandbox.arm("flight.hold", fault)
    assert verdict(desk.adapter.send(write)) == (Refused, recovery)
    assert desk.statuses() == []


@pytest.mark.parametrize("fault", ["error", "garbled", "expired_token", "lost_reply"])
def test_a_new_order_is_reported_even_if_it_cannot_be_read_back(desk, fault):
    write = desk.order()
    desk.sandbox.arm("flight.look_up", fault)
    record = done(desk.adapter.send(write))
    assert (record.status, record.seats) == (Status.HELD, Seats.REQUESTED)
    assert done(desk.adapter.retrieve(record.id)).seats is Seats.CONFIRMED


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        *((code, (Refused, Recovery.REPLACE_OFFER)) for code in ("UC", "HL", "HX", "TK")),
        ("HN", (NotSent, Recovery.AWAIT_SEATS)),
    ],
)
def test_a_hold_without_the_seats_that_were_sold_is_reported_and_not_ticketed(desk, code, expected):
    desk.sandbox.arm("flight.hold", "segment_status", code=code)
    ticket = desk.after_order(Operation.TICKET)
    assert ticket.target.segment_statuses == ("HK", code)
    assert verdict(desk.adapter.send(ticket)) == expected
    assert desk.count("flight.ticket") == 0


@pytest.mark.parametrize(
    "edit",
    [
        lambda order: segments(order)[0].update(segmentType="GHOST"),
        lambda order: segments(order)[0].update(bookingStatus="SOMETHING_NEW"),
        lambda order: order["flightOffers"][0]["itineraries"].pop(),
    ],
)
def test_a_ghost_unknown_or_missing_segment_is_no_seat(desk, edit):
    desk.bends[READ] = edit
    assert done(desk.adapter.send(desk.order())).seats is Seats.NONE


def test_a_ticket_is_issued_once_and_the_seats_are_read_after_it(desk):
    ticket = desk.after_order(Operation.TICKET)
    desk.sandbox.arm("flight.ticket", "segment_status", code="HX")
    record = done(desk.adapter.send(ticket))
    assert (record.status, record.seats, record.free_until) == (Status.TICKETED, Seats.NONE, None)
    assert len(record.tickets) == 1
    assert done(desk.adapter.send(ticket)) == record
    assert desk.count("flight.ticket") == 1


@pytest.mark.parametrize(("moment", "attempts"), [("flight.price", 0), ("flight.ticket", 1)])
def test_a_fare_that_rises_before_or_at_issuance_is_not_bought(desk, moment, attempts):
    ticket = desk.after_order(Operation.TICKET)
    desk.sandbox.arm(moment, "price_up")
    assert verdict(desk.adapter.send(ticket)) == (Refused, Recovery.REPRICE)
    assert (desk.statuses(), desk.count("flight.ticket")) == (["held"], attempts)


def test_a_stored_price_other_than_the_agreed_one_is_not_ticketed(desk):
    ticket = desk.after_order(Operation.TICKET)
    outcome = desk.adapter.send(ticket.replace(amount=ticket.amount + usd(1)))
    assert (verdict(outcome), desk.statuses()) == ((Refused, Recovery.REPRICE), ["held"])


@pytest.mark.parametrize(
    ("fault", "recovery"), [("refuse", Recovery.PERSON), ("expired", Recovery.DROP_OFFER)]
)
def test_a_refused_issuance_is_looked_into(desk, fault, recovery):
    ticket = desk.after_order(Operation.TICKET)
    desk.sandbox.arm("flight.ticket", fault)
    assert verdict(desk.adapter.send(ticket)) == (Refused, recovery)


def test_an_issuance_refused_because_an_earlier_one_landed_is_done(desk, clock):
    ticket = desk.after_order(Operation.TICKET)
    desk.sandbox.arm("flight.ticket", "late", seconds=30)
    assert isinstance(desk.adapter.send(ticket), Unknown)
    desk.bends["POST pricing"] = lambda priced: clock.shift(31)
    assert done(desk.adapter.send(ticket)).status is Status.TICKETED
    assert desk.exchanges[-2].json()["errors"][0]["code"] == 9112


@pytest.mark.parametrize("reply", [httpx.Response(200, json={}), error(500, 9112)])
def test_an_issuance_that_shows_no_ticket_and_no_refusal_is_in_doubt(desk, reply):
    ticket = desk.after_order(Operation.TICKET)
    desk.bends[ISSUE] = reply
    assert isinstance(desk.adapter.send(ticket), Unknown)


@pytest.mark.parametrize(
    ("documents", "flights", "status"),
    [
        (["ISSUED", "ISSUED"], True, Status.TICKETED),
        (["ISSUED"], True, Status.PENDING),
        (["ISSUED", "VOID"], True, Status.PENDING),
        (["ORIGINAL", "ORIGINAL"], True, Status.PENDING),
        (["VOID", "VOID"], True, Status.HELD),
        (["ISSUED", "ISSUED"], False, Status.TICKETED),
        (["VOID", "VOID"], False, Status.VOIDED),
        (["REFUNDED", "REFUNDED"], False, Status.CANCELLED),
        ([], False, Status.CANCELLED),
    ],
)
def test_an_order_for_two_stands_as_its_tickets_and_flights_do(desk, documents, flights, status):
    def edit(order):
        order["tickets"] = [
            {"documentNumber": f"016-{seat}", "documentStatus": state, "travelerId": str(seat)}
            for seat, state in enumerate(documents, 1)
        ]
        if not flights:
            del order["flightOffers"]

    write = desk.order(desk.offers(adults=2)[0], passengers=(TRAVELER, TRAVELER))
    hold = done(desk.adapter.send(write))
    desk.bends[READ] = edit
    record = done(desk.adapter.look_up(write.replace(target=hold)))
    assert (record.status, record.amount) == (status, write.amount)
    assert bool(record.segment_statuses) is flights


def test_a_cancelled_order_is_known_only_from_its_earlier_record(desk):
    cancel = desk.after_order(Operation.CANCEL_FLIGHT)
    record = done(desk.adapter.send(cancel))
    assert (record.status, record.amount, record.penalty) == ("cancelled", cancel.amount, usd(0))
    assert done(desk.adapter.look_up(cancel)) == done(desk.adapter.send(cancel)) == record
    assert done(desk.adapter.retrieve(record.id)) is None
    assert (desk.statuses(), desk.count("flight.cancel")) == (["cancelled"], 1)


def test_a_ticketed_order_that_vanishes_is_not_called_cancelled(desk):
    ticket = desk.after_order(Operation.TICKET)
    cancel = ticket.replace(
        operation=Operation.CANCEL_FLIGHT, target=done(desk.adapter.send(ticket))
    )
    desk.bends[READ] = error(404, 1797)
    assert done(desk.adapter.look_up(cancel)) is None
    assert verdict(desk.adapter.send(cancel)) == (Refused, Recovery.PERSON)


@pytest.mark.parametrize("reply", [error(404, 38196), httpx.Response(404), error(500, 1797)])
def test_only_amadeus_saying_so_makes_an_order_absent(desk, reply):
    cancel = desk.after_order(Operation.CANCEL_FLIGHT)
    desk.bends[READ] = reply
    assert isinstance(desk.adapter.look_up(cancel), Refused | Unknown)


def test_a_queued_order_is_ticketed_later_and_then_cannot_be_cancelled(queue, clock):
    cancel = queue.after_order(Operation.CANCEL_FLIGHT)
    order = queue.sent("flight-orders")[0]["data"]
    assert (order["ticketingAgreement"], order["queuingOfficeId"]) == (
        {"option": "CONFIRM"},
        "CHI1A0100",
    )
    assert (cancel.target.status, cancel.target.tickets) == (Status.QUEUED, ())
    assert done(queue.adapter.retrieve(cancel.target.id)) == cancel.target
    clock.shift(11)
    assert done(queue.adapter.retrieve(cancel.target.id)).status is Status.TICKETED
    assert verdict(queue.adapter.send(cancel)) == (Refused, Recovery.PERSON)
    assert (queue.statuses(), queue.count("flight.cancel")) == (["ticketed"], 0)


def test_a_queued_order_that_is_cancelled_is_never_ticketed(queue, clock):
    cancel = queue.after_order(Operation.CANCEL_FLIGHT)
    assert done(queue.adapter.send(cancel)).status is Status.CANCELLED
    clock.shift(11)
    assert queue.statuses() == ["cancelled"]


def test_a_ticket_issued_between_the_read_and_the_cancellation_goes_to_a_person(queue, clock):
    cancel = queue.after_order(Operation.CANCEL_FLIGHT)
    queue.bends[READ] = lambda order: clock.shift(11)
    assert verdict(queue.adapter.send(cancel)) == (Refused, Recovery.PERSON)
    assert queue.statuses() == ["ticketed"]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (error(400, "34651"), (Refused, Recovery.REPLACE_OFFER)),
        (error(200, 37200), (Refused, Recovery.REPRICE)),
        (error(400, 9112), (Refused, Recovery.PERSON)),
        (error(400, 477), (Refused, Recovery.PERSON)),
        (error(401, 38192), (NotSent, Recovery.REFRESH_TOKEN)),
        (error(429, 38194), (NotSent, Recovery.WAIT)),
        (error(400, 36870), (Unknown, Recovery.LOOK_UP)),
        (error(400, 99999), (Unknown, Recovery.LOOK_UP)),
        (error(400, 477, 36870), (Unknown, Recovery.LOOK_UP)),
        (error(500, 34651), (Unknown, Recovery.LOOK_UP)),
        (httpx.Response(201, json={"data": None}), (Unknown, Recovery.LOOK_UP)),
    ],
)
def test_an_error_on_an_order_is_final_only_if_it_is_documented_so(desk, reply, expected):
    write = desk.order()
    desk.bends[CREATE] = reply
    outcome = desk.adapter.send(write)
    assert verdict(outcome) == expected
    assert "TRAVELER" not in outcome.detail


def test_a_spent_monthly_quota_waits_as_long_as_we_ever_do(desk):
    write = desk.order()
    desk.bends[CREATE] = error(429, 38195)
    assert desk.adapter.send(write).retry_after == timedelta(hours=1)


def test_one_token_serves_until_it_is_old_or_rejected(desk, clock):
    write = desk.order()
    assert desk.count("supplier.sign_in") == 1
    desk.sandbox.arm("flight.hold", "expired_token")
    assert verdict(desk.adapter.send(write)) == (NotSent, Recovery.REFRESH_TOKEN)
    hold = done(desk.adapter.send(write))
    clock.shift(timedelta(minutes=31))
    assert done(desk.adapter.retrieve(hold.id)) == hold
    assert desk.count("supplier.sign_in") == 3


def test_checking_access_proves_the_credentials_each_time(desk, sandbox):
    done(desk.adapter.check_access())
    sandbox.arm("supplier.sign_in", "refuse")
    assert verdict(desk.adapter.check_access()) == (NotSent, Recovery.REFRESH_TOKEN)
    outcome = Desk(sandbox, client_secret="invalid").adapter.check_access()
    assert (outcome.code, outcome.recovery) == ("38187", Recovery.REFRESH_TOKEN)
    assert {call["operation"] for call in sandbox.ledger()["calls"]} == {"supplier.sign_in"}
