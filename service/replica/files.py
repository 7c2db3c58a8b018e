"""Keeps a sealed copy of the venue's files in the replica: all that a new server needs, but the ledger and the stills.

The copy follows the server, except that a file which is lost or spoilt here stays as it was there.
"""

import logging
from collections.abc import Iterable
from contextlib import suppress
from os.path import realpath
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from service.basics.clock import MINUTE_MS, now_ms, steady_ms
from service.config.own_files import FileKind, VenueFile
from service.config.settings import Config
from service.ledger.personal import PersonalFile
from service.ledger.personal_editions import DamagedPersonalFile, begin_edition, change_mark, scratch_file, whole_copy
from service.ledger.store import DiskFailed
from service.replica.file_set import CONFIG_NAME, FileList, FileSet, Layout, ListedFile
from service.replica.files_check import content_of, good_content
from service.replica.files_fetch import OldBackups
from service.replica.files_plan import FilePlan, read_plan
from service.replica.keys import BrokenSeal, ReplicaKey, require_own_key
from service.replica.own_folder import OwnFolder
from service.replica.servers import Server, servers_in
from service.replica.storage import ReplicaFailed, Storage

log = logging.getLogger(__name__)

_CHECK_EVERY_MS = 5 * MINUTE_MS  # that the replica still has every block
_SETTLED_AFTER_MS = 20  # file times are coarse, so a second change within this may leave them as they were

# The service makes a new one of these when it finds none, and what was signed with the old one cannot be signed again.
_IRREPLACEABLE = (FileKind.SIGNING_KEY, FileKind.PUBLIC_KEY, FileKind.AUTHORITY, FileKind.AUTHORITY_KEY)

Stamps = dict[Path, object]


class _LastSet(NamedTuple):
    """The set that `recover` would take. On a new server, that is at first its predecessor's."""

    place: FileSet
    listed: FileList


class _Upload:
    """One writing of a server's set."""

    def __init__(self, storage: Storage, server: Server, key: ReplicaKey, written: FileList | None) -> None:
        self.key = key
        self.place = FileSet(storage, server)
        self.last = self._find_last(storage, server)
        is_as_left = self.last is not None and self.last.place.server == server and self.last.listed == written
        self._present = written.blocks if written and is_as_left else self.place.present_blocks()

    def send(self, content: IO[bytes] | bytes) -> ListedFile:
        return self.place.write_file(self.key, content, self._present)

    def retain(self, file: ListedFile | None) -> ListedFile | None:
        """Carries a file over from the last set. Gives None if the replica no longer has it whole."""
        if file is None or self.last is None:
            return None
        if not self._present.issuperset(file.blocks):
            try:
                self.send(self.last.place.read_file(self.key, file))
            except BrokenSeal:
                return None
        return file

    def finish(self, listed: FileList) -> None:
        self.place.write_list(self.key, listed)
        self.place.delete_blocks(self._present - listed.blocks)

    def _find_last(self, storage: Storage, own: Server) -> _LastSet | None:
        if last := self._open(self.place):
            return last
        earlier = (self._open(FileSet(storage, server)) for server in servers_in(storage) if server < own)
        return next(filter(None, earlier), None)

    def _open(self, place: FileSet) -> _LastSet | None:
        with suppress(BrokenSeal):
            if sealed := place.read_list():
                return _LastSet(place, sealed.opened_with(self.key))
        return None


