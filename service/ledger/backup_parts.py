"""Writes and reads daily backups, each of which costs only what was played since the last one.

Events never change, so each run of them is stored once, as a *part*, and shared by all later backups. A daily backup is
a small file that lists its parts and holds the people. One damaged part would spoil them all, so each backup looks at
the size of every part, compares a few with the ledger in turn, and writes again any that is damaged or gone.

Both kinds of file are gzipped JSON Lines, and each line is a table's name and one of its rows. A daily backup's first
line is its `DailyContents`. These are stored formats.
"""

import gzip
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

import orjson
from msgspec.structs import astuple
from pydantic import BaseModel, Field

from hardware.whole_files import draft_in, put_in_place
from service.basics.errors import BadInput
from service.ledger.folders import writing_in
from service.ledger.integrity import damaged, linked
from service.ledger.ledger import Ledger
from service.ledger.store import Store

SUFFIX = ".daily"
VERSION = 1
COLUMNS = {
    "events": "id, chain, seq, epoch, round, type, time_ms, actor, supervisor, data, hash, sealed",
    "commands": "event_id, chain, id, fingerprint",
    "people": "key, name, role, password_hash, active, failures, locked_until_ms",
    "salt": "id, secret",
}

PART_EVENTS = 20_000
_COMPARED_FOR_EACH_NEW = 3
_PAGE = 500
_ALWAYS_ALLOWED_BYTES = 1 << 20
_MOST_GROWTH = 100
_DAMAGE = (OSError, EOFError, zlib.error, ValueError)

TableRow = tuple[str, Any]


class BackupPart(BaseModel):
    """A run of events that is stored in one file."""

    first: int
    last: int
    time_ms: int  # of its last event, as is the hash
    hash: str
    size: int = 0

    @property
    def name(self) -> str:
        return f"{self.first:010}-{self.last:010}-{self.time_ms}.gz"


class DailyContents(BaseModel):
    """The parts that make up one daily backup."""

    version: int = VERSION
    venue_id: str = Field(pattern=r"^\w+$")
    parts: list[BackupPart]
    compared: int = 0  # the place of the part that is next to be compared with the ledger


class _Unreadable(BadInput):
    """A daily backup or a part is missing or damaged."""


def _parts_folder(folder: Path, venue_id: str) -> Path:
    return folder / f"pitwatch-{venue_id}-parts"


def _read(path: Path) -> Iterator[TableRow]:
    try:
        room = _ALWAYS_ALLOWED_BYTES + _MOST_GROWTH * path.stat().st_size
        with gzip.open(path) as file:
            while line := file.readline(room):
                room -= len(line)
                if not room:
                    raise ValueError("it unpacks to more than any real one")
                table, row = orjson.loads(line)
                yield table, row
    except FileNotFoundError:
        raise _Unreadable(f"{path} is missing: a daily backup needs its folder of parts beside it") from None
    except (*_DAMAGE, TypeError):
        raise _Unreadable(f"{path} is damaged") from None


