"""The rooms that wait on a ticket's Case."""

from collections.abc import Sequence

from bookings.core.products import PRODUCTS
from bookings.core.states import DesiredState
from bookings.decisions.snapshot import BOUGHT
from bookings.models import Reservation


def rooms_kept_for(ticket: Reservation, reservations: Sequence[Reservation]) -> list[Reservation]:
    """The traveler's rooms that the saga will not cancel while this ticket may stand."""
    if (
        not (ticket.offer and PRODUCTS[ticket.kind].is_transport)
        or ticket.desired_state != DesiredState.CANCEL
        or ticket.quote_id is None
    ):
        return []
    if not (ticket.status in BOUGHT or ticket.is_in_doubt):
        return []
    replaced = {part.replaces_id for part in reservations if part.is_live}
    return [
        room
        for room in reservations
        if room.desired_state == DesiredState.CANCEL
        if room.offer and PRODUCTS[room.kind].is_lodging
        if room.traveler_id == ticket.traveler_id
        if room.is_live and room.pk not in replaced
        # After a change, a ticket and its room are on different quotes.
        if room.agreed or room.quote_id == ticket.quote_id
    ]
