"""Flights from Travelport, JSON APIs v11, GDS content."""

from travelagent.suppliers.travelport.calls import Travelport

__all__ = ["Travelport"]
