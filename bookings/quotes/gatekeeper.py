"""Judges a whole selection against the policy of the moment, and issues its quote."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import rfc8785
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext
from pydantic_core import to_json

from bookings.core import appointments
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.engine.unit_of_work import audit, audit_decision
from bookings.models import Booking, Choices, Line, Quote, Reservation
from bookings.models.quotes import Amendment, total_to_pay
from bookings.quotes import airline_credits, amending, extras, omitted_documents
from bookings.quotes.terms import terms_of
from bookings.shopping import policy_gate
from bookings.shopping.audited_lists import refer_to_offers
from bookings.shopping.eligibility import comparable
from bookings.shopping.plans.slots import stop_in
from policy.engine import ExchangeRate, Outcome, Policy, Trip, Verdict, judge_selection, strictest
from policy.selectors import policy_for_today
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer


@dataclass(frozen=True)
class Judgement:
    """The verdict on one person's whole trip, by the rules that apply to them."""

    traveler: User
    trip: Trip
    selected: Sequence[AnyOffer]
    searches: Sequence[int]
    """The ids of those whose offers it was compared with, one for each of the person's lines."""
    verdict: Verdict


@dataclass(frozen=True)
class Assessment:
    lines: Sequence[Line]
    kept: Sequence[Reservation]
    choices: Choices
    rates: Sequence[ExchangeRate]
    markets: Mapping[int, Sequence[AnyOffer]]
    """The comparable offers, by the id of a line's search."""
    judgements: Sequence[Judgement]
    fingerprint: str
    """A hash of the policy's inputs."""
    policy_version: int

    @property
    def verdict(self) -> Verdict:
        verdicts = [judgement.verdict for judgement in self.judgements]
        return strictest(
            verdicts or [Verdict(outcome=Outcome.ALLOWED, version=self.policy_version)]
        )

    @property
    def approval_for(self) -> list[int]:
        outcomes = {judged.traveler.pk: judged.verdict.outcome for judged in self.judgements}
        return [pk for pk, outcome in outcomes.items() if outcome is Outcome.NEEDS_APPROVAL]

    @property
    def explanation(self) -> str:
        return _explain(self.verdict)

    def require_quotable(self) -> None:
        verdict = self.verdict
        if verdict.outcome is Outcome.HIDDEN:
            raise ConflictError(
                "out_of_policy",
                gettext("Policy does not allow it: %(explanation)s.")
                % {"explanation": self.explanation},
            )
        if verdict.questions:
            asked = "; ".join(
                f"{question.text} ({question.key}: {' or '.join(question.answers)})"
                for question in verdict.questions
            )
            raise InvalidInputError(
                "answer_required", gettext("Policy needs an answer: %(asked)s") % {"asked": asked}
            )
        if verdict.needs_reason and not self.choices.reason:
            raise InvalidInputError(
                "reason_required",
                gettext("Give a reason: %(explanation)s.") % {"explanation": self.explanation},
            )

    def demands_more_than(self, earlier: Quote) -> bool:
        """Whether the traveler or the approver would now be asked something new."""

        def demands(verdict: Verdict) -> set[tuple[str, Outcome]]:
            mild = (Outcome.ALLOWED, Outcome.WARNING)
            grave = (finding for finding in verdict.findings if finding.outcome not in mild)
            return {(finding.rule, finding.outcome) for finding in grave}

        more_approvers = set(self.approval_for) - set(earlier.approval_for)
        more_rules = demands(self.verdict) - demands(earlier.verdict)
        return bool(self.verdict.questions or more_rules or more_approvers)


def assess(
    booking: Booking, lines: Sequence[Line], kept: Sequence[Reservation], choices: Choices
) -> Assessment:
    policy = policy_for_today()
    market = {search: comparable(booking, search) for search in {line.search for line in lines}}
    beside = [*kept, *amending.parts_beside(booking, lines)]
    judgements = []
    for person in booking.party:
        theirs = [line for line in lines if line.traveler == person.pk]
        own_parts = (part for part in beside if part.traveler_id == person.pk)
        held = [(part.offer, part.slot) for part in own_parts if part.offer]
        if theirs:
            chosen = [*((line.offer, line.slot) for line in theirs), *held]
            rivals = [(offer, line.slot) for line in theirs for offer in market[line.search]]
            stops = ((offer, stop_in(slot)) for offer, slot in (*rivals, *chosen))
            trip = policy_gate.trip_of(booking, person, choices).with_hotels(stops)
            if booking.rescue and booking.rescue.is_stranded:
                costs = (line.cost for line in theirs)
                trip = trip.replace(cost_of_way_on=Money.total(costs, theirs[0].cost.currency))
            selected, comparables = [offer for offer, _ in chosen], [offer for offer, _ in rivals]
            verdict = judge_selection(policy, trip, selected, comparables)
            searches = [line.search for line in theirs]
            judgements.append(Judgement(person, trip, selected, searches, verdict))
    fingerprint = _fingerprint(booking, policy, lines, kept, choices)
    return Assessment(
        lines, kept, choices, policy.rates, market, judgements, fingerprint, policy.version
    )


