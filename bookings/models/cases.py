"""Work for a person."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookings.core.states import CaseKind
from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.saga import Reservation
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.suppliers.protocols import Record

FLIGHT_CANCELLED = "Flight cancelled:"
"""How the summary of a Case about one opens. It lasts, while the supplier's record moves on."""


class Wish(models.TextChoices):
    """What a traveler asks the travel desk to do with a ticket or a room."""

    CANCEL = "cancel", _("Cancel")
    CHANGE = "change", _("Change")


class Case(models.Model):
    kind = models.CharField(max_length=10, choices=CaseKind)
    booking = models.ForeignKey(Booking, models.PROTECT, null=True, related_name="cases")
    reservation = models.ForeignKey(Reservation, models.PROTECT, null=True, related_name="cases")
    supplier = models.CharField(max_length=20, blank=True)
    record: ValueField[Record | None] = ValueField(Record, null=True)
    record_id = models.CharField(max_length=255, blank=True, db_index=True)
    wish = models.CharField(max_length=6, choices=Wish, blank=True, help_text="Of a request.")
    refund: ValueField[Money | None] = ValueField(
        Money, null=True, help_text="What came back, as the desk saw it at a terminal."
    )
    summary = models.TextField()
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="cases"
    )
    is_taken_up = models.BooleanField(
        default=False, help_text="Its assignee has taken it up or acted on it."
    )
    opened_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    resolution = models.TextField(blank=True)

    class Meta:
        ordering = ["deadline"]
        indexes = [
            models.Index(fields=["deadline"], condition=models.Q(closed_at=None), name="case_open")
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["reservation", "kind"],
                condition=models.Q(closed_at=None),
                name="one_open_case_per_trouble",
            )
        ]

    def __str__(self) -> str:
        return f"Case {self.pk}: {self.title}"

    @property
    def title(self) -> str:
        if self.kind == CaseKind.MISMATCH and self.summary.startswith(FLIGHT_CANCELLED):
            return str(_("Flight cancelled"))
        return self.get_kind_display()

    @property
    def travelers(self) -> list[User]:
        """The owner of its ticket or room. A Case about the card or the trip is everyone's."""
        if self.reservation and self.reservation.traveler:
            return [self.reservation.traveler]
        return self.booking.party if self.booking else []


class Reconciliation(models.Model):
    """When a supplier's records were last compared with ours."""

    supplier = models.CharField(max_length=20, primary_key=True)
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.supplier
