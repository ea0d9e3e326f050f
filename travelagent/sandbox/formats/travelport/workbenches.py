"""The sessions in which reservations and payments are put together, and their commits."""

from datetime import datetime, time, timedelta
from typing import Literal

from travelagent.domain.money import Money
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.flights.pnrs import AGENCY_ZONE
from travelagent.sandbox.formats.travelport import payloads, requests
from travelagent.sandbox.prices import risen
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table
from travelagent.sandbox.wire import Json

SYSTEM = "travelport"
LIFETIME = timedelta(minutes=30)
MAX_TRAVELERS = 9


class Workbench(Row):
    expires_at: datetime
    state: Literal["open", "committed", "discarded"] = "open"
    warned: bool = False
    """Its first commit stopped at a change."""

    offer_id: str | None = None
    price: Money | None = None
    """The price when the offer was added."""
    travelers: tuple[Json, ...] = ()
    contacts: tuple[Json, ...] = ()
    agency: Json | None = None
    comments: tuple[Json, ...] = ()

    locator: str | None = None
    form_of_payment: str | None = None
    paid: bool = False

    @property
    def offer_key(self) -> str:
        return f"{self.id}-offer"


class Workbenches:
    def __init__(self, store: Store, desk: GdsDesk) -> None:
        self._store, self._desk = store, desk
        self.rows = Table(store, "travelport workbench", Workbench)

    def open(self, ctx: Context, locator: str | None = None) -> Json:
        if ctx.injected(Kind.REFUSE):
            raise _out_of_sequence("COMMIT OR IGNORE RESERVATION WORKBENCH", "4350")
        if locator is not None:
            self._desk.retrieve(SYSTEM, locator)
        lifetime = timedelta() if ctx.injected(Kind.EXPIRED) else LIFETIME
        bench = Workbench(
            id=self._store.new_id(),
            created_at=ctx.now,
            expires_at=ctx.now + lifetime,
            locator=locator,
        )
        body = {"Reservation": self.show(self.rows.add(bench), ctx)}
        return body | ({"Identifier": payloads.identifier(bench.id)} if locator else {})

    def use(self, key: str, ctx: Context) -> Workbench:
        """Fetch a workbench for any step before the commit."""
        bench = self._find(key, ctx)
        if ctx.injected(Kind.EXPIRED):
            self.rows.update(bench, expires_at=ctx.now)
            raise _out_of_sequence("The host session has expired.", "4367")
        ctx.refuse_if_armed(Reason.INVALID, "The request was refused.")
        return bench

    def show(self, bench: Workbench, ctx: Context) -> Json:
        body: Json = {"@type": "Reservation", "Identifier": payloads.identifier(bench.id)}
        if bench.locator:
            pnr = self._desk.retrieve(SYSTEM, bench.locator)
            return body | payloads.reservation(pnr, ctx.now, bench.offer_key)
        if bench.offer_id and bench.price:
            fare = self._desk.price(bench.offer_id, Context(ctx.now)).fare
            body["Offer"] = [payloads.offer(fare, bench.price, bench.offer_key)]
        if bench.travelers:
            body["Traveler"] = payloads.travelers(bench.travelers)
        return body

    def add_offer(self, bench: Workbench, offer_id: str, ctx: Context) -> None:
        if bench.offer_id or bench.locator:
            raise _out_of_sequence("The agency is not provisioned for a second offer.")
        price = self._desk.price(offer_id, Context(ctx.now)).price
        self.rows.update(bench, offer_id=offer_id, price=price)

    def add_traveler(self, bench: Workbench, traveler: Json) -> Json:
        if bench.locator or len(bench.travelers) == MAX_TRAVELERS:
            raise _out_of_sequence("No more travelers can be added.")
        traveler = traveler | {"Identifier": payloads.identifier(self._store.new_id())}
        self.rows.update(bench, travelers=(*bench.travelers, traveler))
        return {"@type": "Traveler", "Identifier": traveler["Identifier"]}

    def add_contact(self, bench: Workbench, traveler_id: str, contact: Json) -> None:
        if all(traveler["Identifier"]["value"] != traveler_id for traveler in bench.travelers):
            raise _out_of_sequence("The workbench has no such traveler.")
        self.rows.update(bench, contacts=(*bench.contacts, contact))

    def pay(self, bench: Workbench, payment: requests.Payment) -> None:
        if bench.locator is None:
            raise _out_of_sequence("COMMIT OR IGNORE RESERVATION WORKBENCH", "4350")
        if {payment.form.id, payment.form.reference} != {bench.form_of_payment}:
            raise _out_of_sequence("The form of payment is missing.", "4357")
        offer = payment.offers[0]
        if (offer.id, offer.identifier.value) != (payloads.OFFER_ID, bench.offer_key):
            raise RefusedError(Reason.UNKNOWN_OFFER, "This workbench has no such offer.")
        amount = Money.of(payment.amount.value, payment.amount.code)
        if amount != self._desk.retrieve(SYSTEM, bench.locator).price:
            raise RefusedError(Reason.WRONG_AMOUNT, "The payment is not the offer's total.")
        self.rows.update(bench, paid=True)

    def commit(
        self, key: str, options: requests.CommitOptions, ctx: Context, *, late: bool
    ) -> Json:
        bench = self._find(key, ctx, late=late)
        if bench.warned and options.guards_price:
            self.rows.update(bench, state="discarded")
            raise _out_of_sequence("A second commit must accept the change.")
        if bench.locator:
            return self._issue(bench, bench.locator, options, ctx)
        return self._create(bench, options, ctx)

    def _create(self, bench: Workbench, options: requests.CommitOptions, ctx: Context) -> Json:
        if not (bench.offer_id and bench.price):
            raise _out_of_sequence("The workbench has no offer.")
        if not (bench.agency or any(traveler.get("Telephone") for traveler in bench.travelers)):
            raise _out_of_sequence("The workbench has no telephone number.")
        ctx.refuse_if_armed(Reason.NOT_CONFIRMED, "AIR SEGMENTS CANNOT BE BOOKED")
        offer = self._desk.price(bench.offer_id, ctx)
        if len(bench.travelers) != offer.fare.seats:
            raise _out_of_sequence("The travelers are not as many as the seats.")
        if offer.price != bench.price and options.guards_price:
            return self._stop(bench, bench.price, offer.price, ctx)
        limits = [
            datetime.combine(due.day, time(23, 59), AGENCY_ZONE) for due in options.notifications
        ]
        pnr = self._desk.sell(
            SYSTEM,
            offer,
            ctx,
            remarks=[comment["value"] for comment in bench.comments],
            time_limit=min(*limits, offer.fare.departs_at) if limits else None,
            details=bench.model_dump(include={"travelers", "contacts", "agency", "comments"}),
        )
        return self._finish(bench, payloads.reservation(pnr, ctx.now), bench.price, pnr.price)

    def _issue(
        self, bench: Workbench, locator: str, options: requests.CommitOptions, ctx: Context
    ) -> Json:
        """A form of payment with no payment commits, and issues nothing."""
        pnr = held = self._desk.retrieve(SYSTEM, locator)
        try:
            if bench.paid:
                pnr = self._desk.ticket(held, ctx, accept_higher_fare=not options.guards_price)
        except RefusedError as refusal:
            if refusal.reason is not Reason.PRICE_CHANGED:
                raise
            return self._stop(bench, held.price, risen(held.price), ctx)
        return self._finish(bench, payloads.reservation(pnr, ctx.now), held.price, pnr.price)

    def _stop(self, bench: Workbench, old: Money, new: Money, ctx: Context) -> Json:
        return payloads.stopped(self.show(self.rows.update(bench, warned=True), ctx), old, new)

    def _finish(self, bench: Workbench, reservation: Json, old: Money, new: Money) -> Json:
        self.rows.update(bench, state="committed")
        warning = {"Result": payloads.price_warning(old, new)} if new != old else {}
        return {"Reservation": reservation, **warning}

    def _find(self, key: str, ctx: Context, *, late: bool = False) -> Workbench:
        """A late commit still succeeds after a discard, since nothing promises otherwise."""
        bench = self.rows.get(key)
        usable = ("open", "discarded") if late else ("open",)
        if bench is None or bench.state not in usable or ctx.now >= bench.expires_at:
            raise _out_of_sequence("RESERVATION WORKBENCH ID DOES NOT EXIST", "4100")
        return bench


def _out_of_sequence(message: str, code: str | None = None) -> RefusedError:
    return RefusedError(Reason.WRONG_STATE, message, code=code)
