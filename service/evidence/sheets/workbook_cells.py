"""Reads a workbook's cells as text, with calamine.

calamine fills in every cell between a tab's corners, and aborts if it cannot have the memory: two cells in a file of
2 kB can ask for 3 GB. So it runs in a process of its own, which the kernel holds to limits.
"""

import csv
import errno
import io
import resource
import sys
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import cast

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum

# Exit statuses.
DAMAGED = 1
TOO_MUCH = 3
DISK_FULL = 4

_DAY_ONE = date(1900, 1, 1)


def _set_limits(room: int) -> None:
    """Allows several times what a real workbook needs. `room` is the most bytes that this one may unpack to."""
    limits = {
        resource.RLIMIT_AS: (256 << 20) + 2 * room,
        resource.RLIMIT_CPU: 3 + room // 5_000_000,
        resource.RLIMIT_FSIZE: room,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        _, inherited = resource.getrlimit(kind)
        if inherited == resource.RLIM_INFINITY or limit < inherited:
            resource.setrlimit(kind, (limit, limit))


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\0", " ").strip()
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, datetime) and value.date() == _DAY_ONE:  # a time that a formula carried past midnight
        return value.time().isoformat()
    if isinstance(value, timedelta):  # the same, in the format [h]:mm, which shows it as 24:05
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, CellError):
        return value.value
    return str(value)


def _number_text(value: float) -> str:
    # Nine decimals drop a formula's binary noise, and keep a time's seconds.
    text = f"{value:z.9f}".rstrip("0").rstrip(".")
    _, _, decimals = text.partition(".")
    # A stored 1.234 gets a fourth decimal, so that it is never taken for a thousand and more.
    return f"{text}0" if len(decimals) == 3 else text


def _rows(workbook: CalamineWorkbook) -> Iterator[list[str]]:
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        tab = workbook.get_sheet_by_index(index, load_merged_cells=False)
        if tab.start is None:
            continue
        # calamine gives the empty rows above the first cell, but not the empty columns to its left.
        left_margin = [""] * tab.start[1]
        rows = cast(Iterator[list[object]], tab.iter_rows(preserve_errors=True))
        for number, values in enumerate(rows, 1):
            if values.count("") < len(values):
                yield [about.name or "?", str(number), *left_margin, *map(_text, values)]


def print_cells(room: int) -> int:
    """Prints the workbook on standard input as CSV, and gives the exit status. It limits this process for good."""
    _set_limits(room)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
            csv.writer(output).writerows(_rows(workbook))
    except MemoryError:
        return TOO_MUCH
    except CalamineError as problem:
        return TOO_MUCH if "Cell limit exceeded" in str(problem) else DAMAGED
    except OSError as problem:
        if problem.errno == errno.ENOSPC:
            return DISK_FULL
        return TOO_MUCH if problem.errno == errno.EFBIG else DAMAGED
    return 0
