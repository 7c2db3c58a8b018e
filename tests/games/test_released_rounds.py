"""Rounds of random play as the first stored format wrote them, chosen to have many types of event between them."""

import json
from pathlib import Path

import pytest

from service.games.observations import Sources
from service.games.registry import game_of
from service.ledger.older_shapes import StoredEvent, with_upgraded_rules
from service.ledger.stored_events import from_stored

ROUNDS = [json.loads(line) for line in Path(__file__).with_name("released_rounds.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("stored", ROUNDS, ids=lambda stored: stored["game"])
def test_a_released_round_replays_to_the_same_record_and_leaves_the_same_to_the_next(stored):
    stored = with_upgraded_rules(stored)
    game = game_of(stored["game"], stored["rules"])
    state = game.begin(game.rules.model_validate(stored["rules"]), Sources(*stored["sources"]), stored["carried"], 1)
    for event in (from_stored(StoredEvent(*each)) for each in stored["events"]):
        assert game.narrate(event)
        state = game.apply(state, event)
    assert (game.record(state), game.carry(state)) == (stored["record"], stored["carry"])
