"""Answers that a travel manager wrote. The agent quotes them, and never rewords them."""

from django.core.validators import MaxLengthValidator
from django.db import models


class FaqEntry(models.Model):
    question = models.CharField(
        max_length=200, unique=True, help_text="As a traveler would ask it, in few words."
    )
    also_asked_as = models.TextField(
        blank=True,
        validators=[MaxLengthValidator(2000)],
        help_text="Other wordings, one a line. The agent answers only when a traveler uses every "
        "significant word of one wording, and no significant word that is not in this entry.",
    )
    answer = models.TextField(
        validators=[MaxLengthValidator(2000)], help_text="Travelers see this word for word."
    )
    published = models.BooleanField(default=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["question"]
        verbose_name = "FAQ entry"
        verbose_name_plural = "FAQ entries"

    def __str__(self) -> str:
        return self.question

    @property
    def wordings(self) -> list[str]:
        return [self.question, *filter(str.strip, self.also_asked_as.splitlines())]
