"""Every event that a released format stored reads as its class, with all of its fields."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from service.games.game import EVENT_CLASSES
from service.ledger.entry import Draft
from service.ledger.ledger import Ledger
from service.ledger.older_shapes import UPGRADES, StoredEvent
from service.ledger.stored_events import VERSION, from_stored

LEDGERS = sorted(Path(__file__).parent.glob("v*/ledger.db"))


def as_json(value):
    """Gives a value as plain JSON. Unlike the ledger, it includes the fields that have their defaults."""
    if isinstance(value, msgspec.Struct):
        return {field.encode_name: as_json(getattr(value, field.name)) for field in msgspec.structs.fields(value)}
    if isinstance(value, dict):
        return {str(key): as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    return msgspec.to_builtins(value)


def lost(stored, read, path=""):
    """Gives the path of each stored value that is missing or different in what was read."""
    if isinstance(stored, dict) and isinstance(read, dict):
        for key, value in stored.items():
            yield from lost(value, read.get(key, "missing"), f"{path}.{key}")
    elif isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        for stored_item, read_item in zip(stored, read, strict=True):
            yield from lost(stored_item, read_item, f"{path}[]")
    elif stored != read:
        yield path


@pytest.mark.parametrize("path", LEDGERS, ids=lambda path: path.parent.name)
def test_every_event_reads_as_its_class_and_loses_no_field(path, tmp_path):
    problems = set()
    with Ledger(Path(shutil.copy(path, tmp_path))) as ledger:
        for entry in ledger.entries():
            stored = StoredEvent(entry.type, entry.data, json.loads(entry.sealed_json or "{}"))
            if entry.type in UPGRADES:
                stored = UPGRADES[entry.type](stored)
            fields = stored.data | (stored.sealed or {})
            fields.pop(VERSION, None)
            if type(entry.event) is EVENT_CLASSES.get(stored.type):
                problems.update(lost(fields, as_json(entry.event), entry.type))
            else:
                problems.add(f"{entry.type} has no class")
    assert problems == set()


def test_a_handover_from_before_there_were_cases_lists_none(tmp_path):
    with Ledger(Path(shutil.copy(LEDGERS[0], tmp_path))) as ledger:
        (handover,) = ledger.latest("shift_handed_over")
    assert "cases" not in handover.data["outstanding"]
    assert handover.event.outstanding["cases"] == []


@pytest.mark.parametrize(
    ("event_type", "data", "field"),
    [
        ("order_doubted", {"code": "jam"}, "code"),
        ("resumed", {"by_hand": False, "at_ms": 1}, "by_hand"),
        ("stub_counted", {"count": 40, "due": 42, "complete": False}, "complete"),
    ],
)
def test_a_field_that_was_always_stored_has_no_default(event_type, data, field):
    assert getattr(from_stored(StoredEvent(event_type, data)), field) == data[field]
    without = {name: value for name, value in data.items() if name != field}
    with pytest.raises((LookupError, ValueError)):
        from_stored(StoredEvent(event_type, without))


@pytest.mark.parametrize("path", LEDGERS, ids=lambda path: path.parent.name)
def test_a_return_is_stored_as_it_always_was(path, tmp_path):
    with Ledger(Path(shutil.copy(path, tmp_path))) as ledger:
        for entry in ledger.entries("return_filed"):
            assert json.dumps(Draft.of(entry.event).data) == json.dumps(entry.data)
