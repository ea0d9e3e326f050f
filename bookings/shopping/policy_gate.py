"""Judges every offer of a search, by each traveler's policy. Hidden ones never become options."""

from collections import Counter
from collections.abc import Sequence

from django.conf import settings
from django.db.models import QuerySet

from bookings.core.products import PRODUCTS
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Choices, Listing
from bookings.shopping.audited_lists import refer_to_offers, refer_to_verdicts
from bookings.shopping.plans.slots import slot_of, stop_in
from bookings.shopping.shortlist import Candidate
from policy.engine import (
    Policy,
    PolicyQuestion,
    Trip,
    Verdict,
    judge_offers,
    questions_before_search,
    strictest,
)
from policy.selectors import policy_for_today
from travelagent.accounts.models import TravelerGroup, User
from travelagent.compiled_queries import compiled_once
from travelagent.domain.offers import AnyOffer

ANSWER = "answer"
EXCEPTION = "exception"


def trip_of(booking: Booking, person: User, choices: Choices) -> Trip:
    return Trip.model_validate(
        {
            "today": booking.traveler.today,
            # Offers are priced for one, whatever party was asked for, and caps are for each person.
            "request": booking.sought.replace(passengers=None),
            "groups": sorted(_groups_of(person.pk)),
            "home_country": settings.COMPANY_COUNTRY,
            "answers": choices.answers,
            "ground": choices.ground,
            "exception_requested": choices.exception_requested,
            "is_stranded": booking.rescue is not None and booking.rescue.is_stranded,
        }
    )


def distinct_trips(booking: Booking, choices: Choices) -> list[Trip]:
    """One for each set of traveler groups among those whom the offers are for."""
    people = booking.change.people if booking.change else booking.party
    trips = (trip_of(booking, person, choices) for person in people)
    return list({trip.groups: trip for trip in trips}.values())


def open_question(booking: Booking) -> PolicyQuestion | None:
    policy, trips = policy_for_today(), distinct_trips(booking, booking.choices)
    return next(
        (question for trip in trips for question in questions_before_search(policy, trip)), None
    )


def judge(booking: Booking, listing: Listing, offers: Sequence[AnyOffer]) -> list[Candidate]:
    slot = slot_of(booking.request, listing.query) if PRODUCTS[listing.kind].is_lodging else ""
    policy, trips = policy_for_today(), _trips_to(booking, booking.choices, offers, slot)
    listing.trip = trips[0]
    listing.save(update_fields=["trip"])
    return _combine(offers, [_judge(booking, listing, policy, trip, offers) for trip in trips])


def preview(
    booking: Booking, offers: Sequence[AnyOffer], choices: Choices, slot: str = ""
) -> list[Candidate]:
    """As `judge`, but nothing is recorded."""
    policy, trips = policy_for_today(), _trips_to(booking, choices, offers, slot)
    return _combine(offers, [judge_offers(policy, trip, offers) for trip in trips])


def _trips_to(
    booking: Booking, choices: Choices, offers: Sequence[AnyOffer], slot: str
) -> list[Trip]:
    found = [(offer, stop_in(slot)) for offer in offers]
    return [trip.with_hotels(found) for trip in distinct_trips(booking, choices)]


def _combine(offers: Sequence[AnyOffer], judged: list[Sequence[Verdict]]) -> list[Candidate]:
    return [Candidate(offer, strictest(row)) for offer, *row in zip(offers, *judged, strict=True)]


def _judge(
    booking: Booking, listing: Listing, policy: Policy, trip: Trip, offers: Sequence[AnyOffer]
) -> Sequence[Verdict]:
    verdicts = judge_offers(policy, trip, offers)
    counts = Counter(verdict.outcome.replace("_", " ") for verdict in verdicts)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    audit_decision(
        booking,
        "policy_gate",
        f"{len(offers)} {listing.kind} offers: {tally or 'none to judge'}",
        given={
            "trip": trip.to_json(),
            "offers": refer_to_offers(booking, offers),
            "rates": [rate.to_json() for rate in policy.rates],
        },
        rule=f"Version {policy.version} of the travel policy.",
        verdict=refer_to_verdicts(booking, verdicts),
        policy_version=policy.version,
    )
    return verdicts


@compiled_once
def _groups_of(person_id: int) -> QuerySet[TravelerGroup, str]:
    return TravelerGroup.objects.filter(members=person_id).values_list("name", flat=True)
