"""Suppliers may deliver an event more than once. Storing its id lets repeats be ignored."""

from django.db import models
from django.utils import timezone


class WebhookEvent(models.Model):
    supplier = models.CharField(max_length=20)
    event_id = models.CharField(max_length=64)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["supplier", "event_id"], name="each_event_once")
        ]

    def __str__(self) -> str:
        return f"{self.supplier} event {self.event_id}"
