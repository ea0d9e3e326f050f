"""Travelport's wire format."""

from travelagent.sandbox.formats.travelport.api import Travelport

__all__ = ["Travelport"]
