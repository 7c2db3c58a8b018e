"""Bundles from both sides of a restore. The earlier may hold lost play that the later has again, from paper."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import permutations

from service.basics.errors import BadInput
from service.evidence.bundles.reader import Bundle
from service.evidence.gaps import gaps_in
from service.evidence.sources import HistorySource
from service.journal.sessions import sessions_of
from service.ledger.events.adjustments import AdjustmentMade
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.table import RestoreNoted


def require_lost_time_once(sources: Sequence[HistorySource]) -> None:
    """Refuses two bundles that both give a table's time that a restore lost, since its money would count twice."""
    for earlier, later in permutations(sources, 2):
        if earlier.venue.id != later.venue.id:
            continue
        assert isinstance(earlier.events, Bundle) and isinstance(later.events, Bundle)  # a ledger is read alone
        # The manifest gives whole seconds.
        ends_ms = int(datetime.fromisoformat(earlier.events.manifest.as_of_time).timestamp()) * 1000 + 999
        for gap in gaps_in(later.events, later.filter):
            if gap.cause != "restore" or not gap.from_ms < ends_ms < gap.to_ms:
                continue
            for table, from_ms, to_ms in _entered_afterwards(later):
                is_in_lost_time = from_ms <= ends_ms and to_ms > gap.from_ms
                is_in_both = all(
                    each.filter.has_table(table) and each.filter.overlaps(from_ms, to_ms) for each in (earlier, later)
                )
                if is_in_lost_time and is_in_both:
                    raise BadInput(
                        f"{earlier.events.path.name} has play at {table} that was lost in a restore, and "
                        f"{later.events.path.name} has that time as it was entered again. It would count twice. "
                        "Leave one of them out, or choose other days."
                    )


def _entered_afterwards(source: HistorySource) -> Iterator[tuple[str, int, int]]:
    """Gives the table, start and end of each entry from paper, round finished after a restore, and late opener."""
    for entry in source.events.entries(RestoreNoted.type):
        if paid_ms := entry.read(RestoreNoted).paid_ms:
            yield entry.chain, paid_ms, entry.time_ms
    for entry in source.events.entries(AdjustmentMade.type):
        facts = entry.read(AdjustmentMade).shown.facts
        if "from_ms" in facts:
            from_ms: int = facts["from_ms"]
            yield entry.chain, from_ms, facts.get("to_ms", from_ms)
    for session in sessions_of(source.events.entries(ChipsCounted.type)):
        if session.opening.entered_ms:
            yield session.table, session.opening.time_ms, session.opening.time_ms
