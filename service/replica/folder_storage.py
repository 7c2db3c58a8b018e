"""A replica in a folder, which is best on another machine's disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hardware.whole_files import write_whole
from service.games.game import Json
from service.replica.storage import ReplicaFailed, Storage


class FolderStorage(Storage):
    def __init__(self, root: Path) -> None:
        self._root = root

    def read(self, name: str) -> bytes | None:
        with self._failing_clearly(), suppress(FileNotFoundError):
            return (self._root / name).read_bytes()
        return None

    def read_end(self, name: str, count: int) -> bytes:
        path = self._root / name
        with self._failing_clearly(), path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - count))
            return file.read(count)

    def write(self, name: str, content: bytes) -> None:
        path = self._root / name
        with self._failing_clearly():
            self._root.mkdir(mode=0o700, exist_ok=True)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, content)

    def names(self, folder: str = "") -> list[str]:
        with self._failing_clearly():
            self._root.parent.stat()
            with suppress(FileNotFoundError):
                return sorted(path.name for path in (self._root / folder).iterdir())
        return []

    def size_of(self, folder: str) -> int:
        size = 0
        with self._failing_clearly():
            for path in (self._root / folder).rglob("*"):
                with suppress(FileNotFoundError):
                    size += path.stat().st_size
        return size

    def delete(self, name: str) -> None:
        path = self._root / name
        with self._failing_clearly():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

    def for_litestream(self, folder: str) -> Json:
        return {"type": "file", "path": str(self._root / folder)}

    def close(self) -> None:
        """A folder has no connection."""

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ReplicaFailed(f"Cannot use the replica {self._root}: {error.strerror}.") from error
