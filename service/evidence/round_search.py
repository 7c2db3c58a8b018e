"""Choosing a ledger's rounds by the stored index, so that a search costs as much as its answer.

The answer never depends on what is stored. A round that the index lacks, or that was corrected or disputed after the
index was refreshed or after the as-of event, gets its row from the ledger on the spot.
"""

import heapq
from collections.abc import Generator, Iterable, Iterator
from functools import partial

from service.evidence.snapshot import Snapshot
from service.evidence.summaries import stream_from_summaries
from service.ledger.round_filter import RoundFilter
from service.ledger.search import NEVER, MarkedRound, closings_amended, closings_between, marked_rounds
from service.ledger.summary_file import SummaryFile


def find_closings(
    snapshot: Snapshot, wanted: RoundFilter, first: int = 1, last: int = NEVER, *, newest_first: bool = False
) -> Generator[int, None, None]:
    """Gives the ids, from `first` to `last`, of the closings of the wanted rounds as the snapshot has them.

    A closing may be one that the snapshot does not yet disclose.
    """
    search = partial(_search, snapshot, wanted, first, min(last, snapshot.as_of), newest_first)
    return stream_from_summaries(snapshot.ledger, snapshot.venue.calendar, search)


def _search(
    snapshot: Snapshot, wanted: RoundFilter, first: int, last: int, newest_first: bool, file: SummaryFile
) -> Iterator[int]:
    ledger = snapshot.ledger
    indexed_to = min(file.progress.id, snapshot.as_of, *map(snapshot.as_of_at, snapshot.hidden_hands.by_table))
    outdated = {closing for closing in closings_amended(ledger, indexed_to) if first <= closing <= last}
    indexed = file.find(wanted, first, min(last, indexed_to), newest_first=newest_first)
    unindexed = closings_between(ledger, max(first, indexed_to + 1), last, newest_first=newest_first)
    to_read = heapq.merge(sorted(outdated, reverse=newest_first), unindexed, reverse=newest_first)
    return heapq.merge(
        (closing for closing in indexed if closing not in outdated),
        _passing(snapshot, wanted, to_read),
        reverse=newest_first,
    )


def _passing(snapshot: Snapshot, wanted: RoundFilter, closings: Iterable[int]) -> Iterator[int]:
    for latest in marked_rounds(snapshot.ledger, closings, snapshot.as_of):
        closing = latest.closing
        as_of = snapshot.as_of_at(closing.chain)
        marked = MarkedRound(closing, [entry for entry in latest.marking if entry.id <= as_of])
        if wanted.has_table(closing.chain) and wanted.keeps(marked.facts()):
            yield closing.id
