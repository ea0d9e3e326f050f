"""Simulated suppliers: one inventory and one ledger, served in the real ones' wire formats."""

from travelagent.sandbox.app import Sandbox
from travelagent.sandbox.loopback import LoopbackTransport
from travelagent.sandbox.server import Server, serve
from travelagent.sandbox.sizes import Size

__all__ = ["LoopbackTransport", "Sandbox", "Server", "Size", "serve"]
