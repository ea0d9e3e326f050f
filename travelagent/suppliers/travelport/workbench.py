"""The session in which a reservation or payment is built. Nothing takes effect until its commit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from travelagent.suppliers.adapter import Call
from travelagent.suppliers.errors import CallError
from travelagent.suppliers.http import path_segment
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.travelport import errors, wire
from travelagent.suppliers.travelport.requests import Json
from travelagent.suppliers.travelport.reservations import Reservation

SESSIONS = "/air/book/session/reservationworkbench"
RESERVATIONS = "/air/book/reservation/reservations"
MAX_BUILDS = 3

OFFER = "/air/book/airoffer/reservationworkbench/{}/offers/buildfromcatalogproductofferings"
TRAVELER = "/air/book/traveler/reservationworkbench/{}/travelers"
CONTACT = "/air/book/primarycontact/reservationworkbench/{}/primarycontacts"
AGENCY = "/air/ticket/travelagency/reservationworkbench/{}/travelagency"
REMARKS = "/air/book/remarks/reservationworkbench/{}/reservationcomments/list"
FORM_OF_PAYMENT = "/air/payment/reservationworkbench/{}/formofpayment"
PAYMENT = "/air/paymentoffer/reservationworkbench/{}/payments"


@dataclass(frozen=True)
class Workbench:
    call: Call
    id: str
    opened_with: Any
    """The reservation when the workbench was opened. Empty for a new one."""

    def add(self, path: str, body: Json) -> Json:
        return wire.contents(self.call.read("POST", path.format(path_segment(self.id)), json=body))

    def read(self) -> Reservation:
        reply = self.call.read("GET", f"{SESSIONS}/{path_segment(self.id)}")
        return Reservation.model_validate(wire.contents(reply)["Reservation"])


def build_and_commit(
    call: Call,
    *,
    locator: str | None,
    fill: Callable[[Workbench], None],
    commit: Json,
    discard: Callable[[str], None],
) -> Any:
    """Fill a workbench, commit it once, and return the reservation. No locator makes a new one."""
    builds_left = MAX_BUILDS
    while True:
        builds_left -= 1
        bench = None
        try:
            bench = _open(call, locator)
            fill(bench)
            return _commit(bench, commit, creating=locator is None)
        except Exception as error:
            if bench:
                discard(f"{SESSIONS}/{path_segment(bench.id)}")
            spoiled = (
                isinstance(error, CallError) and error.failure.code in errors.SPOILED_WORKBENCH
            )
            if call.may_have_acted or not (spoiled and builds_left):
                raise


def _open(call: Call, locator: str | None) -> Workbench:
    if locator:
        reply = call.read("POST", f"{SESSIONS}/buildfromlocator", params={"Locator": locator})
    else:
        reply = call.read("POST", SESSIONS, json={"ReservationID": {}})
    body = wire.contents(reply)
    reservation = body["Reservation"]
    identifier = wire.Text.model_validate(body.get("Identifier") or reservation["Identifier"])
    return Workbench(call, identifier.value, reservation)


def _commit(bench: Workbench, request: Json, *, creating: bool) -> Any:
    """A commit that stops at a change is never sent again: that would accept the change."""
    call = bench.call
    body = wire.contents(
        call.write("POST", f"{RESERVATIONS}/{path_segment(bench.id)}", json=request)
    )
    reservation = body["Reservation"]
    created = creating and wire.host_locator(reservation)
    if not created and errors.stopped(body):
        call.refuse(*_why_stopped(reservation))
    return reservation


def _why_stopped(reservation: Any) -> tuple[str, Recovery, str]:
    offers = [dict(offer) for offer in dict(reservation).get("Offer") or ()]
    if any(offer.get("scheduleChangeInd") for offer in offers):
        return "schedule_changed", Recovery.REPLACE_OFFER, "The flights' times have changed."
    if any(offer.get("priceUpdatedInd") for offer in offers):
        return "price_changed", Recovery.REPRICE, "The price changed at the commit."
    return "commit_stopped", Recovery.DROP_OFFER, "Travelport warned against the flights."
