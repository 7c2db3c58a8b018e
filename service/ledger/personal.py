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
from service.ledger.erasable_file import ErasableFile, note_erasure
from service.ledger.member_cards import MemberCard
from service.ledger.people import name_key
from service.ledger.personal_merging import add_content, keys_in, leave_mark, marks_in
from service.ledger.personal_salvage import is_damaged, salvage

# `secret` has the file's own key first, and then that of any lost file which it has taken in.
# A card has a row in `cards` and one in `stripes`, whose tracks are empty if it was typed. One from an earlier release
# has only the first, under the digest of its number, which may be only a stripe's first field.
# `papers` holds the documents.
# `forgotten` keeps the backup of a lost file from bringing back the cards of a player who was erased meanwhile.
# `marks` has a row for each write (see personal_merging.py), and one for each request that identified a player.
# `gone` lists what the ledger may point to but is known not to be here, because it was erased or its loss was told.
# `merges` has a row for each copy that was taken in, with its source until the pit has been told.
# Each `_again` index is a second copy of its table. A flipped bit makes the two differ, which SQLite's check finds.
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS secret (one INTEGER PRIMARY KEY, key BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS papers (folder TEXT, digest TEXT, content BLOB NOT NULL, PRIMARY KEY (folder, digest));
    CREATE TABLE IF NOT EXISTS salts (occasion TEXT PRIMARY KEY, salt TEXT NOT NULL UNIQUE);
    CREATE TABLE IF NOT EXISTS names (player TEXT PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS cards (digest TEXT PRIMARY KEY, player TEXT NOT NULL, ending TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS stripes (
        card TEXT PRIMARY KEY REFERENCES cards ON DELETE CASCADE, number TEXT NOT NULL, tracks TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS stripe_fields (
        card TEXT REFERENCES cards ON DELETE CASCADE, field TEXT, PRIMARY KEY (card, field)
    );
    CREATE INDEX IF NOT EXISTS stripes_by_field ON stripe_fields (field);
    CREATE TABLE IF NOT EXISTS forgotten (player TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS marks (mark TEXT PRIMARY KEY, named TEXT, card_of TEXT);
    CREATE TABLE IF NOT EXISTS gone (folder TEXT, digest TEXT, PRIMARY KEY (folder, digest));
    CREATE TABLE IF NOT EXISTS merges (number INTEGER PRIMARY KEY, untold_source TEXT);
    CREATE INDEX IF NOT EXISTS secret_again ON secret (key);
    CREATE INDEX IF NOT EXISTS names_again ON names (player, name, key);
    CREATE INDEX IF NOT EXISTS cards_again ON cards (player, digest, ending);
    CREATE INDEX IF NOT EXISTS stripes_again ON stripes (number, card, tracks);
    PRAGMA foreign_keys = ON;
"""
# Until damage is mended, a name or a card whose two copies differ is nobody's.
_NAMES_OF = """
    SELECT name FROM names INDEXED BY names_again
    WHERE player IN (SELECT value FROM json_each(?))
    AND (player, name) = (SELECT player, name FROM names AS first NOT INDEXED WHERE first.rowid = names.rowid)
    ORDER BY rowid DESC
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
    AND EXISTS (
        SELECT 1 FROM cards AS second INDEXED BY cards_again
        WHERE second.player = cards.player AND second.digest = cards.digest
    )
"""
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


class PersonalState(NamedTuple):
    """How far a personal file has come. A file that was replaced by an older one has not come as far."""

    last_mark: str | None
    erasures: int
    merges: int


def personal_path(database: Path) -> Path:
    return database.with_name(f"{database.name}.personal")


class PersonalFile:
    """The file beside a ledger that holds whatever may have to be erased."""

    def __init__(self, database: Path) -> None:
        self.path = personal_path(database)
        self._file = ErasableFile(self.path, _SCHEMA, self._is_behind, self.is_damaged)
        self.damaged_path = Path(f"{self._file.path}.damaged")  # where a damaged file waits to be salvaged
        # Where it is kept if it had more than could be saved. Nothing can be erased from it, so any erasure deletes it.
        self.unreadable_path = Path(f"{self._file.path}.unreadable")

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
            file.executemany("DELETE FROM gone WHERE folder = ? AND digest = ?", [row[:2] for row in rows])
            leave_mark(file)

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
        self, *, names: Collection[str] = (), cards: Collection[str] = (), documents: Iterable[tuple[str, str]] = ()
    ) -> None:
        """Erases the `names` and the `cards` of these players, and `documents` by their folder and digest."""
        documents = list(documents)
        if names or cards or documents:
            self._file.delete(self.unreadable_path)
        self.write_off(documents)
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
        names = self._file.column(_NAMES_OF, orjson.dumps(list(pseudonyms)).decode())
        return names[0] if names else ""

    def names(self) -> dict[str, str]:
        """Gives every name, by pseudonym."""
        return dict(self._file.rows("SELECT player, name FROM names ORDER BY rowid"))

    def set_name(self, player: str, name: str) -> None:
        self._own_key()
        with self._file.transaction() as file:
            file.execute("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", [player, name, name_key(name)])
            leave_mark(file, player)

    def overwrite_names(self, names: dict[str, str]) -> None:
        """Changes these players' names and erases the old ones. An empty name leaves the player with none."""
        self._file.delete(self.unreadable_path)
        with self._file.erasing() as file:
            for player, name in names.items():
                leave_mark(file, player)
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
            leave_mark(file)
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
        return self._file.column(f"{query} ORDER BY rowid", *pseudonyms)

    def note_identification(self, request_id: str, player: str, *, name: bool, card: bool) -> None:
        """Notes a request that gave a player a name or a card, so that a file without it is known to be older."""
        row = [request_id, player if name else None, player if card else None]
        with self._file.transaction() as file:
            file.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", row)

    # What the file should hold

    def marks(self) -> set[str]:
        return set(self._file.column("SELECT mark FROM marks"))

    def identified_players(self) -> set[str]:
        """Gives the pseudonyms that have a name or a card."""
        return set(self._file.column("SELECT player FROM names UNION SELECT player FROM cards"))

    def players_with_cards(self) -> set[str]:
        return set(self._file.column("SELECT player FROM cards"))

    def has_salt(self, occasion: str) -> bool:
        return bool(self._file.rows("SELECT 1 FROM salts WHERE occasion = ?", occasion))

    def gone(self) -> set[tuple[str, str]]:
        """Gives what was erased or written off. A player who was forgotten is in the folder `player`."""
        return set(self._file.rows("SELECT * FROM gone UNION SELECT 'player', player FROM forgotten"))

    def write_off(self, places: Iterable[tuple[str, str]]) -> None:
        """Notes, by folder and digest, what is no longer expected to be here."""
        if rows := list(places):
            with self._file.transaction() as file:
                file.executemany("INSERT OR IGNORE INTO gone VALUES (?, ?)", rows)

    def state(self) -> PersonalState:
        query = """SELECT
            (SELECT mark FROM marks ORDER BY rowid DESC LIMIT 1),
            (SELECT count(*) FROM erasures),
            (SELECT count(*) FROM merges)
        """
        rows = self._file.rows(query)
        return PersonalState(*rows[0]) if rows else PersonalState(None, 0, 0)

    def goes_on_from(self, earlier: PersonalState) -> bool:
        """Whether this is still the file that was once in that state."""
        mark = earlier.last_mark
        has_mark = mark is None or bool(self._file.rows("SELECT 1 FROM marks WHERE mark = ?", mark))
        now = self.state()
        return has_mark and now.erasures >= earlier.erasures and now.merges >= earlier.merges

    def is_of_an_earlier_release(self) -> bool:
        """Whether the file is in use, but has not kept a list of what is gone."""
        return bool(self._keys()) and not self._file.rows("SELECT 1 FROM marks WHERE named IS NULL LIMIT 1")

    def adopt(self) -> None:
        """Marks the file as one whose list of what is gone is complete."""
        with self._file.transaction() as file:
            leave_mark(file)

    # Backups, and a file that is lost or damaged

    def finish_erasing(self) -> dict[Path, str]:
        """Brings any erasure that waits to the backups. Gives those that cannot be replaced, each with the cause."""
        return self._file.finish_erasing() if self._keys() else {}

    def back_up(self, folder: Path, venue_id: str) -> None:
        """Copies the file over its last copy in a folder, and brings any erasure that waits to the other folders."""
        if self._keys():
            target = _copy_in(folder, venue_id, self._own_key())
            if self._is_behind(target):
                self.merge_backup(target, source=f"the backup {target}")
            self._file.copy_to(target)
            self.remember_copies(folder, venue_id)
            self._file.finish_erasing()

    def remember_copies(self, folder: Path, venue_id: str) -> None:
        """Lets erasures reach the copies in a folder that were made by an earlier release, server or file."""
        for key in self._keys():
            self._file.remember_copy(_copy_in(folder, venue_id, key))

    def remember_copy(self, copy: Path) -> None:
        """Lets erasures reach a copy, whatever its name."""
        if self._keys():
            self._file.remember_copy(copy)

    def copies_in(self, folder: Path, venue_id: str) -> list[Path]:
        """Gives a venue's copies in a folder, whether of this file or of a lost one. Newest first."""
        try:
            found = folder.glob(f"pitwatch-{venue_id}-*.personal")
            return sorted(found, key=lambda copy: copy.stat().st_mtime, reverse=True)
        except OSError:  # the daily backup reports a folder that is out of reach
            return []

    def known_copies(self) -> list[Path]:
        """Gives the copies that erasures reach, in any folder."""
        return self._file.copies()

    def merge_backup(self, copy: Path, *, source: str | None = None) -> bool:
        """Adds what a copy has and this file lacks to whatever has been written since. Gives whether there was any.

        With a `source`, the pit is told that it came from there.
        Raises DiskFailed if this file fails, and BadInput if the copy does.
        """
        try:
            with closing(_read_only(copy)) as backup:
                if not self._lacks_any_of(backup):
                    return False
                if self.is_damaged(copy):
                    raise sqlite3.DatabaseError("it is damaged")
                self._merge(backup, source)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise BadInput(f"The names and notes in the backup {copy} cannot be brought back: {error}.") from error
        return True

    def merge_damaged(self, damaged: Path) -> None:
        """Adds what can be read of a damaged file. Raises OSError if that is out of reach."""
        with closing(self._file.empty_in_memory()) as saved:
            salvage(damaged, saved)
            self._merge(saved, None)
        self.adopt()

    def is_damaged(self, path: Path) -> bool:
        """Whether this file, or a copy of it, is spoilt."""
        with closing(self._file.empty_in_memory()) as model:
            return is_damaged(path, model)

    def set_aside_if_damaged(self) -> bool:
        """Moves a damaged file to `damaged_path`, so that a new one begins. Gives whether it did."""
        if self.damaged_path.exists() or not self.is_damaged(self._file.path):
            return False
        self._file.move_to(self.damaged_path)
        return True

    def untold_merges(self) -> list[tuple[int, str]]:
        """Gives the number and the source of each merge of which the pit is yet to be told."""
        return self._file.rows("SELECT * FROM merges WHERE untold_source IS NOT NULL")

    def note_merge_told(self, number: int) -> None:
        with self._file.transaction() as file:
            file.execute("UPDATE merges SET untold_source = NULL WHERE number = ?", [number])

    def _merge(self, copy: sqlite3.Connection, source: str | None) -> None:
        self._file.inherit_copies(copy)
        with self._file.transaction() as file:
            if add_content(file, copy):
                note_erasure(file)
            file.execute("INSERT INTO merges (untold_source) VALUES (?)", [source])

    def _lacks_any_of(self, copy: sqlite3.Connection) -> bool:
        return bool(marks_in(copy).keys() - self.marks() or keys_in(copy).difference(self._keys()))

    def _is_behind(self, copy: Path) -> bool:
        """Whether a copy has what this file has lost, so that it must be taken in before it is replaced."""
        try:
            with closing(_read_only(copy)) as backup:
                return self._lacks_any_of(backup) and not self.is_damaged(copy)
        except (sqlite3.Error, UnicodeDecodeError):
            return False

    def _keys(self) -> list[bytes]:
        """Gives the keys with which cards are hashed. There are none until the file is in use."""
        return self._file.column("SELECT key FROM secret ORDER BY one")

    def _own_key(self) -> bytes:
        """Gives the file's key. Making it marks the file as in use, so that backups take it."""
        if not self._keys():
            with self._file.transaction() as file:
                file.execute("INSERT OR IGNORE INTO secret VALUES (1, ?)", [secrets.token_bytes(32)])
                leave_mark(file)
        return self._keys()[0]


def _hasher(key: bytes, purpose: str) -> Callable[[str], str]:
    return lambda text: hmac.new(key, f"{purpose} {text}".encode(), sha256).hexdigest()


def _copy_in(folder: Path, venue_id: str, key: bytes) -> Path:
    """Names a backup by the key, so that a file begun afresh never replaces the copy of one that was lost."""
    label = _hasher(key, "backup")("")[:8]
    return folder / f"pitwatch-{venue_id}-{label}.personal"


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _delete_document(file: sqlite3.Connection, folder: str, digest: str) -> None:
    """Deletes a document, and the salt with which it begins."""
    salt = f"SELECT CAST(substr(content, 1, {_SALT_DIGITS}) AS TEXT) FROM papers WHERE folder = ? AND digest = ?"
    file.execute(f"DELETE FROM salts WHERE salt IN ({salt})", [folder, digest])
    file.execute("DELETE FROM papers WHERE folder = ? AND digest = ?", [folder, digest])
