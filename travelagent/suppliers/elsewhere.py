"""Stands for whoever sold what the travel desk recorded. It can be neither read nor written to."""

from datetime import datetime

from travelagent.domain.offers import ELSEWHERE, AnyOffer
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.protocols import Capabilities, Doubt, Record, Write

_REFUSAL = Refused("booked_elsewhere", Recovery.PERSON, "Only the travel desk can reach it.")


class Elsewhere:
    name = ELSEWHERE
    capabilities = Capabilities()

    def check_access(self) -> Refused:
        return _REFUSAL

    def doubt(self, write: Write) -> Doubt:
        return Doubt.PERSON

    def send(self, write: Write) -> Refused:
        return _REFUSAL

    def look_up(self, write: Write) -> Refused:
        return _REFUSAL

    def retrieve(self, identifier: str) -> Refused:
        return _REFUSAL

    def quote_cancellation(self, record: Record, offer: AnyOffer) -> Refused:
        return _REFUSAL

    def list_records(self, since: datetime) -> Refused:
        return _REFUSAL
