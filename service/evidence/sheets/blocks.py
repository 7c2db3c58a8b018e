"""Rows set aside between the two passes, some hundreds at a time and column by column.

A whole column is split, stripped or searched in one call, which is far quicker than going cell by cell.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import chain, count, groupby, islice, repeat
from operator import attrgetter
from typing import NamedTuple

from service.evidence.sheets.layout import CARRIED_DOWN, Block, Heading, Row, Run

Columns = Sequence[Sequence[str]]  # by position. One that says the same in every row has only its first cell

BLOCK_RUNS = 32  # few enough to stay in the processor's cache
_BETWEEN = "\0"  # the cells of a column. A grid's cells never hold it
_OF_A_HAND = [field.name for field in fields(Row)][3:]


def in_blocks(runs: Iterable[Run]) -> Iterator[tuple[list[Run], Columns]]:
    for _, under_one_header in groupby(runs, attrgetter("heading")):
        while some := list(islice(under_one_header, BLOCK_RUNS)):
            columns = zip(*chain.from_iterable(run.rows for run in some), strict=True)
            yield some, [column[:1] if _is_all_one(column) else column for column in columns]


def _is_all_one(column: Sequence[str]) -> bool:
    return column[0] == column[-1] == column[len(column) // 2] and column.count(column[0]) == len(column)


class Packed(NamedTuple):
    """A block in few objects, which are quick to pickle."""

    heading: int
    first: int  # the number of its first run among the sheet's, from 1
    keys: tuple[str, ...]  # these three as in each run
    which: tuple[tuple[str, ...], ...]
    numbers: tuple[list[int], ...]
    columns: list[str]

    @classmethod
    def of(cls, first: int, runs: Sequence[Run], columns: Columns) -> "Packed":
        _, keys, which, numbers, _ = zip(*runs, strict=True)
        return cls(runs[0].heading, first, keys, which, numbers, [*map(_BETWEEN.join, columns)])

    @property
    def size(self) -> int:
        return sum(map(len, self.numbers))

    def runs(self, heading: Heading, ordinal: int, claimed: Sequence[str]) -> Iterator[tuple[int, str, list[Row]]]:
        """Each one's number, round key and rows. `claimed` names the columns of `Row.claimed`."""
        block = self._block(heading, ordinal)
        columns = block.columns
        claims = zip(*(columns[name] for name in claimed), strict=True)
        rows = map(Row, repeat(block), count(), claims, *(columns[name] for name in _OF_A_HAND))
        for number, (key, numbers) in enumerate(zip(self.keys, self.numbers, strict=True), self.first):
            yield number, key, [*islice(rows, len(numbers))]

    def _block(self, heading: Heading, ordinal: int) -> Block:
        numbers, sizes = [*chain(*self.numbers)], [*map(len, self.numbers)]
        empty = [""] * len(numbers)
        columns = defaultdict[str, Sequence[str]](lambda: empty)
        carried = dict(zip(CARRIED_DOWN, zip(*self.which, strict=True), strict=False))
        for name, position in heading.header.named().items():
            if name in carried:
                columns[name] = [*chain(*map(repeat, carried[name], sizes))]
            else:
                cells = [*map(str.strip, self.columns[position].split(_BETWEEN))]
                columns[name] = cells if len(cells) > 1 else cells * len(numbers)
        return Block(ordinal, heading, numbers, columns)
