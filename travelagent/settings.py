"""Settings, all from the environment. docs/configuration.md describes each variable."""

from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

django_stubs_ext.monkeypatch()

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = Path(env.str("DATA_DIR", "data")).resolve()


def seconds(name: str, default: float) -> timedelta:
    return timedelta(seconds=env.float(name, default))


def names(name: str, default: str) -> list[str]:
    listed: str = env.str(name, default)
    return listed.lower().replace(",", " ").split()


# The company

COMPANY_NAME = env.str("COMPANY_NAME", "your company")
COMPANY_COUNTRY = env.str("COMPANY_COUNTRY", "US")
COMPANY_CURRENCY = env.str("COMPANY_CURRENCY", "USD")
TRAVEL_DESK_EMAIL = env.str("TRAVEL_DESK_EMAIL", "")
AI_PROVIDER = env.str("AI_PROVIDER", COMPANY_NAME)
AI_DEPLOYER = env.str("AI_DEPLOYER", COMPANY_NAME)

# Suppliers

DEMO = env.bool("DEMO", False)
SANDBOX_URL = env.str("SANDBOX_URL", "")
FLIGHT_SUPPLIERS = names("FLIGHT_SUPPLIERS", "duffel")
HOTEL_SUPPLIERS = names("HOTEL_SUPPLIERS", "liteapi")
DUFFEL_TOKEN = env.str("DUFFEL_TOKEN", "")
LITEAPI_KEY = env.str("LITEAPI_KEY", "")
LITEAPI_PAYMENT_METHOD = env.str("LITEAPI_PAYMENT_METHOD", "ACC_CREDIT_CARD")
CHARGE_CARD = env.bool("CHARGE_CARD", True)
STRIPE_KEY = env.str("STRIPE_KEY", "")
STRIPE_CUSTOMER = env.str("STRIPE_CUSTOMER", "")
STRIPE_PAYMENT_METHOD = env.str("STRIPE_PAYMENT_METHOD", "")
SABRE_USER = env.str("SABRE_USER", "")
SABRE_PASSWORD = env.str("SABRE_PASSWORD", "")
SABRE_PCC = env.str("SABRE_PCC", "")
SABRE_URL = env.str("SABRE_URL", "")
SABRE_CUSTOMER_NUMBER = env.str("SABRE_CUSTOMER_NUMBER", "")
SABRE_MULTIPLE_BRANDS = env.bool("SABRE_MULTIPLE_BRANDS", True)
SABRE_PRINTER_PROFILE = env.int("SABRE_PRINTER_PROFILE", 1)
SABRE_COMMISSION_PERCENT = Decimal(env.str("SABRE_COMMISSION_PERCENT", "0"))
SABRE_HOTELS_INVOICE_AGENCY = env.bool("SABRE_HOTELS_INVOICE_AGENCY", False)
AMADEUS_CLIENT_ID = env.str("AMADEUS_CLIENT_ID", "")
AMADEUS_CLIENT_SECRET = env.str("AMADEUS_CLIENT_SECRET", "")
AMADEUS_TICKETING = env.str("AMADEUS_TICKETING", "issuance")
AMADEUS_QUEUING_OFFICE = env.str("AMADEUS_QUEUING_OFFICE", "")
AMADEUS_URL = env.str("AMADEUS_URL", "")
TRAVELPORT_CLIENT_ID = env.str("TRAVELPORT_CLIENT_ID", "")
TRAVELPORT_CLIENT_SECRET = env.str("TRAVELPORT_CLIENT_SECRET", "")
TRAVELPORT_USERNAME = env.str("TRAVELPORT_USERNAME", "")
TRAVELPORT_PASSWORD = env.str("TRAVELPORT_PASSWORD", "")
TRAVELPORT_ACCESS_GROUP = env.str("TRAVELPORT_ACCESS_GROUP", "")
TRAVELPORT_URL = env.str("TRAVELPORT_URL", "")
TRAVELPORT_TOKEN_URL = env.str("TRAVELPORT_TOKEN_URL", "")

# The travel agency that a GDS knows. The zone has no default: a wrong one misses void deadlines.
AGENCY_NAME = env.str("AGENCY_NAME", COMPANY_NAME)
AGENCY_PHONE = env.str("AGENCY_PHONE", "")
AGENCY_STREET = env.str("AGENCY_STREET", "")
AGENCY_CITY = env.str("AGENCY_CITY", "")
AGENCY_REGION = env.str("AGENCY_REGION", "")
AGENCY_POSTAL_CODE = env.str("AGENCY_POSTAL_CODE", "")
AGENCY_COUNTRY = env.str("AGENCY_COUNTRY", COMPANY_COUNTRY)
AGENCY_IATA_NUMBER = env.str("AGENCY_IATA_NUMBER", "")
AGENCY_TIME_ZONE = env.str("AGENCY_TIME_ZONE", "")

