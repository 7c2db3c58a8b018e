"""Starts the check of a ledger from a checkpoint that was verified before, so that it costs only the new play."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from service.evidence.verify.changes import STEP_TYPES
from service.evidence.verify.pins import PinnedEntries
from service.evidence.verify.stretches import HistoryWalk, earliest
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rounds import RoundOpened
from service.ledger.ledger import Ledger


class LedgerSince(NamedTuple):
    """A ledger, and the checkpoint up to which it is taken on trust."""

    ledger: Ledger
    checkpoint: PinnedEntries

    def trusted_changes(self) -> Iterator[Entry]:
        """Gives the steps of adjustments and of rule changes that the checkpoint signs for."""
        heads = self.checkpoint.heads
        for entry in self.ledger.entries(*STEP_TYPES, as_of=self.checkpoint.signed.as_of):
            if entry.chain in heads and entry.id < heads[entry.chain].id:
                yield entry

    def lead_in(self, walk: HistoryWalk, take_wanted: Callable[[Entry], None]) -> None:
        """Brings a walk up to the checkpoint's last event."""
        for chain in self.ledger.chains():
            self._lead_in_chain(chain, walk, take_wanted)
        if last := self.ledger.entry(self.checkpoint.signed.as_of):
            walk.order.begin_at(last)

    def _lead_in_chain(self, chain: str, walk: HistoryWalk, take_wanted: Callable[[Entry], None]) -> None:
        """Walks a chain from the last round that the checkpoint signs for. The signed hash vouches for that round."""
        head = self.checkpoint.heads.get(chain)
        trusted = self._last_trusted(chain, head.id) if head else None
        if trusted:
            walk.hashes.begin_at(trusted)
        after_seq = trusted.seq if trusted else 0
        for entry in self.ledger.chain(chain, after_seq=after_seq, as_of=self.checkpoint.signed.as_of):
            is_first_opening = trusted and chain != VENUE and entry.seq == after_seq + 1
            if is_first_opening:
                walk.hashes.take(entry)
                walk.begin_at(entry)
            else:
                walk.take(entry)
            if finding := earliest(walk.bad_events.values()):
                raise finding
            if not head or entry.id >= head.id:
                take_wanted(entry)

    def _last_trusted(self, chain: str, head_id: int) -> Entry | None:
        """Gives the entry before a table's last signed round, or before the venue's last signed entry."""
        start_type = None if chain == VENUE else RoundOpened.type
        start = next(self.ledger.chain_back(chain, start_type, as_of=head_id), None)
        if start is None:
            return None
        return next(self.ledger.chain_back(chain, as_of=start.id - 1), None)
