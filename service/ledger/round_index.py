"""The index of rounds: one small row of facts for each finished round, which is all that a filter looks at.

A ledger keeps one index for each table day in the file of summaries, and they can be made again from its events at any
time. The rounds of a bundle or a sheet get the same rows as they are read. A row holds no card, and names players only
by pseudonym.
"""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Self, get_args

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

_SCHEMA = """
    PRAGMA page_size = 1024;
    CREATE TABLE rounds (
        closing INTEGER PRIMARY KEY, chain TEXT, table_key TEXT, round INTEGER, mode TEXT, played_ms INTEGER,
        dealer_key TEXT, corrected INTEGER, disputed INTEGER, void INTEGER, paper INTEGER, held INTEGER,
        withdrawn INTEGER
    );
    CREATE TABLE hands (
        closing INTEGER, position INTEGER, player TEXT, net INTEGER, PRIMARY KEY (closing, position)
    ) WITHOUT ROWID;
"""

UnreadableIndex = sqlite3.Error
"""What an index raises if it was made from bytes that `as_bytes` never gave."""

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


class DayExtent(NamedTuple):
    """The outline of a table day's rounds, by which a search passes over the day without opening its index."""

    rounds: int
    first_closing: int
    last_closing: int
    first_played_ms: int
    last_played_ms: int
    best_net: Money  # of any one hand, or 0 if none won
    dealers: frozenset[str]  # as `name_key` gives them
    marks: frozenset[RoundMark]

    @classmethod
    def of(cls, rounds: Sequence[RoundFacts]) -> "DayExtent":
        closings = [facts.closing for facts in rounds]
        times = [facts.played_ms or 0 for facts in rounds]
        nets = [net for facts in rounds for _, net in facts.hands]
        return cls(
            rounds=len(rounds),
            first_closing=min(closings),
            last_closing=max(closings),
            first_played_ms=min(times),
            last_played_ms=max(times),
            best_net=max([0, *nets]),
            dealers=frozenset(name_key(facts.dealer) for facts in rounds),
            marks=frozenset(mark for facts in rounds for mark in facts.marks),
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
    """Some rounds' rows, in an SQLite database in memory. Threads that share it must take turns."""

    def __init__(self, stored: bytes | None = None) -> None:
        """Makes an empty index, or the one that `as_bytes` gave."""
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        if stored:
            self._connection.deserialize(stored)
        else:
            self._connection.executescript(_SCHEMA)

    @classmethod
    def of(cls, rounds: Iterable[RoundFacts]) -> Self:
        index = cls()
        for facts in rounds:
            index.put(facts)
        return index

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def put(self, facts: RoundFacts) -> None:
        """Adds a round's row, in place of any that it had."""
        self._connection.execute("REPLACE INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", _row_of(facts))
        self._connection.execute("DELETE FROM hands WHERE closing = ?", [facts.closing])
        self._connection.executemany("INSERT INTO hands VALUES (?, ?, ?, ?)", _hand_rows_of(facts))

    def find(self, conditions: Sequence[SqlCondition]) -> list[int]:
        """Gives the closings of the rounds that meet every condition, in order."""
        tests = " AND ".join(condition.sql for condition in conditions) or "TRUE"
        values = [value for condition in conditions for value in condition.values]
        rows = self._connection.execute(f"SELECT closing FROM rounds WHERE {tests} ORDER BY closing", values)
        return [closing for (closing,) in rows]

    def holds(self, rounds: Sequence[RoundFacts]) -> bool:
        """Whether it has just the rows of these rounds, which are given in the order closed."""
        rows = self._connection.execute("SELECT * FROM rounds ORDER BY closing").fetchall()
        hand_rows = self._connection.execute("SELECT * FROM hands ORDER BY closing, position").fetchall()
        due_hand_rows = [row for facts in rounds for row in _hand_rows_of(facts)]
        return rows == [_row_of(facts) for facts in rounds] and hand_rows == due_hand_rows

    def as_bytes(self) -> bytes:
        self._connection.commit()
        return self._connection.serialize()
