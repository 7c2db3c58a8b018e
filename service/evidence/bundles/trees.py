"""The hash trees by which a bundle proves its events without showing the others. This is a stored format.

Each chain has a tree that only grows. A leaf is the salted digest of one event, and each node above is the digest of
two. A tree of any size is a row of *peaks*: the largest whole subtrees that fit, from the left. A peak is a node of
every later tree too, so a bundle that proves an event's way to its own peaks passes through each earlier checkpoint's.
"""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from service.ledger.entry import VENUE, Entry

SALT_DIGITS = 32
_CHECK_BYTES = 4


class TreeNode(NamedTuple):
    """The subtree with 2**level leaves that has `start` leaves before it."""

    start: int
    level: int

    @property
    def end(self) -> int:
        return self.start + (1 << self.level)

    @property
    def halves(self) -> tuple["TreeNode", "TreeNode"]:
        left = TreeNode(self.start, self.level - 1)
        return left, TreeNode(left.end, left.level)


def nodes_over(start: int, end: int) -> Iterator[TreeNode]:
    """Gives the fewest nodes that cover the leaves after `start`, up to `end`. From 0, they are the tree's peaks."""
    while start < end:
        level = (end - start).bit_length() - 1
        while start % (1 << level):
            level -= 1
        yield TreeNode(start, level)
        start += 1 << level


def place_of(entry: Entry) -> int:
    """Gives an entry's place among its tree's leaves, from 1. The venue's go by id, so that nobody can count them."""
    return entry.id if entry.chain == VENUE else entry.seq


def as_published(entry: Entry) -> Entry:
    """Gives an entry as its leaf has it. The venue's lose their number in the chain, so that nobody can count them."""
    return replace(entry, seq=0) if entry.chain == VENUE else entry


def leaf_digest(salt: str, body: bytes) -> bytes:
    return sha256(b"\0" + salt.encode() + body).digest()


def parent_digest(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def proof_text(salt: str, leaf: bytes) -> str:
    """Gives the proof on an event's line: its salt, and enough of its leaf to tell which line was changed."""
    return f"{salt}:{leaf[:_CHECK_BYTES].hex()}"


class PeakBuilder:
    """Works a tree's peaks out from its nodes, given from left to right, and keeps the `wanted` ones that it passes."""

    def __init__(self, wanted: set[TreeNode]) -> None:
        self.size = 0
        self.peaks: list[bytes] = []
        self.passed: dict[TreeNode, bytes] = {}
        self._wanted = {(node.end, node.level): node for node in wanted}

    def add(self, digest: bytes, level: int = 0) -> None:
        """Adds the next node. While it is the right half of a larger one, it is merged with the peak before it."""
        self.size += 1 << level
        while True:
            if node := self._wanted.get((self.size, level)):
                self.passed[node] = digest
            is_right_half = (self.size >> level) % 2 == 0
            if not is_right_half:
                break
            digest = parent_digest(self.peaks.pop(), digest)
            level += 1
        self.peaks.append(digest)
