"""That a bundle of a selection agrees with an earlier bundle of either version, where the two overlap."""

import heapq
from itertools import groupby

from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.table_parts import agree
from service.evidence.bundles.trees import as_published
from service.evidence.verify.pins import changed_since, missing_since
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED, ClosedRound
from service.ledger.entry import Entry
from service.ledger.round_filter import RoundFilter


def rounds_in_common(bundle: Bundle, bounds: RoundFilter, earlier: Bundle) -> int:
    """How many rounds both hold. Raises if they differ, or the later lacks a result that its selection takes."""
    earlier.check_files()
    common = set()

    def is_due(entry: Entry) -> bool:
        if entry.type == ROUND_CORRECTED:
            return (entry.chain, entry.round) in common
        if entry.type != ROUND_CLOSED or bounds.picks_by_outcome:  # a later correction may change what a sieve keeps
            return False
        closed = ClosedRound.of(entry)
        return closed.mode == bundle.selection.mode and bounds.has_closed(closed)

    sides = ((("now", entry) for entry in bundle.entries()), (("then", entry) for entry in earlier.entries()))
    for _, copies in groupby(heapq.merge(*sides, key=_id_of), _id_of):
        found = dict(copies)
        now, then = found.get("now"), found.get("then")
        if now and then:
            if not agree(as_published(now), as_published(then)):
                raise changed_since(earlier, now)
            if now.type == ROUND_CLOSED:
                common.add((now.chain, now.round))
        elif then and is_due(then):
            raise missing_since(earlier, then)
        elif now and _would_be_in(earlier, now):
            raise changed_since(earlier, now)
    return len(common)


def _id_of(copy: tuple[str, Entry]) -> int:
    return copy[1].id


def _would_be_in(earlier: Bundle, entry: Entry) -> bool:
    """A bundle of version 1 has every event of its chains, up to their heads."""
    head = earlier.manifest.heads.get(entry.chain)
    return not earlier.manifest.has_trees and head is not None and entry.id <= head.id
