"""Keeps a copy of the ledger in the replica, through Litestream.

A copy begins with the whole ledger, and then follows its log. What the replica does not have yet waits in the log, so a
replica that is slow or gone costs the tables nothing. The copy goes on across restarts, as long as the log has not
started again unseen. A new one is begun when it cannot go on, or when its changes have come to outweigh the ledger.
"""

import secrets
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import msgspec

from service.basics.clock import now_ms
from service.ledger.held_log import HeldLog
from service.ledger.ledger import Ledger
from service.ledger.store import CHECKPOINT_PAGES, litestream_folder
from service.replica.litestream import Litestream, drop_cut_files, find_litestream, has_snapshot
from service.replica.own_folder import OwnFolder
from service.replica.servers import COPY_PREFIX, CopiedLedger, Server, copies_of, copy_named_by
from service.replica.storage import ReplicaFailed, Storage

# A copy is begun afresh when it has grown to this many times the ledger, so that its cost stays in step with play.
_MOST_GROWTH = 4
_ALWAYS_ALLOWED_BYTES = 2**30
_WEIGH_EVERY_S = 3600

_LONGEST_REST_S = 600
_MOST_FAILED_MERGES = 3
_LONGEST_PAUSE_S = 1  # for each of the two things that Litestream does while the tables wait
_LONGEST_START_S = 30
_MOST_WAITING_PAGES = 500_000  # 2 GB, or a tenth of the free disk if that is less
_PAGE_BYTES = 4096


class _Place(msgspec.Struct, frozen=True):
    """The copy that is being kept, and the log that it has followed."""

    address: str
    folder: str
    salt: str


