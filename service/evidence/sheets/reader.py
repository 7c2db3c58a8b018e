"""A hand sheet as settled rounds.

A first pass finds the hands, learns the sheet's conventions and games, and sets the rows aside in parts. The parts are
then read one by one, or by several processes at once, so memory stays small. Problems are raised together at the end,
so nothing should be printed until the last round has been taken.
"""

import os
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path
from typing import IO, NamedTuple

from service.basics.errors import BadInput
from service.evidence.played import PlayedRound
from service.evidence.sheets.blocks import Packed, in_blocks
from service.evidence.sheets.cells import CellReader, Conventions, Findings, SheetOptions
from service.evidence.sheets.claims import Claims
from service.evidence.sheets.columns import header_score
from service.evidence.sheets.games import SheetGames
from service.evidence.sheets.grid import Grid, open_grid
from service.evidence.sheets.layout import Heading, Layout, Row, shared_out
from service.evidence.sheets.rounds import read_round
from service.evidence.sheets.survey import Survey
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.terms import Mistake

PART_ROWS = 10_000
_PARTS_AHEAD = 3  # that the first pass reads for each one taken on a guess, so a wrong guess wastes a third at most


class SheetRound(NamedTuple):
    played: PlayedRound
    rows: list[Row]  # one for each hand
    ordinals: list[int]  # each row's place among the hands that are being read, from 0


class Reading(NamedTuple):
    """All that is needed to read a sheet's parts, in any process."""

    name: str
    headings: list[Heading]
    games: SheetGames
    paytables: Mapping[str, object]
    conventions: Conventions
    scattered: dict[str, int]  # how many rows each round has whose rows are not together
    times_matter: bool

    def rounds(self, parts: Iterable[bytes], findings: Findings) -> Iterator[SheetRound]:
        doubts = findings.problems if self.times_matter else findings.doubtful_times
        cells = CellReader(self.conventions, findings._replace(doubtful_times=doubts))
        claims = Claims(cells, self.games, self.paytables)
        for ended in self._ended_by_block(parts, claims.columns):
            # A block's rounds are all read before any is used, which keeps each step in the processor's cache.
            yield from [
                SheetRound(played, rows, [row.block.ordinal + row.at for row in rows])
                for number, rows in ended
                if (played := read_round(rows, number, cells, claims))
            ]

    def _ended_by_block(self, parts: Iterable[bytes], claimed: Sequence[str]) -> Iterator[list[tuple[int, list[Row]]]]:
        """The rounds whose last rows are in each block, with the number of that last run."""
        waiting, ordinal = dict[str, list[Row]](), 0
        blocks: Iterable[Packed] = (block for part in parts for block in pickle.loads(part))
        for block in blocks:
            ended = []
            for number, key, rows in block.runs(self.headings[block.heading], ordinal, claimed):
                if key not in self.scattered:
                    ended.append((number, rows))
                    continue
                waiting.setdefault(key, []).extend(rows)
                if len(waiting[key]) == self.scattered[key]:
                    ended.append((number, waiting.pop(key)))
            ordinal += block.size
            yield ended


class WrongGuess(Exception):
    """The top of a sheet does not show how the whole is to be read."""


class Sheet:
    reading: Reading  # once the first pass is over

    def __init__(self, name: str, grid: Grid, spool: IO[bytes], options: SheetOptions, times_matter: bool) -> None:
        self.findings = Findings.about(name)
        self.problems, self.notes, self.differences, self.doubtful_times = self.findings
        self._options, self._times_matter = options, times_matter
        self._layout, self._survey = Layout(self.problems, self.notes), Survey()
        self.currencies, self.modes, self.as_of = self._survey.currencies, self._survey.modes, 0
        self._spool, self._ends = spool, [0]
        self._first_pass = self._parts_set_aside(grid)

    def _parts_set_aside(self, grid: Grid) -> Iterator[int]:
        """Gives where each ends."""
        part, rows, first = list[Packed](), 0, 1
        for runs, columns in in_blocks(self._layout.runs(grid)):
            self._survey.take(self._layout.headings[runs[0].heading], runs, columns)
            part.append(Packed.of(first, runs, columns))
            first += len(runs)
            if (rows := rows + part[-1].size) >= PART_ROWS:
                yield self._spooled(part)
                part, rows = [], 0
        if part:
            yield self._spooled(part)

    def _spooled(self, part: list[Packed]) -> int:
        pickle.dump(part, self._spool)
        self._spool.flush()
        return self._spool.tell()

    def _reading_so_far(self, findings: Findings) -> Reading:
        survey, options, found = self._survey, self._options, self._layout.headings
        games = SheetGames(options.game, [*survey.namings], [text for each in found for text, _ in each.others])
        _require_paytables(games, options.paytables)
        headings = [shared_out(heading, games.all, findings.problems, findings.notes) for heading in found]
        conventions, name = survey.conventions(headings, games.all, options), self.problems.name
        return Reading(name, headings, games, options.paytables, conventions, {**survey.scattered}, self._times_matter)

    def guess(self, parts: int = 1) -> Reading:
        """Takes the first pass on by so many parts, and gives what the reading would be if the sheet ended there."""
        self._ends += islice(self._first_pass, parts)
        try:
            return self._reading_so_far(Findings.about(""))
        except BadInput:  # the pays given may be those of a game further down
            raise WrongGuess from None

    def parts_on(self, guess: Reading) -> Iterator[bytes]:
        """All the parts, with the first pass keeping ahead of them, or else WrongGuess."""
        for part in self.parts():
            yield part
            if self.guess(_PARTS_AHEAD) != guess:
                raise WrongGuess
        self.finish_first_pass()

    def finish_first_pass(self) -> None:
        self._ends += self._first_pass
        self.reading = self._reading_so_far(self.findings)
        self.as_of = self._survey.as_of

    def parts(self) -> Iterator[bytes]:
        """Including any that are set aside meanwhile."""
        for start, end in pairwise(self._ends):
            yield os.pread(self._spool.fileno(), end - start, start)

    def rounds(self) -> Iterator[SheetRound]:
        yield from self.reading.rounds(self.parts(), self.findings)
        self.problems.raise_any()


def _require_paytables(games: SheetGames, given: Mapping[str, object]) -> None:
    """Each of the user's pays must suit every game that has it, and some game must have it."""
    for name, value in given.items():
        try:
            for game in [game for game in games.all if name in paytables_of(game)] or games.all:
                with_paytables(game, {name: value})
        except Mistake as mistake:
            raise BadInput(f"The pays given for {name}: {'each ' * (len(mistake.location) > 1)}{mistake}.") from None


@contextmanager
def begin_sheet(path: Path, options: SheetOptions, *, times_matter: bool) -> Iterator[Sheet]:
    """With its first pass still to be made."""
    with open_grid(path, header_score) as grid, tempfile.TemporaryFile() as spool:
        yield Sheet(str(path), grid, spool, options, times_matter)


@contextmanager
def open_sheet(path: Path, options: SheetOptions) -> Iterator[Sheet]:
    with begin_sheet(path, options, times_matter=True) as sheet:
        sheet.finish_first_pass()
        yield sheet
