"""What suppliers offered, and which of it a traveler was shown."""

import uuid

from django.db import models
from django.utils import timezone

from bookings import timing
from bookings.fields import ValueField
from bookings.models.booking import Booking
from bookings.states import Kind
from policy.engine import Trip, Verdict
from travelagent.domain.offers import FlightOffer, HotelOffer, Offer
from travelagent.suppliers.protocols import FlightQuery, HotelQuery


class RetriedRead(models.Model):
    """A row on whose behalf a supplier is read, a bounded number of times."""

    failures = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def count_failure(self, *, final: bool = False) -> None:
        self.failures = timing.READ_ATTEMPTS if final else self.failures + 1
        self.due_at = timezone.now() + timing.backoff(0 if final else self.failures + 1)
        self.save(update_fields=["failures", "due_at"])


class Search(models.Model):
    """One call to a supplier's search. While it is `shared`, it is also the cache."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    paid_by = models.ForeignKey(Booking, models.PROTECT, related_name="searches")
    kind = models.CharField(max_length=8, choices=Kind)
    supplier = models.CharField(max_length=20)
    query: ValueField[FlightQuery | HotelQuery] = ValueField(FlightQuery | HotelQuery)
    key = models.CharField(max_length=64, help_text="The digest of the supplier and the query.")
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    shared = models.BooleanField(default=True)
    billed = models.BooleanField(default=True, help_text="It may have reached the supplier.")
    fee = models.DecimalField(max_digits=9, decimal_places=3)
    offers: ValueField[tuple[FlightOffer | HotelOffer, ...]] = ValueField(
        tuple[Offer, ...], default=tuple
    )
    register = models.JSONField(
        null=True, help_text="The name of each property that the reservation system knows, by id."
    )
    spent_by = models.ForeignKey(
        "Reservation",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Where one order uses up a search: the reservation that did.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(help_text="When to stop waiting for it, or reusing it.")

    class Meta:
        verbose_name_plural = "searches"
        constraints = [
            # Identical searches at the same moment race for this row, and the losers wait on it.
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(shared=True), name="one_shared_search_per_query"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} search at {self.supplier}"


class Listing(RetriedRead):
    """One booking's use of one search, from asking for it to showing its options."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="listings")
    kind = models.CharField(max_length=8, choices=Kind)
    query: ValueField[FlightQuery | HotelQuery] = ValueField(FlightQuery | HotelQuery)
    search = models.ForeignKey(Search, models.PROTECT, null=True, related_name="listings")
    trip: ValueField[Trip | None] = ValueField(Trip, null=True)
    current = models.BooleanField(default=True)

    class Meta:
        ordering = ["kind", "pk"]

    def __str__(self) -> str:
        return f"{self.kind} options"

    @property
    def found(self) -> tuple[FlightOffer | HotelOffer, ...]:
        return self.search.offers if self.search else ()


class Option(models.Model):
    """An offer that passed the gates and was shown. Nothing else can be selected."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="options")
    position = models.PositiveSmallIntegerField()
    offer: ValueField[FlightOffer | HotelOffer] = ValueField(Offer)
    verdict: ValueField[Verdict] = ValueField(Verdict)
    picked = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.offer.name
