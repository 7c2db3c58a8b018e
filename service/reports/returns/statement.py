"""A month's return as it is filed. It is stored whole in its event, so these shapes never change."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar

from service.games.game import Model
from service.games.money import Money

Key = TypeVar("Key", bound=Hashable)


class Line(Model):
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
class Sum:
    rounds: int = 0
    win: Money = 0
    paper_win: Money = 0
    drop: Money | None = None
    win_with_drop: Money = 0
    counted_win: Money = 0
    banked_drop: Money = 0
    banked_win: Money = 0

    def add(self, line: Line) -> "Sum":
        self.rounds += line.rounds
        self.win += line.win
        self.paper_win += line.paper_win
        if line.drop is not None:
            self.drop = (self.drop or 0) + line.drop
            self.win_with_drop += line.win_with_drop
            self.counted_win += line.counted_win
            self.banked_drop += line.drop * line.banked
            self.banked_win += line.win_with_drop * line.banked
        return self

    @property
    def win_outside_hold(self) -> Money:
        return self.win - self.banked_win

    @property
    def hold(self) -> float | None:
        """Over the days whose drop was counted, in games that the house banks."""
        return self.banked_win / self.banked_drop if self.banked_drop else None


def total(lines: Iterable[Line]) -> Sum:
    whole = Sum()
    for line in lines:
        whole.add(line)
    return whole


def grouped(lines: Iterable[Line], key: Callable[[Line], Key]) -> dict[Key, list[Line]]:
    groups: dict[Key, list[Line]] = {}
    for line in lines:
        groups.setdefault(key(line), []).append(line)
    return groups


class Restatement(Model):
    was: Line
    now: Line
    causes: tuple[str, ...]


class Statement(Model):
    month: str
    mode: str
    venue: str
    currency: str
    timezone: str
    gaming_day_starts: str
    as_of: int
    days: tuple[Line, ...]
    earlier_months: tuple[Line, ...]
    notes: tuple[str, ...] = ()
    restated: tuple[Restatement, ...] = ()  # against this month's filing before
    earlier_restated: tuple[Restatement, ...] = ()  # against the filings of earlier months

    @property
    def lines(self) -> tuple[Line, ...]:
        return self.earlier_months + self.days

    @property
    def fingerprint(self) -> str:
        """Of the figures, so that what is filed is what was seen."""
        figures = self.model_dump_json(include={"month", "mode", "days", "earlier_months"})
        return sha256(figures.encode()).hexdigest()[:16]
