"""Plays a plan into a ledger that has no table history, every round marked as simulated.

    simulate(ledger, config, Plan(rounds=1200, days=7))    # the last week, at each table with a house game

Each table plays one session a day. Entries are written in the order of their times, many to a transaction.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from service.basics.clock import HOUR_MS, Calendar, now_ms
from service.basics.errors import BadInput
from service.config.settings import Config
from service.evidence.trials import add_trial, trials_of
from service.games.house.rules import HouseRules
from service.ledger.entry import VENUE
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.rounds import RoundClosed
from service.ledger.events.rules import RulesConfigured
from service.ledger.gaming_days import record_days
from service.ledger.ledger import Ledger
from service.simulation.table import ROUND_S, Crew, SimulatedTable, SimulatedWrite
from service.tables.rule_changes import GameRules

TRIAL_NAME = "Simulated trial"

_USUAL_ROUNDS_A_DAY = 8 * 3600 // ROUND_S
_MOST_ROUNDS_A_DAY = 22 * 3600 // ROUND_S  # a gaming day may have 23 hours
_BATCH_WRITES = 5000


class Plan(NamedTuple):
    rounds: int  # over all the tables
    seed: int = 1
    days: int | None = None  # by default, as many as eight hours a day take
    last_day: date | None = None  # by default, the last gaming day that is over
    tables: tuple[str, ...] = ()  # by default, every table with a house game
    on_trial: tuple[str, ...] = ()  # by default, all of them
    full: bool = False  # all seven seats are always taken
    best_play: bool = False  # otherwise some players are casual
    crew: Crew = Crew()  # by default, three more dealers than tables


def simulate(
    ledger: Ledger, config: Config, plan: Plan, progress: Callable[[int, int], None] | None = None
) -> list[date]:
    """Plays the rounds, declares them a trial, and gives its gaming days. No service may be running on the ledger."""
    config.require_no_mistakes()
    rules = {
        table.id: table.rules
        for table in config.tables
        if isinstance(table.rules, HouseRules) and table.id in (plan.tables or [table.id])
    }
    if not rules:
        raise BadInput(f"{config.path} has no table with a house game to simulate.")
    if ledger.chains() != [VENUE]:
        raise BadInput(f"{config.database} already has tables' history. A simulation needs a ledger of its own.")
    calendar = record_days(ledger, config.day_start, now_ms())
    days = _days(plan, len(rules), calendar)
    dealers = plan.crew.dealers or [f"dealer-{number}" for number in range(1, len(rules) + 4)]
    offers = {table.id: GameRules.of(table) for table in config.tables if table.id in rules}
    configured = [RulesConfigured({table: offer}) for table, offer in offers.items()]
    ledger.append(VENUE, configured, time_ms=calendar.start_ms(days[0]))
    streams = []
    for place, (table_id, table_rules) in enumerate(rules.items()):
        rng = Random(f"{plan.seed} {table_id}")
        crew = plan.crew._replace(dealers=[*dealers[place:], *dealers[:place]])  # nobody deals two tables at once
        table = SimulatedTable(table_id, table_rules, rng, crew, full=plan.full, best_play=plan.best_play)
        streams.append(_sessions(table, _share(plan.rounds, len(rules), place), days, calendar))
    _write(ledger, heapq.merge(*streams, key=lambda write: write.time_ms), plan.rounds, progress)
    terms = {
        "name": TRIAL_NAME,
        "proprietor": "None: simulated",
        "licence": "None: simulated",
        "tables": plan.on_trial or tuple(rules),
    }
    amend = any(trial.name == TRIAL_NAME for trial in trials_of(ledger))
    add_trial(ledger, config, terms | {"first_day": days[0], "last_day": days[-1]}, amend=amend)
    return days


def _share(total: int, parts: int, place: int) -> int:
    """Gives one part of a total that is shared out as evenly as can be."""
    return total // parts + (place < total % parts)


def _days(plan: Plan, tables: int, calendar: Calendar) -> list[date]:
    each = math.ceil(plan.rounds / tables)
    count = plan.days or math.ceil(each / _USUAL_ROUNDS_A_DAY)
    yesterday = calendar.gaming_day(now_ms()) - timedelta(days=1)
    last = plan.last_day or yesterday
    if each > count * _MOST_ROUNDS_A_DAY:
        raise BadInput(f"A table can deal {_MOST_ROUNDS_A_DAY} rounds a day at most. Give more days or more tables.")
    if last > yesterday:
        raise BadInput(f"The last day must be over, so {yesterday} at the latest.")
    if count > (last - date(1980, 1, 1)).days:
        raise BadInput("That would begin before 1980. Give fewer days, or a later last day.")
    return [last - timedelta(days=back) for back in reversed(range(count))]


def _sessions(table: SimulatedTable, rounds: int, days: list[date], calendar: Calendar) -> Iterator[SimulatedWrite]:
    for place, day in enumerate(days):
        today = _share(rounds, len(days), place)
        # Half way through the gaming day, which is usually the evening, or as much earlier as it takes.
        opens_ms = min(12 * HOUR_MS, (_MOST_ROUNDS_A_DAY - today) * ROUND_S * 1000)
        yield from table.session(calendar.start_ms(day) + opens_ms, today)


def _write(
    ledger: Ledger, writes: Iterator[SimulatedWrite], rounds: int, progress: Callable[[int, int], None] | None
) -> None:
    done = 0
    openers: dict[str, int] = {}
    while batch := list(islice(writes, _BATCH_WRITES)):
        with ledger.transaction():
            for time_ms, chain, events, actor, supervisor in batch:
                count = events[0] if isinstance(events[0], ChipsCounted) else None
                if count and count.kind != "opener":
                    events = [replace(count, session=openers[count.table])]
                first, *_ = ledger.append(chain, events, actor, supervisor=supervisor, time_ms=time_ms)
                if count and count.kind == "opener":
                    openers[count.table] = first.id
                done += sum(event.type == RoundClosed.type for event in events)
        if progress:
            progress(done, rounds)
