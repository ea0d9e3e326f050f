"""What an action on a Case does beyond the Case's own reservation, in words for its page."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from bookings.cases.kept_rooms import rooms_kept_for
from bookings.core.states import CaseKind, DesiredState, Kind, State
from bookings.decisions.escalations import DERIVED_KINDS
from bookings.models import Booking, Case, Reservation
from bookings.services import acceptance
from bookings.services.desk import Action
from travelagent.suppliers.protocols import Status


@dataclass(frozen=True)
class Effects:
    lines: list[str] = field(default_factory=list)
    outline: str = ""
    """Posted back with the action, which is refused if its effects have changed since."""


def effects_of(case: Case, action: Action) -> Effects:
    booking, own = case.booking, case.reservation
    if booking is None or own is None or case.kind not in DERIVED_KINDS:
        return Effects()
    if action is Action.ACCEPT:
        accepted = acceptance.plan(booking, case)
        return Effects(list(_of_accepting(booking, case, accepted)), accepted.outline)
    if action is Action.RETRY:
        return Effects(list(_of_retrying(booking, own)))
    if action in (Action.RECORD_REFERENCE, Action.NOTHING_EXISTS):
        return Effects(list(_of_ending_a_doubt(booking, own)))
    return Effects()


def _on_other_parts(accepted: acceptance.Acceptance) -> Iterator[str]:
    for part in accepted.also_kept:
        yield _("Also keeps %(part)s.") % {"part": _describe(part)}
    for part in accepted.given_up:
        if part.offer and part.is_live:
            yield _("Cancels %(part)s, if that costs nothing.") % {"part": _describe(part)}
        elif part.offer and not part.record:
            yield _("Does not book %(part)s.") % {"part": _describe(part)}


def _of_accepting(booking: Booking, case: Case, accepted: acceptance.Acceptance) -> Iterator[str]:
    yield from _on_other_parts(accepted)
    for other in booking.cases.filter(closed_at=None).exclude(pk=case.pk):
        if other in accepted.closed_cases:
            yield _("Also closes %(case)s.") % {"case": other}
        else:
            names = ", ".join(map(str, other.travelers))
            yield _("Leaves open %(case)s (%(names)s).") % {"case": other, "names": names}
    charges = acceptance.charges(booking, accepted)
    for amount in charges:
        yield _("Charges %(amount)s to the company card.") % {"amount": amount}
    cards = booking.reservations.filter(kind=Kind.PAYMENT, quote=accepted.own.quote_id)
    if (
        accepted.own.offer
        and not charges
        and any(card.status is Status.AUTHORIZED for card in cards)
    ):
        yield _("The card is charged for what stands, once the rest is undone or accepted.")
    if accepted.own.offer is None and case.kind != CaseKind.UNDO:
        yield _("The agent no longer charges or refunds this payment, for anyone on the trip.")
    if accepted.settles_trip:
        yield _("Settles the trip. The traveler can then no longer complete it.")
    elif booking.state == State.INCOMPLETE:
        yield _("The trip is settled once its other Cases are dealt with.")


def _of_retrying(booking: Booking, own: Reservation) -> Iterator[str]:
    for room in rooms_kept_for(own, booking.all_reservations()):
        text = _("Once no ticket of theirs is left to undo, %(room)s is cancelled too.")
        yield text % {"room": _describe(room)}


def _of_ending_a_doubt(booking: Booking, own: Reservation) -> Iterator[str]:
    yield from _of_retrying(booking, own)
    if booking.state == State.INCOMPLETE and own.desired_state == DesiredState.KEEP:
        for part in booking.trip_parts():
            if part != own:
                text = _("The booking then goes on with, or undoes, %(part)s.")
                yield text % {"part": _describe(part)}


def _describe(part: Reservation) -> str:
    details = {"part": part, "name": part.traveler, "amount": part.paid}
    return _("%(part)s for %(name)s (%(amount)s)") % details
