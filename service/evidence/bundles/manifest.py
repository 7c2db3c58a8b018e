"""The stored format of a bundle: its members and its manifest. None of it may ever change."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from typing import Literal

from pydantic import Field

from service.basics.errors import BadInput
from service.basics.formatting import counted, listed
from service.evidence.selection import Selection
from service.evidence.snapshot import Venue
from service.games.game import Model
from service.ledger.entry import Entry
from service.ledger.search import NEVER

MANIFEST = "manifest.json"
SIGNATURE = "manifest.sig"
PUBLIC_KEY = "venue.pub"
EVENTS = "events.jsonl"
RULES = "rules.json"
HANDS = "hands.csv"
PROOF = "proof.json"

VERSION = 2
"""A bundle in format 1 holds whole chains with their hashes. One in format 2 holds a selection with its proof."""


class Discrepancy(BadInput):
    """Evidence that is not as it was signed or recorded. The message never holds a card or a hash."""


class ChainHead(Model):
    """The last disclosed entry of a chain. Its hash stands for the whole chain up to there.

    From format 2 the hash is salted, `seq` is the size of the chain's tree, and the venue's `id` is the `as_of` event.
    """

    id: int
    seq: int = Field(lt=NEVER)
    hash: str
    time_ms: int = 0
    peaks: tuple[str, ...] = ()


WhyLeftOut = Literal["mode", "day"]


class StatedFacts(Model):
    """What a reader needs from events outside the selection. The venue works it out and signs it, with no proof."""

    gaps: tuple[tuple[Literal["restore", "failure", "stop", "clock"], int, int], ...] = ()  # cause, from and to
    # By a session's opener: what play outside the selection adds to each of its `SESSION_SUMS`.
    sessions: dict[int, tuple[int, int, int, int, int, int]] = {}  # noqa: RUF012
    # By table, and the first round of each run that a selection of whole days or tables passes over.
    left_out: dict[str, dict[int, WhyLeftOut]] = {}  # noqa: RUF012
    # By table, where its chain stops at the delay on unturned cards: how many hands of the selection that leaves out.
    held_back: dict[str, int] = {}  # noqa: RUF012

    def held_back_in_words(self) -> str:
        """Says which hands the delay on unturned cards left out. The text is empty if it left out none."""
        hands = [f"{counted(count, 'hand')} at {table}" for table, count in self.held_back.items() if count]
        return f"Left out by the delay on unturned cards: {listed(hands)}. A later bundle has them." if hands else ""


SESSION_SUMS = ("rounds", "rounds_win", "paper_totals", "mispaid", "made_good", "written_off")


class Manifest(Model):
    """What the venue signs in a bundle or a checkpoint."""

    version: int = 1
    kind: Literal["bundle", "checkpoint"]
    venue: Venue
    as_of: int
    as_of_time: str
    selection: Selection
    tables: tuple[str, ...] | None  # those whose chains it covers; none means all the venue's
    heads: dict[str, ChainHead]  # by chain
    unchained: dict[int, tuple[str, str]]  # by id: the chain and digest of each entry disclosed after its chain's head
    files: dict[str, str] = {}  # noqa: RUF012  # the SHA-256 of each member
    stated: StatedFacts = StatedFacts()
    table_parts: tuple[str, ...] = ()  # see table_parts.py
    # In a checkpoint, by id: the table and round of the latest corrections, so that no bundle can leave one out.
    corrections: dict[int, tuple[str, int]] = {}  # noqa: RUF012

    @property
    def has_trees(self) -> bool:
        return self.version > 1

    def covers(self, chain: str) -> bool:
        return self.tables is None or chain in self.tables or chain in self.heads


def runs_between(rounds: Sequence[int]) -> list[range]:
    """Gives the runs of numbers that are missing between these, which are in order."""
    return [range(before + 1, after) for before, after in pairwise(rounds) if after > before + 1]


def body_digest(entry: Entry) -> str:
    """Gives the digest by which a manifest in format 1 lists an entry."""
    return sha256(entry.body).hexdigest()
