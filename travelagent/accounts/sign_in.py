"""How django-allauth's accounts are adapted."""

import logging
import time
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.account.authentication import get_authentication_records
from allauth.account.forms import ResetPasswordForm
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from travelagent.accounts import hooks, invitations, sso
from travelagent.accounts.models import User

logger = logging.getLogger(__name__)

SIGNED_IN_AT = "signed_in_at"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """An account spends the company's money, so staff create each one."""
        return False

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        signed_in_at = time.time()
        if single_sign_on := (options["signal_kwargs"] or {}).get("sociallogin"):
            # The provider may have reused an old session without asking for credentials.
            records = get_authentication_records(request, user)
            codes_at = [record["at"] for record in records if record["method"] == "mfa"]
            signed_in_at = max([sso.complete(request, user, single_sign_on), *codes_at])
        request.session[SIGNED_IN_AT] = signed_in_at
        invitations.withdraw([user])
        return super().post_login(request, user, **options)

    @transaction.atomic
    @sensitive_variables()
    def set_password(self, user: User, password: str) -> None:
        """Atomic, because saving a password also revokes the person's API tokens."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """A recent sign-in is enough. The demo never asks, since anyone may be anyone there."""
        age = time.time() - self.request.session.get(SIGNED_IN_AT, 0)
        if settings.DEMO or age < settings.ACCOUNT_REAUTHENTICATION_TIMEOUT:
            return False
        return bool(super().is_reauthentication_required(app=app, **kwargs))

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        methods = [
            method
            for method in super().get_reauthentication_methods(user)
            if settings.PASSWORD_SIGN_IN or method["id"] != "reauthenticate"
        ]
        if settings.OIDC_ISSUER:
            again = {"id": "sso", "description": _("Sign in again"), "url": reverse("sso_again")}
            methods.append(again)
        return methods

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return str(super().get_client_ip(request))
        except ImproperlyConfigured:
            logger.warning("A request passed through fewer proxies than TRUSTED_PROXIES says.")
            return str(request.META["REMOTE_ADDR"])

    def get_reset_password_from_key_url(self, key: str) -> str:
        return f"{settings.SITE_URL}{urlsplit(super().get_reset_password_from_key_url(key)).path}"

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """Sends the link directly, so that it is never stored, except in the demo's mailbox."""
        if settings.DEMO:
            hooks.queue_mail(
                to=email,
                subject=_("Reset your password"),
                body=_("If you did not ask for this, ignore it."),
                link=urlsplit(context["password_reset_url"]).path,
                link_label=_("Choose a new password"),
            )
            return
        try:
            super().send_password_reset_mail(user, email, context)
        except OSError as error:
            logger.warning("A password reset was not sent: %s", type(error).__name__)
            messages.error(self.request, _("The mail server is not taking e-mail. Try later."))
            raise ImmediateHttpResponse(redirect("account_reset_password")) from error


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> Any:
        return super().authenticate(request, **credentials) if settings.PASSWORD_SIGN_IN else None


class ResetForm(ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """allauth remembers the addresses that it has written to. Only the present one counts.

        An account that is bound to single sign-on gets no link, since it would open the account
        to whoever is given its address next.
        """
        email: str = super().clean_email()
        self.users: list[User] = [
            person
            for person in self.users
            if person.email == email.lower() and not (settings.OIDC_ISSUER and person.sso_subject)
        ]
        return email


def passwords_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.PASSWORD_SIGN_IN:
            raise PermissionDenied(_("Passwords are turned off here. Use single sign-on."))
        return view(request, *args, **kwargs)

    return guarded
