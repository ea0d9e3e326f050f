"""Flights from Amadeus, on its Enterprise REST API."""

from travelagent.suppliers.amadeus.calls import Amadeus

__all__ = ["Amadeus"]
