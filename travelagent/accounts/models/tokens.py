"""Personal API tokens and invitations. Only the hashes of their secrets are stored."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from travelagent.accounts.models.people import User
from travelagent.compiled_queries import compiled_once

LAST_USE_PRECISION = timedelta(minutes=1)
"""Limits how often `last_used_at` is written, so that reads do not each cause a write."""


@compiled_once
def _with_digest(digest: str) -> "models.QuerySet[ApiToken]":
    return ApiToken.objects.filter(digest=digest, user__is_active=True).select_related("user")


class ApiTokenManager(models.Manager["ApiToken"]):
    def issue(
        self,
        user: User,
        *,
        name: str,
        secret: str | None = None,
        expires_at: datetime | None = None,
        staff_powers: bool = False,
    ) -> str:
        """Return the secret, which cannot be read again: only its hash is kept."""
        secret = secret or f"ta_{secrets.token_urlsafe(32)}"
        details = {"user": user, "name": name, "expires_at": expires_at}
        powers = {"staff_powers": staff_powers}
        self.update_or_create(
            digest=digest_of(secret), defaults=powers, create_defaults=details | powers
        )
        return secret

    def use(self, secret: str) -> User | None:
        """Returns a valid token's owner, limited to the token's powers, and records the use."""
        token = next(iter(_with_digest(digest_of(secret))), None)
        if token is None or token.has_expired:
            return None
        now = timezone.now()
        if token.last_used_at is None or now - token.last_used_at >= LAST_USE_PRECISION:
            self.filter(pk=token.pk).update(last_used_at=now)
        token.user.staff_powers_withheld = token.withholds_staff_powers
        return token.user


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(_("name"), max_length=80)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    expires_at = models.DateTimeField(_("expires"), null=True, editable=False)
    last_used_at = models.DateTimeField(_("last used"), null=True, editable=False)
    staff_powers = models.BooleanField(_("staff powers"), default=False, editable=False)
    """Granted to a token that staff make after a second factor, or that an operator makes."""

    objects = ApiTokenManager()

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return self.name

    @property
    def withholds_staff_powers(self) -> bool:
        return settings.STAFF_MFA and not self.staff_powers

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Invitation(models.Model):
    """A pending invitation. The row is deleted when it is used, replaced or withdrawn."""

    person = models.OneToOneField(User, models.CASCADE, related_name="invitation")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation of person {self.person_id}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


def digest_of(secret: str) -> str:
    """A fast hash will do: the secrets are 256 random bits, and not passwords."""
    return hashlib.sha256(secret.encode()).hexdigest()
