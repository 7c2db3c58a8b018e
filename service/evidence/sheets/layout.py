"""Which rows of a grid are hands, and which round each belongs to.

Titles, notes, totals, empty seats and repeated headers are passed over, but never a row that may hold a hand. A table,
round or date that is written once and left empty beneath, as with merged cells, carries down.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby, islice, takewhile
from operator import itemgetter
from typing import NamedTuple, TypeVar

from service.basics.errors import BadInput
from service.evidence.sheets.columns import (
    REQUIRED,
    Cells,
    column_named,
    columns_of,
    header_score,
    headings_of,
    plain_word,
)
from service.evidence.sheets.grid import HEADER_WITHIN_ROWS, Grid, GridRow
from service.evidence.sheets.problems import Header, Place, Remarks, column_letters
from service.evidence.sheets.values import plain_number
from service.games.house.definition import SEATS, Definition

T = TypeVar("T")

CARRIED_DOWN = ("table", "round", "date")

_MOST_COLUMNS = 300
_TOTAL = re.compile(r"(grand|sub)?totals?|sum")
_STAKE = re.compile(r"[1-9]")
_WHICH_ROUND = (*CARRIED_DOWN, "venue", "venue_id", "epoch")


class Heading(NamedTuple):
    """A header row, and where it first stands."""

    tab: str
    row: int
    header: Header
    others: list[tuple[str, int]]  # the headings that are a game's own or the user's, with their positions

    def picker(self, *columns: str) -> Callable[[Sequence[T]], tuple[T, ...]]:
        """Of two columns or more, from a row or columns whose last is empty, and stands for each that is missing."""
        return itemgetter(*(self.header.positions.get(name, -1) for name in columns))


class Run(NamedTuple):
    """Rows of one round that follow one another. Each is cut or padded to the header, and ends in an empty cell."""

    heading: int
    round_key: str  # empty where the sheet does not number its rounds
    which: tuple[str, ...]  # as _WHICH_ROUND, carried down
    numbers: list[int]
    rows: list[list[str]]


@dataclass(slots=True, eq=False)
class Block:
    """Whole runs that follow one another under one header."""

    ordinal: int  # of its first row, among the hands that are being read
    heading: Heading
    numbers: list[int]  # of its rows
    columns: Mapping[str, Sequence[str]]  # by name, stripped and carried down. A missing one reads as empty


@dataclass(slots=True, eq=False)
class Row:
    """A place in a block, with the cells that are read for every hand. The rest are looked up when they are needed."""

    block: Block
    at: int
    claimed: tuple[str, ...]  # the wagers, the decision and the result
    seat: str
    player: str
    cards: str
    discard: str
    drawn: str
    final_cards: str
    discard_asked: str
    dealer_cards: str

    @property
    def heading(self) -> Heading:
        return self.block.heading

    @property
    def number(self) -> int:
        return self.block.numbers[self.at]

    @property
    def place(self) -> Place:
        return Place(self.heading.tab, self.number, self.heading.header)

    def text(self, column: str) -> str:
        return self.block.columns[column][self.at]

    def texts(self, names: Iterable[str]) -> tuple[str, ...]:
        columns, at = self.block.columns, self.at
        return tuple([columns[name][at] for name in names])


class Layout:
    def __init__(self, problems: Remarks, notes: Remarks) -> None:
        self.headings: list[Heading] = []
        self._problems, self._notes = problems, notes
        self._places: dict[tuple[str, ...], int] = {}  # of the headings, by tab and text

    def runs(self, grid: Grid) -> Iterator[Run]:
        run: Run | None = None
        above, written_above = ("",) * len(_WHICH_ROUND), None
        for place, rows in self._under_headers(grid):
            heading = self.headings[place]
            which_of, seat_of = heading.picker(*_WHICH_ROUND), heading.picker("seat", "dealer_cards")
            if run and self.headings[run.heading].tab != heading.tab:
                above, written_above = ("",) * len(_WHICH_ROUND), None
            for number, cells in rows:
                if (written := which_of(cells)) != written_above:
                    above, written_above = _carried_down(written, above), written
                is_elsewhere = not run or run.heading != place or run.which != above
                if not run or is_elsewhere or not (above[1] or _same_deal(run.rows, cells, seat_of)):
                    if run:
                        yield run
                    run = Run(place, _round_key(above), above, [], [])
                run.numbers.append(number)
                run.rows.append(cells)
        if run:
            yield run
        if not self.headings:
            raise BadInput(f"{self._problems.name} has no header row with the columns {', '.join(REQUIRED)}")

    def _under_headers(self, grid: Grid) -> Iterator[tuple[int, Iterator[tuple[int, list[str]]]]]:
        """Each header that has the required columns, with its hands, which must all be taken before the next."""
        for _, rows in groupby(grid(), itemgetter(0)):
            yield from self._in_tab(rows)

    def _in_tab(self, rows: Iterator[GridRow]) -> Iterator[tuple[int, Iterator[tuple[int, list[str]]]]]:
        top = takewhile(lambda row: row.number <= HEADER_WITHIN_ROWS, rows)
        found = list(islice((row for row in top if header_score(row.cells)), 1))
        while found:
            place = self._heading_at(found.pop())
            if self.headings[place].header.positions.keys() >= set(REQUIRED):
                yield place, self._hands(self.headings[place], rows, found)
            else:
                found += islice((row for row in rows if header_score(row.cells)), 1)

    def _hands(
        self, heading: Heading, rows: Iterator[GridRow], next_header: list[GridRow]
    ) -> Iterator[tuple[int, list[str]]]:
        header, pick = heading.header, heading.picker(*Cells._fields)
        ante, cards, decision = (header.positions[name] for name in REQUIRED[:3])
        used = max([*header.positions.values(), *(at for _, at in heading.others)]) + 1
        for row in rows:
            tab, number, cells = row
            if len(cells) == used and cells[ante][-1:].isdigit() and cells[cards] and cells[decision]:
                cells.append("")
                yield number, cells
                continue
            if not any(map(str.strip, cells)):
                continue
            fitted = [*map(str.strip, cells[:used]), *[""] * (used + 1 - min(used, len(cells)))]
            if not fitted[ante][-1:].isdigit() and header_score(cells):
                next_header.append(row)
                return
            if not _is_hand(known := Cells(*pick(fitted)), cells):
                _note_skipped(Place(tab, number, header), known, cells, self._notes)
            elif not tab and any(map(str.strip, cells[header.width :])):
                said = "has more cells than the header: put quotes round a cell with a separator"
                self._problems.add(Place(tab, number, header), "", said)
            else:
                yield number, fitted

    def _heading_at(self, row: GridRow) -> int:
        if (key := (row.tab, *row.cells)) not in self._places:
            if any(map(str.strip, row.cells[_MOST_COLUMNS:])):
                place = Place(row.tab, row.number).at()
                raise BadInput(f"{self._problems.name}, {place}: a hand sheet has at most {_MOST_COLUMNS} columns")
            heading = Heading(row.tab, row.number, Header(len(row.cells), {}, {}), [])
            for position, text in enumerate(map(str.strip, row.cells)):
                if name := column_named(text):
                    _put(heading, name, position, self._problems)
                elif text:
                    heading.others.append((text, position))
            for name in REQUIRED:
                if name not in heading.header.positions:
                    self._problems.add(Place(row.tab, row.number), name, "is missing from the header")
            self._places[key] = len(self.headings)
            self.headings.append(heading)
        return self._places[key]


def _put(heading: Heading, name: str, position: int, problems: Remarks) -> None:
    if (first := heading.header.positions.setdefault(name, position)) != position:
        twice = f"stands twice, as {column_letters(first)} and {column_letters(position)}"
        problems.add(Place(heading.tab, heading.row), name, twice)


def shared_out(found: Heading, games: Sequence[Definition], problems: Remarks, notes: Remarks) -> Heading:
    """Once the sheet's games are known, each other heading is one of theirs or the user's own."""
    named = {word: name for game in games for word, name in headings_of(game).items()}
    own: dict[str, int] = {}
    heading = found._replace(header=Header(found.header.width, {**found.header.positions}, own))
    for text, position in heading.others:
        if name := named.get(plain_word(text)):
            _put(heading, name, position, problems)
        else:
            own[f"{text} ({column_letters(position)})" if text in own else text] = position
    missing = [name for name in columns_of(games) if name not in heading.header.positions]
    for text in own:
        for name in get_close_matches(plain_word(text), missing, 1, 0.8):
            notes.add(Place(heading.tab, heading.row), text, f"is not used: if it means {name}, rename it")
    return heading


def _is_hand(cells: Cells, written: list[str]) -> bool:
    if cells.decision and cells.ante[-1:].isdigit() and cells.cards:
        return True
    decision = plain_word(cells.decision)
    if any(_TOTAL.fullmatch(plain_word(cell)) for cell in written) and (not decision or _TOTAL.fullmatch(decision)):
        return False
    if sum(map(bool, map(str.strip, written))) == 1 and not cells.ante:
        return False
    return bool(decision or plain_word(cells.outcome) or plain_word(cells.cards) or _STAKE.search(cells.ante))


def _note_skipped(place: Place, cells: Cells, written: list[str], notes: Remarks) -> None:
    text = " ".join(filter(None, map(str.strip, written)))
    if plain_word(text) and not cells.seat.isdigit():
        notes.add(place, "", f"passed over, as it holds no hand: {text[:60]!r}")


def _carried_down(written: tuple[str, ...], above: tuple[str, ...]) -> tuple[str, ...]:
    table, number, date, *rest = map(str.strip, written)
    return table or above[0], plain_number(number) or above[1], date or above[2], *rest


def _round_key(which: tuple[str, ...]) -> str:
    """Numbers may start again each date."""
    return which[1] and "\0".join((which[0].casefold(), *which[1:]))


def _same_deal(rows: list[list[str]], row: list[str], seat_of: Callable[[Sequence[str]], tuple[str, ...]]) -> bool:
    """Where rounds have no numbers: whether a row goes on from those above, at a later seat against the same hand."""
    (_, against), (last_seat, _), (seat, dealer_cards) = (
        map(str.strip, seat_of(each)) for each in (rows[0], rows[-1], row)
    )
    return "" < last_seat < seat and len(rows) < SEATS and dealer_cards in ("", against)
