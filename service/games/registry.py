"""How a game is found. A house game is a definition. Any other is a package with a `game.GAME`, and a name here."""

from functools import cache
from importlib import import_module

from service.games.game import AnyGame, Json
from service.games.house.game import house_game
from service.games.house.rules import stored_rules

PACKAGES = ("five_card_draw",)

__all__ = ["PACKAGES", "game_in_package", "game_of", "house_game", "is_banked", "is_same_game"]

# A package's game is loaded only when it is played, but its events may be read at any time.
for _package in PACKAGES:
    import_module(f"service.games.{_package}.events")


@cache
def game_in_package(name: str) -> AnyGame:
    game: AnyGame = import_module(f"service.games.{name}.game").GAME
    return game


def game_of(name: str, rules: Json) -> AnyGame:
    """Gives a stored round's game, from what that round keeps of it. Nothing here may depend on today's settings."""
    if name in PACKAGES:
        return game_in_package(name)
    game = house_game(stored_rules(rules).file)
    if game.name != name:
        raise ValueError(f"the rules are not those of {name!r}")
    return game


def is_banked(name: str) -> bool:
    """Whether the game of this name is played against the house, as every game in a file is."""
    return name not in PACKAGES or game_in_package(name).banked


def is_same_game(terms: Json, other: Json) -> bool:
    """Whether two rounds' terms have one game. A file that was edited is another game, though it keeps its name."""
    return (terms["game"], terms["rules"].get("definition")) == (other["game"], other["rules"].get("definition"))
