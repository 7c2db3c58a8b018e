"""Reads a sheet of daily drop, win and hours, for tables that Pitwatch does not run.

Titles, notes, totals, repeated headers and days on which a table was shut are passed over. A table or date that is
written once and left empty beneath, as with merged cells, carries down.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from service.basics.errors import BadInput
from service.evidence.sheets.amounts import decimal_mark_in, parse_amount
from service.evidence.sheets.columns import plain_word
from service.evidence.sheets.grid import HEADER_WITHIN_ROWS, Grid, open_grid
from service.evidence.sheets.problems import Header, Place, Remarks
from service.evidence.sheets.times import DateOrder, date_order_in, parse_time_ms
from service.games.money import Money
from service.games.names import readable
from service.ledger.events.reporting import GivenDay

T = TypeVar("T")

MOST_ROWS = 20_000

_WORDS = {
    "table": "table tableid tableno tablenumber tablename",
    "date": "date day gamingday gamingdate businessdate businessday tradingday tradingdate",
    "drop": "drop totaldrop tabledrop dailydrop",
    "win": "win winloss netwin housewin actualwin grosswin tablewin dailywin result",
    "hours": "hours hrs openhours hoursopen openinghours tablehours",
    "expected": "expected expectedwin theo theowin theoretical theoreticalwin",
}
_NAMES = {word: name for name, words in _WORDS.items() for word in words.split()}
_REQUIRED = ("date", "drop", "win", "hours")
_AMOUNTS = ("drop", "win", "expected")
_SUM = re.compile(r"\b((grand|sub)[ -]?)?totals?\b|^(sum|average|avg|mean|mtd|ytd)\b", re.IGNORECASE)
_SHUT = re.compile(r"0*|closed|shut|dark|na")
_HOURS = re.compile(r"(\d+(?:[.,]\d+)?|[.,]\d+) ?(?:h|hrs?|hours?)?")
_CLOCK = re.compile(r"(\d+) ?[:h] ?([0-5]\d)(?::[0-5]\d(?:\.\d+)?| ?m(?:ins?)?)?")
_A_WHOLE_DAY = re.compile(r"1 day, 0:00:00|1900-01-01t00:00:00")  # how a workbook gives 24:00
_SYMBOLS = {"£": "GBP", "€": "EUR"}


class Row(NamedTuple):
    place: Place
    cells: dict[str, str]


def _positions(cells: list[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for position, heading in enumerate(cells):
        if name := _NAMES.get(plain_word(heading)):
            found.setdefault(name, []).append(position)
    if len(found.get("date", ())) > 1:  # beside a date, "Day" is the day of the week
        found["date"] = [position for position in found["date"] if plain_word(cells[position]) != "day"] or found[
            "date"
        ]
    return found


def _header_score(cells: list[str]) -> int:
    names = _positions(cells).keys()
    return len(names) if len(names & set(_REQUIRED)) >= 2 else 0


def _rows(grid: Grid, problems: Remarks, notes: Remarks) -> Iterator[Row]:
    header, tab, found, above = None, "", False, dict[str, str]()
    for row in grid():
        if row.tab != tab:
            header, tab, above = None, row.tab, {}
        if (header or row.number <= HEADER_WITHIN_ROWS) and _header_score(row.cells):
            header, found = _header(Place(tab, row.number), row.cells, problems), True
        elif header and header.positions.keys() >= set(_REQUIRED):
            place, written = Place(tab, row.number, header), [cell.strip() for cell in row.cells]
            cells = {name: written[at] if at < len(written) else "" for name, at in header.positions.items()}
            is_sum = any(_SUM.search(cell) for cell in (*written[: header.positions["drop"]], cells["date"]))
            if is_sum or (sum(map(bool, written)) == 1 and not any(cells[name] for name in _REQUIRED[1:])):
                notes.add(place, "", f"passed over: {' '.join(filter(None, written))[:60]!r}")
            elif not tab and any(written[header.width :]):
                problems.add(place, "", "has more cells than the header: put quotes round a cell with a separator")
            elif any(written):
                own_day = bool(cells["date"] or cells.get("table"))
                above = cells | {
                    name: above.get(name, "") for name in ("table", "date") if own_day and cells.get(name) == ""
                }
                if not all(_SHUT.fullmatch(plain_word(cells[name])) for name in _REQUIRED[1:]):
                    yield Row(place, above)
    if not found:
        raise BadInput(f"{problems.name} has no header row with the columns table, {', '.join(_REQUIRED)}.")


def _header(place: Place, cells: list[str], problems: Remarks) -> Header:
    positions = _positions(cells)
    for name in _WORDS:
        if len(positions.get(name, ())) > 1:
            problems.add(place, name, "stands twice in the header")
        elif name in _REQUIRED and name not in positions:
            problems.add(place, name, "is missing from the header")
    return Header(len(cells), {name: at[0] for name, at in positions.items()}, {})


def _minutes(text: str) -> int:
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    if found := _CLOCK.fullmatch(plain):
        minutes = int(found[1]) * 60 + int(found[2])
    elif found := _HOURS.fullmatch(plain):
        minutes = round(min(float(found[1].replace(",", ".")), 1000) * 60)
    elif _A_WHOLE_DAY.fullmatch(plain):
        minutes = 24 * 60
    else:
        raise ValueError(f"{text[:40]!r} is not a number of hours: write it as 16.5 or 16:30")
    if not 0 < minutes <= 25 * 60:
        raise ValueError(f"a table that took money was open for more than 0 hours and at most 25, not {text[:40]}")
    return minutes


class _Reader:
    def __init__(self, rows: list[Row], problems: Remarks, currency: str, today: date, order: DateOrder | None) -> None:
        self._problems, self._currency, self._today = problems, currency, today
        marks = {decimal_mark_in(row.cells.get(name, "")) for row in rows for name in _AMOUNTS} - {""}
        orders = {date_order_in(row.cells["date"]) for row in rows} - {None}
        self._mark = marks.pop() if len(marks) == 1 else ""
        self._order = order or (orders.pop() if len(orders) == 1 else None)

    def cell(self, row: Row, name: str, read: Callable[[str], T]) -> T | None:
        try:
            if not row.cells[name]:
                raise ValueError("is empty")
            return read(row.cells[name])
        except ValueError as problem:
            self._problems.add(row.place, name, str(problem))
            return None

    def day(self, text: str) -> date:
        day = datetime.fromtimestamp(parse_time_ms(text, self._order) / 1000, UTC).date()
        if day > self._today:
            raise ValueError(f"{day} has not come yet")
        return day

    def amount(self, text: str) -> Money:
        amount = parse_amount(text, self._mark)
        named = {_SYMBOLS.get(each, each) for each in re.findall(r"[£€]|[A-Z]{3}", text)}
        if named - {self._currency} or ("$" in text and self._currency in _SYMBOLS.values()):
            raise ValueError(f"{text[:40]!r} is not in the venue's currency, {self._currency}")
        return amount

    def drop(self, text: str) -> Money:
        if (amount := self.amount(text)) < 0:
            raise ValueError(f"a drop cannot be negative, as {text} is")
        return amount


def _table(text: str) -> str:
    if len(text) > 60:
        raise ValueError("must be a name of up to 60 characters")
    return readable(" ".join(unicodedata.normalize("NFC", text).split()))


def read_daily_sheet(
    path: Path, currency: str, today: date, *, table: str = "", dates: DateOrder | None = None
) -> tuple[list[GivenDay], list[str]]:
    """Its days, and notes on what was passed over. `table` is for a sheet with no such column. Raises BadInput."""
    problems, notes, rows = Remarks(path.name), Remarks(path.name), list[Row]()
    with open_grid(path, _header_score) as grid:
        for row in _rows(grid, problems, notes):
            if len(rows) == MOST_ROWS:
                raise BadInput(f"{path.name} has more than {MOST_ROWS:,} rows. Give it in parts.")
            if "table" not in row.cells and not table:
                raise BadInput(f"{path.name} has no column named table. Add one, or say which table it is about.")
            rows.append(row._replace(cells={"table": table} | row.cells))
    reader, days = _Reader(rows, problems, currency, today, dates), dict[tuple[str, date], tuple[Row, GivenDay]]()
    for row in rows:
        name, day = reader.cell(row, "table", _table), reader.cell(row, "date", reader.day)
        drop, win = reader.cell(row, "drop", reader.drop), reader.cell(row, "win", reader.amount)
        minutes = reader.cell(row, "hours", _minutes)
        expected = reader.cell(row, "expected", reader.amount) if row.cells.get("expected") else None
        if name and day and minutes and drop is not None and win is not None:
            first, _ = days.setdefault((name.upper(), day), (row, GivenDay(name, day, drop, win, minutes, expected)))
            if first is not row:
                problems.add(row.place, "date", f"{name} on {day} is in {first.place.at()} too: give one row a day")
    problems.raise_any()
    if not days:
        raise BadInput(f"{path.name} has no day with a drop, a win or hours.")
    return [given for _, given in days.values()], notes.lines()
