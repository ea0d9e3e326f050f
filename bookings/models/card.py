"""The company card, as Stripe knows it."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookings.models.fields import ValueField
from travelagent.compiled_queries import compiled_once
from travelagent.suppliers.protocols import SavedCard


class CompanyCard(models.Model):
    """The latest is the one that is charged."""

    card: ValueField[SavedCard] = ValueField(SavedCard)
    checkout_id = models.CharField(max_length=255, unique=True)
    """The session on Stripe's hosted page in which it was saved."""
    saved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        verbose_name = verbose_name_plural = _("company card")

    def __str__(self) -> str:
        return self.card.label

    @classmethod
    def current(cls) -> SavedCard | None:
        return next(iter(_latest()), None)


@compiled_once
def _latest() -> models.QuerySet[CompanyCard, SavedCard]:
    return CompanyCard.objects.values_list("card", flat=True).reverse()[:1]
