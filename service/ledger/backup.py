"""Backups, made while tables play, and restoring one. Neither ever overwrites a ledger."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from service.basics.clock import now_ms, utc_text
from service.basics.errors import BadInput
from service.ledger.integrity import check_whole
from service.ledger.ledger import Ledger
from service.ledger.store import claim

BACKUP_MADE = "backup_made"

_SIDE_FILES = ("-wal", "-shm")


def _stamp() -> str:
    now = now_ms()
    return f"{utc_text(now).replace('-', '').replace(':', '').removesuffix('Z')}{now % 1000:03d}Z"


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """A private place for a file that gets its real name only when it is whole."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
            yield Path(scratch, "ledger.db")
    except OSError as error:
        raise BadInput(f"{error.filename or folder}: {error.strerror}") from error


def _put_in_place(draft: Path, target: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.rename(target)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def back_up(ledger: Ledger, folder: Path) -> Path:
    """A checked copy of the ledger. It holds live cards, so it is as private as the ledger."""
    target = folder / f"pitwatch-{ledger.venue_id}-{_stamp()}.db"
    with _draft_in(folder) as draft:
        ledger.store.copy_to(draft)
        with Ledger(draft) as copy:
            check_whole(copy)
        _put_in_place(draft, target)
    return target


def prune(ledger: Ledger, folder: Path, keep: int) -> None:
    """Deletes this venue's oldest backups. Checkpoints are small and are evidence, so they all stay."""
    for old in sorted(folder.glob(f"pitwatch-{ledger.venue_id}-*Z.db"))[:-keep]:
        old.unlink()


def restore(backup: Path, database: Path) -> Path | None:
    """Puts a backup in the database's place, in a new epoch. Gives the name under which the old database was kept."""
    with claim(database), _draft_in(database.parent) as draft:
        draft.touch(mode=0o600)
        shutil.copyfile(backup, draft)
        if draft.stat().st_size == 0:
            raise BadInput(f"{backup} is empty.")
        with draft.open("rb") as file:
            if file.read(2) == b"PK":
                raise BadInput(f"{backup} is a ZIP file, such as a checkpoint. A backup's name ends in .db.")
        if (log := Path(f"{backup}-wal")).exists():  # a ledger that was set aside, or copied after a crash
            shutil.copyfile(log, f"{draft}-wal")
        try:
            _begin_again(draft)
        except BadInput as problem:
            cause = str(problem).replace(str(draft), str(backup)).rstrip(".")
            raise BadInput(f"{cause}. Nothing was restored.") from problem
        kept = _set_aside(database)
        _put_in_place(draft, database)
    return kept


def _begin_again(draft: Path) -> None:
    with Ledger(draft) as ledger:
        check_whole(ledger)
        with ledger.store.transaction() as writer:
            writer.execute("DELETE FROM logins")  # some may have been ended since the backup
            ledger.begin_epoch("restored")


def _set_aside(database: Path) -> Path | None:
    kept = database.with_name(f"{database.name}.replaced-{_stamp()}")
    for suffix in ("", *_SIDE_FILES):
        if (old := Path(f"{database}{suffix}")).exists():
            old.rename(f"{kept}{suffix}")
    return kept if kept.exists() else None
