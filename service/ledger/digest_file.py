"""The file beside the ledger that remembers digests, so that a checkpoint costs only as much as the new play.

It is never evidence, and may be deleted at any time. One that cannot be read or written only makes the work slower.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

_SCHEMA = "CREATE TABLE IF NOT EXISTS digests (key BLOB PRIMARY KEY, digest BLOB, checksum BLOB) WITHOUT ROWID"


def path_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.digests")


def _checksum(key: bytes, digest: bytes) -> bytes:
    return sha256(key + digest).digest()[:8]


class DigestCache:
    """The remembered digests, by key. Without a connection, it knows only those that it was given."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        self._connection = connection
        self.added: dict[bytes, bytes] = {}

    def get(self, key: bytes) -> bytes | None:
        if key in self.added or not self._connection:
            return self.added.get(key)
        with suppress(sqlite3.Error, TypeError):
            rows = self._connection.execute("SELECT digest, checksum FROM digests WHERE key = ?", [key]).fetchall()
            for digest, checksum in rows:
                if checksum == _checksum(key, digest):
                    return bytes(digest)
        return None


@contextmanager
def remembered_digests(database: Path) -> Iterator[DigestCache]:
    """Opens the digests beside a ledger, and afterwards stores those that were added."""
    path = path_of(database)
    try:
        path.touch(mode=0o600)
        connection = sqlite3.connect(path)
    except (OSError, sqlite3.Error):
        yield DigestCache()
        return
    with closing(connection):
        digests = DigestCache(connection)
        yield digests
        rows = [(key, digest, _checksum(key, digest)) for key, digest in digests.added.items()]
        try:
            with connection:
                connection.execute(_SCHEMA)
                connection.executemany("REPLACE INTO digests VALUES (?, ?, ?)", rows)
        except sqlite3.OperationalError:
            pass  # busy, or the disk is full
        except sqlite3.DatabaseError:
            path.unlink(missing_ok=True)  # damaged, so the next use starts afresh
