"""That no entry was changed, dropped, added or moved without the hashes after it being made again.

A whole ledger has every id and every hash. A bundle leaves out other tables and unfinished rounds.
"""

from collections.abc import Iterable

from service.evidence.bundles.manifest import Bodies, Discrepancy
from service.ledger.closed import ROUND_CORRECTED
from service.ledger.entry import GENESIS, VENUE, Entry, chain_hash
from service.tables.arrangements import TABLE_EVENTS

_CHANGED = "does not match its hash: it was changed"


class BadEvent(Discrepancy):
    def __init__(self, entry: Entry, problem: str) -> None:
        super().__init__(entry, problem)  # as given, so that it can come back from another process
        self.entry, self.id = entry, entry.id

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

    def take(self, entries: Iterable[Entry]) -> None:
        last_id, last_epoch = self._id, self._epoch
        for entry in entries:
            number, epoch = entry.id, entry.epoch
            if number != last_id + 1:
                if number <= last_id:
                    raise BadEvent(entry, "is out of order")
                if self._whole:
                    raise BadEvent(entry, f"follows a gap: event {last_id + 1} is missing")
            if epoch != last_epoch and not (
                isinstance(epoch, int) and isinstance(last_epoch, int) and epoch > last_epoch
            ):
                raise BadEvent(entry, "is from an earlier epoch than the event before it")
            last_id, last_epoch = number, epoch
        self._id, self._epoch = last_id, last_epoch


class Chains:
    def __init__(self, *, whole: bool) -> None:
        self._whole = whole
        self._heads: dict[str, tuple[int, str]] = {}

    def begin_at(self, entry: Entry) -> None:
        self._heads[entry.chain] = entry.seq, entry.hash

    def take(self, chain: str, entries: Iterable[Entry], bodies: Bodies | None = None) -> None:
        """`bodies` saves making them again."""
        last_seq, link = self._heads.get(chain) or (0, GENESIS)
        try:
            for entry in entries:
                seq, stored = entry.seq, entry.hash
                if seq <= last_seq:
                    raise BadEvent(entry, "is out of order")
                if stored or self._whole or chain == VENUE:
                    if seq > last_seq + 1:
                        gap = f"number {last_seq + 1} of its chain is missing or was moved"
                        raise BadEvent(entry, f"follows a gap: {gap}")
                    body = bodies[entry.id].encode() if bodies else entry.body
                    if not link or chain_hash(link, body) != stored or type(entry.data_json) is not str:
                        raise BadEvent(entry, _CHANGED)
                elif entry.type != ROUND_CORRECTED and entry.type not in TABLE_EVENTS:
                    raise BadEvent(entry, "has lost its hash")
                last_seq, link = seq, stored
        except TypeError:  # SQLite lets a field hold a value of another kind
            raise BadEvent(entry, _CHANGED) from None
        self._heads[chain] = last_seq, link