class LedgerCopy:
    """The copy of one server's ledger. One thread calls `refresh` again and again."""

    def __init__(self, ledger: Ledger, address: str, server: Server, may_write: Callable[[], bool]) -> None:
        """`may_write` says whether the replica is answering, and is this server's to write."""
        self._may_write = may_write
        self._ledger = ledger
        self._database = ledger.store.path
        self._address = address
        self._server = server
        self._own = OwnFolder(self._database)
        self._work = litestream_folder(self._database)
        self._waiter = ThreadPoolExecutor(1)

        self._log: HeldLog | None = None
        self._folder: str | None = None
        self._follower: Litestream | None = None
        self._next: tuple[str, Litestream] | None = None  # a new copy's folder, while the whole ledger goes there
        self._beginning: str | None = None  # its folder before that, while Litestream is being started
        self._pages_at_restart = 0
        self._failed_merges = 0  # in a row
        self._is_too_heavy = False
        self._weighed_s: float | None = None
        self._next_try_s = 0.0
        self._began_s = 0.0
        self._failure = ""  # of the last try at a new copy

    def take_up(self) -> None:
        """Holds the log, if the last run's copy can go on from it. It needs no replica, which may be out of reach."""
        place = self._own.read("ledger", _Place)
        if place and place.address == self._address and place.folder.startswith(self._server.folder):
            self._log = HeldLog(self._ledger.store)
            self._folder = place.folder
            if place.salt != self._log.salt() or not self._work_for(place.folder).exists():
                self._give_up()

    def refresh(self, storage: Storage) -> CopiedLedger | None:
        """Brings the replica up to date, and says how far it reaches. Gives None if it cannot yet."""
        if not self._go_on():
            return None
        try:
            if not self._next and (not self._folder or self._is_too_heavy):
                self._begin_new(storage)
            self._finish_new()
            if not (folder := self._folder):
                return None
            follower = self._running_follower(storage, folder)
            copied = self._upload(follower, folder)
            if not self._next:  # a new copy needs the log as it was when that began
                self._restart_log(follower)
        except BaseException:
            self._after_failure()
            raise
        return copied

    def close(self, *, give_up: bool) -> None:
        if give_up:
            self._give_up()
        self._pause()
        if self._log:
            self._log.close()

    # These two may be called from other threads.

    def is_lost(self, storage: Storage) -> bool:
        """Whether the copy has gone from the replica, as when its disk was replaced or is not mounted."""
        folder = self._folder
        return folder is not None and not has_snapshot(storage, folder) and folder == self._folder

    def tidy(self, storage: Storage) -> None:
        """Deletes this server's earlier copies, and has the present one begun afresh once it has grown too heavy."""
        copies = copies_of(storage, self._server) - self._folders_in_use()
        if kept := copy_named_by(storage, self._server):
            copies.discard(kept.folder)
        for folder in copies:
            storage.delete(folder)
        is_due = self._weighed_s is None or time.monotonic() - self._weighed_s > _WEIGH_EVERY_S
        if is_due and (present := self._folder):
            self._weighed_s = time.monotonic()
            allowed = _ALWAYS_ALLOWED_BYTES + _MOST_GROWTH * self._database.stat().st_size
            self._is_too_heavy = storage.size_of(present) > allowed

    def _go_on(self) -> bool:
        """Stops Litestream while the replica is away, since it would wait for ever on a link that has gone silent.

        Gives the copy up if so much is waiting that the log might fill the server's disk.
        """
        free_pages = shutil.disk_usage(self._database).free // _PAGE_BYTES
        if self._log and self._log.pages() > min(_MOST_WAITING_PAGES, free_pages // 10):
            self._give_up()
        may_write = self._may_write()
        if not may_write:
            self._pause()
        return may_write

    def _begin_new(self, storage: Storage) -> None:
        """Begins to copy the whole ledger to a new folder. The present copy, if any, is kept up until that is done."""
        self._is_too_heavy = False
        if self._failure and time.monotonic() < self._next_try_s:
            raise ReplicaFailed(self._failure)
        find_litestream()
        self._clear_work()
        self._require_room()
        folder = self._beginning = f"{self._server.folder}/{COPY_PREFIX}{secrets.token_hex(4)}"
        replica = storage.for_litestream(folder)
        self._log = self._log or HeldLog(self._ledger.store)
        run = Litestream(self._work_for(folder), self._database, replica, "replicate", "-once", "-force-snapshot")
        self._next = folder, run
        self._beginning = None
        self._began_s = time.monotonic()

    def _require_room(self) -> None:
        """Litestream packs the whole ledger on the server's own disk first. If that filled, no table could play."""
        if shutil.disk_usage(self._database).free < self._database.stat().st_size:
            raise ReplicaFailed("To begin a copy, the server's own disk needs as much free space as the ledger takes.")

    def _finish_new(self) -> None:
        try:
            if not (self._next and self._next[1].has_finished(wait_s=0 if self._folder else 1)):
                return
        except ReplicaFailed as failure:
            # Each try reads the whole ledger, so a replica that is full gets only a small share of the server's time.
            self._failure = str(failure)
            self._next_try_s = time.monotonic() + min(5 * (time.monotonic() - self._began_s), _LONGEST_REST_S)
            raise
        self._failure = ""
        self._folder = self._next[0]
        self._pause()
        self._record_place()
        self._clear_work()

    def _after_failure(self) -> None:
        """Gives up a copy that cannot be trusted to go on."""
        follower = self._follower
        self._pause()
        self._failed_merges = self._failed_merges + 1 if follower and follower.failed_to_merge else 0
        is_damaged = self._failed_merges >= _MOST_FAILED_MERGES  # one of its files is missing or spoilt
        may_miss_commits = self._log is not None and not self._log.is_held
        if is_damaged or may_miss_commits:
            self._failed_merges = 0
            self._give_up()

    def _pause(self) -> None:
        """Stops Litestream. The log stays held if there is a copy, so that it can go on later."""
        self._beginning = None
        if self._follower:
            self._follower.kill()
            self._follower = None
        if self._next:
            self._next[1].kill()
            self._next = None
        if not self._folder:
            self._release_log()

    def _give_up(self) -> None:
        """Stops following the log. The next `refresh` begins a new copy."""
        self._folder = None
        self._pause()
        self._clear_work()

    def _running_follower(self, storage: Storage, folder: str) -> Litestream:
        if not self._follower:
            drop_cut_files(storage, folder)
            replica = storage.for_litestream(folder)
            self._follower = Litestream(self._work_for(folder), self._database, replica, "replicate")
            deadline_s = time.monotonic() + _LONGEST_START_S
            while not self._follower.is_listening:
                if self._follower.has_finished(wait_s=0.02) or time.monotonic() > deadline_s:
                    raise ReplicaFailed("Litestream did not start.")
        return self._follower

    def _upload(self, follower: Litestream, folder: str) -> CopiedLedger:
        as_of_ms = now_ms()
        (last,) = self._ledger.select("ORDER BY id DESC LIMIT 1")
        upload = self._waiter.submit(follower.upload)
        while not wait([upload], timeout=1).done:
            self._go_on()
        upload.result()
        return CopiedLedger(folder, as_of_ms, last.epoch, last.id, last.hash)

    def _restart_log(self, follower: Litestream) -> None:
        """Has Litestream empty a log that has grown long. The tables wait for that, as for any checkpoint."""
        log = self._log
        if not log or log.pages() < self._pages_at_restart + CHECKPOINT_PAGES:
            return
        # Most of the work is done first, while the tables write on.
        log.move_up()
        follower.read_log(_LONGEST_START_S * 10)
        with self._ledger.store.turn():
            follower.read_log(_LONGEST_PAUSE_S)
            with log.released():
                follower.read_log(_LONGEST_PAUSE_S)
        self._record_place()
        self._pages_at_restart = log.pages()  # still many, if a long reader such as a backup was in the way

    def _record_place(self) -> None:
        if self._folder and self._log:
            self._own.write("ledger", _Place(self._address, self._folder, self._log.salt()))

    def _release_log(self) -> None:
        log, self._log = self._log, None
        self._pages_at_restart = 0
        if log:
            try:
                # Checkpoint a long log here, or a table's next commit would.
                log.move_up()
                log.pages()
            finally:
                log.close()

    def _folders_in_use(self) -> set[str]:
        # They are read in the order in which a folder passes through them, so that another thread misses none.
        beginning = self._beginning
        upcoming = self._next
        return {folder for folder in (beginning, upcoming and upcoming[0], self._folder) if folder}

    def _work_for(self, folder: str) -> Path:
        return self._work / folder.rpartition("/")[2]

    def _clear_work(self) -> None:
        in_use = {self._work_for(folder) for folder in self._folders_in_use()}
        with suppress(FileNotFoundError):
            for path in set(self._work.iterdir()) - in_use:
                shutil.rmtree(path)
