"""What is wrong with a sheet, gathered so that one run reports it all, each with its row and column."""

from collections.abc import Mapping
from typing import NamedTuple

from service.basics.errors import BadInput
from service.basics.formatting import clipped

MOST_LISTED = 1000


class RowAddress(NamedTuple):
    tab: str
    row: int
    positions: Mapping[str, int] = {}  # of the named columns above it

    def in_words(self, column: str = "") -> str:
        """Gives words such as `tab 'March', row 4, column net (S)`."""
        words = f"tab {self.tab!r}, row {self.row}" if self.tab else f"row {self.row}"
        if column in self.positions:
            return f"{words}, column {column} ({column_letters(self.positions[column])})"
        return f"{words}, column {column}" if column else words


def column_letters(position: int) -> str:
    """Gives a column's name in a spreadsheet: A for 0, and AA for 26."""
    rounds, letter = divmod(position, 26)
    prefix = column_letters(rounds - 1) if rounds else ""
    return prefix + chr(ord("A") + letter)


class Remarks:
    """Messages about cells. Past a cap they are only counted, so that the wrong file cannot fill the memory."""

    def __init__(self, name: str) -> None:
        self.name = name  # of the file
        self.count = 0
        self._listed: list[tuple[RowAddress, str]] = []

    def add(self, address: RowAddress, column: str, message: str) -> None:
        self.count += 1
        if self.count <= MOST_LISTED:
            self._listed.append((address, f"{self.name}, {address.in_words(column)}: {clipped(message, 400)}"))

    def extend(self, more: "Remarks") -> None:
        self.count += more.count
        self._listed += more._listed[: MOST_LISTED - len(self._listed)]

    def lines(self) -> list[str]:
        in_order = sorted(self._listed, key=lambda remark: (remark[0].tab, remark[0].row))
        lines = [line for _, line in in_order]
        if self.count > MOST_LISTED:
            lines.append(f"{self.name}: and {self.count - MOST_LISTED} more")
        return lines

    def raise_any(self) -> None:
        if self.count:
            noun = "problem" if self.count == 1 else "problems"
            raise BadInput("\n".join([f"{self.name} has {self.count} {noun}", *self.lines()]))


class SheetRemarks:
    """All that there is to say about a hand sheet, or about a part of it."""

    def __init__(self, name: str) -> None:
        self.problems = Remarks(name)
        self.notes = Remarks(name)
        self.differences = Remarks(name)  # nets that are not what was due
        self.doubtful_times = Remarks(name)  # where times matter, these are problems instead
        self.rows_passed_over = 0  # that have something written in them, but no hand

    def extend(self, more: "SheetRemarks") -> None:
        self.problems.extend(more.problems)
        self.notes.extend(more.notes)
        self.differences.extend(more.differences)
        self.doubtful_times.extend(more.doubtful_times)
        self.rows_passed_over += more.rows_passed_over
