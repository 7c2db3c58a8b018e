"""A replica in a folder, which is best on another machine's disk."""

import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

from hardware.whole_files import put_in_place, write_whole
from service.games.game import Json
from service.replica.storage import StorageFault
from service.replica.tree_storage import PRIVATE_FILE, TreeEntry, TreeStorage

_PIECE_BYTES = 2**21  # a large file goes in pieces, so that a slow share is not taken for a silent one


class FolderStorage(TreeStorage):
    """Given `own_folder`, it remembers where the replica's disk is mounted, and never writes underneath that."""

    def __init__(self, root: Path, own_folder: Path | None = None) -> None:
        super().__init__(root, PurePosixPath(root))
        self._mount_note = own_folder / "mount" if own_folder else None

    def close(self) -> None:
        """A folder has no connection."""

    def _connect(self) -> None:
        """Requires the disk to be mounted. Where it is not, the folder is an empty one on the server's own disk."""
        if not self._mount_note:
            return
        with suppress(FileNotFoundError):
            root, _, mount = self._mount_note.read_text(errors="replace").partition("\n")
            if root == str(self._root) and not os.path.ismount(mount):
                remedy = f"Mount it. If the replica is no longer on a disk of its own, delete {self._mount_note}"
                raise StorageFault(f"nothing is mounted on {mount}. {remedy}")

    def _note_mount(self) -> None:
        root = Path(self._root).resolve()
        mount = next(folder for folder in (root, *root.parents) if os.path.ismount(folder))
        if self._mount_note and mount != mount.parent:
            self._mount_note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._mount_note, f"{self._root}\n{mount}".encode())

    def _sweep(self, top: PurePosixPath, now_s: float) -> None:
        super()._sweep(top, now_s)
        self._note_mount()

    def _entry(self, path: PurePosixPath, *, follow_link: bool = True) -> TreeEntry:
        found = Path(path).stat(follow_symlinks=follow_link)
        self._limit.note_progress()
        return TreeEntry(path, found.st_mode, found.st_size, found.st_mtime)

    def _list(self, folder: PurePosixPath) -> list[TreeEntry]:
        entries = []
        for child in Path(folder).iterdir():
            with suppress(FileNotFoundError):
                entries.append(self._entry(folder / child.name, follow_link=False))
        return entries

    def _read_file(self, path: PurePosixPath, last: int | None) -> bytes:
        pieces = []
        with Path(path).open("rb") as file:
            if last is not None:
                size = file.seek(0, os.SEEK_END)
                file.seek(max(0, size - last))
            while piece := file.read(_PIECE_BYTES):
                pieces.append(piece)
                self._limit.note_progress()
        return b"".join(pieces)

    def _write_file(self, path: PurePosixPath, content: bytes) -> None:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE_FILE)
        with os.fdopen(descriptor, "wb") as file:
            for start in range(0, len(content), _PIECE_BYTES):
                if start:
                    os.fsync(descriptor)
                file.write(content[start : start + _PIECE_BYTES])
                self._limit.note_progress()

    def _replace(self, draft: PurePosixPath, path: PurePosixPath) -> None:
        put_in_place(Path(draft), Path(path))

    def _make_folder(self, path: PurePosixPath, mode: int) -> None:
        Path(path).mkdir(mode)

    def _set_mode(self, path: PurePosixPath, mode: int) -> None:
        Path(path).chmod(mode)

    def _remove_files(self, paths: list[PurePosixPath]) -> None:
        for path in paths:
            Path(path).unlink(missing_ok=True)
            self._limit.note_progress()

    def _remove_folder(self, path: PurePosixPath) -> None:
        Path(path).rmdir()

    def _litestream_block(self, path: PurePosixPath) -> Json:
        return {"type": "file", "path": str(path)}
