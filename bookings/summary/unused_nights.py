"""Warns of a room for nights when the flights have the traveler elsewhere. Pure."""

from collections.abc import Iterator
from datetime import date

from django.utils.translation import gettext as _

from bookings.core.nights import DAY
from bookings.summary.timeline import Timeline, are_close, waits_between
from travelagent.domain.offers import AnyOffer, HotelOffer, Segment
from travelagent.domain.trips import DAWN
from travelagent.formats import local


def warnings_about(room: AnyOffer | None, timeline: Timeline) -> Iterator[str]:
    """Each names the flight, and says how to move it."""
    if not isinstance(room, HotelOffer):
        return
    journeys = [journey.flights for journey in timeline.journeys]
    arrivals = [journey.last for journey in journeys]
    waits = waits_between(journeys, [room])
    visits = [wait for wait in waits if wait.rooms and (wait.nights or wait.after in arrivals)]
    if not visits:
        return
    visit = min(visits, key=lambda wait: _days_apart(room, wait.after, wait.before))
    lands, leaves = visit.after, visit.before
    by_hand = _("use “Change” beside the ticket")
    if room.check_in < lands.arrives_at.date() - DAY * (lands.arrives_at.time() < DAWN):
        yield _(
            "The room at %(hotel)s is from %(day)s, but %(flight)s does not land until %(time)s. "
            "To move that flight, %(how)s."
        ) % {
            "hotel": room.name,
            "day": local(room.check_in, "day"),
            "flight": lands.flight,
            "time": local(lands.arrives_at, "day time"),
            "how": by_hand,
        }
    if leaves and room.check_out > leaves.departs_at.date():
        way = next(journey for journey in journeys if leaves in journey.segments)
        is_way_home = are_close(way.last.destination, journeys[0].first.origin)
        in_words = _("say “move my flight home to %(day)s”, or %(how)s") % {
            "day": local(room.check_out, "day_month"),
            "how": by_hand,
        }
        yield _(
            "The room at %(hotel)s is until %(day)s, but %(flight)s still leaves %(origin)s on "
            "%(time)s. To move that flight, %(how)s."
        ) % {
            "hotel": room.name,
            "day": local(room.check_out, "day"),
            "flight": leaves.flight,
            "origin": leaves.origin,
            "time": local(leaves.departs_at, "day time"),
            "how": in_words if is_way_home else by_hand,
        }


def _days_apart(room: HotelOffer, lands: Segment, leaves: Segment | None) -> int:
    """Between the stay and a visit. Negative if they overlap."""
    last_day = leaves.departs_at.date() if leaves else date.max
    return (max(room.check_in, lands.arrives_at.date()) - min(room.check_out, last_day)).days
