"""Files that get their real name only when they are whole and on disk."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from service.basics.errors import BadInput

_UNFINISHED = ".unfinished-"


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise BadInput(f"{error.filename or folder}: {error.strerror}") from error


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A private place for a file, which vanishes unless it is put in place."""
    with _writing_in(folder), tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=folder) as scratch:
        yield Path(scratch, "draft")


def put_in_place(draft: Path, target: Path) -> None:
    draft.chmod(0o600)
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.rename(target)
    with _opened(target.parent) as folder:
        os.fsync(folder)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Waits for whoever else is writing there, and clears away the drafts of any that was killed."""
    with _writing_in(folder):
        lock = os.open(folder / ".lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for left in folder.glob(f"{_UNFINISHED}*"):
                shutil.rmtree(left)
            yield
        finally:
            os.close(lock)
