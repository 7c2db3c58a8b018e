"""Which part of the history is wanted. Each field narrows it, and an empty one takes everything."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from operator import not_
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, ValidationError, model_validator

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.basics.problems import in_words
from service.evidence.played import PlayedRound
from service.evidence.sieve import Entries, Mark, Sieve
from service.evidence.trials import Day, Trial
from service.games.game import Model
from service.games.money import Money, to_major, to_minor
from service.ledger.closed import ClosedRound
from service.ledger.people import name_key
from service.ledger.search import NEVER

Mode = Literal["live", "simulated", "practice"]

EventId = Annotated[int, Field(ge=1, lt=NEVER)]


class Selection(Model):
    tables: tuple[str, ...] = ()
    first_day: Day | None = None  # gaming days, both included
    last_day: Day | None = None
    dealer: str = ""
    trial: str = ""
    mode: Mode | None = None  # none means live rounds, or simulated ones where there are no live ones
    as_of: EventId | None = None  # the id of the last event to count; none means the latest that may be shown
    # A bundle names its selection, and one that uses none of these must read as it did before there were any.
    player: str = Field("", exclude_if=not_)  # whole rounds in which that person had a hand
    only: Mark | None = Field(None, exclude_if=not_)
    least_win: Annotated[Money, Field(gt=0)] | None = Field(None, exclude_if=not_)
    rounds: tuple[tuple[str, int], ...] = Field((), exclude_if=not_)  # by table and number, as a case names them

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError(f"the last day, {self.last_day}, is before the first, {self.first_day}")
        return self

    @property
    def is_sifted(self) -> bool:
        return bool(self.player or self.only or self.least_win or self.rounds)

    @property
    def is_narrowed(self) -> bool:
        """Whether it takes less than all the venue's rounds of one mode."""
        return bool(self.tables or self.first_day or self.last_day or self.dealer or self.trial or self.is_sifted)

    def in_words(self) -> str:
        parts = {
            "trial": self.trial,
            "table" + "s" * (len(self.tables) > 1): ", ".join(self.tables),
            "from": self.first_day,
            "to": self.last_day,
            "dealer": self.dealer,
            "player": self.player,
            "only": self.only and f"{self.only} rounds",
            "wins of at least": self.least_win and to_major(self.least_win),
            "just": self.rounds and counted(len(self.rounds), "chosen round"),
        }
        return ", ".join(f"{word} {value}" for word, value in parts.items() if value) or "all tables and days"


def selection_from(fields: Mapping[str, object]) -> Selection:
    """From the fields as typed."""
    try:
        return Selection.model_validate({**fields, "least_win": _least_win(fields.get("least_win"))})
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


def _least_win(typed: object) -> Money | None:
    if not typed:
        return None
    with suppress(ValueError):
        if (amount := to_minor(typed)) > 0:
            return amount
    raise BadInput(f"The least win must be an amount above nothing, written like 250 or 7.50, not {typed}.")


class RoundFilter(NamedTuple):
    """A selection's filters at one venue, ready to test rounds against."""

    tables: frozenset[str] | None = None  # in capitals
    start_ms: int = -NEVER
    end_ms: int = NEVER
    dealers: frozenset[str] = frozenset()  # a round must be dealt by each, so two leave nothing
    sieves: tuple[Sieve, ...] = ()

    def within(self, selection: Selection, calendar: Calendar, trial: Trial | None) -> "RoundFilter":
        bounds = self._at(selection.tables)._during(calendar, selection.first_day, selection.last_day)
        if trial:
            bounds = bounds._at(trial.tables)._during(trial.calendar, trial.first_day, trial.last_day)
        return bounds._replace(dealers=self.dealers | {name_key(selection.dealer)} - {""})

    def sifted(self, selection: Selection, entries: Entries) -> "RoundFilter":
        if not selection.is_sifted:
            return self
        sieve = Sieve.of(selection.player, selection.least_win, selection.only, entries)
        chosen = [Sieve(marked=frozenset(selection.rounds))] if selection.rounds else []
        return self._replace(sieves=(*self.sieves, sieve, *chosen))

    @property
    def picks_rounds(self) -> bool:
        """Whether it takes only some of a table's rounds, so that the day's totals and trays are not about it."""
        return bool(self.dealers or self.sieves)

    @property
    def picks_by_outcome(self) -> bool:
        return bool(self.sieves)

    @property
    def picks_days(self) -> bool:
        return (self.start_ms, self.end_ms) != (-NEVER, NEVER)

    def _at(self, tables: Iterable[str]) -> "RoundFilter":
        wanted = frozenset(table.upper() for table in tables)
        return self._replace(tables=wanted if self.tables is None else wanted & self.tables) if wanted else self

    def _during(self, calendar: Calendar, first: date | None, last: date | None) -> "RoundFilter":
        return self._replace(
            start_ms=max(self.start_ms, calendar.start_ms(first) if first else -NEVER),
            end_ms=min(self.end_ms, calendar.start_ms(last + timedelta(days=1)) if last else NEVER),
        )

    def has_table(self, table: str) -> bool:
        return self.tables is None or table.upper() in self.tables

    def has_time(self, time_ms: int | None) -> bool:
        if time_ms is None:
            return not self.picks_days
        return self.start_ms <= time_ms < self.end_ms

    def overlaps(self, from_ms: int, to_ms: int) -> bool:
        """Either way round, since a clock may have gone back."""
        return min(from_ms, to_ms) < self.end_ms and self.start_ms <= max(from_ms, to_ms)

    def has_closed(self, closed: ClosedRound) -> bool:
        is_within = self._has_place(closed.table, closed.played_ms, closed.dealer)
        return is_within and all(sieve.keeps(closed) for sieve in self.sieves)

    def has_played(self, played: PlayedRound) -> bool:
        is_within = self._has_place(played.table, played.time_ms, played.dealer)
        return is_within and all(sieve.keeps_played(played) for sieve in self.sieves)

    def has_round(self, table: str, time_ms: int | None, dealer: str) -> bool:
        """For play of which no hand is on record, which no sieve keeps."""
        return not self.sieves and self._has_place(table, time_ms, dealer)

    def _has_place(self, table: str, time_ms: int | None, dealer: str) -> bool:
        by_dealer = not self.dealers or self.dealers == {name_key(dealer)}
        return by_dealer and self.has_table(table) and self.has_time(time_ms)
