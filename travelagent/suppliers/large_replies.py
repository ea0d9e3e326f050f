"""Parsed, a reply takes six times its size, so a process parses its large ones one at a time.

That costs no time, since only one thread runs Python anyway, and it leaves the other threads
their share: a transaction would otherwise wait for every parser after each of its statements.
"""

import threading
import zlib
from dataclasses import replace

from travelagent.suppliers.http import Reply

LARGE_BYTES = 2**17

parsing = threading.RLock()


class ParsingTurn:
    """One call's turn. It is given up before the call's next request, and when the call ends."""

    def __init__(self) -> None:
        self._held = False

    def wait_with(self, reply: Reply) -> Reply:
        """Return the reply once it may be parsed. Meanwhile it is kept compressed."""
        if len(reply.content) < LARGE_BYTES:
            return reply
        self._held = parsing.acquire(blocking=False)
        if not self._held:
            reply = replace(reply, content=zlib.compress(reply.content, level=1))
            self._held = parsing.acquire()
            reply = replace(reply, content=zlib.decompress(reply.content))
        return reply

    def give_up(self) -> None:
        if self._held:
            self._held = False
            parsing.release()
