"""Keeps a booking's facts in step with its reservations."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from django.db import transaction
from django.utils import timezone

from bookings.core.states import BUYING, DesiredState, State
from bookings.decisions.snapshot import BOUGHT
from bookings.engine.unit_of_work import locked
from bookings.models import AttemptFact, Booking, PresenceFact, PurchaseFact, Reservation
from bookings.reporting import fares, presence
from bookings.summary.timeline import timeline_of
from policy.engine import strictest
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer, Segment, Slice
from travelagent.domain.seats import Seats, seats_of
from travelagent.suppliers.protocols import Status

logger = logging.getLogger(__name__)

MAX_VENDOR_LENGTH = 200


def count_stale() -> int:
    return Booking.objects.filter(facts_are_stale=True).count()


def refresh_stale(limit: int | None = None) -> None:
    """The saga only marks a booking, so a fault or a delay here never holds up a trip."""
    stale = Booking.objects.filter(facts_are_stale=True).values_list("pk", flat=True)
    for booking_id in stale[:limit]:
        with locked(booking_id) as booking:
            refresh_if_stale(booking)


def refresh_if_stale(booking: Booking) -> None:
    """The caller holds the lock. After a fault the booking stays marked, and the caller goes on."""
    if booking.facts_are_stale:
        try:
            with transaction.atomic():
                refresh(booking, booking.all_reservations())
        except Exception:
            logger.exception("The facts of booking %s are stale.", booking.pk)


def current_purchases(booking: Booking) -> Iterable[PurchaseFact]:
    if not booking.facts_are_stale:
        return booking.purchase_facts.all()
    with locked(booking.pk) as current:
        refresh_if_stale(current)
        return list(current.purchase_facts.all())


def refresh(booking: Booking, reservations: Sequence[Reservation]) -> None:
    """Replace the locked booking's facts."""
    purchases = list(_purchases(booking, reservations))
    booking.purchase_facts.all().delete()
    booking.attempt_facts.all().delete()
    booking.presence_facts.all().delete()
    PurchaseFact.objects.bulk_create(purchases)
    AttemptFact.objects.bulk_create(_attempts(booking, reservations))
    PresenceFact.objects.bulk_create(_presences(booking, reservations))
    booking.facts_are_stale = False


def unlink(reservations: Sequence[Reservation]) -> None:
    """Detach spend from its travelers and delete their whereabouts. Call before erasing them."""
    for reservation in reservations:
        theirs = {"booking": reservation.booking_id, "traveler": reservation.traveler_id}
        PurchaseFact.objects.filter(**theirs).update(traveler=None)
        PresenceFact.objects.filter(**theirs).delete()


def rebuild() -> int:
    """One booking at a time, so it is safe beside workers. Returns how many there were."""
    ids = list(Reservation.objects.order_by().values_list("booking", flat=True).distinct())
    for booking_id in ids:
        with locked(booking_id) as booking:
            refresh(booking, booking.all_reservations())
    return len(ids)


def _purchases(booking: Booking, reservations: Sequence[Reservation]) -> Iterator[PurchaseFact]:
    # A search's offers are deleted after a while, so a lowest fare that was measured is kept.
    measured = dict(booking.purchase_facts.values_list("reservation", "lowest_fare"))
    for first, part in _current_holders(reservations).items():
        cost, offer, stands = _net_cost(part), part.offer, part.status in BOUGHT
        if offer is None or not (stands or cost):
            continue
        fact = PurchaseFact(
            reservation=first,
            booking=booking,
            traveler_id=part.traveler_id,
            day=_day_of(first),
            kind=part.kind,
            supplier=part.supplier,
            vendor=_storable(offer.vendor)[:MAX_VENDOR_LENGTH],
            stands=stands,
            currency=cost.currency,
            cost=cost.minor_units,
        )
        if stands and isinstance(offer, FlightOffer):
            fact.emissions_kg = offer.emissions_kg
            fact.lowest_fare = measured.get(first.pk)
            if fact.lowest_fare is None and (lowest := fares.lowest_logical(booking, first)):
                fact.lowest_fare = lowest.minor_units
            if fact.lowest_fare is not None:
                fact.missed = max(first.paid.minor_units - fact.lowest_fare, 0)
        yield fact


def _current_holders(reservations: Sequence[Reservation]) -> dict[Reservation, Reservation]:
    """Maps the reservation that first bought each order to the one that holds it now."""
    by_id, holders = {reservation.pk: reservation for reservation in reservations}, {}
    for part in reservations:
        if part.offer and part.record and part.status is not Status.EXCHANGED:
            first = part
            while first.is_exchange and first.replaces_id:
                first = by_id[first.replaces_id]
            holders[first] = part
    return holders


