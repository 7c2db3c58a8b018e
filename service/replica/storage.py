"""What Pitwatch asks of the place that holds a replica. Names are relative to it, with slashes between their parts."""

from abc import ABC, abstractmethod
from typing import Self

from service.basics.errors import BadInput
from service.games.game import Json

SILENCE_S = 10.0
"""How long a call waits for a replica that says nothing."""

# Causes that more than one kind of storage has.
DISK_FULL = "its disk is full"
LOST = "the connection was lost"
NO_FILE = "there is no such file"
REFUSED = "the connection was refused"
SILENT = "it does not answer"
UNKNOWN_HOST = "its host's name cannot be found"

OLD_VERSIONS = (
    "Its bucket keeps old versions of files, which no erasure reaches. Turn versioning off, and delete those versions."
)


class ReplicaFailed(BadInput):
    """The replica could not be reached, read or written. The message names the cause, and no secret."""


class StorageFault(Exception):
    """A cause in plain words, raised within a storage. Its caller gets ReplicaFailed, which names the replica too."""


def failure(address: object, cause: str) -> ReplicaFailed:
    return ReplicaFailed(f"Cannot use the replica {address}: {cause}.")


def parts_of(name: str) -> list[str]:
    """Splits a name. Some are read from the replica itself, so one that leads out of it is refused."""
    parts = [part for part in name.split("/") if part]
    if ".." in parts or "\0" in name:
        raise StorageFault(f"{name!r} is not a name within it")
    return parts


class Storage(ABC):
    """A folder, an SFTP server or an S3 bucket. It serves one thread, and connects again by itself after a failure.

    A call fails only with ReplicaFailed. A replica that is out of reach fails, and never looks empty.
    """

    keeps_old_versions = False  # as far as the last write showed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def read(self, name: str) -> bytes | None:
        """Gives a file's content, or None if there is no such file."""

    @abstractmethod
    def read_end(self, name: str, count: int) -> bytes:
        """Gives a file's last bytes, or all of a shorter one.

        A missing file has none. Some servers list an upload that a dead writer left open, and cannot read it.
        """

    @abstractmethod
    def write(self, name: str, content: bytes) -> None:
        """Writes or replaces a file, whole or not at all, and makes the folders above it."""

    @abstractmethod
    def names(self, folder: str = "") -> list[str]:
        """Gives the names of the files and folders in a folder, sorted. A missing folder has none."""

    @abstractmethod
    def size_of(self, folder: str) -> int:
        """Gives the bytes in a folder and all below it."""

    @abstractmethod
    def delete(self, name: str) -> None:
        """Deletes a file, or a folder with all that is in it, if it is there."""

    @abstractmethod
    def for_litestream(self, folder: str) -> Json:
        """Gives the `replica` block of Litestream's configuration that leads to a folder, which it makes if need be.

        The block may hold secrets. Its `environment`, if it has one, holds what Litestream takes only as variables.
        """

    @abstractmethod
    def close(self) -> None: ...
