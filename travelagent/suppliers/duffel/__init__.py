"""Flights from Duffel, API v2."""

from travelagent.suppliers.duffel.calls import Duffel

__all__ = ["Duffel"]
