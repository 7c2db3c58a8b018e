"""Tells whether a personal file is damaged, and reads what can still be read of one that is."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from service.ledger.erasable_file import tables_in
from service.ledger.personal_merging import CONTENT_TABLES, keys_in, marks_in

DROPPED_MARKS = "mark"
"""The folder under which `gone` lists the requests whose name or card could not be saved."""

_FAILURES = (sqlite3.Error, UnicodeDecodeError, MemoryError)
_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_TYPES = {"TEXT": (str, type(None)), "BLOB": (bytes,), "INTEGER": (int, type(None))}
_BUSY_TIMEOUT_S = 10

# For each table that says whose something is, the index with a second copy of that, and the columns to compare.
_SECOND_COPIES = {
    "names": ("names_again", "player, name, key"),
    "cards": ("cards_again", "player, digest, ending"),
    "stripes": ("stripes_again", "number, card, tracks"),
    "papers": ("sqlite_autoindex_papers_1", "folder"),
}

# Whatever stands for a row that was not saved must go too, or the loss would be neither made good nor told.
_DROP_LOOSE_ENDS = """
    DELETE FROM cards WHERE NOT EXISTS (SELECT 1 FROM secret);
    DELETE FROM salts WHERE salt NOT IN (SELECT CAST(substr(content, 1, 64) AS TEXT) FROM papers);
    DELETE FROM marks WHERE named NOT IN (SELECT player FROM names UNION SELECT player FROM forgotten);
    DELETE FROM marks WHERE card_of NOT IN (
        SELECT player FROM cards JOIN stripes ON card = digest UNION SELECT player FROM forgotten
    );
"""


def is_damaged(path: Path, model: sqlite3.Connection) -> bool:
    """Whether a file's content is spoilt. One that is only missing, locked or out of reach is not.

    `model` has the tables that a new file has. The file need not have them all.
    """
    try:
        with closing(_connect(path)) as file:
            if file.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return True
            tables = tables_in(file) & tables_in(model)
            if any(_columns_of(file, table) != _columns_of(model, table) for table in tables):
                return True
            return "papers" in tables and not all(map(_is_whole_paper, file.execute("SELECT * FROM papers")))
    except _FAILURES as error:
        return _is_sign_of_damage(error)


def salvage(damaged: Path, into: sqlite3.Connection) -> None:
    """Copies the readable rows of a damaged file into an empty one.

    Raises OSError if the file is out of reach, since more of it may then be saved later.
    """
    with damaged.open("rb"):
        pass
    with closing(_connect(damaged)) as file:
        file.execute("PRAGMA writable_schema = ON")  # which lets a file that was cut short be read
        file.text_factory = _text_or_bytes
        for table in ("secret", "erasures", "copies", "forgotten", *CONTENT_TABLES):
            types = [_TYPES[kind] for _, kind in _columns_of(into, table)]
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(types))})"
            doubtful = _doubtful_rows(file, table)
            for rowid, *row in _readable_rows(file, f"SELECT rowid, * FROM {table} NOT INDEXED", "rowid"):
                is_well_formed = len(row) == len(types) and all(map(isinstance, row, types))
                if is_well_formed and rowid not in doubtful and (table != "papers" or _is_whole_paper(row)):
                    with suppress(sqlite3.IntegrityError):
                        into.execute(insert, row)
        into.execute("DELETE FROM marks WHERE named IS NULL AND card_of IS NULL")
        marks = marks_in(into)
        _drop_doubtful_cards(file, into)
        # Nothing tells which of two keys that differ is the true one, but the other matches no card.
        for (key,) in _readable_rows(file, "SELECT key FROM secret INDEXED BY secret_again", "key"):
            if isinstance(key, bytes) and key not in keys_in(into):
                into.execute("INSERT INTO secret (key) VALUES (?)", [key])
    into.executescript(_DROP_LOOSE_ENDS)
    dropped = marks.keys() - marks_in(into).keys()
    into.executemany("INSERT OR IGNORE INTO gone VALUES (?, ?)", [(DROPPED_MARKS, mark) for mark in dropped])


def _doubtful_rows(file: sqlite3.Connection, table: str) -> dict[int, list[Any]]:
    """Gives the rows whose two copies differ, by rowid, each with the values of both."""
    if table not in _SECOND_COPIES:
        return {}
    index, columns = _SECOND_COPIES[table]
    select = f"SELECT rowid, {columns} FROM {table}"
    first = {rowid: values for rowid, *values in _readable_rows(file, f"{select} NOT INDEXED", "rowid")}
    doubtful = {}
    for rowid, *values in _readable_rows(file, f"{select} INDEXED BY {index}", columns.partition(",")[0]):
        if first.get(rowid) != values:
            doubtful[rowid] = first.get(rowid, []) + values
    return doubtful


def _drop_doubtful_cards(file: sqlite3.Connection, saved: sqlite3.Connection) -> None:
    """Drops a card whose stripe is in doubt, and the marks of whoever may have lost a card, so that it is told."""
    for table in ("cards", "stripes"):
        for values in _doubtful_rows(file, table).values():
            for value in values:
                holders = saved.execute("SELECT player FROM cards WHERE digest = ?", [value]).fetchall()
                saved.executemany("DELETE FROM marks WHERE card_of = ?", [(value,), *holders])
                saved.execute("DELETE FROM cards WHERE digest = ?", [value])


def _readable_rows(file: sqlite3.Connection, select: str, order: str) -> Iterator[Any]:
    """Gives the rows before the first damaged page, and those after the last."""
    with suppress(*_FAILURES):
        yield from file.execute(f"{select} ORDER BY {order}")
        return
    from_the_end: list[Any] = []
    with suppress(*_FAILURES):
        from_the_end.extend(file.execute(f"{select} ORDER BY {order} DESC"))
    yield from reversed(from_the_end)


def _text_or_bytes(stored: bytes) -> str | bytes:
    """Decodes text. What is no longer UTF-8 stays bytes, so that it spoils only its own row."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


def _columns_of(file: sqlite3.Connection, table: str) -> list[tuple[str, str]]:
    """Gives each column's name and type."""
    return file.execute("SELECT name, type FROM pragma_table_info(?)", [table]).fetchall()


def _is_whole_paper(row: Any) -> bool:
    _, digest, content = row
    return isinstance(content, bytes) and sha256(content).hexdigest() == digest


def _is_sign_of_damage(error: BaseException) -> bool:
    if isinstance(error, MemoryError):
        return False
    # An error with no name is Python's own, about text that cannot be decoded.
    name = getattr(error, "sqlite_errorname", None)
    return name is None or name.startswith(_SIGNS_OF_DAMAGE)


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", _BUSY_TIMEOUT_S, uri=True)
