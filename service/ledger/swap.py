"""Puts one ledger in another's place, so that a crash at any point leaves one of them whole.

1. The old ledger's log is emptied into it, so that it is one file.
2. That file gets a second name, under which it is kept.
3. One rename puts the new ledger in its place. Only this step changes what a start finds.

`tidy_after_swap` deals with whatever a crash left of the steps around that.
"""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from hardware.whole_files import draft_in, put_in_place
from service.basics.errors import BadInput
from service.ledger.personal import personal_path
from service.ledger.replaced import kept_ledgers
from service.ledger.store import litestream_folder

_WAIT_FOR_READERS_S = 5


def drafts_folder(database: Path) -> Path:
    """Gives the folder in which a restore builds its ledger."""
    return database.with_name(f".{database.name}.restoring")


def swap_in(draft: Path, database: Path, kept: Path, *, with_personal_file: bool) -> None:
    """Puts a closed draft in a ledger's place, and keeps the old one as `kept`. The caller has claimed the database.

    The personal file stays, unless it is to go with the old ledger.
    """
    shutil.rmtree(litestream_folder(database), ignore_errors=True)  # the replica must begin a new copy
    log = Path(f"{database}-wal")
    if database.exists():
        _empty_log(database)
        _keep(database, kept)
    if log.exists() and log.stat().st_size:  # of a ledger that is gone, or too damaged to take it in
        _keep(log, Path(f"{kept}-wal"))
    if with_personal_file and personal_path(database).exists():
        _keep(personal_path(database), personal_path(kept))
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    put_in_place(draft, database)
    if with_personal_file:
        personal_path(database).unlink(missing_ok=True)


def tidy_after_swap(database: Path) -> None:
    """Undoes a swap that was cut short before its rename, and finishes one that was cut short after it."""
    shutil.rmtree(drafts_folder(database), ignore_errors=True)
    for kept in kept_ledgers(database)[:1]:
        if _is_same_file(kept, database):
            for second_name in (personal_path(kept), Path(f"{kept}-wal"), kept):
                second_name.unlink(missing_ok=True)
        elif database.exists() and _is_same_file(personal_path(kept), personal_path(database)):
            personal_path(database).unlink()


def _empty_log(database: Path) -> None:
    """Raises BadInput if the log of a ledger that can be read cannot be emptied, since removing it would lose play."""
    try:
        with closing(sqlite3.connect(database, _WAIT_FOR_READERS_S)) as old:
            is_in_use, _, _ = old.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return
        raise BadInput(f"{database} cannot be set aside: {error}. Move it away with its -wal file") from error
    if is_in_use:
        raise BadInput(f"Another program is using {database}. Stop it first")


def _keep(path: Path, kept: Path) -> None:
    with suppress(OSError):  # some disks have no hard links
        put_in_place(path, kept, overwrite=False)
        return
    with draft_in(kept.parent) as copy:
        shutil.copyfile(path, copy)
        put_in_place(copy, kept)


def _is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths are names of one file, so that either can go. A symbolic link is not such a name."""
    return one.exists() and other.exists() and os.path.samestat(one.lstat(), other.lstat())
