"""Finding the rarer entries, such as alerts, by what their data says. SQLite reads every entry of the type."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from service.ledger.entry import Entry
from service.ledger.ledger import Ledger

_PAGE = 100
_NEWEST = 2**63 - 1
# An entry on the venue's chain names its table and round in its data.
_PLACES = {
    "table": "coalesce(json_extract(data, '$.table'), chain)",
    "round": "coalesce(round, json_extract(data, '$.round'))",
}


def newest_first(
    ledger: Ledger,
    entry_type: str,
    *,
    after: int = 0,
    before: int | None = None,
    during: tuple[int, int] = (-_NEWEST, _NEWEST),
    where: Mapping[str, Collection[object]] | None = None,
) -> Iterator[Entry]:
    """Gives the entries in which each field named in `where` has one of the values given for it."""
    tests = ""
    values: list[object] = list(during)
    for name, allowed in (where or {}).items():
        field = _PLACES.get(name, f"json_extract(data, '$.{name}')")
        tests += f" AND {field} IN ({', '.join('?' * len(allowed))})"
        values += allowed
    query = f"""
        SELECT id FROM events WHERE type = ? AND id > ? AND id < ? AND time_ms >= ? AND time_ms < ?{tests}
        ORDER BY id DESC LIMIT {_PAGE}
    """
    while True:
        rows = ledger.store.rows(query, [entry_type, after, before or _NEWEST, *values])
        ids = [entry_id for (entry_id,) in rows]
        yield from filter(None, map(ledger.entry, ids))  # one at a time: some are large, and few may be wanted
        if len(ids) < _PAGE:
            return
        before = ids[-1]


def values_of(ledger: Ledger, entry_type: str, name: str, after: int, as_of: int) -> list[tuple[int, Any]]:
    """Gives the id of each entry that has a field, with the field's value."""
    query = """
        SELECT id, json_extract(data, ?1) FROM events
        WHERE type = ?2 AND id > ?3 AND id <= ?4 AND json_extract(data, ?1) IS NOT NULL ORDER BY id
    """
    return ledger.store.rows(query, [f"$.{name}", entry_type, after, as_of])
