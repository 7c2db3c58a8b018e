"""An event as the ledger keeps it, and the hash that chains it to the one before.

Each table has a chain, and the venue one more. An entry's hash is the SHA-256 of the hash before it (64 hex digits; all
zeros at the start) followed by its `body`. These bytes are a stored format and never change.
"""

import builtins
from hashlib import sha256
from typing import NamedTuple, TypeVar

import orjson
from msgspec import Struct
from msgspec.structs import replace

from service.games.game import Event, Json
from service.ledger.older_shapes import StoredEvent
from service.ledger.stored_events import from_json, from_stored, to_stored

VENUE = "@venue"
"""The venue's own chain. No table can have this name."""

GENESIS = "0" * 64

EventT = TypeVar("EventT", bound=Event)


class Draft(NamedTuple):
    """An event on its way into the ledger."""

    type: str
    data: Json
    round: int | None = None
    sealed: Json | None = None

    @classmethod
    def of(cls, event: Event, round_number: int | None = None) -> "Draft":
        stored = to_stored(event)
        return cls(stored.type, stored.data, round_number, stored.sealed)

    def read(self, event_class: "builtins.type[EventT]") -> EventT:
        """Gives the event back, which the caller knows to be of this class."""
        event = from_stored(StoredEvent(self.type, self.data, self.sealed))
        if not isinstance(event, event_class):
            raise TypeError(f"the draft is {self.type}, not {event_class.__name__}")
        return event


class Entry(Struct, frozen=True, order=True, gc=False):
    """A stored event, with its place in the ledger and who caused it. Entries sort by id."""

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
        """The event's fields just as they were stored, which may be in an older shape. Use `event` to read them."""
        data: Json = orjson.loads(self.data_json)
        return data

    @property
    def event(self) -> Event:
        """The event in today's shape. It is parsed anew on each use."""
        return from_json(self.type, self.data_json, self.sealed_json)

    @property
    def is_readable(self) -> bool:
        """Whether it has an event. One that has none takes its table out of service, until its round is set aside."""
        try:
            return self.event is not None
        except (LookupError, TypeError, ValueError, AttributeError):
            return False

    def read(self, event_class: "builtins.type[EventT]") -> EventT:
        """Gives the event, which the caller knows to be of this class."""
        event = self.event
        if not isinstance(event, event_class):
            raise TypeError(f"event {self.id} is {self.type}, not {event_class.__name__}")
        return event

    def without_sealed(self) -> "Entry":
        """Gives the entry as a bundle would have it, with no card of the next round."""
        return replace(self, sealed_json=None) if self.sealed_json else self

    @property
    def body(self) -> bytes:
        """The entry as one JSON object, with `data` last and exactly as stored."""
        return orjson.dumps(
            {
                "id": self.id,
                "chain": self.chain,
                "seq": self.seq,
                "epoch": self.epoch,
                "round": self.round,
                "type": self.type,
                "time_ms": self.time_ms,
                "actor": self.actor,
                "supervisor": self.supervisor,
                "data": orjson.Fragment(self.data_json),
            }
        )


def chain_hash(previous: str, body: bytes) -> str:
    return sha256(previous.encode() + body).hexdigest()
