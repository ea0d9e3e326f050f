"""Every way in which a booking's state may change.

django-fsm neither locks nor saves: run its methods only through `unit_of_work.transition`.
"""

from typing import Any

from django_fsm import transition

from bookings.core.states import State
from bookings.models.conditions import (
    all_of,
    cancellation_is_agreed,
    has_fresh_quote,
    has_open_case,
    has_queued_flight,
    holds_everything_quoted,
    is_approved_if_needed,
    is_consented,
    is_repriced,
    keeps_a_part,
    needs_approval,
    no_part_left,
    no_rollback_is_cut_short,
    nothing_in_doubt,
    nothing_kept,
    nothing_left,
    nothing_wanted_stands,
    request_is_complete,
)

PLANNING = [State.COLLECTING, State.SEARCHING, State.OFFERED, State.QUOTED, State.ROLLED_BACK]


class Transitions:
    """The methods of `Booking` that change its `state` field."""

    quote: Any
    failure: Any

    @transition("state", PLANNING, State.COLLECTING, conditions=all_of(nothing_kept))
    def collect(self) -> None:
        """Something must be asked, or nothing suitable was found."""
        self.quote = None

    @transition(
        "state", PLANNING, State.SEARCHING, conditions=all_of(request_is_complete, nothing_kept)
    )
    def search(self) -> None:
        self.quote = None

    @transition(
        "state",
        [State.SEARCHING, State.AWAITING_APPROVAL, State.BOOKING],
        State.OFFERED,
        conditions=all_of(nothing_kept, nothing_wanted_stands),
    )
    def offer(self) -> None:
        """Options were found, or the chosen one fell through before any write."""
        self.quote = None

    @transition(
        "state",
        [
            State.OFFERED,
            State.QUOTED,
            State.BOOKING,
            State.ROLLING_BACK,
            State.ROLLED_BACK,
            State.INCOMPLETE,
        ],
        State.QUOTED,
        conditions=all_of(has_fresh_quote, nothing_wanted_stands, no_rollback_is_cut_short),
    )
    def present_quote(self) -> None:
        """Options were selected, or their price or terms changed."""

    @transition(
        "state",
        State.QUOTED,
        State.AWAITING_APPROVAL,
        conditions=all_of(is_consented, needs_approval),
    )
    def await_approval(self) -> None: ...

    @transition(
        "state",
        [State.QUOTED, State.AWAITING_APPROVAL, State.AWAITING_TICKET, State.INCOMPLETE],
        State.BOOKING,
        conditions=all_of(is_consented, is_approved_if_needed),
    )
    def book(self) -> None:
        self.failure = None

    @transition("state", State.BOOKING, State.AWAITING_TICKET, conditions=all_of(has_queued_flight))
    def await_ticket(self) -> None:
        """All is ordered, and a consolidator has yet to issue the ticket."""

    @transition(
        "state",
        State.BOOKING,
        State.CONFIRMED,
        conditions=all_of(
            is_consented, is_approved_if_needed, is_repriced, holds_everything_quoted
        ),
    )
    def confirm(self) -> None: ...

    @transition("state", PLANNING, State.CONFIRMED, conditions=all_of(nothing_kept, nothing_left))
    def book_elsewhere(self) -> None:
        """The travel desk is about to record what it booked by other means."""
        self.failure = None

    @transition(
        "state",
        State.CONFIRMED,
        State.CHANGING,
        conditions=all_of(is_consented, is_approved_if_needed),
    )
    def begin_change(self) -> None: ...

    @transition(
        "state",
        [State.CONFIRMED, State.INCOMPLETE, State.SETTLED],
        State.CANCELLING,
        conditions=all_of(cancellation_is_agreed),
    )
    def cancel(self) -> None: ...

    @transition("state", State.CHANGING, State.CONFIRMED)
    @transition("state", State.CANCELLING, State.CONFIRMED, conditions=all_of(keeps_a_part))
    def stand(self) -> None:
        """A change or a cancellation has ended, however it went, and there is still a trip."""

    @transition("state", State.CANCELLING, State.SETTLED, conditions=all_of(keeps_a_part))
    def stay_settled(self) -> None:
        """What is left is what the travel desk had accepted."""

    @transition("state", State.CANCELLING, State.CANCELLED, conditions=all_of(no_part_left))
    def finish_cancellation(self) -> None: ...

    @transition(
        "state",
        [
            State.QUOTED,
            State.AWAITING_APPROVAL,
            State.BOOKING,
            State.AWAITING_TICKET,
            State.ROLLED_BACK,
            State.INCOMPLETE,
        ],
        State.ROLLING_BACK,
    )
    def roll_back(self) -> None:
        """A step failed, the traveler said stop, or something turned up late."""

    @transition("state", State.ROLLING_BACK, State.ROLLED_BACK, conditions=all_of(nothing_left))
    def finish_rollback(self) -> None: ...

    @transition(
        "state",
        [State.BOOKING, State.ROLLING_BACK, State.CANCELLING],
        State.INCOMPLETE,
        conditions=all_of(has_open_case),
    )
    def hand_over(self) -> None:
        """Something stands or is in doubt, and only a person can resolve it."""

    @transition(
        "state",
        [State.INCOMPLETE, State.QUOTED, State.AWAITING_APPROVAL],
        State.SETTLED,
        conditions=all_of(nothing_in_doubt, has_open_case),
    )
    @transition("state", State.ROLLING_BACK, State.SETTLED, conditions=all_of(no_part_left))
    def settle(self) -> None:
        """A person accepted what is left, or accepted some of it and the rest has been undone."""

    @transition(
        "state",
        [*PLANNING, State.AWAITING_APPROVAL],
        State.CLOSED,
        conditions=all_of(nothing_kept, nothing_wanted_stands),
    )
    def close(self) -> None:
        self.quote = None
