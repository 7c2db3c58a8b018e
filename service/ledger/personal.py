"""The file beside the ledger for what may have to be erased: names, membership cards, notes and attachments.

The ledger cannot forget, so it holds only their hashes. Here a deletion overwrites what it deletes.
"""

import hmac
import secrets
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from service.ledger.people import name_key
from service.ledger.store import DiskFailed
from service.ledger.whole_files import draft_in, put_in_place

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS secret (one INTEGER PRIMARY KEY, key BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS papers (folder TEXT, digest TEXT, content BLOB NOT NULL, PRIMARY KEY (folder, digest));
    CREATE TABLE IF NOT EXISTS names (player TEXT PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS cards (digest TEXT PRIMARY KEY, player TEXT NOT NULL, ending TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS cards_by_player ON cards (player);
"""
_BUSY_TIMEOUT_S = 10
_ENDING = 3


class Paper(NamedTuple):
    content: bytes

    @property
    def digest(self) -> str:
        return sha256(self.content).hexdigest()


def personal_path(database: Path) -> Path:
    return database.with_name(f"{database.name}.personal")


class Personal:
    def __init__(self, database: Path) -> None:
        self.path = personal_path(database)

    def text_paper(self, text: str, occasion: str) -> Paper:
        """Salted, so that its hash gives no way to guess it, and the same each time for one `occasion`."""
        return Paper(f"{self._keyed('salt', occasion)}\n{text}".encode())

    def keep(self, folder: str, *papers: Paper) -> None:
        with self._open() as file:
            rows = [(folder, paper.digest, paper.content) for paper in papers]
            file.executemany("INSERT OR REPLACE INTO papers VALUES (?, ?, ?)", rows)

    def content(self, folder: str, digest: str) -> bytes | None:
        """None if it is gone, or no longer matches its hash."""
        found = self._column("SELECT content FROM papers WHERE folder = ? AND digest = ?", folder, digest)
        return next((content for content in found if Paper(content).digest == digest), None)

    def text(self, folder: str, digest: str) -> str | None:
        content = self.content(folder, digest)
        return None if content is None else content.decode().partition("\n")[2]

    def erase(self, folder: str, digests: Collection[str] | None = None) -> None:
        """Some of a folder's papers, or all."""
        with self._open() as file:
            for digest in [None] if digests is None else digests:
                file.execute("DELETE FROM papers WHERE folder = ?1 AND (?2 IS NULL OR digest = ?2)", [folder, digest])

    def name_of(self, pseudonyms: Collection[str]) -> str:
        query = f"SELECT name FROM names WHERE player IN ({', '.join('?' * len(pseudonyms))}) ORDER BY rowid DESC"
        return next(iter(self._column(query, *pseudonyms)), "")

    def set_name(self, player: str, name: str) -> None:
        with self._open() as file:
            file.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", [player, name, name_key(name)])

    def named_like(self, words: list[str], most: int) -> list[str]:
        """The players whose name has all of these words in it."""
        tests = " AND ".join(["instr(key, ?)"] * len(words))
        return self._column(f"SELECT player FROM names WHERE {tests} ORDER BY key LIMIT {most:d}", *words)

    def holder_of(self, card: str) -> str | None:
        if not self._is_used():
            return None
        return next(iter(self._column("SELECT player FROM cards WHERE digest = ?", self._keyed("card", card))), None)

    def add_card(self, player: str, card: str) -> None:
        row = (self._keyed("card", card), player, card[-_ENDING:])
        with self._open() as file:
            file.execute("INSERT OR REPLACE INTO cards VALUES (?, ?, ?)", row)

    def card_endings(self, pseudonyms: Collection[str]) -> list[str]:
        return self._column(
            f"SELECT ending FROM cards WHERE player IN ({', '.join('?' * len(pseudonyms))})", *pseudonyms
        )

    def forget(self, player: str) -> None:
        with self._open() as file:
            for table in ("names", "cards"):
                file.execute(f"DELETE FROM {table} WHERE player = ?", [player])

    def back_up(self, folder: Path, venue_id: str) -> None:
        """Over its last copy, so that what is erased leaves the backups too. A file begun afresh has another name."""
        if self._is_used():
            with draft_in(folder) as draft, self._open() as file:
                file.execute("VACUUM INTO ?", [str(draft)])
                put_in_place(draft, folder / f"pitwatch-{venue_id}-{self._keyed('backup', '')[:8]}.personal")

    def restore(self, folder: Path, venue_id: str) -> None:
        """One that is in use is no older than its backup, and stays."""
        copies = sorted(folder.glob(f"pitwatch-{venue_id}-*.personal"), key=lambda copy: copy.stat().st_mtime)
        if copies and not self._is_used():
            with draft_in(self.path.parent) as draft:
                shutil.copyfile(copies[-1], draft)
                put_in_place(draft, self.path)

    def _is_used(self) -> bool:
        return self.path.exists() and bool(self._column("SELECT 1 FROM secret"))

    def _keyed(self, purpose: str, text: str) -> str:
        if not (keys := self._column("SELECT key FROM secret")):
            with self._open() as file:
                file.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", [secrets.token_bytes(32)])
            keys = self._column("SELECT key FROM secret")
        return hmac.new(keys[0], f"{purpose} {text}".encode(), sha256).hexdigest()

    def _column(self, query: str, *values: object) -> list[Any]:
        with self._open() as file:
            return [value for (value,) in file.execute(query, values)]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """No write-ahead log, in which what was erased would linger."""
        try:
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(sqlite3.connect(self.path, _BUSY_TIMEOUT_S)) as file:
                file.executescript(f"PRAGMA secure_delete = ON; {_SCHEMA}")
                with file:
                    yield file
        except (OSError, sqlite3.Error) as error:
            raise DiskFailed(f"Cannot use {self.path}, which holds names and case notes: {error}.") from error
