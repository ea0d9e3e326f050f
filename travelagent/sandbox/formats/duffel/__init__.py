"""Duffel's flights API, version 2."""

from travelagent.sandbox.formats.duffel.api import Duffel

__all__ = ["Duffel"]
