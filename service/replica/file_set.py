"""A server's set of sealed files, as it is stored in the replica. docs/formats.md describes it.

Each file is cut into blocks that are named by their content, so only blocks that changed are sent. The list of them is
written last and in one piece, with the wrapped key at its head. So whenever a crash comes, the list is of a whole set.
"""

import io
from collections.abc import Collection
from typing import IO, NamedTuple

import msgspec

from service.replica.keys import BrokenSeal, ReplicaKey, WrappedKey
from service.replica.servers import Server
from service.replica.storage import ReplicaFailed, Storage

BLOCK_BYTES = 64 * 1024
CONFIG_NAME = "config.yaml"

_FORMAT = 1
_LIST = "list"


class NamedPath(msgspec.Struct, frozen=True):
    """A path in the configuration that would not lead into a new server's folder as it is written."""

    setting: tuple[str | int, ...]
    was: str  # in full, on the old server
    name: str  # in the new folder
    is_outside: bool  # of the old configuration's folder


class Layout(msgspec.Struct, frozen=True):
    """Where things go in a new server's folder."""

    database: str
    moved: list[NamedPath]
    folders: list[str]  # for files that the service writes, which must exist


class ListedFile(msgspec.Struct, frozen=True):
    """One file of a set."""

    blocks: list[str]
    replaced_ms: int | None = None  # for a key that the server no longer has


class FileList(msgspec.Struct, frozen=True):
    """All that is in a set."""

    written_ms: int
    layout: Layout
    files: dict[str, ListedFile]  # by their names in a new server's folder
    personal: ListedFile | None
    personal_edition: int
    personal_was: str  # its real path on the old server

    @property
    def blocks(self) -> set[str]:
        listed = [*self.files.values(), self.personal]
        return {block for file in listed if file for block in file.blocks}


class _Head(msgspec.Struct, frozen=True):
    format: int
    key: WrappedKey


class _Version(msgspec.Struct, frozen=True):
    format: int


class SealedList(NamedTuple):
    wrapped_key: WrappedKey
    sealed: bytes

    def opened_with(self, key: ReplicaKey) -> FileList:
        return msgspec.json.decode(key.unseal(self.sealed, _LIST), type=FileList)


class FileSet:
    """The set in one server's folder."""

    def __init__(self, storage: Storage, server: Server) -> None:
        self.server = server
        self._storage = storage
        self._folder = f"{server.folder}/files"

    def read_list(self) -> SealedList | None:
        """Gives None if the server has no set. Raises BrokenSeal if the list is damaged."""
        content = self._storage.read(f"{self._folder}/{_LIST}")
        if content is None:
            return None
        first_line, _, sealed = content.partition(b"\n")
        damaged = BrokenSeal(f"The replica's {self._folder}/{_LIST} is damaged.")
        try:
            if msgspec.json.decode(first_line, type=_Version).format > _FORMAT:
                raise ReplicaFailed("The replica was written by a newer Pitwatch: upgrade to use it.")
            head = msgspec.json.decode(first_line, type=_Head)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise damaged from None
        if not head.key.is_whole:
            raise damaged
        return SealedList(head.key, sealed)

    def write_list(self, key: ReplicaKey, listed: FileList) -> None:
        head = msgspec.json.encode(_Head(_FORMAT, key.wrapped))
        sealed = key.seal(msgspec.json.encode(listed), _LIST)
        self._storage.write(f"{self._folder}/{_LIST}", head + b"\n" + sealed)

    def read_block(self, key: ReplicaKey, name: str) -> bytes:
        """Raises BrokenSeal if the block is missing or damaged."""
        return key.unseal(self._storage.read(f"{self._folder}/{name}") or b"", f"block {name}")

    def is_damaged(self, key: ReplicaKey, name: str) -> bool:
        try:
            self.read_block(key, name)
        except BrokenSeal:
            return True
        return False

    def read_file(self, key: ReplicaKey, file: ListedFile) -> bytes:
        return b"".join(self.read_block(key, name) for name in file.blocks)

    def write_file(self, key: ReplicaKey, content: IO[bytes] | bytes, present: set[str]) -> ListedFile:
        """Sends those of a file's blocks that are not among the `present` ones, and adds them to these."""
        source = io.BytesIO(content) if isinstance(content, bytes) else content
        names = []
        while block := source.read(BLOCK_BYTES):
            name = key.name_for(block)
            if name not in present:
                self._storage.write(f"{self._folder}/{name}", key.seal(block, f"block {name}"))
                present.add(name)
            names.append(name)
        return ListedFile(names)

    def present_blocks(self) -> set[str]:
        """Gives every name in the set's folder but the list's, with whatever a crash left there."""
        return set(self._storage.names(self._folder)) - {_LIST}

    def delete_blocks(self, names: Collection[str]) -> None:
        for name in names:
            self._storage.delete(f"{self._folder}/{name}")

    def delete(self) -> None:
        """Deletes the set. The list goes first, so that no list is ever of half a set."""
        self._storage.delete(f"{self._folder}/{_LIST}")
        self._storage.delete(self._folder)
