"""Finds what could replace a booked part, or be added. From there it is an ordinary quote."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.nights import DAY, Stay
from bookings.core.products import PRODUCTS
from bookings.core.states import ChangeStatus, DesiredState, State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import audit
from bookings.messaging.replies import say
from bookings.models import Booking, Change, Choices, Listing, Reservation
from bookings.models.cases import Wish
from bookings.providers import gateway
from bookings.saga import endings
from bookings.servicing import cancellation, desk_requests
from bookings.shopping import inquiries, results, searches, summarize, verify_gate
from bookings.shopping.plans.slots import added_slot
from bookings.summary.timeline import nights_of
from bookings.summary.trip import TripSummary
from travelagent.accounts.models import User
from travelagent.domain.offers import AnyOffer, FlightOffer, HotelOffer
from travelagent.domain.places import place_of_airport
from travelagent.domain.trips import MAX_NIGHTS, Place, TimeWindow, TripKind, TripRequest
from travelagent.suppliers.outcomes import Done, Refused
from travelagent.suppliers.protocols import Exchange, FlightQuery, Leg, Query

FURTHEST = timedelta(days=360)


def changeable_parts(booking: Booking) -> list[Reservation]:
    parts = booking.all_reservations()
    if booking.state != State.CONFIRMED or any(part.is_in_doubt for part in parts):
        return []
    kept = {part.place: part for part in parts if part.desired_state != DesiredState.CANCEL}
    return [part for part in kept.values() if _can_change(part)]


def _can_change(part: Reservation) -> bool:
    """The way home can be changed after the way out was flown, and a stay extended to its end."""
    if part.is_booked_elsewhere:
        return False
    if isinstance(part.offer, HotelOffer) and part.traveler and part.is_secured:
        return part.quote_id is not None and part.offer.check_out >= part.traveler.today
    if not (part.offer and PRODUCTS[part.kind].exchange):
        return part.can_be_cancelled
    return part.is_secured and bool(open_slices(part.offer))


def can_exchange(ticket: Reservation) -> bool:
    """Otherwise, other flights mean a new ticket, and then the old one's cancellation."""
    return gateway.supplier(ticket.supplier).capabilities.change and not has_fixed_fare(ticket)


def has_fixed_fare(ticket: Reservation) -> bool:
    fare = ticket.offer
    return isinstance(fare, FlightOffer) and fare.change_stated and not fare.changeable


def open_slices(ticket: AnyOffer) -> list[int]:
    now = timezone.now()
    return [position for position, departure in enumerate(ticket.departures) if departure > now]


def ask_for_flights(
    booking: Booking,
    part: Reservation,
    days: Mapping[int, date],
    *,
    times: Mapping[int, TimeWindow] | None = None,
    by: User | None = None,
) -> None:
    """`days` maps the position of each slice to change to its new day, which may be the same."""
    ticket, record = part.offer, part.record
    if not (isinstance(ticket, FlightOffer) and record and days):
        raise InvalidInputError(
            "nothing_to_change", _("Give a new day for a flight of this ticket.")
        )
    if not days.keys() <= set(open_slices(ticket)):
        raise InvalidInputError(
            "no_such_flight", _("That flight has left, or is not on this ticket.")
        )
    whole = [days.get(at, leg.first.departs_at.date()) for at, leg in enumerate(ticket.slices)]
    require_ahead(booking, *days.values())
    if whole != sorted(whole):
        raise InvalidInputError("return_before_departure", _("The way back is before the way out."))
    _require_changeable(booking, part)
    replaced = tuple(sorted(days) if can_exchange(part) else open_slices(ticket))
    legs = tuple(
        Leg(origin=leg.first.origin, destination=leg.last.destination, day=whole[at])
        for at, leg in enumerate(ticket.slices)
        if at in replaced
    )
    standing = ticket.replace(price=part.paid, payload={})
    exchange = Exchange(order=record.id, ticket=standing, replaced=replaced)
    query = FlightQuery(
        legs=legs, cabin=ticket.segments[0].cabin, exchange=exchange if can_exchange(part) else None
    )
    request = _with_flights(booking.request, part, whole, times or {})
    begin(booking, query, request, part=part, by=by)


