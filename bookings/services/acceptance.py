"""What accepting a Case settles. The Case's page shows it, and `desk.py` then carries it out."""

from collections.abc import Sequence
from dataclasses import dataclass

from bookings.cases.kept_rooms import rooms_kept_for
from bookings.core.products import PRODUCTS
from bookings.core.states import CaseKind, DesiredState, Kind, State
from bookings.decisions.card import card_writes
from bookings.decisions.escalations import DERIVED_KINDS
from bookings.decisions.snapshot import BOUGHT
from bookings.models import Booking, Case, Reservation
from bookings.saga.snapshots import take_snapshot
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Operation


@dataclass(frozen=True)
class Acceptance:
    own: Reservation
    also_kept: list[Reservation]
    given_up: list[Reservation]
    """The rest of a paused booking. The saga undoes any of these that were bought."""
    closed_cases: list[Case]
    """Every Case that it closes, the accepted one included."""
    settles_trip: bool
    blocked: bool
    """A write that could still change these reservations is in doubt."""

    @property
    def kept(self) -> list[Reservation]:
        return [self.own, *self.also_kept]

    @property
    def outline(self) -> str:
        """A fingerprint of what it keeps and gives up, and of whether it ends the trip."""
        ids = [[part.pk for part in parts] for parts in (self.kept, self.given_up)]
        return f"{ids} {self.settles_trip}"

    def apply(self) -> None:
        for part in self.kept:
            part.desired_state = DesiredState.ACCEPTED
        for part in self.given_up:
            part.desired_state = DesiredState.CANCEL


def plan(booking: Booking, case: Case) -> Acceptance:
    """Work out what accepting the Case would do, without changing anything."""
    reservations = booking.all_reservations()
    own = next(part for part in reservations if part.pk == case.reservation_id)
    paused = booking.is_paused
    stops_booking = (
        paused and case.kind == CaseKind.DOUBT and own.desired_state == DesiredState.KEEP
    )
    wanted = [
        part for part in reservations if part.desired_state == DesiredState.KEEP and part != own
    ]
    if stops_booking:
        also_kept = _worth_keeping(wanted, own)
    elif case.kind == CaseKind.MISMATCH:  # An old room, whose replacement the hotel cancelled.
        also_kept = [part for part in _unwanted(reservations) if part.pk == own.replaces_id]
    else:
        also_kept = rooms_kept_for(own, reservations)
    kept = [own, *also_kept]

    unfinished = booking.state == State.INCOMPLETE and not paused
    completing = booking.state in (State.QUOTED, State.AWAITING_APPROVAL) and booking.quote_keeps
    is_last = not any(part.offer and part not in kept for part in _left_over(reservations))
    in_doubt = [part for part in reservations if part.is_in_doubt]
    if case.kind == CaseKind.DOUBT:
        in_doubt = [part for part in in_doubt if part != own]
    settles = stops_booking or bool((unfinished or completing) and is_last)
    cases = booking.cases.filter(closed_at=None, kind__in=DERIVED_KINDS, reservation__in=kept)
    return Acceptance(
        own=own,
        also_kept=also_kept,
        given_up=[part for part in wanted if part not in kept] if stops_booking else [],
        closed_cases=list(cases),
        settles_trip=settles,
        blocked=any(settles or _depend_on_each_other(own, part) for part in in_doubt),
    )


def charges(booking: Booking, acceptance: Acceptance) -> list[Money]:
    """What the saga will then capture, by its own rule. Empty while another Case holds that up."""
    snapshot = take_snapshot(booking, booking.all_reservations())
    desired_states = {part.pk: DesiredState.CANCEL for part in acceptance.given_up}
    desired_states |= {part.pk: DesiredState.ACCEPTED for part in acceptance.kept}
    items = tuple(
        item.replace(desired_state=desired_states.get(item.id, item.desired_state))
        for item in snapshot.items
    )
    writes = card_writes(snapshot.replace(items=items))
    return [amount for _, operation, amount in writes if operation is Operation.CAPTURE]


def _worth_keeping(wanted: Sequence[Reservation], own: Reservation) -> list[Reservation]:
    """All that was bought, except the room of a companion who is left without any ticket."""
    bought = [part for part in wanted if part.offer and part.status in BOUGHT]
    tickets = [part for part in wanted if part.offer and PRODUCTS[part.kind].is_transport]
    ticketed = {part.traveler_id for part in tickets if part in bought}
    grounded = {part.traveler_id for part in tickets} - ticketed - {own.traveler_id}
    return [part for part in bought if part.traveler_id not in grounded]


def _depend_on_each_other(one: Reservation, other: Reservation) -> bool:
    """The card is tied to every reservation. Others are tied only if they share a traveler."""
    return Kind.PAYMENT in (one.kind, other.kind) or one.traveler_id == other.traveler_id


def _left_over(reservations: Sequence[Reservation]) -> list[Reservation]:
    return [part for part in reservations if part.is_left_over]


def _unwanted(reservations: Sequence[Reservation]) -> list[Reservation]:
    return [part for part in _left_over(reservations) if part.desired_state == DesiredState.CANCEL]
