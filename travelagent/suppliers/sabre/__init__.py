"""Flights and hotels from Sabre's REST APIs."""

from travelagent.suppliers.sabre.flights import Sabre

__all__ = ["Sabre"]
