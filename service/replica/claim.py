"""Decides whether this machine is still the venue's server. Two that both took play would each keep half a night."""

import shutil
import threading
from contextlib import ExitStack, suppress

from service.basics.errors import BadInput
from service.config.replica_address import ReplicaAddress
from service.config.settings import Config
from service.ledger.events.rounds import RoundClosed
from service.ledger.ledger import Ledger
from service.ledger.store import litestream_folder
from service.replica.opening import open_storage
from service.replica.own_folder import CopyStatus, OwnFolder
from service.replica.servers import CopiedLedger, Server, read_state, servers_in
from service.replica.storage import ReplicaFailed, Storage

_ANSWER_WITHIN_S = 5


class Superseded(BadInput):
    """The replica has the venue's records, and this machine's are not the latest."""


def check_claim(storage: Storage, address: ReplicaAddress, own: Server | None, ledger: Ledger | None) -> None:
    """Raises Superseded if this machine must not play, and ReplicaFailed if it may play but not write the replica."""
    servers = servers_in(storage)
    if not servers:
        return
    latest = servers[0]
    recover = f"To make a server from the replica, run `pitwatch recover {address}` in an empty folder."
    if ledger and latest.venue_id != ledger.venue_id and ledger.latest(RoundClosed.type):
        raise ReplicaFailed(f"The replica {address} holds another venue's records. Give this venue one of its own.")
    if ledger is None or latest.venue_id != ledger.venue_id:
        raise Superseded(f"This server has none of the records that are in its replica. {recover}")
    if latest != own:
        raise Superseded(
            "Another server has taken this venue over, so this one must not play. Keep its data folder, which may "
            f"hold play that never reached the replica. {recover}"
        )
    state = read_state(storage, latest)
    if state and state.ledger and _is_behind(ledger, state.ledger):
        raise Superseded(f"The replica holds later records than this server's ledger. {recover}")


def _is_behind(ledger: Ledger, copied: CopiedLedger) -> bool:
    """Whether the ledger has gone back, as with a snapshot of the machine. A restore is meant, and begins an epoch."""
    return not copied.is_in(ledger) and ledger.epoch <= copied.epoch


def require_right_to_play(config: Config) -> None:
    """Raises Superseded before a start. A replica that does not answer keeps no table waiting: its last word stands."""
    address = config.replica
    if address is None:
        last_status = OwnFolder(config.database).read("status", CopyStatus)
        if last_status and last_status.superseded and any(each.is_in_replica for each in config.mistakes):
            raise Superseded(last_status.superseded)  # a slip in the address must not bring a replaced server back
        shutil.rmtree(litestream_folder(config.database), ignore_errors=True)  # no copy follows the log any more
        return
    own = OwnFolder(config.database)
    verdicts = [own.status(address).superseded]

    def ask() -> None:
        with suppress(BadInput), ExitStack() as stack:
            storage = stack.enter_context(open_storage(address, own.path))
            ledger = stack.enter_context(Ledger(config.database)) if config.database.exists() else None
            try:
                check_claim(storage, address, own.server(), ledger)
                # A replica that only looks empty, as when it is not mounted, does not bring back a replaced server.
                if own.server() is None or own.server() in servers_in(storage):
                    verdicts.append("")
            except Superseded as reason:
                verdicts.append(str(reason))

    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_ANSWER_WITHIN_S)
    verdict = verdicts[-1]
    own.set_superseded(address, verdict)
    if verdict:
        raise Superseded(verdict)
