"""That no entry was changed, dropped, added or moved without the hashes after it being made again.

A whole ledger has every id and every hash. A bundle of version 1 leaves out other tables and unfinished rounds. One of
version 2 has no hashes: see `proofs`.
"""

from hashlib import sha256

from service.evidence.bundles.manifest import Discrepancy
from service.ledger.closed import ROUND_CORRECTED
from service.ledger.columns import Columns
from service.ledger.entry import GENESIS, VENUE, Entry
from service.tables.arrangements import TABLE_EVENTS


def place_in_words(chain: str) -> str:
    return "the venue's chain" if chain == VENUE else f"table {chain}"


class BadEvent(Discrepancy):
    def __init__(self, entry: Entry, problem: str) -> None:
        super().__init__(entry, problem)  # as given, so that it can come back from another process
        self.id = entry.id

    def __str__(self) -> str:
        entry, problem = self.args
        place = place_in_words(entry.chain)
        place += f", round {entry.round}" if entry.round else ""
        place += f", number {entry.seq} in its chain" if entry.seq else ""
        return f"Event {entry.id} ({place}, {entry.type}) {problem}."


class Order:
    """Across all chains."""

    def __init__(self, *, whole: bool) -> None:
        self._whole, self._id, self._epoch = whole, 0, 0

    def begin_at(self, entry: Entry) -> None:
        self._id, self._epoch = entry.id, entry.epoch

    def take(self, entries: Columns) -> tuple[int, BadEvent | None]:
        """How many are in order, and what is wrong with the next."""
        last_id, last_epoch = self._id, self._epoch
        for at, (number, epoch) in enumerate(zip(entries.ids, entries.epochs, strict=True)):
            if number <= last_id:
                return at, BadEvent(entries.entry(at), "is out of order")
            if self._whole and number != last_id + 1:
                return at, BadEvent(entries.entry(at), f"follows a gap: event {last_id + 1} is missing")
            if epoch != last_epoch and not (type(epoch) is type(last_epoch) is int and epoch > last_epoch):
                return at, BadEvent(entries.entry(at), "is from an earlier epoch than the event before it")
            last_id, last_epoch = number, epoch
        self._id, self._epoch = last_id, last_epoch
        return len(entries.ids), None


class Chains:
    def __init__(self, *, whole: bool) -> None:
        self._whole = whole
        self._heads: dict[str, tuple[int, str]] = {}

    def begin_at(self, entry: Entry) -> None:
        self._heads[entry.chain] = entry.seq, entry.hash

    def take(self, chain: str, entries: Columns) -> tuple[int, BadEvent | None]:
        """How many follow from those before them, and what is wrong with the next."""
        last_seq, link = self._heads.get(chain) or (0, GENESIS)
        for at, (seq, stored, body) in enumerate(zip(entries.seqs, entries.hashes, entries.bodies, strict=True)):
            is_linked = seq == last_seq + 1 and link and body and sha256((link + body).encode()).hexdigest() == stored
            if not is_linked and (problem := self._problem(entry := entries.entry(at), last_seq)):
                return at, BadEvent(entry, problem)
            last_seq, link = seq, stored
        self._heads[chain] = last_seq, link
        return len(entries.ids), None

    def _problem(self, entry: Entry, last_seq: int) -> str:
        """With an entry that does not follow from the last, which is allowed only where a bundle holds hashes back."""
        if not isinstance(entry.seq, int) or entry.seq <= last_seq:
            return "is out of order"
        if not (entry.hash or self._whole or entry.chain == VENUE):
            return "" if entry.type == ROUND_CORRECTED or entry.type in TABLE_EVENTS else "has lost its hash"
        if entry.seq > last_seq + 1:
            return f"follows a gap: number {last_seq + 1} of its chain is missing or was moved"
        return "does not match its hash: it was changed"
