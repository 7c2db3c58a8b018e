"""A hand sheet as settled rounds.

One pass finds the hands, learns the sheet's conventions and games, and sets the rows aside in parts. The parts are then
read one by one, or by several processes at once, so memory stays small. Problems are raised together at the end, so
nothing should be printed until the last round has been taken.
"""

import os
import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from service.basics.errors import BadInput
from service.evidence.played import PlayedRound
from service.evidence.sheets.amounts import decimal_mark_in
from service.evidence.sheets.cells import CellReader, Conventions, Findings, SheetOptions
from service.evidence.sheets.claims import Claims
from service.evidence.sheets.columns import amount_columns, header_score, plain_word
from service.evidence.sheets.games import Naming, SheetGames
from service.evidence.sheets.grid import Grid, open_grid
from service.evidence.sheets.layout import Heading, Layout, Row, cells_picker
from service.evidence.sheets.rounds import read_round
from service.evidence.sheets.times import DateOrder, date_order_in
from service.games.house.paytables import paytables_of, with_paytables
from service.games.house.terms import Mistake

T = TypeVar("T")

PART_ROWS = 10_000
_RUNS_AT_ONCE = 64  # few enough to stay in the processor's cache
_BETWEEN = "\0"  # cells, in a row that is set aside. A grid's cells never hold it

_row = partial(tuple.__new__, Row)


class SheetRound(NamedTuple):
    played: PlayedRound
    rows: list[Row]  # one for each hand
    ordinals: list[int]  # each row's place among the sheet's hands, from 0


class _Packed(NamedTuple):
    """A run of rows as it is set aside."""

    heading: int
    which: tuple[str, ...]
    key: str
    number: int  # among the runs, from 1
    ordinal: int
    numbers: list[int]
    rows: list[str]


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
        claims, pickers = Claims(cells, self.games, self.paytables), [*map(cells_picker, self.headings)]
        waiting: dict[str, tuple[list[Row], list[int]]] = {}
        for run in (_Packed(*fields) for part in parts for fields in pickle.loads(part)):
            heading, pick = self.headings[run.heading], pickers[run.heading]
            carried = zip(("table", "round", "date"), run.which, strict=False)
            filled = [
                (heading.header.positions[name], text) for name, text in carried if name in heading.header.positions
            ]
            rows, ordinals = waiting.pop(run.key, ([], []))
            for number, text in zip(run.numbers, run.rows, strict=True):
                written = [*map(str.strip, text.split(_BETWEEN))]
                for position, same in filled:
                    written[position] = same
                rows.append(_row((heading, number, pick(written), written)))
            ordinals += range(run.ordinal, run.ordinal + len(run.rows))
            if len(rows) < self.scattered.get(run.key, 0):
                waiting[run.key] = rows, ordinals
            elif played := read_round(rows, run.number, cells, claims):
                yield SheetRound(played, rows, ordinals)


class _Survey:
    """What the first pass learns. It takes many rows a column at a time, which is far quicker than cell by cell."""

    def __init__(self) -> None:
        self.marks: dict[tuple[int, int], set[str]] = defaultdict(set)  # by heading and position
        self.date_orders: set[DateOrder | None] = set()
        self.currencies, self.modes, self.namings = set[str](), set[str](), dict[Naming, None]()
        self.as_of = 0

    def take(self, place: int, heading: Heading, rows: list[list[str]]) -> None:
        def distinct(*columns: str) -> Iterable[list[str]]:
            return ([*map(str.strip, cells)] for cells in dict.fromkeys(map(heading.picker(*columns), rows)))

        positions = [
            *(heading.header.positions.get(name, -1) for name in ("ante", "net")),
            *(at for _, at in heading.others),
        ]
        wordings = set(map(itemgetter(*positions), rows))
        for position, cells in zip(positions, zip(*wordings, strict=True), strict=True):
            self.marks[place, position].update(map(decimal_mark_in, set(cells)))
        self.date_orders.update(date_order_in(date or time) for date, time in distinct("date", "time"))
        for currency, mode, as_of, *naming in distinct("currency", "mode", "as_of", *Naming._fields):
            self.currencies.add(currency.upper())
            self.modes.add(plain_word(mode) or "live")
            self.namings[Naming(*naming)] = None
            self.as_of = int(as_of) if as_of.isdecimal() and len(as_of) < 19 else self.as_of


