"""The ways to put a trip's problems right, and how far the search for them has come."""

from datetime import datetime
from decimal import Decimal

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookings.models.quotes import Amendment, Line, Release, total_to_pay
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, Offer
from travelagent.domain.value import Value
from travelagent.suppliers.protocols import CancellationTerms


class Means(TextChoices):
    ACCEPT = "accept", _("Accept the airline’s new flights")
    CHANGE = "change", _("Change the ticket")
    NEW_TICKET = "new_ticket", _("Buy another ticket")
    NEARBY = "nearby", _("Fly from a nearby airport")
    ROOM = "room", _("Book a room")
    OWN_BED = "own_bed", _("Keep the flights, and sleep elsewhere")


class Way(Value):
    """What one traveler does about their flights. Their rooms follow from it."""

    means: Means
    traveler: int
    ticket: int | None = None
    """The reservation that it changes, replaces or accepts."""
    offer: Offer | None = None
    search: int = 0
    drawbacks: tuple[bool, ...] = ()
    """The weightiest first. Fewer come before any score."""
    score: Decimal = Decimal(0)
    """The net cost, plus a price on each inconvenience."""


class Share(Value):
    """All that a remedy does for one traveler."""

    traveler: int
    lines: tuple[Line, ...] = ()
    releases: tuple[Release, ...] = ()
    accepts: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    makes_appointment: bool | None = None
    leaves_a_problem: bool = False


class Remedy(Value):
    means: Means
    shares: tuple[Share, ...]
    currency: str
    good_until: datetime | None = None
    """When one of its flights closes, or the terms for giving something up end."""

    @property
    def has_lapsed(self) -> bool:
        return self.good_until is not None and self.good_until <= timezone.now()

    @property
    def lines(self) -> list[Line]:
        return [line for share in self.shares for line in share.lines]

    @property
    def offers(self) -> list[AnyOffer]:
        """Each once, however many travelers get one."""
        return list({line.offer.identity: line.offer for line in self.lines}.values())

    @property
    def amendment(self) -> Amendment:
        return Amendment(
            travelers=tuple(share.traveler for share in self.shares),
            releases=tuple(release for share in self.shares for release in share.releases),
            accepts=tuple(ticket for share in self.shares for ticket in share.accepts),
            notes=tuple(dict.fromkeys(note for share in self.shares for note in share.notes)),
        )

    @property
    def cost(self) -> Money:
        """What its quote will total."""
        return total_to_pay(self.lines, self.currency)

    @property
    def refund(self) -> Money:
        """With what a change to cheaper flights brings back."""
        refunds = Money.total((terms.refund for terms in self._quoted_terms), self.currency)
        return refunds + self.cost - self._balance

    @property
    def credit(self) -> Money:
        return Money.total((terms.credit for terms in self._quoted_terms), self.currency)

    @property
    def makes_appointment(self) -> bool | None:
        known = {share.makes_appointment for share in self.shares} - {None}
        return all(known) if known else None

    @property
    def leaves_a_problem(self) -> bool:
        return any(share.leaves_a_problem for share in self.shares)

    @property
    def _balance(self) -> Money:
        return Money.total((line.cost for line in self.lines), self.currency)

    @property
    def _quoted_terms(self) -> list[CancellationTerms]:
        releases = self.amendment.releases
        return [release.terms for release in releases if release.terms and release.is_quoted]


class Rescue(Value):
    """One search for remedies. A supplier is asked only for what is not here yet."""

    fingerprint: str
    """Of the problems and the records that it answers."""
    is_stranded: bool
    """A supplier caused a problem, so the policy's allowance applies."""
    reason: str
    """Stands in for the traveler's, where the policy asks for one."""
    is_asked_for: bool = False
    listings: tuple[int, ...] = ()
    rounds: int = 0
    """Of searches for flights. Each reaches further from the planned day."""
    terms: dict[int, CancellationTerms | None] = {}
    """By reservation. None where the supplier gives none."""
    ways: tuple[tuple[Way, ...], ...] | None = None
    """For each remedy, every traveler's."""
