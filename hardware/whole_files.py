"""Writes a file so that it gets its real name only once it is whole and on disk.

The service uses this too, since hardware may not import it. Every failure is an OSError.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFT_PREFIX = ".unfinished-"
_PRIVATE = 0o600


def write_whole(target: Path, content: bytes, *, mode: int = _PRIVATE, overwrite: bool = True) -> None:
    with draft_in(target.parent) as draft:
        draft.write_bytes(content)
        put_in_place(draft, target, mode=mode, overwrite=overwrite)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Gives a private path to write at. What is written there vanishes unless it is put in place."""
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=folder) as scratch:
        yield Path(scratch, "draft")


def put_in_place(draft: Path, target: Path, *, mode: int = _PRIVATE, overwrite: bool = True) -> None:
    """Gives a draft its real name. Without `overwrite`, it raises FileExistsError if that name is taken."""
    with suppress(PermissionError):  # a memory stick or a network share may keep no modes
        draft.chmod(mode)
    _sync(draft)
    if overwrite:
        draft.replace(target)
    else:
        target.hardlink_to(draft)
    with suppress(PermissionError):  # a folder for handing files in may not be readable
        _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
