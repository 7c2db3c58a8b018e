"""Turns the shapes that earlier releases stored into today's, so that no other code meets them.

This happens as an event is read, after its hash has been checked. What is stored never changes. Types and fields are
spelled out here as they were stored, so that nothing follows a later renaming.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from service.games.game import Json


class StoredEvent(NamedTuple):
    """An event in the plain form that the ledger keeps."""

    type: str
    data: Json
    sealed: Json | None = None


def _with_fields(event: StoredEvent, **fields: object) -> StoredEvent:
    return event._replace(data=event.data | fields)


# Rules

_FIRST3 = {"pair": 1, "flush": 3, "straight": 6, "three_of_a_kind": 30, "straight_flush": 60, "mini_royal": 100}
_BONUS = {"straight": 1, "three_of_a_kind": 5, "straight_flush": 10, "mini_royal": 20}

_THREE_CARD_DRAW: Json = {
    "name": "three_card_draw",
    "title": "Three Card Draw Poker",
    "dealer": {"cards": 4},
    "wagers": [
        {"name": "ante", "title": "Ante", "placed": "required", "pays": 1},
        {"name": "play", "title": "In To Win/Draw", "placed": "by_decision", "pays": 1},
        {
            "name": "first3",
            "title": "First 3 Bonus",
            "label": "First 3",
            "paytable": _FIRST3,
            "judged_on": "first_three",
            "placed": "optional",
        },
    ],
    "bonuses": [{"name": "bonus", "title": "In To Win/Draw bonus", "paytable": _BONUS, "on": "play"}],
    "decisions": [
        {"name": "stand", "title": "Stand", "bet": 1},
        {"name": "draw", "title": "Draw", "bet": 1, "swap": True},
    ],
}
"""The game that a house game's rules meant by having no definition. It stays so, even if the shipped file changes."""


def upgraded_rules(rules: Json) -> Json:
    """Gives stored rules in today's shape, in which every house game has its definition."""
    is_house_game = "paytables" in rules
    if is_house_game and "definition" not in rules:
        return rules | {"definition": _THREE_CARD_DRAW}
    return rules


def with_upgraded_rules(holder: Json) -> Json:
    """Upgrades anything that keeps rules under the key `rules`, such as a line of a bundle's rules.json."""
    return holder | {"rules": upgraded_rules(holder["rules"])}


def _game_and_rules(stored: list[Any]) -> list[Any]:
    game, rules = stored
    return [game, upgraded_rules(rules)]


def _rules_configured(event: StoredEvent) -> StoredEvent:
    return _with_fields(event, tables={table: _game_and_rules(each) for table, each in event.data["tables"].items()})


def _rule_change_proposed(event: StoredEvent) -> StoredEvent:
    was = {table: _game_and_rules(each) for table, each in event.data["was"].items()}
    return _with_fields(event, offer=_game_and_rules(event.data["offer"]), was=was)


def _rules_lost_in_restore(event: StoredEvent) -> StoredEvent:
    return _with_fields(event, spells=[with_upgraded_rules(each) for each in event.data["spells"]])


def _trial_declared(event: StoredEvent) -> StoredEvent:
    return _with_fields(event, rules={table: upgraded_rules(each) for table, each in event.data["rules"].items()})


def _round_opened(event: StoredEvent) -> StoredEvent:
    """Upgrades an opening, which in version 1 also named no version of its game's rules."""
    if "version" in event.data:
        return event
    terms = with_upgraded_rules(event.data["terms"])
    return _with_fields(event, terms=terms, rules_version=event.data.get("rules_version", 1))


def _round_closed(event: StoredEvent) -> StoredEvent:
    if "version" in event.data:
        return event
    return event._replace(data=with_upgraded_rules(event.data))


def _shift_handed_over(event: StoredEvent) -> StoredEvent:
    """Upgrades a handover from before there were cases."""
    return _with_fields(event, outstanding={"cases": []} | event.data["outstanding"])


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

GAME_WITH_OLDER_NAMES = "five_card_draw"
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


def _order_dropped(event: StoredEvent) -> StoredEvent:
    return _with_fields(_renamed(event), code="")


def _card_burned(event: StoredEvent) -> StoredEvent:
    return _with_fields(_renamed(event), kind="burned")


def _reading_struck(event: StoredEvent) -> StoredEvent:
    return _with_fields(_renamed(event), kind="read_twice", renumbers=True)


def _held(event: StoredEvent) -> StoredEvent:
    needs_supervisor = event.data["code"] not in _DEALERS_HOLDS
    return _with_fields(_renamed(event), needs_supervisor=needs_supervisor, keeps_readings=True)


def _resumed(event: StoredEvent) -> StoredEvent:
    """Upgrades a resumption, which always said whether it was by hand, though today's need not."""
    return _with_fields(_renamed(event), by_hand=event.data["by_hand"])


def _stub_counted(event: StoredEvent) -> StoredEvent:
    """Upgrades a five-card count from format 1, which took every count as complete. A house game's always said."""
    is_five_card = "at_ms" in event.data
    if is_five_card and "complete" not in event.data:
        return _with_fields(event, complete=True)
    return event


UPGRADES: dict[str, Callable[[StoredEvent], StoredEvent]] = {
    "rules_configured": _rules_configured,
    "rule_change_proposed": _rule_change_proposed,
    "rules_lost_in_restore": _rules_lost_in_restore,
    "trial_declared": _trial_declared,
    "round_opened": _round_opened,
    "round_closed": _round_closed,
    "shift_handed_over": _shift_handed_over,
    "wager_set": _wager_set_or_changed,
    "wager_changed": _wager_set_or_changed,
    "step_undone": _step_undone,
    "face_out_of_turn": _renamed,
    "order_dropped": _order_dropped,
    "card_burned": _card_burned,
    "reading_struck": _reading_struck,
    "readings_set_aside": _renamed,
    "held": _held,
    "resumed": _resumed,
    "stub_counted": _stub_counted,
}
"""The upgrades, by the type as stored. Each takes any version of that event, and gives today's."""
