"""A hand sheet as settled rounds.

The sheet is read twice. The first pass learns its conventions and counts each round's rows, so that the second can hand
on a round as soon as it is complete: memory stays small, even where the sheet is sorted by seat or player. Problems are
raised together at the end, so nothing should be printed until the last round has been taken.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from service.evidence.played import PlayedHand, PlayedRound
from service.evidence.sheets.cells import CellReader, Conventions, SheetOptions
from service.evidence.sheets.columns import NETS, header_score, plain_word
from service.evidence.sheets.grid import Grid, open_grid
from service.evidence.sheets.layout import Row, hand_rows
from service.evidence.sheets.problems import Remarks
from service.evidence.sheets.rounds import read_round
from service.evidence.sheets.values import OUTCOMES
from service.games.money import to_major
from service.games.three_card_draw.rules import SEATS


class SheetRound(NamedTuple):
    played: PlayedRound
    rows: list[Row]  # one for each hand
    ordinals: list[int]  # each row's place among the sheet's hands, from 0


class Sheet:
    def __init__(self, name: str, grid: Grid, options: SheetOptions, times_matter: bool) -> None:
        self.problems, self.notes, self.differences = Remarks(name), Remarks(name), Remarks(name)
        self.doubtful_times = self.problems if times_matter else Remarks(name)
        self.columns: set[str] = set()
        self.own_columns: dict[str, int] = {}
        self.currencies: set[str] = set()
        self.modes: set[str] = set()
        self.as_of = 0  # the last event that an export covers
        self._grid, self._sizes = grid, Counter[str]()
        conventions = Conventions()
        header = None
        for row in hand_rows(grid, self.problems, self.notes):
            conventions.learn(row)
            self._sizes[row.round_key] += 1
            self.currencies.add(row.cells.currency.upper())
            self.modes.add(plain_word(row.cells.mode) or "live")
            if row.place.header and row.place.header is not header:
                header = row.place.header
                self.columns.update(header.positions)
                self.own_columns |= header.own
                self.as_of = int(row.cells.as_of) if row.cells.as_of.isdecimal() else self.as_of
        self.cells = CellReader(options, conventions, self.problems, self.doubtful_times)

    def rounds(self) -> Iterator[SheetRound]:
        for number, group in enumerate(self._groups(), 1):
            rows = list(group.values())
            stated = [[self.cells.amount(row, column) for column in NETS] for row in rows]
            if played := read_round(rows, number, self.cells):
                for row, hand, nets in zip(rows, played.hands, stated, strict=True):
                    self._compare(row, hand, nets)
                yield SheetRound(played, rows, list(group))
        self.problems.raise_any()

    def _groups(self) -> Iterator[dict[int, Row]]:
        waiting: dict[str, dict[int, Row]] = {}
        again = Remarks(self.problems.name)  # the first pass has said it all
        for ordinal, row in enumerate(hand_rows(self._grid, again, again)):
            key = row.round_key
            if not key and key in waiting and not _same_deal(list(waiting[key].values()), row):
                yield waiting.pop(key)
            group = waiting.setdefault(key, {})
            group[ordinal] = row
            if key and len(group) == self._sizes[key]:
                yield waiting.pop(key)
        yield from waiting.values()

    def _compare(self, row: Row, hand: PlayedHand, stated: list[int | None]) -> None:
        due = (*hand.settlement.nets, hand.settlement.net)
        for column, written, amount in zip(NETS, stated, due, strict=True):
            if written is not None and written != amount:
                if column == "net":
                    self.differences.add(row.place, column, f"is {to_major(written)}, but {to_major(amount)} was due")
                elif stated[-1] in (None, due[-1]):
                    self.notes.add(row.place, column, f"is {to_major(written)}, but works out at {to_major(amount)}")
        outcome = OUTCOMES.get(plain_word(row.cells.outcome), hand.settlement.outcome)
        if outcome != hand.settlement.outcome and stated[-1] in (None, due[-1]):
            self.notes.add(row.place, "outcome", f"is {outcome}, but works out as {hand.settlement.outcome}")


def _same_deal(rows: list[Row], row: Row) -> bool:
    """Where rounds have no numbers: whether a row goes on from those above, at a later seat against the same hand."""
    first, last, cells = rows[0].cells, rows[-1].cells, row.cells
    later_seat = "" < last.seat < cells.seat and len(rows) < SEATS
    return later_seat and cells.table == first.table and cells.dealer_cards in ("", first.dealer_cards)


@contextmanager
def open_sheet(path: Path, options: SheetOptions, *, times_matter: bool = True) -> Iterator[Sheet]:
    with open_grid(path, header_score) as grid:
        yield Sheet(str(path), grid, options, times_matter)
