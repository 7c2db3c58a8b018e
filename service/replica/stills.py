"""Keeps a sealed copy of the cameras' stills in the replica, and fetches them for a server that has lost them.

A still never changes, so all of a venue's servers share one copy, under `stills/KEY/DAY/`. Only a day whose folder has
changed is looked at again, and only its new pictures are sent.
"""

import os
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from hardware.whole_files import write_whole
from service.basics.clock import DAY_MS, HOUR_MS, now_ms, steady_ms, utc_text
from service.config.own_files import stills_folder
from service.config.settings import Config
from service.ledger.clock_steps import clock_is_in_doubt, jumped_from
from service.ledger.folders import writing_in
from service.ledger.ledger import Ledger
from service.replica.keys import BrokenSeal, ReplicaKey, require_own_key
from service.replica.storage import Storage

_TOP = "stills"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SEALED_NAME = re.compile(r"[0-9a-f]{32}")
_MOST_AT_ONCE = 200  # each way, so that new pictures do not wait behind a backlog
_REMEMBERED_DAYS = 2  # the latest, which are those that still get pictures
_SETTLED_AFTER_MS = 20  # a folder's time is coarse, so a second picture within this may leave it as it was
# A mark that is lost with the folder. While it is there, what is deleted from the disk to make room stays deleted.
_FETCHED = ".fetched"


class StillsCount(NamedTuple):
    pictures: int
    days: int
    checked: int
    damaged: int  # of those that were checked


@dataclass
class _Day:
    """What is known of one day's pictures, by their local names."""

    in_replica: set[str]  # by their sealed names
    seen: set[str] = field(default_factory=set)
    waiting: list[str] = field(default_factory=list)


def count_stills(storage: Storage, key: ReplicaKey, most_checked: int = 5) -> StillsCount:
    """Counts the replica's stills, and unseals a few that are chosen by chance."""
    days = _days_in(storage, key)
    stills = [(day, name) for day in days for name in _names_in(storage, key, day)]
    chosen = random.sample(stills, min(most_checked, len(stills)))
    damaged = sum(_read_still(storage, key, day, name) is None for day, name in chosen)
    return StillsCount(len(stills), len(days), len(chosen), damaged)


