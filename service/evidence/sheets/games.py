"""Which game a sheet's round was played under, and how a sheet names it.

A sheet with no `game` column is of the game that the user gives, or else of the one that ships whose columns it has.
An export names each game's version, and carries its definition once, in the first row played under it.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import orjson

from service.basics.errors import BadInput
from service.config.game_file import SHIPPED, shipped_game
from service.evidence.csv_text import read_text
from service.evidence.sheets.columns import headings_of, pay_columns
from service.evidence.sheets.headers import plain_word
from service.games import DEFAULT_GAME
from service.games.game import Json
from service.games.house.definition import Definition, definition_from
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.rules import stored_rules
from service.games.house.terms import Mistake


class GameCells(NamedTuple):
    """The cells of a row that say what game it is."""

    game: str = ""
    game_version: str = ""
    definition: str = ""


def main_game() -> Definition:
    """Gives the game that a sheet means if it names none."""
    return shipped_game(DEFAULT_GAME)


def game_cells(rules: Json) -> GameCells:
    """Gives the cells for a stored round's rules. The main game needs no version and no definition."""
    game = stored_rules(rules).file
    if game == main_game():
        return GameCells(game.name)
    return GameCells(game.name, _version(game), orjson.dumps(rules["definition"]).decode())


def _version(game: Definition) -> str:
    return f"v{game.fingerprint[:10]}"  # with a letter, or a spreadsheet might take it for a number


class SheetGames:
    """The games of one sheet, from the user's choice, its rows' cells, and the headings that not every game has."""

    def __init__(self, given: Definition | None, cells: Collection[GameCells], headings: Iterable[str]) -> None:
        self._given = given
        self._unnamed = given or _game_with_headings(headings)
        self._by_version: dict[str, Definition] = {}
        for text in {each.definition for each in cells if each.definition}:
            with suppress(ValueError, TypeError):  # then its version is missed, in the rows that need it
                game = definition_from(orjson.loads(read_text(text)))
                self._by_version[_version(game)] = game
        found = []
        for each in cells or [GameCells()]:
            with suppress(ValueError):
                found.append(self.named(each.game, each.game_version))
        self.all = list(dict.fromkeys(found))

    def named(self, name: str, version: str) -> Definition:
        """Gives the game that a row's cells mean, or raises ValueError."""
        if not name:
            return self._unnamed
        if self._given and _is_called(self._given, name):
            return self._given
        if version in self._by_version:
            return self._by_version[version]
        for game in _shipped_games():
            if _is_called(game, name) and version in ("", _version(game)):
                return game
        raise ValueError(f"no row has the definition of {name!r}: give its game file as --game")

    def check_paytables(self, given: Mapping[str, object]) -> None:
        """Refuses pays of the user's that no game has, or that do not suit every game that has them."""
        for name, value in given.items():
            games = [game for game in self.all if name in paytables_of(game)]
            try:
                for game in games or self.all:
                    with_paytables(game, {name: value})
            except Mistake as mistake:
                each = "each " if len(mistake.location) > 1 else ""
                raise BadInput(f"The pays given for {name}: {each}{mistake}.") from None


def _shipped_games() -> list[Definition]:
    return [main_game(), *map(shipped_game, SHIPPED)]


def _is_called(game: Definition, name: str) -> bool:
    return plain_word(name) in (plain_word(game.name), plain_word(game.title))


def _game_with_headings(headings: Iterable[str]) -> Definition:
    """Gives the shipped game that has most of these columns. The main game wins a tie."""
    words = {plain_word(heading) for heading in headings}
    return max(_shipped_games(), key=lambda game: len(words & headings_of(game).keys()))


def given_pays(game: Definition, given: Mapping[str, object]) -> dict[str, object]:
    """Gives those of the user's pays that this game has, by column."""
    return {column: given[name] for column, name in pay_columns(game).items() if name in given}
