"""Writes plain tables as an XLSX workbook. Text is always written as text, never as a formula."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import IO, Literal, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

CellType = Literal["text", "count", "amount", "time"]

MOST_ROWS = 1_048_575  # under the header
_CREATED = datetime(1980, 1, 1)  # fixed, so that the same rounds always give the same bytes


class Column(NamedTuple):
    name: str
    type: CellType = "text"
    width: int = 0  # in characters, where the name is too short a guide


class Worksheet(NamedTuple):
    name: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[str]]  # with numbers as `7.50`, and times as `2026-03-01T17:05:00Z`


def write_workbook(file: IO[bytes], worksheets: Iterable[Worksheet]) -> None:
    """Writes the worksheets row by row, in constant memory. One that is too long goes on in another."""
    with tempfile.TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True, "remove_timezone": True}
        workbook = Workbook(file, options)
        workbook.set_properties({"created": _CREATED})
        for worksheet in worksheets:
            for part in _parts_that_fit(worksheet):
                _add_worksheet(workbook, part)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk


def _parts_that_fit(worksheet: Worksheet) -> Iterator[Worksheet]:
    rows = iter(worksheet.rows)
    yield worksheet._replace(rows=islice(rows, MOST_ROWS))
    for number, first_row in enumerate(rows, 2):
        more_rows = chain([first_row], islice(rows, MOST_ROWS - 1))
        yield Worksheet(f"{worksheet.name} {number}", worksheet.columns, more_rows)


def _add_worksheet(workbook: Workbook, worksheet: Worksheet) -> None:
    bold = workbook.add_format({"bold": True})
    amount = workbook.add_format({"num_format": "#,##0.00"})
    time = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    text_even_if_edited = workbook.add_format({"num_format": "@", "quote_prefix": True})

    tab = workbook.add_worksheet(worksheet.name)
    tab.freeze_panes(1, 0)
    for position, column in enumerate(worksheet.columns):
        tab.set_column(position, position, max(column.width, len(column.name) + 4))
        tab.write_string(0, position, column.name, bold)

    row_number = 0
    for row_number, row in enumerate(worksheet.rows, 1):
        for position, text in enumerate(row):
            if not text:
                continue
            cell_type = worksheet.columns[position].type
            if cell_type == "count":
                tab.write_number(row_number, position, int(text))
            elif cell_type == "amount":
                tab.write_number(row_number, position, float(text), amount)
            elif cell_type == "time":
                tab.write_datetime(row_number, position, datetime.fromisoformat(text), time)
            elif text.lstrip().startswith(("=", "+", "-", "@")):
                tab.write_string(row_number, position, text, text_even_if_edited)
            else:
                tab.write_string(row_number, position, text)
    tab.autofilter(0, 0, row_number, len(worksheet.columns) - 1)
