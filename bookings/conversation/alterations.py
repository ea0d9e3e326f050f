"""Turns the way in which a message would alter a booked trip's request into a search."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.conversation import moved_meeting, named_reservations
from bookings.core import request_changes
from bookings.core.errors import BookingError, InvalidInputError
from bookings.core.nights import DAY, Stay
from bookings.messaging.replies import say
from bookings.models import Booking, Reservation
from bookings.models.cases import Wish
from bookings.servicing import additions, change, desk_requests
from bookings.shopping.plans.slots import stop_in
from bookings.summary.timeline import Journey, are_close
from bookings.summary.trip import TripSummary
from travelagent.assistant import Understanding, phrases
from travelagent.domain.offers import HotelOffer
from travelagent.domain.trips import Place, TimeWindow, TripKind, TripRequest
from travelagent.locales import as_company

DAYS = ("depart_date", "return_date", "check_in", "check_out")
ALSO_APPLIED = ("kind", "origin", "destination", "stops", "outbound_times", "return_times")
MINUTE = timedelta(minutes=1)


@as_company()
def take(booking: Booking, text: str, understood: Understanding, *, is_addition: bool) -> None:
    """With `is_addition`, the request is for that flight or room alone."""
    if not is_addition and moved_meeting.is_told(booking, text, understood):
        fitting = moved_meeting.take_note(booking, understood.dialogue.request)
        if fitting is None:
            return
        dialogue = understood.dialogue.replace(request=fitting)
        text, understood = "", understood.replace(dialogue=dialogue, problems=())
    alteration, asked = _Alteration(booking, text, understood), understood.dialogue.request
    try:
        if not is_addition and alteration.add_nights():
            _tell_changes(booking, booking.request)
        elif understood.problems:
            say(booking, "problems", problems=understood.problems, kept=True)
        elif is_addition and not asked.wants_flight and asked.destination and asked.check_in:
            stay = Stay(asked.check_in, asked.check_out or asked.check_in + DAY)
            additions.add_room(booking, asked.destination, stay)
        elif is_addition:
            _add_flight_as_asked(booking, asked)
        elif alteration.begin():
            _tell_changes(booking, asked)
        else:
            say(booking, "cannot_change")
    except BookingError as error:
        for_desk = alteration.about if error.code in ("cannot_change", "no_such_flight") else []
        desk_requests.offer(booking, "cannot_change", Wish.CHANGE, for_desk, obstacle=str(error))


def _add_flight_as_asked(booking: Booking, asked: TripRequest) -> None:
    """With no destination it goes to the trip's, or from there home. A stay gives the days."""
    trip, origin = booking.request, asked.origin
    is_homeward = origin and trip.destination and origin.is_same_city(trip.destination)
    destination = asked.destination or (trip.origin if is_homeward else trip.destination)
    day, back = asked.depart_date or asked.return_date, asked.depart_date and asked.return_date
    if day is None and not (trip.wants_flight or is_homeward):
        day, back = trip.check_in, trip.check_out
    _add_flight(booking, origin, destination, day, back)


def _add_flight(
    booking: Booking, origin: Place | None, to: Place | None, day: date | None, back: date | None
) -> None:
    if not (origin and to and day):
        example = _("Say where from, where to and when: “add a flight from ORD to SFO on 9 May”.")
        raise InvalidInputError("incomplete", example)
    additions.add_flight(booking, origin, to, day, back)


def _tell_changes(booking: Booking, asked: TripRequest) -> None:
    """Any wish that the search does not have is said to be left."""
    before, sought = booking.request, booking.sought
    is_same_route = (sought.origin, sought.destination) == (before.origin, before.destination)
    days = {name: getattr(sought, name) for name in DAYS if is_same_route}
    moved = request_changes.between(before, before.replace(**days))
    applied = (*DAYS, *ALSO_APPLIED)
    left = [wish for wish in request_changes.between(before, asked) if wish.field not in applied]
    if moved or left:
        say(booking, "change_asked", moved=moved, left=left)


@dataclass(frozen=True)
class _Move:
    journey: Journey
    day: date
    times: TimeWindow | None


