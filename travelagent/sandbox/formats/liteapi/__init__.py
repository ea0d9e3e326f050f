"""LiteAPI's hotels API, version 3."""

from travelagent.sandbox.formats.liteapi.api import LiteApi

__all__ = ["LiteApi"]
