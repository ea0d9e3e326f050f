"""All that the saga's decisions depend on, as plain values that the audit log can hold."""

from datetime import datetime
from typing import Any

from pydantic import ConfigDict, Field

from bookings.core.products import PAYING, PRODUCTS
from bookings.core.products.base import Product
from bookings.core.states import DesiredState, Kind, State, StepStatus
from travelagent.domain.money import Money
from travelagent.domain.seats import Seats
from travelagent.domain.value import Value
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import CancellationTerms, Doubt, Operation, Status

BOUGHT = (Status.TICKETED, Status.BOOKED, Status.PENDING, Status.QUEUED)
"""Paid for, or will be without any further write from us."""


def exceeds(penalty: Money | None, agreed: CancellationTerms | None) -> bool:
    """Whether a cancellation cost more than was consented to, which by default is nothing."""
    if not penalty or agreed is None or penalty.currency != agreed.penalty.currency:
        return bool(penalty)
    return agreed.penalty + agreed.credit < penalty


def is_left_over(
    desired_state: str, may_stand: bool, penalty: Money | None, agreed: CancellationTerms | None
) -> bool:
    """Whether a reservation holds anything, may do so, or has cost what nobody agreed to."""
    return desired_state != DesiredState.ACCEPTED and (may_stand or exceeds(penalty, agreed))


class Attempt(Value):
    """One supplier write: a copy of a Step."""

    id: int
    operation: Operation
    compensation: Operation | None
    status: StepStatus
    doubt: Doubt
    code: str
    recovery: Recovery | None
    sends: int
    looks: int
    sent_at: datetime
    retry_at: datetime | None
    look_at: datetime | None
    handed_over: bool
    excused: bool


class Item(Value):
    """A part of the trip, or money on the company card: a copy of a Reservation."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: int
    kind: Kind
    quote: int | None
    desired_state: DesiredState = Field(alias="fate")  # Its name in audit exports.
    amount: Money
    """What the traveler consented to."""
    priced_at: datetime | None
    reread: bool
    due_at: datetime
    holdable: bool
    free_until: datetime | None
    status: Status | None
    supplier_amount: Money | None
    penalty: Money | None
    seats: Seats = Seats.CONFIRMED
    read_at: datetime | None = None
    seen_at: datetime | None = None
    departs_at: datetime | None = None
    traveler: int | None = None
    replaces: int | None = None
    change_cost: Money | None = None
    """Set on an exchange, which is bought by changing the ticket that it replaces."""
    returned: Money | None = None
    """The money that came back: from a cancelled exchange, or to a card."""
    refund_tried: Money | None = None
    """A refund that may yet land, and so is sent again as it was."""
    agreed: CancellationTerms | None = None
    starts: tuple[datetime, ...] = ()
    """When each of its journeys, or its stay, begins."""
    nudged_at: datetime | None = None
    lacks_ticket_number: bool = False
    awaits_acceptance: bool = False
    attempts: tuple[Attempt, ...]

    @property
    def product(self) -> Product[Any]:
        """The kind of product. Must not be called on the company card."""
        return PRODUCTS[self.kind]

    @property
    def live(self) -> bool:
        return self.status is not None and self.status.live

    @property
    def bought(self) -> bool:
        return self.status in BOUGHT

    @property
    def may_be_bought(self) -> bool:
        return self.bought or (self.in_doubt is not None and self.in_doubt.operation in PAYING)

    @property
    def left_over(self) -> bool:
        may_stand = self.live or self.in_doubt is not None
        return is_left_over(self.desired_state, may_stand, self.penalty, self.agreed)

    @property
    def undo_by(self) -> datetime | None:
        return self.agreed.valid_until if self.agreed else self.free_until

    @property
    def ordered_at(self) -> datetime:
        """When the latest write that could have bought it was sent."""
        sent = (step.sent_at for step in self.attempts if step.compensation)
        return max(sent, default=self.due_at)

    @property
    def in_doubt(self) -> Attempt | None:
        return next((step for step in self.attempts if step.status is StepStatus.IN_DOUBT), None)

    @property
    def price(self) -> Money:
        """The supplier's price, but never more than was consented to."""
        theirs = self.supplier_amount
        comparable = theirs is not None and theirs.currency == self.amount.currency
        return min(theirs, self.amount) if theirs and comparable else self.amount

    @property
    def overpriced(self) -> bool:
        return self.supplier_amount is not None and self.supplier_amount != self.price

    @property
    def cost(self) -> Money:
        """What it has cost the company so far, within what was consented to."""
        if self.bought:
            return self.price
        if self.change_cost is not None and self.returned is not None:
            return max(self.amount - self.returned, self.amount * 0)
        if self.status is Status.HELD and self.agreed:  # Only its seats are left to release.
            return min(self.agreed.penalty + self.agreed.credit, self.amount)
        if self.penalty and self.penalty.currency == self.amount.currency:
            return min(self.penalty, self.amount)
        return self.amount * 0

    def tried(self, operation: Operation) -> list[Attempt]:
        tried = [step for step in self.attempts if step.operation is operation and not step.excused]
        if operation is Operation.REFUND:  # Each refund gets its own count of attempts.
            last = max((step.id for step in tried if step.status is StepStatus.DONE), default=0)
            return [attempt for attempt in tried if attempt.id > last]
        return tried


class Snapshot(Value):
    state: State
    quote: int | None
    keeps: tuple[int, ...] = ()
    abandoned: bool = False
    """The latest attempt to book was given up."""
    cancelled: bool = False
    """It was given up because someone chose to cancel."""
    cancelling: tuple[int, ...] = ()
    """The parts of the cancellation that is being carried out."""
    releases: tuple[int, ...] = ()
    """The parts that the change which is being bought gives up."""
    accepts: tuple[int, ...] = ()
    """The parts whose new times it accepts."""
    rescuing: bool = False
    """That change remedies a problem, so a ticket that it changes may have lost a flight."""
    items: tuple[Item, ...]

    def item(self, item_id: int) -> Item:
        return next(item for item in self.items if item.id == item_id)

    @property
    def parts(self) -> list[Item]:
        """Everything but the company card."""
        return [item for item in self.items if item.kind is not Kind.PAYMENT]

    @property
    def cards(self) -> list[Item]:
        return [item for item in self.items if item.kind is Kind.PAYMENT]

    def exchange_of(self, item: Item) -> Item | None:
        """The change that took this ticket over."""
        if item.status is not Status.EXCHANGED:
            return None
        exchanges = (part for part in self.parts if part.change_cost is not None and part.status)
        return next(part for part in exchanges if part.replaces == item.id)

    def holder(self, item: Item) -> Item:
        """The item itself, or after changes, the one that has its order now."""
        exchange = self.exchange_of(item)
        return self.holder(exchange) if exchange else item

    def quoted_with(self, item: Item) -> list[Item]:
        """The parts of the same quote. A duplicate belongs to none."""
        return [part for part in self.parts if item.quote and part.quote == item.quote]
