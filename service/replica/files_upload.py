"""Writes a server's set of files over its last one, and sends only the blocks that the replica lacks."""

from collections.abc import Iterable
from contextlib import suppress
from typing import IO, NamedTuple

from service.replica.file_set import FileList, FileSet, ListedFile
from service.replica.keys import BrokenSeal, ReplicaKey
from service.replica.servers import Server, servers_in
from service.replica.storage import Storage


class _LastSet(NamedTuple):
    """The set that `recover` would take. On a new server, that is at first its predecessor's."""

    place: FileSet
    listed: FileList


class SetUpload:
    """One writing of a server's set. `written` is the list that this server wrote last, if it knows."""

    def __init__(self, storage: Storage, server: Server, key: ReplicaKey, written: FileList | None) -> None:
        self._key = key
        self._place = FileSet(storage, server)
        self.last = self._find_last(storage, server)
        is_as_left = self.last is not None and self.last.place.server == server and self.last.listed == written
        self._present = written.blocks if written and is_as_left else self._place.present_blocks()

    def read_back(self, blocks: Iterable[str]) -> None:
        """Counts those of the blocks that are damaged as missing, so that they are sent again."""
        self._present -= {name for name in blocks if self._place.is_damaged(self._key, name)}

    def send(self, content: IO[bytes] | bytes) -> ListedFile:
        return self._place.write_file(self._key, content, self._present)

    def read(self, file: ListedFile | None) -> bytes | None:
        """Gives the content of a file of the last set, or None if the replica no longer has it whole."""
        if file and self.last:
            with suppress(BrokenSeal):
                return self.last.place.read_file(self._key, file)
        return None

    def retain(self, file: ListedFile | None) -> ListedFile | None:
        """Carries a file over from the last set. Gives None if the replica no longer has it whole."""
        if file is None or self._present.issuperset(file.blocks):
            return file
        content = self.read(file)
        if content is None:
            return None
        self.send(content)
        return file

    def finish(self, listed: FileList) -> None:
        self._place.write_list(self._key, listed)
        self._place.delete_blocks(self._present - listed.blocks)

    def _find_last(self, storage: Storage, own: Server) -> _LastSet | None:
        if last := self._open(self._place):
            return last
        earlier = (self._open(FileSet(storage, server)) for server in servers_in(storage) if server < own)
        return next(filter(None, earlier), None)

    def _open(self, place: FileSet) -> _LastSet | None:
        with suppress(BrokenSeal):
            if sealed := place.read_list():
                return _LastSet(place, sealed.opened_with(self._key))
        return None
