"""Requests to erase a person, and the holds that make them wait."""

from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone


class Erasure(models.Model):
    """A request to erase a person. It outlives their data, as proof that it was met."""

    person = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, related_name="erasure")
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    requested_at = models.DateTimeField(default=timezone.now)
    waiting_for = models.TextField(blank=True, help_text="As of the last attempt, a reason a line.")
    completed_at = models.DateTimeField(null=True, blank=True)
    compacted = models.BooleanField(
        default=False, help_text="SQLite's files have since been rewritten."
    )

    class Meta:
        ordering = ["-requested_at"]
        default_permissions = ["add", "delete", "view"]

    def __str__(self) -> str:
        return f"Erasure of person {self.person_id}"


class LegalHoldQuerySet(models.QuerySet["LegalHold"]):
    def in_force(self) -> Self:
        return self.filter(ends_on__gte=timezone.localdate())


class LegalHold(models.Model):
    """Keeps a person's data, and the bookings they travelled on or approved, from erasure."""

    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="legal_holds")
    reason = models.CharField(max_length=500)
    ends_on = models.DateField("last day", help_text="To lift the hold, delete it.")

    objects = LegalHoldQuerySet.as_manager()

    class Meta:
        ordering = ["-ends_on"]

    def __str__(self) -> str:
        return f"Legal hold {self.pk}"
