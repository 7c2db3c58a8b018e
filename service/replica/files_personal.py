"""Keeps the replica's copy of the personal file, and brings it back to a server that has lost its own."""

import logging
from contextlib import suppress
from pathlib import Path

from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.ledger.personal import PersonalFile
from service.ledger.personal_editions import (
    DamagedPersonalFile,
    begin_edition,
    change_mark,
    delete_scratch_file,
    scratch_file,
    whole_copy,
)
from service.ledger.store import DiskFailed
from service.replica.file_set import FileList, ListedFile
from service.replica.files_fetch import OldBackups
from service.replica.files_upload import SetUpload
from service.replica.own_folder import OwnFolder
from service.replica.storage import ReplicaFailed
from service.surveillance.cases import Cases
from service.surveillance.forgetting import ForgottenPlayers

log = logging.getLogger(__name__)


class PersonalCopy:
    """The personal file's part of a `FileCopy`."""

    def __init__(self, database: Path, venue_id: str) -> None:
        own = OwnFolder(database)
        self._database = database
        self._file = PersonalFile(database)
        self._draft = PersonalFile(own.path / "draft")
        self._mark: object = None
        self._is_damaged = False
        self.path = self._file.path
        delete_scratch_file(self._draft.path)

        # A fetched file cannot be told of the old server's backups until it is in its final place.
        old = own.read(OldBackups.NAME, OldBackups)
        with suppress(DiskFailed):  # the next start tries again
            for folder in old.folders if old else ():
                self._file.remember_copies(Path(folder), venue_id)

    def has_changed(self) -> bool:
        return change_mark(self.path) != self._mark

    def require_whole(self) -> None:
        if self._is_damaged:
            raise ReplicaFailed(
                f"{self.path}, which holds names and notes, is damaged, so the replica gets no new ones until the "
                "service has mended it. If that fails, move it away: its last good copy then comes back."
            )

    def send(self, upload: SetUpload, last: FileList | None) -> tuple[ListedFile | None, int]:
        """Gives the file as it is to be listed, and its edition."""
        before = last.personal if last else None
        last_edition = last.personal_edition if last else 0
        self._mark = change_mark(self.path)
        self._is_damaged = False
        try:
            edition = begin_edition(self.path, last_edition)
            if edition is None:
                self._bring_back(upload.read(before))
                edition = begin_edition(self.path, last_edition, even_if_behind=True)
            if edition is None:
                return None, last_edition
            self._mark = change_mark(self.path)
            with whole_copy(self.path, self._draft.path, edition, self._file.is_damaged) as content:
                return upload.send(content), edition
        except DamagedPersonalFile:
            self._is_damaged = True
        last_good = upload.read(before)
        return upload.send(self._with_erasures(last_good)) if last_good else None, last_edition

    def _bring_back(self, copy: bytes | None) -> None:
        """Adds the replica's copy to a personal file that has lost what was in it."""
        if copy is None:
            return
        with scratch_file(self._draft.path):
            self._draft.path.write_bytes(copy)
            self._file.merge_backup(self._draft.path, source="the replica")
        log.warning("Names and notes were missing from %s, and came back from the replica.", self.path)

    def _with_erasures(self, copy: bytes) -> bytes:
        """Gives the replica's copy without all that the ledger says is erased."""
        with scratch_file(self._draft.path), Ledger(self._database) as ledger:
            self._draft.path.write_bytes(copy)
            forgotten = ForgottenPlayers(ledger)
            self._draft.forget(names=forgotten.names, cards=forgotten.cards, documents=forgotten.reasons)
            Notes(ledger, self._draft).finish_erasing()
            cases = Cases(ledger, self._draft)
            cases.finish_erasing(*cases.all())
            return self._draft.path.read_bytes()
