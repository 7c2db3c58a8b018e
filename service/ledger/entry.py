"""An event as the ledger keeps it, and the hash that chains it to the one before.

Each table has a chain, and the venue one more. An entry's hash is the SHA-256 of the hash before it (64 hex digits; all
zeros at the start) followed by its `body`. These bytes are a stored format and never change.
"""

from hashlib import sha256
from typing import NamedTuple

import orjson

from service.games.game import Event, Json
from service.games.states import maker

VENUE = "@venue"
"""The venue's own chain. No table can have this name."""

GENESIS = "0" * 64


class Draft(NamedTuple):
    """An event on its way into the ledger."""

    type: str
    data: Json
    round: int | None = None
    sealed: Json | None = None


class Entry(NamedTuple):
    id: int  # across the whole ledger, from 1
    chain: str
    seq: int  # within the chain, from 1
    epoch: int
    round: int | None
    type: str
    time_ms: int
    actor: str  # a person's login, or empty for a device or the service
    supervisor: str  # whose credentials allowed it, if it needed any
    data_json: str
    hash: str
    sealed_json: str | None = None  # outside the hash, and never exported: see Event

    @property
    def data(self) -> Json:
        """Parsed anew on each use."""
        data: Json = orjson.loads(self.data_json)
        return data

    @property
    def event(self) -> Event:
        return Event(self.type, self.data, orjson.loads(self.sealed_json) if self.sealed_json else None)

    @property
    def body(self) -> bytes:
        """The entry as one JSON object, with `data` last and exactly as stored."""
        number, chain, seq, epoch, in_round, kind, time_ms, actor, supervisor, data_json, _, _ = self
        return orjson.dumps(
            {
                "id": number,
                "chain": chain,
                "seq": seq,
                "epoch": epoch,
                "round": in_round,
                "type": kind,
                "time_ms": time_ms,
                "actor": actor,
                "supervisor": supervisor,
                "data": orjson.Fragment(data_json),
            }
        )


entry_from = maker(Entry)


def chain_hash(previous: str, body: bytes) -> str:
    return sha256(previous.encode() + body).hexdigest()
