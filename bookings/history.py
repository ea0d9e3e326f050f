"""Past searches, on which the policy's preview replays a draft."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from bookings.flow.eligibility import once_each
from bookings.flow.verify_gate import verified
from bookings.models import Booking, Listing
from bookings.states import State
from policy.engine import PastSearch


def past_searches(limit: int) -> Iterator[PastSearch]:
    """Each trip's latest flights and hotels, together, the newest trip first."""
    judged = Listing.objects.exclude(trip=None)
    searched = Booking.objects.filter(Exists(judged.filter(booking=OuterRef("pk"))))
    for booking in searched.select_related("quote")[:limit]:
        latest_ids = dict(judged.filter(booking=booking).order_by("pk").values_list("kind", "pk"))
        latest = list(judged.filter(pk__in=latest_ids.values()))
        trip = max(latest, key=lambda each: each.pk).trip
        if trip is None:
            continue
        found = [offer for each in latest for one in each.searches for offer in verified(one)]
        bought = booking.trip_parts() if booking.state == State.CONFIRMED else []
        yield PastSearch(
            label=str(booking),
            trip=trip.replace(answers=booking.choices.answers, ground=booking.choices.ground),
            offers=tuple(once_each(found)),
            booked=tuple(each.offer for each in bought if each.offer),
        )
