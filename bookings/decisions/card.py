"""What the company card owes, and what it is owed. Pure."""

from collections.abc import Iterator

from bookings.core.states import DesiredState, State
from bookings.decisions.snapshot import Item, Snapshot
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Operation, Status

Due = tuple[Item, Operation, Money]

_CHARGEABLE = (State.BOOKING, State.CONFIRMED, State.CHANGING, State.CANCELLING)


def card_writes(snapshot: Snapshot) -> Iterator[Due]:
    """Charge for what is kept, release what covers nothing, and pass on what came back."""
    for card in snapshot.cards:
        if card.in_doubt or card.desired_state is DesiredState.ACCEPTED:
            continue
        if card.status is Status.AUTHORIZED and (owed := amount_owed(card, snapshot)) is not None:
            yield card, Operation.CAPTURE if owed else Operation.RELEASE, owed or card.amount
        elif refund := refund_due(card, snapshot):
            yield card, Operation.REFUND, min(card.refund_tried or refund, refund)


def amount_owed(card: Item, snapshot: Snapshot) -> Money | None:
    """What to capture. None while a part that the card covers is unfinished or may be undone."""
    for part in map(snapshot.holder, snapshot.quoted_with(card)):
        if part.desired_state is DesiredState.KEEP and (
            part.in_doubt or snapshot.state not in _CHARGEABLE
        ):
            return None
        unsettled = part.may_be_bought or (part.cost and part.left_over)
        if part.desired_state is DesiredState.CANCEL and unsettled:
            return None
    return min(_cost(card, snapshot), card.amount)


def refund_due(card: Item, snapshot: Snapshot) -> Money | None:
    if card.status is not Status.CAPTURED or not _is_settled(snapshot):
        return None
    nothing = card.amount * 0
    return max(card.price - (card.returned or nothing) - _cost(card, snapshot), nothing)


def _is_settled(snapshot: Snapshot) -> bool:
    """False while a write is in doubt, or a voided ticket's seats are still held."""
    return not any(
        item.in_doubt
        or (item.status is Status.HELD and item.desired_state is not DesiredState.ACCEPTED)
        for item in snapshot.items
    )


def _cost(card: Item, snapshot: Snapshot) -> Money:
    shares = (_share(part, snapshot) for part in snapshot.quoted_with(card))
    return Money.total(shares, card.amount.currency)


def _share(part: Item, snapshot: Snapshot) -> Money:
    """The cost that falls on this part's quote.

    A changed ticket is paid for by several quotes, and a refund goes to the latest first.
    """
    net_price = _net_price(part, snapshot)
    if part.change_cost is None or part.replaces is None:
        return net_price
    return net_price - min(net_price, snapshot.item(part.replaces).price)


def _net_price(part: Item, snapshot: Snapshot) -> Money:
    """The part's price, less whatever later changes or a cancellation have brought back."""
    exchange = snapshot.exchange_of(part)
    return min(part.price, _net_price(exchange, snapshot)) if exchange else part.cost
