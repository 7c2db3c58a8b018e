"""Checks that no entry was changed, dropped, added or moved without the hashes after it being made again.

A whole ledger has every id and every hash. A bundle in format 1 leaves out other tables and unfinished rounds. One in
format 2 has no hashes: see `proofs`.
"""

from service.evidence.bundles.manifest import Discrepancy
from service.ledger.entry import GENESIS, VENUE, Entry, chain_hash
from service.ledger.events.rounds import RoundCorrected
from service.tables.arrangements import TABLE_EVENTS

AFTER_THE_HEAD = frozenset({RoundCorrected.type, *TABLE_EVENTS})
"""The types of event that a bundle may hold after a table's last finished round, since they have no live card."""


def place_in_words(chain: str) -> str:
    return "the venue's chain" if chain == VENUE else f"table {chain}"


class BadEvent(Discrepancy):
    """A finding about one entry. `problem` ends a sentence whose subject is the entry."""

    def __init__(self, entry: Entry, problem: str) -> None:
        super().__init__(entry, problem)  # as given, so that it can come back from another process
        self.id = entry.id

    def __str__(self) -> str:
        entry, problem = self.args
        place = place_in_words(entry.chain)
        if entry.round:
            place += f", round {entry.round}"
        if entry.seq:
            place += f", number {entry.seq} in its chain"
        return f"Event {entry.id} ({place}, {entry.type}) {problem}."


class OrderCheck:
    """Checks that ids rise and epochs never fall, across all chains."""

    def __init__(self, *, has_every_id: bool) -> None:
        self._has_every_id = has_every_id
        self._last_id = 0
        self._last_epoch = 0

    def begin_at(self, entry: Entry) -> None:
        """Takes an entry on trust, and goes on from there."""
        self._last_id = entry.id
        self._last_epoch = entry.epoch

    def take(self, entry: Entry) -> None:
        if entry.id <= self._last_id:
            raise BadEvent(entry, "is out of order")
        if self._has_every_id and entry.id != self._last_id + 1:
            raise BadEvent(entry, f"follows a gap: event {self._last_id + 1} is missing")
        if entry.epoch != self._last_epoch and not _is_greater(entry.epoch, self._last_epoch):
            raise BadEvent(entry, "is from an earlier epoch than the event before it")
        self._last_id = entry.id
        self._last_epoch = entry.epoch


class HashCheck:
    """Checks that each entry is numbered and hashed onto the one before it in its chain."""

    def __init__(self, *, has_every_hash: bool) -> None:
        self._has_every_hash = has_every_hash
        self._ends: dict[str, tuple[int, str]] = {}  # by chain: the last number and hash

    def begin_at(self, entry: Entry) -> None:
        """Takes an entry on trust, and goes on from there."""
        self._ends[entry.chain] = entry.seq, entry.hash

    def take(self, entry: Entry) -> None:
        last_seq, last_hash = self._ends.get(entry.chain, (0, GENESIS))
        if not _follows(entry, last_seq, last_hash):
            self._check_break(entry, last_seq)
        self._ends[entry.chain] = entry.seq, entry.hash

    def _check_break(self, entry: Entry, last_seq: int) -> None:
        """Raises for an entry that does not follow from the last, unless a bundle rightly holds its hash back."""
        if not _is_greater(entry.seq, last_seq):
            raise BadEvent(entry, "is out of order")
        if not entry.hash and not self._has_every_hash and entry.chain != VENUE:
            if entry.type not in AFTER_THE_HEAD:
                raise BadEvent(entry, "has lost its hash")
        elif entry.seq > last_seq + 1:
            raise BadEvent(entry, f"follows a gap: number {last_seq + 1} of its chain is missing or was moved")
        else:
            raise BadEvent(entry, "does not match its hash: it was changed")


def _follows(entry: Entry, last_seq: int, last_hash: str) -> bool:
    if not last_hash or not isinstance(entry.data_json, str):
        return False
    try:
        return entry.seq == last_seq + 1 and entry.hash == chain_hash(last_hash, entry.body)
    except (TypeError, AttributeError):  # SQLite lets a column hold a value of any kind
        return False


def _is_greater(one: object, other: object) -> bool:
    """Whether both are integers, as a changed ledger's values need not be, and the first is the greater."""
    return isinstance(one, int) and isinstance(other, int) and one > other
