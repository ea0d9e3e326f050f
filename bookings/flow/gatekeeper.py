"""Judges a whole selection against the policy of the moment, and issues its quote."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import rfc8785
from django.conf import settings
from django.utils import timezone

from bookings.errors import ConflictError, InvalidInputError
from bookings.flow import policy_gate
from bookings.flow.eligibility import comparable
from bookings.flow.node import passed
from bookings.flow.terms import terms_of
from bookings.guard import note
from bookings.models import Booking, Choices, Line, Quote, Reservation
from policy.engine import ExchangeRate, Outcome, Trip, Verdict, judge_selection
from policy.selectors import policy_for_today
from travelagent.domain.money import Money
from travelagent.domain.offers import FlightOffer, HotelOffer


@dataclass(frozen=True)
class Assessment:
    lines: Sequence[Line]
    kept: Sequence[Reservation]
    choices: Choices
    trip: Trip
    selected: Sequence[FlightOffer | HotelOffer]
    comparables: Sequence[FlightOffer | HotelOffer]
    rates: Sequence[ExchangeRate]
    verdict: Verdict

    @property
    def explanation(self) -> str:
        return "; ".join(each.explanation.rstrip(".") for each in self.verdict.findings)

    def require_quotable(self) -> None:
        verdict = self.verdict
        if verdict.outcome is Outcome.HIDDEN:
            raise ConflictError("out_of_policy", f"Policy does not allow it: {self.explanation}.")
        if verdict.questions:
            asked = "; ".join(
                f"{each.text} ({each.key}: {' or '.join(each.answers)})"
                for each in verdict.questions
            )
            raise InvalidInputError("answer_required", f"Policy needs an answer: {asked}")
        if verdict.needs_reason and not self.choices.reason:
            raise InvalidInputError("reason_required", f"Give a reason: {self.explanation}.")

    def demands_more_than(self, earlier: Verdict) -> bool:
        """Whether the traveler or the approver would now be asked something new."""

        def demands(verdict: Verdict) -> set[tuple[str, Outcome]]:
            mild = (Outcome.ALLOWED, Outcome.WARNING)
            return {(f.rule, f.outcome) for f in verdict.findings if f.outcome not in mild}

        return bool(self.verdict.questions or demands(self.verdict) - demands(earlier))


def assess(
    booking: Booking, lines: Sequence[Line], kept: Sequence[Reservation], choices: Choices
) -> Assessment:
    trip = policy_gate.trip_of(booking, choices)
    selected = [*(each.offer for each in lines), *(each.offer for each in kept if each.offer)]
    comparables = [offer for line in lines for offer in comparable(booking, line.search)]
    policy = policy_for_today()
    verdict = judge_selection(policy, trip, selected, comparables)
    return Assessment(lines, kept, choices, trip, selected, comparables, policy.rates, verdict)


def note_verdict(booking: Booking, assessment: Assessment) -> None:
    verdict = assessment.verdict
    outcome = verdict.outcome.replace("_", " ")
    passed(
        booking,
        "gatekeeper",
        f"{assessment.explanation or 'No rule objects'}: {outcome}",
        given={
            "trip": assessment.trip.to_json(),
            "selected": [each.facts() for each in assessment.selected],
            "comparables": [each.facts() for each in assessment.comparables],
            "rates": [each.to_json() for each in assessment.rates],
        },
        rule=f"Version {verdict.version} of the travel policy.",
        verdict=verdict.to_json(),
        policy_version=verdict.version,
    )


def issue_quote(booking: Booking, assessment: Assessment) -> None:
    note_verdict(booking, assessment)
    offers = [each.offer for each in assessment.lines]
    total = Money.total((each.price for each in offers), settings.COMPANY_CURRENCY)
    kept = [each.offer for each in assessment.kept if each.offer]
    content: dict[str, Any] = {
        "booking": str(booking.pk),
        # Choosing the same options again makes a new quote, which old consent does not cover.
        "nonce": secrets.token_hex(8),
        "offers": [each.facts() for each in offers],
        "total": total.to_json(),
        "terms": terms_of(offers, kept, booking.request, timezone.now()),
        "verdict": assessment.verdict.to_json(),
        "choices": assessment.choices.to_json(),
    }
    booking.quote = Quote.objects.create(
        booking=booking,
        digest=hashlib.sha256(rfc8785.dumps(content)).hexdigest(),
        lines=tuple(assessment.lines),
        keeps=[each.pk for each in assessment.kept],
        total=total,
        terms=content["terms"],
        verdict=assessment.verdict,
        choices=assessment.choices,
    )
    note(booking, "quote.issued", f"Quoted {total}", digest=booking.quote.digest, **content)
