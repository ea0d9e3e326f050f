"""Parses Duffel's orders and cancellations into `Record`s and `CancellationTerms`."""

from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic import AliasChoices, AwareDatetime, Field

from travelagent.domain.extras import ExtraKind
from travelagent.domain.money import Money
from travelagent.suppliers.duffel.itinerary import AirlineChange, Itinerary, read_itinerary
from travelagent.suppliers.duffel.wire import REFUNDED_AS_MONEY, Priced
from travelagent.suppliers.protocols import CancellationTerms, Credit, Record, Status
from travelagent.suppliers.reading import Wire

REFUNDED_AS_CREDIT = ("airline_credits", "voucher")
UNNAMED_CREDIT = "Airline credit"
EXTRAS = {"seat": ExtraKind.SEAT, "baggage": ExtraKind.BAG}


class AirlineCredit(Wire):
    """A cancellation and the account's own list give the same fields different names."""

    id: str = ""
    code: str = Field("", validation_alias=AliasChoices("credit_code", "code"))
    name: str = Field(UNNAMED_CREDIT, validation_alias="credit_name")
    amount: Decimal = Field(Decimal(0), validation_alias=AliasChoices("credit_amount", "amount"))
    currency: str = Field("", validation_alias=AliasChoices("credit_currency", "amount_currency"))
    expires_at: datetime | None = None

    def read(self) -> Credit:
        return Credit(
            id=self.id,
            code=self.code,
            name=self.name,
            amount=Money.of(self.amount, self.currency),
            expires_on=self.expires_at.date() if self.expires_at else None,
        )


class Cancellation(Wire):
    id: str
    created_at: AwareDatetime | None = None
    confirmed_at: AwareDatetime | None = None
    refund_amount: Decimal | None = None
    refund_currency: str | None = None
    refund_to: str = ""
    airline_credits: tuple[AirlineCredit, ...] = ()

    def money_back(self, currency: str) -> Money:
        """The cash refund. Credits, vouchers and an amount not yet stated count as zero."""
        as_money = self.refund_to in REFUNDED_AS_MONEY and self.refund_currency == currency
        return Money.of((self.refund_amount or 0) if as_money else 0, currency)

    def credit_back(self, currency: str) -> Money:
        amounts = (credit.amount for credit in self.credits)
        return Money.total((amount for amount in amounts if amount.currency == currency), currency)

    def states_amount_in(self, currency: str) -> bool:
        if self.refund_to in REFUNDED_AS_CREDIT and self.credits:
            return all(credit.amount.currency == currency for credit in self.credits)
        in_money = self.refund_to in REFUNDED_AS_MONEY and self.refund_currency == currency
        return self.refund_amount == 0 or (in_money and self.refund_amount is not None)

    @property
    def credits(self) -> tuple[Credit, ...]:
        if listed := [
            credit for credit in self.airline_credits if credit.amount > 0 and credit.currency
        ]:
            return tuple(credit.read() for credit in listed)
        # Duffel lists a credit only if the airline issues it at once.
        if self.refund_to in REFUNDED_AS_CREDIT and self.refund_amount and self.refund_currency:
            amount = Money.of(self.refund_amount, self.refund_currency)
            return (Credit(code="", name=UNNAMED_CREDIT, amount=amount),)
        return ()


class ChangeCost(Wire):
    confirmed_at: AwareDatetime | None = None
    change_total_amount: Decimal = Decimal(0)
    change_total_currency: str = ""
    refund_to: str = ""

    def money_back(self, currency: str) -> Money:
        as_money = self.refund_to in REFUNDED_AS_MONEY and self.change_total_currency == currency
        repaid = self.confirmed_at and as_money and self.change_total_amount < 0
        return Money.of(-self.change_total_amount if repaid else 0, currency)


class PaymentStatus(Wire):
    awaiting_payment: bool
    paid_at: AwareDatetime | None = None
    payment_required_by: AwareDatetime | None = None


class Document(Wire):
    type: str
    unique_identifier: str = ""
    passenger_ids: tuple[str, ...] = ()


class Metadata(Wire):
    reference: str | None = None
    paid_by_credit: Decimal = Field(Decimal(0), ge=0)


class SeatDetails(Wire):
    designator: str = ""


class BookedService(Wire):
    type: str = ""
    quantity: int = Field(1, le=100)
    total_amount: Decimal = Decimal(0)
    metadata: SeatDetails = Field(default_factory=SeatDetails)


