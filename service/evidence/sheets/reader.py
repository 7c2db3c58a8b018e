"""A hand sheet as settled rounds, in two passes over its rows.

The first pass (`survey`) learns the sheet's games, how it writes amounts and dates, and which rows make each round.
The second gathers those rows and settles them. Problems are raised together at the end, so nothing should be printed
until the last round has been taken.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from service.evidence.played import PlayedRound
from service.evidence.sheets.amounts import decimal_mark_in
from service.evidence.sheets.carried import CarriedFacts
from service.evidence.sheets.cells import CellReader, SheetOptions, conventions_from
from service.evidence.sheets.columns import amount_columns, column_words, columns_of
from service.evidence.sheets.games import SheetGames
from service.evidence.sheets.grid import Grid, GridRow, open_grid
from service.evidence.sheets.headers import SheetHeader, SheetRow, plain_word
from service.evidence.sheets.layout import CARRIED_DOWN
from service.evidence.sheets.problems import SheetRemarks
from service.evidence.sheets.results import check_results_can_be_read, compare_results
from service.evidence.sheets.rounds import RoundReader
from service.evidence.sheets.survey import RowRun, SheetSurvey


class SheetRound(NamedTuple):
    played: PlayedRound
    rows: list[SheetRow]  # one for each hand
    places: list[int]  # of those rows among the sheet's hands, from 0
    begun_after_midnight: bool  # of its form, which may then have the evening's date or the calendar's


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
        self.taken_out = survey.taken_out
        self.has_scattered_rounds = survey.has_scattered_rounds
        self.round_count = len({run.round for run in survey.runs})
        self._runs = survey.runs
        self._carried = survey.carried.by_place(options.night_ends)

        other_headings = [heading for header in survey.headers for heading in header.own]
        self.games = SheetGames(options.game, survey.game_cells, other_headings)
        self.games.check_paytables(options.paytables)
        words = column_words(self.games.all)
        self.headers = [SheetHeader(header.source, words, self.remarks.problems) for header in survey.headers]
        self.misspelt_columns: set[str] = set()  # that a heading seems to mean, but does not name
        self._note_misspelt_headings()

        amounts = amount_columns(self.games.all)
        decimal_marks: set[str] = set()
        for heading, texts in survey.possible_amounts.items():
            if words.columns.get(plain_word(heading)) in amounts:
                decimal_marks.update(map(decimal_mark_in, texts))
        self.conventions = conventions_from(decimal_marks, survey.date_orders, survey.clock_styles, options)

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
        night_date = self.options.night_date
        rounds = self._rows_by_round(start, self.round_count if stop is None else stop)
        for index, rows, places in rounds:
            problems_before = problems.count
            carried = self._carried.get(index, CarriedFacts())
            if carried.begun_after_midnight and night_date == "evening":
                carried = carried._replace(days_later=carried.days_later + 1)
            played = reader.read(rows, index + 1, carried)
            if not played:
                check_results_can_be_read(self.games.all, rows, cells)
                continue
            compare_results(played, rows, cells, remarks)
            if problems.count == problems_before:
                yield SheetRound(played, rows, places, carried.begun_after_midnight)

    def _rows_by_round(self, start: int, stop: int) -> Iterator[tuple[int, list[SheetRow], list[int]]]:
        """Makes the second pass, and gives each round's index, rows and their places once its last row is reached."""
        headers = {(header.source.tab, header.source.number): header for header in self.headers}
        last_runs = {run.round: run for run in self._runs}
        rows: dict[int, list[SheetRow]] = defaultdict(list)
        places: dict[int, list[int]] = defaultdict(list)
        sources = self._grid()
        place = 0
        for run in self._runs:
            if start <= run.round < stop:
                rows[run.round] += self._rows_of(run, headers[run.tab, run.header_row], sources)
                places[run.round] += range(place, place + run.length)
                if run is last_runs[run.round]:
                    yield run.round, rows.pop(run.round), places.pop(run.round)
            place += run.length

    def _rows_of(self, run: RowRun, header: SheetHeader, sources: Iterator[GridRow]) -> Iterator[SheetRow]:
        """Reads on to the end of a run, and gives its rows."""
        from_first = dropwhile(lambda source: source.number != run.first_row or source.tab != run.tab, sources)
        carried = dict(zip(CARRIED_DOWN, run.carried, strict=True))
        for source in islice(from_first, run.length):
            row = SheetRow(header, source.number, source.cells)
            row.update(carried)
            if self.has_scattered_rounds:
                # In a sheet sorted by player, nearly every row waits. Sharing equal texts saves most of the memory.
                row.update({column: sys.intern(text) for column, text in row.items()})
            yield row

    def _note_misspelt_headings(self) -> None:
        columns = columns_of(self.games.all)
        for header in self.headers:
            missing = [name for name in columns if name not in header.positions]
            for heading in header.own:
                for name in get_close_matches(plain_word(heading), missing, 1, 0.8):
                    self.misspelt_columns.add(name)
                    self.remarks.notes.add(header.address, heading, f"is not used: if it means {name}, rename it")


@contextmanager
def open_sheet(path: Path, options: SheetOptions, *, times_matter: bool = True) -> Iterator[Sheet]:
    """Opens a hand sheet. Unless `times_matter`, a time that cannot be read is no problem."""
    with open_grid(path, column_words().header_score) as grid:
        yield Sheet(str(path), grid, options, times_matter=times_matter)
