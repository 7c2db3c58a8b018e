"""What the venue states for its reports: its trials, its monthly returns, and figures from outside Pitwatch."""

from datetime import date, time

from msgspec import Struct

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
    """With `gaming_day_starts`, this fixes the trial's bounds, whatever the configuration says later."""

    gaming_day_starts: time

    rules: dict[str, Json]
    """The rules that each table had when the trial was declared."""


class ReturnFiled(Event, frozen=True):
    """A month's return was filed. This holds the whole statement, so that nothing which happens later can change it.

    reports/returns/statement.py describes the lines and the restatements.
    """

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

    days: tuple[Json, ...]
    """A line for each gaming day, table and game."""

    earlier_months: tuple[Json, ...]
    """A line for each earlier month of the year, table and game."""

    notes: tuple[str, ...]

    restated: tuple[Json, ...]
    """What has changed since this month was last filed."""

    earlier_restated: tuple[Json, ...]
    """What has changed in earlier months since they were filed."""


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
