"""A CSV or XLSX file as numbered rows of text, whatever its name, encoding or separator.

Either kind is first copied into a temporary CSV file in UTF-8, so that its rows can be read more than once without
being held in memory. Row numbers are those that a spreadsheet shows, so that a message leads straight to the cell.
"""

import csv
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from msgspec import Struct

from hardware.text_files import decode_text
from service.basics.errors import BadInput
from service.evidence.sheets.workbook import copy_workbook

HEADER_WITHIN_ROWS = 50
_SEPARATORS = ",;\t|"
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

_NEVER_CLOSED = 'a quote (") is opened here and never closed, which would hide the rows below: close it or remove it'
_TOO_LONG = "a cell is far too long, so this is not a CSV file"


class GridRow(Struct, frozen=True, gc=False):
    tab: str  # the worksheet; empty in a CSV file
    number: int
    cells: list[str]


Grid = Callable[[], Iterator[GridRow]]
"""Each call gives the file's rows again, from the top."""


@contextmanager
def open_grid(path: Path, header_score: Callable[[list[str]], int]) -> Iterator[Grid]:
    """Opens a sheet. A text file's separator is the one that gives the row most like a header, by `header_score`."""
    with tempfile.TemporaryFile() as temporary:
        content = _read_bytes(path)
        if content.startswith(_OLD_EXCEL):
            raise BadInput(f"{path} is an old .xls workbook, or has a password: save it as plain .xlsx or .csv")
        # The copy has no name, so it cannot be left behind. This path opens it afresh for each pass, in any process.
        copy = Path(f"/proc/{os.getpid()}/fd/{temporary.fileno()}")
        if content.startswith(_ZIP):
            copy_workbook(path, content, temporary)
            grid = partial(_workbook_rows, path, copy)
        else:
            _copy_text(path, content, copy)
            separator = max(_SEPARATORS, key=lambda each: _best_score(_text_rows(path, copy, each), header_score))
            grid = partial(_text_rows, path, copy, separator)
        del content  # which may be large
        yield grid


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.is_char_device() and not file.isatty():
                raise BadInput(f"{path} is a device, not a file.")
            return file.read()
    except OSError as problem:
        raise BadInput(f"{path} cannot be read: {problem.strerror}") from None


def _copy_text(path: Path, content: bytes, copy: Path) -> None:
    try:
        text = decode_text(content)
    except ValueError as problem:
        raise BadInput(f"{path} cannot be read: {problem}") from None
    copy.write_text(text.replace("\0", ""), "utf-8", newline="")


def _workbook_rows(path: Path, copy: Path) -> Iterator[GridRow]:
    with copy.open(encoding="utf-8", newline="") as file:
        try:
            for tab, number, *cells in csv.reader(file):
                yield GridRow(tab, int(number), cells)
        except csv.Error:
            raise BadInput(f"{path} has a cell that is longer than any spreadsheet allows.") from None


def _best_score(rows: Iterator[GridRow], header_score: Callable[[list[str]], int]) -> int:
    best = 0
    with suppress(BadInput):  # this may be the wrong separator. If not, the reading proper will say
        for row in islice(rows, HEADER_WITHIN_ROWS):
            best = max(best, header_score(row.cells))
    return best


def _text_rows(path: Path, copy: Path, separator: str) -> Iterator[GridRow]:
    lines_of_row: list[str] = []

    def lines() -> Iterator[str]:
        with copy.open(encoding="utf-8", newline="") as file:
            for line in chain(file, ["\n"]):  # one more, so that a quote left open in the last row runs on too
                lines_of_row.append(line)
                yield line

    number = 0
    width = 0
    try:
        for number, cells in enumerate(csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1):
            if number <= HEADER_WITHIN_ROWS:
                width = max(width, len(cells))
            if len(lines_of_row) > 1 and _has_stray_quote(lines_of_row, cells, separator, width):
                raise BadInput(f"{path}, row {number}: {_NEVER_CLOSED}")
            lines_of_row.clear()
            yield GridRow("", number, cells)
    except csv.Error:
        cause = _NEVER_CLOSED if len(lines_of_row) > 1 else _TOO_LONG
        raise BadInput(f"{path}, row {number + 1}: {cause}") from None


def _has_stray_quote(lines: list[str], cells: list[str], separator: str, width: int) -> bool:
    """Whether a row of several lines comes of a stray quote, and not of a cell with a line break."""
    without_padding = (re.sub(r'" +(?=[,;\t|\r\n]|$)', '"', line) for line in lines)
    try:
        next(csv.reader(without_padding, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A second stray quote can close the first in good form. Then one cell holds a whole row's separators.
    broken_cells = [cell for cell in cells if "\n" in cell or "\r" in cell]
    return any(cell.count(separator) >= max(width - 1, 3) for cell in broken_cells)
