"""What is wrong with a sheet, gathered so that one run reports it all, each with its row and column."""

from typing import NamedTuple

from service.basics.errors import BadInput
from service.basics.formatting import clipped

MOST_LISTED = 1000
OWN = "\0"  # before the name of a column that is the user's own, so that none is taken for one of ours


class Header(NamedTuple):
    """Where each known column stands, and the columns that are the user's own."""

    width: int
    positions: dict[str, int]
    own: dict[str, int]

    def named(self) -> dict[str, int]:
        return self.positions | {OWN + name: position for name, position in self.own.items()}


class Place(NamedTuple):
    tab: str
    row: int
    header: Header | None = None

    def at(self, column: str = "") -> str:
        words = [f"tab {self.tab!r}"] * bool(self.tab) + [f"row {self.row}"]
        if column:
            position = self.header.positions.get(column) if self.header else None
            words.append(f"column {column}" + ("" if position is None else f" ({column_letters(position)})"))
        return ", ".join(words)


def column_letters(position: int) -> str:
    """0 gives A, and 26 gives AA."""
    return (column_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


class Remarks:
    """Messages about cells. Past a cap they are only counted, so that the wrong file cannot fill the memory."""

    def __init__(self, name: str) -> None:
        self.name, self.count = name, 0
        self._listed: list[tuple[str, int, str]] = []

    def add(self, place: Place, column: str, message: str) -> None:
        self.count += 1
        if self.count <= MOST_LISTED:
            self._listed.append((place.tab, place.row, f"{self.name}, {place.at(column)}: {clipped(message, 400)}"))

    def extend(self, more: "Remarks") -> None:
        self.count += more.count
        self._listed += more._listed[: MOST_LISTED - len(self._listed)]

    def lines(self) -> list[str]:
        lines = [line for *_, line in sorted(self._listed, key=lambda remark: remark[:2])]
        return lines + [f"{self.name}: and {self.count - MOST_LISTED} more"] * (self.count > MOST_LISTED)

    def raise_any(self) -> None:
        if self.count:
            title = f"{self.name} has {self.count} problem{'s' * (self.count > 1)}"
            raise BadInput("\n".join([title, *self.lines()]))