def now_demands_more(
    booking: Booking, quote: Quote, lines: Sequence[Line], kept: Sequence[Reservation]
) -> bool:
    """Judge a quote again, just before it is bought. The same inputs need no second judgement."""
    policy = policy_for_today()
    unchanged = _fingerprint(booking, policy, lines, kept, quote.choices) == quote.policy_inputs
    if unchanged and not booking.change:
        summary = "Nothing that the policy reads has changed, so the quote's verdict stands"
        audit(booking, "policy.rechecked", summary, policy_version=policy.version)
        return False
    assessment = assess(booking, lines, kept, quote.choices)
    note_verdict(booking, assessment)
    return assessment.demands_more_than(quote)


def _fingerprint(
    booking: Booking,
    policy: Policy,
    lines: Sequence[Line],
    kept: Sequence[Reservation],
    choices: Choices,
) -> str:
    """Hash the policy's inputs. A line's search id stands for the offers it is compared with."""
    offers = [*(line.offer for line in lines), *(part.offer for part in kept if part.offer)]
    inputs = [
        (policy.version, policy.rates, booking.dropped_offers),
        [policy_gate.trip_of(booking, person, choices) for person in booking.party],
        [(line.place, line.search) for line in lines],
        [offer.replace(id="", expires_at=None, payload={}) for offer in offers],
    ]
    return hashlib.sha256(to_json(inputs)).hexdigest()


def note_verdict(booking: Booking, assessment: Assessment) -> None:
    markets = assessment.markets
    lists = {search: refer_to_offers(booking, markets[search]) for search in sorted(markets)}
    for judgement in assessment.judgements:
        verdict = judgement.verdict
        audit_decision(
            booking,
            "gatekeeper",
            f"{_explain(verdict) or 'No rule objects'}: {verdict.outcome.label}",
            given={
                "trip": judgement.trip.to_json(),
                "selected": [offer.facts() for offer in judgement.selected],
                "markets": [lists[search] for search in judgement.searches],
                "rates": [rate.to_json() for rate in assessment.rates],
            },
            rule=f"Version {verdict.version} of the travel policy.",
            verdict=verdict.to_json(),
            policy_version=verdict.version,
            traveler=judgement.traveler.pk,
        )


def issue_quote(
    booking: Booking, assessment: Assessment, amendment: Amendment | None = None
) -> None:
    note_verdict(booking, assessment)
    lines = assessment.lines
    total = total_to_pay(lines, settings.COMPANY_CURRENCY)
    content: dict[str, Any] = {
        "booking": str(booking.pk),
        # Choosing the same options again makes a new quote, which old consent does not cover.
        "nonce": secrets.token_hex(8),
        "offers": [line.offer.facts() for line in lines],
        "travelers": [line.traveler for line in lines],
        "total": total.to_json(),
        "terms": [
            *_terms(booking, assessment, amendment),
            *extras.terms(booking, lines),
            *airline_credits.terms(booking, lines),
            *omitted_documents.warnings(booking, lines),
        ],
        "verdict": assessment.verdict.to_json(),
        "choices": assessment.choices.to_json(),
    }
    content |= {"amendment": amendment.to_json()} if amendment else {}
    booking.quote = Quote.objects.create(
        booking=booking,
        digest=digest_of(content),
        lines=tuple(lines),
        keeps=[part.pk for part in assessment.kept],
        amendment=amendment,
        total=total,
        terms=content["terms"],
        verdict=assessment.verdict,
        approval_for=assessment.approval_for,
        choices=assessment.choices,
        policy_inputs=assessment.fingerprint,
    )
    audit(booking, "quote.issued", f"Quoted {total}", digest=booking.quote.digest, **content)


def digest_of(content: dict[str, Any]) -> str:
    return hashlib.sha256(rfc8785.dumps(content)).hexdigest()


def _terms(booking: Booking, assessment: Assessment, amendment: Amendment | None) -> list[str]:
    offers = [line.offer for line in assessment.lines]
    missed = appointments.warnings(booking.request, offers)
    if amendment:
        whole = assessment.judgements[0].selected if assessment.judgements else ()
        return [*amending.terms_of(booking, assessment.lines, amendment, whole), *missed]
    kept = [part.offer for part in assessment.kept if part.offer]
    people = len(booking.party)
    return [*missed, *terms_of(offers, kept, booking.request, timezone.now(), people=people)]


def _explain(verdict: Verdict) -> str:
    return "; ".join(finding.explanation.rstrip(".") for finding in verdict.findings)
