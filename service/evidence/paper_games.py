"""Reads each round of a paper sheet as the game, with the pays, that its table had at its time.

A round's time comes out only once it has been read as some game. So the sheet is read as each game in turn, until every
round has come out under its own. For most sheets that is once.
"""

from bisect import bisect_right
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from service.evidence.played import PlayedRound
from service.evidence.sheets.cells import SheetConventions, SheetOptions
from service.evidence.sheets.problems import Remarks, RowAddress, SheetRemarks
from service.evidence.sheets.reader import Sheet, SheetRound, open_sheet
from service.games.game import Refusal
from service.games.house.definition import Definition

_RowKey = tuple[str, int]  # the tab and the row's number


class DatedRound(NamedTuple):
    """A round of the sheet, with the game that its table had at its time."""

    read: SheetRound
    game: Definition | Refusal | None  # or why it had none; None if the round has no time, or is another table's
    conventions: SheetConventions


class _HeldProblem(NamedTuple):
    game: Definition  # that the row was read as
    address: RowAddress
    column: str
    message: str


class _HeldProblems(Remarks):
    """The problems of reading a sheet as one game. Each is told only if that turns out to be its row's game."""

    def __init__(self, game: Definition) -> None:
        super().__init__("")
        self._game = game
        self.held: list[_HeldProblem] = []

    def add(self, address: RowAddress, column: str, message: str) -> None:
        self.count += 1
        self.held.append(_HeldProblem(self._game, address, column, message))


def read_as_played(
    path: Path,
    options: SheetOptions,
    games: list[Definition],
    game_at: Callable[[PlayedRound], Definition | Refusal | None],
) -> tuple[Sheet, list[DatedRound]]:
    """Tries `games`, the likeliest first. What is wrong with the rows that are not given is in the sheet's problems."""
    untried = list(games)
    problems: dict[Definition, list[_HeldProblem]] = {}
    accepted: dict[_RowKey, DatedRound] = {}
    games_due: dict[_RowKey, Definition] = {}
    while untried:
        game = untried[0]
        held_problems = _HeldProblems(game)
        remarks = SheetRemarks(str(path))
        remarks.problems = held_problems
        with open_sheet(path, options._replace(game=game)) as sheet:
            for read in sheet.sound_rounds(remarks):
                keys = [_key(row.address) for row in read.rows]
                its_game = game_at(read.played)
                if isinstance(its_game, Definition):
                    games_due |= dict.fromkeys(keys, its_game)
                if its_game == game or not isinstance(its_game, Definition):
                    accepted |= dict.fromkeys(keys, DatedRound(read, its_game, sheet.conventions))
        problems[game] = held_problems.held
        rows_met = games_due.keys() | {_key(problem.address) for problem in held_problems.held}
        if rows_met <= accepted.keys():
            break
        untried = [each for each in dict.fromkeys([*games_due.values(), *games]) if each not in problems]
    else:
        has_several_games = len({each.title for each in games}) > 1
        for problem in _worth_telling(problems, accepted, games_due):
            read_as = f" (read as {problem.game.title})" if has_several_games else ""
            sheet.remarks.problems.add(problem.address, problem.column, problem.message + read_as)
    by_first_row = {dated.read.places[0]: dated for dated in accepted.values()}
    return sheet, [by_first_row[place] for place in sorted(by_first_row)]


def _key(address: RowAddress) -> _RowKey:
    return address.tab, address.row


def _worth_telling(
    problems: dict[Definition, list[_HeldProblem]],
    accepted: dict[_RowKey, DatedRound],
    games_due: dict[_RowKey, Definition],
) -> list[_HeldProblem]:
    """Gives the problems of the rounds that no game can read, taking each to be of the same game as the round above.

    Failing that, it gives those of the game that had fewest.
    """
    dated_rows = sorted(games_due)

    def game_above(problem: _HeldProblem) -> Definition | None:
        if not dated_rows:
            return None
        place = bisect_right(dated_rows, _key(problem.address)) - 1
        return games_due[dated_rows[max(place, 0)]]

    unsolved_by_game = []
    likely = []
    for found in problems.values():
        unsolved = [problem for problem in found if _key(problem.address) not in accepted]
        unsolved_by_game.append(unsolved)
        likely += [problem for problem in unsolved if problem.game == game_above(problem)]
    return likely or min(unsolved_by_game, key=len)
