"""How a game is found. A house game is a definition. Any other is a package with a `game.GAME`, and a name here."""

from collections.abc import Hashable
from functools import cache, lru_cache
from importlib import import_module
from typing import cast

import orjson

from service.games.game import AnyGame, Json, Model
from service.games.house.game import house_game
from service.games.house.rules import stored_rules

PACKAGES = ("five_card_draw",)

__all__ = ["PACKAGES", "game_in_package", "game_of", "house_game", "is_same_game", "rules_of"]


@cache
def game_in_package(name: str) -> AnyGame:
    game: AnyGame = import_module(f"service.games.{name}.game").GAME
    return game


def game_of(name: str, rules: Json) -> AnyGame:
    """The game of a stored round, from what that round keeps of it. Nothing here may depend on today's settings."""
    if name in PACKAGES:
        return game_in_package(name)
    if (game := house_game(stored_rules(rules).file)).name != name:
        raise ValueError(f"the rules are not those of {name!r}")
    return game


def rules_of(game: AnyGame, rules: Json) -> Model:
    """A stored round's rules. Most rounds have the same as the one before, so they are read once."""
    return _rules(cast(Hashable, game.rules), orjson.dumps(rules))


@lru_cache(maxsize=256)
def _rules(model: type[Model], stored: bytes) -> Model:
    return model.model_validate(orjson.loads(stored))


def is_same_game(terms: Json, other: Json) -> bool:
    """A file that was edited is another game, though it keeps its name."""
    return (terms["game"], terms["rules"].get("definition")) == (other["game"], other["rules"].get("definition"))
