"""Rate limits, counted across processes. When Redis is down, requests go through.

DRF's own throttles keep a list of times that they read and write back, which loses counts between
processes and grows with the limit.
"""

from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.core import checks
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from bookings.checks import RATE
from bookings.providers.counters import RateWindow
from travelagent.accounts.authentication import BearerAuthentication


class RequestThrottle(BaseThrottle):
    """For each person, whatever their tokens. For the schema and its docs, for each address."""

    def allow_request(self, request: Request, view: Any) -> bool:
        who = f"person:{request.user.pk}" if request.user.pk else f"address:{_address(request)}"
        self.window = RateWindow.current(f"api:{who}", settings.API_RATE_LIMIT)
        return self.window.hit()

    def wait(self) -> int:
        return self.window.seconds_left


class ThrottledBearerAuthentication(BearerAuthentication):
    """An address that has sent too many bad tokens is not told whether the next one is good."""

    def authenticate(self, request: Request) -> Any:
        if "Authorization" not in request.headers:
            return None
        name = f"api:failed:{_address(request)}"
        failures = RateWindow.current(name, settings.API_FAILED_TOKEN_LIMIT)
        if failures.is_used_up:
            raise Throttled(failures.seconds_left)
        try:
            return super().authenticate(request)
        except AuthenticationFailed:
            failures.hit()
            raise


def _address(request: Request) -> str:
    """One IPv6 host has a whole /64 to choose from."""
    try:
        address = ip_address(BaseThrottle().get_ident(request))
    except ValueError:
        return str(request.META.get("REMOTE_ADDR"))
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((address, 64), strict=False))
    return str(address)


def check_limits(**kwargs: Any) -> list[checks.CheckMessage]:
    return [
        checks.Error(f"{name} must be count/seconds, such as 100/60.", id="bookings.E010")
        for name in ("API_RATE_LIMIT", "API_FAILED_TOKEN_LIMIT")
        if not RATE.fullmatch(getattr(settings, name))
    ]
