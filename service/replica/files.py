"""Keeps a sealed copy of the venue's files in the replica: all that a new server needs, but the ledger and the stills.

The copy follows the server, except that a file which is lost or spoilt here stays as it was there.
"""

import logging
from collections.abc import Iterable
from os.path import realpath
from pathlib import Path

import msgspec

from service.basics.clock import MINUTE_MS, now_ms, steady_ms
from service.config.own_files import FileKind, VenueFile
from service.config.settings import Config
from service.replica.file_set import CONFIG_NAME, FileList, Layout, ListedFile
from service.replica.files_check import content_of, good_content
from service.replica.files_personal import PersonalCopy
from service.replica.files_plan import FilePlan, plan_of, read_plan
from service.replica.files_upload import SetUpload
from service.replica.keys import ReplicaKey, require_own_key
from service.replica.servers import Server
from service.replica.storage import Storage

log = logging.getLogger(__name__)

_CHECK_EVERY_MS = 5 * MINUTE_MS  # that the replica still has every block
_READ_BACK_BLOCKS = 64  # at each of those checks, which is 4 MB at most
_SETTLED_AFTER_MS = 20  # file times are coarse, so a second change within this may leave them as they were

# The service makes a new one of these when it finds none, and what was signed with the old one cannot be signed again.
_IRREPLACEABLE = (FileKind.SIGNING_KEY, FileKind.PUBLIC_KEY, FileKind.AUTHORITY, FileKind.AUTHORITY_KEY)

Stamps = dict[Path, object]


class FileCopy:
    """The copy of one server's files. One thread calls `refresh` again and again."""

    def __init__(self, config: Config, server: Server) -> None:
        self._config = config
        self._server = server
        self._personal = PersonalCopy(config.database, server.venue_id)

        self._plan = plan_of(config)  # of the configuration as the service started, or its last good edit
        self._watched = self._paths_of(self._plan)
        self._kept_back: set[str] = set()

        # As they were when the set was last written.
        self._written: FileList | None = None
        self._key: ReplicaKey | None = None
        self._stamps: Stamps = {}
        self._checked_ms = 0
        self._to_read_back: list[str] = []

    def refresh(self, storage: Storage) -> int:
        """Brings the set up to date, and gives the time as of which it is whole. With no change it uses no storage."""
        as_of_ms = now_ms()
        key = require_own_key(self._config.database)
        if key != self._key:
            self._written = None
        to_read_back = []
        if self._written and steady_ms() - self._checked_ms > _CHECK_EVERY_MS:
            to_read_back = self._next_to_read_back(self._written)
            self._written = None
        stamps = _stamps_of(self._watched)
        if not self._written or stamps != self._stamps or self._personal.has_changed():
            self._write(storage, key, as_of_ms, to_read_back, have_files_changed=stamps != self._stamps)
            self._key = key
            self._stamps = stamps
        self._personal.require_whole()
        return as_of_ms

    def _next_to_read_back(self, written: FileList) -> list[str]:
        """Goes round all the blocks, a few at a time."""
        blocks = self._to_read_back or list(written.blocks)
        self._to_read_back = blocks[_READ_BACK_BLOCKS:]
        return blocks[:_READ_BACK_BLOCKS]

    def _write(
        self, storage: Storage, key: ReplicaKey, as_of_ms: int, to_read_back: list[str], *, have_files_changed: bool
    ) -> None:
        written = self._written
        self._written = None  # so that after a failure, nothing is taken for granted
        upload = SetUpload(storage, self._server, key, written)
        upload.read_back(to_read_back)
        last = upload.last.listed if upload.last else None
        if last != written:
            written = None

        if written and not have_files_changed:
            layout, files = written.layout, written.files
        else:
            layout, files = self._send_files(upload, last)
        if written and not self._personal.has_changed():
            personal, edition = written.personal, written.personal_edition
        else:
            personal, edition = self._personal.send(upload, last)

        listed = FileList(as_of_ms, layout, files, personal, edition, realpath(self._personal.path))
        if written and listed == msgspec.structs.replace(written, written_ms=as_of_ms):
            listed = written
        else:
            upload.finish(listed)
        if not written:
            self._checked_ms = steady_ms()
        self._written = listed

    def _send_files(self, upload: SetUpload, last: FileList | None) -> tuple[Layout, dict[str, ListedFile]]:
        before = last.files if last else {}
        self._take_up_edit(before)
        plan = self._plan
        files = {name: upload.retain(file) for name, file in before.items() if file.replaced_ms}
        files[CONFIG_NAME] = upload.send(plan.text)
        for name, file in plan.files.items():
            files[name] = self._send_file(upload, file, plan.config, before.get(name))
            if file.kind in _IRREPLACEABLE and name in before and files[name] != before[name]:
                replaced = ListedFile(before[name].blocks, replaced_ms=now_ms())
                files[f"{name}.replaced-{replaced.blocks[0][:8]}"] = upload.retain(replaced)
        return plan.layout, {name: file for name, file in files.items() if file}

    def _send_file(
        self, upload: SetUpload, file: VenueFile, config: Config, before: ListedFile | None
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
        if edited and self._is_usable(edited, before):
            self._plan = edited
            self._kept_back.discard(str(self._config.path))
        else:
            self._say_kept_back(self._config.path)

    def _is_usable(self, edited: FilePlan, before: dict[str, ListedFile]) -> bool:
        config = edited.config
        if config.file.text == self._plan.config.file.text:
            return True
        if (config.database, config.replica) != (self._config.database, self._config.replica):
            return False
        served = (FileKind.CERTIFICATE, FileKind.TLS_KEY) if config.tls else ()
        new_files = [file for name, file in edited.files.items() if file.kind in served and name not in before]
        return not config.mistakes and all(good_content(file, config) for file in new_files)

    def _paths_of(self, plan: FilePlan | None) -> set[Path]:
        files = plan.files.values() if plan else ()
        return {self._config.path, *(file.path for file in files)}

    def _say_kept_back(self, path: Path) -> None:
        if str(path) not in self._kept_back:
            self._kept_back.add(str(path))
            log.warning("%s is missing, or cannot be used as it is. The replica keeps its last good copy.", path)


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
