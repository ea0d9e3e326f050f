"""Work for a person."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from bookings.fields import ValueField
from bookings.models.booking import Booking
from bookings.models.saga import Reservation
from bookings.states import CaseKind
from travelagent.suppliers.protocols import Record


class Case(models.Model):
    kind = models.CharField(max_length=10, choices=CaseKind)
    booking = models.ForeignKey(Booking, models.PROTECT, null=True, related_name="cases")
    reservation = models.ForeignKey(Reservation, models.PROTECT, null=True, related_name="cases")
    supplier = models.CharField(max_length=20, blank=True)
    record: ValueField[Record | None] = ValueField(Record, null=True)
    record_id = models.CharField(max_length=255, blank=True, db_index=True)
    summary = models.TextField()
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="cases"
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
        return f"Case {self.pk}: {self.get_kind_display()}"


class Reconciliation(models.Model):
    """When a supplier's records were last compared with ours."""

    supplier = models.CharField(max_length=20, primary_key=True)
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.supplier
