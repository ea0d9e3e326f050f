"""The seats and bags that a supplier has for sale with an offer."""

from django.db import models

from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.quotes import Quote
from bookings.models.shopping import RetriedRead, Search
from travelagent.domain.extras import ExtrasOnSale
from travelagent.domain.offers import AnyOffer, Offer


class ExtrasListing(RetriedRead):
    class Status(models.TextChoices):
        ASKING = "asking"
        EXPIRED = "expired", "The offer must be found again"
        FOUND_AGAIN = "found_again", "Asking about the offer that was found again"
        READY = "ready"
        GONE = "gone", "The supplier no longer has the offer"
        FAILED = "failed"

    class Purpose(models.TextChoices):
        WISHES = "wishes", "To add what the request wishes for"
        CHOOSING = "choosing", "For the traveler to choose from, on the page"

    PENDING = (Status.ASKING, Status.EXPIRED, Status.FOUND_AGAIN)

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="extras_listings")
    search = models.ForeignKey(Search, models.PROTECT, related_name="+")
    offer: ValueField[AnyOffer] = ValueField(Offer)
    status = models.CharField(max_length=11, choices=Status, default=Status.ASKING)
    on_sale: ValueField[ExtrasOnSale] = ValueField(ExtrasOnSale, default=ExtrasOnSale)
    read_at = models.DateTimeField(null=True)
    quote = models.ForeignKey(
        Quote, models.SET_NULL, null=True, related_name="+", help_text="The one that waits for it."
    )
    purpose = models.CharField(max_length=8, choices=Purpose, blank=True)

    class Meta:
        ordering = ["pk"]
        default_permissions = []

    def __str__(self) -> str:
        return f"Seats and bags for {self.offer.name}"

    @property
    def is_pending(self) -> bool:
        return self.status in self.PENDING
