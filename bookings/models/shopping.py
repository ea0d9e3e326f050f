"""What suppliers offered, and which of it a traveler was shown."""

import uuid
from copy import copy

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from bookings.core import timing
from bookings.core.states import Kind
from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.remedies import Remedy
from bookings.models.stored_offers import OffersField, StoredOffers
from policy.engine import Trip, Verdict
from travelagent.domain.memberships import NO_ACCOUNTS
from travelagent.domain.offers import AnyOffer, Offer
from travelagent.domain.trips import TimeWindow
from travelagent.domain.value import Value
from travelagent.suppliers.protocols import Query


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
    query: ValueField[Query] = ValueField(Query)
    key = models.CharField(max_length=64, help_text="The digest of the supplier and the query.")
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    shared = models.BooleanField(default=True)
    billed = models.BooleanField(default=True, help_text="It may have reached the supplier.")
    fee = models.DecimalField(max_digits=9, decimal_places=3)
    offers = OffersField()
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
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    expires_at = models.DateTimeField(help_text="When to stop waiting for it, or reusing it.")

    accounts = NO_ACCOUNTS
    """What goes to the supplier with the query. It is never stored."""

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

    @property
    def is_cut_short(self) -> bool:
        return isinstance(self.offers, StoredOffers) and self.offers.is_cut_short


class Refined(Value):
    """What "cheaper", "earlier" and "later" have done to a listing, until "go back" undoes it."""

    by_price: bool = False
    windows_before: tuple[TimeWindow, TimeWindow] | None = None
    """The request's limits of time, out and home, before the first was moved."""


class Listing(models.Model):
    """One booking's use of one query, from asking the suppliers to showing its options."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="listings")
    kind = models.CharField(max_length=8, choices=Kind)
    query: ValueField[Query] = ValueField(Query)
    trip: ValueField[Trip | None] = ValueField(Trip, null=True)
    refined: ValueField[Refined | None] = ValueField(Refined, null=True)
    current = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["kind", "pk"]

    def __str__(self) -> str:
        return f"{self.kind} options"

    @cached_property
    def asked(self) -> list["Inquiry"]:
        return list(self.inquiries.select_related("search"))

    @property
    def searches(self) -> list[Search]:
        return [asked.search for asked in self.asked if asked.search and asked.is_answered]

    @property
    def found(self) -> list[AnyOffer]:
        return [offer for inquiry in self.asked for offer in inquiry.offers]

    @property
    def has_failed(self) -> bool:
        """Nothing was found and a supplier failed, so "nothing is available" may not be true."""
        over = all(inquiry.given_up or inquiry.is_answered for inquiry in self.asked)
        return over and not self.found and any(inquiry.given_up for inquiry in self.asked)

    def search_at(self, supplier: str) -> int:
        return next(search.pk for search in self.searches if search.supplier == supplier)

    def searches_with(self, search: Search) -> list[Search]:
        """The listing's searches, with `search` replacing the one from the same supplier."""
        others = self.inquiries.exclude(supplier=search.supplier).select_related("search")
        return [search, *(other.search for other in others if other.search and other.is_answered)]

    def renew(self, search: Search | None = None) -> "Listing":
        """Replace this listing with a copy without options, using `search` for its supplier."""
        self.current = False
        self.save(update_fields=["current"])
        listing = self.booking.listings.create(
            kind=self.kind, query=self.query, trip=self.trip, refined=self.refined
        )
        listing.asked = [copy(inquiry) for inquiry in self.asked]
        for inquiry in listing.asked:
            inquiry.pk, inquiry.listing = None, listing
            if search and search.supplier == inquiry.supplier:
                inquiry.search = search
        Inquiry.objects.bulk_create(listing.asked)
        return listing


class Inquiry(RetriedRead):
    """One supplier's part in a listing."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="inquiries")
    supplier = models.CharField(max_length=20)
    search = models.ForeignKey(Search, models.PROTECT, null=True, related_name="inquiries")

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "inquiries"
        constraints = [
            models.UniqueConstraint(fields=["listing", "supplier"], name="one_inquiry_per_supplier")
        ]

    def __str__(self) -> str:
        return f"inquiry at {self.supplier}"

    @property
    def given_up(self) -> bool:
        return self.failures >= timing.READ_ATTEMPTS

    @property
    def is_answered(self) -> bool:
        done = self.search is not None and self.search.status == Search.Status.DONE
        return done and not self.given_up

    @property
    def offers(self) -> tuple[AnyOffer, ...]:
        return self.search.offers if self.search and self.is_answered else ()


class Option(models.Model):
    """An offer that passed the gates. Only the best few and what was chosen are saved."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="options")
    position = models.PositiveSmallIntegerField()
    offer: ValueField[AnyOffer] = ValueField(Offer)
    verdict: ValueField[Verdict] = ValueField(Verdict)
    picked = models.BooleanField(default=False)
    remedy: ValueField[Remedy | None] = ValueField(
        Remedy, null=True, help_text="On a trip with problems, all that choosing it does."
    )

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.offer.name

    @property
    def search_id(self) -> int:
        sold_by = self.listing.inquiries.filter(supplier=self.offer.supplier)
        return sold_by.values_list("search", flat=True).get()
