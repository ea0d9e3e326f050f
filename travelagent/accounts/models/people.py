"""People, and the groups that the policy sorts them into."""

import logging
from datetime import date
from functools import cache
from typing import Any, ClassVar
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.dates import format_date
from django.contrib.auth.base_user import BaseUserManager
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from travelagent.accounts.encryption import DocumentKeyError, decrypt, encrypt
from travelagent.accounts.roles import Role
from travelagent.domain import names
from travelagent.domain.airports import find_airport
from travelagent.domain.people import Documents, Passenger
from travelagent.domain.preferences import Preferences

logger = logging.getLogger(__name__)

LOCALES = (
    *("en-US", "en-GB", "en-AU", "en-CA", "en-IE", "en-IN", "en-NZ", "en-SG", "en-ZA"),
    *("cs-CZ", "da-DK", "de-AT", "de-CH", "de-DE", "es-ES", "es-MX", "fi-FI", "fr-CA", "fr-FR"),
    *("it-IT", "ja-JP", "ko-KR", "nb-NO", "nl-NL", "pl-PL", "pt-BR", "pt-PT", "sv-SE", "zh-CN"),
)


@cache
def locale_choices() -> list[tuple[str, str]]:
    """Labels each locale in its own language, with a date that shows its day and month order."""
    day = date(2030, 12, 31)
    locales = {tag: Locale.parse(tag, sep="-") for tag in LOCALES}
    return [
        (tag, f"{locale.display_name}: {format_date(day, 'short', locale)}")
        for tag, locale in locales.items()
    ]


def validate_airport(code: str) -> None:
    if find_airport(code) is None:
        raise ValidationError(
            _("%(code)s is not an airport's IATA code, such as ORD."), params={"code": code}
        )


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(
            _("%(name)s is not a time zone, such as America/Chicago."), params={"name": name}
        )


