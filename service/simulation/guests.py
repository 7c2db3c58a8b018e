"""Simulated players: who sits down, what they stake, and how they play."""

from random import Random
from typing import NamedTuple

from service.games.house.definition import Stakes
from service.games.house.rules import HouseRules
from service.games.house.wagers import ANTE, Wager
from service.games.money import Money
from service.simulation.players import Player, casual, expert

_ANTES = {1: 40, 2: 30, 3: 8, 5: 14, 10: 6, 20: 2}  # how often each multiple of the minimum is staked
_SIDE_WAGERS = {0: 40, 1: 15, 2: 15, 5: 25, 10: 5}
_CASUAL_SHARE = 0.3


class Guest(NamedTuple):
    name: str
    stakes: Stakes
    player: Player


def _stake(rng: Random, wager: Wager, rules: HouseRules) -> Money:
    multiples = _ANTES if wager.name == ANTE else _SIDE_WAGERS
    least, most = rules.limits.of(wager.name)
    [multiple] = rng.choices(list(multiples), list(multiples.values()))
    return min(max(multiple, wager.placed == "required") * (least or 100), most)


def new_stakes(rng: Random, rules: HouseRules) -> Stakes:
    return rules.game.stakes({wager.name: _stake(rng, wager, rules) for wager in rules.game.placed if wager.chosen})


def new_guest(rng: Random, name: str, rules: HouseRules, best_play: bool) -> Guest:
    return Guest(name, new_stakes(rng, rules), casual if rng.random() < _CASUAL_SHARE and not best_play else expert)
