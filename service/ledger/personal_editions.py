"""Takes whole copies of the personal file while it is in use, for the replica.

Each copy that the replica gets is an edition, and the file has the number of its latest in SQLite's `user_version`. A
file with a lower number than the replica's has gone back: it was begun afresh, or came from a backup.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from service.ledger.erasable_file import tables_in
from service.ledger.store import DiskFailed

_BUSY_TIMEOUT_S = 10
_HEADER_BYTES = 100


class DamagedPersonalFile(DiskFailed):
    """The file is there, and is damaged."""


def change_mark(path: Path) -> tuple[int, bytes] | None:
    """Gives something that differs after every commit, since the file's header counts them. None is a missing file.

    Closing the file drops the process's SQLite locks on it, so no other thread may be using it.
    """
    try:
        with path.open("rb", buffering=0) as file:
            return path.stat().st_ino, file.read(_HEADER_BYTES)
    except FileNotFoundError:
        return None


def begin_edition(path: Path, last: int, *, even_if_behind: bool = False) -> int | None:
    """Numbers the file as an edition after the `last`. Gives None instead if it is missing, or has gone back."""
    if not path.exists():
        return None
    with _opened(path) as file, file:
        file.execute("BEGIN IMMEDIATE")
        present: int = file.execute("PRAGMA user_version").fetchone()[0]
        if present < last and not even_if_behind:
            return None
        edition = max(present, last) + 1
        file.execute(f"PRAGMA user_version = {edition:d}")
    return edition


@contextmanager
def whole_copy(path: Path, draft: Path, edition: int, is_damaged: Callable[[Path], bool]) -> Iterator[IO[bytes]]:
    """Gives the file as it was between two commits, page for page. Raises DiskFailed unless it is that edition's.

    Writers wait only while it is copied to `draft`. That loses its name at once, so no erasure can miss it.
    """
    with scratch_file(draft):
        with _opened(path) as file, closing(sqlite3.connect(draft)) as copy:
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            file.backup(copy)
            (found,) = copy.execute("PRAGMA user_version").fetchone()
        if is_damaged(draft):
            raise DamagedPersonalFile(f"{path} is damaged.")
        if found != edition:
            raise DiskFailed(f"{path} was replaced while it was being copied.")
        content = draft.open("rb")
    with content:
        yield content


@contextmanager
def scratch_file(path: Path) -> Iterator[None]:
    """Makes an empty, private file, in place of any that a crash left, and deletes it afterwards."""
    delete_scratch_file(path)
    path.touch(mode=0o600)
    try:
        yield
    finally:
        delete_scratch_file(path)


def delete_scratch_file(path: Path) -> None:
    path.unlink(missing_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)


def detach_from_backups(path: Path, original: str) -> list[Path]:
    """Makes a fetched file forget its backups, wherever it may be put. Gives the folders of `original`'s."""
    with _opened(path) as file, file:
        if "copies" not in tables_in(file):
            return []
        rows = file.execute("SELECT path FROM copies WHERE original = ?1 AND path != ?1", [original]).fetchall()
        file.execute("DELETE FROM copies")
    return sorted({Path(copy).parent for (copy,) in rows})


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens the file, and never creates it."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", _BUSY_TIMEOUT_S, uri=True)) as file:
            yield file
    except sqlite3.OperationalError as error:
        raise DiskFailed(f"Cannot copy {path}, which holds names and notes: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise DamagedPersonalFile(f"{path} is damaged.") from error
