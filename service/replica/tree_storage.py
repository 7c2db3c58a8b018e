"""What a folder and an SFTP server have in common: a tree of folders, in which a file is written and then renamed.

A draft is written in the topmost folder of its name, which is a server's own. That folder is small and is written
every few seconds, so the drafts of a writer that was killed are soon found there and deleted.
"""

import errno
import secrets
import stat
import time
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from hardware.whole_files import DRAFT_PREFIX
from service.games.game import Json
from service.replica import storage
from service.replica.silence_limit import SilenceLimit
from service.replica.storage import Storage, StorageFault, failure, parts_of

Result = TypeVar("Result")

PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700
_SWEEP_EVERY_S = 60
_ABANDONED_AFTER_S = 300

_CAUSES = {
    errno.EACCES: "permission was denied",
    errno.ECONNREFUSED: storage.REFUSED,
    errno.EDQUOT: "its share of the disk is full",
    errno.ENOENT: storage.NO_FILE,
    errno.ENOSPC: storage.DISK_FULL,
    errno.EROFS: "its disk is read-only",
}


class TreeEntry(NamedTuple):
    """A file or a folder."""

    path: PurePosixPath
    mode: int
    size: int
    modified_s: float  # by the replica's clock

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_draft(self) -> bool:
        return self.path.name.startswith(DRAFT_PREFIX)


