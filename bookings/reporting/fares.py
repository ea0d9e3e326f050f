"""The lowest logical fare: the least that the same journey could have cost."""

from datetime import timedelta

from bookings.models import Booking, Reservation
from bookings.shopping.eligibility import eligible
from bookings.shopping.policy_gate import trip_of
from policy.engine import Policy, Verdict, judge_offers
from policy.models import Version
from policy.selectors import published_policy
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, Slice

WINDOW_HOURS = 2


def lowest_logical(booking: Booking, ticket: Reservation) -> Money | None:
    """Among the offers of its search that were as good, and that policy judged no more strictly.

    None once those offers are no longer stored.
    """
    bought, search, quote, traveler = ticket.offer, ticket.search, ticket.quote, ticket.traveler
    if not (isinstance(bought, FlightOffer) and search and quote and traveler):
        return None
    listing = booking.listings.filter(query=search.query).exclude(trip=None).last()
    if listing is None or listing.trip is None:
        return None
    offers = eligible(booking, listing.searches_with(search))
    flights = (offer for offer in offers if isinstance(offer, FlightOffer))
    rivals = [flight for flight in flights if is_as_good(flight, as_bought=bought)]
    if not rivals or ticket.paid.currency != rivals[0].price.currency:
        return None
    then = {"today": listing.trip.today, "request": listing.trip.request}
    trip = trip_of(booking, traveler, quote.choices).replace(**then)
    verdicts = judge_offers(_policy_behind(quote.verdict), trip, rivals)
    prices = (
        offer.price + bought.extras_price  # Seats and bags are no saving that was missed.
        for offer, verdict in zip(rivals, verdicts, strict=True)
        if verdict.outcome.rank <= quote.verdict.outcome.rank
    )
    return min([ticket.paid, *prices])


def is_as_good(offer: FlightOffer, *, as_bought: FlightOffer) -> bool:
    """Each way, it leaves at about the same time, with no more stops and in no lower cabin."""
    return len(offer.slices) == len(as_bought.slices) and all(
        abs(theirs.first.departs_at - ours.first.departs_at) <= timedelta(hours=WINDOW_HOURS)
        and theirs.stops <= ours.stops
        and _cabin_rank(theirs) >= _cabin_rank(ours)
        for theirs, ours in zip(offer.slices, as_bought.slices, strict=True)
    )


def _cabin_rank(journey: Slice) -> int:
    return max((segment.cabin.rank for segment in journey.segments if segment.cabin), default=0)


def _policy_behind(verdict: Verdict) -> Policy:
    policy = published_policy()
    if policy.version != verdict.version:
        version = Version.objects.filter(number=verdict.version).first()
        policy = version.policy if version else Policy()
    return policy.replace(rates=verdict.rates)