def _with_flights(
    request: TripRequest, part: Reservation, days: list[date], times: Mapping[int, TimeWindow]
) -> TripRequest:
    """One ticket of several is shopped for as a trip of its own, if it has wishes of its own."""
    assert part.offer is not None
    if request.stops and not times:
        return request
    is_whole_route = part.slot == part.kind and len(days) == 1 + bool(request.return_date)
    if not is_whole_route:
        first = part.offer.journeys[0]
        ends = map(place_of_airport, (first.first.origin, first.last.destination))
        request = as_one_journey(request, *ends)
    return request.replace(
        depart_date=days[0],
        return_date=next(iter(days[1:]), None),
        outbound_times=times.get(0, request.outbound_times),
        return_times=times.get(1, request.return_times),
    )


def as_one_journey(request: TripRequest, origin: Place, destination: Place) -> TripRequest:
    """Without the wishes that were for the trip's own way out and way home."""
    kept = request.model_dump(include={"cabin", "avoided_airlines", "avoided_airports"})
    return TripRequest(kind=TripKind.FLIGHT, origin=origin, destination=destination, **kept)


def ask_for_nights(
    booking: Booking,
    part: Reservation,
    stay: Stay,
    *,
    travelers: Sequence[int] = (),
    by: User | None = None,
) -> None:
    """Of a longer stay, only the extra nights are booked, for `travelers` or the room's guest."""
    room = part.offer
    if not (isinstance(room, HotelOffer) and part.search and part.traveler):
        raise InvalidInputError("nothing_to_change", _("Only a room has nights to change."))
    require_length(stay)
    _require_changeable(booking, part)
    request = booking.request
    if not request.stops:
        request = request.replace(**stay._asdict(), stay_follows_flights=False)
    is_longer = stay.check_in <= room.check_in and room.check_out <= stay.check_out
    extra = _extra_nights(booking, part.traveler, stay) if is_longer else None
    if extra is None and part.has_begun:
        raise ConflictError(
            "cannot_change", _("That stay has begun, so I can only make it longer.")
        )
    if extra is None and is_longer and PRODUCTS[part.kind].costs_to_undo(room, timezone.now()):
        raise InvalidInputError(
            "bad_stay", _("Add nights at one end of this stay, and then at the other.")
        )
    if extra is None:
        _require_no_other_room(booking, part, part.traveler, stay)
    require_ahead(booking, (extra or stay).check_in)
    query = part.search.query.replace(**(extra or stay)._asdict())
    like = part.slot if extra else ""
    begin(booking, query, request, part=part, like=like, travelers=travelers, by=by)


def _extra_nights(booking: Booking, guest: User, stay: Stay) -> Stay | None:
    """None if they are not one run of nights, as at both ends of the stay."""
    beds = TripSummary(booking).timeline_of(guest).beds
    covered = {night for bed in beds for night in nights_of(bed)}
    wanted = (stay.check_in + DAY * night for night in range((stay.check_out - stay.check_in).days))
    missing = [night for night in wanted if night not in covered]
    if not missing:
        refusal = _("The room is booked for those nights already.")
        if booking.request.stops:
            refusal = _("Those nights have a room. To stay in a city longer, move its flight out.")
        raise InvalidInputError("nothing_to_change", refusal)
    extra = Stay(missing[0], missing[-1] + DAY)
    return extra if (extra.check_out - extra.check_in).days == len(missing) else None


def _require_no_other_room(booking: Booking, part: Reservation, guest: User, stay: Stay) -> None:
    for bed in TripSummary(booking).timeline_of(guest).beds:
        is_clash = bed.check_in < stay.check_out and stay.check_in < bed.check_out
        if is_clash and bed is not part.offer and not booking.request.stops:
            clash = _("A room at %(hotel)s is booked on some of those nights already.")
            raise ConflictError("already_booked", clash % {"hotel": bed.name})


def require_length(stay: Stay) -> None:
    if not 0 < (stay.check_out - stay.check_in).days <= MAX_NIGHTS:
        raise InvalidInputError(
            "bad_stay", _("A stay is from 1 to %(limit)s nights.") % {"limit": MAX_NIGHTS}
        )


def require_ahead(booking: Booking, *days: date) -> None:
    today = booking.traveler.today
    if min(days) < today:
        raise InvalidInputError("past_date", _("That day has passed."))
    if max(days) > today + FURTHEST:
        raise InvalidInputError(
            "too_far", _("Suppliers sell up to %(days)s days ahead.") % {"days": FURTHEST.days}
        )


