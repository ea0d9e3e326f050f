"""Finds what a booked ticket or room could be changed to. From there it is an ordinary quote."""

from collections.abc import Mapping
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError, InvalidInputError
from bookings.core.nights import Stay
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
from travelagent.accounts.models import User
from travelagent.domain.offers import AnyOffer, FlightOffer, HotelOffer
from travelagent.domain.trips import MAX_NIGHTS, TripRequest
from travelagent.suppliers.outcomes import Done, Refused
from travelagent.suppliers.protocols import Exchange, FlightQuery, Leg, Query

FURTHEST = timedelta(days=360)


def changeable_parts(booking: Booking) -> list[Reservation]:
    parts = booking.all_reservations()
    if booking.state != State.CONFIRMED or any(part.is_in_doubt for part in parts):
        return []
    kept = (part for part in parts if part.desired_state != DesiredState.CANCEL)
    return [part for part in kept if _can_change(part)]


def _can_change(part: Reservation) -> bool:
    """A return ticket's way home can be changed after the way out has been flown."""
    if not (part.offer and PRODUCTS[part.kind].exchange):
        return part.can_be_cancelled
    can = gateway.supplier(part.supplier).capabilities
    return part.is_secured and can.change and bool(open_slices(part.offer))


def open_slices(ticket: AnyOffer) -> list[int]:
    now = timezone.now()
    return [position for position, departure in enumerate(ticket.departures) if departure > now]


def ask_for_flights(
    booking: Booking, part: Reservation, days: Mapping[int, date], *, by: User | None = None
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
    _require_ahead(booking, *days.values())
    if whole != sorted(whole):
        raise InvalidInputError("return_before_departure", _("The way back is before the way out."))
    replaced = tuple(sorted(days))
    legs = tuple(
        Leg(origin=leg.first.origin, destination=leg.last.destination, day=days[at])
        for at, leg in enumerate(ticket.slices)
        if at in days
    )
    standing = ticket.replace(price=part.paid, payload={})
    exchange = Exchange(order=record.id, ticket=standing, replaced=replaced)
    request = booking.request
    if not request.stops:
        request = request.replace(depart_date=whole[0], return_date=next(iter(whole[1:]), None))
    query = FlightQuery(legs=legs, cabin=ticket.segments[0].cabin, exchange=exchange)
    _open(booking, part, query, request, by)


def ask_for_nights(
    booking: Booking, part: Reservation, stay: Stay, *, by: User | None = None
) -> None:
    room = part.offer
    if not (isinstance(room, HotelOffer) and part.search):
        raise InvalidInputError("nothing_to_change", _("Only a room has nights to change."))
    _require_ahead(booking, stay.check_in)
    if not 0 < (stay.check_out - stay.check_in).days <= MAX_NIGHTS:
        raise InvalidInputError(
            "bad_stay", _("A stay is from 1 to %(limit)s nights.") % {"limit": MAX_NIGHTS}
        )
    if stay == (room.check_in, room.check_out):
        raise InvalidInputError(
            "nothing_to_change", _("The room is booked for those nights already.")
        )
    request = booking.request
    if not request.stops:
        request = request.replace(**stay._asdict(), stay_follows_flights=False)
    _open(booking, part, part.search.query.replace(**stay._asdict()), request, by)


def _require_ahead(booking: Booking, *days: date) -> None:
    today = booking.traveler.today
    if min(days) < today:
        raise InvalidInputError("past_date", _("That day has passed."))
    if max(days) > today + FURTHEST:
        raise InvalidInputError(
            "too_far", _("Suppliers sell up to %(days)s days ahead.") % {"days": FURTHEST.days}
        )


def _open(
    booking: Booking,
    part: Reservation,
    query: Query,
    request: TripRequest,
    by: User | None,
) -> None:
    if part not in changeable_parts(booking):
        raise ConflictError(
            "cannot_change",
            _("%(part)s cannot be changed here. Cancel it and book anew, or ask the travel desk.")
            % {"part": part},
        )
    endings.drop_change(booking)
    assert booking.quote is not None
    endings.drop_cancellation(booking)
    booking.choices = Choices(answers=booking.choices.answers)
    booking.change = booking.changes.create(
        part=part,
        request=request,
        listing=inquiries.open_listing(booking, query, only=part.supplier),
        quote_before=booking.quote,
    )
    wanted = query.model_dump(mode="json", exclude={"exchange"})
    audit(booking, "change.requested", f"Asked to change {part}", actor=by, part=part.pk, to=wanted)


def next_step(booking: Booking, change: Change) -> Next:
    part = change.part
    if not PRODUCTS[part.kind].exchange and change.release is None:
        return cancellation.ask_for_terms(part, change, partial(_record_terms, change.pk))
    match inquiries.pursue(booking, [change.listing]):
        case Job() | Sleep() as work:
            return work
        case Listing():
            _give_up(booking, "no_change_found", failed=True)
        case searches.OverBudget(until):
            _give_up(booking, "over_budget", until=until)
        case None:
            return verify_gate.next_step([change.listing]) or _present(booking, change)
    return Continue()


def _record_terms(pk: int, booking: Booking, quoted: cancellation.Quoted) -> None:
    change = booking.change
    if change is None or change.pk != pk:
        return
    if cancellation.gives_up(change, change.part, quoted):
        endings.drop_change(booking)
        why = {"refused" if isinstance(quoted, Done | Refused) else "unanswered": [change.part]}
        desk_requests.offer(booking, "no_terms", Wish.CHANGE, [change.part], **why)
    elif isinstance(quoted, Done):
        change.release = quoted.value
        change.save(update_fields=["release"])


def _present(booking: Booking, change: Change) -> Continue:
    judged = summarize.candidates(booking, change.listing)
    same_venue = results.at_same_venue(booking, judged)
    shown = summarize.fill(booking, change.listing, same_venue or judged)
    if not shown.offers:
        _give_up(booking, "no_change_found", results=shown)
        return Continue()
    change.move_to(ChangeStatus.OFFERED)
    say(
        booking,
        "change_options",
        part=change.part,
        results=shown,
        elsewhere=PRODUCTS[change.part.kind].is_lodging and not same_venue,
        buttons=[cancellation.KEEP],
    )
    return Continue()


def _give_up(booking: Booking, topic: str, **context: Any) -> None:
    endings.drop_change(booking)
    say(booking, topic, **context)
