"""Trusts forwarded headers only from the proxy, since any client can send them."""

import logging
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

logger = logging.getLogger(__name__)

Network = IPv4Network | IPv6Network

GATEWAY = "gateway"
"""Stands for the default gateway, from which Docker relays a port that is published on loopback."""
ROUTES = Path("/proc/net/route")
FORWARDED = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_")


def networks(names: Sequence[str]) -> list[Network]:
    """Parses addresses, networks and `gateway`. Raises ValueError for anything else."""
    if not names:
        raise ValueError("it is empty")
    return [ip_network(_default_gateway() if name == GATEWAY else name) for name in names]


def trust_only(proxies: Sequence[Network], application: WSGIApplication) -> WSGIApplication:
    @cache
    def warn_once() -> None:
        logger.warning(
            "Forwarded headers were ignored, since their sender is not in PROXY_ADDRESSES. "
            "If every page redirects to itself, add the proxy's address there."
        )

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer = ip_address(environ["REMOTE_ADDR"])
        if isinstance(peer, IPv6Address):
            peer = peer.ipv4_mapped or peer
        if not any(peer in network for network in proxies):
            for header in [name for name in environ if name.startswith(FORWARDED)]:
                del environ[header]
                warn_once()
        return application(environ, start_response)

    return guarded


def _default_gateway() -> IPv4Address:
    """Linux lists each route's addresses in hexadecimal, in the machine's byte order."""
    routes = ROUTES.read_text().splitlines()[1:] if ROUTES.exists() else []
    for route in routes:
        _, destination, gateway, *_ = route.split()
        if int(destination, 16) == 0 and int(gateway, 16):
            return IPv4Address(int(gateway, 16).to_bytes(4, sys.byteorder))
    raise ValueError("this host has no default gateway")
