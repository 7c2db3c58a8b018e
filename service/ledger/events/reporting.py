"""What the venue states for its reports: its trials, its monthly returns, and figures from outside Pitwatch."""

from datetime import date, time
from hashlib import sha256

from msgspec import Struct, json

from service.games.game import Event, Json
from service.games.money import Money


class TrialDeclared(Event, frozen=True):
    """A game is on trial at some tables for a run of gaming days. A later event with the same name amends it."""

    type = "trial_declared"

    name: str

    proprietor: str
    """Who owns the game."""

    licence: str
    """The licence under which it is offered."""

    tables: tuple[str, ...]
    first_day: date
    last_day: date

    timezone: str
    """With `gaming_day_starts`, the venue's setting for the trial's first day when it was declared."""

    gaming_day_starts: time

    rules: dict[str, Json]
    """The rules that each table had when the trial was declared."""

    has_venues_days: bool = False
    """Whether its days are the venue's. Earlier releases cut all of a trial's days by the setting above."""


class ReturnLine(Struct, frozen=True):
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


class Restatement(Struct, frozen=True):
    """A line that differs from what was filed, and why."""

    was: ReturnLine
    now: ReturnLine
    causes: tuple[str, ...]


class ReturnStatement(Event, frozen=True):
    """All the figures and notes of one month's return. Filing stores it whole, so that nothing later can change it."""

    type = "return_filed"

    month: str
    """Such as "2026-03"."""

    mode: str
    """Whether the play was live or simulated."""

    venue: str
    currency: str
    timezone: str
    gaming_day_starts: str

    as_of: int
    """The id of the last event that the figures cover."""

    days: tuple[ReturnLine, ...]
    """A line for each gaming day, table and game."""

    earlier_months: tuple[ReturnLine, ...]
    """A line for each earlier month of the year, table and game."""

    notes: tuple[str, ...]

    restated: tuple[Restatement, ...]
    """What has changed since this month was last filed."""

    earlier_restated: tuple[Restatement, ...]
    """What has changed in earlier months since they were filed."""

    day_changes: tuple[str, ...] | None = None
    """In words, each change of `timezone` or `gaming_day_starts` after the month's first day.

    It is None from earlier releases, which cut all of history by one setting.
    """

    @property
    def lines(self) -> tuple[ReturnLine, ...]:
        return self.earlier_months + self.days

    @property
    def fingerprint(self) -> str:
        """A digest of the figures, so that what is filed is what was seen."""
        figures = {"month": self.month, "mode": self.mode, "days": self.days, "earlier_months": self.earlier_months}
        return sha256(json.encode(figures)).hexdigest()[:16]


class GivenDay(Struct, frozen=True):
    """One table's figures for one gaming day, as the venue gave them."""

    table: str
    day: date
    drop: Money
    win: Money

    minutes: int
    """How long the table was open."""

    expected: Money | None
    """The win that the venue expected, if it said."""


class DailyFiguresGiven(Event, frozen=True):
    """The venue gave figures for tables or days that Pitwatch did not run, to compare trials with."""

    type = "daily_figures_given"

    file: str
    """The name of the sheet that they came from."""

    days: tuple[GivenDay, ...]

    replaces_all: bool = False
    """Whether all the figures given earlier are withdrawn."""
