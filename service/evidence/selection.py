"""Which part of the history is wanted. Each field narrows it, and an empty one takes everything."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from service.basics.clock import Calendar
from service.basics.errors import BadInput
from service.basics.formatting import counted
from service.basics.problems import in_words
from service.evidence.trials import Day, Trial
from service.games.game import Model
from service.games.money import Money, to_major, to_minor
from service.ledger.people import name_key
from service.ledger.players import Players
from service.ledger.round_filter import RoundFilter, WantedHand
from service.ledger.round_index import RoundMark
from service.ledger.search import NEVER

Mode = Literal["live", "simulated", "practice"]

EventId = Annotated[int, Field(ge=1, lt=NEVER)]

FILTER_NAMES = {
    "trial": "trial",
    "table": "tables",
    "from": "first_day",
    "to": "last_day",
    "dealer": "dealer",
    "player": "player",
    "only": "only",
    "least-win": "least_win",
    "mode": "mode",
    "as-of": "as_of",
}
"""The fields of a Selection, by the one name that each has in a page's address and on the command line."""


class Selection(Model):
    """The filters as a person chose them. `filter_at` turns them into tests of one venue's rounds."""

    tables: tuple[str, ...] = ()
    first_day: Day | None = None  # gaming days, both included
    last_day: Day | None = None
    dealer: str = ""
    trial: str = ""
    mode: Mode | None = None  # none means live rounds, or simulated ones where there are no live ones
    as_of: EventId | None = None  # the id of the last event to count; none means the latest that may be shown
    # A bundle names its selection, and one that uses none of these must read as it did before there were any.
    player: str = Field("", exclude_if=not_)  # whole rounds in which that person had a hand
    only: RoundMark | None = Field(None, exclude_if=not_)
    least_win: Annotated[Money, Field(gt=0, lt=NEVER)] | None = Field(None, exclude_if=not_)
    rounds: tuple[tuple[str, int], ...] = Field((), exclude_if=not_)  # by table and number, as a case names them

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError(f"the last day, {self.last_day}, is before the first, {self.first_day}")
        return self

    @property
    def is_narrowed(self) -> bool:
        """Whether it takes less than all the venue's rounds of one mode."""
        by_place = self.tables or self.first_day or self.last_day or self.dealer or self.trial
        return bool(by_place or self.player or self.only or self.least_win or self.rounds)

    def filter_at(self, calendar: Calendar, trial: Trial | None = None, players: Players | None = None) -> RoundFilter:
        """Gives the filter for one venue, from its calendar, the trial that is named and its joined pseudonyms."""
        wanted = _tables_and_days(self, calendar)
        if trial:
            wanted = wanted.narrowed_by(_tables_and_days(trial, trial.calendar_at(calendar)))
        if name_key(self.dealer):
            wanted = wanted._replace(dealers=frozenset([name_key(self.dealer)]))
        if self.player or self.least_win:
            pseudonyms = (players or Players()).pseudonyms(self.player) if self.player else ()
            hand = WantedHand(frozenset(pseudonyms), self.least_win or -NEVER)
            wanted = wanted._replace(hands=frozenset([hand]))
        if self.only:
            wanted = wanted._replace(marks=frozenset([self.only]))
        if self.rounds:
            wanted = wanted._replace(rounds=frozenset(self.rounds))
        return wanted

    def in_words(self) -> str:
        parts = {
            "trial": self.trial,
            "tables" if len(self.tables) > 1 else "table": ", ".join(self.tables),
            "from": self.first_day,
            "to": self.last_day,
            "dealer": self.dealer,
            "player": self.player,
            "only": self.only and f"{self.only} rounds",
            "wins of at least": self.least_win and to_major(self.least_win),
            "just": self.rounds and counted(len(self.rounds), "chosen round"),
        }
        return ", ".join(f"{word} {value}" for word, value in parts.items() if value) or "all tables and days"


def _tables_and_days(chosen: Selection | Trial, calendar: Calendar) -> RoundFilter:
    return RoundFilter(
        tables=frozenset(table.upper() for table in chosen.tables) or None,
        start_ms=calendar.start_ms(chosen.first_day) if chosen.first_day else -NEVER,
        end_ms=calendar.start_ms(chosen.last_day + timedelta(days=1)) if chosen.last_day else NEVER,
    )


def selection_from(fields: Mapping[str, object]) -> Selection:
    """Gives the selection that a person typed. Raises BadInput, naming every problem with it."""
    try:
        return Selection.model_validate({**fields, "least_win": _least_win(fields.get("least_win"))})
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


def _least_win(typed: object) -> Money | None:
    if not typed:
        return None
    with suppress(ValueError):
        amount = to_minor(typed)
        if amount > 0:
            return amount
    raise BadInput(f"The least win must be an amount above nothing, written like 250 or 7.50, not {typed}.")
