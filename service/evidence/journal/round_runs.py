"""Rounds that follow one another at a table, written like `T1:5-40`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_WRITTEN = re.compile(r"(.+):([0-9]{1,15})(?:-([0-9]{1,15}))?")


class RoundRun(NamedTuple):
    table: str
    first: int
    last: int

    @classmethod
    def read(cls, text: str) -> "RoundRun":
        found = _WRITTEN.fullmatch(text)
        if not found or int(found[3] or found[2]) < int(found[2]):
            raise ValueError("give a table and its rounds, like T1:5-40")
        return cls(found[1], int(found[2]), int(found[3] or found[2]))

    def __str__(self) -> str:
        return f"{self.table}:{self.first}" if self.first == self.last else f"{self.table}:{self.first}-{self.last}"

    def has(self, table: str, number: int) -> bool:
        return self.first <= number <= self.last and table.upper() == self.table.upper()


def runs_of(table: str, numbers: Iterable[int]) -> list[RoundRun]:
    """Gives the fewest runs that have just these rounds."""
    runs: list[RoundRun] = []
    for number in sorted(numbers):
        if runs and runs[-1].last == number - 1:
            runs[-1] = runs[-1]._replace(last=number)
        else:
            runs.append(RoundRun(table, number, number))
    return runs
