"""The codes of the fares that the company has negotiated with airlines."""

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from travelagent.domain.airlines import airline_name, find_airline

MAX_FARE_CODES = 24


class NegotiatedFare(models.Model):
    airline = models.CharField(
        max_length=60, unique=True, help_text=_("Its name or its two-letter code.")
    )
    code = models.CharField(
        max_length=20,
        validators=[RegexValidator(r"^[A-Za-z0-9]+\Z", _("A code has only letters and digits."))],
        help_text=_("From the airline’s contract. It goes with searches at Duffel and Travelport."),
    )

    class Meta:
        ordering = ["airline"]
        verbose_name = _("negotiated fare code")

    def __str__(self) -> str:
        return airline_name(self.airline)

    def clean(self) -> None:
        if NegotiatedFare.objects.exclude(pk=self.pk).count() >= MAX_FARE_CODES:
            message = _("There can be codes for up to %(limit)d airlines.")
            raise ValidationError(message, params={"limit": MAX_FARE_CODES})
        code = find_airline(self.airline) or find_airline(self.airline.upper())
        if self.airline and code is None:
            raise ValidationError({"airline": _("No airline has this name or code.")})
        self.airline = code or ""
