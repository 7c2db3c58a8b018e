"""The index of rounds: one small row of facts for each finished round, which is all that a filter looks at.

A ledger keeps its rows in the file of summaries, and they can be made again from its events at any time. The rounds of
a bundle or a sheet get the same rows as they are read. A row holds no card, and names players only by pseudonym.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

import orjson

from service.games.common_events import PaperRoundEntered
from service.games.money import Money
from service.games.shapes import is_withdrawn
from service.ledger.closed import ClosedRound
from service.ledger.entry import Entry
from service.ledger.events.notes import DisputeNoted
from service.ledger.events.rounds import RoundCorrected
from service.ledger.older_shapes import with_older_names
from service.ledger.people import name_key

RoundMark = Literal["corrected", "disputed", "void", "paper", "held", "withdrawn"]
"""Something out of the ordinary that happened to a round."""

MARKS: tuple[RoundMark, ...] = get_args(RoundMark)

MARK_OF_EVENT: Mapping[str, RoundMark] = {
    RoundCorrected.type: "corrected",
    DisputeNoted.type: "disputed",
    PaperRoundEntered.type: "paper",
    **dict.fromkeys(with_older_names("table_held"), "held"),
}
"""The mark that each type of event gives to its round. A void or a withdrawal shows in the round's record instead."""

INDEX_SCHEMA = """
    CREATE TABLE rounds (
        closing INTEGER PRIMARY KEY, chain TEXT, table_key TEXT, round INTEGER, mode TEXT, played_ms INTEGER,
        dealer_key TEXT, corrected INTEGER, disputed INTEGER, void INTEGER, paper INTEGER, held INTEGER,
        withdrawn INTEGER
    );
    CREATE TABLE hands (
        closing INTEGER, position INTEGER, player TEXT, net INTEGER, PRIMARY KEY (closing, position)
    ) WITHOUT ROWID;
"""

INDEX_LOOKUPS = """
    CREATE INDEX rounds_by_time ON rounds (played_ms);
    CREATE INDEX corrected_rounds ON rounds (closing) WHERE corrected;
    CREATE INDEX disputed_rounds ON rounds (closing) WHERE disputed;
    CREATE INDEX void_rounds ON rounds (closing) WHERE void;
    CREATE INDEX paper_rounds ON rounds (closing) WHERE paper;
    CREATE INDEX held_rounds ON rounds (closing) WHERE held;
    CREATE INDEX withdrawn_rounds ON rounds (closing) WHERE withdrawn;
    CREATE INDEX hands_by_player ON hands (player);
"""
"""These only make searches quick, so an index of a few rounds does without them."""

HandFacts = tuple[str, Money]
"""A hand's player, by pseudonym or empty, and its net."""


class RoundFacts(NamedTuple):
    """One round's row in the index."""

    table: str
    played_ms: int | None  # a sheet need not say
    dealer: str
    number: int | None = None
    mode: str = ""
    marks: frozenset[RoundMark] = frozenset()
    hands: Sequence[HandFacts] = ()
    closing: int = 0  # the id of its closing entry; a sheet's rounds have none

    @classmethod
    def of(cls, closed: ClosedRound, marking: Iterable[Entry] = ()) -> "RoundFacts":
        """Gives a recorded round's facts. `marking` is its entries of the types in MARK_OF_EVENT."""
        marks = {MARK_OF_EVENT[entry.type] for entry in marking}
        if is_withdrawn(closed.record):
            marks.discard("corrected")
            marks.add("withdrawn")
        elif closed.record["status"] == "void":
            marks.add("void")
        seats = closed.record["seats"]
        return cls(
            table=closed.table,
            played_ms=closed.played_ms,
            dealer=closed.dealer,
            number=closed.number,
            mode=closed.mode,
            marks=frozenset(marks),
            hands=[(closed.players.get(str(seat["seat"]), ""), seat["net"]) for seat in seats],
            closing=closed.closed_id,
        )


class SqlCondition(NamedTuple):
    """A test of a row of `rounds`, with a value for each `?` in it."""

    sql: str
    values: tuple[object, ...] = ()


def as_json_list(values: Iterable[object]) -> str:
    """Gives values in the form that SQL's `json_each(?)` reads."""
    return orjson.dumps(list(values)).decode()


def _row_of(facts: RoundFacts) -> tuple[object, ...]:
    place = (facts.closing, facts.table, facts.table.upper(), facts.number)
    marks = [mark in facts.marks for mark in MARKS]
    return (*place, facts.mode, facts.played_ms, name_key(facts.dealer), *marks)


def _hand_rows_of(facts: RoundFacts) -> list[tuple[object, ...]]:
    return [(facts.closing, position, player, net) for position, (player, net) in enumerate(facts.hands)]


class RoundIndex:
    """The rows in one SQLite database, which has INDEX_SCHEMA. Whoever opened it commits."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def put(self, facts: RoundFacts) -> None:
        """Adds a round's row, in place of any that it had."""
        self._connection.execute("REPLACE INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", _row_of(facts))
        self._connection.execute("DELETE FROM hands WHERE closing = ?", [facts.closing])
        self._connection.executemany("INSERT INTO hands VALUES (?, ?, ?, ?)", _hand_rows_of(facts))

    def find(self, conditions: Sequence[SqlCondition], *, newest_first: bool = False) -> Iterator[int]:
        """Gives the closings of the rounds that meet every condition, in order."""
        tests = " AND ".join(condition.sql for condition in conditions) or "TRUE"
        values = [value for condition in conditions for value in condition.values]
        order = "DESC" if newest_first else "ASC"
        rows = self._connection.execute(f"SELECT closing FROM rounds WHERE {tests} ORDER BY closing {order}", values)
        return (closing for (closing,) in rows)

    def span_of(self, start_ms: int, end_ms: int) -> tuple[int, int]:
        """Gives the first and the last closing of the rounds played in that time, or zeros if there are none."""
        query = "SELECT min(closing), max(closing) FROM rounds WHERE played_ms >= ? AND played_ms < ?"
        first, last = self._connection.execute(query, (start_ms, end_ms)).fetchone()
        return first or 0, last or 0

    def holds(self, rounds: Sequence[RoundFacts]) -> bool:
        """Whether these rounds, given in the order closed, have just these rows."""
        closings = [as_json_list(facts.closing for facts in rounds)]
        among = "WHERE closing IN (SELECT value FROM json_each(?))"
        rows = self._connection.execute(f"SELECT * FROM rounds {among} ORDER BY closing", closings).fetchall()
        hand_rows = self._connection.execute(f"SELECT * FROM hands {among}", closings).fetchall()
        due_hand_rows = {row for facts in rounds for row in _hand_rows_of(facts)}
        return rows == [_row_of(facts) for facts in rounds] and set(hand_rows) == due_hand_rows

    def count(self, after: int) -> int:
        """Gives the number of rounds that were closed after an entry."""
        count: int = self._connection.execute("SELECT count(*) FROM rounds WHERE closing > ?", [after]).fetchone()[0]
        return count


def index_in_memory() -> RoundIndex:
    """Gives an empty index that is stored nowhere. Threads that share it must take turns."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.executescript(INDEX_SCHEMA)
    return RoundIndex(connection)
