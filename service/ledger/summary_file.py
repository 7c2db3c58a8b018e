"""The file beside the ledger that holds the summaries of days and the index of rounds.

It is never evidence, and may be deleted at any time. It is a file of its own so that writing it never holds up a table,
and so that backups and migrations leave it out. One that is missing, damaged or of another version reads as empty.
"""

import fcntl
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from service.ledger.ledger import Ledger
from service.ledger.round_index import INDEX_LOOKUPS, INDEX_SCHEMA, RoundIndex
from service.ledger.store import DiskFailed

_VERSION = 3  # raise it whenever the schema or the facts of a round change
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    BEGIN;
    CREATE TABLE progress (recipe TEXT, id INTEGER, hash TEXT);
    CREATE TABLE days (
        day TEXT, chain TEXT, mode TEXT, rounds INTEGER, first_closing INTEGER, last_closing INTEGER,
        PRIMARY KEY (day, chain, mode)
    );
    CREATE TABLE summaries (day TEXT, chain TEXT, mode TEXT, kind TEXT, key TEXT, value BLOB);
    CREATE INDEX summaries_by_day ON summaries (day, chain, mode);
    CREATE INDEX summaries_by_key ON summaries (kind, key, mode, day);
    {INDEX_SCHEMA}
    {INDEX_LOOKUPS}
    PRAGMA user_version = {_VERSION};
    COMMIT;
"""
_ON_DAY = "day = ? AND chain = ? AND mode = ?"


class SummaryProgress(NamedTuple):
    """How the file was made, and the last entry of the ledger that it takes in."""

    recipe: str = ""  # words for the calendar and for each kind of summary
    id: int = 0
    hash: str = ""


class TableDay(NamedTuple):
    """One table's play on one gaming day, in one mode."""

    day: date
    table: str
    mode: str


class DayExtent(NamedTuple):
    """How many rounds a table day has, and where their closings lie in the ledger."""

    rounds: int
    first_closing: int
    last_closing: int

    @classmethod
    def of(cls, closings: Sequence[int]) -> "DayExtent":
        return cls(len(closings), min(closings, default=0), max(closings, default=0))


class StoredSummary(NamedTuple):
    kind: str
    key: str
    value: bytes  # JSON


def path_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.summaries")


def _day_key(place: TableDay) -> tuple[str, str, str]:
    return place.day.isoformat(), place.table, place.mode


