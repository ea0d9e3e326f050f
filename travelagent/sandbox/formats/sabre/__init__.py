"""Sabre's wire format."""

from travelagent.sandbox.formats.sabre.api import Sabre

__all__ = ["Sabre"]
