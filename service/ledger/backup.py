"""Makes backups while tables play, and restores one. Neither ever overwrites a ledger.

A backup is a whole copy in one file, or a daily one that shares its parts with the others in its folder. Both hold live
cards, so they are as private as the ledger.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hardware.whole_files import draft_in, put_in_place
from service.basics.clock import now_ms, utc_text
from service.basics.errors import BadInput
from service.ledger import backup_parts
from service.ledger.events.rounds import RoundClosed
from service.ledger.events.venue import BackupMade, EpochBegan
from service.ledger.folders import writing_in
from service.ledger.integrity import check_whole
from service.ledger.ledger import Ledger
from service.ledger.personal import PersonalFile
from service.ledger.replaced import rows_in
from service.ledger.store import DiskFailed, claim
from service.ledger.swap import drafts_folder, swap_in, tidy_after_swap

_ZIP = b"PK"
_GZIP = b"\x1f\x8b"


class RestoreResult(NamedTuple):
    """What a restore set aside, and what it could not bring back."""

    kept: Path | None  # where the ledger that was there now is
    was_another_venue: bool
    losses: list[str]


def _stamp() -> str:
    now = now_ms()
    return f"{utc_text(now).replace('-', '').replace(':', '').removesuffix('Z')}{now % 1000:03d}Z"


def _new_name(ledger: Ledger, folder: Path, suffix: str) -> Path:
    return folder / f"pitwatch-{ledger.venue_id}-{_stamp()}{suffix}"


def _backups(ledger: Ledger, folder: Path) -> list[Path]:
    """Gives this venue's backups, oldest first by the ledger's record, since their names may come from a wrong clock.

    Those that it does not know were made before its last restore.
    """
    made = {entry.read(BackupMade).file: entry.id for entry in ledger.entries(BackupMade.type)}
    restored = ledger.latest(EpochBegan.type)[0].id
    found = folder.glob(f"pitwatch-{ledger.venue_id}-*Z.*")
    backups = (path for path in found if path.suffixes in ([".db"], [backup_parts.SUFFIX]))
    return sorted(backups, key=lambda path: (made.get(path.name, restored), path.name))


def _dailies(ledger: Ledger, folder: Path) -> list[Path]:
    return [path for path in _backups(ledger, folder) if path.suffix == backup_parts.SUFFIX]


def back_up(ledger: Ledger, folder: Path) -> Path:
    """Makes a checked copy of the ledger, and gives its path."""
    target = _new_name(ledger, folder, ".db")
    with writing_in(folder), draft_in(folder) as draft:
        ledger.store.copy_to(draft)
        with Ledger(draft) as copy:
            check_whole(copy)
        put_in_place(draft, target)
    return target


def back_up_daily(ledger: Ledger, folder: Path) -> tuple[Path, list[Path]]:
    """Makes a daily backup. Gives its path, and the earlier parts that were found damaged and written again."""
    target = _new_name(ledger, folder, backup_parts.SUFFIX)
    return target, backup_parts.write_daily(ledger, target, _dailies(ledger, folder))


def prune(ledger: Ledger, folder: Path, keep: int) -> None:
    """Deletes this venue's oldest backups. Checkpoints are small and are evidence, so they all stay.

    So do backups made with `--to`, or while `backups` was off: whoever made those never agreed to a `keep`.
    """
    made = (entry.read(BackupMade) for entry in ledger.entries(BackupMade.type))
    by_hand = {backup.file for backup in made if not backup.scheduled_folder}
    scheduled = [path for path in _backups(ledger, folder) if path.name not in by_hand]
    for old in scheduled[:-keep]:
        old.unlink()
    if dailies := _dailies(ledger, folder):
        backup_parts.drop_unused_parts(folder, ledger.venue_id, dailies)


def restore(
    backup: Path, database: Path, begin_epoch: Callable[[Ledger], list[str]], *, another_venue: bool = False
) -> RestoreResult:
    """Puts a backup in the database's place, once `begin_epoch` has readied it and said what is lost.

    If it raises BadInput, the ledger is as it was.
    """
    kept = database.with_name(f"{database.name}.replaced-{_stamp()}")
    with claim(database):
        tidy_after_swap(database)
        draft = drafts_folder(database) / "draft"
        is_ready = False
        try:
            with writing_in(draft.parent):
                _unpack(backup, draft)
                with Ledger(draft) as ledger:
                    check_whole(ledger)
                    is_foreign = _is_foreign(backup, ledger, database, another_venue)
                    losses = begin_epoch(ledger)
                is_ready = True
                swap_in(draft, database, kept, with_personal_file=is_foreign)
        except BadInput as problem:
            cause = str(problem).replace(str(draft), str(backup)).rstrip(".")
            if not is_ready or draft.exists():  # the rename did not happen
                raise BadInput(f"{cause}. Nothing was restored.") from problem
            losses.append(f"{cause}. Check the disk.")
        finally:
            tidy_after_swap(database)
        losses += _restore_personal_file(database, backup.parent, ledger.venue_id)
    return RestoreResult(kept if kept.exists() else None, is_foreign, losses)


def _restore_personal_file(database: Path, folder: Path, venue_id: str) -> list[str]:
    """Takes in the folder's copies of any personal file that was lost. Gives what could not be brought back."""
    personal = PersonalFile(database)
    losses = []
    with suppress(DiskFailed):  # which the merge then reports
        if personal.set_aside_if_damaged():
            losses.append(f"{personal.path} was damaged. The next start saves what it can, and tells of what is lost.")
    for copy in personal.copies_in(folder, venue_id):
        try:
            personal.merge_backup(copy)
        except BadInput as problem:
            losses.append(str(problem))
    return losses


def _unpack(backup: Path, draft: Path) -> None:
    with backup.open("rb") as file:
        start = file.read(2)
    if not start:
        raise BadInput(f"{backup} is empty")
    if start == _ZIP:
        raise BadInput(f"{backup} is a ZIP file, such as a checkpoint. A backup's name ends in .db or .daily")
    if start == _GZIP:
        backup_parts.rebuild(backup, draft)
        return
    draft.touch(mode=0o600)
    shutil.copyfile(backup, draft)
    log = Path(f"{backup}-wal")
    if log.exists():  # a ledger that was set aside, or copied after a crash
        shutil.copyfile(log, f"{draft}-wal")


def _is_foreign(backup: Path, restored: Ledger, database: Path, is_meant: bool) -> bool:
    """Whether the backup is another venue's. Raises BadInput if it would replace that venue's rounds by mistake.

    A ledger with no rounds, as a new server has, may give way to any venue's. So may one that cannot be read.
    """
    query = """
        SELECT json_extract(data, '$.venue_id'), EXISTS (SELECT 1 FROM events WHERE type = ?)
        FROM events WHERE type = ? ORDER BY id DESC LIMIT 1
    """
    try:
        rows = rows_in(database, query, RoundClosed.type, EpochBegan.type)
    except DiskFailed:
        rows = []
    venue_id, has_rounds = rows[0] if rows else (None, False)
    is_foreign = venue_id not in (None, restored.venue_id)
    if is_foreign and has_rounds and not is_meant:
        raise BadInput(
            f"{backup} is a backup of another venue's ledger ({restored.venue_id}), and this venue's ({venue_id}) has "
            "rounds of its own. Check the file and --config. To restore it all the same, give --another-venue"
        )
    return is_foreign
