"""Passes a search's offers through the gates, and puts the best of them before the traveler."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.conf import settings

from bookings.core import nights
from bookings.core.products import PRODUCTS
from bookings.core.states import Kind
from bookings.engine.unit_of_work import audit_decision, transition
from bookings.messaging import rewording
from bookings.messaging.replies import say
from bookings.models import Advice, Booking, Button, Listing, Option
from bookings.providers import registry
from bookings.shopping import extra_day, policy_gate, verify_gate
from bookings.shopping.eligibility import eligible
from bookings.shopping.plans.showing import planned_offers
from bookings.shopping.preferences import preferences_for
from bookings.shopping.results import as_option
from bookings.shopping.shortlist import (
    Candidate,
    Ranking,
    best_few,
    cheapest_of,
    price_of,
    rank,
    why_hidden,
)
from travelagent.assistant.wording import Brief, Task
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, FlightOffer
from travelagent.formats import money

NO_ADVICE = Advice()
AGAIN = Button(label="Search again")
EXCEPTION = Button(label="Ask for an exception", action=policy_gate.EXCEPTION)
NIGHT_BEFORE = Button(label="Add the night before", action="night_before")


@dataclass(frozen=True)
class Shown:
    """One listing's shortlist, and what the reply says about it."""

    kind: str
    offers: list[AnyOffer]
    """The best few."""
    ranking: Ranking
    hidden: int
    all_hidden_because: str
    unheard: list[str]
    """The suppliers whose answers are missing."""
    cut_short: list[str]
    """The suppliers whose limit on the number of results was reached."""

    @property
    def total(self) -> int:
        return len(self.ranking.fitting)

    @property
    def lowest(self) -> Money:
        return min(self.ranking.fitting, key=price_of).offer.price

    @property
    def phrase(self) -> str:
        key = "found" if self.total > 1 else "one_found"
        return PRODUCTS[self.kind].say(key, n=self.total, price=money(self.lowest))


def present(
    booking: Booking,
    listings: Sequence[Listing],
    judged: Sequence[list[Candidate]],
    *,
    shifted: bool,
    advice: Advice = NO_ADVICE,
) -> None:
    shown = [fill(booking, *pair) for pair in zip(listings, judged, strict=True)]
    blocked = any(part.all_hidden_because or part.ranking.blocked for part in shown)
    buttons = [EXCEPTION] if blocked and not booking.choices.exception_requested else []
    if not shown[0].offers:
        booking.listings.update(current=False)
        transition(booking, booking.collect)
        say(booking, "no_options", shown=shown, buttons=buttons)
        return
    transition(booking, booking.offer)
    request, filled = booking.request, [part for part in shown if part.offers]
    flights = [offer for offer in shown[0].offers if isinstance(offer, FlightOffer)]
    check_in = request.check_in if len(filled) > 1 and request.stay_follows_flights else None
    early = check_in and any(nights.waits_for_room(flight, check_in) for flight in flights)
    fitting = [candidate.offer for candidate in shown[0].ranking.fitting]
    extra_days = extra_day.buttons(booking, fitting)
    buttons = list(dict.fromkeys([*extra_days, *advice.buttons, *buttons]))
    rewording.say_in_own_words(
        booking,
        "options",
        _brief(booking, filled),
        buttons=[*buttons, NIGHT_BEFORE] if early else buttons,
        shown=shown,
        phrases=[part.phrase for part in filled],
        advice=advice.text.splitlines(),
        shifted=shifted,
        other_nights=check_in and check_in != request.depart_date,
        at_night=check_in and any(map(nights.lands_at_night, flights)),
        early=early,
        **_budget_notes(booking, filled),
    )


def preview(booking: Booking, listing: Listing) -> list[AnyOffer]:
    """What `present` would show of a listing. Nothing is recorded."""
    judged = policy_gate.preview(booking, eligible(booking, listing.searches), booking.choices)
    preferences = preferences_for(booking)
    fitting = rank(judged, booking.sought, preferences).fitting
    return [pick.offer for pick in best_few(fitting, booking.sought, (), preferences)]


