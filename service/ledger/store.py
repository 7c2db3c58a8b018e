"""Opens the SQLite file safely, with one durable writer, and readers that never wait for it.

Before 3.51.3, SQLite can lose commits if one connection writes while another checkpoints ("the WAL-reset bug" in
sqlite.org/wal.html). A commit checkpoints after it has let go of SQLite's own lock, so writers here take turns by a
wider one, across processes. The only other checkpoint is at the last close, when there is no other connection.
Litestream takes no turns, and held_log.py keeps it from doing harm.
"""

import fcntl
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from sqlite_utils import Database

from service.basics.errors import BadInput
from service.ledger.migrations import APPLICATION_ID, migrations

CHECKPOINT_PAGES = 1000
"""The length at which the log is emptied into the database. It is SQLite's own default."""

_BUSY_TIMEOUT_S = 5
_SPARE_READERS = 4


class DiskFailed(BadInput):
    """The database could not be read or written: a full or failing disk, or a damaged file."""


def replica_folder(database: Path) -> Path:
    return database.with_name(f"{database.name}.replica")


def litestream_folder(database: Path) -> Path:
    """Gives the folder that exists while a copy follows the ledger's log."""
    return replica_folder(database) / "litestream"


class Store:
    """The connections to one ledger's file."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        self.log_path = Path(f"{path.resolve()}-wal")
        self._lock = threading.RLock()
        self._has_turn = False
        self._readers: list[sqlite3.Connection] = []
        if not create and not path.exists():
            raise BadInput(f"There is no ledger at {path}: nothing has been recorded with this configuration.")
        try:
            if not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)  # SQLite gives its side files the same mode
            self._writer = self.connect()
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            raise DiskFailed(f"Cannot open the ledger {path}: {error}") from error

    def connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self.path, _BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False)

    def _migrate(self) -> None:
        database = Database(self._writer, execute_plugins=False)
        if database.table_names() and self._writer.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise BadInput(f"{self.path} is a database, but not a Pitwatch ledger. It was left untouched.")
        known = {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
        if unknown := [each.name for each in migrations.applied(database) if each.name not in known]:
            raise BadInput(
                f"{self.path} was written by a newer Pitwatch (it has the migration {unknown[0]}). "
                "It was left untouched: upgrade Pitwatch to open it."
            )
        for setting in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "journal_size_limit=16777216"):
            self._writer.execute(f"PRAGMA {setting}")
        if litestream_folder(self.path).exists():  # leave the log to the copy, unless that stays away for long
            self._writer.execute(f"PRAGMA wal_autocheckpoint = {4 * CHECKPOINT_PAGES}")
        self._writer.execute("SELECT 1 FROM sqlite_master").fetchall()  # which opens the log, and keeps it there
        # SQLite locks the database and its index but never the log, so closing this file undoes no lock of its own.
        self._log = self.log_path.open("rb", buffering=0)
        if migrations.pending(database):
            with self.transaction():
                migrations.apply(database)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Writes all of the block or nothing, and has it on disk when the outermost block ends. Blocks may nest."""
        with self.turn():
            try:
                if self._writer.in_transaction:
                    yield self._writer
                    return
                try:
                    # IMMEDIATE waits for any other program that is writing, where a deferred one would fail at once.
                    self._writer.execute("BEGIN IMMEDIATE")
                    yield self._writer
                    self._writer.execute("COMMIT")
                finally:
                    self._writer.rollback()
            except sqlite3.DatabaseError as error:
                raise DiskFailed(f"The ledger cannot be written: {error}.") from error

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps every other writer of Pitwatch's waiting, in any thread or process. Blocks may nest."""
        with self._lock:
            if self._has_turn:
                yield
                return
            self._take_turn()
            self._has_turn = True
            try:
                yield
            finally:
                self._has_turn = False
                fcntl.flock(self._log, fcntl.LOCK_UN)

    def _take_turn(self) -> None:
        deadline_s = time.monotonic() + _BUSY_TIMEOUT_S
        while True:
            try:
                return fcntl.flock(self._log, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline_s:
                    raise DiskFailed("The ledger cannot be written: another program keeps it locked.") from None
                time.sleep(0.001)
            except ValueError:
                raise DiskFailed("The ledger cannot be written: it has been closed.") from None

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Gives a query's rows, as committed. It is safe from any thread."""
        try:
            try:
                reader = self._readers.pop()
            except IndexError:
                reader = self.connect()
            try:
                return reader.execute(sql, parameters).fetchall()
            finally:
                if len(self._readers) < _SPARE_READERS:
                    self._readers.append(reader)
                else:
                    reader.close()
        except sqlite3.DatabaseError as error:
            raise DiskFailed(f"The ledger cannot be read: {error}.") from error

    def copy_to(self, target: Path) -> None:
        """Makes a consistent, private copy in one file, made while others write."""
        try:
            target.touch(mode=0o600, exist_ok=False)
            with closing(self.connect()) as reader:
                reader.execute("VACUUM INTO ?", [os.fspath(target)])
        except (OSError, sqlite3.Error) as error:
            raise DiskFailed(f"Cannot copy the ledger to {target}: {error}") from error

    def close(self) -> None:
        with self._lock, self._keeping_log():
            while self._readers:
                self._readers.pop().close()
            self._writer.close()
            self._log.close()

    @contextmanager
    def _keeping_log(self) -> Iterator[None]:
        """Keeps a log that a copy follows, so that the next start need not copy the whole ledger again.

        The last connection to close deletes the log, unless it is one that may only read.
        """
        with ExitStack() as stack:
            with suppress(OSError, sqlite3.Error):
                if litestream_folder(self.path).exists():
                    reader = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True)
                    stack.enter_context(closing(reader)).execute("SELECT 1 FROM sqlite_master").fetchall()
            yield


def claim(database: Path) -> BinaryIO:
    """Takes the sole right to run tables on a database, until the returned file is closed or the process ends."""
    try:
        database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.fdopen(os.open(f"{database.resolve()}.lock", os.O_CREAT | os.O_RDWR, 0o600), "rb")
    except OSError as error:
        raise BadInput(f"Cannot use the folder of {database}: {error.strerror}") from error
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise BadInput(f"Pitwatch is already running on {database}. Stop it first.") from None
    return lock