class SummaryFile:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.index = RoundIndex(connection)
        row = connection.execute("SELECT * FROM progress").fetchone()
        self.progress = SummaryProgress(*row) if row else SummaryProgress()

    def is_of(self, ledger: Ledger) -> bool:
        """Whether it was made from this ledger, which may since have been replaced by a backup or by another."""
        entry = ledger.entry(self.progress.id)
        return entry is not None and entry.hash == self.progress.hash

    def days(self, first: date = date.min, last: date = date.max) -> dict[TableDay, DayExtent]:
        query = "SELECT * FROM days WHERE day BETWEEN ? AND ?"
        rows = self._connection.execute(query, (first.isoformat(), last.isoformat()))
        return {TableDay(date.fromisoformat(day), table, mode): DayExtent(*rest) for day, table, mode, *rest in rows}

    def last_day(self) -> date:
        """Gives the latest day with play, or `date.min` if there is none."""
        (day,) = self._connection.execute("SELECT max(day) FROM days").fetchone()
        return date.fromisoformat(day) if day else date.min

    def modes(self, as_of: int) -> set[str]:
        """Gives the modes in which a round had been closed by entry `as_of`."""
        query = "SELECT DISTINCT mode FROM days WHERE first_closing <= ?"
        return {mode for (mode,) in self._connection.execute(query, [as_of])}

    def summaries(self, place: TableDay) -> list[StoredSummary]:
        query = f"SELECT kind, key, value FROM summaries INDEXED BY summaries_by_day WHERE {_ON_DAY}"
        return [StoredSummary(*row) for row in self._connection.execute(query, _day_key(place))]

    def values(self, place: TableDay, kind: str) -> list[tuple[str, bytes]]:
        """Gives the key and the value of each of a day's summaries of one kind."""
        query = f"SELECT key, value FROM summaries INDEXED BY summaries_by_day WHERE {_ON_DAY} AND kind = ?"
        return self._connection.execute(query, (*_day_key(place), kind)).fetchall()

    def values_by_day(self, kind: str, keys: Sequence[str], mode: str) -> dict[TableDay, list[tuple[str, bytes]]]:
        """Gives `values` for every day at once, but only those with these keys."""
        query = "SELECT day, chain, value FROM summaries WHERE kind = ? AND key = ? AND mode = ?"
        found: dict[TableDay, list[tuple[str, bytes]]] = {}
        for key in keys:
            for day, table, value in self._connection.execute(query, (kind, key, mode)):
                place = TableDay(date.fromisoformat(day), table, mode)
                found.setdefault(place, []).append((key, value))
        return found

    def keys(self, kind: str, containing: str, most: int) -> list[str]:
        query = """
            SELECT DISTINCT key FROM summaries WHERE kind = ? AND instr(lower(key), lower(?))
            ORDER BY length(key), key LIMIT ?
        """
        return [key for (key,) in self._connection.execute(query, [kind, containing, most])]

    def has_strays(self) -> bool:
        """Whether some summary belongs to no day."""
        query = "SELECT 1 FROM summaries WHERE (day, chain, mode) NOT IN (SELECT day, chain, mode FROM days)"
        return self._connection.execute(query).fetchone() is not None

    def put(self, place: TableDay, extent: DayExtent, summaries: Iterable[StoredSummary]) -> None:
        """Stores a day's summaries in place of those that it had."""
        day_key = _day_key(place)
        self._connection.execute("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?)", day_key + extent)
        self._connection.execute(f"DELETE FROM summaries WHERE {_ON_DAY}", day_key)
        rows = [day_key + summary for summary in summaries]
        self._connection.executemany("INSERT INTO summaries VALUES (?, ?, ?, ?, ?, ?)", rows)

    def commit(self, progress: SummaryProgress) -> None:
        self._connection.execute("DELETE FROM progress")
        self._connection.execute("INSERT INTO progress VALUES (?, ?, ?)", progress)
        self._connection.commit()
        self.progress = progress

    def clear(self) -> None:
        for table in ("days", "summaries", "rounds", "hands"):
            self._connection.execute(f"DELETE FROM {table}")
        self.commit(SummaryProgress())


@contextmanager
def reading_summaries(ledger: Ledger, suits: Callable[[SummaryFile], bool]) -> Iterator[SummaryFile]:
    """Opens the file as it stands now, whatever is written meanwhile.

    An empty one stands in for a file that is not of this ledger, or that does not suit the reader.
    """
    path = path_of(ledger.store.path)
    try:
        with closing(_connect_if_usable(path, ledger, suits) or _connect_to_nothing()) as connection:
            yield SummaryFile(connection)
    except sqlite3.DatabaseError as error:
        raise DiskFailed(f"{path} is damaged ({error}). `pitwatch summarise --afresh` makes it again.") from error


def _connect_if_usable(path: Path, ledger: Ledger, suits: Callable[[SummaryFile], bool]) -> sqlite3.Connection | None:
    connection = None
    with suppress(sqlite3.Error):
        connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
        connection.execute("BEGIN")
        if _version_of(connection) == _VERSION:
            file = SummaryFile(connection)
            if file.is_of(ledger) and suits(file):
                return connection
    if connection:
        connection.close()
    return None


def _connect_to_nothing() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:")
    connection.executescript(_SCHEMA)
    return connection


@contextmanager
def writing_summaries(database: Path, *, afresh: bool = False) -> Iterator[SummaryFile]:
    """Opens the file for one writer, while a second waits. A damaged file is deleted, so the next starts afresh."""
    path = path_of(database)
    try:
        with path.with_name(f"{path.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                if afresh or not _is_of_this_version(path):
                    _create(path)
                with closing(sqlite3.connect(path)) as connection:
                    yield SummaryFile(connection)
            except sqlite3.DatabaseError:
                _delete(path)
                raise
    except (OSError, sqlite3.DatabaseError) as error:
        raise DiskFailed(f"Cannot write the summaries {path}: {error}") from error


def _version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def _is_of_this_version(path: Path) -> bool:
    if not path.exists():
        return False
    with closing(sqlite3.connect(path)) as connection:
        return _version_of(connection) == _VERSION


def _create(path: Path) -> None:
    _delete(path)
    path.touch(mode=0o600)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(_SCHEMA)


def _delete(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
