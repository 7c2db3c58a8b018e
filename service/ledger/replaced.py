"""Reads the ledger that a restore replaces, to learn what the backup lacks. It never changes that file."""

import glob
import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from service.basics.errors import BadInput
from service.ledger.entry import GENESIS, Entry, chain_hash
from service.ledger.events.venue import EpochBegan
from service.ledger.ledger import Ledger
from service.ledger.people import Person
from service.ledger.store import DiskFailed

_SELECT = "SELECT id, chain, seq, epoch, round, type, time_ms, actor, supervisor, data, hash, sealed FROM events"
_PAGE = 2000


def rows_in(database: Path, query: str, *parameters: object) -> list[Any]:
    """Gives a query's rows from a file that may be old or damaged. Raises DiskFailed if it cannot be read."""
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as there:
            return there.execute(query, parameters).fetchall()
    except sqlite3.Error as error:
        raise DiskFailed(f"{database} cannot be read: {error}.") from error


def kept_ledgers(database: Path) -> list[Path]:
    """Gives the ledgers that earlier restores set aside, newest first."""
    return sorted(database.parent.glob(f"{glob.escape(database.name)}.replaced-*Z"), reverse=True)


class ReplacedLedger:
    """A ledger as far as its hashes hold. Make it before anything is added to the restored one."""

    def __init__(self, path: Path, restored: Ledger, ended_ms: int | None) -> None:
        self._path = path
        self.ended_ms = ended_ms  # when an earlier restore replaced it
        self.shared_id = self._last_shared_id(restored)
        self.has_all_of_backup = self.shared_id == restored.last_id()
        self.is_whole = False
        self._sound_id = self.shared_id
        with suppress(DiskFailed, TypeError, ValueError):  # damage may be why it is being replaced
            self.is_whole = self.shared_id > 0 and self._check_links(restored)

    def lost(self, *types: str) -> Iterator[Entry]:
        """Gives the entries of these types that the backup lacks, in order."""
        of_types = f"AND id <= ? AND type IN ({', '.join('?' * len(types))})"
        return self._after(self.shared_id, of_types, self._sound_id, *types)

    def lost_at(self, table: str, after_seq: int) -> Iterator[Entry]:
        """Gives a table's entries after one of them. Raises DiskFailed where one cannot be found."""
        query = f"{_SELECT} WHERE chain = ? AND seq > ? AND id <= ? ORDER BY seq LIMIT {_PAGE}"
        while page := rows_in(self._path, query, table, after_seq, self._sound_id):
            for row in page:
                after_seq += 1
                entry = Entry(*row)
                if entry.seq != after_seq:
                    raise DiskFailed(f"{self._path} has a damaged index.")
                yield entry

    def people(self) -> list[Person] | None:
        """Gives the logins as they last stood, or None if they cannot be read."""
        try:
            rows = rows_in(self._path, "SELECT name, role, password_hash, active FROM people")
        except DiskFailed:
            return None
        return [Person(*row) for row in rows]

    def _last_shared_id(self, restored: Ledger) -> int:
        def differs(entry_id: int) -> bool:
            entry = restored.entry(entry_id)
            return not entry or rows_in(self._path, "SELECT hash FROM events WHERE id = ?", entry_id) != [(entry.hash,)]

        last_id = restored.last_id()
        return bisect_left(range(1, last_id + 1), True, key=differs) if differs(last_id) else last_id

    def _check_links(self, restored: Ledger) -> bool:
        """Finds how far the lost entries follow from each other. Gives whether that is to the end."""
        links: dict[str, str] = {}
        for entry in self._after(self.shared_id):
            if entry.chain not in links:
                before = restored.chain_entry(entry.chain, entry.seq - 1)
                links[entry.chain] = before.hash if before else GENESIS
            if entry.id != self._sound_id + 1 or chain_hash(links[entry.chain], entry.body) != entry.hash:
                return False
            links[entry.chain] = entry.hash
            self._sound_id = entry.id
        return True

    def _after(self, entry_id: int, conditions: str = "", *values: object) -> Iterator[Entry]:
        query = f"{_SELECT} NOT INDEXED WHERE id > ? {conditions} ORDER BY id LIMIT {_PAGE}"
        while page := rows_in(self._path, query, entry_id, *values):
            yield from (Entry(*row) for row in page)
            entry_id = page[-1][0]


def replaced_ledgers(database: Path, restored: Ledger) -> list[ReplacedLedger]:
    """Gives the ledger that a restore replaces, if that is this venue's and can be read.

    If it came from a restore too, since this backup was made, the one that it replaced follows.
    """
    found = []
    ended_ms = None
    with suppress(BadInput):
        for path in (database, *kept_ledgers(database)):
            replaced = ReplacedLedger(path, restored, ended_ms)
            if not replaced.shared_id:
                break
            epochs = list(replaced.lost(EpochBegan.type))
            found.append(replaced)
            if not epochs:
                break
            ended_ms = epochs[-1].time_ms
    return found
