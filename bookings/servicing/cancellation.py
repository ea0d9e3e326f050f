"""Cancels what was booked: the suppliers' terms first, then consent, then the saga."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core import timing
from bookings.core.errors import ConflictError
from bookings.core.products import PRODUCTS
from bookings.core.states import CancellationStatus, DesiredState, State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import audit
from bookings.messaging.replies import say
from bookings.models import Booking, Button, Cancellation, CancellationLine, Reservation
from bookings.models.cases import Wish
from bookings.models.shopping import RetriedRead
from bookings.providers import gateway, rate_limits
from bookings.quotes.gatekeeper import digest_of
from bookings.quotes.terms import of_spent_credit, what_comes_back
from bookings.saga import endings
from bookings.servicing import desk_requests
from bookings.summary.timeline import timeline_of
from travelagent.accounts.models import User
from travelagent.formats import local
from travelagent.suppliers.outcomes import Done, Outcome, Refused
from travelagent.suppliers.protocols import CancellationTerms

KEEP = Button(label="Keep the trip as it is", action="keep")
CANCELLABLE = (State.CONFIRMED, State.INCOMPLETE, State.SETTLED)

Quoted = Outcome[CancellationTerms]


def cancellable_parts(booking: Booking) -> list[Reservation]:
    """Empty while any write is in doubt: a cancellation could overtake it."""
    parts = booking.all_reservations()
    in_doubt = any(part.is_in_doubt for part in parts)
    if booking.state not in CANCELLABLE or booking.is_paused or in_doubt:
        return []
    return [part for part in parts if part.can_be_cancelled]


def ask(booking: Booking, parts: Sequence[Reservation], *, by: User | None = None) -> None:
    endings.drop_change(booking)
    endings.drop_cancellation(booking)
    ids = [part.pk for part in parts]
    booking.cancellation = booking.cancellations.create(parts=ids)
    audit(
        booking, "cancellation.requested", "Asked what cancelling would cost", actor=by, parts=ids
    )


def next_step(booking: Booking, cancellation: Cancellation) -> Next:
    """Get terms for every part first, so that all those without any go to the desk together."""
    asked = {line.reservation for line in cancellation.lines}
    asked |= {*cancellation.refused, *cancellation.unanswered}
    if part := booking.reservations.filter(pk__in=set(cancellation.parts) - asked).first():
        return ask_for_terms(part, cancellation, partial(_record, cancellation.pk, part.pk))
    if cancellation.refused or cancellation.unanswered:
        _offer_the_desk(booking, cancellation)
    else:
        _present(booking, cancellation)
    return Continue()


def ask_for_terms(
    part: Reservation, asker: RetriedRead, record: Callable[[Booking, Quoted], None]
) -> Job[Quoted] | Sleep:
    if asker.due_at > timezone.now():
        return Sleep(asker.due_at, busy=True)
    if turn := rate_limits.admit(part.supplier):
        return Sleep(turn, busy=True)
    call = partial(
        gateway.call,
        part.supplier,
        lambda adapter: adapter.quote_cancellation(part.record, part.offer),
    )
    return Job(call, record)


def gives_up(asker: RetriedRead, part: Reservation, quoted: Quoted) -> bool:
    """Count a failed quote, as one in another currency is. True once no attempts are left."""
    if isinstance(quoted, Done) and quoted.value.refund.currency == part.amount.currency:
        return False
    if isinstance(quoted, Refused) and part.record:  # The supplier may have cancelled it already.
        part.reread = part.record.id
    asker.count_failure(final=isinstance(quoted, Done | Refused))
    return asker.failures >= timing.READ_ATTEMPTS


def agree(booking: Booking, cancellation: Cancellation, *, by: User) -> None:
    parts = {part.pk: part for part in cancellable_parts(booking)}
    for line in cancellation.lines:
        lapsed = line.terms.valid_until and line.terms.valid_until <= timezone.now()
        if lapsed or line.reservation not in parts:
            raise ConflictError(
                "stale_quote", _("These terms no longer hold. Ask for a new quote.")
            )
    cancellation.agreed_by, cancellation.agreed_at = by, timezone.now()
    cancellation.status = CancellationStatus.AGREED
    cancellation.save()
    summary = f"Consented to cancel, for a refund of {cancellation.refund}"
    audit(booking, "cancellation.agreed", summary, actor=by, digest=cancellation.digest)
    for line in cancellation.lines:
        parts[line.reservation].agreed = line.terms
        endings.give_up(parts[line.reservation])
    endings.begin_cancelling(booking, by=by)


def _record(pk: int, part_id: int, booking: Booking, quoted: Quoted) -> None:
    cancellation, part = booking.cancellation, booking.reservation(part_id)
    if cancellation is None or cancellation.pk != pk:
        return
    if gives_up(cancellation, part, quoted):
        final = isinstance(quoted, Done | Refused)
        (cancellation.refused if final else cancellation.unanswered).append(part.pk)
        cancellation.failures = 0
        cancellation.save(update_fields=["refused", "unanswered", "failures"])
    elif isinstance(quoted, Done):
        line = CancellationLine(
            reservation=part.pk,
            name=str(part),
            terms=quoted.value,
            desired_state=DesiredState(part.desired_state),
        )
        cancellation.lines += (line,)
        cancellation.failures = 0
        cancellation.save(update_fields=["lines", "failures"])


def _offer_the_desk(booking: Booking, cancellation: Cancellation) -> None:
    endings.drop_cancellation(booking)
    refused = list(booking.reservations.filter(pk__in=cancellation.refused))
    unanswered = list(booking.reservations.filter(pk__in=cancellation.unanswered))
    desk_requests.offer(
        booking,
        "no_terms",
        Wish.CANCEL,
        [*refused, *unanswered],
        refused=refused,
        unanswered=unanswered,
        others=bool(cancellation.lines),
    )


def _present(booking: Booking, cancellation: Cancellation) -> None:
    standing = {part.pk: part for part in booking.all_reservations() if part.offer}
    named = len(booking.party) > 1

    def name(part: Reservation) -> str:
        return f"{part} for {part.traveler}" if named else str(part)

    going = [standing[line.reservation] for line in cancellation.lines]
    staying = [part for part in standing.values() if part.is_live and part not in going]
    remarks = [*_flights_given_up(booking, going, staying)]
    remarks += [f"{name(part)} stays booked." for part in staying]
    remarks += [
        f"A {ticket.kind} stays booked, with no {PRODUCTS[lodging.kind].noun} for those nights."
        for lodging in going
        for ticket in staying
        if PRODUCTS[lodging.kind].is_lodging and PRODUCTS[ticket.kind].is_transport
        if ticket.traveler_id == lodging.traveler_id
    ]
    remarks += [
        f"{name(standing[line.reservation])}: {clause}."
        for line in cancellation.lines
        for clause in of_spent_credit(line.terms)
    ]
    content: dict[str, Any] = {
        "booking": str(booking.pk),
        "nonce": secrets.token_hex(8),
        "lines": [line.to_json() for line in cancellation.lines],
        "remarks": list(dict.fromkeys(remarks)),
    }
    cancellation.remarks, cancellation.digest = content["remarks"], digest_of(content)
    cancellation.status = CancellationStatus.QUOTED
    cancellation.save()
    summary = f"Cancelling would refund {cancellation.refund}, and lose {cancellation.penalty}"
    audit(booking, "cancellation.quoted", summary, digest=cancellation.digest, **content)
    lines = [
        (name(standing[line.reservation]), what_comes_back(line.terms))
        for line in cancellation.lines
    ]
    say(booking, "cancellation_quote", cancellation=cancellation, lines=lines, buttons=[KEEP])


def _flights_given_up(
    booking: Booking, going: Sequence[Reservation], staying: Sequence[Reservation]
) -> Iterator[str]:
    """Beside flights that the desk recorded, a ticket looks spare even while the trip needs it."""
    recorded = (part for part in staying if part.is_booked_elsewhere and part.replaces_id)
    for traveler in {part.traveler_id for part in recorded if part.traveler_id}:
        journeys = timeline_of(booking.all_reservations(), traveler).journeys
        needed = [flight for way in journeys if not way.lost for flight in way.flights.segments]
        for ticket in (part for part in going if part.traveler_id == traveler):
            for flight in ticket.offer.segments if ticket.offer else ():
                if flight.departs_at > timezone.now() and any(map(flight.is_same_flight, needed)):
                    yield (
                        f"The trip still needs {flight.flight}, {flight.origin} to "
                        f"{flight.destination} on {local(flight.departs_at, 'day')}. "
                        "It is cancelled with this ticket, and nothing takes its place."
                    )