def _require_changeable(booking: Booking, part: Reservation) -> None:
    if booking.rescue and part.lacks_seats and booking.shown_options():
        to_remedies = _(
            "%(part)s has a flight that is cancelled or not confirmed, so it is changed by "
            "taking one of the ways on, which are on the trip’s page."
        )
        raise ConflictError("cannot_change", to_remedies % {"part": part})
    if part not in changeable_parts(booking):
        raise ConflictError(
            "cannot_change",
            _("%(part)s cannot be changed here. Cancel it and book anew, or ask the travel desk.")
            % {"part": part},
        )


def begin(
    booking: Booking,
    query: Query,
    request: TripRequest,
    *,
    part: Reservation | None = None,
    like: str = "",
    travelers: Sequence[int] = (),
    by: User | None = None,
) -> None:
    """Shop for what replaces `part`, or with `like`, for something to add beside that slot."""
    endings.drop_change(booking)
    assert booking.quote is not None
    endings.drop_cancellation(booking)
    is_exchange = isinstance(query, FlightQuery) and query.exchange is not None
    only = part.supplier if part and (is_exchange or PRODUCTS[part.kind].is_lodging) else ""
    taken = [reservation.slot for reservation in booking.all_reservations()]
    booking.choices = Choices(answers=booking.choices.answers)
    booking.change = booking.changes.create(
        part=part,
        slot=like and added_slot(like, taken),
        travelers=list(travelers) or [part and part.traveler_id],
        request=request,
        listing=inquiries.open_listing(booking, query, only=only, current=False),
        quote_before=booking.quote,
    )
    summary = f"Asked to add a {PRODUCTS[query.kind].noun}" if like else f"Asked to change {part}"
    wanted = query.model_dump(mode="json", exclude={"exchange"})
    audit(booking, "change.requested", summary, actor=by, part=part and part.pk, to=wanted)


def next_step(booking: Booking, change: Change) -> Next:
    old, listing = change.replaced, change.listing
    assert listing is not None
    is_exchange = isinstance(listing.query, FlightQuery) and listing.query.exchange is not None
    if old and not is_exchange and change.release is None:
        return cancellation.ask_for_terms(old, change, partial(_record_terms, change.pk))
    match inquiries.pursue(booking, [listing]):
        case Job() | Sleep() as work:
            return work
        case Listing():
            _give_up(booking, "no_change_found", failed=True)
        case searches.OverBudget(until):
            _give_up(booking, "over_budget", until=until)
        case None:
            return verify_gate.next_step([listing]) or _present(booking, change, listing)
    return Continue()


def _record_terms(pk: int, booking: Booking, quoted: cancellation.Quoted) -> None:
    change = booking.change
    if change is None or change.pk != pk or change.part is None:
        return
    if cancellation.gives_up(change, change.part, quoted):
        endings.drop_change(booking)
        why = {"refused" if isinstance(quoted, Done | Refused) else "unanswered": [change.part]}
        desk_requests.offer(booking, "no_terms", Wish.CHANGE, [change.part], **why)
    elif isinstance(quoted, Done):
        change.release = quoted.value
        change.save(update_fields=["release"])


def _present(booking: Booking, change: Change, listing: Listing) -> Continue:
    part, judged = change.part, summarize.candidates(booking, listing)
    same_venue = results.at_same_venue(booking, judged)
    shown = summarize.fill(booking, listing, same_venue or judged)
    if not shown.offers:
        _give_up(booking, "no_change_found", results=shown)
        return Continue()
    change.move_to(ChangeStatus.OFFERED)
    say(
        booking,
        "change_options",
        part=part,
        adds=bool(change.slot),
        results=shown,
        elsewhere=part and PRODUCTS[part.kind].is_lodging and not same_venue,
        is_reissued=part and change.release and PRODUCTS[part.kind].is_transport,
        has_fixed_fare=part and has_fixed_fare(part),
        buttons=[cancellation.KEEP],
    )
    return Continue()


def _give_up(booking: Booking, topic: str, **context: Any) -> None:
    endings.drop_change(booking)
    say(booking, topic, **context)