class FileCopy:
    """The copy of one server's files. One thread calls `refresh` again and again."""

    def __init__(self, config: Config, server: Server) -> None:
        self._config = config
        self._server = server
        self._own = OwnFolder(config.database)
        self._personal = PersonalFile(config.database)
        self._draft = self._own.path / "personal-draft"
        self._draft.unlink(missing_ok=True)

        self._plan = read_plan(config.path)  # of the configuration as the service started, or its last good edit
        self._watched = self._paths_of(self._plan)
        self._kept_back: set[str] = set()

        # As they were when the set was last written.
        self._written: FileList | None = None
        self._key: ReplicaKey | None = None
        self._stamps: Stamps = {}
        self._personal_mark: object = None
        self._checked_ms = 0

        self._take_over_backups()

    def refresh(self, storage: Storage) -> int:
        """Brings the set up to date, and gives the time as of which it is whole. With no change it uses no storage."""
        as_of_ms = now_ms()
        key = require_own_key(self._config.database)
        written = self._written if steady_ms() - self._checked_ms < _CHECK_EVERY_MS and key == self._key else None
        stamps = _stamps_of(self._watched)
        are_files_same = stamps == self._stamps
        is_personal_same = change_mark(self._personal.path) == self._personal_mark
        if written and are_files_same and is_personal_same:
            return as_of_ms

        self._written = None  # so that after a failure, nothing is taken for granted
        upload = _Upload(storage, self._server, key, written)
        last = upload.last.listed if upload.last else None
        if last != written:
            written = None
        if written and are_files_same:
            layout, files = written.layout, written.files
        else:
            layout, files = self._send_files(upload, last)
        if written and is_personal_same:
            personal, edition = written.personal, written.personal_edition
        else:
            personal, edition = self._send_personal(upload, last)

        listed = FileList(as_of_ms, layout, files, personal, edition, realpath(self._personal.path))
        if written and listed == msgspec.structs.replace(written, written_ms=as_of_ms):
            listed = written
        else:
            upload.finish(listed)
        if not written:
            self._checked_ms = steady_ms()
        self._written, self._key, self._stamps = listed, key, stamps
        return as_of_ms

    # The configuration and what it names

    def _send_files(self, upload: _Upload, last: FileList | None) -> tuple[Layout, dict[str, ListedFile]]:
        before = last.files if last else {}
        self._take_up_edit(before)
        plan = self._plan
        files: dict[str, ListedFile | None]
        if plan:
            layout = plan.layout
            files = {name: upload.retain(file) for name, file in before.items() if file.replaced_ms}
            files[CONFIG_NAME] = upload.send(plan.text)
            for name, file in plan.files.items():
                files[name] = sent = self._send_file(upload, file, plan.config, before.get(name))
                if file.kind in _IRREPLACEABLE and name in before and sent != before[name]:
                    replaced = ListedFile(before[name].blocks, replaced_ms=now_ms())
                    files[f"{name}.replaced-{replaced.blocks[0][:8]}"] = upload.retain(replaced)
        elif last:
            layout = last.layout
            files = {name: upload.retain(file) for name, file in before.items()}
        if not (plan or last) or not files[CONFIG_NAME]:
            raise ReplicaFailed(
                f"{self._config.path} cannot be copied, as it does not load. Run `pitwatch config check`."
            )
        return layout, {name: file for name, file in files.items() if file}

    def _send_file(
        self, upload: _Upload, file: VenueFile, config: Config, before: ListedFile | None
    ) -> ListedFile | None:
        if content := good_content(file, config):
            self._kept_back.discard(str(file.path))
            return upload.send(content)
        if retained := upload.retain(before):
            self._say_kept_back(file.path)
            return retained
        content = content_of(file)  # with no good copy to lose, a spoilt one may yet be mended
        return upload.send(content) if content else None

    def _take_up_edit(self, before: dict[str, ListedFile]) -> None:
        """Follows an edit of the configuration, if a new server could start from it and find this ledger."""
        edited = read_plan(self._config.path)
        self._watched = self._paths_of(self._plan) | self._paths_of(edited)
        if edited and self._plan and edited.text == self._plan.text:
            self._kept_back.discard(str(self._config.path))
        elif edited and self._is_usable(edited, before):
            self._plan = edited
        else:
            self._say_kept_back(self._config.path)

    def _is_usable(self, edited: FilePlan, before: dict[str, ListedFile]) -> bool:
        config = edited.config
        if (config.database, config.replica) != (self._config.database, self._config.replica):
            return False
        served = (FileKind.CERTIFICATE, FileKind.TLS_KEY) if config.tls else ()
        new_files = [file for name, file in edited.files.items() if file.kind in served and name not in before]
        return edited.has_every_table and all(good_content(file, config) for file in new_files)

    def _paths_of(self, plan: FilePlan | None) -> set[Path]:
        files = plan.files.values() if plan else ()
        return {self._config.path, *(file.path for file in files)}

    def _say_kept_back(self, path: Path) -> None:
        if str(path) not in self._kept_back:
            self._kept_back.add(str(path))
            log.warning("%s is missing, or cannot be used as it is. The replica keeps its last good copy.", path)

    # The personal file

    def _send_personal(self, upload: _Upload, last: FileList | None) -> tuple[ListedFile | None, int]:
        """Gives the file as it is listed, and its edition."""
        path = self._personal.path
        before = last.personal if last else None
        last_edition = last.personal_edition if last else 0
        edition = last_edition + 1
        self._personal_mark = change_mark(path)
        try:
            if not begin_edition(path, edition, unless_before=last_edition):
                self._bring_back(upload, before)
                if not begin_edition(path, edition):
                    return None, last_edition
            self._personal_mark = change_mark(path)
            with whole_copy(path, self._draft, edition) as content:
                sent = upload.send(content)
        except DamagedPersonalFile:
            self._say_kept_back(path)
            return upload.retain(before), last_edition
        self._kept_back.discard(str(path))
        return sent, edition

    def _bring_back(self, upload: _Upload, before: ListedFile | None) -> None:
        """Adds the replica's copy to a personal file that has lost what was in it."""
        if not (before and upload.last):
            return
        try:
            content = upload.last.place.read_file(upload.key, before)
        except BrokenSeal:
            log.warning("The names and notes that were lost cannot be brought back: the replica's copy is damaged.")
            return
        with scratch_file(self._draft):
            self._draft.write_bytes(content)
            self._personal.merge_backup(self._draft, is_latest=True)
        log.warning("Names and notes were missing from %s, and came back from the replica.", self._personal.path)

    def _take_over_backups(self) -> None:
        """Lets erasures reach the old server's backups. The fetched file cannot know them, as it is yet to be moved."""
        old = self._own.read(OldBackups.NAME, OldBackups)
        with suppress(DiskFailed):  # the next start tries again
            for folder in old.folders if old else ():
                self._personal.remember_copies(Path(folder), self._server.venue_id)


def _stamps_of(paths: Iterable[Path]) -> Stamps:
    """Gives for each file something that differs once it has changed."""
    stamps: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
        except OSError:
            stamps[path] = None
            continue
        is_settled = abs(now_ms() - status.st_ctime_ns // 1_000_000) > _SETTLED_AFTER_MS
        stamps[path] = (status.st_ino, status.st_size, status.st_ctime_ns) if is_settled else object()
    return stamps
