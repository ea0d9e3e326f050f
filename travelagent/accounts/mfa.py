"""The second factor, which staff must show in each session before they can use it."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.views import ActivateTOTPView
from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from django_htmx.http import HttpResponseClientRedirect
from rest_framework.views import APIView

from travelagent.accounts import api_tokens, hooks
from travelagent.accounts.encryption import key_ring
from travelagent.accounts.models import User

logger = logging.getLogger(__name__)

SET_UP_HERE = "mfa_set_up_here"
"""Marks the session that set up an authenticator, which need not enter a code again."""

_SIGNING_IN = {"account_logout", "sso_start", "sso_callback", "sso_again"}
# Once an authenticator exists, a password alone must not reach the pages that manage it.
_OPEN_UNTIL_DONE = {
    "mfa_activate_totp": {*_SIGNING_IN, "mfa_activate_totp", "account_reauthenticate"},
    "mfa_reauthenticate": {*_SIGNING_IN, "mfa_reauthenticate"},
}


class MfaAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_totp_issuer(self) -> str:
        return f"travelagent ({settings.COMPANY_NAME})"

    def build_totp_svg(self, url: str) -> str:
        """Without the XML declaration, since the page holds it inline."""
        return str(super().build_totp_svg(url)).rpartition("?>")[2]

    @sensitive_variables()
    def encrypt(self, text: str) -> str:
        return key_ring().encrypt(text.encode()).decode()

    @sensitive_variables()
    def decrypt(self, encrypted_text: str) -> str:
        try:
            return key_ring().decrypt(encrypted_text).decode()
        except InvalidToken:
            logger.error("No key in DOCUMENT_KEYS opens a second factor.")
            raise PermissionDenied(
                _("Your second factor can no longer be read. Ask an administrator to reset it.")
            ) from None


class ActivateView(ActivateTOTPView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> Any:
        response = super().form_valid(form)
        self.request.session[SET_UP_HERE] = _app_of(self.request.user).get().pk
        return response


class StaffMfaMiddleware(MiddlewareMixin):
    """Blocks every page until MFA is done, since staff also see more on travelers' pages."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        step = step_owed(request)
        assert request.resolver_match is not None
        if step is None or request.resolver_match.view_name in _OPEN_UNTIL_DONE[step]:
            return None
        if issubclass(getattr(view, "cls", object), APIView):
            detail = _("Staff need a second factor. Open %(url)s") % {"url": reverse(step)}
            body = {"code": "mfa_required", "detail": detail}
            return JsonResponse(body, status=HTTPStatus.FORBIDDEN)
        if "HX-Request" in request.headers:
            return HttpResponseClientRedirect(reverse(step))
        return HttpResponseRedirect(reverse(step, query={"next": request.get_full_path()}))


def step_owed(request: HttpRequest) -> str | None:
    """The name of the page that this session must get through first, if there is one."""
    if not settings.STAFF_MFA:
        return None
    user = request.user
    if not isinstance(user, User) or not user.has_staff_powers:
        return None
    if has_shown_second_factor(request, user):
        return None
    return "mfa_reauthenticate" if _app_of(user).exists() else "mfa_activate_totp"


def has_shown_second_factor(request: HttpRequest, user: User) -> bool:
    """Whether this session entered a code, or signed in at a provider that enforces MFA."""
    shown = {record["method"]: record["at"] for record in get_authentication_records(request, user)}
    if settings.OIDC_ENFORCES_MFA and "socialaccount" in shown:
        return True
    app = _app_of(user).first()
    if app is None:
        return False
    # A code from before a reset proves nothing about the app that replaced it.
    has_shown_code = shown.get("mfa", 0) >= app.created_at.timestamp()
    return bool(has_shown_code or request.session.get(SET_UP_HERE) == app.pk)


def revoke_tokens_on_change(*, user: User, **signal: Any) -> None:
    """Receives the signals for a removed authenticator and for new recovery codes."""
    api_tokens.revoke_and_tell(user, because="their second factor changed")


@transaction.atomic
def reset(people: QuerySet[User], *, by: User | None) -> int:
    """Deletes authenticators, recovery codes and API tokens. Returns how many people had MFA."""
    everyone = list(people.values_list("pk", flat=True))
    api_tokens.revoke_all(everyone, by=by, because="their second factor was reset")
    authenticators = Authenticator.objects.filter(user__in=people.values("pk"))
    ids = sorted(set(authenticators.values_list("user", flat=True)))
    if ids:
        authenticators.delete()
        hooks.audit("mfa.reset", f"Second factors reset: {len(ids)}", actor=by, people=ids)
    return len(ids)


@transaction.atomic
def encrypt_again() -> list[int]:
    """Re-encrypts every secret with the first key. Returns the people whose secret no key opens."""
    unreadable = set()
    for factor in Authenticator.objects.select_for_update().order_by("pk"):
        name = "secret" if factor.type == Authenticator.Type.TOTP else "seed"
        try:
            factor.data[name] = key_ring().rotate(factor.data[name]).decode()
        except InvalidToken:
            unreadable.add(factor.user_id)
        else:
            factor.save(update_fields=["data"])
    return sorted(unreadable)


def _app_of(user: User) -> Any:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
