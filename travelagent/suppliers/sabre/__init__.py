"""Flights and hotels from Sabre's REST APIs."""

from travelagent.suppliers.sabre.flights import Sabre
from travelagent.suppliers.sabre.hotels import SabreHotels

__all__ = ["Sabre", "SabreHotels"]
