"""Whether each supplier's settings lead to its live system or to its test system."""

import re

from django.conf import settings

_SABRE = ("SABRE_URL", r"https?://[^/]*(cert|crt|test)\.")
# For each supplier: the setting that picks the system, and how its value begins for a test one.
TEST_SYSTEMS = {
    "duffel": ("DUFFEL_TOKEN", "duffel_test_"),
    "liteapi": ("LITEAPI_KEY", "sand_"),
    "stripe": ("STRIPE_KEY", "[rs]k_test_"),
    "sabre": _SABRE,
    "sabre_hotels": _SABRE,
    "amadeus": ("AMADEUS_URL", r"https?://test\."),
    "travelport": ("TRAVELPORT_URL", r"https?://[^/]*\.pp\."),
}


def settings_by_mode() -> tuple[list[str], list[str]]:
    """The names of the settings in use that lead to a test system, and of those that are live.

    What is not recognised counts as live, so that a real purchase is never called a test.
    """
    card = ["stripe"] if settings.CHARGE_CARD else []
    in_use = (*settings.FLIGHT_SUPPLIERS, *settings.HOTEL_SUPPLIERS, *card)
    test, live = [], []
    for name, beginning in dict(TEST_SYSTEMS[key] for key in in_use if key in TEST_SYSTEMS).items():
        value = getattr(settings, name).strip()
        if re.match(beginning, value, re.IGNORECASE):
            test.append(name)
        elif value or name.endswith("_URL"):  # An empty address is the live system's.
            live.append(name)
    return test, live


def is_test_mode() -> bool:
    """Real suppliers are called, but only their test systems."""
    test, live = settings_by_mode()
    return bool(test) and not live and not settings.SANDBOX_URL


def books_nothing_real() -> bool:
    return bool(settings.SANDBOX_URL) or is_test_mode()
