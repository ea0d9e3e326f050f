"""A quote to buy and a quote to cancel, laid out for whoever is to consent."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bookings.models import Cancellation, Line, Quote, Reservation
from bookings.quotes import terms
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.domain.names import TicketName, UnticketableNameError
from travelagent.domain.offers import AnyOffer
from travelagent.suppliers.protocols import CancellationTerms


@dataclass(frozen=True)
class GroupedLine:
    offer: AnyOffer
    count: int
    only_for: list[User]
    """Empty if everyone gets one."""


def group_lines(quote: Quote, party: Sequence[User]) -> list[GroupedLine]:
    alike: dict[Hashable, list[Line]] = defaultdict(list)
    for line in quote.lines:
        extras = tuple(extra.identity for extra in line.offer.extras)
        alike[line.offer.identity, str(line.cost), extras].append(line)
    groups = []
    for lines in alike.values():
        people = [person for person in party if any(line.traveler == person.pk for line in lines)]
        only_for = people if len(people) < len(party) else []
        groups.append(GroupedLine(lines[0].offer, len(lines), only_for))
    return groups


@dataclass(frozen=True)
class Repricing:
    """How a quote differs from the one for the same flights and rooms that was last confirmed."""

    before: Money
    after: Money
    changes: list[str]

    @property
    def is_dearer(self) -> bool:
        return self.before < self.after

    @property
    def difference(self) -> Money:
        return max(self.before, self.after) - min(self.before, self.after)


def repricing_of(quote: Quote) -> Repricing | None:
    confirmed = Quote.objects.filter(booking=quote.booking_id, consent__isnull=False)
    earlier = confirmed.filter(pk__lt=quote.pk).last()
    quoted = {_identify(line): line for line in earlier.lines} if earlier else {}
    if earlier is None or any(_identify(line) not in quoted for line in quote.lines):
        return None
    pairs = [(quoted[_identify(line)], line) for line in quote.lines]
    moments = {"quoted_at": earlier.created_at, "now": quote.created_at}
    changes = [
        change.text
        for old, new in pairs
        for change in terms.changes(old.offer, new.offer, **moments)
    ]
    nothing = quote.total * 0
    before = max(Money.total((old.to_pay for old, _ in pairs), nothing.currency), nothing)
    return Repricing(before, quote.total, list(dict.fromkeys(changes))) if changes else None


def _identify(line: Line) -> Hashable:
    return line.place, line.replaces, line.offer.name, line.offer.first_day, line.offer.last_day


@dataclass(frozen=True)
class Passenger:
    person: User
    profile_url: str | None
    """If the viewer may edit it."""
    confirmed_name: TicketName | None = None

    @property
    def was_renamed(self) -> bool:
        return self.confirmed_name not in (None, self.ticket_name)

    @property
    def ticket_name(self) -> TicketName | None:
        try:
            return self.person.ticket_name
        except UnticketableNameError:
            return None


@dataclass(frozen=True)
class CancellationQuote:
    cancellation: Cancellation
    lines: list[tuple[Reservation, CancellationTerms]]
    now: datetime

    @property
    def voided(self) -> Money:
        refunds = (terms.refund for _, terms in self.lines if terms.void)
        return Money.total(refunds, self.cancellation.refund.currency)

    @property
    def refunded(self) -> Money:
        return self.cancellation.refund - self.voided

    @property
    def valid_until(self) -> datetime | None:
        return min(filter(None, (terms.valid_until for _, terms in self.lines)), default=None)

    @property
    def zone(self) -> ZoneInfo | None:
        """That of the hotel whose terms end first. None for the reader's own."""
        ending = (part.offer for part, terms in self.lines if terms.valid_until == self.valid_until)
        return next((offer.zone for offer in ending if offer), None)

    @property
    def has_lapsed(self) -> bool:
        return self.valid_until is not None and self.valid_until <= self.now
