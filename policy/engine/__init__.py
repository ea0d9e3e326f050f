"""Judges offers against a policy. Pure: the same inputs always give the same verdicts."""

from policy.engine.exchange import ExchangeRate
from policy.engine.headroom import headroom
from policy.engine.judge import judge_offers, judge_selection, questions_before_search
from policy.engine.policy import ApprovalTerms, Policy, Silence
from policy.engine.preview import PastSearch, Preview, preview
from policy.engine.scope import Reach, Scope, Trip
from policy.engine.verdicts import Finding, Outcome, PolicyQuestion, Verdict, strictest

__all__ = [
    "ApprovalTerms",
    "ExchangeRate",
    "Finding",
    "Outcome",
    "PastSearch",
    "Policy",
    "PolicyQuestion",
    "Preview",
    "Reach",
    "Scope",
    "Silence",
    "Trip",
    "Verdict",
    "headroom",
    "judge_offers",
    "judge_selection",
    "preview",
    "questions_before_search",
    "strictest",
]
