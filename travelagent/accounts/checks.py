"""Sign-in settings that would lock everyone out are reported before anyone tries."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def check_sign_in(**kwargs: Any) -> list[CheckMessage]:
    problems = []
    needed = ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET")
    missing = [name for name in needed if not getattr(settings, name)]
    if 0 < len(missing) < len(needed):
        problems.append(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer = urlsplit(settings.OIDC_ISSUER)
    is_local = issuer.scheme == "http" and issuer.hostname in LOOPBACK
    if settings.OIDC_ISSUER and issuer.scheme != "https" and not is_local:
        problems.append("OIDC_ISSUER must begin with https://.")
    if not settings.PASSWORD_SIGN_IN and not settings.OIDC_ISSUER:
        problems.append("With PASSWORD_SIGN_IN off and no OIDC_ISSUER, nobody can sign in.")
    if not 1 <= settings.INVITATION_DAYS <= 90:
        problems.append("INVITATION_DAYS must be from 1 to 90.")
    if settings.ALLAUTH_TRUSTED_PROXY_COUNT < 0:
        problems.append("TRUSTED_PROXIES cannot be negative.")
    return [Error(problem, id="accounts.E002") for problem in problems]
