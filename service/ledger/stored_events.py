"""Between typed events and the plain JSON that the ledger keeps."""

import msgspec
import orjson

import service.games.registry
import service.ledger.events  # noqa: F401 (both register classes of event)
from service.games.game import EVENT_CLASSES, Event, Json
from service.ledger.older_shapes import UPGRADES, StoredEvent

VERSION = "version"
"""The key in an event's data that gives its version. An event without it has version 1."""


class UnknownVersion(ValueError):
    """An event that names a version of its shape which this Pitwatch has no class for."""


def to_stored(event: Event) -> StoredEvent:
    """Gives the event as the ledger keeps it, with any sealed fields apart from the rest."""
    data: Json = msgspec.json.decode(msgspec.json.encode(event))
    sealed = {name: data.pop(name) for name in event.sealed_fields if name in data}
    if event.version > 1:
        data[VERSION] = event.version
    return StoredEvent(event.type, data, sealed or None)


def from_stored(stored: StoredEvent) -> Event:
    """Gives the event in today's shape. Raises LookupError or ValueError for one that Pitwatch never wrote."""
    if upgrade := UPGRADES.get(stored.type):
        stored = upgrade(stored)
    event_class = EVENT_CLASSES[stored.type]
    fields = {**stored.data}
    if fields.pop(VERSION, 1) not in range(1, event_class.version + 1):
        raise UnknownVersion(stored.type)
    if stored.sealed:  # no hash covers it, so it must never stand in for any other field
        fields |= {name: stored.sealed[name] for name in event_class.sealed_fields if name in stored.sealed}
    return msgspec.convert(fields, event_class, str_keys=True)


def from_json(event_type: str, data_json: str, sealed_json: str | None) -> Event:
    """Gives the event in today's shape, from the text that the ledger keeps."""
    sealed = orjson.loads(sealed_json) if sealed_json else None
    return from_stored(StoredEvent(event_type, orjson.loads(data_json), sealed))
