"""Reads a sheet's cells by its own conventions. A cell that cannot be read becomes a problem, and gives None."""

from collections.abc import Callable, Mapping
from datetime import UTC, tzinfo
from typing import NamedTuple, TypeVar

from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.layout import Row
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.times import DateOrder, parse_time_ms
from service.evidence.sheets.values import is_blank
from service.games.house.definition import Definition
from service.games.money import Money

T = TypeVar("T")


class SheetOptions(NamedTuple):
    """What the user says about a sheet. It comes before the sheet's own columns."""

    game: Definition | None = None
    paytables: Mapping[str, object] = {}  # as a table's setting
    dates: DateOrder | None = None
    zone: tzinfo = UTC  # of the times that name none


class Conventions(NamedTuple):
    """What a sheet's unambiguous cells prove about the rest. A sheet that proves both ways proves nothing."""

    decimal_mark: str
    date_order: DateOrder | None
    mixed_dates: bool
    zone: tzinfo


class Findings(NamedTuple):
    problems: Remarks
    notes: Remarks
    differences: Remarks  # nets that are not what was due
    doubtful_times: Remarks  # which stop a report, but not a settlement

    @classmethod
    def about(cls, name: str) -> "Findings":
        return cls(*(Remarks(name) for _ in cls._fields))

    def extend(self, more: "Findings") -> None:
        for remarks, others in zip(self, more, strict=True):
            remarks.extend(others)


class CellReader:
    def __init__(self, conventions: Conventions, findings: Findings) -> None:
        self._conventions, self.findings, self.problems = conventions, findings, findings.problems
        self.decimal_mark = conventions.decimal_mark

    def read(self, row: Row, column: str, reader: Callable[..., T], *arguments: object) -> T | None:
        text = row.text(column)
        try:
            return reader(text, *arguments)
        except ValueError as problem:
            self.problems.add(row.place, column, str(problem) if text else "is empty")
            return None

    def optional(self, row: Row, column: str, reader: Callable[..., T], *arguments: object) -> T | None:
        return self.read(row, column, reader, *arguments) if row.text(column) else None

    def amount(self, row: Row, column: str) -> Money | None:
        return self.optional(row, column, parse_amount, self.decimal_mark)

    def wager(self, row: Row, column: str) -> Money | None:
        amount = 0 if is_blank(row.text(column)) else self.amount(row, column)
        if amount and amount < 0:
            self.problems.add(row.place, column, f"a {'cap' if column == 'cap' else 'wager'} cannot be negative")
            return None
        return amount

    def time_ms(self, row: Row) -> int | None:
        date, time = row.text("date").removesuffix("T00:00:00"), row.text("time")
        text = time if len(time) > 15 else f"{date} {time}".strip()
        try:
            return parse_time_ms(text, self._conventions.date_order, self._conventions.zone) if text else None
        except ValueError as problem:
            mixed = " (the sheet has dates both ways round)" * self._conventions.mixed_dates
            self.findings.doubtful_times.add(row.place, "date" if date else "time", f"{problem}{mixed}")
            return None
