"""An appointment in words, and the limits of time that follow from it. Pure."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta

from django.utils.translation import gettext as _

from bookings.core.errors import InvalidInputError
from travelagent.domain.offers import AnyOffer, Slice
from travelagent.domain.trips import Appointment, TripRequest
from travelagent.formats import duration, local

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


def warnings(request: TripRequest, offers: Iterable[AnyOffer]) -> list[str]:
    """A sentence for each way in which the offers miss the appointment, or its margins."""
    found = (
        check(request, journey)
        for offer in offers
        for journey in offer.journeys
        for check in (late_landing, early_departure)
    )
    return list(dict.fromkeys(filter(None, found)))


def late_landing(request: TripRequest, journey: Slice) -> str | None:
    """The warning, if this is the way out and it does not land in time."""
    meeting, home = request.appointment, request.origin
    if not (meeting and meeting.first_day and home and journey.first.origin in home.airports):
        return None
    lands = journey.last.arrives_at.replace(tzinfo=None)
    starts = datetime.combine(meeting.first_day, meeting.starts_at or time.max)
    if lands <= (meeting.land_by or starts):
        return None
    if lands < starts:
        text = _(
            "You may be late: this flight lands %(when)s, only %(gap)s before your meeting. "
            "Your margin is %(minutes)d minutes."
        )
    else:
        text = _("You would miss the start of your meeting, %(limit)s: this flight lands %(when)s.")
    return text % {
        "when": local(lands, "day time"),
        "limit": local(starts, "day time" if meeting.starts_at else "day"),
        "gap": duration(abs(starts - lands)),
        "minutes": meeting.minutes_before,
    }


def early_departure(request: TripRequest, journey: Slice) -> str | None:
    """The warning, if this is the way home and it leaves too soon."""
    meeting, home = request.appointment, request.origin
    if not (meeting and home and journey.last.destination in home.airports):
        return None
    leaves, free = journey.first.departs_at.replace(tzinfo=None), free_from(meeting)
    if free is None or leaves >= free:
        return None
    text = _("The flight home leaves %(when)s, which is too early for your meeting.")
    return text % {"when": local(leaves, "day time")}


def free_from(meeting: Appointment) -> datetime | None:
    """The earliest take-off for home. Without an end, the margin is counted from the start."""
    limits = [meeting.leave_after]
    if meeting.last_day:
        limits.append(datetime.combine(meeting.last_day, time.min))
    if meeting.first_day and meeting.starts_at:
        starts = datetime.combine(meeting.first_day, meeting.starts_at)
        limits.append(starts + timedelta(minutes=meeting.minutes_after))
    return max(filter(None, limits), default=None)


def _margin(limit: datetime | None, minutes: int, moment: time) -> dict[str, object]:
    return {"limit": local(limit, "time"), "minutes": minutes, "time": local(moment, "time")}


def _is_at(moment: datetime | None, day: date | None, clock: time | None) -> bool:
    return moment is not None and (moment.date(), moment.time()) == (day, clock)
