"""Rooms through Sabre, with no card."""

import json
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import pytest
import time_machine

from tests.reference import reference_file
from tests.suppliers.sabre_office import Office, errors
from tests.suppliers.scripted import done, hotel_query, liteapi, usd, verdict
from travelagent.sandbox import Sandbox
from travelagent.suppliers.outcomes import Recovery, Refused, Unknown
from travelagent.suppliers.protocols import Operation, Status
from travelagent.suppliers.sabre import SabreHotels


@pytest.fixture
def office(sandbox):
    return Office(sandbox, SabreHotels)


def book(office, refundable=True):
    return office.order(next(room for room in office.rooms() if room.refundable is refundable))


def cancel(office, refundable=True):
    return office.then(book(office, refundable), Operation.CANCEL_HOTEL)


def with_every_rate(office, **changes):
    def change(body):
        for hotel in body["GetHotelAvailRS"]["HotelAvailInfos"]["HotelAvailInfo"]:
            for room in hotel["HotelRateInfo"]["Rooms"]["Room"]:
                room["RatePlans"]["RatePlan"][0]["RateInfo"].update(changes)

    office.edits["hotelavail"] = change
    return office.rooms()


@pytest.mark.parametrize("iata_number", [None, "12345675"])
def test_every_rate_that_is_offered_can_be_booked_at_its_price(iata_number):
    office = Office(Sandbox(), SabreHotels, iata_number=iata_number)
    offers = office.rooms()
    assert {(offer.refundable, bool(offer.due_at_hotel)) for offer in offers} == {
        (refundable, fee) for refundable in (True, False) for fee in (True, False)
    }
    for offer in offers:
        record = done(office.adapter.send(office.order(offer)))
        assert (record.amount, record.free_until) == (offer.price, offer.free_until)
    used = {
        (body["hotel"]["paymentPolicy"], body["payment"]["formsOfPayment"][0]["type"])
        for body in office.sent("createBooking")
    }
    guarantee = "AGENCY_IATA" if iata_number else "AGENCY_NAME"
    assert used == {("DEPOSIT", "AGENCY_NAME"), ("GUARANTEE", guarantee)}


@pytest.mark.parametrize(("kind", "code"), [("GUAR", 5), ("DEP", 19), ("DEP", 5), ("", 18)])
def test_a_rate_that_needs_a_card_is_not_offered(sandbox, kind, code):
    office = Office(sandbox, SabreHotels, iata_number="12345675")
    accepted = {"GuaranteeAccepted": [{"GuaranteeTypeCode": code}]}
    guarantee = {"GuaranteeType": kind, "GuaranteesAccepted": accepted}
    assert with_every_rate(office, Guarantee=guarantee) == []


NOTICE = {"OffsetTimeUnit": "Day", "OffsetUnitMultiplier": 2, "OffsetDropTime": "BeforeArrival"}


@pytest.mark.parametrize(
    ("penalties", "hours_before_arrival"),
    [
        ([{"Refundable": True, "Deadline": NOTICE}], 48 + 14),
        ([{"Refundable": True}], None),
        ([{"Refundable": True, "Deadline": NOTICE | {"OffsetDropTime": "AfterBooking"}}], None),
        ([{"Refundable": True, "Deadline": NOTICE}, {"Refundable": False}], None),
        ([{"Refundable": True, "Deadline": {"AbsoluteDeadline": "2001-01-01T12:00:00"}}], None),
    ],
)
def test_a_rate_is_free_to_cancel_only_until_a_deadline(office, penalties, hours_before_arrival):
    offer = with_every_rate(office, CancelPenalties={"CancelPenalty": penalties})[0]
    arrival = datetime.combine(offer.check_in, time.min, UTC)
    expected = hours_before_arrival and arrival - timedelta(hours=hours_before_arrival)
    assert offer.free_until == expected


def test_a_rate_is_in_the_currency_that_the_hotel_charges(office):
    offers = with_every_rate(office, CurrencyCode="GBP")
    assert {offer.price.currency for offer in offers} == {"GBP"}


def test_no_rooms_is_an_empty_result_and_a_failure_is_not(office):
    office.sandbox.arm("hotel.search", "no_results")
    assert office.rooms() == []
    office.sandbox.arm("hotel.search", "refuse")
    assert verdict(office.adapter.search(hotel_query())) == (Refused, Recovery.PERSON)
    results = {"ApplicationResults": {"status": "NotProcessed"}, "HotelAvailInfos": {}}
    office.instead["hotelavail"] = {"GetHotelAvailRS": results}
    assert isinstance(office.adapter.search(hotel_query()), Unknown)


def test_the_register_knows_every_hotel_but_an_invented_one(office):
    office.sandbox.arm("hotel.search", "unlisted_property", name="Invented Lodge")
    names = {room.property_id: room.name for room in office.rooms()}
    known = {hotel.id: hotel.name for hotel in done(office.adapter.verify([*names, "lp1"]))}
    (invented,) = names.keys() - known.keys()
    assert names == known | {invented: "Invented Lodge"}
    assert done(office.adapter.verify([invented])) == []


