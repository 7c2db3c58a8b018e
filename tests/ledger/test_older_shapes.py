"""Older shapes are read as today's. tests/formats and tests/games/released_rounds.jsonl hold whole histories."""

import subprocess
import sys

import pytest

from service.evidence.sheets.games import GameCells, game_cells, main_game
from service.games.house.events import StepUndone, WagerChanged, WagerSet
from service.ledger.older_shapes import StoredEvent, upgraded_rules, with_older_names
from service.ledger.stored_events import from_stored, to_stored


@pytest.mark.parametrize("wager", ["first3", "version", "stakes"])
def test_wagers_that_had_a_key_each_are_gathered_whatever_their_names(wager):
    old = {"seat": 3, "ante": 1000, wager: 2}
    today = WagerSet(3, {"ante": 1000, wager: 2})
    assert from_stored(StoredEvent("wager_set", old)) == today == from_stored(to_stored(today))
    assert from_stored(StoredEvent("wager_changed", old | {"reason": "Late"})) == WagerChanged(3, today.stakes, "Late")
    assert from_stored(StoredEvent("step_undone", {"type": "wager_set", "data": old})) == StepUndone.of(today)
    assert from_stored(to_stored(StepUndone.of(today))).step == today


def test_the_shipped_main_game_is_the_frozen_one():
    """An exported sheet with no `game` column is read by the shipped file. To change that game, ship a new one."""
    rules = upgraded_rules({"paytables": {}})
    assert main_game().to_json() == rules["definition"]
    assert game_cells(rules) == GameCells("three_card_draw")


def test_a_search_for_a_type_gets_its_older_names():
    assert with_older_names("table_held") == ("table_held", "held")


def test_whoever_can_read_an_entry_has_every_class_of_event():
    script = """
import importlib, pkgutil, service.ledger.entry
from service.games.game import EVENT_CLASSES
known = set(EVENT_CLASSES)
for module in pkgutil.walk_packages(service.__path__, "service."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
assert set(EVENT_CLASSES) == known, set(EVENT_CLASSES) - known
"""
    subprocess.run([sys.executable, "-c", script], check=True)
