"""Checks that a bundle of a selection agrees with an earlier bundle of either format, where the two overlap."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby

from service.evidence.bundles.reader import Bundle
from service.evidence.bundles.table_parts import agree
from service.evidence.bundles.trees import as_published
from service.evidence.verify import format_1
from service.evidence.verify.pins import changed_since, missing_since
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.round_filter import RoundFilter


def rounds_in_common(bundle: Bundle, selected: RoundFilter, earlier: Bundle) -> int:
    """Counts the rounds that both hold. Raises if they differ, or the later lacks a result that its selection takes."""
    earlier.check_files()
    common = set()

    def is_due(entry: Entry) -> bool:
        """Whether the later bundle should have this entry of the earlier one."""
        if entry.type == RoundCorrected.type:
            return (entry.chain, entry.round) in common
        if entry.type != RoundClosed.type or selected.picks_by_outcome:  # a later correction may change the outcome
            return False
        closed = ClosedRound.of(entry)
        return closed.mode == bundle.selection.mode and selected.has_closed(closed)

    for now, then in _paired_by_id(bundle.entries(), earlier.entries()):
        if now and then:
            if not agree(as_published(now), as_published(then)):
                raise changed_since(earlier, now)
            if now.type == RoundClosed.type:
                common.add((now.chain, now.round))
        elif then and is_due(then):
            raise missing_since(earlier, then)
        elif now and format_1.would_hold(earlier, now):
            raise changed_since(earlier, now)
    return len(common)


def _paired_by_id(later: Iterable[Entry], earlier: Iterable[Entry]) -> Iterator[tuple[Entry | None, Entry | None]]:
    """Gives, for each id in either history, its later and its earlier entry."""
    later_copies = (("later", entry) for entry in later)
    earlier_copies = (("earlier", entry) for entry in earlier)
    merged = heapq.merge(later_copies, earlier_copies, key=_id_of)
    for _, copies in groupby(merged, _id_of):
        by_side = dict(copies)
        yield by_side.get("later"), by_side.get("earlier")


def _id_of(copy: tuple[str, Entry]) -> int:
    return copy[1].id
