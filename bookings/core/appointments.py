"""An appointment in words, and the limits of time that follow from it. Pure."""

from collections.abc import Mapping
from datetime import date, datetime, time

from django.utils.translation import gettext as _

from bookings.core.errors import InvalidInputError
from travelagent.domain.trips import Appointment, TripRequest
from travelagent.formats import local

MAX_MARGIN = 720
"""In minutes, before or after an appointment."""


def describe(appointment: Appointment) -> str:
    """Such as "“kickoff”, Tue 9 Feb, land by 07:30, 90 minutes before 09:00"."""
    days = dict.fromkeys(filter(None, (appointment.first_day, appointment.last_day)))
    said = [
        _("“%(words)s”") % {"words": appointment.title} if appointment.title else "",
        " – ".join(local(day, "day") for day in days),
    ]
    if start := appointment.starts_at:
        wording = _("land by %(limit)s, %(minutes)d minutes before %(time)s")
        margin = _margin(appointment.land_by, appointment.minutes_before, start)
        said.append((wording if appointment.land_by else _("starts at %(time)s")) % margin)
    if end := appointment.ends_at:
        wording = _("leave after %(limit)s, %(minutes)d minutes after %(time)s")
        margin = _margin(appointment.leave_after, appointment.minutes_after, end)
        said.append((wording if appointment.leave_after else _("ends at %(time)s")) % margin)
    return " · ".join(filter(None, said)) or _("an appointment")


def without_limits(request: TripRequest) -> TripRequest:
    """Undoes `with_appointment`, but keeps the appointment and any limit that was set by hand."""
    if request.appointment is None:
        return request
    outbound, homeward = request.outbound_times, request.return_times
    if _is_at(request.appointment.land_by, request.depart_date, outbound.arrive_before):
        outbound = outbound.replace(arrive_before=None)
    if _is_at(request.appointment.leave_after, request.return_date, homeward.depart_after):
        homeward = homeward.replace(depart_after=None)
    return request.replace(outbound_times=outbound, return_times=homeward)


def with_margins(request: TripRequest, margins: Mapping[str, int]) -> TripRequest:
    """`margins` has "minutes_before", "minutes_after" or both."""
    if request.appointment is None:
        raise InvalidInputError("no_appointment", _("This trip no longer has an appointment."))
    changed = without_limits(request).with_appointment(request.appointment.replace(**margins))
    if problem := misfit(changed):
        raise InvalidInputError("appointment_missed", problem)
    return changed


def misfit(request: TripRequest) -> str | None:
    """Why no flight on the request's days could keep its appointment."""
    appointment = request.appointment
    if appointment is None or not request.wants_flight:
        return None
    needed_on = appointment.land_by.date() if appointment.land_by else appointment.first_day
    free_on = appointment.leave_after.date() if appointment.leave_after else appointment.last_day
    if needed_on and request.depart_date and needed_on < request.depart_date:
        problem = _("For the appointment you must land on %(day)s, which is before you depart.")
        return problem % {"day": local(needed_on, "long_day")}
    if free_on and request.return_date and free_on > request.return_date:
        problem = _("After the appointment you can leave on %(day)s, which is after your return.")
        return problem % {"day": local(free_on, "long_day")}
    return None


def _margin(limit: datetime | None, minutes: int, moment: time) -> dict[str, object]:
    return {"limit": local(limit, "time"), "minutes": minutes, "time": local(moment, "time")}


def _is_at(moment: datetime | None, day: date | None, clock: time | None) -> bool:
    return moment is not None and (moment.date(), moment.time()) == (day, clock)
