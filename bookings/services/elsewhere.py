"""The travel desk records a flight or a room that it booked by other means. Nothing is bought."""

import secrets
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_fsm import can_proceed

from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.states import DesiredState, State
from bookings.engine.unit_of_work import audit, locked, request_work, transition
from bookings.models import Booking, Choices, Consent, Line, Quote, Reservation
from bookings.models.quotes import Amendment
from bookings.saga import desk_cancellations, endings, outcomes
from bookings.services.desk_agents import require_desk
from bookings.shopping.plans.slots import added_slot
from bookings.summary.outline import follow_parts
from bookings.summary.timeline import are_close, timeline_of
from policy.engine import Outcome, Verdict
from policy.selectors import policy_for_today
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer
from travelagent.domain.trips import Place, TripKind
from travelagent.formats import joined
from travelagent.suppliers.protocols import Record, Status, flight_days

MAX_RECORDED = 30
"""On one trip."""


def replaceable_tickets(booking: Booking) -> list[Reservation]:
    reservations = booking.all_reservations()
    timelines = (timeline_of(reservations, person.pk) for person in booking.party)
    journeys = (journey for timeline in timelines for journey in timeline.journeys)
    return list(dict.fromkeys(way.ticket for way in journeys if way.position is not None))


def record(
    booking_id: UUID,
    *,
    by: User,
    traveler: User,
    offer: AnyOffer,
    destination: Place,
    replaces: int | None = None,
) -> None:
    """The offer's `id` is its reference. A ticket that it replaces is not cancelled."""
    require_desk(by)
    with locked(booking_id) as booking:
        old = _wholly_replaced(booking, traveler, offer, replaces)
        _require_new(booking, traveler, offer)
        amends = booking.state in (State.CONFIRMED, State.SETTLED)
        _require_at_rest(booking, is_possible=amends or can_proceed(booking.book_elsewhere))
        endings.drop_change(booking)
        theirs = [part for part in booking.all_reservations() if part.traveler_id == traveler.pk]
        taken = [part.slot for part in theirs if part.desired_state != DesiredState.CANCEL]
        slot = old.slot if old else added_slot(offer.kind, taken)
        line = Line(offer=offer, search=0, traveler=traveler.pk, slot=slot, replaces=replaces)
        quote = _quote_for(booking, line, by, amends=amends)
        if not amends:
            transition(booking, booking.book_elsewhere, actor=by)
            booking.quote = quote
            booking.listings.update(current=False)
        _add(booking, quote, line, by)
        _follow(booking, offer, destination)
        outcomes.tell_amendment(booking, "recorded", gettext_lazy("booked elsewhere"), agent=by)
        request_work(booking)


def record_cancellation(booking_id: UUID, *, by: User, part_id: int, refund: Money) -> None:
    require_desk(by)
    with locked(booking_id) as booking:
        part = booking.reservation(part_id)
        if not (part.is_booked_elsewhere and part.is_live):
            raise ConflictError("wrong_part", _("That is not a standing booking made elsewhere."))
        _require_at_rest(booking, is_possible=booking.state in desk_cancellations.CAN_END)
        endings.drop_change(booking)
        audit(booking, "desk.recorded", f"Recorded that {part} is cancelled", actor=by)
        desk_cancellations.apply_refund(booking, part, refund)
        desk_cancellations.end_part(booking, part)
        request_work(booking)


def _require_at_rest(booking: Booking, *, is_possible: bool) -> None:
    if not is_possible:
        refusal = _("Nothing can be recorded while the trip is “%(state)s”.")
        raise ConflictError("wrong_state", refusal % {"state": booking.get_state_display()})
    is_considering = booking.cancellation or (booking.change and not booking.only_offers_remedies)
    if booking.busy or is_considering:
        refusal = _("A search, a change or a cancellation is open. Finish or drop that first.")
        raise ConflictError("busy", refusal)


