"""Which rows of a grid are hands, and which round each belongs to.

Titles, notes, totals, empty seats and repeated headers are passed over, but never a row that may hold a hand. A table,
round or date that is written once and left empty beneath, as with merged cells, carries down.
"""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from operator import itemgetter
from typing import NamedTuple

from service.basics.errors import BadInput
from service.evidence.sheets.columns import REQUIRED, Cells, column_named, header_score, plain_word
from service.evidence.sheets.grid import HEADER_WITHIN_ROWS, Grid, GridRow
from service.evidence.sheets.problems import Header, Place, Remarks, column_letters

_TOTAL = re.compile(r"(grand|sub)?totals?|sum")
_STAKE = re.compile(r"[1-9]")
_LEADING_ZEROS = re.compile(r"^[#0]+(?=\d)|[.,]0$")


class Row(NamedTuple):
    place: Place
    cells: Cells
    own: dict[str, str]  # the user's own columns

    @property
    def round_key(self) -> str:
        """Empty where the sheet does not number its rounds. Numbers may start again each date."""
        cells = self.cells
        return (
            cells.round
            and f"{cells.venue}\0{cells.venue_id}\0{cells.epoch}\0{cells.table.casefold()}\0{cells.date}\0{cells.round}"
        )


def hand_rows(grid: Grid, problems: Remarks, notes: Remarks) -> Iterator[Row]:
    header: Header | None = None
    tab, found, above = "", False, Cells()
    for row in grid():
        if row.tab != tab:
            tab, header, above = row.tab, None, Cells()
        if _may_be_header(row, header) and header_score(row.cells):
            header, found = _read_header(row, problems, notes), True
            pick = _picker(header)
        elif header and header.positions.keys() >= set(REQUIRED):
            place, cells = Place(tab, row.number, header), pick(row.cells)
            if not _is_hand(cells, row.cells):
                _note_skipped(place, cells, row.cells, notes)
            elif not tab and any(map(str.strip, row.cells[header.width :])):
                problems.add(place, "", "has more cells than the header: put quotes round a cell with a separator")
            else:
                above = _carried_down(cells, above)
                yield Row(place, above, {name: _cell(row.cells, at) for name, at in header.own.items()})
    if not found:
        raise BadInput(f"{problems.name} has no header row with the columns {', '.join(REQUIRED)}")


def _cell(cells: list[str], position: int) -> str:
    return cells[position].strip() if position < len(cells) else ""


def _may_be_header(row: GridRow, header: Header | None) -> bool:
    if header is None:
        return row.number <= HEADER_WITHIN_ROWS
    return not _cell(row.cells, header.positions.get("ante", 0))[-1:].isdigit()


def _read_header(row: GridRow, problems: Remarks, notes: Remarks) -> Header:
    header, place = Header(len(row.cells), {}, {}), Place(row.tab, row.number)
    for position, heading in enumerate(map(str.strip, row.cells)):
        name = column_named(heading)
        if name in header.positions:
            twice = f"{column_letters(header.positions[name])} and {column_letters(position)}"
            problems.add(place, name, f"stands twice, as {twice}")
        elif name:
            header.positions[name] = position
        elif heading:
            header.own[f"{heading} ({column_letters(position)})" if heading in header.own else heading] = position
    missing = [name for name in Cells._fields if name not in header.positions]
    for heading in header.own:
        for name in get_close_matches(plain_word(heading), missing, 1, 0.8):
            notes.add(place, heading, f"is not used: if it means {name}, rename it")
    for name in missing:
        if name in REQUIRED:
            problems.add(place, name, "is missing from the header")
    return header


def _picker(header: Header) -> Callable[[list[str]], Cells]:
    get = itemgetter(*(header.positions.get(name, -1) for name in Cells._fields))
    return lambda cells: Cells._make(map(str.strip, get(cells + [""] * max(1, header.width + 1 - len(cells)))))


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


def _carried_down(cells: Cells, above: Cells) -> Cells:
    number = cells.round or above.round
    if not number.isdigit() or number[0] == "0":
        number = _LEADING_ZEROS.sub("", number)
    table, date = cells.table or above.table, cells.date or above.date
    if (table, number, date) == cells[:3]:
        return cells
    return cells._replace(table=table, round=number, date=date)
