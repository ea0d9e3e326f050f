"""Where the site is served, and what browsers are told to allow there."""

from urllib.parse import urlsplit

from csp.constants import NONE, SELF, UNSAFE_EVAL, UNSAFE_INLINE

from travelagent.settings.environment import env, names
from travelagent.settings.sign_in import OIDC_ISSUER
from travelagent.settings.suppliers import SANDBOX_URL

SECRET_KEY = env.str("SECRET_KEY", "")
DEBUG = env.bool("DEBUG", False)
# Runs production's processes and checks against the sandbox.
REHEARSAL = env.bool("REHEARSAL", False)

WEB_HOST = env.str("WEB_HOST", "127.0.0.1")
WEB_PORT = env.int("WEB_PORT", 8000)
WEB_THREADS = env.int("WEB_THREADS", 8)
PROXY_ADDRESSES = names("PROXY_ADDRESSES", "127.0.0.0/8, ::1")
METRICS_TOKEN = env.str("METRICS_TOKEN", "")

SITE_URL = env.str("SITE_URL", "http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or "", "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]

if SITE_URL.startswith("https://"):
    # The server itself speaks only HTTP, so there is a proxy, which must overwrite this header.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = env.int("HSTS_SECONDS", 365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Browsers apply form-action to every redirect that follows a POST.
_REDIRECTS = [
    "{0.scheme}://{0.netloc}".format(urlsplit(url))
    for url in (SANDBOX_URL or "https://checkout.stripe.com", OIDC_ISSUER)
    if url
]
# Whoever serves the tiles learns where each traveler is looking, so there are none by default.
MAP_TILES_URL = env.str("MAP_TILES_URL", "")
MAP_TILES_CREDIT = env.str("MAP_TILES_CREDIT", "")
_TILE_SERVERS = ["{0.scheme}://{0.netloc}".format(urlsplit(MAP_TILES_URL))] if MAP_TILES_URL else []
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:", *_TILE_SERVERS],
        "font-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF, *_REDIRECTS, *names("CSP_FORM_ACTIONS", "")],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}
CONTENT_SECURITY_POLICY_EXCEPTIONS = {
    # Unfold's Alpine evaluates attributes, and its templates have styles of their own.
    "/admin/": {"script-src": [UNSAFE_EVAL], "style-src": [UNSAFE_INLINE]},
    "/api/v1/docs/": {"style-src": [UNSAFE_INLINE]},
}
