"""The servers' folders in a replica, and which server is the venue's.

Each server writes only in a folder of its own, so one that comes back from the dead cannot overwrite its successor's
copy. The folder's name is also its claim: `recover` makes the next in number, and the highest is the venue's server.

    server-000002-VENUE-RANDOM/
        state.json      a `ServerState`, written every few seconds
        ledger-RANDOM/  Litestream's copy of the ledger
        ...             the other files

The names and `state.json` are a stored format.
"""

import re
import secrets
from typing import NamedTuple

import msgspec

from service.ledger.ledger import Ledger
from service.replica.storage import ReplicaFailed, Storage

BEAT_S = 2
"""How often a running server writes its state."""

COPY_PREFIX = "ledger-"

_FORMAT = 1
_NAME = re.compile(r"server-(\d{6})-(\w+)-(\w+)")


class Server(NamedTuple):
    """One machine's time as the venue's server. Later servers sort higher."""

    number: int
    venue_id: str
    token: str  # tells apart two that were recovered at once

    @classmethod
    def named(cls, name: str) -> "Server | None":
        match = _NAME.fullmatch(name)
        return cls(int(match[1]), match[2], match[3]) if match else None

    @classmethod
    def new(cls, number: int, venue_id: str) -> "Server":
        return cls(number, venue_id, secrets.token_hex(4))

    @property
    def folder(self) -> str:
        return f"server-{self.number:06}-{self.venue_id}-{self.token}"


class CopiedLedger(msgspec.Struct, frozen=True):
    """A whole copy of the ledger, and how far it is known to reach. It usually reaches a little further."""

    folder: str  # in the replica
    as_of_ms: int
    epoch: int
    last_id: int
    last_hash: str

    def is_in(self, ledger: Ledger) -> bool:
        """Whether a ledger has all that this copy is known to have."""
        entry = ledger.entry(self.last_id)
        return entry is not None and entry.hash == self.last_hash


class ServerState(msgspec.Struct, frozen=True):
    """What a server last said of itself."""

    written_ms: int
    ledger: CopiedLedger | None = None  # None until its first copy is whole
    is_running: bool = False
    format: int = _FORMAT


def servers_in(storage: Storage) -> list[Server]:
    """Gives the servers that have a folder, the latest first."""
    return sorted(filter(None, map(Server.named, storage.names())), reverse=True)


def read_state(storage: Storage, server: Server) -> ServerState | None:
    """Gives None for one that is missing or damaged. A running server writes it again within seconds."""
    content = storage.read(f"{server.folder}/state.json")
    if content is None:
        return None
    try:
        state = msgspec.json.decode(content, type=ServerState)
    except msgspec.DecodeError:
        return None
    if state.format > _FORMAT:
        raise ReplicaFailed("The replica was written by a newer Pitwatch: upgrade to use it.")
    return state


def copy_named_by(storage: Storage, server: Server) -> CopiedLedger | None:
    """Gives the copy of a server's ledger that `recover` would take."""
    state = read_state(storage, server)
    return state.ledger if state else None


def copies_of(storage: Storage, server: Server) -> set[str]:
    """Gives the folder of each copy that a server has begun of its ledger."""
    return {f"{server.folder}/{name}" for name in storage.names(server.folder) if name.startswith(COPY_PREFIX)}


def write_state(storage: Storage, server: Server, state: ServerState) -> None:
    storage.write(f"{server.folder}/state.json", msgspec.json.encode(state))