def offer_alternatives(booking: Booking, kinds: Collection[str] = ()) -> bool:
    """List the stored results again, less what failed to sell. Return whether there are any.

    This costs no search. An offer that has since been used up is found again before it is bought.
    """
    latest = {
        listing.kind: listing for listing in booking.listings.exclude(trip=None).order_by("pk")
    }
    booking.listings.update(current=False)
    before = {line.offer.identity for line in booking.quote.lines} if booking.quote else set()
    found = []
    for kind in sorted(kinds):
        listing = latest[kind].renew()
        found.append(fill(booking, listing, candidates(booking, listing), before).offers)
    return bool(found) and all(found)


def candidates(booking: Booking, listing: Listing) -> list[Candidate]:
    for search in listing.searches if listing.kind == Kind.HOTEL else ():
        verify_gate.note_verdict(booking, search)
    return policy_gate.judge(booking, listing, eligible(booking, listing.searches))


def fill(
    booking: Booking, listing: Listing, judged: list[Candidate], picked: Collection[str] = ()
) -> Shown:
    preferences = preferences_for(booking)
    ranking = rank(judged, booking.sought, preferences)
    if listing.refined and listing.refined.by_price:
        ranking.fitting.sort(key=price_of)
    kept = cheapest_of(judged, {*picked, *planned_offers(booking)})
    best = best_few(ranking.fitting, booking.sought, kept, preferences)
    options = [as_option(listing, pick, position) for position, pick in enumerate(best)]
    for option in options:
        option.picked = option.offer.identity in picked
    Option.objects.bulk_create(options)
    audit_decision(
        booking,
        "summarize",
        f"Showed {len(options)} of {len(judged)} {listing.kind} offers",
        given={"searches": [search.pk for search in listing.searches]},
        rule="Any in a plan, and the best five: by policy, preference, cost and convenience.",
        verdict={
            "options": [
                {"id": str(option.pk), "offer": option.offer.id, "name": option.offer.name}
                for option in options
            ],
            "fitting": len(ranking.fitting),
            "unmet": ranking.unmet,
        },
    )
    hidden = [candidate for candidate in judged if candidate.hidden]
    because = why_hidden(hidden) if hidden and not best else ""
    missing = (inquiry.supplier for inquiry in listing.asked if inquiry.given_up)
    unheard = [registry.SUPPLIERS[name].label for name in missing]
    cut_short = suppliers_cut_short([listing])
    offers = [pick.offer for pick in best]
    return Shown(listing.kind, offers, ranking, len(hidden), because, unheard, cut_short)


def suppliers_cut_short(listings: Sequence[Listing]) -> list[str]:
    searches = (search for listing in listings for search in listing.searches)
    names = (search.supplier for search in searches if search.is_cut_short)
    return [registry.SUPPLIERS[name].label for name in dict.fromkeys(names)]


def _budget_notes(booking: Booking, shown: list[Shown]) -> dict[str, Money | None]:
    """A flight and a room may each fit a budget that the two together do not."""
    request, currency = booking.request, settings.COMPANY_CURRENCY
    budgets = (budget for budget in (request.budget, request.nightly_budget) if budget)
    if foreign := next((budget for budget in budgets if budget.currency != currency), None):
        return {"foreign_budget": foreign}
    least = Money.total((part.lowest for part in shown), currency) * len(booking.party)
    several = len(shown) * len(booking.party) > 1
    over = several and request.budget is not None and request.budget < least
    return {"least_total": least if over else None}


def _brief(booking: Booking, shown: list[Shown]) -> Brief:
    request = booking.request
    assert request.destination is not None
    flying = request.wants_flight
    days = (
        (request.depart_date, request.return_date)
        if flying
        else (request.check_in, request.check_out)
    )
    facts = {
        "destination": request.destination.city,
        "dates": " to ".join(nights.spoken(day) for day in days if day),
        **{f"{part.kind}s": part.phrase for part in shown},
    }
    return Brief(task=Task.SUMMARY, facts=facts, about=" and ".join(part.kind for part in shown))
