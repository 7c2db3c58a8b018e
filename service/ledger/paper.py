"""Finds the play that was kept on paper during an outage, and entered afterwards."""

from service.games.common_events import PaperRoundEntered
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger


def paper_rounds(ledger: Ledger, table: str, mode: str, first_ms: int, last_ms: int) -> list[Entry]:
    """Gives the entries of the paper rounds that were played in this time, both ends included."""
    condition = """
        json_extract(data, '$.played_at_ms') BETWEEN ? AND ? AND EXISTS (
            SELECT 1 FROM events AS closing INDEXED BY events_by_round
            WHERE closing.chain = events.chain AND closing.round = events.round AND closing.type = ?
                AND json_extract(closing.data, '$.mode') = ?
        )
    """
    return _entries_where(ledger, PaperRoundEntered.type, table, condition, first_ms, last_ms, RoundClosed.type, mode)


def totals_covering(ledger: Ledger, table: str, mode: str, first_ms: int, last_ms: int) -> list[PaperTotalsEntered]:
    """Gives the totals that cover any of this time, as last corrected. Totals of nothing cover no time."""
    condition = "json_extract(data, '$.to_ms') > ? AND json_extract(data, '$.from_ms') <= ?"
    latest = {}
    for entry in _entries_where(ledger, PaperTotalsEntered.type, table, condition, first_ms, last_ms):
        totals = entry.read(PaperTotalsEntered)
        if totals.mode == mode:
            latest[totals.from_ms, totals.to_ms] = totals
    return [totals for totals in latest.values() if totals.house_net or totals.rounds]


def _entries_where(ledger: Ledger, entry_type: str, table: str, condition: str, *values: object) -> list[Entry]:
    clauses = f"INDEXED BY events_by_type WHERE type = ? AND chain = ? AND {condition} ORDER BY id"
    return ledger.select(clauses, entry_type, table, *values)
