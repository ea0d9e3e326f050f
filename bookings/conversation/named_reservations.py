"""Finds the reservations that a message names. The assistant reads the words."""

from bookings.models import Reservation
from bookings.shopping.plans.slots import stop_in
from travelagent.assistant import parts_named
from travelagent.assistant.cancel_words import CancelRequest
from travelagent.domain.trips import TripRequest

Reservations = list[Reservation]


def to_cancel(
    wish: CancelRequest, request: TripRequest, among: Reservations
) -> Reservations | None:
    """None if something is to be spared, and the words do not show what."""
    parts = parts_named.to_cancel(wish, request, _describe(among))
    return None if parts is None else [among[part.position] for part in parts]


def singled_out(text: str, request: TripRequest, among: Reservations) -> Reservations:
    parts = parts_named.singled_out(text, request, _describe(among))
    return [among[part.position] for part in parts or ()]


def _describe(reservations: Reservations) -> list[parts_named.Part]:
    return [
        parts_named.Part(
            position=position,
            offer=reservation.offer,
            reference=reservation.record.reference if reservation.record else None,
            traveler_id=reservation.traveler_id,
            traveler_name=str(reservation.traveler),
            stop=stop_in(reservation.slot),
        )
        for position, reservation in enumerate(reservations)
    ]
