"""The draft (rules, fare families and settings), the published versions, and exchange rates."""

import uuid
from decimal import Decimal
from typing import Any, NoReturn, Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import TypeAdapter

from policy import engine
from policy.currencies import validate_currency
from policy.engine import fares, wording
from policy.engine.rules import AnyRule
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin

_RULE: TypeAdapter[AnyRule] = TypeAdapter(AnyRule)
_HOURS = [MinValueValidator(1), MaxValueValidator(24 * 30)]


class Rule(models.Model):
    """A rule of the draft. `definition` holds one of the engine's rule types as JSON."""

    definition = models.JSONField(editable=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.value.sentence if self.definition else _("New rule")

    @classmethod
    def holding(cls, rule: AnyRule) -> Self:
        row = cls(pk=rule.id or None)
        row.value = rule
        return row

    @classmethod
    def cap_tables(cls, name: str) -> "models.QuerySet[Rule]":
        return cls.objects.filter(definition__kind="cap_table", definition__name=name)

    @property
    def value(self) -> AnyRule:
        return _RULE.validate_python({**self.definition, "id": self.pk or 0})

    @value.setter
    def value(self, rule: AnyRule) -> None:
        self.definition = rule.model_dump(mode="json", exclude={"id"})


class FareFamily(models.Model):
    """Classifies a fare brand whose name does not show its cabin and type, or misleads."""

    name = models.CharField(
        max_length=80,
        unique=True,
        help_text=gettext_lazy("As the airline writes it, such as “Optima”."),
    )
    cabin = models.CharField(
        max_length=20,
        choices=[(cabin.value, cabin.label.capitalize()) for cabin in Cabin],
        default=Cabin.ECONOMY.value,
    )
    type = models.CharField(
        max_length=20,
        choices=[(fare_type.value, fare_type.capitalize()) for fare_type in fares.FareType],
        default=fares.FareType.STANDARD.value,
    )

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "fare families"

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        others = FareFamily.objects.exclude(pk=self.pk).values_list("name", flat=True)
        if fares.fare_key(self.name) in map(fares.fare_key, others):
            raise ValidationError({"name": _("This name is already classed.")})

    @property
    def value(self) -> fares.FareFamily:
        return fares.FareFamily.model_validate(self, from_attributes=True)


class Settings(models.Model):
    """The draft's one row of settings. Publishing locks it, so that publishers take turns."""

    LONGEST_RATE = 400

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    deadline_hours = models.PositiveSmallIntegerField(
        "hours to answer", default=engine.ApprovalTerms().deadline_hours, validators=_HOURS
    )
    reminder_hours = models.PositiveSmallIntegerField(
        "hours until a reminder", default=engine.ApprovalTerms().reminder_hours, validators=_HOURS
    )
    silence = models.CharField(
        "without an answer",
        max_length=10,
        choices=[
            (
                engine.Silence.ESCALATE.value,
                gettext_lazy("Pass the request on to the fallback approver"),
            ),
            (engine.Silence.APPROVE.value, gettext_lazy("The trip counts as approved")),
            (engine.Silence.REJECT.value, gettext_lazy("The trip counts as rejected")),
        ],
        default=engine.ApprovalTerms().silence.value,
    )
    fallback_approver = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"is_active": True},
        help_text=gettext_lazy(
            "Decides for travelers without a manager, and when a request is passed on."
        ),
    )
    allowance = models.DecimalField(
        "allowance for a stranded traveler",
        max_digits=12,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=gettext_lazy(
            "In the company’s currency. Up to this much, a way on is booked without waiting for "
            "approval, and the approver is told afterwards. Left empty, it waits like any trip."
        ),
    )
    rate_max_age_days = models.PositiveSmallIntegerField(
        "days that an exchange rate lasts",
        default=engine.Policy().rate_max_age_days,
        validators=[MinValueValidator(1), MaxValueValidator(LONGEST_RATE)],
        help_text=gettext_lazy("A price that only an older rate could convert is out of policy."),
    )

    class Meta:
        verbose_name = verbose_name_plural = "approval settings"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_settings_row")]

    def __str__(self) -> str:
        return _("Approval settings")

    def clean(self) -> None:
        if (self.reminder_hours or 0) >= (self.deadline_hours or 0) > 0:
            raise ValidationError(
                {"reminder_hours": _("A reminder must come before the deadline.")}
            )

    @property
    def approvals(self) -> engine.ApprovalTerms:
        return engine.ApprovalTerms(
            deadline_hours=self.deadline_hours,
            reminder_hours=self.reminder_hours,
            silence=engine.Silence(self.silence),
            fallback_approver=self.fallback_approver_id,
            allowance=None
            if self.allowance is None
            else Money.of(self.allowance, settings.COMPANY_CURRENCY),
        )


class PublishedVersionError(TypeError):
    """A published version was about to be changed."""


class Version(models.Model):
    """A published policy. A database trigger refuses to change one, even in bulk."""

    number = models.PositiveIntegerField(primary_key=True)
    token = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    """The key under which processes cache this version. A number can recur after a restore."""
    content = models.JSONField(editable=False)
    note = models.CharField(max_length=200, blank=True)
    restores = models.PositiveIntegerField(null=True, blank=True)
    published_at = models.DateTimeField(default=timezone.now)
    published_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["-number"]
        verbose_name = "published version"

    def __str__(self) -> str:
        return _("Version %(number)s") % {"number": self.number}

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise PublishedVersionError(f"{self} is published, and cannot be changed.")
        super().save(**{**options, "force_insert": True})

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise PublishedVersionError(f"{self} is published, and cannot be deleted.")

    @property
    def policy(self) -> engine.Policy:
        return engine.Policy.model_validate(self.content)


class ExchangeRate(models.Model):
    """Applies from its day, with no publishing. Each verdict keeps the rates that it used."""

    base = models.CharField("one unit of", max_length=3, validators=[validate_currency])
    rate = models.DecimalField(
        "is worth",
        max_digits=20,
        decimal_places=10,
        validators=[MinValueValidator(Decimal("0.0000000001"))],
    )
    quote = models.CharField("units of", max_length=3, validators=[validate_currency])
    day = models.DateField("on", default=timezone.localdate)
    source = models.CharField(max_length=40, blank=True)

    class Meta:
        ordering = ["-day", "base", "quote"]
        indexes = [models.Index(fields=["day"])]
        constraints = [
            models.UniqueConstraint(
                fields=["base", "quote", "day"],
                name="one_rate_a_day",
                violation_error_message=gettext_lazy(
                    "These currencies already have a rate on this day."
                ),
            ),
            models.CheckConstraint(condition=models.Q(rate__gt=0), name="rate_is_positive"),
            models.CheckConstraint(
                condition=~models.Q(base=models.F("quote")),
                name="rate_joins_two_currencies",
                violation_error_message=gettext_lazy("Choose two different currencies."),
            ),
        ]

    def __str__(self) -> str:
        return str(self.value)

    @property
    def value(self) -> engine.ExchangeRate:
        return engine.ExchangeRate(
            base=self.base,
            quote=self.quote,
            rate=Decimal(wording.plain(self.rate)),
            day=self.day,
            source=self.source,
        )