class TreeStorage(Storage):
    """A subclass gives the single steps. Each raises OSError, and FileNotFoundError for what is missing."""

    def __init__(self, address: object, root: PurePosixPath) -> None:
        self._address = address
        self._root = root
        self._limit = SilenceLimit(storage.SILENCE_S)
        self._next_sweep_s: dict[PurePosixPath, float] = {}

    def read(self, name: str) -> bytes | None:
        return self._call_unless_missing(lambda: self._read_file(self._path(name), last=None))

    def read_end(self, name: str, count: int) -> bytes:
        return self._call_unless_missing(lambda: self._read_file(self._path(name), last=count)) or b""

    def write(self, name: str, content: bytes) -> None:
        self._call(lambda: self._write(name, content))

    def names(self, folder: str = "") -> list[str]:
        entries = self._call_unless_missing(lambda: self._list(self._path(folder))) or []
        return sorted(entry.path.name for entry in entries if not entry.is_draft)

    def size_of(self, folder: str) -> int:
        return self._call_unless_missing(lambda: self._size_of(self._path(folder))) or 0

    def delete(self, name: str) -> None:
        self._call_unless_missing(lambda: self._delete(self._path(name)))

    def for_litestream(self, folder: str) -> Json:
        def prepare() -> Json:
            self._make_folders(self._path(folder))  # Litestream would make them readable by all
            return self._litestream_block(self._path(folder))

        return self._call(prepare)

    # The single steps

    @abstractmethod
    def _connect(self) -> None:
        """Comes before each call's other steps."""

    @abstractmethod
    def _entry(self, path: PurePosixPath, *, follow_link: bool = True) -> TreeEntry: ...

    @abstractmethod
    def _list(self, folder: PurePosixPath) -> list[TreeEntry]:
        """Gives what is in a folder. A link is given as itself, so that nothing is deleted through one."""

    @abstractmethod
    def _read_file(self, path: PurePosixPath, last: int | None) -> bytes:
        """Gives a file's last bytes, or with None all of them."""

    @abstractmethod
    def _write_file(self, path: PurePosixPath, content: bytes) -> None: ...

    @abstractmethod
    def _replace(self, draft: PurePosixPath, path: PurePosixPath) -> None: ...

    @abstractmethod
    def _make_folder(self, path: PurePosixPath, mode: int) -> None: ...

    @abstractmethod
    def _set_mode(self, path: PurePosixPath, mode: int) -> None: ...

    @abstractmethod
    def _remove_files(self, paths: list[PurePosixPath]) -> None:
        """Removes those of the files that are there."""

    @abstractmethod
    def _remove_folder(self, path: PurePosixPath) -> None: ...

    @abstractmethod
    def _litestream_block(self, path: PurePosixPath) -> Json: ...

    def _cause_of(self, error: Exception) -> str | None:
        """Puts a failure in plain words. Gives None for what is Pitwatch's own fault."""
        if isinstance(error, StorageFault):
            return str(error)
        if isinstance(error, TimeoutError):
            return storage.SILENT
        if isinstance(error, OSError):
            return _CAUSES.get(error.errno or 0) or str(error.strerror or error).lower()
        return None

    # Making a call

    def _path(self, name: str) -> PurePosixPath:
        return self._root.joinpath(*parts_of(name))

    def _call(self, work: Callable[[], Result]) -> Result:
        def connect_and_work() -> Result:
            self._connect()
            return work()

        try:
            return self._limit.run(connect_and_work)
        except Exception as error:
            cause = self._cause_of(error)
            self.close()
            if cause is None:
                raise
            raise failure(self._address, cause) from error

    def _call_unless_missing(self, work: Callable[[], Result]) -> Result | None:
        def work_or_none() -> Result | None:
            try:
                return work()
            except FileNotFoundError:
                self._require_place()
                return None

        return self._call(work_or_none)

    def _find(self, path: PurePosixPath) -> TreeEntry | None:
        try:
            return self._entry(path)
        except FileNotFoundError:
            return None

    def _require_place(self) -> None:
        """A replica's own folder may be yet to be made. If the one above is missing too, it is out of reach."""
        nearest = self._find(self._root) or self._find(self._root.parent)
        if nearest is None:
            raise StorageFault(f"there is no folder {self._root.parent}. Make it, or mount the disk that has it")
        if not nearest.is_folder:
            raise StorageFault(f"{nearest.path} is not a folder")

    # Writing

    def _write(self, name: str, content: bytes) -> None:
        path = self._path(name)
        top = self._root.joinpath(*parts_of(name)[:-1][:1])
        draft = top / f"{DRAFT_PREFIX}{secrets.token_hex(8)}"
        self._make_folders(path.parent)
        try:
            self._write_file(draft, content)
            written = self._find(draft)
            if written is None or written.size != len(content):
                raise StorageFault("it did not keep all of a file, so its disk may be full")
            self._replace(draft, path)
        except Exception:
            with suppress(Exception):  # the link may be gone, and then a later sweep finds the draft
                self._remove_files([draft])
            raise
        if time.monotonic() >= self._next_sweep_s.get(top, 0):
            self._next_sweep_s[top] = time.monotonic() + _SWEEP_EVERY_S
            self._sweep(top, now_s=written.modified_s)

    def _sweep(self, top: PurePosixPath, now_s: float) -> None:
        drafts = [entry for entry in self._list(top) if entry.is_draft and not entry.is_folder]
        self._remove_files([draft.path for draft in drafts if now_s - draft.modified_s > _ABANDONED_AFTER_S])
        if top != self._root:
            self._make_private(top)  # Litestream makes it again, readable by all, if it has vanished

    def _make_folders(self, folder: PurePosixPath) -> None:
        if self._find(folder):
            return
        if folder == self._root:
            self._require_place()
        else:
            self._make_folders(folder.parent)
        if folder.parent == self._root and not self._list(self._root):
            self._make_private(self._root)  # somebody made it for the replica. One that has other uses is left alone.
        try:
            self._make_folder(folder, _PRIVATE_FOLDER)
        except OSError:
            if not self._find(folder):  # another thread may have made it meanwhile
                raise
        self._make_private(folder)

    def _make_private(self, folder: PurePosixPath) -> None:
        with suppress(OSError):  # a memory stick or a network share may keep no modes
            self._set_mode(folder, _PRIVATE_FOLDER)

    # Whole folders. Litestream deletes files of its own meanwhile.

    def _size_of(self, folder: PurePosixPath) -> int:
        size = 0
        for entry in self._list(folder):
            with suppress(FileNotFoundError):
                size += self._size_of(entry.path) if entry.is_folder else entry.size
        return size

    def _delete(self, path: PurePosixPath) -> None:
        if self._entry(path, follow_link=False).is_folder:
            self._delete_folder(path)
        else:
            self._remove_files([path])

    def _delete_folder(self, folder: PurePosixPath) -> None:
        with suppress(FileNotFoundError):
            entries = self._list(folder)
            self._remove_files([entry.path for entry in entries if not entry.is_folder])
            for entry in entries:
                if entry.is_folder:
                    self._delete_folder(entry.path)
            self._remove_folder(folder)
