"""Fetches a venue from its replica, and makes the machine that has it the venue's server."""

import time
from contextlib import suppress
from pathlib import Path

from service.basics.clock import now_ms
from service.basics.errors import BadInput
from service.config.replica_address import ReplicaAddress
from service.ledger.integrity import check_whole
from service.ledger.ledger import Ledger
from service.replica.litestream import drop_cut_files, fetch_ledger, has_snapshot
from service.replica.own_folder import OwnFolder
from service.replica.servers import (
    BEAT_S,
    CopiedLedger,
    Server,
    ServerState,
    copies_of,
    read_state,
    servers_in,
    write_state,
)
from service.replica.storage import ReplicaFailed, Storage

_SILENT_FOR_S = 2.5 * BEAT_S
_MOST_TRIES = 3  # since a server that is running merges and deletes files meanwhile


class Recovery:
    """A replica as it was found. Only `drop_cut_files` and `take_over` write in it."""

    def __init__(self, storage: Storage, address: ReplicaAddress) -> None:
        self._storage = storage
        self._address = address
        self.servers = servers_in(storage)
        if not self.servers:
            raise BadInput(f"There is no venue's copy at {address}. Check the address, and that its disk is mounted.")
        self._latest = read_state(storage, self.servers[0])
        self._read_s = time.monotonic()

    @property
    def last_ran_ms(self) -> int:
        """When the old server was last known to run."""
        return self._latest.written_ms if self._latest else 0

    def require_silence(self) -> None:
        """Raises BadInput if the old server is still running, so that a slip of the keyboard cannot close a venue."""
        if self._latest and self._latest.is_running:
            time.sleep(max(0, self._read_s + _SILENT_FOR_S - time.monotonic()))
        if servers_in(self._storage)[:1] != self.servers[:1]:
            raise BadInput("Somebody else has just recovered this venue. Find out which machine is to be its server.")
        latest = read_state(self._storage, self.servers[0])
        if latest != self._latest and latest and latest.is_running:
            raise BadInput(
                "The venue's server is still running, and writing to the replica. Stop it or unplug it first. "
                "To try a recovery while it runs, give --drill."
            )
        self._latest = latest

    def copied_ledger(self) -> CopiedLedger:
        """Gives the latest copy of the ledger. A new server has none until its first is whole."""
        for server in self.servers:
            state = read_state(self._storage, server)
            if state and state.ledger:
                return state.ledger
            if state is None:  # it is damaged, so nothing says how far the copy should reach
                whole = [folder for folder in copies_of(self._storage, server) if has_snapshot(self._storage, folder)]
                if len(whole) == 1:
                    return CopiedLedger(whole[0], as_of_ms=0, epoch=0, last_id=0, last_hash="")
        raise ReplicaFailed("The replica has no whole copy of the ledger.")

    def drop_cut_files(self) -> None:
        """Clears away an upload that the old server's end cut short. Call it only once that server is silent."""
        drop_cut_files(self._storage, self.copied_ledger().folder)

    def fetch_ledger(self, database: Path, scratch: Path) -> int:
        """Puts the ledger in its place and checks it. Gives the time up to which it has everything."""
        for tries_left in reversed(range(_MOST_TRIES)):
            copied = self.copied_ledger()
            try:
                fetch_ledger(self._storage, copied.folder, database, scratch)
                break
            except ReplicaFailed as failure:
                if not tries_left:
                    raise ReplicaFailed(f"The ledger's copy is damaged or out of reach. {failure}") from failure
        database.chmod(0o600)
        try:
            with Ledger(database) as ledger:
                check_whole(ledger)
                if copied.last_id and not copied.is_in(ledger):
                    raise BadInput(f"It ends at event {ledger.last_id()}, but should reach {copied.last_id}.")
                (last,) = ledger.select("ORDER BY id DESC LIMIT 1")
        except BadInput as problem:
            raise ReplicaFailed(f"The ledger's copy is damaged. {problem}") from problem
        return max(copied.as_of_ms, last.time_ms)

    def take_over(self, database: Path) -> None:
        """Claims the replica for the server that has this database. Every earlier one stops when it sees that."""
        latest = self.servers[0]
        server = Server.new(latest.number + 1, latest.venue_id)
        OwnFolder(database).set_server(server)
        try:
            write_state(self._storage, server, ServerState(now_ms()))
        except ReplicaFailed as failure:
            with suppress(ReplicaFailed):
                self._storage.delete(server.folder)  # even an empty one would stop the old server
            raise ReplicaFailed(
                f"{failure} Nothing was recovered, since a new server must write its claim there. "
                "Put that right, without deleting anything of the replica's own, and try again."
            ) from failure