class Sheet:
    def __init__(self, name: str, grid: Grid, spool: IO[bytes], options: SheetOptions, times_matter: bool) -> None:
        self.findings = Findings.about(name)
        self.problems, self.notes, self.differences, self.doubtful_times = self.findings
        self._spool, self._ends = spool, list[int]()
        layout, survey = Layout(self.problems, self.notes), _Survey()
        scattered = self._set_aside(layout, grid, survey)
        others = [text for heading in layout.headings for text, _ in heading.others]
        games = SheetGames(options.game, [*survey.namings], others)
        _require_paytables(games, options.paytables)
        layout.share_out_columns(games.all)
        self.currencies, self.modes = survey.currencies, survey.modes
        self.as_of = survey.as_of  # the last event that an export covers
        amounts = amount_columns(games.all)
        marks = {
            mark
            for place, heading in enumerate(layout.headings)
            for column, position in heading.header.positions.items()
            if column in amounts
            for mark in survey.marks[place, position]
        }
        orders = survey.date_orders - {None}
        mixed = not options.dates and len(orders) > 1
        conventions = Conventions(_only(marks) or "", options.dates or _only(orders), mixed, options.zone)
        self.reading = Reading(name, layout.headings, games, options.paytables, conventions, scattered, times_matter)

    def _set_aside(self, layout: Layout, grid: Grid, survey: _Survey) -> dict[str, int]:
        sizes, scattered, ordinal, runs = Counter[str](), set[str](), 0, enumerate(layout.runs(grid), 1)
        packed: list[tuple[object, ...]] = []
        while some := list(islice(runs, _RUNS_AT_ONCE)):
            by_heading = defaultdict[int, list[list[str]]](list)
            for number, run in some:
                if (key := run.round_key) and key in sizes:
                    scattered.add(key)
                sizes[key] += len(run.rows)
                rows = [*map(_BETWEEN.join, run.rows)]
                packed.append((run.heading, run.which, key, number, ordinal, run.numbers, rows))
                by_heading[run.heading] += run.rows
                ordinal += len(run.rows)
                if ordinal >= PART_ROWS * (len(self._ends) + 1):
                    self._spool_part(packed)
            for place, cells in by_heading.items():
                survey.take(place, layout.headings[place], cells)
        self._spool_part(packed)
        return {key: sizes[key] for key in scattered}

    def _spool_part(self, packed: list[tuple[object, ...]]) -> None:
        if packed:
            pickle.dump(packed, self._spool)
            self._spool.flush()
            self._ends.append(self._spool.tell())
            packed.clear()

    def parts(self) -> Iterator[bytes]:
        for start, end in pairwise([0, *self._ends]):
            yield os.pread(self._spool.fileno(), end - start, start)

    def rounds(self) -> Iterator[SheetRound]:
        yield from self.reading.rounds(self.parts(), self.findings)
        self.problems.raise_any()


def _only(values: Iterable[T | None]) -> T | None:
    proven = [value for value in values if value]
    return proven[0] if len(proven) == 1 else None


def _require_paytables(games: SheetGames, given: Mapping[str, object]) -> None:
    """Each of the user's pays must suit every game that has it, and some game must have it."""
    for name, value in given.items():
        try:
            for game in [game for game in games.all if name in paytables_of(game)] or games.all:
                with_paytables(game, {name: value})
        except Mistake as mistake:
            raise BadInput(f"The pays given for {name}: {'each ' * (len(mistake.location) > 1)}{mistake}.") from None


@contextmanager
def open_sheet(path: Path, options: SheetOptions, *, times_matter: bool = True) -> Iterator[Sheet]:
    with tempfile.TemporaryFile() as spool:
        with open_grid(path, header_score) as grid:
            sheet = Sheet(str(path), grid, spool, options, times_matter)
        yield sheet
