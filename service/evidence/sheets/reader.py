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
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from service.evidence.played import PlayedRound
from service.evidence.sheets.amounts import decimal_mark_in
from service.evidence.sheets.cells import CellReader, SheetOptions, conventions_from
from service.evidence.sheets.columns import amount_columns, column_words, columns_of
from service.evidence.sheets.games import SheetGames
from service.evidence.sheets.grid import Grid, open_grid
from service.evidence.sheets.headers import RowsUnderHeaders, SheetHeader, SheetRow, plain_word
from service.evidence.sheets.layout import RoundKey, hand_rows
from service.evidence.sheets.problems import SheetRemarks
from service.evidence.sheets.results import check_results_can_be_read, compare_results
from service.evidence.sheets.rounds import RoundReader
from service.evidence.sheets.survey import SheetSurvey


class SheetRound(NamedTuple):
    played: PlayedRound
    rows: list[SheetRow]  # one for each hand
    places: list[int]  # of those rows among the sheet's hands, from 0


class Sheet:
    """A hand sheet whose first pass has been made. Its remarks are complete after the second."""

    def __init__(self, name: str, grid: Grid, options: SheetOptions, *, times_matter: bool) -> None:
        self.name = name
        self.options = options
        self.remarks = SheetRemarks(name)
        self._grid = grid
        self._times_matter = times_matter

        survey = SheetSurvey(grid, self.remarks)
        self.currencies = survey.currencies
        self.modes = survey.modes
        self.as_of = survey.as_of
        self.has_scattered_rounds = survey.has_scattered_rounds
        self.round_count = len(survey.last_hands)
        self._last_hands = set(survey.last_hands.values())

        other_headings = [heading for header in survey.headers for heading in header.own]
        self.games = SheetGames(options.game, survey.game_cells, other_headings)
        self.games.check_paytables(options.paytables)
        self._words = column_words(self.games.all)
        self.headers = [SheetHeader(header.source, self._words, self.remarks.problems) for header in survey.headers]
        self._note_misspelt_headings()

        amounts = amount_columns(self.games.all)
        decimal_marks: set[str] = set()
        for heading, texts in survey.possible_amounts.items():
            if self._words.columns.get(plain_word(heading)) in amounts:
                decimal_marks.update(map(decimal_mark_in, texts))
        self.conventions = conventions_from(decimal_marks, survey.date_orders, options)

    def rounds(self) -> Iterator[SheetRound]:
        """Gives each round, settled, and then raises BadInput if the sheet has problems."""
        yield from self.sound_rounds(self.remarks)
        self.remarks.problems.raise_any()

    def sound_rounds(self, remarks: SheetRemarks, start: int = 0, stop: int | None = None) -> Iterator[SheetRound]:
        """Settles the rounds from `start` to `stop`, counting from 0, and gives those that have no problem."""
        problems = remarks.problems
        cells = CellReader(self.conventions, problems)
        time_problems = problems if self._times_matter else remarks.doubtful_times
        reader = RoundReader(cells, self.games, self.options.paytables, time_problems)
        for number, (rows, places) in enumerate(islice(self._rows_by_round(), start, stop), start + 1):
            problems_before = problems.count
            played = reader.read(rows, number)
            if not played:
                check_results_can_be_read(self.games.all, rows, cells)
                continue
            compare_results(played, rows, cells, remarks)
            if problems.count == problems_before:
                yield SheetRound(played, rows, places)

    def _rows_by_round(self) -> Iterator[tuple[list[SheetRow], list[int]]]:
        """Makes the second pass, and gives each round's rows and their places as soon as the last is reached."""
        told_already = SheetRemarks(self.name)
        under_headers = RowsUnderHeaders(self._grid, self._words, told_already.problems)
        rows: dict[RoundKey, list[SheetRow]] = defaultdict(list)
        places: dict[RoundKey, list[int]] = defaultdict(list)
        for place, (round_key, row) in enumerate(hand_rows(under_headers, told_already)):
            if self.has_scattered_rounds:
                # In a sheet sorted by player, nearly every row waits. Sharing equal texts saves most of the memory.
                row.update({column: sys.intern(text) for column, text in row.items()})
            rows[round_key].append(row)
            places[round_key].append(place)
            if place in self._last_hands:
                yield rows.pop(round_key), places.pop(round_key)

    def _note_misspelt_headings(self) -> None:
        columns = columns_of(self.games.all)
        for header in self.headers:
            missing = [name for name in columns if name not in header.positions]
            for heading in header.own:
                for name in get_close_matches(plain_word(heading), missing, 1, 0.8):
                    self.remarks.notes.add(header.address, heading, f"is not used: if it means {name}, rename it")


@contextmanager
def open_sheet(path: Path, options: SheetOptions, *, times_matter: bool = True) -> Iterator[Sheet]:
    """Opens a hand sheet. Unless `times_matter`, a time that cannot be read is no problem."""
    with open_grid(path, column_words().header_score) as grid:
        yield Sheet(str(path), grid, options, times_matter=times_matter)
