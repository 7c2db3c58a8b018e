"""Prepares the private folders that hold the ledger, its backups and the venue's keys."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hardware.whole_files import DRAFT_PREFIX
from service.basics.errors import BadInput

LOCK_NAME = ".lock"


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Makes the folder if it is missing, and raises BadInput for a failure to write during the block."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise BadInput(f"{error.filename or folder}: {error.strerror}") from error


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Waits for whoever else is writing in the folder, and clears away the drafts of any writer that was killed."""
    with writing_in(folder):
        lock = os.open(folder / LOCK_NAME, os.O_CREAT | os.O_RDWR, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for abandoned in folder.glob(f"{DRAFT_PREFIX}*"):
                shutil.rmtree(abandoned)
            yield
        finally:
            os.close(lock)
