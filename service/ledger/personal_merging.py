"""Adds what a copy of the personal file holds to the file itself.

Each write to a personal file leaves a random mark in `marks`, and no mark is ever deleted. So a copy with a mark that
the file lacks has something that the file has lost, however that came about.
"""

import secrets
import sqlite3
from typing import Any

import orjson

from service.ledger.erasable_file import tables_in

CONTENT_TABLES = ("papers", "salts", "names", "cards", "stripes", "stripe_fields", "marks", "gone")


def leave_mark(file: sqlite3.Connection, named_player: str | None = None) -> None:
    """Marks a write. One that changes a name says whose, so that a merge can tell which of two names is the later."""
    file.execute("INSERT INTO marks (mark, named) VALUES (?, ?)", [secrets.token_hex(12), named_player])


def keys_in(file: sqlite3.Connection) -> set[bytes]:
    return {key for (key,) in _rows_of(file, "secret", "key")}


def add_content(file: sqlite3.Connection, copy: sqlite3.Connection) -> bool:
    """Copies the rows of another file, which may have fewer tables. Gives whether it held anything since erased."""
    newer_names = _drop_older_names(file, copy)
    newer_cards = orjson.dumps([digest for (digest,) in file.execute("SELECT digest FROM cards")]).decode()
    present = tables_in(copy)
    for table in [each for each in CONTENT_TABLES if each in present]:
        rows = copy.execute(f"SELECT * FROM {table} ORDER BY rowid")
        places = ", ".join("?" * len(rows.description))
        file.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)
    forgotten = _rows_of(copy, "forgotten", "player")
    file.executemany("INSERT OR IGNORE INTO gone VALUES ('player', ?)", forgotten)
    known_keys = keys_in(file)
    keys = [row for row in _rows_of(copy, "secret", "key") if row[0] not in known_keys]
    file.executemany("INSERT INTO secret (key) VALUES (?)", keys)

    older = "digest NOT IN (SELECT value FROM json_each(?))"
    erased = file.execute(f"DELETE FROM cards WHERE player IN forgotten AND {older}", [newer_cards]).rowcount
    names_before = orjson.dumps(list(newer_names)).decode()
    added = "player NOT IN (SELECT value FROM json_each(?))"
    erased += file.execute(f"DELETE FROM names WHERE player IN forgotten AND {added}", [names_before]).rowcount
    # The name that was given last is the one shown, so those that the copy does not know go back to the end.
    known_names = set(_rows_of(copy, "names"))
    latest = [row for row in newer_names.values() if row not in known_names]
    file.executemany("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", latest)
    return erased > 0


def _drop_older_names(file: sqlite3.Connection, copy: sqlite3.Connection) -> dict[str, Any]:
    """Deletes the names that were changed in the copy and not in the file. Gives the rows that stay, by player."""
    ours = marks_in(file)
    theirs = marks_in(copy)
    changed_here = {player for mark, player in ours.items() if mark not in theirs}
    changed_there = {player for mark, player in theirs.items() if mark not in ours}
    outdated = [(player,) for player in changed_there - changed_here if player]
    file.executemany("DELETE FROM names WHERE player = ? AND player NOT IN forgotten", outdated)
    return {row[0]: row for row in _rows_of(file, "names")}


def marks_in(file: sqlite3.Connection) -> dict[str, str | None]:
    """Gives each mark, with the player whose name its write changed."""
    return dict(_rows_of(file, "marks", "mark, named"))


def _rows_of(file: sqlite3.Connection, table: str, columns: str = "*") -> list[Any]:
    """Gives a table's rows in the order written, or none if the file is of a release without that table."""
    if table not in tables_in(file):
        return []
    return file.execute(f"SELECT {columns} FROM {table} ORDER BY rowid").fetchall()
