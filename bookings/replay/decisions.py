"""For each kind of event that records a decision: how to read its inputs and decide again."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from audit.evidence.report import Json
from audit.redaction import REMOVED
from bookings.decisions import decide
from bookings.decisions.actions import Send, Turn, verdict_of
from bookings.decisions.snapshot import Snapshot
from bookings.quotes import terms
from bookings.replay.obstacles import NotReplayableError, Obstacle
from bookings.replay.references import References
from bookings.shopping import verify_gate
from policy import engine
from policy.engine import ExchangeRate, Trip
from travelagent.assistant import Context, Dialogue, Reader, phrases, reading
from travelagent.domain.offers import Offer
from travelagent.domain.value import Value


@dataclass(frozen=True)
class Decision:
    name: str
    recorded: Any
    again: Callable[[], Any]
    """Called apart from reading the inputs, so that a crash in it counts as a difference."""


class _Judged(Value):
    trip: Trip
    rates: tuple[ExchangeRate, ...]


class _Search(_Judged):
    offers: tuple[Offer, ...]


class _Selection(_Judged):
    selected: tuple[Offer, ...]
    comparables: tuple[Offer, ...]


class _Properties(Value):
    claimed: tuple[str, ...]
    known: tuple[str, ...]


class _Moment(Value):
    snapshot: Snapshot
    now: datetime


class _Turn(Value):
    dialogue: Dialogue
    context: Context
    planned: bool


def _policy_gate(payload: Json, references: References) -> Decision:
    offers = references.listed(payload["input"]["offers"])
    given = _Search.model_validate(payload["input"] | {"offers": offers})
    policy = references.policy(payload["policy_version"]).replace(rates=given.rates)
    return Decision(
        "policy gate",
        references.listed(payload["verdict"]),
        lambda: [
            offer.to_json() for offer in engine.judge_offers(policy, given.trip, given.offers)
        ],
    )


def _gatekeeper(payload: Json, references: References) -> Decision:
    inputs = payload["input"]
    markets = inputs["markets"] if "markets" in inputs else [inputs["comparables"]]
    comparables = [offer for market in markets for offer in references.listed(market)]
    given = _Selection.model_validate(inputs | {"comparables": comparables})
    policy = references.policy(payload["policy_version"]).replace(rates=given.rates)

    def again() -> Json:
        return engine.judge_selection(
            policy, given.trip, given.selected, given.comparables
        ).to_json()

    return Decision("gatekeeper", payload["verdict"], again)


def _verify_gate(payload: Json, references: References) -> Decision:
    given = _Properties(claimed=payload["input"]["claimed"], known=payload["input"]["register"])
    return Decision(
        "verify gate",
        payload["verdict"],
        lambda: {"rejected": verify_gate.rejected(given.claimed, given.known)},
    )


def _price_check(payload: Json, references: References) -> Decision:
    given = terms.Repricing.model_validate(payload["input"])
    return Decision(
        "price check",
        payload["verdict"],
        lambda: [change.text for _, change in terms.objections(given)],
    )


def _saga(payload: Json, references: References) -> Decision:
    given = _Moment.model_validate(payload["input"])

    def again() -> Json | str:
        action = decide.decide(given.snapshot, given.now)
        return verdict_of(action) if isinstance(action, Send | Turn) else repr(action)

    return Decision("saga", payload["verdict"], again)


def _parser(payload: Json, references: References) -> Decision | None:
    if "reader" not in payload:
        return None  # A button was pressed, so nothing was read.
    if payload["reader"]["name"] != Reader().name:
        raise NotReplayableError(Obstacle.MODEL)
    if (version := payload["reader"]["version"]) != Reader().version:
        raise NotReplayableError(
            f"read by version {int(version)} of the built-in parser, "
            f"and this is version {Reader().version}"
        )
    text = payload["input"]["text"]
    if REMOVED in text:
        raise NotReplayableError(Obstacle.REDACTED)
    if "reading" not in payload:
        return Decision("parser", payload["verdict"], lambda: phrases.recognize(text))
    turn = _Turn.model_validate(payload["circumstances"])
    return Decision(
        "parser",
        payload["reading"],
        lambda: reading.read(text, turn.dialogue, turn.context, None, planned=turn.planned).facts(),
    )


DECISIONS: dict[str, Callable[[Json, References], Decision | None]] = {
    "node.route": _parser,
    "node.verify_gate": _verify_gate,
    "node.policy_gate": _policy_gate,
    "node.gatekeeper": _gatekeeper,
    "node.price_check": _price_check,
    "write.intended": _saga,
    "saga.decided": _saga,
}
