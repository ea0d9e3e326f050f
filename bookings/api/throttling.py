"""Rate limits, counted across processes. When Redis is down, requests go through.

DRF's own throttles keep a list of times that they read and write back, which loses counts between
processes and grows with the limit.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.cache import cache
from django.utils import timezone
from redis import RedisError
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from bookings.checks import RATE
from bookings.providers import counters
from travelagent.accounts.authentication import BearerAuthentication


@dataclass(frozen=True)
class Window:
    """The period now running, of a limit written as count/seconds."""

    key: str
    allowed: int
    seconds_left: int

    @classmethod
    def current(cls, name: str, limit: str) -> "Window":
        allowed, seconds = map(int, limit.split("/"))
        number, gone = divmod(timezone.now().timestamp(), seconds)
        return cls(f"api:{name}:{number:.0f}", allowed, math.ceil(seconds - gone))

    def take(self) -> bool:
        """Count one more, and return whether that is within the limit."""
        with suppress(RedisError):
            return counters.increase(self.key, lifetime=self.seconds_left + 1) <= self.allowed
        return True

    @property
    def is_used_up(self) -> bool:
        with suppress(RedisError):
            return bool(cache.get(self.key, 0) >= self.allowed)
        return False


class RequestThrottle(BaseThrottle):
    """For each person, whatever their tokens. For the schema and its docs, for each address."""

    def allow_request(self, request: Request, view: Any) -> bool:
        who = f"person:{request.user.pk}" if request.user.pk else f"address:{_address(request)}"
        self.window = Window.current(who, settings.API_RATE_LIMIT)
        return self.window.take()

    def wait(self) -> int:
        return self.window.seconds_left


class ThrottledBearerAuthentication(BearerAuthentication):
    """An address that has sent too many bad tokens is not told whether the next one is good."""

    def authenticate(self, request: Request) -> Any:
        if "Authorization" not in request.headers:
            return None
        failures = Window.current(f"failed:{_address(request)}", settings.API_FAILED_TOKEN_LIMIT)
        if failures.is_used_up:
            raise Throttled(failures.seconds_left)
        try:
            return super().authenticate(request)
        except AuthenticationFailed:
            failures.take()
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
