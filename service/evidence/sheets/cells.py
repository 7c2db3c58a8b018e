"""Reads a sheet's cells by its own conventions. A cell that cannot be read becomes a problem, and gives None."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from service.evidence.sheets.amounts import decimal_mark_in, parse_amount
from service.evidence.sheets.columns import AMOUNTS
from service.evidence.sheets.layout import Row
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.times import DateOrder, date_order_in, parse_time_ms
from service.evidence.sheets.values import FIRST3_ON, is_blank, read_pays, read_word
from service.games.money import Money
from service.games.three_card_draw.settlement import Paytables

T = TypeVar("T")

_amounts_of = attrgetter(*AMOUNTS)


class SheetOptions(NamedTuple):
    """What the user says about a sheet."""

    paytables: Paytables = Paytables()  # the fields that were set come before the sheet's own columns
    dates: DateOrder | None = None


@dataclass
class Conventions:
    """What a sheet's unambiguous cells prove about the rest. A sheet that proves both ways proves nothing."""

    marks: set[str] = field(default_factory=set)
    date_orders: set[DateOrder | None] = field(default_factory=set)

    def learn(self, row: Row) -> None:
        cells = row.cells
        self.marks.update(map(decimal_mark_in, _amounts_of(cells)))
        self.date_orders.add(date_order_in(cells.date or cells.time))


def _only(values: Iterable[T | None]) -> T | None:
    proven = [value for value in values if value]
    return proven[0] if len(proven) == 1 else None


@lru_cache(maxsize=64)
def _paytables(**given: Any) -> Paytables:
    return Paytables(**{name: value for name, value in given.items() if value})


class CellReader:
    def __init__(self, options: SheetOptions, conventions: Conventions, problems: Remarks, doubts: Remarks) -> None:
        """`doubts` takes the times that cannot be read, which stop a report but not a settlement."""
        self.problems, self._doubts = problems, doubts
        self.given_pays = options.paytables.model_dump(exclude_unset=True)
        self._mark = _only(conventions.marks) or ""
        self._order = options.dates or _only(conventions.date_orders)
        self._mixed_dates = not options.dates and len(conventions.date_orders - {None}) > 1

    def read(self, row: Row, column: str, reader: Callable[..., T], *arguments: object) -> T | None:
        try:
            return reader(getattr(row.cells, column), *arguments)
        except ValueError as problem:
            self.problems.add(row.place, column, str(problem) if getattr(row.cells, column) else "is empty")
            return None

    def optional(self, row: Row, column: str, reader: Callable[..., T], *arguments: object) -> T | None:
        return self.read(row, column, reader, *arguments) if getattr(row.cells, column) else None

    def amount(self, row: Row, column: str) -> Money | None:
        text = getattr(row.cells, column)
        try:  # seven cells in each row come this way, so the usual case goes direct
            return parse_amount(text, self._mark) if text else None
        except ValueError:
            return self.read(row, column, parse_amount, self._mark)

    def wager(self, row: Row, column: str) -> Money | None:
        amount = 0 if is_blank(getattr(row.cells, column)) else self.amount(row, column)
        if amount and amount < 0:
            self.problems.add(row.place, column, "a wager cannot be negative")
            return None
        return amount

    def time_ms(self, row: Row) -> int | None:
        date = row.cells.date.removesuffix("T00:00:00")
        text = row.cells.time if len(row.cells.time) > 15 else f"{date} {row.cells.time}".strip()
        try:
            return parse_time_ms(text, self._order) if text else None
        except ValueError as problem:
            mixed = " (the sheet has dates both ways round)" * self._mixed_dates
            self._doubts.add(row.place, "date" if date else "time", f"{problem}{mixed}")
            return None

    def paytables(self, row: Row) -> Paytables:
        written = {
            "first3": self.optional(row, "first3_pays", read_pays, "first3"),
            "bonus": self.optional(row, "bonus_pays", read_pays, "bonus"),
            "first3_on": self.optional(row, "first3_on", read_word, FIRST3_ON),
        }
        return _paytables(**written | self.given_pays)
