"""The house games that tests play: the two that ship, and two that no code knows."""

from pathlib import Path

from service.config.game_file import SHIPPED, load_game

FILES = SHIPPED | {path.stem: path for path in sorted((Path(__file__).parents[1] / "games" / "house").glob("*.yaml"))}
GAMES = {name: load_game(path) for name, path in FILES.items()}
DRAW, POKER, GAME_A, GAME_B = (GAMES[name] for name in ("three_card_draw", "three_card_poker", "game_a", "game_b"))


def edited(folder, name, *changes):
    """The path of a copy of a game's file, with each (old, new) replaced once."""
    text = FILES[name].read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    path = folder / "game.yaml"
    path.write_text(text)
    return path
