"""Logging."""

from travelagent.settings.environment import env

LOG_LEVEL = env.str("LOG_LEVEL", "WARNING").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "travelagent.logs.JsonFormatter"},
        "text": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"},
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": env.str("LOG_FORMAT", "json")}
    },
    # Below WARNING, libraries log requests' URLs and bodies, so LOG_LEVEL does not apply to them.
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        **{name: {"level": LOG_LEVEL} for name in ("audit", "bookings", "policy", "travelagent")},
    },
}
