"""Which part of the history is wanted. Each field narrows it, and an empty one takes everything."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, ValidationError, model_validator

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.problems import in_words
from service.evidence.trials import Day, Trial
from service.games.game import Model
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

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError(f"the last day, {self.last_day}, is before the first, {self.first_day}")
        return self

    def in_words(self) -> str:
        parts = {
            "trial": self.trial,
            "table" + "s" * (len(self.tables) > 1): ", ".join(self.tables),
            "from": self.first_day,
            "to": self.last_day,
            "dealer": self.dealer,
        }
        return ", ".join(f"{word} {value}" for word, value in parts.items() if value) or "all tables and days"


def selection_from(fields: Mapping[str, object]) -> Selection:
    """From the fields as typed."""
    try:
        return Selection.model_validate(fields)
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


class Bounds(NamedTuple):
    """A selection's tables, days and dealer at one venue, ready to test rounds against."""

    tables: frozenset[str] | None = None  # in capitals
    start_ms: int = -NEVER
    end_ms: int = NEVER
    dealers: frozenset[str] = frozenset()  # a round must be dealt by each, so two leave nothing

    def within(self, selection: Selection, calendar: Calendar, trial: Trial | None) -> "Bounds":
        bounds = self._at(selection.tables)._during(calendar, selection.first_day, selection.last_day)
        if trial:
            bounds = bounds._at(trial.tables)._during(trial.calendar, trial.first_day, trial.last_day)
        return bounds._replace(dealers=self.dealers | {name_key(selection.dealer)} - {""})

    def _at(self, tables: Iterable[str]) -> "Bounds":
        wanted = frozenset(table.upper() for table in tables)
        return self._replace(tables=wanted if self.tables is None else wanted & self.tables) if wanted else self

    def _during(self, calendar: Calendar, first: date | None, last: date | None) -> "Bounds":
        return self._replace(
            start_ms=max(self.start_ms, calendar.start_ms(first) if first else -NEVER),
            end_ms=min(self.end_ms, calendar.start_ms(last + timedelta(days=1)) if last else NEVER),
        )

    def has_table(self, table: str) -> bool:
        return self.tables is None or table.upper() in self.tables

    def has_time(self, time_ms: int | None) -> bool:
        if time_ms is None:
            return (self.start_ms, self.end_ms) == (-NEVER, NEVER)
        return self.start_ms <= time_ms < self.end_ms

    def has_round(self, table: str, time_ms: int | None, dealer: str) -> bool:
        by_dealer = not self.dealers or self.dealers == {name_key(dealer)}
        return by_dealer and self.has_table(table) and self.has_time(time_ms)
