"""A Merkle tree, so that one chain is shown to be in a checkpoint without revealing the others.

Neighbours are hashed in pairs, and an odd one out moves up unchanged, as in RFC 9162.
"""

from collections.abc import Sequence

from audit.evidence.hashing import digest


class Tree:
    def __init__(self, leaves: Sequence[str]) -> None:
        self._levels = [list(leaves)]
        while len(level := self._levels[-1]) > 1:
            parents = [_join(level[i], level[i + 1]) for i in range(0, len(level) - 1, 2)]
            self._levels.append(parents + level[2 * len(parents) :])

    @property
    def root(self) -> str:
        return self._levels[-1][0]

    def path(self, position: int) -> list[str]:
        """The siblings on the way from a leaf to the root."""
        return [
            level[sibling]
            for height, level in enumerate(self._levels)
            if (sibling := (position >> height) ^ 1) < len(level)
        ]


def includes(root: str, leaf: str, *, position: int, size: int, path: Sequence[str]) -> bool:
    if not 0 <= position < size:
        return False
    node, siblings = leaf, list(reversed(path))
    while size > 1:
        if position ^ 1 < size:
            if not siblings:
                return False
            node = _join(siblings.pop(), node) if position % 2 else _join(node, siblings.pop())
        position, size = position // 2, (size + 1) // 2
    return node == root and not siblings


def _join(left: str, right: str) -> str:
    return digest("node", bytes.fromhex(left + right))
