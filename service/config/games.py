"""Finds the game that a table names: one that ships, or the path of a game file."""

from pathlib import Path

from service.basics.errors import BadInput
from service.config.game_file import SHIPPED, load_game
from service.games.game import AnyGame
from service.games.registry import PACKAGES, game_in_package, house_game

GAMES = (*SHIPPED, *PACKAGES)


def names_a_file(game: object) -> bool:
    return isinstance(game, str) and game not in GAMES and ("." in game or "/" in game)


def game_named(name: str, folder: Path = Path()) -> AnyGame:
    """Gives the game with this name or path, or raises BadInput. A relative path starts from `folder`."""
    if name in PACKAGES:
        return game_in_package(name)
    if name not in SHIPPED and not names_a_file(name):
        raise BadInput(f"{name!r} is not a game: choose from {', '.join(GAMES)}, or give a game file's path")
    definition = load_game(name, folder)
    if definition.name in PACKAGES:
        raise BadInput(f"{name} calls its game {definition.name}, as another game is called: choose another `name`")
    return house_game(definition)
