"""Amadeus's wire format."""

from travelagent.sandbox.formats.amadeus.api import Amadeus

__all__ = ["Amadeus"]
