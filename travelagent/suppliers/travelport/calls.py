"""The requests behind each flight operation."""

import logging
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import httpx

from travelagent.domain.money import Money
from travelagent.domain.names import NameLimits
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.suppliers.adapter import Call, Writer
from travelagent.suppliers.cancelling import require_live, require_refund, terms_of
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.gds import pnr
from travelagent.suppliers.gds.adapter import GdsAdapter
from travelagent.suppliers.gds.agency import Agency
from travelagent.suppliers.gds.travelers import documents_for, name_of
from travelagent.suppliers.http import Reply, connect, path_segment
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Recovery, Unknown
from travelagent.suppliers.protocols import (
    REFUND_TOO_SMALL,
    CancellationTerms,
    Capabilities,
    FlightQuery,
    Operation,
    Record,
    Status,
    Write,
)
from travelagent.suppliers.reading import UNREADABLE
from travelagent.suppliers.travelport import errors, offers, requests, reservations, wire, workbench
from travelagent.suppliers.travelport.reservations import Reservation
from travelagent.suppliers.travelport.workbench import Workbench

logger = logging.getLogger(__name__)

RESULTS_LIFETIME = timedelta(minutes=12)
MAX_DISCARD_SECONDS = 2.0
LOCATOR = re.compile("[A-Z0-9]{6}")
NAMES = NameLimits(shortest_family=2)
TOO_LATE = "The ticket can no longer be voided, and Travelport's API cannot refund it."


