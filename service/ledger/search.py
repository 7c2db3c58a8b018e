"""Finding finished rounds for a page. SQLite does the scanning, so the server's other threads are not held up."""

from collections.abc import Collection
from typing import NamedTuple

from service.ledger.closed import ROUND_CLOSED
from service.ledger.entry import Entry
from service.ledger.ledger import Ledger

_CLOSINGS = """
    SELECT id FROM events INDEXED BY events_by_type
    WHERE type = ?1 AND id > ?2 AND id < ?3 AND time_ms >= ?4
        AND (?6 IS NULL OR instr(?6, ' ' || upper(chain) || ' '))
        AND instr(substr(data, 1, 100), '"mode":"' || ?7 || '"')
        AND (time_ms < ?5 OR instr(data, '"played_at_ms"'))
        AND coalesce(json_extract(data, '$.record.played_at_ms'), time_ms) BETWEEN ?4 AND ?5 - 1
        AND (?8 = '' OR json_extract(data, '$.dealer') = ?8 COLLATE NOCASE)
"""
NEVER = 2**62


class Search(NamedTuple):
    mode: str
    tables: Collection[str] | None = None  # in capitals
    start_ms: int = -NEVER  # by when a round was played, which for one from paper is before it was entered
    end_ms: int = NEVER
    dealer: str = ""


def find_closings(ledger: Ledger, search: Search, count: int, *, before: int, after: int | None = None) -> list[Entry]:
    """Newest first: the last `count` before an id, or, given `after`, the first `count` after that."""
    tables = None if search.tables is None else f" {' '.join(search.tables)} "
    values = (ROUND_CLOSED, after or 0, before, search.start_ms, search.end_ms, tables, search.mode, search.dealer)
    rows = ledger.store.rows(f"{_CLOSINGS} ORDER BY id {'DESC' if after is None else 'ASC'} LIMIT {count:d}", values)
    return [entry for (entry_id,) in sorted(rows, reverse=True) if (entry := ledger.entry(entry_id))]


def round_notes(ledger: Ledger, closing: Entry, types: Collection[str], as_of: int) -> list[Entry]:
    """A round's entries of a few types, without the cost of fetching all its others."""
    rows = ledger.store.rows(
        "SELECT id FROM events INDEXED BY events_by_round WHERE chain = ? AND round = ? AND id <= ? "
        f"AND type IN ({', '.join('?' * len(types))}) ORDER BY id",
        (closing.chain, closing.round, as_of, *types),
    )
    return [entry for (entry_id,) in rows if (entry := ledger.entry(entry_id))]


def entries_during(ledger: Ledger, entry_type: str, start_ms: int, end_ms: int, as_of: int) -> list[Entry]:
    """For a type that is rare, as every entry of it is looked at."""
    rows = ledger.store.rows(
        "SELECT id FROM events INDEXED BY events_by_type WHERE type = ? AND id <= ? AND time_ms >= ? AND time_ms < ?",
        (entry_type, as_of, start_ms, end_ms),
    )
    return ledger.with_ids([entry_id for (entry_id,) in rows])
