"""Signing in, and joining and leaving the company. docs/people.md describes them."""

from travelagent.settings.environment import env, names
from travelagent.settings.suppliers import DEMO

PASSWORD_SIGN_IN = env.bool("PASSWORD_SIGN_IN", True)
STAFF_MFA = env.bool("STAFF_MFA", not DEMO)
INVITATION_DAYS = env.int("INVITATION_DAYS", 7)

OIDC_ISSUER = env.str("OIDC_ISSUER", "")
OIDC_CLIENT_ID = env.str("OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = env.str("OIDC_CLIENT_SECRET", "")
OIDC_NAME = env.str("OIDC_NAME", "single sign-on")
# Addresses in these domains count as verified when the provider does not say.
OIDC_TRUSTED_DOMAINS = names("OIDC_TRUSTED_DOMAINS", "")
OIDC_ENFORCES_MFA = env.bool("OIDC_ENFORCES_MFA", False)
OIDC_REQUIRE_AUTH_TIME = env.bool("OIDC_REQUIRE_AUTH_TIME", True)

# Django

SIGN_IN_APPS = [
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]
SIGN_IN_MIDDLEWARE = [
    "allauth.account.middleware.AccountMiddleware",
    "travelagent.accounts.mfa.StaffMfaMiddleware",
    "travelagent.accounts.outage.SignInOutageMiddleware",
]
AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["travelagent.accounts.sign_in.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "travelagent.accounts.api_tokens.RevokeOnNewPassword"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

# allauth

ALLAUTH_TRUSTED_PROXY_COUNT = env.int("TRUSTED_PROXIES", 0)
ACCOUNT_ADAPTER = "travelagent.accounts.sign_in.AccountAdapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {"reset_password": "travelagent.accounts.sign_in.ResetForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    # Wrong codes of a second factor count here too.
    "login_failed": "10/m/ip,5/5m/key",
    "reset_password": "20/m/ip,5/m/key",
    "invitation": "20/m/ip",
    # Two requests a sign-in, and a whole office may share one address.
    "sso": "240/m/ip",
}
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_REAUTHENTICATION_TIMEOUT = 300
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
MFA_ADAPTER = "travelagent.accounts.mfa.MfaAdapter"
# Staff set every address, so allauth never marks one as verified.
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "travelagent.accounts.sso.SsoAdapter"
