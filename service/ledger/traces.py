"""Finds signs that there has been a ledger where there is none, so that an empty one never quietly takes its place."""

import os
from contextlib import suppress
from pathlib import Path

from hardware.whole_files import write_whole
from service.basics.errors import BadInput
from service.ledger.events.venue import EpochBegan
from service.ledger.replaced import kept_ledgers, rows_in
from service.ledger.store import DiskFailed, replica_folder

_SIDE_FILES = ("-wal", ".personal", ".summaries", ".digests")


def note_source(folder: Path, venue_id: str, database: Path) -> None:
    """Notes in a folder of backups which ledger they are of, so that they are no trace of any other."""
    write_whole(_source_note(folder, venue_id), os.fsencode(database.resolve()))


def require_no_lost_ledger(database: Path, backup_folder: Path, replica: object) -> None:
    """Raises BadInput if a ledger would be begun where there has been one."""
    if database.exists() and database.stat().st_size:
        return
    traces = [Path(f"{database}{suffix}") for suffix in _SIDE_FILES]
    traces += [replica_folder(database) / "server", *kept_ledgers(database), *_own_backups(database, backup_folder)]
    found = next((path for path in traces if path.exists()), None)
    if found is None:
        return
    remedy = f"`pitwatch restore FILE` with the newest backup in {backup_folder}"
    if replica:
        remedy = f"`pitwatch recover {replica}` in an empty folder"
    raise BadInput(
        f"There is no ledger at {database}, but there has been one: {found} is left of it. "
        f"Check that its disk is mounted. If it is lost, run {remedy}. "
        "To begin again with no records, name a new `database` in the configuration."
    )


def _own_backups(database: Path, folder: Path) -> list[Path]:
    """Gives the newest backup of each venue in the folder, unless it is known to be of a ledger with another name."""
    newest = {}
    with suppress(OSError):
        for backup in sorted([*folder.glob("pitwatch-*-*Z.db"), *folder.glob("pitwatch-*-*Z.daily")]):
            newest[backup.name.split("-")[1]] = backup
    return [backup for venue_id, backup in newest.items() if not _is_anothers(database, folder, venue_id)]


def _is_anothers(database: Path, folder: Path, venue_id: str) -> bool:
    try:
        source = Path(os.fsdecode(_source_note(folder, venue_id).read_bytes()))
    except OSError:  # earlier releases left no note
        return any(_venue_of(other) == venue_id for other in database.parent.glob("*.db"))
    # The same name in another folder is the same ledger on a new server, unless it is still there.
    return source.name != database.name or (source != database.resolve() and source.exists())


def _source_note(folder: Path, venue_id: str) -> Path:
    return folder / f"pitwatch-{venue_id}-source"


def _venue_of(database: Path) -> str | None:
    query = "SELECT json_extract(data, '$.venue_id') FROM events WHERE type = ? LIMIT 1"
    try:
        return next((venue_id for (venue_id,) in rows_in(database, query, EpochBegan.type)), None)
    except DiskFailed:
        return None
