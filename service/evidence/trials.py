"""A trial: a game offered at named tables for a run of gaming days.

A trial is an event on the venue's chain, so it travels in bundles and cannot be altered unseen. It keeps each table's
rules as they were declared. Its days are the venue's, so no change of configuration moves a round into it or out of
it. Amending a trial is a new event with the same name.
"""

from collections.abc import Iterable, Mapping
from datetime import date, time
from difflib import get_close_matches
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from msgspec.structs import asdict
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationError, model_validator

from service.basics.clock import Calendar, DayStart
from service.basics.errors import BadInput
from service.basics.problems import in_words
from service.config.settings import Config
from service.games.game import Json, Model
from service.games.names import is_readable
from service.ledger.entry import VENUE, Entry
from service.ledger.events.reporting import TrialDeclared
from service.ledger.events.rules import RULE_EVENTS
from service.ledger.gaming_days import venue_calendar
from service.ledger.ledger import Ledger
from service.ledger.people import name_key
from service.tables.rule_changes import GameRules, RuleHistory


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    if not text or not is_readable(text):
        raise ValueError("must be some printable text")
    return text


def _day(given: object) -> date:
    """Reads an ISO date and nothing else, since pydantic would take a bare number for a timestamp."""
    try:
        return date.fromisoformat(str(given).strip())
    except ValueError:
        raise ValueError("must be a date written like 2026-02-01") from None


OneLine = Annotated[str, StringConstraints(max_length=200), AfterValidator(_one_line)]
Day = Annotated[date, Field(ge=date(1970, 1, 2), le=date(2999, 12, 31)), BeforeValidator(_day)]


class TrialTerms(Model):
    """What a person states about a trial."""

    name: OneLine
    proprietor: OneLine
    licence: OneLine
    tables: tuple[str, ...] = ()  # none given means every table configured now
    first_day: Day
    last_day: Day

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.last_day < self.first_day:
            raise ValueError(f"the last day, {self.last_day}, is before the first, {self.first_day}")
        return self


class Trial(TrialTerms):
    """A trial as it was declared, with the settings of that time."""

    timezone: str
    gaming_day_starts: time
    rules: dict[str, Json]  # by table
    has_venues_days: bool

    @classmethod
    def declared_in(cls, entry: Entry) -> Self:
        return cls(**asdict(entry.read(TrialDeclared)))

    def calendar_at(self, venues: Calendar) -> Calendar:
        """Gives the calendar that cuts the trial's days, at a venue with this one."""
        if self.has_venues_days:
            return venues
        return Calendar(DayStart(ZoneInfo(self.timezone), self.gaming_day_starts))


def trials_in(entries: Iterable[Entry]) -> list[Trial]:
    """Gives the trials among one venue's entries, each as last amended, earliest first."""
    declared = (Trial.declared_in(entry) for entry in entries if entry.type == TrialDeclared.type)
    latest = {name_key(trial.name): trial for trial in declared}
    return sorted(latest.values(), key=lambda trial: trial.first_day)


def trials_of(ledger: Ledger) -> list[Trial]:
    return trials_in(ledger.entries(TrialDeclared.type))


def trial_named(trials: Iterable[Trial], name: str) -> Trial:
    """Gives the trial with a name, whatever its case and spacing. Raises BadInput if there is none."""
    by_key = {name_key(trial.name): trial for trial in trials}
    if name_key(name) in by_key:
        return by_key[name_key(name)]
    nearest = [by_key[key].name for key in get_close_matches(name_key(name), by_key, 5, cutoff=0)]
    hint = f"The trials include: {', '.join(nearest)}." if nearest else "No trial has been added."
    raise BadInput(f"There is no trial named {name!r}. {hint}")


def trial_at(ledger: Ledger, name: str, as_of: int) -> Trial:
    """Gives a trial as it stood at an event. One that was declared later, over earlier play, is as first declared."""
    statements = statements_of(ledger.entries(TrialDeclared.type), name)
    then = [entry for entry in statements if entry.id <= as_of] or statements[:1]
    return trial_named(trials_in(then) or trials_of(ledger), name)


def statements_of(entries: Iterable[Entry], name: str) -> list[Entry]:
    """Gives a trial's declaration and its amendments, among the declarations of all."""
    return [entry for entry in entries if name_key(entry.read(TrialDeclared).name) == name_key(name)]


def add_trial(
    ledger: Ledger,
    config: Config,
    fields: Mapping[str, object],
    by: str = "",
    *,
    amend: bool = False,
    seen: int | None = None,
) -> Trial:
    """Records a trial from the fields of `TrialTerms`, as typed. Raises BadInput, naming every problem with them.

    `seen` is the event of the statement that an amendment was written over.
    """
    try:
        terms = TrialTerms.model_validate(fields)
    except ValidationError as error:
        raise BadInput(f"The trial was not recorded: {in_words(error)}") from None
    rules = _rules_of(ledger, config, terms.tables)
    start = venue_calendar(ledger, config.day_start).start_on(terms.first_day)
    trial = Trial(
        **terms.model_dump() | {"tables": tuple(rules)},
        timezone=start.zone.key,
        gaming_day_starts=start.time_of_day,
        rules=rules,
        has_venues_days=True,
    )
    with ledger.transaction():
        trials = trials_of(ledger)
        if amend:
            if trial_named(trials, trial.name) == trial:
                return trial
            last = statements_of(ledger.entries(TrialDeclared.type), trial.name)[-1]
            if seen not in (None, last.id):
                raise BadInput(f"{last.actor or 'Somebody'} has amended this trial meanwhile. Open it again.")
        elif any(name_key(each.name) == name_key(trial.name) for each in trials):
            raise BadInput(f"There is already a trial named {trial.name!r}. Choose another name, or amend that one.")
        ledger.append(VENUE, [TrialDeclared(**trial.model_dump())], by)
    return trial


def _rules_of(ledger: Ledger, config: Config, names: Iterable[str]) -> dict[str, Json]:
    configured = {table.id.upper(): table for table in config.tables}
    wanted = [name.strip().upper() for name in names] or [table.upper() for table in config.table_ids]
    for table in config.table_ids:
        if table.upper() in wanted and config.mistakes_at(table):
            raise BadInput(f"The rules of {table} are not known, since its settings have a mistake.")
    if not configured:
        raise BadInput(f"{config.path} has no tables to put on trial.")
    unknown = [name for name in wanted if name not in configured]
    if unknown:
        known = ", ".join(table.id for table in config.tables)
        raise BadInput(f"There is no table {', '.join(unknown)}. The tables are: {known}.")
    history = RuleHistory(ledger.entries(*RULE_EVENTS))
    tables = [configured[name] for name in wanted]
    return {table.id: history.in_force(table.id, GameRules.of(table)).rules for table in tables}
