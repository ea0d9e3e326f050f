"""Parsed, a reply takes six times its size, so a process parses its large ones one at a time.

That costs no time, since only one thread runs Python anyway, and it leaves the other threads
their share: a transaction would otherwise wait for every parser after each of its statements.
"""

import threading

LARGE_BYTES = 2**17

parsing = threading.RLock()


class ParsingTurn:
    """One call's turn. It is given up before the call's next request, and when the call ends."""

    def __init__(self) -> None:
        self._held = False

    def take_if_large(self, content: bytes) -> None:
        if len(content) >= LARGE_BYTES:
            self._held = parsing.acquire()

    def give_up(self) -> None:
        if self._held:
            self._held = False
            parsing.release()
