"""That no entry was changed, dropped, added or moved without the hashes after it being made again.

A whole ledger has every id and every hash. A bundle leaves out other tables and unfinished rounds.
"""

from service.evidence.bundles.manifest import Discrepancy
from service.ledger.closed import ROUND_CORRECTED
from service.ledger.entry import GENESIS, VENUE, Entry, chain_hash
from service.tables.arrangements import TABLE_EVENTS


class BadEvent(Discrepancy):
    def __init__(self, entry: Entry, problem: str) -> None:
        super().__init__(entry, problem)  # as given, so that it can come back from another process
        self.id = entry.id

    def __str__(self) -> str:
        entry, problem = self.args
        place = "the venue's chain" if entry.chain == VENUE else f"table {entry.chain}"
        place += f", round {entry.round}" if entry.round else ""
        return f"Event {entry.id} ({place}, number {entry.seq} in its chain, {entry.type}) {problem}."


class Order:
    """Across all chains."""

    def __init__(self, *, whole: bool) -> None:
        self._whole, self._id, self._epoch = whole, 0, 0

    def begin_at(self, entry: Entry) -> None:
        self._id, self._epoch = entry.id, entry.epoch

    def take(self, entry: Entry) -> None:
        if entry.id != self._id + 1:
            if entry.id <= self._id:
                raise BadEvent(entry, "is out of order")
            if self._whole:
                raise BadEvent(entry, f"follows a gap: event {self._id + 1} is missing")
        if entry.epoch < self._epoch:
            raise BadEvent(entry, "is from an earlier epoch than the event before it")
        self._id, self._epoch = entry.id, entry.epoch


class Chains:
    def __init__(self, *, whole: bool) -> None:
        self._whole = whole
        self._heads: dict[str, tuple[int, str]] = {}

    def begin_at(self, entry: Entry) -> None:
        self._heads[entry.chain] = entry.seq, entry.hash

    def take(self, entry: Entry) -> None:
        _, chain, seq, _, _, kind, _, _, _, _, stored, _ = entry
        last_seq, link = self._heads.get(chain) or (0, GENESIS)
        if seq <= last_seq:
            raise BadEvent(entry, "is out of order")
        if stored or self._whole or chain == VENUE:
            if seq > last_seq + 1:
                raise BadEvent(entry, f"follows a gap: number {last_seq + 1} of its chain is missing or was moved")
            if not link or chain_hash(link, entry.body) != stored:
                raise BadEvent(entry, "does not match its hash: it was changed")
        elif kind != ROUND_CORRECTED and kind not in TABLE_EVENTS:
            raise BadEvent(entry, "has lost its hash")
        self._heads[chain] = seq, stored