class StillsCopy:
    """The copy of the venue's stills. One thread calls `refresh` again and again."""

    def __init__(self, config: Config, ledger: Ledger) -> None:
        self._config = config
        self._ledger = ledger
        self._folder = stills_folder(config.database)
        self._secret = b""
        self._days: dict[str, _Day] = {}
        self._done: dict[str, int] = {}  # the time of each day's folder when all of it was in the replica
        self._pruned_ms: int | None = None
        self._to_fetch: list[tuple[str, str]] = []  # of one day
        self._fetched_days: set[str] = set()

    def refresh(self, storage: Storage) -> None:
        """Sends new pictures, and fetches some of those that were lost. With neither it uses no storage."""
        key = require_own_key(self._config.database)
        if key.secret != self._secret:
            self._secret = key.secret
            self._days.clear()
            self._done.clear()
            self._pruned_ms = None
        if self._pruned_ms is None or steady_ms() - self._pruned_ms > HOUR_MS:
            self._prune(storage, key)  # first, since it may make room in a replica that is full
            self._pruned_ms = steady_ms()
        self._send(storage, key)
        if not (self._folder / _FETCHED).exists():
            self._fetch(storage, key)

    def _send(self, storage: Storage, key: ReplicaKey) -> None:
        days = sorted(filter(_DAY.fullmatch, _local_names(self._folder)), reverse=True)
        room = _MOST_AT_ONCE
        for day in days:
            with suppress(FileNotFoundError):  # it has just expired
                room -= self._send_day(storage, key, day, room)
            if not room:
                break
        still_growing = {*days[:_REMEMBERED_DAYS], *(day for day, _ in self._to_fetch[:1])}
        for day in self._days.keys() - still_growing:
            if day not in days or not self._days[day].waiting:
                del self._days[day]

    def _send_day(self, storage: Storage, key: ReplicaKey, day: str, most: int) -> int:
        """Sends some of a day's pictures, and gives how many."""
        folder = self._folder / day
        changed_ns = folder.stat().st_ctime_ns
        if self._done.get(day) == changed_ns:
            return 0
        is_settled = abs(now_ms() - changed_ns // 1_000_000) > _SETTLED_AFTER_MS
        if day not in self._days:
            self._days[day] = _Day(set(_names_in(storage, key, day)))
        known = self._days[day]
        for name in _local_names(folder) - known.seen:
            known.seen.add(name)
            if name.endswith(".jpg") and _sealed_name(key, name) not in known.in_replica:
                known.waiting.append(name)

        count = min(most, len(known.waiting))
        for _ in range(count):
            _write_still(storage, key, folder / known.waiting[-1])
            known.waiting.pop()
        if is_settled and not known.waiting:
            self._done[day] = changed_ns
        return count

    def _fetch(self, storage: Storage, key: ReplicaKey) -> None:
        for _ in range(_MOST_AT_ONCE):
            if not self._to_fetch and not self._find_missing(storage, key):
                with writing_in(self._folder):
                    (self._folder / _FETCHED).touch(mode=0o600)
                self._fetched_days.clear()
                return
            day, name = self._to_fetch[-1]
            if jpeg := _read_still(storage, key, day, name):
                with writing_in(self._folder), writing_in(self._folder / day):
                    write_whole(self._folder / day / _local_name(jpeg), jpeg)
                if day in self._days:
                    self._days[day].in_replica.add(name)
            self._to_fetch.pop()

    def _find_missing(self, storage: Storage, key: ReplicaKey) -> bool:
        """Lists what is missing here of the newest day that lacks anything. Gives whether there is such a day."""
        for day in sorted(set(_days_in(storage, key)) - self._fetched_days, reverse=True):
            here = {_sealed_name(key, name) for name in _local_names(self._folder / day)}
            self._to_fetch = [(day, name) for name in _names_in(storage, key, day) if name not in here]
            self._fetched_days.add(day)
            if self._to_fetch:
                return True
        return False

    def _prune(self, storage: Storage, key: ReplicaKey) -> None:
        """Deletes what an earlier key sealed, and the days that have expired and are gone from the server."""
        for name in storage.names(_TOP):
            if _SEALED_NAME.fullmatch(name) and f"{_TOP}/{name}" != _folder_for(key):
                storage.delete(f"{_TOP}/{name}")
        now = now_ms()
        if clock_is_in_doubt(self._ledger, now) or jumped_from(self._ledger, now) is not None:
            return
        first_kept = utc_text(now - self._config.keep_stills_days * DAY_MS)[:10]
        for day in _days_in(storage, key):
            if day < first_kept and not (self._folder / day).exists():
                storage.delete(f"{_folder_for(key)}/{day}")


def _folder_for(key: ReplicaKey) -> str:
    return f"{_TOP}/{key.name_for(_TOP.encode())}"


def _days_in(storage: Storage, key: ReplicaKey) -> list[str]:
    return [name for name in storage.names(_folder_for(key)) if _DAY.fullmatch(name)]


def _names_in(storage: Storage, key: ReplicaKey, day: str) -> Iterator[str]:
    return filter(_SEALED_NAME.fullmatch, storage.names(f"{_folder_for(key)}/{day}"))


def _local_names(folder: Path) -> set[str]:
    try:
        return set(os.listdir(folder))  # noqa: PTH208  # a busy day has tens of thousands, and a Path for each is slow
    except (FileNotFoundError, NotADirectoryError):
        return set()


def _local_name(jpeg: bytes) -> str:
    return f"{sha256(jpeg).hexdigest()}.jpg"


def _sealed_name(key: ReplicaKey, local_name: str) -> str:
    return key.name_for(os.fsencode(local_name))


def _write_still(storage: Storage, key: ReplicaKey, path: Path) -> None:
    """Sends a picture, unless it has gone or no longer matches its name."""
    try:
        jpeg = path.read_bytes()
    except OSError:  # one bad file must not hold up the rest
        return
    if _local_name(jpeg) == path.name:
        name = f"{_folder_for(key)}/{path.parent.name}/{_sealed_name(key, path.name)}"
        storage.write(name, key.seal(jpeg, name))


def _read_still(storage: Storage, key: ReplicaKey, day: str, sealed_name: str) -> bytes | None:
    name = f"{_folder_for(key)}/{day}/{sealed_name}"
    try:
        return key.unseal(storage.read(name) or b"", name)
    except BrokenSeal:
        return None
