"""How a bundle proves an event that holds several tables' rules, and shows only its own tables'. A stored format.

Each table's part is taken out of the event, and stands there as a salted digest. The manifest then discloses the parts
for the tables that the bundle speaks for, and a reader puts them back.
"""

from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

import orjson
from msgspec.structs import replace

from service.games.game import Json
from service.ledger.entry import VENUE, Entry
from service.ledger.events.rules import RuleChangeProposed, RulesConfigured, RulesLostInRestore

_DIGESTS = "table_parts"

# The field that goes by table. It is a mapping from tables, or a list in which each item names its table.
_FIELDS = {RulesConfigured.type: "tables", RuleChangeProposed.type: "was", RulesLostInRestore.type: "spells"}


def take_apart(entry: Entry, salt_for: Callable[[bytes], str]) -> tuple[Entry, dict[str, str]]:
    """Gives an entry as a bundle has it, and the text of each table's part. An entry about one table stays whole."""
    parts = _parts_of(entry)
    if len(parts) < 2:
        return entry, {}
    texts = {
        table: orjson.dumps([salt_for(entry.body + table.encode()), part]).decode() for table, part in parts.items()
    }
    data = _without_parts(entry) | {_DIGESTS: [digest_of_part(text) for text in texts.values()]}
    return _with_data(entry, data), texts


def digest_of_part(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def put_together(entry: Entry, disclosed: Mapping[str, str]) -> Entry:
    """Gives a bundle's entry with those of its parts that are `disclosed`, which are keyed by their digests."""
    if not _has_parts(entry) or _DIGESTS not in entry.data:
        return entry
    data = entry.data
    field = _FIELDS[entry.type]
    for digest in data.pop(_DIGESTS):
        if digest in disclosed:
            _salt, part = orjson.loads(disclosed[digest])
            if isinstance(part, dict):
                data[field] = data[field] | part
            else:
                data[field] = data[field] + part
    return _with_data(entry, data)


def agree(one: Entry, other: Entry) -> bool:
    """Whether two copies of an entry say the same, apart from the parts that only one of them shows."""
    ours = _parts_of(one)
    theirs = _parts_of(other)
    if not (ours and theirs):
        return one.body == other.body
    if any(ours[table] != theirs[table] for table in ours.keys() & theirs.keys()):
        return False
    return _with_data(one, _without_parts(one)).body == _with_data(other, _without_parts(other)).body


def _has_parts(entry: Entry) -> bool:
    return entry.chain == VENUE and entry.type in _FIELDS


def _parts_of(entry: Entry) -> dict[str, Any]:
    """Gives, by table, what the entry's field would hold if it were about that table alone."""
    if not _has_parts(entry):
        return {}
    try:
        whole = entry.data[_FIELDS[entry.type]]
        if isinstance(whole, dict):
            return {table: {table: value} for table, value in whole.items()}
        return {item["table"]: [each for each in whole if each["table"] == item["table"]] for item in whole}
    except (ValueError, TypeError, LookupError):  # a forged entry, which is then compared whole
        return {}


def _without_parts(entry: Entry) -> Json:
    data = entry.data
    data[_FIELDS[entry.type]].clear()
    return data


def _with_data(entry: Entry, data: Json) -> Entry:
    return replace(entry, data_json=orjson.dumps(data).decode())
