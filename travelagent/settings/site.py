"""Django itself, and the API."""

from typing import Any

from babel import Locale

from travelagent import redis_tls
from travelagent.settings.company import TRAVEL_DESK_EMAIL
from travelagent.settings.environment import DATA_DIR, PACKAGE_DIR, env
from travelagent.settings.sign_in import (
    ALLAUTH_TRUSTED_PROXY_COUNT,
    SIGN_IN_APPS,
    SIGN_IN_MIDDLEWARE,
)

INSTALLED_APPS = [
    "travelagent",
    "travelagent.accounts",
    "audit",
    "policy",
    "bookings",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    *SIGN_IN_APPS,
    "csp",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "bookings.operations.probes.answer_probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "travelagent.logs.log_requests",
    "travelagent.content_policy.ContentPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "travelagent.locales.follow_reader",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "bookings.web.polls.UnchangedPollMiddleware",
    *SIGN_IN_MIDDLEWARE,
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "travelagent.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel carries the checkout's top-level templates inside this package.
        "DIRS": [
            PACKAGE_DIR / "templates"
            if (PACKAGE_DIR / "templates").is_dir()
            else PACKAGE_DIR.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["travelagent.formats"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "travelagent.context_processors.site",
            ],
        },
    }
]

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True

# The default is the demo's. Production refuses to start on it.
DATABASE_URL = env.str("DATABASE_URL", "")
DATABASES = {
    "default": env.db_url_config(DATABASE_URL or f"sqlite:///{DATA_DIR / 'travelagent.sqlite3'}")
}
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DATABASE_POOL_SIZE = env.int("DATABASE_POOL_SIZE", 10)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["CONN_MAX_AGE"] = 60
    DATABASES["default"]["OPTIONS"] = {
        # FULL, because a step's intent must be on disk before the supplier is called.
        # secure_delete, so that erased text does not linger in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        # A deferred transaction that starts writing fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        # There is one writer at a time, and each plan holds its turn for seconds on a busy laptop.
        "timeout": 120,
    }
else:
    # A process has far more threads than connections. None is held during a supplier call.
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": DATABASE_POOL_SIZE,
        "timeout": 10,
        # The pool doubles its wait between reconnects. This limits the wait after an outage.
        "reconnect_timeout": 5,
    }
    if env.bool("DATABASE_PREPARED_STATEMENTS", True):
        DATABASES["default"]["OPTIONS"]["prepare_threshold"] = 0
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
REDIS_CA_FILE = env.str("REDIS_CA_FILE", "")
VERIFIED_REDIS_URL = redis_tls.require_verification(REDIS_URL, REDIS_CA_FILE)
CACHES: dict[str, Any] = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
if REDIS_URL:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": VERIFIED_REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 2, "socket_timeout": 2},
    }

EMAIL_URL = env.str("EMAIL_URL", "")
vars().update(env.email_url_config(EMAIL_URL or "smtp://localhost:25"))
if vars()["EMAIL_BACKEND"] == "django.core.mail.backends.smtp.EmailBackend":
    EMAIL_BACKEND = "travelagent.smtp.DeadlineBackend"
# Covers a whole send, which must end well before the first retry, a minute later.
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("FROM_EMAIL", TRAVEL_DESK_EMAIL or "travel@localhost")

LANGUAGE_CODE = env.str("LANGUAGE_CODE", "en-us").lower()
LANGUAGES = [
    (code, Locale.parse(code, sep="-").display_name)
    for code in dict.fromkeys([LANGUAGE_CODE, *map(str.lower, env.list("LANGUAGES", default=[]))])
]
LOCALE_PATHS = env.list("LOCALE_PATHS", default=[str(DATA_DIR / "locale")])
TIME_ZONE = env.str("TIME_ZONE", "UTC")

# The API

# As count/seconds: for each person, and for each address.
API_RATE_LIMIT = env.str("API_RATE_LIMIT", "6000/60")
API_FAILED_TOKEN_LIMIT = env.str("API_FAILED_TOKEN_LIMIT", "100/60")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "bookings.api.throttling.ThrottledBearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["bookings.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["bookings.api.throttling.RequestThrottle"],
    "NUM_PROXIES": ALLAUTH_TRUSTED_PROXY_COUNT,
    "EXCEPTION_HANDLER": "bookings.api.errors.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "travelagent API",
    "DESCRIPTION": "Book business trips. Replies come from an AI system.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "KindEnum": "bookings.api.serializers.common.KINDS",
        "ExtraKindEnum": ["seat", "bag"],
    },
}
