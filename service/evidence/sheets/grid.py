"""A CSV or XLSX file as numbered rows of text, whatever its name, encoding or separator.

A grid can be read more than once and is never held in memory: a workbook, which is slow to parse, is read once into a
temporary file. Row numbers are those that a spreadsheet shows, so that a message leads straight to the cell.
"""

import codecs
import csv
import io
import pickle
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from service.basics.errors import BadInput

HEADER_WITHIN_ROWS = 50
_SEPARATORS = ",;\t|"
_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_NEVER_CLOSED = 'a quote (") is opened here and never closed, which would hide the rows below: close it or remove it'
_TOO_LONG = "a cell is far too long, so this is not a CSV file"


class GridRow(NamedTuple):
    tab: str  # the worksheet; empty in a CSV file
    number: int
    cells: list[str]


Grid = Callable[[], Iterator[GridRow]]
HeaderScore = Callable[[list[str]], int]


@contextmanager
def open_grid(path: Path, header_score: HeaderScore) -> Iterator[Grid]:
    """The separator of a text file is the one that gives the row most like a header, by `header_score`."""
    with ExitStack() as stack:
        with _reading(path):
            file: IO[bytes] = stack.enter_context(path.open("rb"))
        if path.is_char_device() and not file.isatty():
            raise BadInput(f"{path} is a device, not a file.")
        spool = stack.enter_context(tempfile.TemporaryFile())
        if not file.seekable():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            file.writelines(pipe)
        start = _from_start(file).read(4)
        if start == _OLD_EXCEL:
            raise BadInput(f"{path} is an old .xls workbook, or has a password: save it as plain .xlsx or .csv")
        if start == _ZIP:
            from service.evidence.sheets.workbook import workbook_rows

            for row in workbook_rows(path, file):
                pickle.dump(row, spool)
            yield partial(_spooled_rows, spool)
        else:
            read = partial(_text_rows, path, file, _encoding(file))
            yield partial(read, max(_SEPARATORS, key=lambda separator: _best(read(separator), header_score)))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as problem:
        raise BadInput(f"{path} cannot be read: {problem.strerror}") from None


def _from_start(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file


def _best(rows: Iterator[GridRow], header_score: HeaderScore) -> int:
    best = 0
    with suppress(BadInput):  # this may be the wrong separator. If not, the reading proper will say
        for row in islice(rows, HEADER_WITHIN_ROWS):
            best = max(best, header_score(row.cells))
    return best


def _encoding(file: IO[bytes]) -> str:
    start = _from_start(file).read(200)
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    if start.count(0) > len(start) // 3:
        return "utf-16-le" if start[0] else "utf-16-be"
    try:
        for _ in codecs.iterdecode(iter(partial(_from_start(file).read, 1 << 20), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def _text_rows(path: Path, file: IO[bytes], encoding: str, separator: str) -> Iterator[GridRow]:
    width, padding, longest = 0, f"{separator} ", csv.field_size_limit()
    dialect = csv.reader((), delimiter=separator, skipinitialspace=True).dialect
    with _reading(path), open(file.fileno(), "rb", closefd=False) as view:
        text = io.TextIOWrapper(_from_start(view), encoding, errors="replace", newline="")
        lines = chain(text, ["\n"])  # so that a quote left open in the last row runs on too
        for number, line in enumerate(lines, 1):
            taken = [line]
            # Nearly every line has no quotes or padding, and a split is twice as quick as the csv module.
            if '"' in line or "\0" in line or line[0] <= " " or padding in line or len(line) > longest:
                try:
                    cells = next(csv.reader(_running_on(taken, lines), dialect))
                except csv.Error:
                    raise BadInput(f"{path}, row {number}: {_NEVER_CLOSED if len(taken) > 1 else _TOO_LONG}") from None
            else:
                cells = line.rstrip("\r\n").split(separator)
            if number <= HEADER_WITHIN_ROWS:
                width = max(width, len(cells))
            if len(taken) > 1 and _swallows_rows(taken, cells, separator, width):
                raise BadInput(f"{path}, row {number}: {_NEVER_CLOSED}")
            yield GridRow("", number, cells)


def _running_on(taken: list[str], lines: Iterator[str]) -> Iterator[str]:
    """A row's first line, and then each that an open quote asks for, which joins those taken."""
    yield taken[0].replace("\0", "")
    for line in lines:
        taken.append(line)
        yield line.replace("\0", "")


def _swallows_rows(lines: list[str], cells: list[str], separator: str, width: int) -> bool:
    """Whether a row of several lines comes of a stray quote, and not of a cell with a line break."""
    try:
        tidied = (re.sub(r'" +(?=[,;\t|\r\n]|$)', '"', line) for line in lines)
        next(csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A second stray quote can close the first in good form. Then one cell holds a whole row's separators.
    return any(cell.count(separator) >= max(width - 1, 3) for cell in cells if "\n" in cell or "\r" in cell)


def _spooled_rows(spool: IO[bytes]) -> Iterator[GridRow]:
    end = spool.seek(0, io.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield GridRow._make(pickle.load(spool))
