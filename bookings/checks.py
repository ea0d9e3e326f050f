"""Settings that would fail only in the middle of a booking are reported before it starts."""

import re
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.core.checks import CheckMessage, Error

from bookings.core.products import PRODUCTS
from bookings.providers import registry
from travelagent.supplier_modes import settings_by_mode

PHONE = re.compile(r"\+[1-9][0-9]{6,14}")
COUNTRY = re.compile("[A-Z]{2}")
RATE = re.compile(r"[1-9][0-9]*/[1-9][0-9]*")
TILES = re.compile(r"https?://[\w.:-]+/(?=.*\{x})(?=.*\{y})(?=.*\{z})([^{}\s]|\{[xyz]})+")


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


def check_map(**kwargs: Any) -> list[CheckMessage]:
    if not settings.MAP_TILES_URL or TILES.fullmatch(settings.MAP_TILES_URL):
        return []
    hint = "Write it as https://tiles.example.com/{z}/{x}/{y}.png, with nothing else in braces."
    return [Error("MAP_TILES_URL is not an address of tiles.", hint=hint, id="bookings.E005")]


def check_suppliers(**kwargs: Any) -> list[CheckMessage]:
    problems = []
    for kind, product in PRODUCTS.items():
        setting = product.suppliers_setting
        known = [name for name, entry in registry.SUPPLIERS.items() if entry.kind is kind]
        chosen = registry.switched_on(kind)
        if not chosen or not set(chosen) <= set(known):
            problems.append(f"{setting} must list some of {', '.join(known)}, not {chosen}.")
    billed_at_desk = not (settings.SABRE_HOTELS_INVOICE_AGENCY or settings.SANDBOX_URL)
    if "sabre_hotels" in settings.HOTEL_SUPPLIERS and settings.CHARGE_CARD and billed_at_desk:
        problems.append(
            "A Sabre room would be paid twice: on the company card, and by the guest at the desk. "
            "Set SABRE_HOTELS_INVOICE_AGENCY if hotels invoice you instead, or CHARGE_CARD=false."
        )
    if bool(settings.STRIPE_CUSTOMER) != bool(settings.STRIPE_PAYMENT_METHOD):
        problems.append("Set both STRIPE_CUSTOMER and STRIPE_PAYMENT_METHOD, or neither.")
    if settings.AMADEUS_TICKETING not in ("issuance", "queue"):
        problems.append("AMADEUS_TICKETING must be issuance or queue.")
    if settings.AGENCY_TIME_ZONE and settings.AGENCY_TIME_ZONE not in available_timezones():
        problems.append("AGENCY_TIME_ZONE must name a time zone, such as Europe/Berlin.")
    if settings.AGENCY_PHONE and not PHONE.fullmatch(settings.AGENCY_PHONE):
        problems.append("AGENCY_PHONE must be a plus sign and digits, such as +13125550199.")
    if not COUNTRY.fullmatch(settings.AGENCY_COUNTRY):
        problems.append("AGENCY_COUNTRY must be two capitals, such as US.")
    return [Error(problem, id="bookings.E003") for problem in problems]


def check_modes(**kwargs: Any) -> list[CheckMessage]:
    test, live = settings_by_mode()
    if not (test and live) or settings.SANDBOX_URL:
        return []
    return [
        Error(
            f"Test and live suppliers are mixed. Test: {', '.join(test)}. Live: {', '.join(live)}.",
            hint="A real card could pay for a test order, or the reverse. Use one mode for all.",
            id="bookings.E004",
        )
    ]


def check_keys(**kwargs: Any) -> list[CheckMessage]:
    missing = [] if settings.TRAVEL_DESK_EMAIL else ["TRAVEL_DESK_EMAIL"]
    for name in () if settings.SANDBOX_URL else registry.in_use():
        missing += registry.SUPPLIERS[name].missing_settings if name in registry.SUPPLIERS else []
    return [Error(f"{name} is not set.", id="bookings.E002") for name in dict.fromkeys(missing)]