class Travelport(GdsAdapter):
    """Tickets are paid as cash, which the agency settles through ARC or its BSP."""

    name = wire.NAME
    capabilities = Capabilities(
        hold=True, cancel=True, void=True, fare_codes=True, member_fares=True, names=NAMES
    )

    def __init__(
        self,
        *,
        client_id: str,
        client_secret: str,
        username: str = "",
        password: str = "",
        access_group: str,
        agency: Agency,
        base_url: str = "https://api.travelport.net/11",
        token_url: str = "https://auth.travelport.net/oauth/token",
        timeout: float,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        headers = {
            "XAUTH_TRAVELPORT_ACCESSGROUP": access_group,
            "Accept": "application/json",
            "Accept-Version": "11",
            "Content-Version": "11",
        }
        # Kept back from the deadline, so that a call that runs out of time can still clean up.
        self._discard_seconds = min(timeout / 10, MAX_DISCARD_SECONDS)
        client = connect(base_url, headers, transport)
        super().__init__(client, errors.check, timeout - self._discard_seconds)
        self._agency, self._token_url = agency, token_url
        self._grant = {"client_id": client_id, "client_secret": client_secret} | (
            {"grant_type": "password", "username": username, "password": password}
            if username
            else {"grant_type": "client_credentials"}
        )

    def search(self, query: FlightQuery) -> Outcome[Sequence[FlightOffer]]:
        return self._ask(lambda call: _search(call, query))

    def price(self, offer: FlightOffer) -> Outcome[FlightOffer]:
        return self._ask(lambda call: _price(call, offer))

    def _sign_in(self, call: Call) -> Reply:
        return call.read("POST", self._token_url, data=self._grant)

    def _probe(self, call: Call) -> None:
        """Retrieve a dummy locator, which tests the access group. A token alone does not."""
        self._retrieve(call, "000000")

    def _writers(self) -> Mapping[Operation, Writer]:
        return {
            Operation.HOLD: self._hold,
            Operation.TICKET: self._ticket,
            Operation.CANCEL_FLIGHT: self._cancel,
        }

    def _look_up(self, call: Call, write: Write) -> Record | None:
        if write.target:
            return self._retrieve(call, write.target.id, write.target.amount)
        return super()._look_up(call, write)

    def _retrieve(
        self, call: Call, identifier: str, last_known: Money | None = None
    ) -> Record | None:
        if not LOCATOR.fullmatch(locator := identifier.upper()):
            return None
        try:
            return self._get(call, locator, last_known)
        except CallError as error:
            if error.failure.code == errors.NO_SUCH_RESERVATION:
                return None
            raise

    def _quote_cancellation(
        self, call: Call, record: Record, offer: FlightOffer | HotelOffer
    ) -> CancellationTerms:
        record = require_live(call, self._get(call, record.id, record.amount))
        if record.status is Status.HELD:
            return pnr.quote_release(call, record)
        if not _in_void_window(record):
            call.refuse("unsupported", Recovery.PERSON, TOO_LATE)
        return terms_of(record.amount, record.amount, void=True, valid_until=record.free_until)

    def _get(self, call: Call, locator: str, last_known: Money | None = None) -> Record:
        reply = call.read("GET", f"{workbench.RESERVATIONS}/{path_segment(locator)}")
        found = wire.contents(reply)["Reservation"]
        # An empty reservation would otherwise be read as a cancelled one.
        if wire.host_locator(found) != locator:
            raise CallError(Unknown("unreadable", "The reply is not that reservation."))
        return self._record(call, locator, found, last_known)

    def _record(self, call: Call, locator: str, found: Any, last_known: Money | None) -> Record:
        reservation = Reservation.model_validate(found)
        day = self._agency.today(datetime.now(UTC))
        # A PNR does not date its tickets. Unless it was created today, ask for their date.
        if reservation.live_tickets and reservation.created_on != day:
            path = "/air/ticket/tickets/getbylocator"
            tickets = wire.contents(call.read("POST", path, json=requests.tickets_of(locator)))
            day = reservations.read_day_of_issue(tickets, reservation.live_tickets)
        return reservation.read(locator, self._agency, issued_on=day, last_known=last_known)

    def _hold(self, call: Call, write: Write) -> Record:
        offer = call.require(write.offer if isinstance(write.offer, FlightOffer) else None, "offer")
        selection = offers.Selection.model_validate(offer.payload)
        call.require_party(selection.adults, write)
        travelers = [
            requests.traveler(
                passenger, name_of(call, passenger, NAMES), documents_for(call, passenger, offer)
            )
            for passenger in write.passengers
        ]
        remarks = requests.notepad(pnr.remark(write), reservations.quote_remark(write.amount))

        def fill(bench: Workbench) -> None:
            bench.add(workbench.OFFER, requests.offer(selection))
            for person, traveler in zip(write.passengers, travelers, strict=True):
                added = bench.add(workbench.TRAVELER, traveler)
                traveler_id = added["Traveler"]["Identifier"]["value"]
                bench.add(workbench.CONTACT, requests.contact(person, traveler_id))
            bench.add(workbench.AGENCY, requests.agency_details(self._agency))
            bench.add(workbench.REMARKS, remarks)
            # The commit's own price check sees only a change since the offer was added.
            _require_price(call, bench.read().price, write)

        created = workbench.build_and_commit(
            call,
            locator=None,
            fill=fill,
            commit=requests.commit(self._agency.today(pnr.time_limit(write, offer))),
            discard=partial(self._discard, call),
        )
        if (locator := wire.host_locator(created)) is None:
            raise CallError(Unknown("no_locator", "The commit's reply has no locator."))
        # Read again for the airline's answer, but keep the locator if that read fails.
        with suppress(CallError, *UNREADABLE):
            return self._get(call, locator, write.amount)
        with suppress(*UNREADABLE):
            return self._record(call, locator, created, write.amount)
        raise CallError(Unknown("unreadable", f"Reservation {locator} cannot be read."))

    def _ticket(self, call: Call, write: Write) -> Record:
        target = call.require(write.target, "hold")
        held = self._get(call, target.id, target.amount)
        if held.status in (Status.TICKETED, Status.PENDING):
            return held
        pnr.require_seats(call, held)
        if held.tickets:
            call.refuse("tickets_undone", Recovery.PERSON, "Its tickets were voided or refunded.")
        _require_price(call, held.amount, write)

        def fill(bench: Workbench) -> None:
            opened = Reservation.model_validate(bench.opened_with)
            if opened.live_tickets or opened.segment_statuses != held.segment_statuses:
                raise CallError(NotSent("changed_meanwhile", detail="The PNR has just changed."))
            _require_price(call, opened.price, write)
            bench.add(workbench.FORM_OF_PAYMENT, requests.FORM_OF_PAYMENT)
            bench.add(workbench.PAYMENT, requests.payment(write.amount, opened.air_offers))

        workbench.build_and_commit(
            call,
            locator=held.id,
            fill=fill,
            commit=requests.commit(),
            discard=partial(self._discard, call),
        )
        record = self._get(call, held.id, held.amount)
        if record.status not in (Status.TICKETED, Status.PENDING):
            raise CallError(Unknown("not_shown_yet", "The PNR does not show a ticket yet."))
        return record

    def _cancel(self, call: Call, write: Write) -> Record:
        target = call.require(write.target, "reservation")
        record = self._get(call, target.id, target.amount)
        if record.status in (Status.TICKETED, Status.PENDING):
            record = self._void(call, record, write)
        if not record.status.live:
            return record
        call.write("POST", f"/air/receipt/reservations/{path_segment(record.id)}/receipts")
        record = self._get(call, record.id, record.amount)
        if record.status.live:
            raise CallError(Unknown("not_shown_yet", "The PNR does not show the cancellation yet."))
        return record

    def _void(self, call: Call, record: Record, write: Write) -> Record:
        """Tried even after our own deadline, which leaves out holidays. Travelport decides."""
        require_refund(call, record.amount, write)
        reply = call.write("POST", "/documents/void", json=requests.void(record.id, record.tickets))
        statuses = [dict(result).get("status") for result in wire.contents(reply)["documentStatus"]]
        after = self._get(call, record.id, record.amount)
        if after.status not in (Status.TICKETED, Status.PENDING):
            return after
        if statuses and "VOID" not in statuses and after.tickets == record.tickets:
            if not _in_void_window(record):
                code = REFUND_TOO_SMALL if write.amount else "unsupported"
                call.refuse(code, Recovery.PERSON, TOO_LATE)
            call.refuse("not_voidable", Recovery.PERSON, "Travelport would not void the tickets.")
        raise CallError(Unknown("not_shown_yet", "The PNR still shows a ticket."))

    def _discard(self, call: Call, path: str) -> None:
        """Delete a workbench, which would otherwise last 30 minutes and may block the next one."""
        seconds = self._discard_seconds + min(call.seconds_left, 0)
        outcome = self._run(
            Call(self._client, self._check, seconds),
            lambda own_call: own_call.read("DELETE", path, headers=call.headers),
        )
        if not isinstance(outcome, Done) and outcome.code not in errors.SPOILED_WORKBENCH:
            logger.warning("A Travelport workbench was left to expire: %s", outcome.code)


def _search(call: Call, query: FlightQuery) -> Sequence[FlightOffer]:
    expires_at = datetime.now(UTC) + RESULTS_LIFETIME
    path = "/air/catalog/search/catalogproductofferings"
    try:
        reply = call.read("POST", path, json=requests.search(query))
    except CallError as error:
        if error.failure.code == errors.NO_OFFERS:
            return []
        raise
    return offers.read_search(wire.contents(reply), query, expires_at)


def _price(call: Call, offer: FlightOffer) -> FlightOffer:
    request = requests.offer(offers.Selection.model_validate(offer.payload))
    reply = call.read("POST", "/air/price/offers/buildfromcatalogproductofferings", json=request)
    return offers.read_price(wire.contents(reply), offer)


def _in_void_window(record: Record) -> bool:
    return record.free_until is not None and datetime.now(UTC) < record.free_until


def _require_price(call: Call, price: Money | None, write: Write) -> None:
    if price is None:
        call.refuse("no_fare", Recovery.DROP_OFFER, "The workbench shows no fare.")
    call.require_price(price, write)
