"""What an export's decisions refer to: versions of the policy, and lists recorded once."""

from functools import cached_property
from typing import Any

from audit.evidence.report import Json
from bookings.replay.obstacles import NotReplayableError, Obstacle
from bookings.shopping.audited_lists import EVENTS
from policy.engine import Policy
from travelagent import columns


class References:
    def __init__(self, export: Json, policies: dict[str, Policy]) -> None:
        """`policies` keeps those already read, by their event's hash, from export to export."""
        self._export, self._policies = export, policies

    def policy(self, version: int) -> Policy:
        if version == 0:
            return Policy()  # Nothing had been published.
        for event in (policy["event"] for policy in self._export["policies"]):
            if event["payload"].get("version") == version:
                if event["hash"] not in self._policies:
                    self._policies[event["hash"]] = Policy.model_validate(event["payload"])
                return self._policies[event["hash"]]
        raise NotReplayableError(Obstacle.NO_POLICY)

    def listed(self, reference: Json | list[Any]) -> list[Any]:
        """Version 0.1.0 wrote each list out in every decision."""
        if isinstance(reference, list):
            return reference
        if reference["digest"] not in self._tables:
            raise NotReplayableError(Obstacle.ERASED)
        return columns.unpack(self._tables[reference["digest"]])

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return {
            event["payload"]["digest"]: event["payload"][field]
            for event in self._export["events"]
            for field, event_type in EVENTS.items()
            if event["type"] == event_type and event["payload"]
        }
