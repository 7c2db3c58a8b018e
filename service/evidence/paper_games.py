"""Reading each round of a sheet as the game, with the pays, that its table had at its time.

A round's time comes out only once it has been read as some game. So the sheet is read as each game in turn, until every
round has come out under its own. For most sheets that is once.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from service.evidence.played import PlayedRound
from service.evidence.sheets.cells import Conventions, Findings, SheetOptions
from service.evidence.sheets.problems import Place, Remarks
from service.evidence.sheets.reader import Sheet, SheetRound, open_sheet
from service.games.game import Refusal
from service.games.house.definition import Definition

_RowKey = tuple[str, int]
_Problem = tuple[Place, str, str]


class Dated(NamedTuple):
    read: SheetRound
    game: Definition | Refusal | None  # of its time, or why it has none
    conventions: Conventions


class _Kept(Remarks):
    """Problems that are told only if this turns out to be their rows' game."""

    def __init__(self) -> None:
        super().__init__("")
        self.all: list[_Problem] = []

    def add(self, place: Place, column: str, message: str) -> None:
        self.count += 1
        self.all.append((place, column, message))


def read_as_played(
    path: Path,
    options: SheetOptions,
    games: list[Definition],
    game_at: Callable[[PlayedRound], Definition | Refusal | None],
) -> tuple[Sheet, list[Dated]]:
    """`games` are those to try, the likeliest first. What is wrong with the other rows is in the sheet's `problems`."""
    untried, problems = list(games), dict[Definition, list[_Problem]]()
    taken: dict[_RowKey, Dated] = {}
    due: dict[_RowKey, Definition] = {}
    while untried:
        game, kept = untried[0], _Kept()
        with open_sheet(path, options._replace(game=game)) as sheet:
            for each in sheet.reading.rounds(sheet.parts(), Findings.about("")._replace(problems=kept)):
                rows, its_game = [row.place[:2] for row in each.rows], game_at(each.played)
                if isinstance(its_game, Definition):
                    due |= dict.fromkeys(rows, its_game)
                if its_game == game or not isinstance(its_game, Definition):
                    taken |= dict.fromkeys(rows, Dated(each, its_game, sheet.reading.conventions))
        problems[game] = kept.all
        if due.keys() | {place[:2] for place, *_ in kept.all} <= taken.keys():
            break
        untried = [each for each in dict.fromkeys([*due.values(), *games]) if each not in problems]
    else:
        left = {game: [each for each in found if each[0][:2] not in taken] for game, found in problems.items()}
        for game, (place, column, message) in _worth_telling(left, due):
            several = len({each.title for each in games}) > 1
            sheet.problems.add(place, column, message + f" (read as {game.title})" * several)
    firsts = {each.read.ordinals[0]: each for each in taken.values()}
    return sheet, [firsts[ordinal] for ordinal in sorted(firsts)]


def _worth_telling(
    problems: dict[Definition, list[_Problem]], due: dict[_RowKey, Definition]
) -> Iterator[tuple[Definition, _Problem]]:
    """A round that no game can read is taken to be of the same game as the round above it."""
    rows = sorted(due)
    told = [
        (game, problem)
        for game, found in problems.items()
        for problem in found
        if rows and due[rows[max(0, bisect_right(rows, problem[0][:2]) - 1)]] == game
    ]
    nearest = min(problems, key=lambda game: len(problems[game]))
    yield from told or ((nearest, problem) for problem in problems[nearest])
