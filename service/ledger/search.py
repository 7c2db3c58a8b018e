"""Finding finished rounds for a page. SQLite does the scanning, so the server's other threads are not held up."""

from collections.abc import Collection
from typing import NamedTuple

import orjson

from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperCredited
from service.ledger.ledger import Ledger

_CLOSINGS = """
    SELECT id FROM events INDEXED BY events_by_type
    WHERE type = ?1 AND id BETWEEN ?2 AND ?3 AND time_ms >= ?4
        AND (?6 IS NULL OR instr(?6, ' ' || upper(chain) || ' '))
        AND instr(substr(data, 1, 100), '"mode":"' || ?7 || '"')
        AND (time_ms < ?5 OR instr(data, '"played_at_ms"'))
        AND coalesce(json_extract(data, '$.record.played_at_ms'), time_ms) BETWEEN ?4 AND ?5 - 1
        AND (?8 IS NULL OR json_extract(data, '$.dealer') IN (SELECT value FROM json_each(?8)))
"""
_WITH_EVENT = """id IN (
    SELECT closing.id FROM events AS marking INDEXED BY events_by_type
    JOIN events AS closing INDEXED BY events_by_round USING (chain, round)
    WHERE marking.type IN ({types}) AND closing.type = ?1
)"""
_WON = "EXISTS (SELECT 1 FROM json_each(data, '$.record.seats') WHERE json_extract(value, '$.net') >= {least:d})"
NEVER = 2**62


class Search(NamedTuple):
    mode: str
    tables: Collection[str] | None = None  # in capitals
    start_ms: int = -NEVER  # by when a round was played, which for one from paper is before it was entered
    end_ms: int = NEVER
    dealers: Collection[str] | None = None
    players: Collection[str] = ()  # the closing mentions one of them
    marked_by: Collection[str] = ()  # the round has an event of one of these types
    void: bool = False  # for these two, every corrected round is found as well
    least_win: int | None = None

    def further_tests(self) -> str:
        def with_event(*types: str) -> str:
            return _WITH_EVENT.format(types=", ".join(map(_quoted, types)))

        mentions = (f"instr(data, {_quoted(orjson.dumps(player).decode())})" for player in self.players)
        tests = [
            self.marked_by and with_event(*self.marked_by),
            " OR ".join(mentions),
            self.void and f"""instr(data, '"status":"void"') OR {with_event(ROUND_CORRECTED)}""",
            self.least_win and f"{_WON.format(least=self.least_win)} OR {with_event(ROUND_CORRECTED)}",
        ]
        return "".join(f" AND ({test})" for test in tests if test)


def _quoted(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def dealers_in(ledger: Ledger) -> list[str]:
    """Everyone who has been on duty at a table, or is credited with a round from paper."""
    query = "SELECT DISTINCT json_extract(data, '$.dealer') FROM events WHERE type IN ('dealer_changed', ?)"
    return sorted((name for (name,) in ledger.store.rows(query, [PaperCredited.type]) if name), key=str.casefold)


def find_closings(ledger: Ledger, search: Search, count: int, first: int, last: int, *, forwards: bool) -> list[Entry]:
    """The `count` nearest to one end of a stretch of ids, going inwards."""
    tables = None if search.tables is None else f" {' '.join(search.tables)} "
    dealers = None if search.dealers is None else orjson.dumps([*search.dealers]).decode()
    values = (ROUND_CLOSED, first, last, search.start_ms, search.end_ms, tables, search.mode, dealers)
    order = "ASC" if forwards else "DESC"
    rows = ledger.store.rows(f"{_CLOSINGS}{search.further_tests()} ORDER BY id {order} LIMIT {count:d}", values)
    return [entry for (entry_id,) in rows if (entry := ledger.entry(entry_id))]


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
