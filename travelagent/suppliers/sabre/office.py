"""What flights and hotels share: the office's token, and its passenger name records."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import httpx

from travelagent.domain.money import Money
from travelagent.domain.names import NameLimits
from travelagent.domain.people import Passenger
from travelagent.suppliers.adapter import Call
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.adapter import GdsAdapter
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.travelers import name_of
from travelagent.suppliers.http import Reply, connect
from travelagent.suppliers.outcomes import Unknown
from travelagent.suppliers.protocols import Record, Status, Write
from travelagent.suppliers.reading import UNREADABLE
from travelagent.suppliers.sabre import errors
from travelagent.suppliers.sabre.bookings import LOCATOR, Booking

PRODUCTION = "https://api.platform.sabre.com"
ORDERS = "/v1/trip/orders"
NAMES = NameLimits(longest_whole=63)

Json = dict[str, Any]


class Office(GdsAdapter):
    """Signed in as one user of one pseudo city code."""

    def __init__(
        self,
        *,
        user: str,
        password: str,
        pcc: str,
        agency: Agency,
        base_url: str = PRODUCTION,
        timeout: float,
        transport: httpx.BaseTransport | None = None,
        customer_number: str | None = None,
    ) -> None:
        client = connect(base_url, {"Accept": "application/json"}, transport)
        super().__init__(client, errors.check, timeout)
        self._secret = _encode(f"{_encode(f'V1:{user}:{pcc}:AA')}:{_encode(password)}")
        self._pcc = pcc
        self._agency = agency
        self._customer_number = customer_number

    def _sign_in(self, call: Call) -> Reply:
        return call.read(
            "POST",
            "/v2/auth/token",
            headers={"Authorization": f"Basic {self._secret}"},
            data={"grant_type": "client_credentials"},
        )

    def _probe(self, call: Call) -> None:
        """A token alone does not show that the office may use Booking Management."""
        find_booking(call, "AAAAAA")

    def _new_pnr(self, call: Call, write: Write, price_remark: str) -> Json:
        """The part of a createBooking request that does not depend on what is booked."""
        call.require(write.passengers or None, "traveler")
        agency: Json = {"address": self._address}
        if self._customer_number:
            agency["agencyCustomerNumber"] = self._customer_number
        people: list[Agency | Passenger] = [self._agency, *write.passengers]
        return {
            "receivedFrom": pnr.RECEIVED_FROM,
            "agency": agency,
            "travelers": [_traveler(call, passenger) for passenger in write.passengers],
            # Sabre takes the first phone to be the agency's.
            "contactInfo": {
                "phones": [person.phone for person in people],
                "emails": [person.email for person in people],
            },
            "remarks": [
                {"type": "GENERAL", "text": text} for text in (pnr.remark(write), price_remark)
            ],
        }

    @property
    def _address(self) -> Json:
        agency = self._agency
        address = {
            "name": agency.name,
            "street": agency.street,
            "city": agency.city,
            "stateProvince": agency.region,
            "postalCode": agency.postal_code,
            "countryCode": agency.country,
        }
        return {name: text for name, text in address.items() if text}


def create(
    call: Call,
    request: Json,
    read: Callable[[Booking], Record | None],
    fallback: Record,
) -> Record:
    """Only its locator can find a PNR, so an unreadable one is still returned, as `fallback`."""
    body = call.write("POST", f"{ORDERS}/createBooking", json=request).json()
    locator = body["confirmationId"]
    if not LOCATOR.fullmatch(locator):
        raise CallError(Unknown("unreadable", "The locator is not one."))
    try:
        shown = body.get("booking")
        booking = Booking.model_validate(shown) if shown else get_booking(call, locator)
        record = read(booking)
    except (CallError, *UNREADABLE):
        record = None
    return (record or fallback).replace(id=locator, reference=locator)


def requested_record(status: Status, amount: Money, write: Write) -> Record:
    """What is known of a new PNR from its request alone."""
    return Record(id="", reference="", status=status, amount=amount, our_reference=write.reference)


def search(call: Call, url: str, request: Json) -> Any:
    """None when there is nothing to find, which Sabre reports as an error."""
    try:
        return call.read("POST", url, json=request).json()
    except CallError as error:
        if error.failure.code in errors.FOUND_NOTHING:
            return None
        raise


def get_booking(call: Call, locator: str) -> Booking:
    reply = call.read("POST", f"{ORDERS}/getBooking", json={"confirmationId": locator})
    return Booking.model_validate(reply.json())


def find_booking(call: Call, typed: str) -> Booking | None:
    if not LOCATOR.fullmatch(locator := typed.upper()):
        return None
    try:
        return get_booking(call, locator)
    except CallError as error:
        if error.failure.code == "BOOKING_NOT_FOUND":
            return None
        raise


def cancel_items(call: Call, locator: str, kind: str, item_ids: list[str]) -> None:
    """By item, so that whatever an agent has added to the PNR stays."""
    request = {
        "confirmationId": locator,
        kind: [{"itemId": item_id} for item_id in item_ids],
        "errorHandlingPolicy": "HALT_ON_ERROR",
        "receivedFrom": pnr.RECEIVED_FROM,
    }
    call.write("POST", f"{ORDERS}/cancelBooking", json=request)


def require_record(record: Record | None) -> Record:
    if record is None:
        raise errors.CODES["BOOKING_NOT_FOUND"].error("BOOKING_NOT_FOUND")
    return record


def not_shown_yet(change: str) -> CallError:
    return CallError(Unknown("not_shown_yet", f"The reservation does not show the {change} yet."))


def _traveler(call: Call, person: Passenger) -> Json:
    name = name_of(call, person, NAMES)
    return {
        "givenName": name.given,
        "surname": name.family,
        "passengerCode": "ADT",
        "emails": [person.email],
        "phones": [{"number": person.phone, "label": "M"}],
    }


def _encode(text: str) -> str:
    return b64encode(text.encode()).decode()
