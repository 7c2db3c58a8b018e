"""Which game a sheet's round was played under, and how a sheet names it.

A sheet with no `game` column is of the game that the user gives, or else of the one that ships whose columns it has.
An export names each game's version, and carries its definition once, in the first row played under it.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import orjson

from service.evidence.csv_text import read_text
from service.evidence.sheets.columns import headings_of, pay_columns, plain_word
from service.games.game import Json
from service.games.house.definition import Definition, definition_from
from service.games.house.paytables import paytables_of
from service.games.house.released import IMPLIED


class Naming(NamedTuple):
    """A row's cells that say what game it is."""

    game: str = ""
    game_version: str = ""
    definition: str = ""


def naming_of(rules: Json) -> Naming:
    """Of a stored round. The game that rounds mean by keeping no definition needs no version either."""
    if "definition" not in rules:
        return Naming(IMPLIED.name)
    file = definition_from(rules["definition"])
    return Naming(file.name, _version(file), orjson.dumps(rules["definition"]).decode())


def _version(game: Definition) -> str:
    return f"v{game.fingerprint[:10]}"  # with a letter, or a spreadsheet might take it for a number


@lru_cache(maxsize=64)
def pay_cells(game: Definition) -> dict[str, str]:
    settings = paytables_of(game)
    values = ((column, settings[name]) for column, name in pay_columns(game).items())
    return {column: _pays_text(value) if isinstance(value, list) else value for column, value in values}


def _pays_text(pays: list[object]) -> str:
    return ("/" if len(pays) > 3 else "|").join(map(str, pays))  # a spreadsheet would take 1/4/5 for a date


class SheetGames:
    def __init__(self, given: Definition | None, namings: Iterable[Naming], headings: Sequence[str]) -> None:
        """`headings` are those that not every game has."""
        self._given = given
        self._written: dict[str, Definition] = {}  # by version
        for text in {naming.definition for naming in namings} - {""}:
            with suppress(ValueError, TypeError):  # then its version is missed, in the rows that need it
                game = definition_from(orjson.loads(read_text(text)))
                self._written[_version(game)] = game
        self._usual = self._given or _with_columns({plain_word(heading) for heading in headings})
        self.all: list[Definition] = []
        for naming in namings or [Naming()]:
            with suppress(ValueError):
                self.all.append(self.named(naming.game, naming.game_version))
        self.all = list(dict.fromkeys(self.all))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SheetGames) and vars(self) == vars(other)

    def named(self, name: str, version: str) -> Definition:
        """Raises ValueError."""
        if not name:
            return self._usual
        if self._given and _is_called(self._given, name):
            return self._given
        if version in self._written:
            return self._written[version]
        for game in _ours():
            if _is_called(game, name) and version in ("", _version(game)):
                return game
        raise ValueError(f"no row has the definition of {name!r}: give its game file as --game")


def _ours() -> Iterable[Definition]:
    yield IMPLIED
    from service.config.game_file import SHIPPED, shipped_game  # slow to load, and most sheets need none

    yield from map(shipped_game, SHIPPED)


def _is_called(game: Definition, name: str) -> bool:
    return plain_word(name) in (plain_word(game.name), plain_word(game.title))


def _with_columns(words: set[str]) -> Definition:
    if words <= headings_of(IMPLIED).keys():
        return IMPLIED
    return max(_ours(), key=lambda game: len(words & headings_of(game).keys()))


def settings_for(game: Definition, given: Mapping[str, object]) -> dict[str, object]:
    """Those of the user's pays that this game has, by column."""
    return {column: given[name] for column, name in pay_columns(game).items() if name in given}
