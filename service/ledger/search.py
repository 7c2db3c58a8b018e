"""Queries for finished rounds and what belongs to them. SQLite does the scanning, so other threads are not held up."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from service.ledger.adjustments import steps_about
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.adjustments import ChipsMoved
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.paper import PaperCredited
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.events.table import DealerChanged, PlayerSeated
from service.ledger.ledger import Ledger
from service.ledger.round_index import MARK_OF_EVENT, RoundFacts, as_json_list

NEVER = 2**62
"""A time or an id later than any other."""

_PAGE = 200


class MarkedRound(NamedTuple):
    """A finished round with its entries of the types in MARK_OF_EVENT, such as its corrections and disputes."""

    closing: Entry
    marking: Collection[Entry] = ()
    steps: Collection[Entry] = ()  # of its adjustments, if it was corrected

    def read(self) -> ClosedRound:
        """Parses the round, as last corrected."""
        return ClosedRound.of(self.closing, [*self.marking, *self.steps])

    def facts(self) -> RoundFacts:
        return RoundFacts.of(self.read(), self.marking)


def entries_with_ids(ledger: Ledger, ids: Iterable[int]) -> Iterator[Entry]:
    """Gives the entries with any number of rising ids, reading a page at a time."""
    ids = iter(ids)
    while page := list(islice(ids, _PAGE)):
        yield from ledger.with_ids(page)


def marked_rounds(ledger: Ledger, closings: Iterable[int], as_of: int) -> Iterator[MarkedRound]:
    """Gives the rounds with these closings, in the order given, as they stood at entry `as_of`."""
    closings = iter(closings)
    while page := list(islice(closings, _PAGE)):
        entries = {entry.id: entry for entry in ledger.with_ids(page)}
        marking = entries_of_rounds(ledger, page, MARK_OF_EVENT, as_of)
        for closing_id in page:
            closing = entries[closing_id]
            is_corrected = any(entry.type == RoundCorrected.type for entry in marking[closing_id])
            steps = steps_about(ledger, closing.chain, closing.round or 0, as_of) if is_corrected else []
            yield MarkedRound(closing, marking[closing_id], steps)


def entries_of_rounds(
    ledger: Ledger, closings: Iterable[int], types: Iterable[str], as_of: int
) -> defaultdict[int, list[Entry]]:
    """Gives some rounds' entries of a few types, by closing, without the cost of fetching all their others."""
    query = """
        SELECT event.id, closing.id FROM events AS closing
        CROSS JOIN events AS event INDEXED BY events_by_round USING (chain, round)
        WHERE closing.id IN (SELECT value FROM json_each(?))
            AND event.type IN (SELECT value FROM json_each(?)) AND event.id <= ?
    """
    closing_of = dict(ledger.store.rows(query, (as_json_list(closings), as_json_list(types), as_of)))
    found = defaultdict(list)
    for entry in ledger.with_ids(list(closing_of)):
        found[closing_of[entry.id]].append(entry)
    return found


def closings_between(ledger: Ledger, first: int, last: int, *, newest_first: bool = False) -> Iterator[int]:
    """Gives the ids of the closings from `first` to `last`, both included."""
    order = "DESC" if newest_first else "ASC"
    query = f"SELECT id FROM events WHERE type = ? AND id BETWEEN ? AND ? ORDER BY id {order} LIMIT {_PAGE}"
    while page := [closing for (closing,) in ledger.store.rows(query, (RoundClosed.type, first, last))]:
        yield from page
        if newest_first:
            last = page[-1] - 1
        else:
            first = page[-1] + 1


def closings_amended(ledger: Ledger, after: int) -> set[int]:
    """Gives the closings, up to entry `after`, of the rounds that have been corrected or disputed since."""
    query = """
        SELECT closing.id FROM events AS amendment INDEXED BY events_by_type
        CROSS JOIN events AS closing INDEXED BY events_by_round USING (chain, round)
        WHERE amendment.type IN (?, ?) AND amendment.id > ? AND closing.type = ? AND closing.id <= ?
    """
    rows = ledger.store.rows(query, (RoundCorrected.type, DisputeNoted.type, after, RoundClosed.type, after))
    return {closing for (closing,) in rows}


def rounds_back_with(ledger: Ledger, table: str, entry_type: str, seat: int, *, before: int) -> Iterator[int]:
    """Gives the rounds before one that have an entry of a rare type about a seat, the latest first."""
    clauses = """
        INDEXED BY events_by_type WHERE type = ? AND id < ? AND chain = ? AND round < ?
        AND json_extract(data, '$.seat') = ? ORDER BY id DESC LIMIT 1
    """
    before_id = NEVER
    while found := ledger.select(clauses, entry_type, before_id, table, before, seat):
        before_id = found[0].id
        before = found[0].round or 0
        yield before


def dealers_in(ledger: Ledger) -> list[str]:
    """Gives everyone who has been on duty at a table, or is credited with a round from paper."""
    query = "SELECT DISTINCT json_extract(data, '$.dealer') FROM events WHERE type IN (?, ?)"
    rows = ledger.store.rows(query, (DealerChanged.type, PaperCredited.type))
    return sorted((name for (name,) in rows if name), key=str.casefold)


def pseudonyms_since(ledger: Ledger, after: int) -> list[str]:
    """Gives everyone who was seated after an entry, or was given a hand by a round from paper or by a correction."""
    query = """
        SELECT json_extract(data, '$.player') FROM events WHERE type = ?2 AND id > ?1
        UNION SELECT value FROM events, json_each(data, '$.players') WHERE events.type IN (?3, ?4) AND events.id > ?1
    """
    rows = ledger.store.rows(query, (after, PlayerSeated.type, PaperCredited.type, RoundCorrected.type))
    return [player for (player,) in rows if player]


def ticks_during(ledger: Ledger, start_ms: int, end_ms: int, as_of: int) -> list[Entry]:
    """Gives each `chips_moved` whose chips moved in a period, even if it was stored later."""
    moved_ms = "coalesce(json_extract(data, '$.earlier_undo.time_ms'), json_extract(data, '$.moved_ms'), time_ms)"
    clauses = f"INDEXED BY events_by_type WHERE type = ? AND id <= ? AND {moved_ms} >= ? AND {moved_ms} < ? ORDER BY id"
    return ledger.select(clauses, ChipsMoved.type, as_of, start_ms, end_ms)


def entries_during(ledger: Ledger, entry_type: str, start_ms: int, end_ms: int, as_of: int) -> list[Entry]:
    """Gives the entries of one type in a period. The type should be rare, as every entry of it is looked at."""
    clauses = "INDEXED BY events_by_type WHERE type = ? AND id <= ? AND time_ms >= ? AND time_ms < ? ORDER BY id"
    return ledger.select(clauses, entry_type, as_of, start_ms, end_ms)
