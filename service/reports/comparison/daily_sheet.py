"""Reads a sheet of daily drop, win and hours, for tables that Pitwatch does not run.

Titles, notes, totals, repeated headers and days on which a table was shut are passed over. A table or date that is
written once and left empty beneath, as with merged cells, carries down.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path

from service.basics.errors import BadInput
from service.evidence.sheets.amounts import decimal_mark_in, parse_amount
from service.evidence.sheets.cells import CellReader, SheetOptions, conventions_from
from service.evidence.sheets.grid import open_grid
from service.evidence.sheets.headers import (
    ColumnWords,
    RowsUnderHeaders,
    SheetRow,
    carry_down,
    fits_header,
    plain_word,
    words_for,
)
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.times import DateOrder, date_order_in
from service.games.money import Money
from service.games.names import readable
from service.ledger.events.reporting import GivenDay

MOST_ROWS = 20_000

_COLUMNS = ColumnWords(
    words_for(
        table="tableid tableno tablenumber tablename",
        date="gamingday gamingdate businessdate businessday tradingday tradingdate",
        drop="totaldrop tabledrop dailydrop",
        win="winloss netwin housewin actualwin grosswin tablewin dailywin result",
        hours="hrs openhours hoursopen openinghours tablehours",
        expected="expectedwin theo theowin theoretical theoreticalwin",
    ),
    required=("date", "drop", "win", "hours"),
    last_resort={"day": "date"},  # beside a date, it is the day of the week
)
_FIGURES = ("drop", "win", "hours")
_AMOUNTS = ("drop", "win", "expected")
_SUM = re.compile(r"\b((grand|sub)[ -]?)?totals?\b|^(sum|average|avg|mean|mtd|ytd)\b", re.IGNORECASE)
_SHUT = re.compile(r"0*|closed|shut|dark|na")
_HOURS = re.compile(r"(\d+(?:[.,]\d+)?|[.,]\d+) ?(?:h|hrs?|hours?)?")
_CLOCK = re.compile(r"(\d+) ?[:h] ?([0-5]\d)(?::[0-5]\d(?:\.\d+)?| ?m(?:ins?)?)?")
_A_WHOLE_DAY = re.compile(r"1 day, 0:00:00|1900-01-01(t00:00:00)?")  # how a workbook gives 24:00
_SYMBOLS = {"£": "GBP", "€": "EUR"}


def read_daily_sheet(
    path: Path, currency: str, today: date, *, table: str = "", dates: DateOrder | None = None
) -> tuple[list[GivenDay], list[str]]:
    """Gives the days, and notes on what was passed over. `table` is for a sheet with no such column."""
    problems = Remarks(path.name)
    notes = Remarks(path.name)
    with open_grid(path, _COLUMNS.header_score) as grid:
        open_days = _open_days(RowsUnderHeaders(grid, _COLUMNS, problems), problems, notes)
        rows = list(islice(open_days, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise BadInput(f"{path.name} has more than {MOST_ROWS:,} rows. Give it in parts.")
    for row in rows:
        if "table" not in row.header.positions:
            if not table:
                raise BadInput(f"{path.name} has no column named table. Add one, or say which table it is about.")
            row["table"] = table

    marks = [decimal_mark_in(row[column]) for row in rows for column in _AMOUNTS]
    orders = [date_order_in(row["date"]) for row in rows]
    cells = CellReader(conventions_from(marks, orders, (), SheetOptions(dates=dates)), problems)
    days = []
    first_rows: dict[tuple[str, date], SheetRow] = {}
    for row in rows:
        given = _given_day(row, cells, currency, today)
        if not given:
            continue
        days.append(given)
        first = first_rows.setdefault((given.table.upper(), given.day), row)
        if first is not row:
            message = f"{given.table} on {given.day} is in {first.address.in_words()} too: give one row a day"
            problems.add(row.address, "date", message)
    problems.raise_any()
    if not days:
        raise BadInput(f"{path.name} has no day with a drop, a win or hours.")
    return days, notes.lines()


def _open_days(rows: Iterable[SheetRow], problems: Remarks, notes: Remarks) -> Iterator[SheetRow]:
    above = None
    for row in rows:
        if _is_total_or_note(row):
            notes.add(row.address, "", f"passed over: {' '.join(row.written())[:60]!r}")
        elif fits_header(row, problems):
            if row["date"] or row["table"]:  # a row with neither may be a total without a label
                carry_down(row, above, ("table", "date"))
            above = row
            if not all(_SHUT.fullmatch(plain_word(row[column])) for column in _FIGURES):
                yield row


def _is_total_or_note(row: SheetRow) -> bool:
    columns_before_drop = row.header.keys[: row.header.positions["drop"]]
    if any(_SUM.search(row[column]) for column in (*columns_before_drop, "date")):
        return True
    return len(row.written()) == 1 and not any(row[column] for column in _FIGURES)


def _given_day(row: SheetRow, cells: CellReader, currency: str, today: date) -> GivenDay | None:
    mark = cells.conventions.decimal_mark
    table = cells.read(row, "table", _table)
    day = cells.read(row, "date", _day, cells, today)
    drop = cells.read(row, "drop", _drop, mark, currency)
    win = cells.read(row, "win", _amount, mark, currency)
    minutes = cells.read(row, "hours", _minutes)
    expected = cells.optional(row, "expected", _amount, mark, currency)
    if table is None or day is None or drop is None or win is None or minutes is None:
        return None
    return GivenDay(table, day, drop, win, minutes, expected)


def _minutes(text: str) -> int:
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    clock = _CLOCK.fullmatch(plain)
    hours = _HOURS.fullmatch(plain)
    if clock:
        minutes = int(clock[1]) * 60 + int(clock[2])
    elif hours:
        minutes = round(min(float(hours[1].replace(",", ".")), 1000) * 60)
    elif _A_WHOLE_DAY.fullmatch(plain):
        minutes = 24 * 60
    else:
        raise ValueError(f"{text[:40]!r} is not a number of hours: write it as 16.5 or 16:30")
    if not 0 < minutes <= 25 * 60:
        raise ValueError(f"a table that took money was open for more than 0 hours and at most 25, not {text[:40]}")
    return minutes


def _day(text: str, cells: CellReader, today: date) -> date:
    day = datetime.fromtimestamp(cells.parse_time_ms(text) / 1000, UTC).date()
    if day > today:
        raise ValueError(f"{day} has not come yet")
    return day


def _amount(text: str, decimal_mark: str, currency: str) -> Money:
    amount = parse_amount(text, decimal_mark)
    named = {_SYMBOLS.get(each, each) for each in re.findall(r"[£€]|[A-Z]{3}", text)}
    if named - {currency} or ("$" in text and currency in _SYMBOLS.values()):
        raise ValueError(f"{text[:40]!r} is not in the venue's currency, {currency}")
    return amount


def _drop(text: str, decimal_mark: str, currency: str) -> Money:
    amount = _amount(text, decimal_mark, currency)
    if amount < 0:
        raise ValueError(f"a drop cannot be negative, as {text} is")
    return amount


def _table(text: str) -> str:
    if not 0 < len(text) <= 60:
        raise ValueError("must be a name of up to 60 characters")
    return readable(" ".join(unicodedata.normalize("NFC", text).split()))