def validate_spelling(name: str) -> None:
    try:
        names.ticket_name(name, "")
    except names.UnticketableNameError:
        raise ValidationError(_("Use the letters A to Z, as the passport does.")) from None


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
        FEMALE = "f", _("Female")
        MALE = "m", _("Male")

    class Seat(models.TextChoices):
        AISLE = "aisle", _("Aisle")
        WINDOW = "window", _("Window")

    username = None  # type: ignore[assignment]
    email = models.EmailField(_("e-mail address"), unique=True)
    contact_email = models.EmailField(
        _("contact address"), blank=True, help_text=_("Where a guest’s confirmations go.")
    )
    ticket_first_name = models.CharField(
        _("given names on tickets"),
        max_length=150,
        blank=True,
        validators=[validate_spelling],
        help_text=_("Left empty, spelled from the legal name."),
    )
    ticket_last_name = models.CharField(
        _("family name on tickets"),
        max_length=150,
        blank=True,
        validators=[validate_spelling],
        help_text=_("Left empty, spelled from the legal name."),
    )
    encrypted_documents = models.TextField(blank=True, editable=False)
    born_on = models.DateField(_("date of birth"), null=True, blank=True)
    gender = models.CharField(
        max_length=1, choices=Gender, blank=True, help_text=_("As airlines will record it.")
    )
    phone = models.CharField(
        max_length=16,
        blank=True,
        validators=[
            RegexValidator(r"^\+[1-9][0-9]{6,14}\Z", _("Use the international form: +13125550100."))
        ],
    )
    home_airport = models.CharField(max_length=3, blank=True, validators=[validate_airport])
    time_zone = models.CharField(
        max_length=64,
        blank=True,
        validators=[validate_time_zone],
        help_text=_("Left empty, the home airport's."),
    )
    locale = models.CharField(
        max_length=5,
        blank=True,
        choices=locale_choices,
        verbose_name=_("dates and money"),
        help_text=_("Left empty, pages follow your browser, and the agent asks what 03/04 means."),
    )
    preferred_seat = models.CharField(_("seat"), max_length=6, choices=Seat, blank=True)
    usual_checked_bags = models.PositiveSmallIntegerField(_("checked bags"), null=True, blank=True)
    preferred_airlines = models.JSONField(default=list, blank=True)
    hotel_programmes = models.JSONField(default=list, blank=True)
    traveler_groups = models.ManyToManyField(TravelerGroup, blank=True, related_name="members")
    manager = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="reports",
        help_text=_("Approves this person's trips."),
    )
    arrangers = models.ManyToManyField(
        "self",
        symmetrical=False,
        blank=True,
        related_name="arranges_for",
        help_text=_("May book, change and cancel this person's trips."),
    )
    host = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="guests",
        help_text=_("Set on a guest, who cannot sign in, and whose trips the host books."),
    )
    sso_issuer = models.CharField(max_length=255, blank=True, editable=False)
    sso_subject = models.CharField(max_length=255, blank=True, editable=False)
    """The person's id at the issuer. Empty until their first single sign-on."""

    objects: ClassVar[UserManager] = UserManager()  # type: ignore[assignment]

    staff_powers_withheld = False
    """Set during a request whose API token does not carry its owner's staff powers."""

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = []
    TICKET_FIELDS = ("first_name", "last_name", "born_on", "gender", "phone")
    PREFERENCE_FIELDS = (
        "preferred_seat",
        "usual_checked_bags",
        "preferred_airlines",
        "hotel_programmes",
    )

    class Meta:
        verbose_name = _("person")
        verbose_name_plural = _("people")
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                name="one_person_per_email",
                violation_error_message=_("Someone already has this e-mail address."),
            ),
            models.UniqueConstraint(
                fields=["sso_issuer", "sso_subject"],
                condition=~models.Q(sso_subject=""),
                name="one_person_per_sso_identity",
            ),
            models.CheckConstraint(
                condition=~models.Q(manager=models.F("pk")),
                name="nobody_manages_themselves",
                violation_error_message=_("Nobody can be their own manager."),
            ),
            models.CheckConstraint(
                condition=models.Q(host=None)
                | models.Q(is_active=False, is_staff=False, is_superuser=False),
                name="guests_cannot_sign_in",
                violation_error_message=_("A guest cannot be active, or be staff."),
            ),
        ]

    def __str__(self) -> str:
        return self.get_full_name() or self.email

    def clean(self) -> None:
        self.email = self.email.lower()

    def has_perm(self, perm: str, obj: models.Model | None = None) -> bool:
        return not self.staff_powers_withheld and super().has_perm(perm, obj)

    @property
    def has_staff_powers(self) -> bool:
        """Whether the admin admits them, and asks for a second factor. A role alone is enough."""
        if not self.is_active or self.staff_powers_withheld:
            return False
        # Django caches the permissions, and most pages ask for them.
        return self.is_staff or self.is_superuser or bool(self.get_all_permissions())

    @property
    def may_answer_approval_requests(self) -> bool:
        """False if a travel manager's token lacks staff powers: approving is part of that role."""
        return not (self.staff_powers_withheld and self.groups.filter(name=Role.TRAVEL_MANAGER))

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
    def ticket_name(self) -> names.TicketName:
        """The name for tickets: the person's own spelling, or else that of the legal name.

        Raises UnticketableNameError.
        """
        return names.ticket_name(
            self.ticket_first_name or self.first_name, self.ticket_last_name or self.last_name
        )

    @property
    def preferences(self) -> Preferences:
        return Preferences.model_validate(
            {
                "seat": self.preferred_seat or None,
                "checked_bags": self.usual_checked_bags,
                "airlines": self.preferred_airlines,
                "hotel_programmes": self.hotel_programmes,
            }
        )

    @property
    def documents(self) -> Documents:
        """Decrypted on each use and never kept on the instance. Raises DocumentKeyError."""
        return decrypt(self.encrypted_documents)

    @documents.setter
    def documents(self, documents: Documents) -> None:
        self.encrypted_documents = encrypt(documents)

    @property
    def readable_documents(self) -> Documents | None:
        """The documents, or None if no key decrypts them."""
        try:
            return self.documents
        except DocumentKeyError as error:
            logger.error("Person %s: %s", self.pk, error)
            return None

    @property
    def missing_details(self) -> list[str]:
        """The details that suppliers need and the profile lacks. `as_passenger` needs them all."""
        has_name = bool(self.first_name or self.last_name)
        present = {
            gettext("name"): has_name,
            gettext("name in the passport’s Latin letters"): not has_name or self._is_ticketable(),
            gettext("date of birth"): self.born_on,
            gettext("gender"): self.gender,
            gettext("phone"): self.phone,
            gettext("travel documents entered again"): self.readable_documents is not None,
        }
        return [detail for detail, is_present in present.items() if not is_present]

    @property
    def mailbox(self) -> str:
        """The address for e-mail about their trips."""
        return self.contact_email or self.email

    @property
    def approving_manager(self) -> "User | None":
        return self.host.manager if self.host else self.manager

    def people_to_book_for(self) -> models.QuerySet["User"]:
        """Themselves, those who named them as an arranger, and their guests."""
        named_by = self.arranges_for.filter(is_active=True).values("pk")
        ours = models.Q(pk=self.pk) | models.Q(pk__in=named_by) | models.Q(host=self)
        return User.objects.filter(ours)

    def as_passenger(self) -> Passenger:
        name = self.ticket_name
        return Passenger.model_validate(
            {
                "given_name": name.given,
                "family_name": name.family,
                "born_on": self.born_on,
                "gender": self.gender,
                "email": self.mailbox,
                "phone": self.phone,
                "documents": self.documents,
            }
        )

    def _is_ticketable(self) -> bool:
        try:
            return bool(self.ticket_name)
        except names.UnticketableNameError:
            return False
