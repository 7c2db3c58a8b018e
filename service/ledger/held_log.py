"""Keeps the ledger's write-ahead log from starting again, except at moments when nothing else writes.

Litestream checkpoints from its own process, without taking a turn. A commit that falls in such a checkpoint can be lost
from the ledger (the WAL-reset bug: see store.py) or from the copy, and a snapshot that is under way reads wrong pages.
Each of those needs the log to start again from its beginning. SQLite does that only when no reader is using the log, so
one reader that stays makes every checkpoint harmless. It lets go only inside `released`.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from service.ledger.migrations import APPLICATION_ID
from service.ledger.store import DiskFailed, Store


class HeldLog:
    """Holds the log from when it is made until it is closed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._reader: sqlite3.Connection | None = None
        with _failing_clearly():
            self._writer = store.connect()
            self._writer.executescript("PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = NORMAL")
        with store.turn():
            self._hold_at_end()

    @property
    def is_held(self) -> bool:
        """False if the log could not be held again after `released`, as on a full disk."""
        return self._reader is not None

    def pages(self) -> int:
        """Gives the log's length, or 0 while another program checkpoints. It checkpoints as far as the hold allows."""
        with _failing_clearly():
            _, pages, _ = self._writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return max(int(pages), 0)

    def salt(self) -> str:
        """Gives a name for the log, which changes whenever it starts again."""
        with self._store.log_path.open("rb") as log:
            return log.read(24)[16:].hex()

    def move_up(self) -> None:
        """Moves the hold to the log's end, so that what lies before can be checkpointed while the tables write on."""
        with self._store.turn():
            self._hold_at_end()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Lets the log start again during the block. The caller has the store's turn, so no table writes meanwhile."""
        self._let_go()
        try:
            yield
        finally:
            self._hold_at_end()

    def close(self) -> None:
        self._let_go()
        self._writer.close()

    def _hold_at_end(self) -> None:
        with _failing_clearly():
            # A reader uses the log only if some of it is not yet checkpointed. This changes nothing, but adds a page.
            self._writer.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            reader = self._store.connect()
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
        self._let_go()
        self._reader = reader

    def _let_go(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None


@contextmanager
def _failing_clearly() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise DiskFailed(f"The ledger's log cannot be used: {error}.") from error
