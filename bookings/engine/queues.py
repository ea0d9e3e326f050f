"""Two queues, each with workers of its own, so that slow searches never hold up a rollback."""

import threading
from dataclasses import dataclass, field
from enum import StrEnum

from bookings.core.states import ChangeStatus, State
from bookings.models import Booking

ADVANCE = "bookings.tasks.advance"
DELIVER_MAIL = "bookings.tasks.deliver_mail"
"""Celery's names for the tasks that a commit wakes."""


class Queue(StrEnum):
    CONVERSATION = "conversation"
    SAGA = "saga"


_SHOPPING = (State.COLLECTING, State.SEARCHING, State.OFFERED, State.QUOTED)


def queue_for(state: str) -> Queue:
    """After consent, even an idle booking may have something to undo, so it is the saga's."""
    return Queue.CONVERSATION if state in _SHOPPING else Queue.SAGA


def queue_of(booking: Booking) -> Queue:
    """A trip stays confirmed while a change to it is searched for."""
    searching = booking.change_is(ChangeStatus.SEARCHING)
    return Queue.CONVERSATION if searching else queue_for(booking.state)


@dataclass(frozen=True)
class WorkerScope:
    """Which bookings a worker takes, and until when. By default it takes all, and never stops."""

    queue: str | None = None
    over: threading.Event = field(default_factory=threading.Event)

    def covers(self, booking: Booking) -> bool:
        return not self.over.is_set() and self.queue in (None, queue_of(booking))
