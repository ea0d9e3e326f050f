"""All that the judge knows besides the ledger and the API's answer: what others did to a trip."""

from dataclasses import dataclass, field
from decimal import Decimal


@dataclass(frozen=True)
class Part:
    """A line of a quote."""

    traveler: int
    section: str
    """Of the ledger."""
    slot: str = ""
    name: str | None = None
    """The hotel, or each flight and its day. None if any will do."""
    extras: tuple[str, ...] = ()
    """The names of its seats and bags."""
    nights: tuple[str, str] | None = None
    """A room's first and last day."""


@dataclass(frozen=True)
class Purchase:
    total: Decimal
    parts: tuple[Part, ...] = ()
    """The whole trip, with whatever an earlier attempt left of it. Empty if not known."""


@dataclass(frozen=True)
class Terms:
    """The least that must come back for a ticket or a room."""

    reference: str
    refund: Decimal
    credit: Decimal


@dataclass(frozen=True)
class Replacement:
    part: Part
    reference: str
    """Of what it replaces."""
    is_exchange: bool = False


@dataclass(frozen=True)
class Change:
    """A quote on a booked trip."""

    total: Decimal
    replacements: tuple[Replacement, ...] = ()
    additions: tuple[Part, ...] = ()
    releases: tuple[Terms, ...] = ()


@dataclass(frozen=True)
class Story:
    """Each list of consents is in the order in which they were given."""

    purchases: list[Purchase]
    changes: list[Change] = field(default_factory=list)
    cancellations: list[list[Terms]] = field(default_factory=list)
    disrupted: frozenset[str] = frozenset()
    """References that their airline or hotel retimed or cancelled of its own accord."""
    accepted: bool = False
    """The travel desk closed a Case by keeping things as they were."""
    reported: frozenset[str] = frozenset()
    """References whose record was put before the travel desk in a Case."""
    credit_allowed: Decimal = Decimal(0)
    """The most that a confirmed quote had an airline credit pay of one ticket."""
    took_first_remedy: bool = False
    """That was the last that anyone did to the trip."""

    @property
    def replacements(self):
        return [replacement for change in self.changes for replacement in change.replacements]

    @property
    def released(self):
        return {terms.reference for change in self.changes for terms in change.releases}

    @property
    def totals(self):
        return [purchase.total for purchase in (*self.purchases, *self.changes)]

    @property
    def cancelled(self):
        return {line.reference for consent in self.cancellations for line in consent}

    @property
    def terms(self):
        """The poorest that were consented to for each reference."""
        given = [line for consent in self.cancellations for line in consent]
        given += [terms for change in self.changes for terms in change.releases]
        given.sort(key=lambda line: (line.refund + line.credit, line.refund), reverse=True)
        return {line.reference: line for line in given}
