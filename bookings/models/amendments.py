"""What was asked of a trip once it was booked. A booking points to the one that is open."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from pydantic import ConfigDict, Field

from bookings.core.states import CancellationStatus, ChangeStatus, DesiredState
from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.quotes import Quote
from bookings.models.remedies import Rescue
from bookings.models.saga import Reservation
from bookings.models.shopping import Listing, RetriedRead
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.domain.trips import TripRequest
from travelagent.domain.value import Value
from travelagent.suppliers.protocols import CancellationTerms


class CancellationLine(Value):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    reservation: int
    name: str
    terms: CancellationTerms
    desired_state: DesiredState = Field(alias="fate")  # Its name in stored quotes.
    """Its desired state before the cancellation, which is restored if that is called off."""


class Cancellation(RetriedRead):
    """A quote of what comes back and what is lost. Once it has its digest, its lines are fixed."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="cancellations")
    status = models.CharField(
        max_length=20, choices=CancellationStatus, default=CancellationStatus.ASKING_SUPPLIERS
    )
    parts = models.JSONField(help_text="Ids of the reservations to cancel.")
    lines: ValueField[tuple[CancellationLine, ...]] = ValueField(
        tuple[CancellationLine, ...], default=tuple
    )
    refused = models.JSONField(default=list, help_text="Parts that a supplier will not quote.")
    unanswered = models.JSONField(default=list, help_text="Parts whose supplier did not answer.")
    remarks = models.JSONField(default=list, help_text="Sentences, as shown.")
    digest = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    agreed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    agreed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Cancellation {self.pk}"

    @property
    def refund(self) -> Money:
        return self._total([line.terms.refund for line in self.lines])

    @property
    def penalty(self) -> Money:
        return self._total([line.terms.penalty for line in self.lines])

    @property
    def credit(self) -> Money:
        return self._total([line.terms.credit for line in self.lines])

    @staticmethod
    def _total(amounts: list[Money]) -> Money:
        return Money.total(amounts, amounts[0].currency)


class Change(RetriedRead):
    """Shopping on a booked trip: to replace a part, to add one, or to remedy its problems."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="changes")
    part = models.ForeignKey(
        Reservation, models.PROTECT, null=True, related_name="+", help_text="What it is about."
    )
    slot = models.CharField(max_length=20, blank=True, help_text="Of what is added, if anything.")
    travelers = models.JSONField(default=list, help_text="Ids of those whom it is for.")
    rescue: ValueField[Rescue | None] = ValueField(Rescue, null=True)
    needed_by = models.DateTimeField(null=True, help_text="Of a rescue: the earliest goes first.")
    request: ValueField[TripRequest] = ValueField(
        TripRequest, help_text="The trip as it would be, which is what the policy judges."
    )
    listing = models.OneToOneField(
        Listing, models.CASCADE, null=True, related_name="+", help_text="It holds the options."
    )
    release: ValueField[CancellationTerms | None] = ValueField(
        CancellationTerms, null=True, help_text="On which the old part would be cancelled."
    )
    status = models.CharField(max_length=20, choices=ChangeStatus, default=ChangeStatus.SEARCHING)
    quote_before = models.ForeignKey(
        Quote, models.PROTECT, related_name="+", help_text="The booking's again, afterwards."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Change {self.pk}"

    def move_to(self, status: ChangeStatus) -> None:
        self.status = status
        self.save(update_fields=["status"])

    def advance_rescue(self, **progress: Any) -> None:
        assert self.rescue is not None
        self.rescue = self.rescue.replace(**progress)
        self.save(update_fields=["rescue"])

    @property
    def replaced(self) -> Reservation | None:
        """None for more nights, which leave the room that they extend as it is."""
        return None if self.slot else self.part

    @property
    def people(self) -> list[User]:
        return [person for person in self.booking.party if person.pk in self.travelers]
