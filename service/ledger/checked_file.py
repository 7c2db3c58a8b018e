"""A file of derived data that checks whatever is read from it, and is thrown away when that is wrong.

    with reading(path, version=1) as file:
        value = file.get(("summaries", "T1"))  # what was put, or None if nothing was, or raises DamagedFile

SQLite stores the values and keeps a reader's view still, but none of its answers is trusted. Each value's checksum is
in a listing, each listing's is in the root, and the root has its own. So a value that is changed, out of date or gone
is noticed, and a read costs only the root, one listing and the value.
"""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from msgspec import msgpack

from hardware.whole_files import draft_in, put_in_place
from service.ledger.store import DiskFailed

T = TypeVar("T")

Name = tuple[object, ...]
"""What a value is stored under: strings, numbers, dates and tuples of them."""

Listing = dict[bytes, bytes]
"""Checksums, by the key of the row that each is for."""

_SCHEMA = "PRAGMA journal_mode = WAL; CREATE TABLE pieces (key BLOB PRIMARY KEY, value BLOB);"
_ROOT = b"root"
_LISTINGS = 1024
_CHECKSUM_BYTES = 8
# A spoilt length can ask for more memory than there is, and SQLite's message may quote a spoilt schema.
_SQLITE_FAILURES = (sqlite3.Error, MemoryError, UnicodeDecodeError)
_PASSING_TROUBLES = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_PROTOCOL")


class DamagedFile(Exception):
    """The file did not give what was put in it."""


class CheckedFile:
    """Values by name. Without a connection, it is an empty file that can only be read."""

    def __init__(self, connection: sqlite3.Connection | None = None, version: int = 0) -> None:
        self._connection = connection
        self._version = version
        self._root: Listing = {}
        self._listings: dict[bytes, Listing] = {}
        self._changed_listings: set[bytes] = set()
        self.is_condemned = False

    def get(self, name: Name) -> bytes | None:
        key = msgpack.encode(name)
        checksum = self._listing(_listing_key(key)).get(key)
        return None if checksum is None else self._read_checked(key, checksum)

    def put(self, name: Name, value: bytes) -> None:
        key = msgpack.encode(name)
        listing_key = _listing_key(key)
        self._listing(listing_key)[key] = self._write(key, value)
        self._changed_listings.add(listing_key)

    def commit(self) -> None:
        for key in self._changed_listings:
            self._root[key] = self._write(key, msgpack.encode(self._listings[key]))
        self._changed_listings.clear()
        root = msgpack.encode(self._root)
        self._write(_ROOT, self._checksum(root) + root)
        self._execute("COMMIT")
        self._execute("BEGIN")

    def clear(self) -> None:
        self._execute("DELETE FROM pieces")
        self._root.clear()
        self._listings.clear()
        self._changed_listings.clear()

    def condemn(self) -> None:
        """Has the file thrown away when it is closed."""
        self.is_condemned = True

    def begin(self) -> None:
        """Reads the root, which fixes what this connection sees."""
        self._execute("BEGIN")
        stored = self._read(_ROOT)
        root = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] != self._checksum(root):
            raise self._damaged("it is damaged, or of another version")
        self._root = msgpack.decode(root)

    def _listing(self, key: bytes) -> Listing:
        if key not in self._listings:
            checksum = self._root.get(key)
            self._listings[key] = msgpack.decode(self._read_checked(key, checksum)) if checksum else {}
        return self._listings[key]

    def _read_checked(self, key: bytes, checksum: bytes) -> bytes:
        value = self._read(key)
        if self._checksum(value) != checksum:
            raise self._damaged("a value does not match its checksum")
        return value

    def _read(self, key: bytes) -> bytes:
        value = self._execute("SELECT value FROM pieces WHERE key = ?", key)
        if not isinstance(value, bytes):
            raise self._damaged("a value is missing")
        return value

    def _write(self, key: bytes, value: bytes) -> bytes:
        """Stores a row, and gives its checksum."""
        self._execute("REPLACE INTO pieces VALUES (?, ?)", key, value)
        return self._checksum(value)

    def _execute(self, sql: str, *values: bytes) -> object:
        """Runs a statement, and gives the first value that it selects, if any."""
        assert self._connection
        try:
            row = self._connection.execute(sql, values).fetchone()
        except _SQLITE_FAILURES as error:
            if getattr(error, "sqlite_errorname", "").startswith(_PASSING_TROUBLES):
                raise DamagedFile(str(error)) from error  # this once, so the file may stay
            raise self._damaged(str(error)) from error
        return row[0] if row else None

    def _checksum(self, value: bytes) -> bytes:
        digest = sha256(b"%d " % self._version)
        digest.update(value)
        return digest.digest()[:_CHECKSUM_BYTES]

    def _damaged(self, cause: str) -> DamagedFile:
        self.condemn()
        return DamagedFile(cause)


@contextmanager
def reading(path: Path, version: int) -> Iterator[CheckedFile]:
    """Opens the file as it stands now, whatever is written meanwhile. One that cannot be opened reads as empty."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_opened(path, version))
        except (OSError, sqlite3.Error, DamagedFile):
            file = CheckedFile()
        yield file


def update(path: Path, version: int, write: Callable[[CheckedFile], T], *, afresh: bool = False) -> T:
    """Runs `write`, which must commit, while any other writer waits. If it meets damage, it gets a new file."""
    try:
        with path.with_name(f"{path.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not afresh:
                with suppress(FileNotFoundError, DamagedFile), _opened(path, version) as file:
                    return write(file)
            _create(path, version)
            with _opened(path, version) as file:
                return write(file)
    except (OSError, sqlite3.Error, DamagedFile) as error:
        raise DiskFailed(f"Cannot write {path}: {error}") from error


@contextmanager
def _opened(path: Path, version: int) -> Iterator[CheckedFile]:
    opened = path.stat()
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, isolation_level=None)) as connection:
        file = CheckedFile(connection, version)
        try:
            file.begin()
            yield file
        finally:
            if file.is_condemned:
                _throw_away(path, opened)


def _throw_away(path: Path, opened: os.stat_result) -> None:
    """Deletes the file, unless a new one has taken its place. Whoever has it open reads on undisturbed."""
    with suppress(OSError):
        if os.path.samestat(path.stat(), opened):
            path.unlink()


def _create(path: Path, version: int) -> None:
    """Puts an empty file in place, whole, so that no reader takes a half-made one for damaged."""
    with draft_in(path.parent) as draft:
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.executescript(f"{_SCHEMA} BEGIN;")
            CheckedFile(connection, version).commit()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        put_in_place(draft, path)


def _listing_key(key: bytes) -> bytes:
    """Gives the key of the listing that has a value's checksum. No value has such a key, since a name is a tuple."""
    return b"%d" % (int.from_bytes(sha256(key).digest()[:4]) % _LISTINGS)
