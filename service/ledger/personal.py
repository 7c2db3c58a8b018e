"""What the personal file holds, because it may have to be erased: names, membership cards, notes and attachments.

The ledger cannot forget, so it holds only their digests.
"""

import hmac
import secrets
import sqlite3
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import orjson

from service.basics.errors import BadInput
from service.ledger.erasable_file import ErasableFile, note_erasure, tables_in
from service.ledger.member_cards import MemberCard
from service.ledger.people import name_key

# `secret` has the file's own key first, and then that of any lost file which it has taken in.
# A card has a row in `cards` and one in `stripes`, whose tracks are empty if it was typed. One from an earlier release
# has only the first, under the digest of its number, which may be only a stripe's first field.
# `papers` holds the documents.
# `forgotten` keeps the backup of a lost file from bringing back the cards of a player who was erased meanwhile.
# `newly_named` has the players whose name was entered since the replica's latest edition: see personal_editions.py.
# `merges` has a row for each time that an edition came back from the replica.
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS secret (one INTEGER PRIMARY KEY, key BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS papers (folder TEXT, digest TEXT, content BLOB NOT NULL, PRIMARY KEY (folder, digest));
    CREATE TABLE IF NOT EXISTS salts (occasion TEXT PRIMARY KEY, salt TEXT NOT NULL UNIQUE);
    CREATE TABLE IF NOT EXISTS names (player TEXT PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS cards (digest TEXT PRIMARY KEY, player TEXT NOT NULL, ending TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS cards_by_player ON cards (player);
    CREATE TABLE IF NOT EXISTS stripes (
        card TEXT PRIMARY KEY REFERENCES cards ON DELETE CASCADE, number TEXT NOT NULL, tracks TEXT NOT NULL
    );
    CREATE INDEX IF NOT EXISTS stripes_by_number ON stripes (number);
    CREATE TABLE IF NOT EXISTS stripe_fields (
        card TEXT REFERENCES cards ON DELETE CASCADE, field TEXT, PRIMARY KEY (card, field)
    );
    CREATE INDEX IF NOT EXISTS stripes_by_field ON stripe_fields (field);
    CREATE TABLE IF NOT EXISTS forgotten (player TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS newly_named (player TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS merges (number INTEGER PRIMARY KEY);
    PRAGMA foreign_keys = ON;
"""
_CARDS_LIKE = """
    SELECT
        player,
        coalesce(number, digest),
        coalesce(tracks, '[]'),
        (SELECT json_group_array(field) FROM stripe_fields WHERE card = digest),
        tracks IS NOT '[]'
    FROM cards LEFT JOIN stripes ON stripes.card = digest
    WHERE digest IN (
        SELECT value FROM json_each(?1)
        UNION SELECT card FROM stripes WHERE number IN (SELECT value FROM json_each(?1))
        UNION SELECT * FROM (SELECT card FROM stripe_fields WHERE field = ?2 LIMIT 100)
    )
"""
_CONTENT_TABLES = ("papers", "salts", "names", "cards", "stripes", "stripe_fields")
_ENDING = 3
_SALT_DIGITS = 64


class PersonalDocument(NamedTuple):
    """A note, an attachment or an attachment's name. It is kept in a folder, under its digest."""

    content: bytes

    @property
    def digest(self) -> str:
        return sha256(self.content).hexdigest()


class CardHolders(NamedTuple):
    """The players who have a card."""

    sure: list[str]
    possible: list[str]  # theirs only resembles it


def personal_path(database: Path) -> Path:
    return database.with_name(f"{database.name}.personal")


class PersonalFile:
    """The file beside a ledger that holds whatever may have to be erased."""

    def __init__(self, database: Path) -> None:
        self.path = personal_path(database)
        self._file = ErasableFile(self.path, _SCHEMA)

    def salted_text(self, text: str, occasion: str) -> PersonalDocument:
        """Salts a text, in the same way each time for one `occasion`.

        The salt is erased with the document. Then nobody can test a guess against the digest, even with this file.
        """
        self._own_key()
        with self._file.transaction() as file:
            file.execute("INSERT OR IGNORE INTO salts VALUES (?, ?)", [occasion, secrets.token_hex(_SALT_DIGITS // 2)])
            (salt,) = file.execute("SELECT salt FROM salts WHERE occasion = ?", [occasion]).fetchone()
        return PersonalDocument(f"{salt}\n{text}".encode())

    def keep(self, folder: str, *documents: PersonalDocument) -> None:
        with self._file.transaction() as file:
            rows = [(folder, document.digest, document.content) for document in documents]
            file.executemany("INSERT OR REPLACE INTO papers VALUES (?, ?, ?)", rows)

    def content(self, folder: str, digest: str) -> bytes | None:
        """Gives a document's bytes, or None if it is gone or no longer matches its digest."""
        found = self._file.column("SELECT content FROM papers WHERE folder = ? AND digest = ?", folder, digest)
        return next((content for content in found if PersonalDocument(content).digest == digest), None)

    def text(self, folder: str, digest: str) -> str | None:
        """Gives the words of a document that `salted_text` made, or None if it is gone."""
        content = self.content(folder, digest)
        return None if content is None else content.decode().partition("\n")[2]

    def documents(self) -> list[tuple[str, str]]:
        """Gives the folder and the digest of every document."""
        return self._file.rows("SELECT folder, digest FROM papers")

    def erase(self, folder: str, digests: Iterable[str]) -> None:
        """Erases some documents of one folder."""
        self.forget(documents=[(folder, digest) for digest in digests])

    def forget(
        self, *, names: Iterable[str] = (), cards: Collection[str] = (), documents: Iterable[tuple[str, str]] = ()
    ) -> None:
        """Erases the `names` and the `cards` of these players, and `documents` by their folder and digest."""
        if cards:
            with self._file.transaction() as file:
                file.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", [(player,) for player in cards])
        if not self._keys():
            return
        with self._file.erasing() as file:
            file.executemany("DELETE FROM names WHERE player = ?", [(player,) for player in names])
            file.executemany("DELETE FROM cards WHERE player = ?", [(player,) for player in cards])
            for folder, digest in documents:
                _delete_document(file, folder, digest)

    def name_of(self, pseudonyms: Collection[str]) -> str:
        """Gives the name that was entered last under any of these pseudonyms, or an empty string."""
        query = f"SELECT name FROM names WHERE player IN ({', '.join('?' * len(pseudonyms))}) ORDER BY rowid DESC"
        return next(iter(self._file.column(query, *pseudonyms)), "")

    def names(self) -> dict[str, str]:
        """Gives every name, by pseudonym."""
        return dict(self._file.rows("SELECT player, name FROM names"))

    def set_name(self, player: str, name: str) -> None:
        self._own_key()
        with self._file.transaction() as file:
            file.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", [player, name, name_key(name)])
            file.execute("INSERT OR IGNORE INTO newly_named VALUES (?)", [player])

    def overwrite_names(self, names: dict[str, str]) -> None:
        """Changes these players' names and erases the old ones. An empty name leaves the player with none."""
        with self._file.erasing() as file:
            for player, name in names.items():
                file.execute("INSERT OR IGNORE INTO newly_named VALUES (?)", [player])
                if name:
                    file.execute("UPDATE names SET name = ?, key = ? WHERE player = ?", [name, name_key(name), player])
                else:
                    file.execute("DELETE FROM names WHERE player = ?", [player])

    def named_like(self, words: list[str], most: int) -> list[str]:
        """Gives the players whose name has all of these words in it."""
        tests = " AND ".join(["instr(key, ?)"] * len(words))
        return self._file.column(f"SELECT player FROM names WHERE {tests} ORDER BY key LIMIT {most:d}", *words)

    def holders_of(self, card: MemberCard) -> CardHolders:
        holders = CardHolders([], [])
        for key in self._keys():
            wanted = card.hashed(_hasher(key, "card"))
            numbers = orjson.dumps([wanted.number, *wanted.fields]).decode()
            for player, number, tracks, fields, may_be_swiped in self._file.rows(_CARDS_LIKE, numbers, wanted.number):
                held = MemberCard(number, dict(orjson.loads(tracks)), frozenset(orjson.loads(fields)), may_be_swiped)
                if held.is_same_as(wanted):
                    holders.sure.append(player)
                elif held.resembles(wanted):
                    holders.possible.append(player)
        return holders

    def add_card(self, player: str, card: MemberCard) -> None:
        digest_of = _hasher(self._own_key(), "card")
        hashed = card.hashed(digest_of)
        tracks = orjson.dumps(sorted(hashed.tracks.items())).decode()
        digest = digest_of(tracks) if card.tracks else hashed.number
        with self._file.transaction() as file:
            file.execute("INSERT OR REPLACE INTO cards VALUES (?, ?, ?)", [digest, player, card.number[-_ENDING:]])
            file.execute("INSERT INTO stripes VALUES (?, ?, ?)", [digest, hashed.number, tracks])
            if card.tracks:
                file.executemany("INSERT INTO stripe_fields VALUES (?, ?)", [(digest, each) for each in hashed.fields])

    def drop_numbers(self, pseudonyms: Iterable[str], numbers: Iterable[str]) -> None:
        """Takes from a person those of their cards that are known only by one of these numbers."""
        digests = [_hasher(key, "card")(number) for number in numbers for key in self._keys()]
        rows = [(player, digest) for player in pseudonyms for digest in digests]
        with self._file.transaction() as file:
            file.executemany("DELETE FROM cards WHERE player = ? AND digest = ?", rows)

    def card_endings(self, pseudonyms: Collection[str]) -> list[str]:
        """Gives the last few characters of each of a person's cards. No more of a card is kept in clear."""
        query = f"SELECT DISTINCT ending FROM cards WHERE player IN ({', '.join('?' * len(pseudonyms))})"
        return self._file.column(query, *pseudonyms)

    def finish_erasing(self) -> dict[Path, str]:
        """Brings any erasure that waits to the backups. Gives those that cannot be replaced, each with the cause."""
        return self._file.finish_erasing() if self._keys() else {}

    def back_up(self, folder: Path, venue_id: str) -> None:
        """Copies the file over its last copy in a folder, and brings any erasure that waits to the other folders."""
        if self._keys():
            self._file.copy_to(_copy_in(folder, venue_id, self._own_key()))
            self.remember_copies(folder, venue_id)
            self._file.finish_erasing()

    def remember_copies(self, folder: Path, venue_id: str) -> None:
        """Lets erasures reach the copies in a folder that were made by an earlier release, server or file."""
        for key in self._keys():
            self._file.remember_copy(_copy_in(folder, venue_id, key))

    def unknown_copies(self, folder: Path, venue_id: str) -> list[Path]:
        """Gives the backups in a folder that are not of this file, and so are of a lost one. Newest first."""
        own = {_copy_in(folder, venue_id, key) for key in self._keys()}
        try:
            found = set(folder.glob(f"pitwatch-{venue_id}-*.personal")) - own
            return sorted(found, key=lambda copy: copy.stat().st_mtime, reverse=True)
        except OSError:  # the daily backup reports a folder that is out of reach
            return []

    def merge_backup(self, copy: Path, *, is_latest: bool = False) -> bool:
        """Adds the backup of a lost file to whatever has been written since. Gives whether it was of a lost file.

        The replica's copy `is_latest`. It is taken even after an older backup, and its names replace that one's.
        Raises DiskFailed if this file fails, and BadInput if the backup does.
        """
        known_keys = self._keys()
        try:
            with closing(sqlite3.connect(f"{copy.resolve().as_uri()}?mode=ro", uri=True)) as backup:
                keys = [key for (key,) in backup.execute("SELECT key FROM secret") if key not in known_keys]
                if not keys and not is_latest:
                    return False
                (verdict,) = backup.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise sqlite3.DatabaseError("it is damaged")
                self._file.inherit_copies(backup)
                with self._file.transaction() as file:
                    if is_latest:
                        _give_way_to(file, backup)
                    if _add_content(file, backup):
                        note_erasure(file)
                    file.executemany("INSERT INTO secret (key) VALUES (?)", [(key,) for key in keys])
        except sqlite3.Error as error:
            raise BadInput(f"The names and notes in the backup {copy} cannot be brought back: {error}.") from error
        return True

    def merges_from_replica(self) -> int:
        """Counts the times that the replica's copy came back. It may have held what was erased meanwhile."""
        return sum(self._file.column("SELECT count(*) FROM merges"))

    def _keys(self) -> list[bytes]:
        """Gives the keys with which cards are hashed. There are none until the file is in use."""
        return self._file.column("SELECT key FROM secret ORDER BY one")

    def _own_key(self) -> bytes:
        """Gives the file's key. Making it marks the file as in use, so that backups take it."""
        if not self._keys():
            with self._file.transaction() as file:
                file.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", [secrets.token_bytes(32)])
        return self._keys()[0]


def _hasher(key: bytes, purpose: str) -> Callable[[str], str]:
    return lambda text: hmac.new(key, f"{purpose} {text}".encode(), sha256).hexdigest()


def _copy_in(folder: Path, venue_id: str, key: bytes) -> Path:
    """Names a backup by the key, so that a file begun afresh never replaces the copy of one that was lost."""
    label = _hasher(key, "backup")("")[:8]
    return folder / f"pitwatch-{venue_id}-{label}.personal"


def _give_way_to(file: sqlite3.Connection, latest: sqlite3.Connection) -> None:
    """Drops the names that came from an older backup, where the replica's copy has one of its own."""
    players = latest.execute("SELECT player FROM names")
    file.executemany("DELETE FROM names WHERE player = ? AND player NOT IN newly_named", players)
    file.execute("INSERT INTO merges DEFAULT VALUES")


def _add_content(file: sqlite3.Connection, backup: sqlite3.Connection) -> bool:
    """Copies the rows of an older file, which may have fewer tables. Gives whether it held anything since erased."""
    newer_names = file.execute("SELECT * FROM names ORDER BY rowid").fetchall()
    newer_cards = orjson.dumps([digest for (digest,) in file.execute("SELECT digest FROM cards")]).decode()
    present = tables_in(backup)
    for table in [each for each in _CONTENT_TABLES if each in present]:
        rows = backup.execute(f"SELECT * FROM {table} ORDER BY rowid")
        places = ", ".join("?" * len(rows.description))
        file.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)
    older = "digest NOT IN (SELECT value FROM json_each(?))"
    erased = file.execute(f"DELETE FROM cards WHERE player IN forgotten AND {older}", [newer_cards]).rowcount
    erased += file.execute("DELETE FROM names WHERE player IN forgotten").rowcount
    # The name that was given last is the one shown, so these go back to the end.
    file.executemany("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", newer_names)
    return erased > 0


def _delete_document(file: sqlite3.Connection, folder: str, digest: str) -> None:
    """Deletes a document, and the salt with which it begins."""
    salt = f"SELECT CAST(substr(content, 1, {_SALT_DIGITS}) AS TEXT) FROM papers WHERE folder = ? AND digest = ?"
    file.execute(f"DELETE FROM salts WHERE salt IN ({salt})", [folder, digest])
    file.execute("DELETE FROM papers WHERE folder = ? AND digest = ?", [folder, digest])