def _require_new(booking: Booking, traveler: User, offer: AnyOffer) -> None:
    if traveler not in booking.party:
        raise InvalidInputError("unknown_traveler", _("That person is not on this trip."))
    recorded = [part for part in booking.all_reservations() if part.is_booked_elsewhere]
    if len(recorded) >= MAX_RECORDED:
        refusal = _("A trip can have %(limit)d bookings made elsewhere.") % {"limit": MAX_RECORDED}
        raise ConflictError("too_many", refusal)
    if any(part.is_live and (part.traveler, part.offer) == (traveler, offer) for part in recorded):
        raise ConflictError("already_recorded", _("That booking is recorded already."))


def _wholly_replaced(
    booking: Booking, traveler: User, offer: AnyOffer, replaces: int | None
) -> Reservation | None:
    """The old ticket, unless a journey that is still ahead stays on it."""
    if replaces is None:
        return None
    old = next((part for part in replaceable_tickets(booking) if part.pk == replaces), None)
    if old is None or old.offer is None or old.traveler != traveler:
        raise InvalidInputError("wrong_part", _("That is not one of this traveler’s tickets."))
    journeys = timeline_of(booking.all_reservations(), traveler.pk).journeys
    own = [way for way in journeys if way.ticket == old and way.position is not None]
    ahead = [way for way in own if way.lost or way.flights.first.departs_at > timezone.now()]
    ahead = ahead or own[-1:]
    kept = [flight_days([way.flights]) for way in ahead if not way.lost]
    for new in offer.journeys:
        if flight_days([new]) in kept:
            refusal = _("%(flight)s stays on the ticket that has it. List only the new flights.")
            raise InvalidInputError("already_booked", refusal % {"flight": new.first.flight})
    ends = [way.flights.last.destination for way in ahead]
    new_ends = [new.last.destination for new in offer.journeys]
    replaced = [end for end in ends if any(are_close(end, new_end) for new_end in new_ends)]
    if len(replaced) != len(new_ends):
        refusal = _(
            "The ticket that it replaces still goes to %(airports)s. "
            "Each journey that you list must take the place of one of those."
        )
        raise InvalidInputError("incomplete", refusal % {"airports": joined(ends)})
    return old if replaced == ends else None


def _quote_for(booking: Booking, line: Line, by: User, *, amends: bool) -> Quote:
    """Every part of a trip has one. This charges nothing, and policy has not judged it."""
    quote = Quote.objects.create(
        booking=booking,
        digest=secrets.token_hex(32),
        lines=(line,),
        amendment=Amendment(travelers=(line.traveler,)) if amends else None,
        total=line.offer.price * 0,
        terms=["The travel desk booked this elsewhere."],
        verdict=Verdict(outcome=Outcome.ALLOWED, version=policy_for_today().version),
        choices=Choices(),
    )
    Consent.objects.create(quote=quote, given_by=by)
    return quote


def _add(booking: Booking, quote: Quote, line: Line, by: User) -> None:
    offer = line.offer
    status = Status.TICKETED if offer.journeys else Status.BOOKED
    stated = Record(id=secrets.token_hex(8), reference=offer.id, status=status, amount=offer.price)
    part = booking.add_reservation(
        quote=quote,
        kind=offer.kind,
        traveler_id=line.traveler,
        slot=line.slot,
        replaces_id=line.replaces,
        amends=quote.is_change,
        supplier=offer.supplier,
        our_reference=f"{booking.pk}:{stated.id}",
        amount=offer.price,
        offer=offer,
        record=stated,
        priced_at=timezone.now(),
    )
    summary = f"Recorded {part}, booked elsewhere for {offer.price}"
    facts = {"offer": offer.facts(), "record": stated.to_json(), "replaces": line.replaces}
    audit(booking, "desk.recorded", summary, actor=by, reservation=part.pk, **facts)


def _follow(booking: Booking, offer: AnyOffer, destination: Place) -> None:
    """A trip that nobody has described takes its place and its days from what is recorded."""
    if booking.request.destination is None:
        request = booking.request.replace(kind=TripKind(offer.kind), destination=destination)
        timeline = timeline_of(booking.all_reservations(), booking.traveler_id)
        booking.dialogue = booking.dialogue.replace(request=follow_parts(request, timeline))
    booking.dialogue = booking.dialogue.replace(question=None)
