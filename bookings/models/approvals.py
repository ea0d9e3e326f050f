"""A manager's decision on a quote, and who stands in while a manager is away."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from bookings.models.fields import ValueField
from bookings.models.quotes import Quote
from policy.engine import ApprovalTerms
from travelagent.domain.money import Money
from travelagent.domain.value import Value


class Alternative(Value):
    """What the traveler could have booked without anyone's approval."""

    names: tuple[str, ...]
    total: Money
    saving: Money


class Approval(models.Model):
    class Decision(models.TextChoices):
        APPROVE = "approve", "Approved"
        REJECT = "reject", "Rejected"

    quote = models.OneToOneField(Quote, models.CASCADE, primary_key=True)
    approver = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="approvals")
    traveler = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        related_name="+",
        help_text="Whose approver is asked now. A party's approvers are asked in turn.",
    )
    cleared = models.JSONField(default=list, help_text="Ids of the travelers approved so far.")
    passed_over = models.JSONField(default=list, help_text="Ids of those who let a deadline pass.")
    alternative: ValueField[Alternative | None] = ValueField(Alternative, null=True)
    terms: ValueField[ApprovalTerms] = ValueField(ApprovalTerms)
    requested_at = models.DateTimeField(default=timezone.now)
    remind_at = models.DateTimeField()
    deadline = models.DateTimeField()

    decision = models.CharField(max_length=8, choices=Decision, blank=True)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="Empty when silence decided.",
    )
    decided_at = models.DateTimeField(null=True, db_index=True)
    comment = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Approval by {self.approver}"

    @property
    def is_granted(self) -> bool:
        return self.decision == self.Decision.APPROVE


class Absence(models.Model):
    approver = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="absences")
    cover = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="+",
        help_text="Decides in their place, on any trip but their own.",
    )
    first_day = models.DateField()
    last_day = models.DateField()

    class Meta:
        ordering = ["first_day"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(first_day__lte=models.F("last_day")),
                name="absence_ends_after_it_starts",
                violation_error_message="The last day cannot be before the first.",
            ),
            models.CheckConstraint(
                condition=~models.Q(cover=models.F("approver")),
                name="nobody_covers_for_themselves",
                violation_error_message="Someone else must cover.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.cover} covers for {self.approver}"
