"""Judges every offer of a search. Hidden ones never become options."""

from collections import Counter
from collections.abc import Sequence

from django.conf import settings

from bookings.flow.node import passed
from bookings.flow.shortlist import Candidate
from bookings.models import Booking, Choices, Listing
from policy.engine import PolicyQuestion, Trip, judge_offers, questions_before_search
from policy.selectors import policy_for_today
from travelagent.domain.offers import FlightOffer, HotelOffer

ANSWER = "answer"
EXCEPTION = "exception"


def trip_of(booking: Booking, choices: Choices) -> Trip:
    traveler = booking.traveler
    return Trip.model_validate(
        {
            "today": traveler.today,
            # Offers are priced for one, whatever party was asked for, and caps are for each person.
            "request": booking.request.replace(passengers=None),
            "groups": sorted(traveler.traveler_groups.values_list("name", flat=True)),
            "home_country": settings.COMPANY_COUNTRY,
            "answers": choices.answers,
            "ground": choices.ground,
            "exception_requested": choices.exception_requested,
        }
    )


def open_question(booking: Booking) -> PolicyQuestion | None:
    trip = trip_of(booking, booking.choices)
    questions = questions_before_search(policy_for_today(), trip)
    return next(iter(questions), None)


def judge(
    booking: Booking, listing: Listing, offers: Sequence[FlightOffer | HotelOffer]
) -> list[Candidate]:
    policy = policy_for_today()
    listing.trip = trip_of(booking, booking.choices)
    listing.save(update_fields=["trip"])
    verdicts = judge_offers(policy, listing.trip, offers)
    counts = Counter(each.outcome.replace("_", " ") for each in verdicts)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    passed(
        booking,
        "policy_gate",
        f"{len(offers)} {listing.kind} offers: {tally or 'none to judge'}",
        given={
            "trip": listing.trip.to_json(),
            "offers": [each.facts() for each in offers],
            "rates": [each.to_json() for each in policy.rates],
        },
        rule=f"Version {policy.version} of the travel policy.",
        verdict=[each.to_json() for each in verdicts],
        policy_version=policy.version,
    )
    return [Candidate(offer, verdict) for offer, verdict in zip(offers, verdicts, strict=True)]
