"""The process that keeps a venue's replica, beside the server.

Each chore has a thread and a connection of its own, so that a slow one delays no other. None writes unless the replica
has lately confirmed that this is the venue's server. The server hears of it all through the status file.
"""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from service.basics.clock import now_ms, steady_ms
from service.basics.errors import BadInput
from service.config.replica_address import ReplicaAddress
from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.replica.claim import Superseded, check_claim, read_claims
from service.replica.file_set import FileSet
from service.replica.files import FileCopy
from service.replica.ledger_copy import LedgerCopy
from service.replica.opening import open_storage
from service.replica.own_folder import CopyStatus, OwnFolder
from service.replica.servers import BEAT_S, CopiedLedger, ServerState, copy_named_by, servers_in, write_state
from service.replica.stills import StillsCopy
from service.replica.storage import Storage

log = logging.getLogger(__name__)

_COPY_EVERY_S = 0.5
_STILLS_EVERY_S = 2
_TIDY_EVERY_S = 10
_CLAIM_LASTS_MS = 15_000

Chore = Callable[[Storage], None]


class _Problem(NamedTuple):
    since_ms: int
    message: str


class Replicator:
    """Keeps the replica until `stop`. It also ends if the replica has lost the copy, so as to be started afresh."""

    def __init__(self, config: Config, address: ReplicaAddress, ledger: Ledger) -> None:
        self._config = config
        self._address = address
        self._ledger = ledger
        self._own = OwnFolder(config.database)
        self._server = self._own.server_for(ledger.venue_id)
        self._ledger_copy = LedgerCopy(ledger, str(address), self._server, self._may_write)
        self._file_copy = FileCopy(config, self._server)
        self._stills_copy = StillsCopy(config, ledger)

        last_status = self._own.status(address)
        self._as_of_ms = last_status.as_of_ms
        self._found_empty_ms = last_status.found_empty_ms
        self._superseded = last_status.superseded
        self._problems: dict[Chore, _Problem] = {}

        self._claimed_ms: int | None = None  # by the steady clock
        self._copied: CopiedLedger | None = None
        self._named: CopiedLedger | None = None  # by the state in the replica, and so what `recover` would take
        self._files_as_of_ms: int | None = None
        self._is_lost = False
        self._keeps_old_versions = False
        self._using_state = threading.Lock()
        self._stopping = threading.Event()

    def run(self) -> None:
        self._ledger_copy.take_up()
        telling = self._start(self._tell_server, _COPY_EVERY_S)
        claiming = self._start(self._renew_claim, BEAT_S)
        copying_files = self._start(self._copy_files, _COPY_EVERY_S)
        self._start(self._copy_stills, _STILLS_EVERY_S)
        self._start(self._tidy, _TIDY_EVERY_S)
        with self._open() as storage:
            try:
                # Litestream ends with the thread that started it, so the ledger's chore has the main one.
                self._repeat(self._copy_ledger, _COPY_EVERY_S)
                self._attempt(self._copy_ledger, storage)  # what was stored as the server stopped
            finally:
                self._ledger_copy.close(give_up=self._is_lost)
            copying_files.join()
            self._attempt(self._copy_files, storage)
            telling.join()
            self._attempt(self._tell_server, storage)
            claiming.join()
            if self._may_write():
                self._attempt(self._renew_claim, storage)

    def stop(self) -> None:
        self._stopping.set()

    # The chores

    def _renew_claim(self, storage: Storage) -> None:
        """Checks that this is still the venue's server, and says in the replica how far the copy reaches."""
        try:
            self._check_claim(storage)
            if self._ledger_copy.is_lost(storage):
                self._start_afresh()
                return
            self._write_state(storage)
        except BadInput as problem:
            self._claimed_ms = None
            if isinstance(problem, Superseded):
                self._superseded = str(problem)
                self.stop()
            raise
        self._claimed_ms = steady_ms()

    def _copy_ledger(self, storage: Storage) -> None:
        self._copied = self._ledger_copy.refresh(storage) or self._copied
        if self._copied and not self._is_named(self._copied) and self._may_write():
            self._write_state(storage)  # at once, since `recover` takes the copy that the state names

    def _copy_files(self, storage: Storage) -> None:
        if self._may_write():
            self._files_as_of_ms = self._file_copy.refresh(storage)

    def _copy_stills(self, storage: Storage) -> None:
        if self._may_write():
            self._stills_copy.refresh(storage)

    def _tidy(self, storage: Storage) -> None:
        """Deletes the copies that `recover` would no longer take."""
        self._check_claim(storage)  # not `_may_write`, which a full replica denies until this has made room
        if self._files_as_of_ms is not None:
            for server in servers_in(storage):
                if server < self._server:
                    FileSet(storage, server).delete()  # not waiting for the ledger, since no erasure reaches them
                    if self._named:
                        storage.delete(server.folder)
        self._ledger_copy.tidy(storage)

    def _tell_server(self, _storage: Storage) -> None:
        copied = self._copied
        files_as_of_ms = self._files_as_of_ms
        if copied and self._is_named(copied) and files_as_of_ms is not None:
            self._as_of_ms = min(copied.as_of_ms, files_as_of_ms)
        since_ms, problem = min(self._problems.copy().values(), default=(None, ""))
        status = CopyStatus(
            str(self._address),
            self._as_of_ms,
            problem,
            since_ms,
            self._superseded,
            self._found_empty_ms,
            self._keeps_old_versions,
        )
        self._own.write("status", status)

    # What they share

    def _check_claim(self, storage: Storage) -> None:
        with self._using_state:  # some servers fail a read of a file that is being replaced
            claims = read_claims(storage, self._server)
        check_claim(claims, self._address, self._server, self._ledger)

    def _may_write(self) -> bool:
        claimed_ms = self._claimed_ms
        return claimed_ms is not None and steady_ms() - claimed_ms < _CLAIM_LASTS_MS

    def _is_named(self, copied: CopiedLedger) -> bool:
        return self._named is not None and self._named.folder == copied.folder

    def _write_state(self, storage: Storage) -> None:
        with self._using_state:
            named = self._copied or copy_named_by(storage, self._server)  # the last run's, until this one has a copy
            write_state(storage, self._server, ServerState(now_ms(), named, is_running=not self._stopping.is_set()))
            self._named = named
            self._keeps_old_versions = storage.keeps_old_versions

    def _start_afresh(self) -> None:
        self._is_lost = True
        self._claimed_ms = self._copied = self._as_of_ms = None
        self._found_empty_ms = now_ms()
        self.stop()

    # Running them

    def _open(self) -> Storage:
        return open_storage(self._address, self._own.path)

    def _start(self, chore: Chore, every_s: float) -> threading.Thread:
        thread = threading.Thread(target=self._repeat, args=[chore, every_s], daemon=True)
        thread.start()
        return thread

    def _repeat(self, chore: Chore, every_s: float) -> None:
        with self._open() as storage:
            wait_s = 0.0
            while not self._stopping.wait(wait_s):
                began_ms = steady_ms()
                self._attempt(chore, storage)
                wait_s = max(every_s - (steady_ms() - began_ms) / 1000, every_s / 5)

    def _attempt(self, chore: Chore, storage: Storage) -> None:
        try:
            chore(storage)
        except Exception as error:  # whatever it is, the pit must hear of it, and the chore must be tried again
            is_expected = isinstance(error, BadInput | OSError)
            problem = str(error) if is_expected else "Pitwatch failed while copying. The log says where."
            earlier = self._problems.get(chore)
            if not earlier:
                log.warning("The replica is not being kept. %s", problem, exc_info=not is_expected)
            self._problems[chore] = _Problem(earlier.since_ms if earlier else now_ms(), problem)
        else:
            self._problems.pop(chore, None)
