"""What the saga does next, case by case. No database and no supplier."""

from functools import partial
from typing import get_args

import pytest

from bookings.core.states import DesiredState, Kind, State, StepStatus
from bookings.decisions import actions as do
from bookings.decisions.decide import decide
from tests.decisions.snapshots import (
    CARD,
    FLIGHT,
    MINUTE,
    NOW,
    OTHER,
    PRICE,
    ROOM,
    TOMORROW,
    UNWANTED,
    attempt,
    given_up,
    item,
    play,
    trip,
)
from travelagent.domain.seats import Seats
from travelagent.suppliers.outcomes import Recovery
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, Doubt, Operation, Status

card = partial(item, CARD, Kind.PAYMENT)
flight = partial(item, FLIGHT, Kind.FLIGHT)
room = partial(item, ROOM, Kind.HOTEL)
new_flight = partial(item, OTHER, Kind.FLIGHT, quote=2, replaces=FLIGHT, change_cost=PRICE / 4)
new_room = partial(item, OTHER, Kind.HOTEL, quote=2, replaces=ROOM)
booking = partial(trip, State.BOOKING)
undoing = partial(trip, State.ROLLING_BACK, abandoned=True)
changing = partial(trip, State.CHANGING, quote=2)
unknown_ticket = partial(attempt, Operation.TICKET, StepStatus.IN_DOUBT, step=7)
unsent_ticket = partial(attempt, Operation.TICKET, StepStatus.NOT_SENT, recovery=Recovery.WAIT)
refused_undo = partial(attempt, Operation.CANCEL_FLIGHT, StepStatus.REFUSED, step=9)

BOOKED, TICKETED = attempt(Operation.BOOK_HOTEL), attempt(Operation.TICKET, step=2)
CAPTURED = attempt(Operation.CAPTURE)
SOLD_OUT = attempt(
    Operation.TICKET, StepStatus.REFUSED, code="sold_out", recovery=Recovery.DROP_OFFER
)

CASES = {
    "the price is checked before anything is bought": (
        booking(card(), flight(priced_at=None)),
        do.Reprice(FLIGHT),
    ),
    "a write that was not sent waits for its retry": (
        booking(flight(unsent_ticket(retry_at=NOW + MINUTE))),
        do.Wait(NOW + MINUTE),
    ),
    "and is then sent": (
        booking(flight(unsent_ticket(retry_at=NOW))),
        do.Send(FLIGHT, Operation.TICKET, PRICE),
    ),
    "but not for ever": (
        booking(flight(*[unsent_ticket(code="outage")] * 6)),
        do.Abandon(FLIGHT, "outage", Recovery.WAIT),
    ),
    "a refusal ends the purchase": (
        booking(flight(SOLD_OUT)),
        do.Abandon(FLIGHT, "sold_out", Recovery.DROP_OFFER),
    ),
    "a hold above the agreed price is not paid for": (
        booking(flight(attempt(Operation.HOLD), supplier_amount=PRICE * 2)),
        do.Abandon(FLIGHT, "price_changed", Recovery.REPRICE),
    ),
    "a lost reply is looked up": (booking(flight(unknown_ticket()), room()), do.LookUp(7)),
    "or resent if the supplier honours the key": (
        booking(flight(unknown_ticket(doubt=Doubt.REPLAY))),
        do.Replay(7),
    ),
    "unless the key may have been forgotten": (
        booking(flight(unknown_ticket(doubt=Doubt.REPLAY, sent_at=NOW - 24 * 60 * MINUTE))),
        do.LookUp(7),
    ),
    "nothing is undone past a write in doubt": (
        undoing(flight(unknown_ticket(), **UNWANTED), room(BOOKED, **UNWANTED)),
        do.LookUp(7),
    ),
    "a doubt that no look-up settles needs a person": (
        booking(flight(unknown_ticket(handed_over=True))),
        do.HandOver(),
    ),
    "the booking goes on once the doubt is settled": (
        trip(State.INCOMPLETE, flight(TICKETED)),
        do.Resume(),
    ),
    "a record is read again on request": (
        trip(State.CONFIRMED, flight(TICKETED, reread=True)),
        do.Reread(FLIGHT),
    ),
    "a ticket in a consolidator's queue is awaited": (
        booking(flight(TICKETED, status=Status.QUEUED, departs_at=TOMORROW)),
        do.AwaitTicket(),
    ),
    "a trip with everything bought is confirmed": (booking(flight(TICKETED)), do.Confirm()),
    "a confirmed trip rests": (trip(State.CONFIRMED, flight(TICKETED)), do.Idle()),
    "a flight is read again after a third of the time left": (
        trip(State.CONFIRMED, flight(TICKETED, starts=(TOMORROW,))),
        do.Idle(NOW + 8 * 60 * MINUTE),
    ),
    "and a room at most twice a day": (
        trip(State.CONFIRMED, room(BOOKED, starts=(TOMORROW,))),
        do.Idle(NOW + 12 * 60 * MINUTE),
    ),
    "a room is kept while its ticket will not cancel": (
        undoing(flight(TICKETED, refused_undo(), **UNWANTED), room(BOOKED, **UNWANTED)),
        do.HandOver(),
    ),
    "what the desk accepted settles the trip": (
        undoing(flight(TICKETED, desired_state=DesiredState.ACCEPTED)),
        do.Settle(),
    ),
    "a rollback with nothing left is over": (undoing(flight(**UNWANTED)), do.FinishRollback()),
    "a ticket that lands late reopens it": (
        trip(State.ROLLED_BACK, flight(TICKETED, **UNWANTED)),
        do.Reopen(),
    ),
    "a ticket is read just before it is changed": (
        changing(flight(TICKETED), new_flight()),
        do.Reread(FLIGHT),
    ),
    "and then changed for the difference": (
        changing(flight(TICKETED, seen_at=NOW), new_flight()),
        do.Send(OTHER, Operation.CHANGE_FLIGHT, PRICE / 4),
    ),
    "unless it has lost its seats": (
        changing(flight(TICKETED, seats=Seats.NONE), new_flight()),
        do.Abandon(OTHER, "ticket_disrupted", Recovery.DECLINE),
    ),
    "a new room is booked before the old one goes": (
        changing(room(BOOKED), new_room()),
        do.Send(OTHER, Operation.BOOK_HOTEL, PRICE),
    ),
    "but not as the old one's free cancellation ends": (
        changing(room(BOOKED, free_until=NOW + MINUTE), new_room()),
        do.Abandon(OTHER, "terms_ended", Recovery.DECLINE),
    ),
    "the old room goes once the new one is secured": (
        changing(room(BOOKED), new_room(BOOKED)),
        do.GiveUpOld(ROOM),
    ),
    "which ends the change": (
        changing(room(BOOKED, status=Status.CANCELLED, **UNWANTED), new_room(BOOKED)),
        do.FinishChange(),
    ),
    "a smaller refund than agreed calls a cancellation off": (
        trip(
            State.CANCELLING,
            flight(TICKETED, refused_undo(code=REFUND_TOO_SMALL), **UNWANTED),
            cancelling=(FLIGHT,),
        ),
        do.CallOff(),
    ),
    "what a cancellation brought back goes to the card": (
        trip(
            State.CANCELLING,
            card(CAPTURED),
            flight(status=Status.CANCELLED, penalty=PRICE / 4, **UNWANTED),
        ),
        do.Send(CARD, Operation.REFUND, PRICE - PRICE / 4),
    ),
    "a cancellation with nothing left is over": (
        trip(State.CANCELLING, flight(status=Status.VOIDED, **UNWANTED)),
        do.FinishCancellation(),
    ),
}


