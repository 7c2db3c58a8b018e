"""Decides whether this machine is still the venue's server. Two that both took play would each keep half a night."""

import shutil
from contextlib import nullcontext, suppress
from typing import NamedTuple

from service.basics.errors import BadInput
from service.config.replica_address import ReplicaAddress
from service.config.settings import Config
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from service.ledger.store import claim, litestream_folder
from service.replica.opening import open_storage
from service.replica.own_folder import CopyStatus, OwnFolder
from service.replica.servers import CopiedLedger, Server, copy_named_by, servers_in
from service.replica.silence_limit import SilenceLimit
from service.replica.storage import ReplicaFailed, Storage

_ANSWER_WITHIN_S = 5


class Superseded(BadInput):
    """The replica has the venue's records, and this machine's are not the latest."""


class ReplicaClaims(NamedTuple):
    """What a replica says of its servers."""

    servers: list[Server]  # the latest first
    own_copy: CopiedLedger | None  # if the latest is the one that asked


def read_claims(storage: Storage, own: Server | None) -> ReplicaClaims:
    servers = servers_in(storage)
    is_latest = servers[:1] == [own]
    return ReplicaClaims(servers, copy_named_by(storage, servers[0]) if is_latest else None)


def check_claim(claims: ReplicaClaims, address: ReplicaAddress, own: Server | None, ledger: Ledger | None) -> None:
    """Raises Superseded if this machine must not play, and ReplicaFailed if it may play but not write the replica."""
    if not claims.servers:
        return
    latest = claims.servers[0]
    recover = f"To make a server from the replica, run `pitwatch recover {address}` in an empty folder."
    if ledger and latest.venue_id != ledger.venue_id and ledger.latest(RoundClosed.type):
        raise ReplicaFailed(f"The replica {address} holds another venue's records. Give this venue one of its own.")
    if ledger is None or latest.venue_id != ledger.venue_id:
        raise Superseded(f"This server has none of the records that are in its replica. {recover}")
    if own is None:
        raise Superseded(
            f"The replica was kept by another server of this venue, and may have later records. {recover} "
            "To play on from this machine's records instead, give it another `replica`."
        )
    if latest != own:
        raise Superseded(
            "Another server has taken this venue over, so this one must not play. Keep its data folder, which may "
            f"hold play that never reached the replica. {recover}"
        )
    if claims.own_copy and _is_behind(ledger, claims.own_copy):
        raise Superseded(f"The replica holds later records than this server's ledger. {recover}")


def _is_behind(ledger: Ledger, copied: CopiedLedger) -> bool:
    """Whether the ledger has gone back, as with a snapshot of the machine. A restore is meant, and begins an epoch."""
    return not copied.is_in(ledger) and ledger.epoch <= copied.epoch


def require_right_to_play(config: Config) -> None:
    """Raises Superseded before a start. A replica that does not answer keeps no table waiting: its last word stands."""
    address = config.replica
    if address is None:
        last_status = OwnFolder(config.database).read("status", CopyStatus)
        if last_status and last_status.superseded and any(each.is_in("replica") for each in config.mistakes):
            raise Superseded(last_status.superseded)  # a slip in the address must not bring a replaced server back
        if litestream_folder(config.database).exists():  # no copy follows the log any more
            with claim(config.database):
                shutil.rmtree(litestream_folder(config.database), ignore_errors=True)
        return
    own = OwnFolder(config.database)
    verdict = own.status(address).superseded
    with suppress(BadInput, TimeoutError):
        verdict = _ask_replica(config, address, own, verdict)
    own.set_superseded(address, verdict)
    if verdict:
        raise Superseded(verdict)


def _ask_replica(config: Config, address: ReplicaAddress, own: OwnFolder, last_verdict: str) -> str:
    """Gives why this machine must not play, or nothing if it may."""
    server = own.server()

    def read() -> ReplicaClaims:
        with open_storage(address, own.path) as storage:
            return read_claims(storage, server)

    # A read that hangs outlasts this call, so it must not have the ledger open. The server forks next, and a process
    # that inherits an SQLite connection takes none of SQLite's locks.
    claims = SilenceLimit(_ANSWER_WITHIN_S).run(read)
    try:
        with Ledger(config.database) if config.database.exists() else nullcontext() as ledger:
            check_claim(claims, address, server, ledger)
    except Superseded as reason:
        return str(reason)
    # A replica that only looks empty, as when it is not mounted, does not bring back a replaced server.
    return "" if server is None or server in claims.servers else last_verdict
