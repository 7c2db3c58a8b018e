"""Says what keeps a replica from being of use, as far as that can be told without reaching it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from service.config.replica_address import GIVE_S3_KEYS, FolderAddress, S3Address, file_named_in
from service.config.settings import Config
from service.replica.keys import NO_KEY, own_key
from service.replica.litestream import find_litestream
from service.replica.silence_limit import SilenceLimit
from service.replica.storage import ReplicaFailed

_OWN_DISK_ANSWERS_WITHIN_S = 1


def replica_warnings(config: Config) -> Iterator[str]:
    if config.replica is None:
        return
    if own_key(config.database) is None:
        yield NO_KEY
    try:
        find_litestream()
    except ReplicaFailed as problem:
        yield str(problem)
    if (file := file_named_in(config.replica)) and not os.access(file, os.R_OK):
        yield f"The replica's address names {file}, which cannot be read. Put that file there, or change `replica`."
    if isinstance(config.replica, S3Address) and config.replica.access_keys() is None:
        yield f"The replica {config.replica} has no keys. {GIVE_S3_KEYS}."
    if isinstance(config.replica, FolderAddress) and _share_a_disk(config.replica.path, config.database):
        yield (
            f"The replica {config.replica} is on the ledger's own disk, so both would be lost together. "
            "If it should be on another, check that that is mounted."
        )


def _share_a_disk(replica: Path, database: Path) -> bool:
    try:
        return SilenceLimit(_OWN_DISK_ANSWERS_WITHIN_S).run(lambda: _disk_of(replica)) == _disk_of(database)
    except TimeoutError:  # a share that hangs must not keep the venue from starting
        return False


def _disk_of(path: Path) -> int | None:
    """Gives the file system that a path is on, or would be on once made."""
    for place in (path, *path.parents):
        with suppress(OSError):
            return place.stat().st_dev
    return None