def _write(lines: Iterable[TableRow], target: Path, folder: Path) -> None:
    texts = (orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
    with writing_in(folder), draft_in(folder) as draft:
        with gzip.open(draft, "wb", compresslevel=1) as file:
            while page := b"".join(islice(texts, _PAGE)):
                file.write(page)
        with gzip.open(draft) as file:
            file.seek(0, os.SEEK_END)  # reads it back, against its checksum
        target.parent.mkdir(mode=0o700, exist_ok=True)
        put_in_place(draft, target)


def _read_daily(path: Path) -> tuple[DailyContents, list[TableRow]]:
    try:
        (_, fields), *people = _read(path)
        if fields["version"] > VERSION:
            raise _Unreadable(f"{path} was made by a newer Pitwatch: upgrade to read it")
        return DailyContents.model_validate(fields), people
    except (ValueError, TypeError, LookupError):
        raise _Unreadable(f"{path} is not a daily backup") from None


def _lines(ledger: Ledger, part: BackupPart) -> Iterator[TableRow]:
    """Gives a part as the ledger has it, with every hash checked."""
    for entry in linked(ledger, ledger.entries(after=part.first - 1, as_of=part.last)):
        yield "events", list(astuple(entry))
    # Receipts from before they named their event have 0, and go in the first part.
    place = [0 if part.first == 1 else part.first, "", ""]
    query = f"""
        SELECT {COLUMNS["commands"]} FROM commands WHERE (event_id, chain, id) > (?, ?, ?) AND event_id <= ?
        ORDER BY event_id, chain, id LIMIT {_PAGE}
    """
    while page := ledger.store.rows(query, [*place, part.last]):
        for *place, fingerprint in page:
            yield "commands", [*place, fingerprint.hex()]


def _new_parts(ledger: Ledger, after: int) -> Iterator[BackupPart]:
    end = ledger.last_id()
    for first in range(after + 1, end + 1, PART_EVENTS):
        last_id = min(first + PART_EVENTS - 1, end)
        last = ledger.entry(last_id)
        if not last:
            raise damaged(ledger, f"event {last_id} is missing")
        yield BackupPart(first=first, last=last.id, time_ms=last.time_ms, hash=last.hash)


def _reusable_contents(ledger: Ledger, earlier: Sequence[Path]) -> DailyContents:
    """Gives the latest readable backup's parts that match this ledger. After a restore, that is not all of them."""
    for path in reversed(earlier):
        try:
            contents, _ = _read_daily(path)
        except _Unreadable:
            continue
        while contents.parts and not _ends_in(ledger, contents.parts[-1]):
            contents.parts.pop()
        return contents
    return DailyContents(venue_id=ledger.venue_id, parts=[])


def _ends_in(ledger: Ledger, part: BackupPart) -> bool:
    entry = ledger.entry(part.last)
    return entry is not None and entry.hash == part.hash


def _is_sound(ledger: Ledger, part: BackupPart, path: Path) -> bool:
    try:
        # Read to the end even past a difference, since only there does gzip tell that the part is the damaged one.
        differences = sum(kept != now for kept, now in zip_longest(_read(path), _lines(ledger, part)))
    except _Unreadable:
        return False
    if differences:
        raise damaged(ledger, f"events {part.first} to {part.last} are not as they were when backed up")
    return True


def write_daily(ledger: Ledger, target: Path, earlier: Sequence[Path]) -> list[Path]:
    """Writes a daily backup, and gives the parts that had to be written again.

    `earlier` are the folder's other daily backups, oldest first.
    """
    contents = _reusable_contents(ledger, earlier)
    folder = _parts_folder(target.parent, ledger.venue_id)
    old = contents.parts
    new = list(_new_parts(ledger, old[-1].last if old else 0))
    turns = min(len(old), _COMPARED_FOR_EACH_NEW * len(new))
    to_compare = {(contents.compared + turn) % len(old) for turn in range(turns)}
    spoilt = []
    for place, part in enumerate(old):
        path = folder / part.name
        is_there = path.is_file() and path.stat().st_size == part.size
        if not is_there or (place in to_compare and not _is_sound(ledger, part, path)):
            spoilt.append(part)
    for part in spoilt + new:
        path = folder / part.name
        _write(_lines(ledger, part), path, target.parent)
        part.size = path.stat().st_size
    contents.parts = old + new
    contents.compared = (contents.compared + turns) % (len(old) or 1)
    people = [("people", row) for row in ledger.store.rows(f"SELECT {COLUMNS['people']} FROM people")]
    salt = [("salt", row) for row in ledger.store.rows(f"SELECT {COLUMNS['salt']} FROM salt")]
    _write([("contents", contents.model_dump()), *people, *salt], target, target.parent)
    return [folder / part.name for part in spoilt]


def drop_unused_parts(folder: Path, venue_id: str, dailies: Sequence[Path]) -> None:
    try:
        used = {part.name for path in dailies for part in _read_daily(path)[0].parts}
    except _Unreadable:
        return  # it may need any of them
    for path in _parts_folder(folder, venue_id).glob("*.gz"):
        if path.name not in used:
            path.unlink()


def _insert(store: Store, lines: Iterable[TableRow]) -> None:
    with store.transaction() as writer:
        for table, group in groupby(lines, itemgetter(0)):
            rows = (row for _, row in group)
            if table == "commands":
                rows = ([*row[:3], bytes.fromhex(row[3])] for row in rows)
            marks = ", ".join("?" for _ in COLUMNS[table].split())
            writer.executemany(f"INSERT INTO {table} ({COLUMNS[table]}) VALUES ({marks})", rows)


def rebuild(daily: Path, database: Path) -> None:
    """Makes a new database of all that a daily backup holds."""
    contents, people = _read_daily(daily)
    store = Store(database, create=True)
    try:
        for part in contents.parts:
            _insert(store, _read(_parts_folder(daily.parent, contents.venue_id) / part.name))
        _insert(store, people)
        ends = store.rows("SELECT id, hash FROM events WHERE id = (SELECT count(*) FROM events)")
    except (LookupError, TypeError, ValueError, OverflowError):
        ends = []
    finally:
        store.close()
    if not ends or ends != [(part.last, part.hash) for part in contents.parts[-1:]]:
        raise BadInput(f"The parts of {daily} are damaged, or are not the ones that it lists")