def _net_cost(part: Reservation) -> Money:
    """By the supplier's record, even where that is more than was consented to."""
    nothing = part.amount * 0
    if part.status in BOUGHT:
        return part.paid
    if part.is_exchange and not part.is_live and part.returned.currency == nothing.currency:
        return max(part.amount - part.returned, nothing)
    return (part.record.penalty if part.record else None) or nothing


def _storable(text: str) -> str:
    """PostgreSQL refuses a NUL, which a supplier's JSON can hold."""
    return text.replace("\0", "")


def _day_of(reservation: Reservation) -> date:
    """The day of purchase. A reservation found after a restore has no step, so uses `due_at`."""
    sent = (step.sent_at for step in reservation.steps.all())
    return timezone.localdate(min(sent, default=reservation.due_at))


def _attempts(booking: Booking, reservations: Sequence[Reservation]) -> Iterator[AttemptFact]:
    verdicts = dict(booking.quotes.values_list("pk", "verdict"))
    changes = {reservation.quote_id for reservation in reservations if reservation.amends}
    made = filter(is_change_made, reservations)
    changed = [verdicts[part.quote_id] for part in made if part.quote_id]
    under_way = booking.quote_id if booking.state in (*BUYING, State.ROLLING_BACK) else None
    for quote, verdict in verdicts.items():
        sent = [part for part in reservations if part.quote_id == quote and part.steps.all()]
        if not sent or quote in changes or quote == under_way:
            continue
        parts = [part for part in reservations if part.quote_id == quote and part.offer]
        yield AttemptFact(
            quote_id=quote,
            booking=booking,
            day=min(map(_day_of, sent)),
            result=_result(parts),
            policy=strictest([verdict, *changed]).outcome,
        )


def is_change_made(part: Reservation) -> bool:
    return part.amends and part.offer is not None and _was_kept(part)


def _was_kept(part: Reservation) -> bool:
    """Whether it was bought and not rolled back. A later change or cancellation still counts."""
    chosen = part.agreed is not None or part.status is Status.EXCHANGED
    return part.record is not None and (part.desired_state != DesiredState.CANCEL or chosen)


def _result(parts: Sequence[Reservation]) -> AttemptFact.Result:
    if all(_was_kept(part) and (part.agreed or not part.is_in_doubt) for part in parts):
        return AttemptFact.Result.BOOKED
    for part in parts:
        if part.is_live or part.is_in_doubt or part.status is Status.EXCHANGED or _net_cost(part):
            return AttemptFact.Result.PARTLY_UNDONE
    return AttemptFact.Result.ROLLED_BACK


def _presences(booking: Booking, reservations: Sequence[Reservation]) -> Iterator[PresenceFact]:
    kept: dict[int, list[Reservation]] = defaultdict(list)
    for reservation in reservations:
        if (
            reservation.traveler_id
            and reservation.status in BOUGHT
            and reservation.desired_state != DesiredState.CANCEL
        ):
            kept[reservation.traveler_id].append(reservation)
    for traveler, home in User.objects.filter(pk__in=kept).values_list("pk", "home_airport"):
        parts = kept[traveler]
        journeys = [journey for part in parts for journey in _journeys(part)]
        stays = (part.offer for part in parts if part.shown_seats is not Seats.NONE)
        rooms = [stay for stay in stays if isinstance(stay, HotelOffer)]
        if cancelled := _first_cancelled(reservations, traveler):
            days = presence.days_until_stopped(journeys, rooms, cancelled, home=home)
        else:
            days = presence.days_away(journeys, rooms, home=home)
        for day, there in days.items():
            yield PresenceFact(
                booking=booking,
                traveler_id=traveler,
                day=day,
                basis=there.basis,
                since=there.since,
                place=_storable(there.place),
                countries=_storable(" ".join(sorted(there.countries))),
                detail=_storable(there.detail),
            )


def _first_cancelled(reservations: Sequence[Reservation], traveler: int) -> Segment | None:
    """Of the flights that nothing has replaced. A ticket that is wholly gone may be half flown."""
    journeys = timeline_of(reservations, traveler).journeys
    lost = (way for way in journeys if way.lost and way.ticket.is_live)
    return next((way.lost[0] for way in lost if way.flights not in _journeys(way.ticket)), None)


def _journeys(part: Reservation) -> list[Slice]:
    """Without any that the airline has cancelled. The rest of the ticket may still be flown."""
    if part.offer is None or part.record is None:
        return []
    if part.record.seats is not Seats.NONE:
        return list(part.offer.journeys)
    codes = part.record.segment_statuses or ()
    if len(codes) != len(part.offer.segments):
        return []
    code_of = dict(zip(part.offer.segments, codes, strict=True))
    return [
        journey
        for journey in part.offer.journeys
        if seats_of(code_of[segment] for segment in journey.segments) is not Seats.NONE
    ]
