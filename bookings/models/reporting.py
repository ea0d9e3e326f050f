"""Narrow rows for the dashboard to add up, since a database cannot read into a stored value.

A fact is derived from a booking's reservations, and only `bookings.reporting.facts` writes one.
Amounts are in minor units, which SQLite too adds exactly. Days are the company's, unless said.
"""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookings.core.states import Kind
from bookings.models.booking import Booking
from bookings.models.quotes import Quote
from bookings.models.saga import Reservation


class PurchaseFact(models.Model):
    """A ticket or a room that stands, or that cost something. A changed ticket is still one."""

    reservation = models.OneToOneField(
        Reservation,
        models.CASCADE,
        primary_key=True,
        related_name="+",
        help_text="The one that first bought it.",
    )
    booking = models.ForeignKey(Booking, models.CASCADE, related_name="purchase_facts")
    traveler = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    day = models.DateField(db_index=True)
    kind = models.CharField(max_length=8, choices=Kind)
    supplier = models.CharField(max_length=20)
    vendor = models.CharField(max_length=200, help_text="The airline, hotel chain or hotel.")
    stands = models.BooleanField()
    currency = models.CharField(max_length=3)
    cost = models.BigIntegerField(help_text="What was paid, less what came back as money.")
    lowest_fare = models.BigIntegerField(null=True, help_text="The lowest logical one.")
    missed = models.BigIntegerField(null=True, help_text="What was first paid above that.")
    emissions_kg = models.BigIntegerField(null=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"{self.kind} from {self.vendor}"


class AttemptFact(models.Model):
    """What came of a quote for a trip, once a supplier had been written to."""

    class Result(models.TextChoices):
        BOOKED = "booked", _("Booked")
        ROLLED_BACK = "rolled_back", _("Rolled back")
        PARTLY_UNDONE = "partly_undone", _("Not wholly undone")

    quote = models.OneToOneField(Quote, models.CASCADE, primary_key=True, related_name="+")
    booking = models.ForeignKey(Booking, models.CASCADE, related_name="attempt_facts")
    day = models.DateField(db_index=True)
    result = models.CharField(max_length=16, choices=Result)
    policy = models.CharField(max_length=16, help_text="The strictest outcome, changes included.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.get_result_display()


class PresenceFact(models.Model):
    """Where one booking puts one person on one day, by the calendar of that place."""

    class Basis(models.TextChoices):
        FLIGHT = "flight", _("Flying")
        ROOM = "room", _("At a hotel")
        BETWEEN = "between", _("Between flights")
        LANDED = "landed", _("No flight onward")
        STRANDED = "stranded", _("No flight out")

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="presence_facts")
    traveler = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    day = models.DateField(db_index=True)
    basis = models.CharField(max_length=8, choices=Basis)
    since = models.DateField(help_text="When they got there.")
    place = models.TextField()
    countries = models.TextField(default="", help_text="The code of each that they may be in.")
    detail = models.TextField(blank=True, help_text="The day's flights and hotel.")

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["traveler", "day"], name="presence_of_traveler")]

    def __str__(self) -> str:
        return f"{self.place} on {self.day}"


class ModelCall(models.Model):
    """One call to the language model. It is a record of its own, and is tied to nobody."""

    day = models.DateField(default=timezone.localdate, db_index=True)
    input_tokens = models.PositiveIntegerField(null=True, help_text="Empty if none were reported.")
    output_tokens = models.PositiveIntegerField(null=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Model call on {self.day}"
