"""The file beside the ledger that holds summaries of days. It is never evidence: it may be deleted at any time.

It is a file of its own so that writing it never holds up a table, and so that backups and migrations leave it out. One
that is missing, damaged or of another schema reads as empty.
"""

import fcntl
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

import orjson

from service.ledger.store import DiskFailed

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS mark (recipe TEXT, id INTEGER, hash TEXT);
    CREATE TABLE IF NOT EXISTS days (
        day TEXT, chain TEXT, mode TEXT, rounds INTEGER, last_closing INTEGER, through INTEGER, ids BLOB,
        PRIMARY KEY (day, chain, mode)
    );
    CREATE TABLE IF NOT EXISTS summaries (day TEXT, chain TEXT, mode TEXT, kind TEXT, key TEXT, value BLOB);
    CREATE INDEX IF NOT EXISTS summaries_by_day ON summaries (day, chain, mode);
    CREATE INDEX IF NOT EXISTS summaries_by_key ON summaries (kind, key, mode, day);
"""
_AT = "day = ? AND chain = ? AND mode = ?"


class Mark(NamedTuple):
    """How the summaries were made, and the last entry that they take in."""

    recipe: str = ""
    id: int = 0
    hash: str = ""


class TableDay(NamedTuple):
    day: date
    table: str
    mode: str


class Extent(NamedTuple):
    rounds: int
    last_closing: int
    through: int  # the last closing or correction


class DayEntries(NamedTuple):
    closings: list[int]
    corrections: list[int]

    @property
    def extent(self) -> Extent:
        return Extent(len(self.closings), max(self.closings, default=0), max(self.closings + self.corrections))


class Stored(NamedTuple):
    kind: str
    key: str
    value: bytes


def path_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.summaries")


def _at(place: TableDay) -> tuple[str, str, str]:
    return place.day.isoformat(), place.table, place.mode


class SummaryFile:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.mark = Mark(*(connection.execute("SELECT * FROM mark").fetchone() or ()))

    def days(self, first: date = date.min, last: date = date.max) -> dict[TableDay, Extent]:
        query = "SELECT day, chain, mode, rounds, last_closing, through FROM days WHERE day BETWEEN ? AND ?"
        rows = self._connection.execute(query, (first.isoformat(), last.isoformat()))
        return {TableDay(date.fromisoformat(day), table, mode): Extent(*rest) for day, table, mode, *rest in rows}

    def modes(self, as_of: int) -> set[str]:
        query = "SELECT DISTINCT mode FROM days WHERE last_closing <= ?1 OR json_extract(ids, '$[0][0]') <= ?1"
        return {mode for (mode,) in self._connection.execute(query, [as_of])}

    def entries(self, place: TableDay) -> DayEntries:
        row = self._connection.execute(f"SELECT ids FROM days WHERE {_AT}", _at(place)).fetchone()
        return DayEntries(*(orjson.loads(row[0]) if row else ([], [])))

    def stored(self, place: TableDay) -> list[Stored]:
        query = f"SELECT kind, key, value FROM summaries INDEXED BY summaries_by_day WHERE {_AT}"
        return list(map(Stored._make, self._connection.execute(query, _at(place))))

    def values(self, place: TableDay, kind: str) -> list[tuple[str, bytes]]:
        query = f"SELECT key, value FROM summaries INDEXED BY summaries_by_day WHERE {_AT} AND kind = ? ORDER BY key"
        return self._connection.execute(query, (*_at(place), kind)).fetchall()

    def with_keys(self, kind: str, keys: Sequence[str], mode: str) -> Iterator[tuple[TableDay, str, bytes]]:
        query = "SELECT day, chain, value FROM summaries WHERE kind = ? AND key = ? AND mode = ?"
        for key in keys:
            for day, table, value in self._connection.execute(query, (kind, key, mode)):
                yield TableDay(date.fromisoformat(day), table, mode), key, value

    def keys(self, kind: str, containing: str, most: int) -> list[str]:
        query = """
            SELECT DISTINCT key FROM summaries WHERE kind = ? AND instr(lower(key), lower(?))
            ORDER BY length(key), key LIMIT ?
        """
        return [key for (key,) in self._connection.execute(query, [kind, containing, most])]

    def strays(self) -> int:
        """Summaries of no day."""
        query = "SELECT count(*) FROM summaries WHERE (day, chain, mode) NOT IN (SELECT day, chain, mode FROM days)"
        count: int = self._connection.execute(query).fetchone()[0]
        return count

    def put(self, place: TableDay, entries: DayEntries, summaries: Iterable[Stored]) -> None:
        at, ids = _at(place), orjson.dumps(tuple(entries)).decode()
        self._connection.execute("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?)", (*at, *entries.extent, ids))
        self._connection.execute(f"DELETE FROM summaries WHERE {_AT}", at)
        self._connection.executemany("INSERT INTO summaries VALUES (?, ?, ?, ?, ?, ?)", (at + s for s in summaries))

    def commit(self, mark: Mark) -> None:
        self._connection.execute("DELETE FROM mark")
        self._connection.execute("INSERT INTO mark VALUES (?, ?, ?)", mark)
        self._connection.commit()
        self.mark = mark

    def clear(self) -> None:
        for table in ("days", "summaries"):
            self._connection.execute(f"DELETE FROM {table}")
        self.commit(Mark())


@contextmanager
def empty_summaries() -> Iterator[SummaryFile]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_SCHEMA)
        yield SummaryFile(connection)


@contextmanager
def reading_summaries(database: Path) -> Iterator[SummaryFile]:
    """The file as it stands now, whatever is written meanwhile."""
    path, connection, file = path_of(database), None, None
    try:
        with suppress(sqlite3.Error):
            connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
            connection.execute("BEGIN")
            file = SummaryFile(connection)
        with empty_summaries() as empty:
            yield file or empty
    except sqlite3.DatabaseError as error:
        raise DiskFailed(f"{path} is damaged ({error}). `pitwatch summarise --afresh` makes it again.") from error
    finally:
        if connection:
            connection.close()


@contextmanager
def writing_summaries(database: Path, *, afresh: bool = False) -> Iterator[SummaryFile]:
    """One writer at a time: a second waits. A damaged file is deleted, so that the next writer starts afresh."""
    path = path_of(database)
    try:
        with path.with_name(f"{path.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if afresh:
                _delete(path)
            path.touch(mode=0o600)
            try:
                with closing(sqlite3.connect(path)) as connection:
                    connection.executescript(_SCHEMA)
                    yield SummaryFile(connection)
            except sqlite3.DatabaseError:
                _delete(path)
                raise
    except (OSError, sqlite3.DatabaseError) as error:
        raise DiskFailed(f"Cannot write the summaries {path}: {error}") from error


def _delete(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
