"""Single sign-on through one OpenID Connect provider, for people who already have an account."""

import logging
import time
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

import requests
from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount import app_settings
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.contrib import auth
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from travelagent.accounts import sso_binding
from travelagent.accounts.errors import AccountError
from travelagent.accounts.models import User
from travelagent.outbound.session import bounded_session

logger = logging.getLogger(__name__)

PROVIDER_ID = "sso"
CLOCK_SKEW = 60
"""In seconds, how far the provider's clock may be from ours."""
ANY_AGE = 365 * 24 * 3600
"""A provider must state `auth_time` when it is sent a `max_age`, however long."""
MAX_REPLY_BYTES = 2**20

Claims = dict[str, Any]
View = Callable[[HttpRequest], Any]


def person_for(id_token: Claims, userinfo: Claims) -> User:
    """Finds a person by issuer and subject, or by address if the account is not yet bound."""
    person = sso_binding.bound_to(id_token["iss"], id_token["sub"])
    if person is None:
        address = _verified_address([id_token, userinfo])
        person = User.objects.filter(email=address, host=None).first()
        if person is None:
            raise AccountError(_("%(address)s has no account here.") % {"address": address})
        if person.sso_subject:
            raise sso_binding.BoundElsewhereError(address)
    if not person.is_active:
        text = _("The account of %(address)s is deactivated.")
        raise AccountError(text % {"address": person.email})
    return person


def complete(request: HttpRequest, person: User, login: SocialLogin) -> float:
    """Binds the account, and returns when the provider last authenticated the person.

    This runs after any second factor, so that someone without it cannot claim the account.
    """
    id_token = login.account.extra_data["id_token"]
    try:
        sso_binding.bind(person, issuer=id_token["iss"], subject=id_token["sub"])
    except AccountError as error:
        auth.logout(request)
        raise ImmediateHttpResponse(_failure(request, str(error), HTTPStatus.FORBIDDEN)) from error
    return _authenticated_at(id_token)


def _authenticated_at(id_token: Claims) -> float:
    """The token's `auth_time`, or 0 if it is impossible, or is required and missing."""
    now, stated = time.time(), id_token.get("auth_time")
    if stated is None and not settings.OIDC_REQUIRE_AUTH_TIME:
        return now
    is_possible = isinstance(stated, int | float) and 0 < stated <= now + CLOCK_SKEW
    return min(stated, now) if stated and is_possible else 0


def _require_fresh(id_token: Claims, *, asked_at: float) -> None:
    if _authenticated_at(id_token) < asked_at - CLOCK_SKEW:
        logger.warning("The provider was sent max_age=0, and its auth_time is old or missing.")
        raise AccountError(
            _("The sign-in service did not confirm that you signed in again just now.")
        )


def _verified_address(sources: list[Claims]) -> str:
    address = next(filter(None, map(_address, sources)), "")
    if not address:
        raise AccountError(_("The sign-in service did not give your e-mail address."))
    claims = (source.get("email_verified") for source in sources if _address(source) == address)
    # Some providers send the boolean as a string.
    verdicts = {str(claim).lower() == "true" for claim in claims if claim is not None}
    is_trusted = address.rpartition("@")[2] in settings.OIDC_TRUSTED_DOMAINS
    if not (all(verdicts) if verdicts else is_trusted):
        raise AccountError(
            _("The sign-in service has not verified %(address)s.") % {"address": address}
        )
    return address


def _address(claims: Claims) -> str:
    address = str(claims.get("email") or "")
    # Lower-casing non-ASCII text can give someone else's address: the Kelvin sign becomes k.
    return address.lower() if address.isascii() else address


