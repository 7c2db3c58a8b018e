"""A hand sheet as settled rounds, in two passes over its rows.

The first pass (`survey`) learns the sheet's games, how it writes amounts and dates, and where each round ends. The
second gathers each round's rows and settles them. Problems are raised together at the end, so nothing should be printed
until the last round has been taken.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from service.evidence.played import PlayedRound
from service.evidence.sheets.cells import CellReader, SheetOptions, conventions_from
from service.evidence.sheets.columns import amount_columns, column_words, columns_of
from service.evidence.sheets.games import SheetGames
from service.evidence.sheets.grid import Grid, open_grid
from service.evidence.sheets.headers import RowsUnderHeaders, SheetHeader, SheetRow, plain_word
from service.evidence.sheets.layout import RoundKey, hand_rows
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.results import check_results_can_be_read, compare_results
from service.evidence.sheets.rounds import RoundReader
from service.evidence.sheets.survey import SheetSurvey

_FEW_ROUNDS = 100


class SheetRound(NamedTuple):
    played: PlayedRound
    rows: list[SheetRow]  # one for each hand
    places: list[int]  # of those rows among the sheet's hands, from 0


class Sheet:
    """A hand sheet whose first pass has been made. Its remarks are complete after the second, `rounds`."""

    def __init__(self, name: str, grid: Grid, options: SheetOptions, *, times_matter: bool) -> None:
        self.name = name
        self.options = options
        self._grid = grid
        self._times_matter = times_matter
        self._clear_remarks()

        survey = SheetSurvey(name, grid)
        self.currencies = survey.currencies
        self.modes = survey.modes
        self.as_of = survey.as_of
        self._last_hands = survey.last_hands

        other_headings = [heading for header in survey.headers for heading in header.own]
        self.games = SheetGames(options.game, survey.game_cells, other_headings)
        self.games.check_paytables(options.paytables)
        self._words = column_words(self.games.all)
        self.headers = [SheetHeader(header.source, self._words, Remarks(name)) for header in survey.headers]

        amounts = amount_columns(self.games.all)
        decimal_marks: set[str] = set()
        for heading, marks in survey.decimal_marks.items():
            if self._words.columns.get(plain_word(heading)) in amounts:
                decimal_marks |= marks
        self.conventions = conventions_from(decimal_marks, survey.date_orders, options)

    def _clear_remarks(self) -> None:
        self.problems = Remarks(self.name)
        self.notes = Remarks(self.name)
        self.differences = Remarks(self.name)  # nets that are not what was due
        self.doubtful_times = Remarks(self.name)  # only where times do not matter

    def rounds(self) -> Iterator[SheetRound]:
        """Gives each round at its last row, and then raises BadInput if the sheet has problems."""
        yield from self.sound_rounds()
        self.problems.raise_any()

    def sound_rounds(self, round_problems: Remarks | None = None) -> Iterator[SheetRound]:
        """Gives the rounds that have no problem. The others' problems go to `round_problems`, if that is given."""
        self._clear_remarks()
        self._note_misspelt_headings()
        cells = CellReader(self.conventions, round_problems or self.problems)
        time_problems = cells.problems if self._times_matter else self.doubtful_times
        reader = RoundReader(cells, self.games, self.options.paytables, time_problems)
        for number, (rows, places) in enumerate(self._rows_by_round(), 1):
            problems_before = cells.problems.count
            played = reader.read(rows, number)
            if not played:
                check_results_can_be_read(self.games.all, rows, cells)
                continue
            compare_results(played, rows, cells, self.differences, self.notes)
            if cells.problems.count == problems_before:
                yield SheetRound(played, rows, places)

    def _rows_by_round(self) -> Iterator[tuple[list[SheetRow], list[int]]]:
        rows: dict[RoundKey, list[SheetRow]] = defaultdict(list)
        places: dict[RoundKey, list[int]] = defaultdict(list)
        under_headers = RowsUnderHeaders(self._grid, self._words, self.problems)
        for place, (round_key, row) in enumerate(hand_rows(under_headers, self.problems, self.notes)):
            if len(rows) > _FEW_ROUNDS:
                # In a sheet sorted by player, nearly every row waits. Sharing equal texts saves most of the memory.
                row.update({column: sys.intern(text) for column, text in row.items()})
            rows[round_key].append(row)
            places[round_key].append(place)
            if place == self._last_hands[round_key]:
                yield rows.pop(round_key), places.pop(round_key)

    def _note_misspelt_headings(self) -> None:
        columns = columns_of(self.games.all)
        for header in self.headers:
            missing = [name for name in columns if name not in header.positions]
            for heading in header.own:
                for name in get_close_matches(plain_word(heading), missing, 1, 0.8):
                    self.notes.add(header.address, heading, f"is not used: if it means {name}, rename it")


@contextmanager
def open_sheet(path: Path, options: SheetOptions, *, times_matter: bool = True) -> Iterator[Sheet]:
    """Opens a hand sheet. Unless `times_matter`, a time that cannot be read is no problem."""
    with open_grid(path, column_words().header_score) as grid:
        yield Sheet(str(path), grid, options, times_matter=times_matter)