# Duffel may take 120 s over an order, and asks clients to wait 130.
SUPPLIER_TIMEOUT = seconds("SUPPLIER_TIMEOUT", 130)
# How long after it was sent a write may still take effect. Until then, absence proves nothing.
SUPPLIER_LANDING_WINDOW = seconds("SUPPLIER_LANDING_WINDOW", 300)
# The first wait after a failure. Later waits double it.
SUPPLIER_BACKOFF = seconds("SUPPLIER_BACKOFF", 2)
# Operations allowed across all workers, as "supplier" or "supplier.search" to "count/seconds".
SUPPLIER_RATE_LIMITS = env.dict(
    "SUPPLIER_RATE_LIMITS",
    default={"duffel": "20/1", "duffel.search": "30/60", "liteapi": "100/1", "stripe": "25/1"},
)

SEARCH_FEE = Decimal(env.str("SEARCH_FEE", "3.25"))
SEARCH_CACHE = seconds("SEARCH_CACHE", 900)
# How long a supplier is waited for, when another has offers.
SEARCH_PATIENCE = seconds("SEARCH_PATIENCE", 15)
SEARCH_BUDGET = env.int("SEARCH_BUDGET", 60)

# The policy's preview replays a draft on these. By string, since policy cannot import bookings.
POLICY_HISTORY = "bookings.history.past_searches"

# The language model

OPENAI_MODEL = env.str("OPENAI_MODEL", "")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
MODEL_TIMEOUT = seconds("MODEL_TIMEOUT", 15)
MODEL_CALLS_PER_BOOKING = env.int("MODEL_CALLS_PER_BOOKING", 30)

# Django

SECRET_KEY = env.str("SECRET_KEY", "")
DEBUG = env.bool("DEBUG", False)
SITE_URL = env.str("SITE_URL", "http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or "", "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https://")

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
    "allauth",
    "allauth.account",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]

ROOT_URLCONF = "travelagent.urls"
WSGI_APPLICATION = "travelagent.wsgi.application"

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

DATABASES = {"default": env.db("DATABASE_URL", f"sqlite:///{DATA_DIR / 'travelagent.sqlite3'}")}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # FULL, because a step's intent must be on disk before the supplier is called.
        # secure_delete, so that erased text does not linger in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        # A deferred transaction that starts writing fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
CACHES: dict[str, Any] = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
if REDIS_URL:
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 2, "socket_timeout": 2},
    }

vars().update(env.email_url("EMAIL_URL", "smtp://localhost:25"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("FROM_EMAIL", TRAVEL_DESK_EMAIL or "travel@localhost")

LANGUAGE_CODE = "en-us"
TIME_ZONE = env.str("TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": env.str("LOG_LEVEL", "WARNING")},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "travelagent.accounts.sign_in.ClosedSignupAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

# The admin

UNFOLD = {
    "SITE_TITLE": "travelagent",
    "SITE_HEADER": "travelagent",
    "SITE_SYMBOL": "flight",
    # The pages' accent, from lightest to darkest.
    "COLORS": {
        "primary": {
            "50": "#effaf7",
            "100": "#d7f2ec",
            "200": "#b0e4da",
            "300": "#7fd0c2",
            "400": "#4db5a6",
            "500": "#1f8f82",
            "600": "#0f6b62",
            "700": "#0e5851",
            "800": "#0f4742",
            "900": "#0f3b37",
            "950": "#062220",
        },
    },
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "travelagent.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["bookings.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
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
}

# Celery

SWEEP_INTERVAL = seconds("SWEEP_INTERVAL", 1)
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = (
    {"socket_connect_timeout": 2, "socket_timeout": 5} if REDIS_URL else {"polling_interval": 0.02}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
# A lost message costs only time, so a web request never waits for the broker to come back.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULE = {
    # Reconciliation notes in the database when it last ran, so a restart never skips a day.
    "reconcile": {"task": "bookings.tasks.reconcile", "schedule": timedelta(minutes=10)},
    "sweep": {
        "task": "bookings.tasks.sweep",
        "schedule": SWEEP_INTERVAL,
        "options": {"expires": 10 * SWEEP_INTERVAL.total_seconds()},
    },
}

# Audit

# Left empty, a key is created in DATA_DIR. Every process that seals or exports needs the same one.
AUDIT_KEY_FILE = env.str("AUDIT_KEY_FILE", "")
# Where checkpoints are copied, out of reach of whoever can write to the database.
AUDIT_CHECKPOINT_DIR = env.str("AUDIT_CHECKPOINT_DIR", "")
AUDIT_SEAL_INTERVAL = seconds("AUDIT_SEAL_INTERVAL", 60)
CELERY_BEAT_SCHEDULE["seal"] = {
    "task": "audit.tasks.seal",
    "schedule": AUDIT_SEAL_INTERVAL,
    "options": {"expires": AUDIT_SEAL_INTERVAL.total_seconds()},
}

# Privacy

# 0 keeps them for ever. A booking's days count from its last event.
RETAIN_BOOKINGS_DAYS = env.int("RETAIN_BOOKINGS_DAYS", 730)
RETAIN_SEARCH_RESULTS_DAYS = env.int("RETAIN_SEARCH_RESULTS_DAYS", 90)
RETAIN_EMAILS_DAYS = env.int("RETAIN_EMAILS_DAYS", 90)
CELERY_BEAT_SCHEDULE["forget"] = {
    "task": "bookings.tasks.forget",
    "schedule": timedelta(hours=1),
    "options": {"expires": 3600},
}
