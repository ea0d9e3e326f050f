"""Hotels from LiteAPI, v3."""

from travelagent.suppliers.liteapi.calls import LiteApi

__all__ = ["LiteApi"]
