"""Turns the shapes that earlier releases stored into today's, so that no other code meets them.

This happens as an event is read, after its hash has been checked. What is stored never changes. Types and fields are
spelled out here as they were stored, so that nothing follows a later renaming.
"""

from collections.abc import Callable
from typing import NamedTuple

from service.games.game import Json


class StoredEvent(NamedTuple):
    """An event in the plain form that the ledger keeps."""

    type: str
    data: Json
    sealed: Json | None = None


def _with_fields(event: StoredEvent, **fields: object) -> StoredEvent:
    return event._replace(data=event.data | fields)


def _round_opened(event: StoredEvent) -> StoredEvent:
    """Upgrades an opening from before rounds named the version of their game's rules."""
    return _with_fields(event, rules_version=event.data.get("rules_version", 1))


# House games


def _wagers_in_one_field(data: Json) -> Json:
    """Gathers the amounts, which version 1 stored under a key for each wager.

    It goes by the shape, since a game file may have named a wager `version` or `stakes`.
    """
    if isinstance(data.get("stakes"), dict):
        return data
    others = {name: data[name] for name in ("seat", "reason") if name in data}
    return others | {"stakes": {name: amount for name, amount in data.items() if name not in others}}


def _wager_set_or_changed(event: StoredEvent) -> StoredEvent:
    return event._replace(data=_wagers_in_one_field(event.data))


def _step_undone(event: StoredEvent) -> StoredEvent:
    if event.data["type"] != "wager_set":
        return event
    return _with_fields(event, data=_wagers_in_one_field(event.data["data"]))


# Five-card draw, which had events of its own for the deck in format 1

_OLDER_NAMES = {
    "face_out_of_turn": "sealed_face_read",
    "order_dropped": "order_doubted",
    "card_burned": "reading_repaired",
    "reading_struck": "reading_repaired",
    "readings_set_aside": "went_by_hand",
    "held": "table_held",
    "resumed": "play_resumed",
}
_DEALERS_HOLDS = ("link_lost", "restart", "write_failed", "device_restarted", "sequence_gap", "draw_count")


def with_older_names(event_type: str) -> tuple[str, ...]:
    """Gives every name under which a ledger may hold this type of event."""
    return event_type, *(old for old, today in _OLDER_NAMES.items() if today == event_type)


def _renamed(event: StoredEvent) -> StoredEvent:
    return event._replace(type=_OLDER_NAMES[event.type])


def _card_burned(event: StoredEvent) -> StoredEvent:
    return _with_fields(_renamed(event), kind="burned")


def _reading_struck(event: StoredEvent) -> StoredEvent:
    return _with_fields(_renamed(event), kind="read_twice", renumbers=True)


def _held(event: StoredEvent) -> StoredEvent:
    needs_supervisor = event.data["code"] not in _DEALERS_HOLDS
    return _with_fields(_renamed(event), needs_supervisor=needs_supervisor, keeps_readings=True)


def _stub_counted(event: StoredEvent) -> StoredEvent:
    """Upgrades a count from format 1, which took every count as complete."""
    return _with_fields(event, complete=event.data.get("complete", True))


UPGRADES: dict[str, Callable[[StoredEvent], StoredEvent]] = {
    "round_opened": _round_opened,
    "wager_set": _wager_set_or_changed,
    "wager_changed": _wager_set_or_changed,
    "step_undone": _step_undone,
    "face_out_of_turn": _renamed,
    "order_dropped": _renamed,
    "card_burned": _card_burned,
    "reading_struck": _reading_struck,
    "readings_set_aside": _renamed,
    "held": _held,
    "resumed": _renamed,
    "stub_counted": _stub_counted,
}
"""The upgrades, by the type as stored. Each takes any version of that event, and gives today's."""
