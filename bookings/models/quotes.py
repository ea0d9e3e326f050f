"""What was put to the traveler and the approver, and what they answered."""

from collections.abc import Iterable
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from bookings.models.booking import Booking, Choices
from bookings.models.fields import ValueField
from policy.engine import Outcome, Verdict
from travelagent.domain.extras import Extra
from travelagent.domain.money import Money
from travelagent.domain.names import TicketName
from travelagent.domain.offers import Offer
from travelagent.domain.value import Value
from travelagent.suppliers.protocols import CancellationTerms


class Line(Value):
    offer: Offer
    search: int
    """The search that the offer came from."""
    traveler: int
    slot: str
    """Which part of the trip it is: "flight", "hotel", or in a plan one such as "hotel 2"."""
    replaces: int | None = None
    """In a change, the id of the reservation that this line replaces."""

    @property
    def place(self) -> tuple[int, str]:
        return self.traveler, self.slot

    @property
    def cost(self) -> Money:
        """What buying it adds to the bill."""
        return self.offer.cost

    @property
    def to_pay(self) -> Money:
        """Its cost, less any airline credit."""
        return self.cost - self.offer.paid_by_credit if self.offer.credit else self.cost

    def with_extras(self, extras: Iterable[Extra]) -> Self:
        return self.replace(offer=self.offer.with_extras(extras))


def total_to_pay(lines: Iterable[Line], currency: str) -> Money:
    """What a change to cheaper flights brings back goes to the charge that paid for them."""
    return Money.total((line.to_pay for line in lines if line.to_pay.amount > 0), currency)


class Release(Value):
    """A ticket or a room that is given up, once all that is new for its traveler is secured."""

    reservation: int
    terms: CancellationTerms | None
    """The least that must come back. None if its supplier has cancelled it already."""
    is_quoted: bool = True
    """False if the supplier gave no terms, and these ask for a full refund."""


class Amendment(Value):
    """What a quote on a booked trip does, besides buying its lines."""

    travelers: tuple[int, ...]
    releases: tuple[Release, ...] = ()
    accepts: tuple[int, ...] = ()
    """The tickets that are kept at the times to which the airline has moved them."""
    notes: tuple[str, ...] = ()
    """Sentences for its terms."""


class Quote(models.Model):
    """Never changed: another price or other terms are another quote, with another digest."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="quotes")
    digest = models.CharField(max_length=64, unique=True)
    lines: ValueField[tuple[Line, ...]] = ValueField(tuple[Line, ...])
    keeps = models.JSONField(
        default=list, help_text="Reservations that an earlier attempt left, and this one completes."
    )
    amendment: ValueField[Amendment | None] = ValueField(
        Amendment, null=True, help_text="Set if the trip was booked already."
    )
    total: ValueField[Money] = ValueField(Money)
    terms = models.JSONField(help_text="Sentences, as shown.")
    verdict: ValueField[Verdict] = ValueField(Verdict)
    approval_for = models.JSONField(
        default=list, help_text="Ids of the travelers whose policy asks for approval."
    )
    choices: ValueField[Choices] = ValueField(Choices)
    policy_inputs = models.CharField(
        max_length=64, default="", help_text="A digest of all that its verdict rests on."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Quote for {self.total}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A quote cannot be changed. Issue another.")
        super().save(*args, **kwargs)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(line.offer.name for line in self.lines))

    @property
    def extras(self) -> list[Extra]:
        return [extra for line in self.lines for extra in line.offer.extras]

    @property
    def is_change(self) -> bool:
        return self.amendment is not None

    @property
    def named(self) -> set[int]:
        """Those whose name it shows: on a booked trip, only whoever gets a new ticket."""
        return {
            line.traveler
            for line in self.lines
            if not self.is_change or (line.offer.journeys and not line.offer.is_exchange)
        }

    @property
    def is_consented(self) -> bool:
        return hasattr(self, "consent")

    @property
    def needs_approval(self) -> bool:
        return self.verdict.outcome is Outcome.NEEDS_APPROVAL

    @property
    def is_approved(self) -> bool:
        return hasattr(self, "approval") and self.approval.is_granted


class Consent(models.Model):
    quote = models.OneToOneField(Quote, models.CASCADE, primary_key=True)
    given_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    given_at = models.DateTimeField(default=timezone.now)
    ticket_names: ValueField[dict[int, TicketName]] = ValueField(
        dict[int, TicketName], default=dict, help_text="As the quote showed them, by traveler."
    )

    def __str__(self) -> str:
        return f"Consent of {self.given_by}"
