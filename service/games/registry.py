"""The games on offer. A new game is a package with a `game.GAME`, a name here, and a dealer's page."""

from functools import cache
from importlib import import_module

from service.games.game import AnyGame, Json

GAMES = ("three_card_draw", "five_card_draw")


@cache
def game_named(name: str) -> AnyGame:
    if name not in GAMES:
        raise ValueError(f"{name!r} is not a game: choose from {', '.join(GAMES)}")
    game: AnyGame = import_module(f"service.games.{name}.game").GAME
    return game


def game_of(name: str, rules: Json) -> AnyGame:
    """The game of a stored round, from what that round keeps of it. Nothing here may depend on today's settings."""
    return game_named(name)
