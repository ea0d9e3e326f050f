"""The configured adapters, and the one function through which they are called."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from django.conf import settings

from bookings import traffic
from bookings.states import Kind
from travelagent.suppliers.duffel import Duffel
from travelagent.suppliers.liteapi import LiteApi
from travelagent.suppliers.outcomes import Done, NotSent, Outcome, Recovery, Unknown
from travelagent.suppliers.protocols import FlightSupplier, HotelSupplier, Supplier
from travelagent.suppliers.stripe import Stripe

logger = logging.getLogger(__name__)

T = TypeVar("T")

NAMES = {Kind.FLIGHT: "duffel", Kind.HOTEL: "liteapi", Kind.PAYMENT: "stripe"}


def in_use() -> list[str]:
    return [
        name for kind, name in NAMES.items() if kind is not Kind.PAYMENT or settings.CHARGE_CARD
    ]


@cache
def supplier(name: str) -> Supplier:
    return connect(name, settings.SANDBOX_URL)


def shop(name: str) -> FlightSupplier | HotelSupplier:
    return cast("FlightSupplier | HotelSupplier", supplier(name))


def connect(name: str, sandbox: str, **options: Any) -> Supplier:
    """With a sandbox's address, the real keys are never used."""
    options["timeout"] = settings.SUPPLIER_TIMEOUT.total_seconds()
    match name, bool(sandbox):
        case "duffel", False:
            return Duffel(token=settings.DUFFEL_TOKEN, **options)
        case "duffel", True:
            return Duffel(token="duffel_test_sandbox", base_url=f"{sandbox}/duffel", **options)
        case "liteapi", False:
            method = settings.LITEAPI_PAYMENT_METHOD
            return LiteApi(key=settings.LITEAPI_KEY, payment_method=method, **options)
        case "liteapi", True:
            return LiteApi(
                key="sand_sandbox",
                search_url=f"{sandbox}/liteapi/search/v3.0",
                booking_url=f"{sandbox}/liteapi/book/v3.0",
                **options,
            )
        case "stripe", False:
            return Stripe(
                key=settings.STRIPE_KEY,
                customer=settings.STRIPE_CUSTOMER,
                payment_method=settings.STRIPE_PAYMENT_METHOD,
                **options,
            )
        case "stripe", True:
            return Stripe(
                key="sk_test_sandbox",
                customer="cus_sandbox",
                payment_method="pm_card_visa",
                base_url=f"{sandbox}/stripe",
                **options,
            )
    raise LookupError(f"There is no adapter for {name}.")


def call(name: str, request: Callable[[Any], Outcome[T]], *, urgent: bool = False) -> Outcome[T]:
    """Call an adapter, unless its supplier is down. An urgent call goes out regardless."""
    if not urgent and (left := traffic.outage_left(name)):
        return NotSent("supplier_down", detail="Recent calls to it failed.", retry_after=left)
    try:
        outcome = request(supplier(name))
    except Exception:
        logger.exception("The %s adapter raised.", name)
        outcome = Unknown("adapter_error")
    traffic.observe(name, outcome)
    if not isinstance(outcome, Done) and outcome.recovery is Recovery.REFRESH_TOKEN:
        supplier.cache_clear()  # The next call gets a new adapter, which authenticates afresh.
    return outcome
