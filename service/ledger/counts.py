"""Finds the counts of some tray sessions, without parsing those of all the others."""

from collections.abc import Iterator

from service.basics.clock import DAY_MS
from service.ledger.clock_steps import last_id_before
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.venue import ClockStepped
from service.ledger.ledger import Ledger
from service.ledger.search import NEVER, entries_with_ids

_SESSION = "coalesce(json_extract(data, '$.session'), id)"

_AROUND = f"""
    WITH sessions AS (
        SELECT group_concat(id) AS counts, min(id) AS first_id, max(id) AS last_id,
            json_extract(data, '$.table') AS at_table,
            min(coalesce(json_extract(data, '$.counted_at_ms'), time_ms)) AS opened_ms,
            NOT max(json_extract(data, '$.kind') = 'closer') AS is_open
        FROM events WHERE type = ? AND id <= ? GROUP BY {_SESSION}
    ), in_order AS (
        -- A session whose closer is still to be entered ends at the next opener, so that one is needed too.
        SELECT *, lag(is_open) OVER (PARTITION BY at_table ORDER BY opened_ms) AS follows_open FROM sessions
    )
    SELECT counts FROM in_order WHERE (last_id > ? OR is_open OR follows_open) AND (first_id < ? OR opened_ms < ?)
"""

_LATEST = f"""
    WITH sessions AS (
        SELECT group_concat(id) AS counts, min(id) AS first_id, json_extract(data, '$.table') AS at_table,
            max(json_extract(data, '$.kind') = 'drop') AS has_drop,
            max(CASE json_extract(data, '$.kind') WHEN 'opener' THEN json_extract(data, '$.counted_at_ms') END) AS at_ms
        FROM events WHERE type = ? AND id <= ? GROUP BY {_SESSION}
    ), ranked AS (
        -- Sessions whose opener was given a time are in the order of those times, and the others as they were entered.
        SELECT *, row_number() OVER (PARTITION BY at_table, at_ms IS NULL ORDER BY at_ms DESC, first_id DESC) AS place
        FROM sessions
    )
    SELECT counts FROM ranked WHERE place <= ? OR NOT has_drop
"""


def counts_around(ledger: Ledger, start_ms: int, end_ms: int, as_of: int) -> Iterator[Entry]:
    """Gives all the counts of each session that may have been open in a period, in the order entered.

    It leaves out a session that was finished with before the period, or that opened over a day after it. A session
    from before the clock last jumped may hold later rounds than its times suggest, so that one stays.
    """
    before_period = last_id_before(ledger, start_ms, NEVER)
    last_jump = max((step.id for step in ledger.latest(ClockStepped.type)), default=0)
    return _counts_listed_by(ledger, _AROUND, as_of, before_period, last_jump, end_ms + DAY_MS)


def latest_counts(ledger: Ledger, sessions: int, as_of: int) -> Iterator[Entry]:
    """Gives the counts of at least this many of each table's latest sessions, and of every one that has no drop."""
    return _counts_listed_by(ledger, _LATEST, as_of, sessions)


def _counts_listed_by(ledger: Ledger, query: str, *parameters: int) -> Iterator[Entry]:
    rows = ledger.store.rows(query, (ChipsCounted.type, *parameters))
    return entries_with_ids(ledger, sorted(int(count) for (listed,) in rows for count in listed.split(",")))


def counts_of_session(ledger: Ledger, session: int, as_of: int) -> list[Entry]:
    """Gives the counts of the session whose opener has this id."""
    clauses = f"WHERE type = ? AND id BETWEEN ? AND ? AND {_SESSION} = ? ORDER BY id"
    return ledger.select(clauses, ChipsCounted.type, session, as_of, session)
