import hashlib
import secrets
from datetime import date
from typing import Any, ClassVar
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.base_user import BaseUserManager
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from travelagent.accounts.roles import Role
from travelagent.domain.airports import find_airport
from travelagent.domain.people import Passenger


def validate_airport(code: str) -> None:
    if find_airport(code) is None:
        raise ValidationError(f"{code} is not an airport's IATA code, such as ORD.")


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(f"{name} is not a time zone, such as America/Chicago.")


class TravelerGroup(models.Model):
    """People whom the policy treats alike, such as "Executives"."""

    name = models.CharField(max_length=80, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)

    def with_role(self, role: Role) -> models.QuerySet["User"]:
        return self.filter(is_active=True, groups__name=role)


class User(AbstractUser):
    class Gender(models.TextChoices):
        FEMALE = "f"
        MALE = "m"

    username = None  # type: ignore[assignment]
    email = models.EmailField("e-mail address", unique=True)
    born_on = models.DateField("date of birth", null=True, blank=True)
    gender = models.CharField(
        max_length=1, choices=Gender, blank=True, help_text="As airlines will record it."
    )
    phone = models.CharField(
        max_length=16,
        blank=True,
        validators=[
            RegexValidator(r"^\+[1-9][0-9]{6,14}\Z", "Use the international form: +13125550100.")
        ],
    )
    home_airport = models.CharField(max_length=3, blank=True, validators=[validate_airport])
    time_zone = models.CharField(
        max_length=64,
        blank=True,
        validators=[validate_time_zone],
        help_text="Left empty, the home airport's.",
    )
    locale = models.CharField(
        max_length=5,
        blank=True,
        choices=[("en-US", "Month first (03/04 is 4 March)"), ("en-GB", "Day first (3 April)")],
        verbose_name="numeric dates",
        help_text="Left empty, the agent asks.",
    )
    traveler_groups = models.ManyToManyField(TravelerGroup, blank=True, related_name="members")
    manager = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="reports",
        help_text="Approves this person's trips.",
    )

    objects: ClassVar[UserManager] = UserManager()  # type: ignore[assignment]

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = []
    TICKET_FIELDS = ("first_name", "last_name", "born_on", "gender", "phone")

    class Meta:
        verbose_name = "person"
        verbose_name_plural = "people"
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                name="one_person_per_email",
                violation_error_message="Someone already has this e-mail address.",
            ),
            models.CheckConstraint(
                condition=~models.Q(manager=models.F("pk")),
                name="nobody_manages_themselves",
                violation_error_message="Nobody can be their own manager.",
            ),
        ]

    def __str__(self) -> str:
        return self.get_full_name() or self.email

    def clean(self) -> None:
        self.email = self.email.lower()

    @property
    def zone(self) -> ZoneInfo:
        if self.time_zone:
            return ZoneInfo(self.time_zone)
        home = find_airport(self.home_airport)
        return home.zone if home else timezone.get_default_timezone()

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    @property
    def missing_details(self) -> list[str]:
        """What suppliers need and the profile lacks, in words."""
        return [
            name.replace("born_on", "date of birth").replace("_", " ")
            for name in self.TICKET_FIELDS
            if not getattr(self, name)
        ]

    def as_passenger(self) -> Passenger:
        return Passenger.model_validate(
            {
                "given_name": self.first_name,
                "family_name": self.last_name,
                "born_on": self.born_on,
                "gender": self.gender,
                "email": self.email,
                "phone": self.phone,
            }
        )


class ApiTokenManager(models.Manager["ApiToken"]):
    def issue(self, user: User, *, name: str, secret: str | None = None) -> str:
        """Return the secret, which cannot be read again: only its hash is kept."""
        secret = secret or f"ta_{secrets.token_urlsafe(32)}"
        self.get_or_create(digest=_digest(secret), defaults={"user": user, "name": name})
        return secret

    def owner_of(self, secret: str) -> User | None:
        return User.objects.filter(api_tokens__digest=_digest(secret), is_active=True).first()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = ApiTokenManager()

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
