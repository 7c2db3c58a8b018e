"""The file beside the ledger that remembers digests, so that a checkpoint costs only as much as the new play.

It is never evidence, and may be deleted at any time. One that cannot be read or written only makes the work slower.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from service.ledger.checked_file import CheckedFile, DamagedFile, reading, update
from service.ledger.store import DiskFailed

_VERSION = 1


def path_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.digests")


class DigestCache:
    """The remembered digests, by key. Without a file, it knows only those that it was given."""

    def __init__(self, file: CheckedFile | None = None) -> None:
        self._file = file or CheckedFile()
        self.added: dict[bytes, bytes] = {}

    def get(self, key: bytes) -> bytes | None:
        if key in self.added:
            return self.added[key]
        try:
            return self._file.get((key,))
        except DamagedFile:
            self._file = CheckedFile()  # so that all are worked out, and go into the next file
            return None

    def store_added(self, file: CheckedFile) -> None:
        for key, digest in self.added.items():
            file.put((key,), digest)
        file.commit()


@contextmanager
def remembered_digests(database: Path) -> Iterator[DigestCache]:
    """Opens the digests beside a ledger, and afterwards stores those that were added."""
    path = path_of(database)
    with reading(path, _VERSION) as file:
        digests = DigestCache(file)
        yield digests
    if digests.added:
        with suppress(DiskFailed):
            update(path, _VERSION, digests.store_added)
