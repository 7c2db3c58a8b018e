"""A CSV or XLSX file as numbered rows of text, whatever its name, encoding or separator.

A grid can be read more than once and is never held in memory: a workbook, which is slow to parse, is read once into a
temporary file. Row numbers are those that a spreadsheet shows, so that a message leads straight to the cell.
"""

import codecs
import csv
import io
import pickle
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date, datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from service.basics.errors import BadInput

HEADER_WITHIN_ROWS = 50
_SEPARATORS = ",;\t|"
_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_OTHER_ZIPS = {
    "manifest.sig": "a bundle, not a hand sheet: `pitwatch verify` settles its rounds again",
    "content.xml": "an OpenDocument file: save it as .xlsx or .csv",
    "workbook.bin": "a binary .xlsb workbook: save it as .xlsx or .csv",
    "Document.iwa": "a Numbers file: export it as .xlsx or .csv",
}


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
        try:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
        except OSError as problem:
            raise BadInput(f"{path} cannot be read: {problem.strerror}") from None
        spool = stack.enter_context(tempfile.TemporaryFile())
        if not file.seekable():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            file.writelines(pipe)
        start = _from_start(file).read(4)
        if start == _OLD_EXCEL:
            raise BadInput(f"{path} is an old .xls workbook, or has a password: save it as plain .xlsx or .csv")
        if start == _ZIP:
            _spool_workbook(path, file, spool)
            yield partial(_spooled_rows, spool)
        else:
            read = partial(_text_rows, path, file, _encoding(file))
            yield partial(read, max(_SEPARATORS, key=lambda separator: _best(read(separator), header_score)))


def _from_start(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return file


def _best(rows: Iterator[GridRow], header_score: HeaderScore) -> int:
    return max((header_score(row.cells) for row in islice(rows, HEADER_WITHIN_ROWS)), default=0)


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
    number = 0
    with open(file.fileno(), "rb", closefd=False) as view:
        text = io.TextIOWrapper(_from_start(view), encoding, errors="replace", newline="")
        try:
            for number, cells in enumerate(csv.reader(text, delimiter=separator, skipinitialspace=True), 1):
                yield GridRow("", number, cells)
        except csv.Error as problem:
            raise BadInput(f"{path}, row {number + 1}: not CSV, or a quote is never closed ({problem})") from None


def _spool_workbook(path: Path, file: IO[bytes], spool: IO[bytes]) -> None:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(file) as archive:
            names = {name.rpartition("/")[2] for name in archive.namelist()}
        for mark, advice in _OTHER_ZIPS.items():
            if mark in names:
                raise BadInput(f"{path} is {advice}")
        with warnings.catch_warnings(action="ignore"):  # openpyxl's remarks on styles and extensions that it skips
            for tab in load_workbook(file, read_only=True, data_only=True).worksheets:
                tab.reset_dimensions()  # some programs state the wrong size
                for number, values in enumerate(tab.iter_rows(values_only=True), 1):
                    pickle.dump((tab.title, number, [_as_text(value) for value in values]), spool)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, OSError) as problem:
        raise BadInput(f"{path} is not an XLSX workbook that can be read ({problem})") from None


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Nine decimals drop a formula's binary noise and keep a time's seconds. A stored 1.234 gets a fourth
        # decimal so that it is never taken for a thousand and more.
        text = f"{value:.9f}".rstrip("0").rstrip(".")
        return f"{text}0" if text[-4:-3] == "." else text
    if isinstance(value, datetime | date | time):
        return value.isoformat()
    return "" if value is None else str(value)


def _spooled_rows(spool: IO[bytes]) -> Iterator[GridRow]:
    end = spool.seek(0, io.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield GridRow(*pickle.load(spool))
