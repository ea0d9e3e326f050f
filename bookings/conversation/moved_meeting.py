"""Works out what a booked trip would have to become, now that its appointment has moved."""

from datetime import date, timedelta

from bookings.core import appointments
from bookings.messaging.replies import say
from bookings.models import Booking
from bookings.summary.trip import TripSummary
from travelagent.assistant import Understanding, phrases
from travelagent.assistant.languages import plain
from travelagent.domain.trips import Appointment, TripRequest

_CLASHING_DAYS = {"check_out_before_check_in", "return_before_departure"}


def is_told(booking: Booking, text: str, understood: Understanding) -> bool:
    """Whether the message moves the appointment, and gives no workable change of its own."""
    old, new = booking.request, understood.dialogue.request
    meeting, before = new.appointment, old.appointment or Appointment()
    if not (meeting and meeting.first_day and meeting.title):
        return False
    problems = {problem.code for problem in understood.problems}
    if meeting.replace(title=before.title) == before or plain(meeting.title) not in plain(text):
        return False
    if new.destination != old.destination or problems - _CLASHING_DAYS:
        return False
    names_a_part = phrases.kind_named(text) or phrases.means_way_back(text) or understood.refinement
    return bool(problems or (old.return_date and not new.return_date) or not names_a_part)


def take_note(booking: Booking, told: TripRequest) -> TripRequest | None:
    """Keep the new appointment. Return the trip to shop for, or None if there is none."""
    meeting, old = told.appointment, booking.request
    assert meeting is not None
    assert meeting.first_day is not None
    noted = appointments.without_limits(old).replace(appointment=meeting)
    booking.dialogue = booking.dialogue.replace(request=noted)
    summary = TripSummary(booking)
    offers = [part.offer for part in summary.outlined if part.offer]
    booked = old if summary.outline.has_gaps else summary.outline.route
    flies = any(offer.journeys for offer in offers)
    start = (booked.depart_date if flies else booked.check_in) or meeting.first_day
    end = booked.return_date if flies else booked.check_out
    missed = appointments.warnings(noted, offers)
    is_there = start <= meeting.first_day and (meeting.last_day or start) <= (end or date.max)
    shift = meeting.first_day - ((old.appointment and old.appointment.first_day) or start)
    # Without its end, nothing shows that a meeting is over before that day's flight home.
    may_overrun = flies and shift and meeting.first_day == end and not meeting.ends_at
    fits = is_there and not (missed or may_overrun)
    say(
        booking,
        "meeting_moved",
        meeting=appointments.describe(meeting),
        missed=missed,
        fits=fits,
        by_hand=bool(old.stops),
        keeps_room=flies and not all(offer.journeys for offer in offers),
    )
    if fits or old.stops:
        return None
    today = booking.traveler.today
    start = max(start + shift, today) if start >= today else start
    end = _last_day(end, shift, meeting) if end else None
    if not flies:
        return noted.replace(check_in=start, check_out=end)
    if told.return_date not in (None, old.return_date):
        end = told.return_date
    return noted.replace(depart_date=start, return_date=end).with_appointment(meeting)


def _last_day(booked: date, shift: timedelta, meeting: Appointment) -> date:
    """The way home moves as far as the appointment did, and is never before its end."""
    free = appointments.free_from(meeting)
    return max(booked + shift, free.date() if free else date.min)