def test_a_recorded_list_of_hotels_is_read_as_properties_without_rates(office):
    path = reference_file("suppliers/sabre/hotel-avail-2020-response.json")
    office.instead["hotelavail"] = recorded = json.loads(path.read_text())
    assert office.rooms() == []
    hotels = [
        row["HotelInfo"] for row in recorded["GetHotelAvailRS"]["HotelAvailInfos"]["HotelAvailInfo"]
    ]
    office.instead["hotellist"] = {"GetHotelListRS": {"HotelInfos": {"HotelInfo": hotels}}}
    assert len(done(office.adapter.verify([hotel["HotelCode"] for hotel in hotels]))) == len(hotels)


@pytest.mark.parametrize(
    ("fault", "recovery"), [("refuse", Recovery.DROP_OFFER), ("expired", Recovery.SEARCH_AGAIN)]
)
def test_pricing_a_rate_that_is_gone_says_what_to_do(office, fault, recovery):
    offer = office.rooms()[0]
    office.sandbox.arm("hotel.price", fault)
    assert verdict(office.adapter.price(offer)) == (Refused, recovery)


@pytest.mark.parametrize("fault", ["price_up", "expired"])
def test_a_stale_booking_key_is_priced_again(office, fault):
    write = book(office)
    office.sandbox.arm("hotel.book", fault)
    assert verdict(office.adapter.send(write)) == (Refused, Recovery.REPRICE)
    again = office.order(write.offer)
    assert again.offer.identity == write.offer.identity
    assert done(office.adapter.send(again)).amount == again.amount


def test_a_rate_that_is_unchecked_or_dearer_than_agreed_is_never_sent(office):
    write = book(office)
    for change in ({"offer": office.rooms()[0]}, {"amount": write.amount - usd("0.01")}):
        assert verdict(office.adapter.send(write.replace(**change))) == (Refused, Recovery.REPRICE)
    assert office.sent("createBooking") == []


def test_a_room_that_the_hotel_has_not_confirmed_is_not_booked(office):
    write = book(office)
    office.edits["createBooking"] = lambda body: body["booking"]["hotels"][0].pop("confirmationId")
    assert done(office.adapter.send(write)).status is Status.PENDING
    office.instead["createBooking"] = errors("UNABLE_TO_BOOK_HOTEL_CONFIRMATION_NUMBER_MISSING")
    assert isinstance(office.adapter.send(write), Unknown)


def test_fees_that_are_part_of_the_rate_stay_in_its_amount(office):
    write = cancel(office)
    office.edits["getBooking"] = lambda body: body["hotels"][0]["payment"].update(fees="9.00")
    assert done(office.adapter.look_up(write)).amount == write.amount


def test_a_room_is_cancelled_only_if_the_whole_amount_comes_back(office):
    prepaid, flexible = cancel(office, refundable=False), cancel(office)
    for write in (prepaid, flexible.replace(amount=flexible.amount + usd(1))):
        assert verdict(office.adapter.send(write)) == (Refused, Recovery.PERSON)
    with time_machine.travel(flexible.target.free_until - timedelta(seconds=1)):
        assert verdict(office.adapter.send(flexible)) == (Refused, Recovery.PERSON)
    assert office.ledger("hotels") == ["booked", "booked"]


PAST = "2001-01-01T12:00:00Z"


@pytest.mark.parametrize(
    ("period", "share"),
    [
        ({"penalty": {"amount": "0.00", "percentage": "25"}}, "0.25"),
        ({"penalty": {"amount": "99999.00", "currencyCode": "USD"}}, "1"),
        ({"penalty": {"amount": "0.00", "numberOfNights": 1}}, None),
        ({"penalty": {"amount": "10.00", "currencyCode": "EUR"}}, None),
        ({"penalty": {"amount": "0.00"}, "applicableToDate": PAST}, None),
        ({"penalty": {"percentage": "25"}, "applicableToDate": PAST}, None),
    ],
)
def test_a_penalty_is_quoted_only_if_the_policy_gives_its_amount(office, period, share):
    write = cancel(office)
    periods = [{"applicableFromDate": PAST} | period]
    office.edits["getBooking"] = lambda body: body["hotels"][0].update(refundPenalties=periods)
    outcome = office.adapter.quote_cancellation(write.target, write.offer)
    if share:
        assert done(outcome).penalty == write.amount * Decimal(share)
    else:
        assert outcome.code == "penalty_unknown"


def test_a_room_is_in_the_ledger_as_sabre_s_and_nobody_else_sees_it(office, sandbox, loopback):
    write = cancel(office)
    (entry,) = sandbox.ledger()["hotels"]
    assert (entry["id"], entry["booking"], entry["supplier"]) == (write.target.id, "trip", "sabre")
    other = liteapi(loopback)
    assert done(other.list_records(write.created_at - timedelta(days=1))) == []
    assert done(other.look_up(write.replace(target=None))) is None
    assert done(other.retrieve(entry["id"])) is None
    assert done(Office(sandbox).adapter.retrieve(entry["id"])) is None
