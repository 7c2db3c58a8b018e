"""Play that was kept on paper during an outage, and entered afterwards."""

from service.ledger.closed import ROUND_CLOSED
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.ledger import Ledger

PAPER_ROUND = "paper_round_entered"


def _of_table(ledger: Ledger, entry_type: str, table: str, condition: str, *values: object) -> list[Entry]:
    query = f"SELECT id FROM events INDEXED BY events_by_type WHERE type = ? AND chain = ? AND {condition}"
    return ledger.with_ids([found for (found,) in ledger.store.rows(query, [entry_type, table, *values])])


def paper_rounds(ledger: Ledger, table: str, mode: str, first_ms: int, last_ms: int) -> list[Entry]:
    condition = """
        json_extract(data, '$.played_at_ms') BETWEEN ? AND ? AND EXISTS (
            SELECT 1 FROM events AS closing INDEXED BY events_by_round
            WHERE closing.chain = events.chain AND closing.round = events.round AND closing.type = ?
                AND json_extract(closing.data, '$.mode') = ?
        )
    """
    return _of_table(ledger, PAPER_ROUND, table, condition, first_ms, last_ms, ROUND_CLOSED, mode)


def standing_totals(ledger: Ledger, table: str, mode: str, first_ms: int, last_ms: int) -> list[Entry]:
    """Those that cover any of this time, as last corrected. Totals of nothing cover none."""
    condition = "json_extract(data, '$.to_ms') > ? AND json_extract(data, '$.from_ms') <= ?"
    entries = _of_table(ledger, PaperTotalsEntered.type, table, condition, first_ms, last_ms)
    latest = {(entry.data["from_ms"], entry.data["to_ms"]): entry for entry in entries if entry.data["mode"] == mode}
    return [entry for entry in latest.values() if entry.data["house_net"] or entry.data["rounds"]]
