"""Adds up the lines of a return."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from service.games.money import Money
from service.ledger.events.reporting import ReturnLine

Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True)
class ReturnSum:
    rounds: int = 0
    win: Money = 0
    paper_win: Money = 0
    drop: Money | None = None
    win_with_drop: Money = 0
    counted_win: Money = 0
    banked_drop: Money = 0  # these two make the hold
    banked_win: Money = 0

    def add(self, line: ReturnLine) -> None:
        self.rounds += line.rounds
        self.win += line.win
        self.paper_win += line.paper_win
        if line.drop is None:
            return
        self.drop = (self.drop or 0) + line.drop
        self.win_with_drop += line.win_with_drop
        self.counted_win += line.counted_win
        if line.banked:
            self.banked_drop += line.drop
            self.banked_win += line.win_with_drop

    @property
    def win_outside_hold(self) -> Money:
        return self.win - self.banked_win

    @property
    def hold(self) -> float | None:
        """The win as a share of the drop, over the days whose drop was counted, in games that the house banks."""
        return self.banked_win / self.banked_drop if self.banked_drop else None


def month_of(period: str) -> str:
    """Gives `2026-03` for `2026-03-04`, and for that month itself."""
    return period[:7]


def total(lines: Iterable[ReturnLine]) -> ReturnSum:
    whole = ReturnSum()
    for line in lines:
        whole.add(line)
    return whole


def grouped(lines: Iterable[ReturnLine], key: Callable[[ReturnLine], Key]) -> dict[Key, list[ReturnLine]]:
    groups: dict[Key, list[ReturnLine]] = {}
    for line in lines:
        groups.setdefault(key(line), []).append(line)
    return groups
