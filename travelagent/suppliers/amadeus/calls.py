"""The requests behind each flight operation."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal
from urllib.parse import unquote

import httpx

from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.suppliers.adapter import Call, Writer
from travelagent.suppliers.amadeus import errors, requests
from travelagent.suppliers.amadeus.offers import NAME, Payload, Requirements, read_offer
from travelagent.suppliers.amadeus.orders import Order, infer_missing_order
from travelagent.suppliers.cancelling import require_live
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.adapter import GdsAdapter
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.travelers import crosses_a_border
from travelagent.suppliers.http import Reply, connect, path_segment
from travelagent.suppliers.outcomes import CutShort, Outcome, Recovery, Refused, Unknown
from travelagent.suppliers.protocols import (
    CancellationTerms,
    Capabilities,
    FlightQuery,
    Operation,
    Record,
    Status,
    Write,
)
from travelagent.suppliers.reading import UNREADABLE, read_offers

ORDERS = "/v1/booking/flight-orders"
_BODY = {"Content-Type": "application/vnd.amadeus+json"}
_READ_BY_POST = _BODY | {"X-HTTP-Method-Override": "GET"}
_LOCATOR = re.compile("[A-Za-z0-9]{6}")
_ISSUED = (Status.TICKETED, Status.PENDING)
_NO_UNDOING = "Amadeus's API can neither void nor refund a ticket."


class Amadeus(GdsAdapter):
    """Issues tickets in the agency's own settlement, or queues orders for a consolidator to."""

    name = NAME

    def __init__(
        self,
        *,
        client_id: str,
        client_secret: str,
        agency: Agency,
        currency: str,
        ticketing: Literal["issuance", "queue"] = "issuance",
        queuing_office: str = "",
        base_url: str = "https://travel.api.amadeus.com",
        timeout: float,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        """`queuing_office` picks the consolidator, for an account that has several."""
        if ticketing not in ("issuance", "queue"):
            raise ValueError(f'Amadeus tickets by "issuance" or "queue", not "{ticketing}".')
        headers = {"Accept": "application/vnd.amadeus+json, application/json"}
        super().__init__(connect(base_url, headers, transport), errors.check, timeout)
        self._credentials = {"client_id": client_id, "client_secret": client_secret}
        self._agency, self._currency, self._queuing_office = agency, currency, queuing_office
        self._queued = ticketing == "queue"
        self.capabilities = Capabilities(hold=not self._queued, cancel=True)

    def search(self, query: FlightQuery) -> Outcome[Sequence[FlightOffer]]:
        return self._ask(lambda call: self._search(call, query))

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        return self._ask(lambda call: self._price(call, offer))

    def _sign_in(self, call: Call) -> Reply:
        form = {"grant_type": "client_credentials", **self._credentials}
        return call.read("POST", "/v1/security/oauth2/token", data=form)

    def _probe(self, call: Call) -> None:
        """Sign in again, the only call documented as free. A cached token would prove nothing."""
        del call.headers["Authorization"]
        self._grant_for(call)

    def _writers(self) -> Mapping[Operation, Writer]:
        if self._queued:
            return {Operation.TICKET: self._order, Operation.CANCEL_FLIGHT: self._cancel}
        return {
            Operation.HOLD: self._order,
            Operation.TICKET: self._issue,
            Operation.CANCEL_FLIGHT: self._cancel,
        }

    def _send(self, call: Call, write: Write) -> Record:
        # Amadeus's support desk traces by this. It prevents no duplicate.
        call.headers["ama-client-ref"] = write.key
        return super()._send(call, write)

    def _search(self, call: Call, query: FlightQuery) -> Sequence[FlightOffer]:
        body = requests.search(query, self._currency)
        reply = call.read("POST", "/v2/shopping/flight-offers", json=body, headers=_READ_BY_POST)
        listed = _data(reply)
        offers = read_offers(listed, partial(read_offer, holdable=not self._queued))
        by_price = sorted(filter(None, offers), key=lambda offer: offer.price.amount)
        return CutShort(by_price) if len(listed) >= requests.MAX_OFFERS else by_price

    def _price(self, call: Call, offer: FlightOffer) -> FlightOffer:
        try:
            reply = call.read(
                "POST",
                "/v1/shopping/flight-offers/pricing",
                # Otherwise it may price another booking class.
                params={"forceClass": "true"},
                json=requests.pricing(offer),
                headers=_READ_BY_POST,
            )
        except CallError as error:
            # We send Amadeus's offer back unchanged, so "invalid" means that it is stale.
            if error.failure.code == errors.INVALID_DATA and _is_refusal(error):
                call.refuse(errors.INVALID_DATA, Recovery.SEARCH_AGAIN, "No fare applies now.")
            raise
        before, data = Payload.model_validate(offer.payload), _data(reply)
        priced = read_offer(data["flightOffers"][0], holdable=offer.holdable, before=before)
        if priced is None:
            detail = "The offer needs a card, a ticket at once, or several PNRs."
            call.refuse("not_bookable", Recovery.DROP_OFFER, detail)
        required = Requirements.model_validate(data.get("bookingRequirements") or {})
        # Amadeus does not say which document. On a domestic trip it need not be a passport.
        return priced.replace(needs_passport=required.document and crosses_a_border(priced))

    def _order(self, call: Call, write: Write) -> Record:
        if write.target:
            call.refuse("unsupported", Recovery.PERSON, "The order exists already.")
        offer = _offer_of(call, write)
        call.require_price(offer.price, write)
        if self._queued:
            ticketing = requests.queue(self._queuing_office)
        else:
            ticketing = requests.hold(write, offer, self._agency)
        body = requests.order(call, write, offer, self._agency, ticketing)
        created = self._record(_data(call.write("POST", ORDERS, json=body, headers=_BODY)))
        if created is None:
            raise CallError(Unknown("no_flights", "Amadeus made an order without flights."))
        # Only a read gives the segments' statuses. If it fails, still return the new order's id.
        with suppress(CallError, *UNREADABLE):
            return self._get(call, created.id, created) or created
        return created

    def _issue(self, call: Call, write: Write) -> Record:
        hold = call.require(write.target, "hold")
        if issued := self._issued_or_ready(call, write):
            return issued
        try:
            call.write("POST", f"{_path(hold.id)}/issuance", json={}, headers=_BODY)
        except CallError as error:
            if error.failure.code not in (errors.TICKETING_FAILED, errors.NOT_FOUND):
                raise
            # The error gives no cause. One possible cause is that a ticket already exists.
            call.may_have_acted = True
            if issued := self._issued_or_ready(call, write):
                return issued
            call.may_have_acted = not _is_refusal(error)
            raise
        record = self._look_up(call, write)
        if record is None or record.status not in _ISSUED:
            raise CallError(Unknown("not_shown_yet", "The order does not show a ticket yet."))
        return record

    def _issued_or_ready(self, call: Call, write: Write) -> Record | None:
        """The record if it has a ticket, and None if one may be issued. Otherwise refuses."""
        record = self._target(call, write)
        if record.status in _ISSUED:
            return record
        pnr.require_seats(call, record)
        call.require_price(record.amount, write)
        # Issuance accepts no expected price, so pricing again is the only guard against a rise.
        today = self._price(call, _offer_of(call, write)).price
        call.require_price(today, write, or_less=True)
        return None

    def _cancel(self, call: Call, write: Write) -> Record:
        record = self._target(call, write)
        if not record.status.live:
            return record
        if record.status in _ISSUED:
            call.refuse("ticketed", Recovery.PERSON, _NO_UNDOING)
        try:
            call.write("DELETE", _path(record.id))
        except CallError as error:
            if not _is_absence(error):
                raise
        after = self._get(call, record.id, record) or infer_missing_order(record)
        if after is None or after.status.live:
            raise CallError(Unknown("not_shown_yet", "The order does not show the cancellation."))
        return after

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        record = require_live(call, self._get(call, record.id, record))
        if record.status in _ISSUED:
            call.refuse("unsupported", Recovery.PERSON, _NO_UNDOING)
        return pnr.quote_release(call, record)

    def _target(self, call: Call, write: Write) -> Record:
        call.require(write.target, "order")
        record = self._look_up(call, write)
        if record is None:
            detail = "Amadeus no longer shows the order, and its ticket may be live."
            call.refuse(errors.NOT_FOUND, Recovery.PERSON, detail)
        return record

    def _look_up(self, call: Call, write: Write) -> Record | None:
        if known := write.target:
            return self._get(call, known.id, known) or infer_missing_order(known)
        return self._find_created(call, write)

    def _retrieve(self, call: Call, identifier: str) -> Record | None:
        if not _LOCATOR.fullmatch(identifier):
            return self._get(call, identifier)
        locator = identifier.upper()
        found = _find(call, f"{ORDERS}/by-reference", reference=locator, originSystemCode="GDS")
        records = filter(None, map(self._record, found or ()))
        return next((record for record in records if record.reference == locator), None)

    def _get(self, call: Call, order_id: str, known: Record | None = None) -> Record | None:
        found = _find(call, _path(order_id))
        return None if found is None else self._record(found, known)

    def _record(self, order: Any, known: Record | None = None) -> Record | None:
        return Order.model_validate(order).read(self._agency.zone, queued=self._queued, known=known)


def _find(call: Call, path: str, **params: str) -> Any:
    """None only if Amadeus says that there is no such order: another 404 may be a wrong host."""
    try:
        return _data(call.read("GET", path, params=params))
    except CallError as error:
        if _is_absence(error):
            return None
        raise


def _is_refusal(error: CallError) -> bool:
    return isinstance(error.failure, Refused)


def _is_absence(error: CallError) -> bool:
    return error.failure.code == errors.NOT_FOUND and _is_refusal(error)


def _path(order_id: str) -> str:
    """Some ids come percent-encoded already, and one that is encoded twice names nothing."""
    return f"{ORDERS}/{path_segment(unquote(order_id))}"


def _offer_of(call: Call, write: Write) -> FlightOffer:
    return call.require(write.offer if isinstance(write.offer, FlightOffer) else None, "flight")


def _data(reply: Reply) -> Any:
    """Avoids `Reply.json`, which turns fractions into text: offers must be sent back unchanged."""
    data = json.loads(reply.content)["data"]
    if not isinstance(data, dict | list):
        raise TypeError("The reply has no data.")
    return data
