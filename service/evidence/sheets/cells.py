"""Reads a sheet's cells by its own conventions. A cell that cannot be read becomes a problem, and gives None."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, time, tzinfo
from typing import Literal, NamedTuple, TypeVar

from service.evidence.sheets.amounts import parse_amount
from service.evidence.sheets.headers import SheetRow
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.times import ClockStyle, DateOrder, clock_style_in, parse_time_ms, spelt_out
from service.games.house.definition import Definition
from service.games.money import Money

T = TypeVar("T")

_LAST_HOUR = 24

NightDate = Literal["evening", "calendar"]
"""The date that a sheet has if it was begun after midnight: the evening's, or the one that the calendar then showed."""


class SheetOptions(NamedTuple):
    """What the user says about a sheet. It comes before the sheet's own columns."""

    game: Definition | None = None
    paytables: Mapping[str, object] = {}  # as a table's setting
    dates: DateOrder | None = None
    zone: tzinfo = UTC  # of the times that name none
    night_ends: time = time(0)  # when the venue's gaming day starts
    night_date: NightDate | None = None


class SheetConventions(NamedTuple):
    """How a sheet writes amounts and dates."""

    decimal_mark: str  # empty if it is not known
    date_order: DateOrder | None
    has_mixed_dates: bool
    has_dotted_times: bool  # and none that are run together, so that `21` is what is left of `21.00`
    zone: tzinfo


def conventions_from(
    marks: Iterable[str],
    orders: Iterable[DateOrder | None],
    clocks: Collection[ClockStyle | None],
    options: SheetOptions,
) -> SheetConventions:
    """Gives what a sheet's unambiguous cells prove about the rest. A sheet that proves both ways proves nothing."""
    proven_marks = list({mark for mark in marks if mark})
    proven_orders = [options.dates] if options.dates else list({order for order in orders if order})
    return SheetConventions(
        decimal_mark=proven_marks[0] if len(proven_marks) == 1 else "",
        date_order=proven_orders[0] if len(proven_orders) == 1 else None,
        has_mixed_dates=len(proven_orders) > 1,
        has_dotted_times="dotted" in clocks and "run together" not in clocks,
        zone=options.zone,
    )


class CellReader:
    def __init__(self, conventions: SheetConventions, problems: Remarks) -> None:
        self.conventions = conventions
        self.problems = problems

    def read(self, row: SheetRow, column: str, parse: Callable[..., T], *arguments: object) -> T | None:
        """Gives `parse(text, *arguments)`, where `parse` raises ValueError with the cause."""
        text = row[column]
        try:
            return parse(text, *arguments)
        except ValueError as problem:
            self.problems.add(row.address, column, str(problem) if text else "is empty")
            return None

    def optional(self, row: SheetRow, column: str, parse: Callable[..., T], *arguments: object) -> T | None:
        """Works like `read`, but gives None for an empty cell."""
        text = row.get(column)
        try:
            return parse(text, *arguments) if text else None
        except ValueError as problem:
            self.problems.add(row.address, column, str(problem))
            return None

    def amount(self, row: SheetRow, column: str) -> Money | None:
        return self.optional(row, column, parse_amount, self.conventions.decimal_mark)

    def parse_clock(self, text: str) -> str:
        """Spells out a cell of the `time` column. Raises ValueError if it may be either an hour or a minute."""
        if clock_style_in(text) == "cut short" and not self.conventions.has_dotted_times:
            readings = f"{text:0>2}:00 or 00:{text:0>2}" if 0 < int(text) <= _LAST_HOUR else f"00:{text:0>2}"
            raise ValueError(f"{text!r} may be {readings} without its zeros: write it with a colon")
        return spelt_out(text)

    def parse_time_ms(self, text: str, days_later: int = 0, *, is_exported: bool = False) -> int:
        """Reads a date and time. An export's are in UTC, though a workbook's cells cannot say so."""
        zone = UTC if is_exported else self.conventions.zone
        try:
            return parse_time_ms(text, self.conventions.date_order, zone, days_later)
        except ValueError as problem:
            if self.conventions.has_mixed_dates:
                raise ValueError(f"{problem} (the sheet has dates both ways round)") from None
            raise