class Order(Priced):
    booking_reference: str
    created_at: AwareDatetime
    payment_status: PaymentStatus
    type: str = ""
    offer_id: str | None = None
    slices: tuple[Any, ...] = ()
    """Parsed separately, so that an unreadable flight does not make the order unreadable."""
    airline_initiated_changes: tuple[AirlineChange, ...] = ()
    changes: tuple[ChangeCost, ...] = ()
    documents: tuple[Document, ...] = ()
    services: tuple[BookedService, ...] = ()
    metadata: Metadata = Field(default_factory=Metadata)
    available_actions: tuple[str, ...] | None = None
    void_window_ends_at: AwareDatetime | None = None
    cancelled_at: AwareDatetime | None = None
    cancellation: Cancellation | None = None

    @property
    def total(self) -> Money:
        """What is paid in money."""
        return max(super().total - self._paid_by_credit, self._paid_by_credit * 0)

    def read(self) -> Record:
        status, refund = self.status, self._refund
        shown = refund is not None and refund.states_amount_in(self.total_currency)
        return Record(
            id=self.id,
            reference=self.booking_reference,
            status=status,
            amount=self.total,
            our_reference=self.metadata.reference,
            tickets=tuple(ticket.unique_identifier for ticket in self._tickets),
            paid_without_ticket=self.paid and not self._tickets,
            free_until=self._free_until,
            expires_at=self.payment_status.payment_required_by if status is Status.HELD else None,
            penalty=None if status.live else self._penalty,
            penalty_shown=status is not Status.CANCELLED or not self.paid or shown,
            segment_statuses=self.itinerary.statuses if status.live else None,
            itinerary=self.itinerary.slices,
            awaits_acceptance=self.change_to_accept is not None,
            extras=tuple(
                (EXTRAS[service.type], service.metadata.designator)
                for service in self.services
                if service.type in EXTRAS
                for _ in range(service.quantity)
            ),
            credits=refund.credits if refund else (),
            paid_by_credit=self._paid_by_credit or None,
            repaid_by_changes=self._repaid_by_changes or None,
        )

    def terms(self, quote: Cancellation) -> CancellationTerms:
        total, nothing = self.total, self.total * 0
        if not self.paid:
            return CancellationTerms(refund=total, credit=nothing, penalty=nothing)
        now = quote.created_at or datetime.now(UTC)
        in_money, in_credit = quote.money_back(total.currency), quote.credit_back(total.currency)
        refund, restored = min(in_money, total), min(in_credit, self._paid_by_credit)
        credit = min(in_credit - restored, total - refund)
        lost = max(self._paid_by_credit - restored - (in_money - refund), nothing)
        deadlines = [self._free_until if refund == total else None, self.itinerary.departs_at]
        ahead = [deadline for deadline in deadlines if deadline and deadline > now]
        # No deadline is known for a refund of flights that the airline itself cancelled.
        can_worsen = bool(refund + credit + restored) and not self.itinerary.cancelled
        return CancellationTerms(
            refund=refund,
            credit=credit,
            penalty=total - refund - credit,
            void=refund == total and self._voidable(now),
            valid_until=min(ahead) if ahead and can_worsen else None,
            credit_restored=restored or None,
            credit_lost=lost or None,
        )

    def allows(self, action: str) -> bool:
        return self.available_actions is None or action in self.available_actions

    @cached_property
    def itinerary(self) -> Itinerary:
        return read_itinerary(self.slices, self.airline_initiated_changes)

    @property
    def change_to_accept(self) -> AirlineChange | None:
        """Duffel takes an acceptance only of the airline's latest change."""
        changes = reversed(self.airline_initiated_changes)
        latest = max(changes, key=lambda change: change.created_at or self.created_at, default=None)
        return latest if latest and latest.awaits_acceptance and self.status.live else None

    @property
    def paid(self) -> bool:
        """Any sign of payment counts, so that a paid order is never taken for a lapsed hold."""
        return bool(self.payment_status.paid_at or self._tickets or self.type == "instant")

    @property
    def status(self) -> Status:
        if cancelled_at := self.cancelled_at or (self._refund and self._refund.confirmed_at):
            return Status.VOIDED if self._voidable(cancelled_at) else Status.CANCELLED
        if self.paid:
            return Status.TICKETED if self._is_confirmed else Status.PENDING
        # `awaiting_payment` also turns false when a hold lapses.
        return Status.HELD if self.payment_status.awaiting_payment else Status.CANCELLED

    def _voidable(self, at: datetime) -> bool:
        return self.paid and self.void_window_ends_at is not None and at < self.void_window_ends_at

    @property
    def _is_confirmed(self) -> bool:
        """A ticketless airline, such as easyJet, confirms a paid order with no document."""
        paid_at_once = self.type == "instant" and not self.payment_status.awaiting_payment
        settled = self.payment_status.paid_at is not None or paid_at_once
        return settled and (not self._tickets or self._everyone_has_a_ticket)

    @property
    def _paid_by_credit(self) -> Money:
        return Money.of(self.metadata.paid_by_credit, self.total_currency)

    @property
    def _repaid_by_changes(self) -> Money:
        currency = self.total_currency
        return Money.total((change.money_back(currency) for change in self.changes), currency)

    @property
    def _tickets(self) -> list[Document]:
        tickets = (document for document in self.documents if document.type == "electronic_ticket")
        return [ticket for ticket in tickets if ticket.unique_identifier]

    @property
    def _everyone_has_a_ticket(self) -> bool:
        holders = {holder for ticket in self._tickets for holder in ticket.passenger_ids}
        if not holders:
            return len(self._tickets) >= len(self.passengers)
        return all(passenger.id in holders for passenger in self.passengers)

    @property
    def _refund(self) -> Cancellation | None:
        """The confirmed cancellation. An unconfirmed one is only a quote."""
        return self.cancellation if self.cancellation and self.cancellation.confirmed_at else None

    @property
    def _free_until(self) -> datetime | None:
        deadlines = [self.void_window_ends_at] if self.void_window_ends_at else []
        penalty = self.conditions.refund_before_departure.penalty(self.total_currency)
        # The fare's conditions do not say that seats and bags are refunded with it.
        paid_extras = any(service.total_amount for service in self.services)
        if penalty is not None and not penalty and not paid_extras and self.itinerary.departs_at:
            deadlines.append(self.itinerary.departs_at)
        return max(deadlines, default=None)

    @property
    def _penalty(self) -> Money:
        nothing = Money.of(0, self.total_currency)
        if not self.paid:
            return nothing
        if self._refund:
            return max(self.total - self._refund.money_back(self.total_currency), nothing)
        return nothing if self.status is Status.VOIDED else self.total


class Cursor(Wire):
    after: str | None = None


class Page(Wire):
    data: list[Any]
    """Parsed lazily, so that a caller can stop before the entries that it does not need."""
    meta: Cursor = Field(default_factory=Cursor)