class Client(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        """The URL registered with the provider, whatever host and scheme a proxy passes on."""
        return f"{settings.SITE_URL}{reverse('sso_callback')}"

    def complete_login(self, request: HttpRequest, app: SocialApp, token: Any, **reply: Any) -> Any:
        if not reply["response"].get("id_token"):
            raise OAuth2Error("The provider sent no ID token.")
        # Otherwise allauth trusts the connection, and leaves the signature unchecked.
        self.did_fetch_access_token = False
        app.settings["fetch_userinfo"] = "userinfo_endpoint" in self.openid_config
        login = super().complete_login(request, app, token, **reply)
        if len({claims.get("sub") for claims in login.account.extra_data.values()}) > 1:
            raise OAuth2Error("The ID token and the user info are about different people.")
        return login


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    oauth2_adapter_class = Client

    def extract_uid(self, data: dict[str, Claims]) -> str:
        subject = data["id_token"].get("sub")
        is_usable = isinstance(subject, str) and subject.strip() and subject.isprintable()
        if not is_usable or len(str(subject)) > app_settings.UID_MAX_LENGTH:
            raise OAuth2Error("The ID token has no usable subject.")
        return str(subject)


class SsoAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Provider:
        """Builds the only provider from the settings, never from the database."""
        app = SocialApp(
            provider=Provider.id,
            provider_id=PROVIDER_ID,
            name=settings.OIDC_NAME,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings={"server_url": settings.OIDC_ISSUER.rstrip("/"), "oauth_pkce_enabled": True},
        )
        return Provider(request, app=app)

    def get_requests_session(self) -> requests.Session:
        """A session with time and size limits. allauth asks for a new one for each request."""
        seconds = app_settings.REQUESTS_TIMEOUT
        return bounded_session(seconds=seconds, max_reply_bytes=MAX_REPLY_BYTES)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        claims = sociallogin.account.extra_data
        try:
            sociallogin.user = person_for(claims["id_token"], claims.get("userinfo", {}))
            if asked_at := sociallogin.state.get("asked_again_at"):
                _require_fresh(claims["id_token"], asked_at=asked_at)
        except AccountError as error:
            refusal = _failure(request, str(error), HTTPStatus.FORBIDDEN)
            raise ImmediateHttpResponse(refusal) from error

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Provider,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        if exception:
            said = str(exception)[:200] if isinstance(exception, OAuth2Error) else ""
            cause = type(exception.__cause__ or exception).__name__
            logger.warning("Single sign-on failed: %s. %s", cause, said)
            reason = _("The sign-in service’s answer could not be accepted.")
        elif error == AuthError.CANCELLED:
            reason = _("The sign-in was cancelled, or the sign-in service denied it.")
        elif "state" in extra_context:
            logger.warning("Single sign-on failed: %r", request.GET.get("error", "")[:100])
            reason = _("The sign-in service reported an error.")
        else:
            reason = _("This sign-in took too long, or was not started in this browser.")
        raise ImmediateHttpResponse(_failure(request, reason, HTTPStatus.UNAUTHORIZED))


def _sso_view(view: View) -> View:
    @never_cache
    @require_GET
    @wraps(view)
    def guarded(request: HttpRequest) -> Any:
        if not settings.OIDC_ISSUER:
            raise Http404
        if refusal := ratelimit.consume_or_429(request, action="sso", limit_get=True):
            return refusal
        try:
            return view(request)
        # allauth does not catch a failed discovery, or a discovery document that lacks a key.
        except (OSError, KeyError) as error:
            logger.warning("The provider at OIDC_ISSUER is unusable: %s", type(error).__name__)
            reason = _("The sign-in service is not answering as it should. Try again later.")
            return _failure(request, reason, HTTPStatus.BAD_GATEWAY)

    return guarded


@_sso_view
def start(request: HttpRequest) -> Any:
    """Starts sign-in on a GET, since CSP's form-action would block a form's redirect."""
    provider = Client(request, PROVIDER_ID).get_provider()
    options: dict[str, Any] = {"auth_params": {"max_age": ANY_AGE}}
    if request.user.is_authenticated:
        options = {"auth_params": {"prompt": "login", "max_age": 0}, "asked_again_at": time.time()}
    return provider.redirect(request, AuthProcess.LOGIN, get_next_redirect_url(request), **options)


@_sso_view
def callback(request: HttpRequest) -> Any:
    return OAuth2CallbackView.adapter_view(Client(request, PROVIDER_ID))(request)


@_sso_view
def confirm_again(request: HttpRequest) -> HttpResponse:
    return render(request, "socialaccount/again.html", {"next": get_next_redirect_url(request)})


def _failure(request: HttpRequest, reason: str, status: HTTPStatus) -> HttpResponse:
    return render(request, "socialaccount/failure.html", {"reason": reason}, status=status)
