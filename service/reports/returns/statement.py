"""A month's return as it is filed. It is stored whole in its event, so these shapes never change."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar

from service.games.game import Model
from service.games.money import Money

Key = TypeVar("Key", bound=Hashable)


class ReturnLine(Model):
    """One game at one table, for a gaming day (`2026-03-04`) or for an earlier month of the year (`2026-01`)."""

    period: str
    table: str
    game: str  # its title; empty where chips were counted and nothing was played
    banked: bool = True  # otherwise the win is rake
    rounds: int = 0
    win: Money = 0  # the house's, as last corrected
    paper_win: Money = 0  # the part that was entered from paper
    drop: Money | None = None  # None unless it was counted
    win_with_drop: Money = 0  # the part of the win from days with a counted drop
    counted_win: Money = 0  # by the chips, on those days

    @property
    def place(self) -> tuple[str, str, str]:
        return self.period, self.table, self.game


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


class Restatement(Model):
    """A line that differs from what was filed, and why."""

    was: ReturnLine
    now: ReturnLine
    causes: tuple[str, ...]


class Statement(Model):
    """All the figures and notes of one month's return."""

    month: str
    mode: str
    venue: str
    currency: str
    timezone: str
    gaming_day_starts: str
    as_of: int
    days: tuple[ReturnLine, ...]
    earlier_months: tuple[ReturnLine, ...]
    notes: tuple[str, ...] = ()
    restated: tuple[Restatement, ...] = ()  # against this month's filing before
    earlier_restated: tuple[Restatement, ...] = ()  # against the filings of earlier months

    @property
    def lines(self) -> tuple[ReturnLine, ...]:
        return self.earlier_months + self.days

    @property
    def fingerprint(self) -> str:
        """A digest of the figures, so that what is filed is what was seen."""
        figures = self.model_dump_json(include={"month", "mode", "days", "earlier_months"})
        return sha256(figures.encode()).hexdigest()[:16]
