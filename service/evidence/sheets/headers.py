"""Finds a sheet's headers, in any case, order or common wording, and gives the rows under them by column name.

Titles above a header are passed over. A header may be repeated, or replaced by another, at any row.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from service.basics.errors import BadInput
from service.evidence.sheets.grid import HEADER_WITHIN_ROWS, Grid, GridRow
from service.evidence.sheets.problems import Remarks, RowAddress, column_letters

_MOST_COLUMNS = 300
_DECORATION = re.compile(r"\((?:[^a-z]{1,3}|[a-z]{3})\)$|[^a-z0-9]")  # a unit such as (£) or (UTC), and punctuation


@lru_cache(maxsize=256)
def plain_word(text: str) -> str:
    """Gives a text without its case, spaces, punctuation or unit: `anteplus` for `Ante+ (£)`."""
    lower = unicodedata.normalize("NFKC", text).strip().casefold()
    return _DECORATION.sub("", lower.replace("+", "plus"))


def words_for(**other_spellings: str) -> dict[str, str]:
    """Gives each name by the plain word for itself, and for each of its other spellings."""
    words = {}
    for name, spellings in other_spellings.items():
        for spelling in (name, *spellings.split()):
            words[plain_word(spelling)] = name
    return words


@dataclass(frozen=True)
class ColumnWords:
    """The words that may head the columns of one kind of sheet."""

    columns: Mapping[str, str]  # each column's name, by each plain word for it
    required: tuple[str, ...]  # the first holds a number or a date
    last_resort: Mapping[str, str] = field(default_factory=dict)  # words that count only if the column has no other

    def names_in(self, cells: list[str]) -> list[str | None]:
        """Gives the column that each cell would head."""
        words = [plain_word(cell) for cell in cells]
        named = {self.columns.get(word) for word in words}
        spare = {word: name for word, name in self.last_resort.items() if name not in named}
        return [self.columns.get(word) or spare.get(word) for word in words]

    def header_score(self, cells: list[str]) -> int:
        """Gives how many columns a row names, or 0 if it is no header. A title may mention a table or a dealer too."""
        names = set(self.names_in(cells)) - {None}
        return len(names) if len(names.intersection(self.required)) >= 2 else 0


class SheetHeader:
    """A header row. What is wrong with it is added to `problems`."""

    def __init__(self, source: GridRow, words: ColumnWords, problems: Remarks) -> None:
        self.source = source
        self.address = RowAddress(source.tab, source.number)
        self.positions: dict[str, int] = {}  # of the columns that `words` knows
        self.own: dict[str, str] = {}  # the key of each of the user's own columns, by its heading
        self.keys: list[str] = []  # what each column is called in a `SheetRow`: its name, or else its letters

        headings = [cell.strip() for cell in source.cells]
        if any(headings[_MOST_COLUMNS:]):
            raise BadInput(f"{problems.name}, {self.address.in_words()}: a sheet has at most {_MOST_COLUMNS} columns")
        headings = headings[:_MOST_COLUMNS]
        for position, name in enumerate(words.names_in(headings)):
            self._add_column(position, headings[position], name, problems)

        missing = [name for name in words.required if name not in self.positions]
        for name in missing:
            problems.add(self.address, name, "is missing from the header")
        self.is_complete = not missing

    def _add_column(self, position: int, heading: str, name: str | None, problems: Remarks) -> None:
        if name and name not in self.positions:
            self.positions[name] = position
            self.keys.append(name)
            return
        letters = column_letters(position)
        self.keys.append(letters)
        if name:
            problems.add(self.address, name, f"stands twice, as {column_letters(self.positions[name])} and {letters}")
        elif heading in self.own:
            self.own[f"{heading} ({letters})"] = letters
        elif heading:
            self.own[heading] = letters


class SheetRow(dict[str, str]):
    """A row's cells, without padding, by column name. A column that the sheet lacks reads as empty."""

    __slots__ = ("beyond", "header", "number")

    def __init__(self, header: SheetHeader, number: int, cells: list[str]) -> None:
        super().__init__(zip(header.keys, map(str.strip, cells), strict=False))
        self.header = header
        self.number = number
        self.beyond = cells[len(header.keys) :]  # the cells past the header's end

    def __missing__(self, column: str) -> str:
        return ""

    @property
    def address(self) -> RowAddress:
        return RowAddress(self.header.source.tab, self.number, self.header.positions)

    def written(self) -> list[str]:
        """Gives the cells that are not empty."""
        return [cell.strip() for cell in (*self.values(), *self.beyond) if cell.strip()]


class RowsUnderHeaders:
    """One pass over a grid, which gives each row that stands under a complete header and is not empty."""

    def __init__(self, grid: Grid, words: ColumnWords, problems: Remarks) -> None:
        self.headers: dict[tuple[str, ...], SheetHeader] = {}  # those met so far, by tab and text
        self._grid = grid
        self._words = words
        self._problems = problems

    def __iter__(self) -> Iterator[SheetRow]:
        header = None
        number_column = self._words.required[0]
        for source in self._grid():
            if header and header.source.tab != source.tab:
                header = None
            if not header:
                if source.number <= HEADER_WITHIN_ROWS and self._words.header_score(source.cells):
                    header = self._header_at(source)
                continue
            row = SheetRow(header, source.number, source.cells)
            has_number = row[number_column][-1:].isdigit()
            if not has_number and self._words.header_score(source.cells):
                header = self._header_at(source)
            elif header.is_complete and (has_number or row.written()):
                yield row
        if not self.headers:
            columns = ", ".join(self._words.required)
            raise BadInput(f"{self._problems.name} has no header row with the columns {columns}")

    def _header_at(self, source: GridRow) -> SheetHeader:
        key = (source.tab, *source.cells)
        if key not in self.headers:
            self.headers[key] = SheetHeader(source, self._words, self._problems)
        return self.headers[key]


def fits_header(row: SheetRow, problems: Remarks) -> bool:
    """Whether a row of a text file ends where its header does. If not, its cells may have shifted: a problem."""
    if row.beyond and not row.header.source.tab and any(map(str.strip, row.beyond)):
        problems.add(row.address, "", "has more cells than the header: put quotes round a cell with a separator")
        return False
    return True


def carry_down(row: SheetRow, above: SheetRow | None, columns: Iterable[str]) -> None:
    """Fills each of these cells that is empty from the row above in the same tab, as merged cells are meant."""
    if above is None or above.header.source.tab != row.header.source.tab:
        return
    for column in columns:
        if column in row.header.positions and not row[column]:
            row[column] = above[column]