@pytest.mark.parametrize(("snapshot", "expected"), CASES.values(), ids=CASES)
def test_the_next_action(snapshot, expected):
    assert decide(snapshot, NOW) == expected


def test_every_action_has_a_case():
    assert {type(expected) for _, expected in CASES.values()} == set(get_args(do.Action))


HOLD, TICKET = (FLIGHT, Operation.HOLD), (FLIGHT, Operation.TICKET)
BOOK = (ROOM, Operation.BOOK_HOTEL)
FREE = {"free_until": TOMORROW}

PURCHASE_ORDERS = {
    "hold, free room, ticket": ([flight(holdable=True), room(**FREE)], [HOLD, BOOK, TICKET]),
    "a prepaid room follows a voidable ticket": ([flight(**FREE), room()], [TICKET, BOOK]),
    "and precedes one that cannot be voided": ([flight(), room()], [BOOK, TICKET]),
    "a room that is free for a minute more counts as prepaid": (
        [flight(**FREE), room(free_until=NOW + MINUTE)],
        [TICKET, BOOK],
    ),
    "voidable tickets precede the others": (
        [flight(), room(), item(OTHER, Kind.FLIGHT, **FREE)],
        [BOOK, (OTHER, Operation.TICKET), TICKET],
    ),
    "free rooms precede prepaid ones": (
        [flight(), room(), item(OTHER, Kind.HOTEL, **FREE)],
        [(OTHER, Operation.BOOK_HOTEL), BOOK, TICKET],
    ),
}


@pytest.mark.parametrize(("parts", "expected"), PURCHASE_ORDERS.values(), ids=PURCHASE_ORDERS)
def test_what_is_hardest_to_undo_is_bought_last_and_the_card_charged_after(parts, expected):
    sent, ending, _ = play(booking(card(), *parts))

    assert sent == [(CARD, Operation.AUTHORIZE), *expected, (CARD, Operation.CAPTURE)]
    assert ending == do.Confirm()


VOID, CANCEL = (FLIGHT, Operation.CANCEL_FLIGHT), (ROOM, Operation.CANCEL_HOTEL)
LATER_ROOM = room(attempt(Operation.BOOK_HOTEL, step=3))

UNDO_ORDERS = {
    "the latest write first": ([flight(TICKETED), room(BOOKED)], [VOID, CANCEL]),
    "a room before an earlier hold": (
        [flight(attempt(Operation.HOLD)), LATER_ROOM],
        [CANCEL, VOID],
    ),
    "but never before its ticket": ([flight(TICKETED), LATER_ROOM], [VOID, CANCEL]),
}


@pytest.mark.parametrize(("parts", "expected"), UNDO_ORDERS.values(), ids=UNDO_ORDERS)
def test_purchases_are_undone_in_reverse_and_the_card_released_after(parts, expected):
    sent, ending, _ = play(given_up(booking(card(attempt(Operation.AUTHORIZE)), *parts)))

    assert sent == [*expected, (CARD, Operation.RELEASE)]
    assert ending == do.FinishRollback()
