"""Passenger name records: what every one must have, and how getBooking shows one with flights."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from travelagent.domain.money import Money
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE, Pnr
from travelagent.sandbox.formats.sabre.itineraries import CABIN_CODES
from travelagent.sandbox.formats.sabre.requests import CreateBooking
from travelagent.sandbox.geography import local_time
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.wire import Json

SYSTEM = "sabre"
LONGEST_NAME = 63
LONGEST_REMARK = 70
FIRST_ITEM_ID = 11
TICKET_STATUSES = {
    "issued": ("TE", "Issued", "I", "Not Flown"),
    "voided": ("TV", "Voided", "V", "Voided"),
    "refunded": ("TR", "Refunded/Exchanged", "RF", "Refunded"),
}


def bad_request(code: str, message: str) -> RefusedError:
    return RefusedError(Reason.INVALID, message, code=code)


def failure(code: str, message: str) -> RefusedError:
    return RefusedError(Reason.WRONG_STATE, message, code=code)


@contextmanager
def coded(usual: str, **by_reason: str) -> Iterator[None]:
    """Re-raise a refusal with Sabre's error type: the one for its reason, or else `usual`."""
    try:
        yield
    except RefusedError as refusal:
        raise failure(by_reason.get(refusal.reason.name, usual), refusal.message) from None


def details_of(body: CreateBooking) -> Json:
    """Check that a request has all that Sabre requires, and return what the PNR stores of it."""
    names = [(traveler.given_name.upper(), traveler.surname.upper()) for traveler in body.travelers]
    if body.agency.address is None:
        raise bad_request("AGENCY_ADDRESS_MISSING", "The agency's address is needed.")
    if not body.contact_info.phones:
        raise bad_request("AGENCY_PHONE_MISSING", "The agency's phone is needed.")
    if not all(re.fullmatch("[A-Z]+( [A-Z]+)*", part) for name in names for part in name):
        raise bad_request("TRAVELER_NAME_INVALID", "A name has unsupported characters.")
    if any(len(given + family) > LONGEST_NAME for given, family in names):
        raise bad_request("UNABLE_TO_ADD_TRAVELER_NAME_TOO_LONG", "A name is too long.")
    if len(set(names)) < len(names):
        raise bad_request("UNABLE_TO_END_TRANSACTION_DUPLICATE_NAMES", "Two names are the same.")
    if any(len(remark.text) > LONGEST_REMARK for remark in body.remarks):
        raise bad_request("UNABLE_TO_ADD_REMARKS_CHECK_TEXT", "A remark is too long.")
    kept = {"travelers", "contact_info", "remarks"}
    return body.model_dump(mode="json", by_alias=True, include=kept, exclude_none=True)


def totals(amount: Money) -> Json:
    return {"total": f"{amount.amount:f}", "currencyCode": amount.currency}


def shares(amount: Money, pnr: Pnr) -> list[Money]:
    """One for each traveler, adding up to the amount."""
    share = amount / pnr.travelers
    return [amount - share * (pnr.travelers - 1), *[share] * (pnr.travelers - 1)]


def item_ids(pnr: Pnr) -> list[str]:
    return [str(FIRST_ITEM_ID + position) for position in range(len(pnr.fare.flights))]


def booking(pnr: Pnr, now: datetime) -> Json:
    """An empty list is left out, and `isTicketed` stays true after a void."""
    shown = {
        "bookingId": pnr.id,
        "isTicketed": bool(pnr.tickets),
        **pnr.details,
        "flights": _flights(pnr, now),
        "journeys": _journeys(pnr) if pnr.has_segments(now) else [],
        "flightTickets": tickets(pnr),
        "payments": {"flightTotals": [totals(pnr.price)]},
        "accountingItems": _refund_lines(pnr),
    }
    if pnr.time_limit and not pnr.tickets:
        limit = pnr.time_limit.astimezone(AGENCY_ZONE)
        shown["futureTicketingPolicy"] = {
            "ticketingDate": f"{limit:%Y-%m-%d}",
            "ticketingTime": f"{limit:%H:%M}",
        }
    return {name: part for name, part in shown.items() if part != []}


def tickets(pnr: Pnr) -> list[Json]:
    if not (pnr.ticket_status and pnr.issued_at):
        return []
    code, name, coupon_code, coupon = TICKET_STATUSES[pnr.ticket_status]
    coupons = [{"couponStatus": coupon, "couponStatusCode": coupon_code}] * len(pnr.fare.flights)
    return [
        {
            "number": number,
            "date": f"{pnr.issued_at.astimezone(AGENCY_ZONE):%Y-%m-%d}",
            "airlineCode": pnr.fare.airline,
            "travelerIndex": index,
            "allCoupons": coupons,
            "payment": totals(paid),
            "ticketStatusName": name,
            "ticketStatusCode": code,
        }
        for index, (number, paid) in enumerate(
            zip(pnr.tickets, shares(pnr.price, pnr), strict=True), 1
        )
    ]


def _refund_lines(pnr: Pnr) -> list[Json]:
    if pnr.refunded is None:
        return []
    return [
        {
            "creationType": "Refund",
            "ticketNumber": number,
            "fareAmount": f"{back.amount:f}",
            "taxAmount": "0.00",
        }
        for number, back in zip(pnr.tickets, shares(pnr.refunded, pnr), strict=True)
    ]


def _journeys(pnr: Pnr) -> list[Json]:
    return [
        {
            "firstAirportCode": flights[0].origin,
            "lastAirportCode": flights[-1].destination,
            "departureDate": str(flights[0].local_date),
            "numberOfFlights": len(flights),
        }
        for flights in pnr.fare.journeys
    ]


def _flights(pnr: Pnr, now: datetime) -> list[Json]:
    flights = []
    for position, status in enumerate(pnr.segment_statuses(now)):
        flight, delay = pnr.fare.flights[position], pnr.delay(position)
        leaves = local_time(flight.departs_at + delay, flight.origin).isoformat()
        lands = local_time(flight.arrives_at + delay, flight.destination).isoformat()
        flights.append(
            {
                "itemId": str(FIRST_ITEM_ID + position),
                "sourceType": "ATPCO",
                "flightNumber": flight.number,
                "airlineCode": flight.airline,
                "fromAirportCode": flight.origin,
                "toAirportCode": flight.destination,
                "departureDate": leaves[:10],
                "departureTime": leaves[11:19],
                "arrivalDate": lands[:10],
                "arrivalTime": lands[11:19],
                "numberOfSeats": pnr.travelers,
                "cabinTypeCode": CABIN_CODES[pnr.fare.family.cabin],
                "bookingClass": pnr.fare.family.booking_class,
                "flightStatusCode": status,
            }
        )
    return flights
