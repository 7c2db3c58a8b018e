"""The SQLite file beside the ledger whose deletions really erase: in the file itself, and in each of its backups.

SQLite's `secure_delete` overwrites a deleted row, but not the copies of it that were left behind when rows moved
between pages. So after an erasure the file is rebuilt, and every backup of it is replaced. The file counts its
erasures, and knows how many of them each copy has had, so that work cut short by a crash or an absent disk is done
later.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from os.path import realpath
from pathlib import Path
from typing import Any

from hardware.whole_files import draft_in, put_in_place
from service.basics.errors import BadInput
from service.ledger.folders import writing_in
from service.ledger.store import DiskFailed

# `copies` lists the file itself too. Rows are kept by `original`, so that a file which is restored somewhere else, as
# in a drill, never writes over the venue's backups.
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS erasures (number INTEGER PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS copies (original TEXT, path TEXT, erasures INTEGER, PRIMARY KEY (original, path));
"""
_BUSY_TIMEOUT_S = 10


class ErasableFile:
    """An SQLite file with the given schema. Each use opens it anew, so any thread or process may use it.

    `is_behind` says whether a backup has what the file has lost. No erasure replaces that one until it is taken in.
    `is_damaged` says whether a new copy is spoilt. It then replaces no backup.
    """

    def __init__(
        self, path: Path, schema: str, is_behind: Callable[[Path], bool], is_damaged: Callable[[Path], bool]
    ) -> None:
        self.path = Path(realpath(path))
        self._schema = schema
        self._is_behind = is_behind
        self._is_damaged = is_damaged

    def rows(self, query: str, *values: object) -> list[Any]:
        """Gives a query's rows. Reading never creates the file."""
        with self._failing_clearly():
            if not self.path.exists():
                return []
        with self.transaction() as file:
            return file.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        """Gives the values of a query that selects one column."""
        return [value for (value,) in self.rows(query, *values)]

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Opens the file with no write-ahead log, in which what was erased would linger."""
        with self._failing_clearly():
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(sqlite3.connect(self.path, _BUSY_TIMEOUT_S)) as file:
                file.executescript(f"PRAGMA secure_delete = ON; {_SCHEMA} {self._schema}")
                with file:
                    yield file

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """Opens a transaction that leaves no trace of the rows that it deletes or changes."""
        with self.transaction() as file:
            yield file
            if file.total_changes:
                note_erasure(file)
        self.finish_erasing()

    def finish_erasing(self) -> dict[Path, str]:
        """Rebuilds the file and replaces its backups, where they have not had the latest erasure.

        Gives the backups that could not be replaced, each with the cause. They are left for the next try, and so are
        those that are absent, as on a disk that was taken away.
        """
        erasures = self._count_erasures()
        query = "SELECT path, erasures FROM copies WHERE original = ?"
        copies = {Path(path): had for path, had in self.rows(query, str(self.path))}
        if copies.pop(self.path, None) != erasures:
            with self.transaction() as file:
                file.execute("VACUUM")
            self._mark(self.path, erasures)
        unreached = {}
        for path, had in copies.items():
            try:
                if had != erasures and path.exists() and not self._is_behind(path):
                    self.copy_to(path)
            except (OSError, BadInput) as error:
                unreached[path] = _cause_of(error)
        return unreached

    def copy_to(self, target: Path) -> None:
        """Writes a backup, which later erasures will reach."""
        self.remember_copy(target)
        copied = None
        # An erasure made during the copying is not in the copy, which is then made again.
        while (erasures := self._count_erasures()) != copied:
            with writing_in(target.parent), draft_in(target.parent) as draft:
                with self.transaction() as file:
                    file.execute("VACUUM INTO ?", [str(draft)])
                if self._is_damaged(draft):
                    raise DiskFailed(f"{self.path} is damaged, so it is not backed up until the service has mended it")
                put_in_place(draft, target)
            copied = erasures
        self._mark(target, erasures)

    def remember_copy(self, path: Path) -> None:
        with self.transaction() as file:
            file.execute("INSERT OR IGNORE INTO copies VALUES (?, ?, NULL)", [str(self.path), str(path.absolute())])

    def copies(self) -> list[Path]:
        query = "SELECT path FROM copies WHERE original = ?1 AND path != ?1"
        return [Path(path) for path in self.column(query, str(self.path))]

    def move_to(self, target: Path) -> None:
        with self._failing_clearly():
            self.path.rename(target)

    def delete(self, old_copy: Path) -> None:
        with self._failing_clearly():
            old_copy.unlink(missing_ok=True)

    def empty_in_memory(self) -> sqlite3.Connection:
        """Gives a database with this file's tables, which is stored nowhere."""
        connection = sqlite3.connect(":memory:")
        connection.executescript(f"{_SCHEMA} {self._schema}")
        return connection

    def inherit_copies(self, backup: sqlite3.Connection) -> None:
        """Lets erasures reach the copies that a lost file had, given one of them."""
        if "copies" not in tables_in(backup):
            return
        query = "SELECT path, erasures = (SELECT count(*) FROM erasures) FROM copies WHERE original = ?1 AND path != ?1"
        for path, is_up_to_date in backup.execute(query, [str(self.path)]).fetchall():
            self._mark(Path(path), self._count_erasures() if is_up_to_date else None)

    def _count_erasures(self) -> int:
        return sum(self.column("SELECT count(*) FROM erasures"))

    def _mark(self, path: Path, erasures: int | None) -> None:
        row = [str(self.path), str(path.absolute()), erasures]
        with self.transaction() as file:
            file.execute("INSERT OR REPLACE INTO copies VALUES (?, ?, ?)", row)

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            raise DiskFailed(
                f"Cannot use {self.path}, which holds names and notes: {error}. "
                "The tables can play on. Try again in a minute, and if it still fails, tell whoever runs the service."
            ) from error


def note_erasure(file: sqlite3.Connection) -> None:
    """Has the next `finish_erasing` rebuild the file and replace its backups."""
    file.execute("INSERT INTO erasures DEFAULT VALUES")


def tables_in(file: sqlite3.Connection) -> set[str]:
    return {name for (name,) in file.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _cause_of(error: BaseException) -> str:
    """Gives the root cause of an error. It leaves out the name of a draft, which would differ at each try."""
    while error.__cause__:
        error = error.__cause__
    return error.strerror if isinstance(error, OSError) and error.strerror else str(error)
