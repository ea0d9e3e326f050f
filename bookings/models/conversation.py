"""What was said, exactly as it was shown or sent."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from bookings.models.booking import Booking
from bookings.models.cases import Case
from bookings.models.fields import ValueField
from bookings.models.speech import Button, ReplyPart


class Message(models.Model):
    class Speaker(models.TextChoices):
        USER = "user"
        AGENT = "agent"

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="messages")
    speaker = models.CharField(max_length=8, choices=Speaker)
    desk_agent = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="Who at the travel desk typed it, in the traveler's place.",
    )
    text = models.TextField()
    parts: ValueField[tuple[ReplyPart, ...] | None] = ValueField(
        tuple[ReplyPart, ...],
        null=True,
        help_text="A reply's lines, if any is private. Null on what earlier releases stored.",
    )
    topic = models.CharField(max_length=40, blank=True, help_text="The template that wrote it.")
    generated = models.BooleanField(default=False, help_text="A language model wrote it.")
    buttons: ValueField[tuple[Button, ...]] = ValueField(tuple[Button, ...], default=tuple)
    pressed: ValueField[Button | None] = ValueField(
        Button, null=True, help_text="The button that sent it, if a page named one by its id."
    )
    unread = models.BooleanField(default=False, help_text="The agent has yet to act on it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.speaker}: {self.text[:60]}"

    @property
    def buttons_by_id(self) -> dict[str, Button]:
        return {f"{self.pk}-{position}": button for position, button in enumerate(self.buttons)}


class NoticeQuerySet(models.QuerySet["Notice"]):
    def due(self) -> "NoticeQuerySet":
        return self.filter(due_at__lte=timezone.now())

    def unsent(self) -> "NoticeQuerySet":
        """Still to be tried, or given up on and not yet dealt with by closing its Case.

        Those that a restore or an erasure withdrew are not meant to be sent.
        """
        given_up = (
            models.Q(attempts__gte=Notice.MAX_ATTEMPTS)
            & models.Q(about_case__closed_at=None, unsent_case__closed_at=None)
            & ~models.Q(recipient__endswith=".invalid")
        )
        return self.filter(models.Q(due_at__isnull=False) | given_up, sent_at=None)


class Notice(models.Model):
    """An e-mail in the outbox, committed with the change that it announces."""

    MAX_ATTEMPTS = 12
    """The wait doubles from a minute, so the last comes about a day and a half after the first."""

    booking = models.ForeignKey(Booking, models.CASCADE, null=True, related_name="notices")
    recipient = models.EmailField()
    subject = models.CharField(max_length=200)
    text = models.TextField()
    html = models.TextField()
    calendar = models.TextField(blank=True, help_text="An iCalendar file to attach.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    failure = models.CharField(
        max_length=100, blank=True, default="", help_text="Why the latest attempt failed."
    )
    about_case = models.ForeignKey(
        Case,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The Case that it tells the desk of.",
    )
    unsent_case = models.ForeignKey(
        Case,
        models.SET_NULL,
        null=True,
        related_name="unsent_notices",
        help_text="The Case that was opened because it could not be sent.",
    )

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name = "e-mail"
        indexes = [
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="notice_due"
            ),
            models.Index(
                fields=["created_at"], condition=models.Q(sent_at=None), name="notice_unsent"
            ),
        ]

    def __str__(self) -> str:
        return self.subject
