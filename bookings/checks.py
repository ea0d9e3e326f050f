"""Settings that would fail only in the middle of a booking are reported before it starts."""

import re
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error

RATE = re.compile(r"[1-9][0-9]*/[1-9][0-9]*")


def check_rate_limits(**kwargs: Any) -> list[CheckMessage]:
    return [
        Error(
            f"SUPPLIER_RATE_LIMITS gives {lane} the limit {limit!r}.",
            hint="Write count/seconds, as in duffel.search=30/60.",
            id="bookings.E001",
        )
        for lane, limit in settings.SUPPLIER_RATE_LIMITS.items()
        if not RATE.fullmatch(limit)
    ]


def check_keys(**kwargs: Any) -> list[CheckMessage]:
    needed = ["TRAVEL_DESK_EMAIL"]
    if not settings.SANDBOX_URL:
        needed += ["DUFFEL_TOKEN", "LITEAPI_KEY"]
        if settings.CHARGE_CARD:
            needed += ["STRIPE_KEY", "STRIPE_CUSTOMER", "STRIPE_PAYMENT_METHOD"]
    missing = (name for name in needed if not getattr(settings, name))
    return [Error(f"{name} is not set.", id="bookings.E002") for name in missing]
