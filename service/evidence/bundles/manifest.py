"""The stored format of a bundle: its members, its manifest and its event lines. None of it may ever change."""

from hashlib import sha256
from typing import Literal

import orjson

from service.basics.errors import BadInput
from service.evidence.selection import Selection
from service.evidence.snapshot import Venue
from service.games.game import Model
from service.ledger.entry import Entry

MANIFEST, SIGNATURE, PUBLIC_KEY = "manifest.json", "manifest.sig", "venue.pub"
EVENTS, RULES, HANDS = "events.jsonl", "rules.json", "hands.csv"
VERSION = 1

_DATA = b',"data":'  # its quotes would be escaped inside a string, so the first one is the key


class Discrepancy(BadInput):
    """Evidence that is not as it was signed or recorded. The message never holds a card or a hash."""


class Head(Model):
    """The last released entry of a chain. Its hash stands for the whole chain up to there."""

    id: int
    seq: int
    hash: str


class Manifest(Model):
    version: int = VERSION
    kind: Literal["bundle", "checkpoint"]
    venue: Venue
    as_of: int
    as_of_time: str
    selection: Selection
    tables: tuple[str, ...] | None  # those whose chains it covers; none means all the venue's
    heads: dict[str, Head]  # by chain
    unchained: dict[int, tuple[str, str]]  # by id: the chain and `body_digest` of each entry released without its hash
    files: dict[str, str] = {}  # noqa: RUF012  # the SHA-256 of each member

    def covers(self, chain: str) -> bool:
        return self.tables is None or chain in self.tables or chain in self.heads


def body_digest(entry: Entry) -> str:
    return sha256(entry.body).hexdigest()


def line_of(entry: Entry) -> bytes:
    return b'{"hash":"%b","event":%b}\n' % (entry.hash.encode(), entry.body)


def entry_of(line: bytes) -> Entry:
    """Raises ValueError unless the line has the form that `line_of` gives it."""
    head, _, data = line.partition(_DATA)
    try:
        link, event = orjson.loads(head + b"}}").values()
        entry = Entry._make((*event.values(), data[:-3].decode(), link, None))
    except (TypeError, AttributeError) as problem:
        raise ValueError("not an event") from problem
    if not (type(entry.id) is type(entry.seq) is type(entry.epoch) is type(entry.time_ms) is int):
        raise ValueError("not an event")
    if not (type(entry.chain) is type(entry.type) is type(link) is str and type(entry.round or 0) is int):
        raise ValueError("not an event")
    return entry


def type_of(line: bytes) -> bytes:
    """An event's type, without the cost of parsing its line."""
    start = line.find(b',"type":"') + 9
    return line[start : line.find(b'"', start)]
