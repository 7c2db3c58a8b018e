"""What the first pass learns: the games and money, which rounds are scattered, how amounts and dates are written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import TypeVar

from service.evidence.sheets.amounts import decimal_mark_in
from service.evidence.sheets.blocks import Columns
from service.evidence.sheets.cells import Conventions, SheetOptions
from service.evidence.sheets.columns import amount_columns, plain_word
from service.evidence.sheets.games import Naming
from service.evidence.sheets.layout import Heading, Run
from service.evidence.sheets.times import DateOrder, date_order_in
from service.games.house.definition import Definition

T = TypeVar("T")


class Survey:
    def __init__(self) -> None:
        self.currencies, self.modes, self.namings = set[str](), set[str](), dict[Naming, None]()
        self.as_of = 0  # the last event that an export covers
        self.scattered: dict[str, int] = {}  # how many rows each round has whose rows are not together
        self._sizes: dict[str, int] = {}  # the same, of every round
        self._marks: dict[tuple[int, int], set[str]] = defaultdict(set)  # by heading and position
        self._date_orders: set[DateOrder | None] = set()

    def take(self, heading: Heading, runs: Sequence[Run], columns: Columns) -> None:
        def distinct(*names: str) -> Iterator[Iterator[str]]:
            picked = heading.picker(*names)(columns)
            rows = islice(zip(*map(cycle, picked), strict=True), max(map(len, picked)))
            return (map(str.strip, row) for row in dict.fromkeys(rows))

        for _, key, _, numbers, _ in runs:
            if key in self._sizes:
                self._sizes[key] = self.scattered[key] = self._sizes[key] + len(numbers)
            elif key:
                self._sizes[key] = len(numbers)
        # Which of the other columns hold amounts is not known until the games are.
        positions = [heading.header.positions.get(name, -1) for name in ("ante", "net")]
        for position in (*positions, *(at for _, at in heading.others)):
            self._marks[runs[0].heading, position].update(map(decimal_mark_in, set(columns[position])))
        self._date_orders.update(date_order_in(date or time) for date, time in distinct("date", "time"))
        for currency, mode, as_of, *naming in distinct("currency", "mode", "as_of", *Naming._fields):
            self.currencies.add(currency.upper())
            self.modes.add(plain_word(mode) or "live")
            self.namings[Naming(*naming)] = None
            self.as_of = int(as_of) if as_of.isdecimal() and len(as_of) < 19 else self.as_of

    def conventions(self, headings: Sequence[Heading], games: Iterable[Definition], given: SheetOptions) -> Conventions:
        amounts = amount_columns(games)
        marks = {
            mark
            for place, heading in enumerate(headings)
            for column, position in heading.header.positions.items()
            if column in amounts
            for mark in self._marks[place, position]
        }
        orders = self._date_orders - {None}
        mixed = not given.dates and len(orders) > 1
        return Conventions(_only(marks) or "", given.dates or _only(orders), mixed, given.zone)


def _only(values: Iterable[T | None]) -> T | None:
    proven = [value for value in values if value]
    return proven[0] if len(proven) == 1 else None
