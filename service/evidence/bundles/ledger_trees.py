"""A ledger's side of the trees: the salts, and any node's digest.

Salts are made from the ledger's secret, so nobody can test a guess at an event that a bundle leaves out.
"""

from bisect import bisect_right
from hashlib import blake2b, sha256
from typing import NamedTuple

from service.evidence.bundles.table_parts import take_apart
from service.evidence.bundles.trees import (
    SALT_DIGITS,
    TreeNode,
    as_published,
    leaf_digest,
    nodes_over,
    parent_digest,
    place_of,
    proof_text,
)
from service.ledger.digest_file import DigestCache
from service.ledger.entry import GENESIS, VENUE, Entry, chain_hash
from service.ledger.ledger import Ledger
from service.ledger.salt import salt_secret

_BLOCK_LEVEL = 10  # nodes from this level up are remembered, and lower ones come from reading one block of events


class _LeafBlock(NamedTuple):
    """The leaves under one node of `_BLOCK_LEVEL`."""

    chain: str
    start: int
    leaves: dict[int, bytes]  # by place


class LedgerTrees:
    """The hash tree of each of a ledger's chains, worked out as far as it is asked for."""

    def __init__(self, ledger: Ledger, remembered: DigestCache) -> None:
        self._ledger = ledger
        self._remembered = remembered
        self._secret = sha256(salt_secret(ledger)).digest()
        self._blocks: dict[str, _LeafBlock] = {}  # the last that was read of each chain

    def _salted(self, use: bytes, text: bytes, size: int = 32) -> bytes:
        return blake2b(text, digest_size=size, key=self._secret, person=use).digest()

    def _salt_for(self, text: bytes) -> str:
        return self._salted(b"salt", text, SALT_DIGITS // 2).hex()

    def _salt_and_leaf(self, body: bytes) -> tuple[str, bytes]:
        salt = self._salt_for(body)
        return salt, leaf_digest(salt, body)

    def published(self, entry: Entry) -> tuple[Entry, dict[str, str]]:
        """Gives an entry as its leaf has it, and by table the text of any parts that were taken out of it."""
        return take_apart(as_published(entry), self._salt_for)

    def leaf(self, entry: Entry) -> bytes:
        published, _ = self.published(entry)
        return self._salt_and_leaf(published.body)[1]

    def proof(self, body: bytes) -> str:
        """Gives the proof for the line of a published entry with this body."""
        return proof_text(*self._salt_and_leaf(body))

    def salted_hash(self, last: Entry, size: int) -> str:
        """Gives a digest of a whole chain, which only the ledger can check. It hides whether the chain has grown."""
        return self._salted(b"head", f"{size} {last.hash}".encode()).hex()

    def peaks(self, chain: str, size: int) -> tuple[str, ...]:
        return tuple(self.digest(chain, node).hex() for node in nodes_over(0, size))

    def digest(self, chain: str, node: TreeNode) -> bytes:
        if node.level < _BLOCK_LEVEL:
            return self._from_leaves(chain, node)
        last = self.last_by(chain, node.end)
        if last is None or place_of(last) <= node.start:
            return self._blank(chain, node)
        # The key has the chain's hash, so a digest is never used for a history that has changed.
        key = self._salted(b"key", f"{chain} {node.start} {node.level} {last.hash}".encode(), 16)
        if known := self._remembered.get(key):
            return known
        left, right = node.halves
        digest = parent_digest(self.digest(chain, left), self.digest(chain, right))
        self._remembered.added[key] = digest
        return digest

    def last_by(self, chain: str, place: int) -> Entry | None:
        """Gives a chain's last entry at or before a place in its tree."""
        return self._ledger.chain_entry(chain, self._seq_by(chain, place))

    def _seq_by(self, chain: str, place: int) -> int:
        if chain != VENUE:
            return place

        def id_at(seq: int) -> int:
            entry = self._ledger.chain_entry(VENUE, seq)
            return entry.id if entry else 0

        count = self._ledger.chain_latest(VENUE)[0].seq
        return bisect_right(range(1, count + 1), place, key=id_at)

    def _blank(self, chain: str, node: TreeNode) -> bytes:
        """Gives the digest of a node with no entry under it, as most of the venue's are. It looks like any other."""
        return self._salted(b"blank", f"{chain} {node.start} {node.level}".encode())

    def _from_leaves(self, chain: str, node: TreeNode) -> bytes:
        leaves = self._block_at(chain, node.start).leaves
        row = [leaves.get(place) for place in range(node.start + 1, node.end + 1)]
        for level in range(node.level):
            width = 2**level  # the leaves under each node of this row
            above: list[bytes | None] = []
            for at in range(0, len(row), 2):
                left, right = row[at : at + 2]
                if not (left or right):
                    above.append(None)
                    continue
                left_start = node.start + at * width
                left = left or self._blank(chain, TreeNode(left_start, level))
                right = right or self._blank(chain, TreeNode(left_start + width, level))
                above.append(parent_digest(left, right))
            row = above
        return row[0] or self._blank(chain, node)

    def _block_at(self, chain: str, start: int) -> _LeafBlock:
        block = TreeNode(start - start % 2**_BLOCK_LEVEL, _BLOCK_LEVEL)
        if chain not in self._blocks or self._blocks[chain].start != block.start:
            self._blocks[chain] = _LeafBlock(chain, block.start, self._leaves_under(chain, block))
        return self._blocks[chain]

    def _leaves_under(self, chain: str, block: TreeNode) -> dict[int, bytes]:
        """Gives the leaves by place. An entry that does not match its hash has none, so no bundle can prove it."""
        leaves = {}
        link = GENESIS
        seq_before = self._seq_by(chain, block.start)
        last_seq = self._seq_by(chain, block.end)
        for entry in self._ledger.chain_between(chain, seq_before, last_seq):  # the one before gives the first link
            body = entry.body
            if place_of(entry) > block.start and entry.hash == chain_hash(link, body):
                leaves[place_of(entry)] = self.leaf(entry) if chain == VENUE else self._salt_and_leaf(body)[1]
            link = entry.hash
        return leaves
