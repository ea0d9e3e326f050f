"""Creating and revoking personal API tokens."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any

from allauth.core import context
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from travelagent.accounts import hooks
from travelagent.accounts.errors import AccountError
from travelagent.accounts.models import ApiToken, User

MAX_TOKENS = 10


@transaction.atomic
def create(
    owner: User, *, name: str, days: int | None, by: User | None, may_grant_staff_powers: bool
) -> str:
    """Returns the new token's secret. It has staff powers only if its owner has them now."""
    # The lock stops two requests from exceeding MAX_TOKENS together, and stops a token from being
    # created during a deactivation or a password change.
    stored = User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    if not stored.is_active:
        raise AccountError(_("This account is deactivated."))
    if stored.password != owner.password:
        raise AccountError(_("The password has just changed. Sign in again."))
    names = list(owner.api_tokens.values_list("name", flat=True))
    if name in names:
        raise AccountError(_("There is already a token named “%(name)s”.") % {"name": name})
    if len(names) >= MAX_TOKENS:
        raise AccountError(
            _("A person can have %(limit)d tokens. Revoke one first.") % {"limit": MAX_TOKENS}
        )
    expires_at = timezone.now() + timedelta(days=days) if days else None
    staff_powers = may_grant_staff_powers and stored.has_staff_powers
    terms: dict[str, Any] = {"expires_at": expires_at, "staff_powers": staff_powers}
    secret = ApiToken.objects.issue(owner, name=name, **terms)
    summary = f"Person {owner.pk} has a new API token"
    if staff_powers:
        summary += ", with staff powers"
    hooks.audit("token.created", summary, actor=by, person=owner.pk, **terms)
    return secret


@transaction.atomic
def revoke(tokens: Iterable[ApiToken], *, by: User | None, because: str = "") -> int:
    """Returns how many there were."""
    owners = {token.pk: token.user_id for token in tokens}
    ApiToken.objects.filter(pk__in=owners).delete()
    reason = f", because {because}" if because else ""
    for owner in owners.values():
        summary = f"An API token of person {owner} was revoked{reason}"
        hooks.audit("token.revoked", summary, actor=by, person=owner)
    return len(owners)


@transaction.atomic
def revoke_all(people: Collection[int], *, by: User | None, because: str) -> int:
    """Revokes these people's tokens after a possible compromise, and returns the count."""
    # The lock waits for a token that is being made at this moment.
    locked = User.objects.select_for_update(no_key=True).filter(pk__in=people).order_by("pk")
    tokens = ApiToken.objects.filter(user__in=list(locked.values_list("pk", flat=True)))
    return revoke(tokens, by=by, because=because)


def revoke_and_tell(owner: User, *, because: str) -> None:
    """Revokes one person's tokens. During a request, its user is the actor and is told."""
    request: HttpRequest | None = context.request
    by = request.user if request and isinstance(request.user, User) else None
    if (count := revoke_all([owner.pk], by=by, because=because)) and request:
        text = ngettext(
            "%(count)d API token of this account was revoked.",
            "%(count)d API tokens of this account were revoked.",
            count,
        )
        messages.warning(request, text % {"count": count})


class RevokeOnNewPassword:
    """Registered as a password validator, since Django notifies those of each new password."""

    def validate(self, password: str, user: User | None = None) -> None:
        """Accepts any password."""

    def get_help_text(self) -> str:
        return _("A new password revokes any API tokens that the account has.")

    def password_changed(self, password: str, user: User) -> None:
        revoke_and_tell(user, because="their password changed")