class _Alteration:
    def __init__(self, booking: Booking, text: str, understood: Understanding) -> None:
        self.booking, self.text, self.understood = booking, text, understood
        self.old, self.new = booking.request, understood.dialogue.request
        self.about: list[Reservation] = []
        live = [part for part in booking.trip_parts() if part.is_live]
        named = named_reservations.singled_out(text, self.old, live) or live
        self.named = named
        owners = {part.traveler_id for part in named}
        self.people = [person for person in booking.party if person.pk in owners] or booking.party
        self.timeline = TripSummary(booking).timeline_of(self.people[0])
        self.rooms = [room for room in self.timeline.rooms if room.is_secured]

    def add_nights(self) -> bool:
        """To the stay that the message names. Return whether it asks for any."""
        count = phrases.extra_nights(self.text)
        if not (count and self.rooms):
            return False
        stops = {stop_in(room.slot) for room in self.rooms if room in self.named}
        if len(stops) > 1:
            raise InvalidInputError(
                "incomplete", _("Say in which city: “another night in Boston”.")
            )
        rooms = _in_order([room for room in self.rooms if not stops or stop_in(room.slot) in stops])
        stay = _stay_of(rooms)
        if self._starts_earlier():
            return self._change_nights(rooms, stay._replace(check_in=stay.check_in - DAY * count))
        return self._change_nights(rooms, stay._replace(check_out=stay.check_out + DAY * count))

    def _starts_earlier(self) -> bool:
        days = (self.new.check_in, self.old.check_in), (self.new.depart_date, self.old.depart_date)
        is_moved = any(asked and booked and asked < booked for asked, booked in days)
        return is_moved or self.understood.refinement == "earlier"

    def begin(self) -> bool:
        """Return whether the message asks for anything that can be shopped for."""
        if self._add_flight() or self._add_room():
            return True
        if not self._keeps_route():
            return False
        if not self._is_about_nights() and (moves := list(self._moves())):
            return self._change_ticket(moves)
        return self._change_nights(*self._nights_asked())

    def _is_about_nights(self) -> bool:
        """A longer stay moves the day home in the request too, though no flight was mentioned."""
        old, new, named = self.old, self.new, phrases.kind_named(self.text)
        if named or phrases.means_way_back(self.text):
            return named == TripKind.HOTEL
        ends_later = bool(new.check_out and old.check_out and new.check_out > old.check_out)
        return bool(self.rooms) and ends_later and new.depart_date == old.depart_date

    def _keeps_route(self) -> bool:
        def route(request: TripRequest) -> list[object]:
            return [request.origin, request.destination, *(stop.place for stop in request.stops)]

        return route(self.old) == route(self.new)

    def _add_flight(self) -> bool:
        old, new, journeys = self.old, self.new, self.timeline.journeys
        if not new.wants_flight:
            return False
        if not journeys and (not old.wants_flight or phrases.extends(self.text)):
            day, back = new.depart_date or old.check_in, new.return_date or old.check_out
            route = new.origin, new.destination
        elif journeys and new.return_date and not old.return_date and not self._way_home:
            last_stop = new.stops[-1].place if new.stops else new.destination
            day, back, route = new.return_date, None, (last_stop, new.origin)
        else:
            return False
        _add_flight(self.booking, *route, day, back)
        return True

    def _add_room(self) -> bool:
        new = self.new
        is_asked = not self.old.wants_hotel or phrases.extends(self.text)
        if self.rooms or not (new.wants_hotel and new.destination and is_asked) or new.stops:
            return False
        nights = next((sorted(wait.nights) for wait in self.timeline.waits if wait.nights), [])
        check_in, check_out = new.check_in, new.check_out
        if nights and (new.stay_follows_flights or not (check_in and check_out)):
            check_in, check_out = max(nights[0], self.booking.traveler.today), nights[-1] + DAY
        if not (check_in and check_out):
            example = _("Say which nights: “add a hotel from 9 to 12 May”.")
            raise InvalidInputError("incomplete", example)
        additions.add_room(self.booking, new.destination, Stay(check_in, check_out))
        return True

    @property
    def _way_home(self) -> Journey | None:
        journeys = self.timeline.journeys
        home = journeys[0].flights.first.origin if journeys else ""
        return next(
            (way for way in journeys[::-1] if are_close(way.flights.last.destination, home)), None
        )

    def _moves(self) -> Iterator[_Move]:
        old, new, journeys = self.old, self.new, self.timeline.journeys
        ends = [
            (next(iter(journeys), None), "depart_date", "outbound_times"),
            (self._way_home, "return_date", "return_times"),
        ]
        for journey, day_field, times_field in ends:
            day, times = getattr(new, day_field), getattr(new, times_field)
            has_moved = day and day != getattr(old, day_field)
            window = times if times != getattr(old, times_field) else self._refined(journey)
            if journey and (has_moved or window):
                yield _Move(journey, day if has_moved else _day_of(journey), window)
        for before, after in zip(old.stops[1:], new.stops[1:], strict=True):
            arriving = (
                way for way in journeys if way.flights.last.destination in after.place.airports
            )
            if after.arrive_on not in (None, before.arrive_on) and (
                journey := next(arriving, None)
            ):
                yield _Move(journey, after.arrive_on or _day_of(journey), None)

    def _refined(self, journey: Journey | None) -> TimeWindow | None:
        """An earlier or later flight is the way home if it says so, or else the next one."""
        now = timezone.now()
        ahead = (way for way in self.timeline.journeys if way.flights.first.departs_at > now)
        meant = self._way_home if phrases.means_way_back(self.text) else next(ahead, None)
        if journey is None or journey is not meant:
            return None
        leaves = journey.flights.first.departs_at
        match self.understood.refinement:
            case "earlier":
                return TimeWindow(depart_before=(leaves - MINUTE).time())
            case "later":
                return TimeWindow(depart_after=(leaves + MINUTE).time())
        return None

    def _change_ticket(self, moves: list[_Move]) -> bool:
        ticket = moves[0].journey.ticket
        if len(self.people) > 1 or any(move.journey.ticket != ticket for move in moves):
            raise InvalidInputError(
                "several_tickets",
                _("That is more than one ticket. Name one, or use “Change” beside it."),
            )
        self.about = [ticket]
        by_position = {
            move.journey.position: move for move in moves if move.journey.position is not None
        }
        days = {position: move.day for position, move in by_position.items()}
        times = {position: move.times for position, move in by_position.items() if move.times}
        change.ask_for_flights(self.booking, ticket, days, times=times)
        return True

    def _change_nights(self, rooms: list[Reservation], stay: Stay | None) -> bool:
        if not rooms or stay is None:
            return False
        last = rooms[-1].offer
        assert last is not None
        part = (
            rooms[-1]
            if stay.check_out >= last.last_day and stay.check_in <= last.first_day
            else rooms[0]
        )
        booked = part.offer
        assert booked is not None
        is_longer = stay.check_in <= booked.first_day and booked.last_day <= stay.check_out
        if len(self.people) > 1 and not is_longer:
            return False
        self.about = [part]
        travelers = [person.pk for person in self.people]
        change.ask_for_nights(self.booking, part, stay, travelers=travelers)
        return True

    def _nights_asked(self) -> tuple[list[Reservation], Stay | None]:
        """The rooms of the stay that the message is about, and the nights that it should have."""
        old, new = self.old, self.new
        for position, (before, after) in enumerate(zip(old.stops, new.stops, strict=True)):
            rooms = _in_order([room for room in self.rooms if stop_in(room.slot) == position])
            if rooms and after.nights and after.nights != before.nights:
                stay = _stay_of(rooms)
                return rooms, stay._replace(check_out=stay.check_in + DAY * after.nights)
        rooms = _in_order(self.rooms)
        if not rooms or old.stops or (new.check_in, new.check_out) == (old.check_in, old.check_out):
            return [], None
        stay = _stay_of(rooms)
        return rooms, Stay(
            new.check_in if new.check_in and new.check_in != old.check_in else stay.check_in,
            new.check_out if new.check_out and new.check_out != old.check_out else stay.check_out,
        )


def _in_order(rooms: list[Reservation]) -> list[Reservation]:
    return sorted(rooms, key=lambda room: room.first_day or date.min)


def _stay_of(rooms: list[Reservation]) -> Stay:
    stays = [room.offer for room in rooms if isinstance(room.offer, HotelOffer)]
    return Stay(stays[0].check_in, stays[-1].check_out)


def _day_of(journey: Journey) -> date:
    return journey.flights.first.departs_at.date()
