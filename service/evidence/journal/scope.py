"""Where in a ledger a selection's transfers can be, so that no more than that is read."""

from collections.abc import Callable
from typing import NamedTuple

from service.basics.clock import DAY_MS
from service.basics.errors import BadInput
from service.evidence.journal.query import JournalQuery
from service.evidence.journal.round_runs import RoundRun
from service.evidence.snapshot import Snapshot
from service.journal.sessions import ChipSession, sessions_of
from service.journal.transfers import Transfer
from service.ledger.closed import closed_round
from service.ledger.counts import counts_around, counts_of_session
from service.ledger.events.venue import ClockStepped
from service.ledger.round_filter import RoundFilter
from service.ledger.search import NEVER

_MOST_LOOKED_UP = 5000  # rounds. Beyond that, all of their tables' rounds are read


class JournalScope(NamedTuple):
    wanted: RoundFilter  # its days are those of the transfers, and not only of their rounds
    has_session_of: Callable[[Transfer], bool] = lambda _: True
    mode: str = ""  # of the one round or session that was named


def on_any_day(wanted: RoundFilter) -> RoundFilter:
    return wanted._replace(start_ms=-NEVER, end_ms=NEVER)


def scope_of(snapshot: Snapshot, wanted: RoundFilter, query: JournalQuery) -> JournalScope:
    """Narrows a selection's filter to the rounds and the sessions that a query names."""
    if query.rounds:
        wanted = wanted.narrowed_by(_around(snapshot, query.rounds))
    scope = _by_session(snapshot, wanted, query)
    return _in_round(snapshot, scope, query.round) if query.round else scope


def _around(snapshot: Snapshot, runs: tuple[RoundRun, ...]) -> RoundFilter:
    """Gives a filter that takes at least these rounds."""
    names = {table.upper(): table for table in snapshot.tables}
    if unknown := [run.table for run in runs if run.table.upper() not in names]:
        raise BadInput(f"There is no table {unknown[0]} at event {snapshot.as_of}.")
    at_tables = RoundFilter(tables=frozenset(run.table.upper() for run in runs))
    if sum(run.last - run.first + 1 for run in runs) > _MOST_LOOKED_UP:
        return at_tables
    rounds = {(names[run.table.upper()], number) for run in runs for number in range(run.first, run.last + 1)}
    return at_tables._replace(rounds=frozenset(rounds))


def _by_session(snapshot: Snapshot, wanted: RoundFilter, query: JournalQuery) -> JournalScope:
    if query.session is None:
        return JournalScope(wanted)
    if query.session == "none":
        return JournalScope(wanted, lambda transfer: transfer.session is None)
    if isinstance(query.session, int):
        session = _session(snapshot, query.session)
        return _in_sessions(snapshot, wanted, [session])._replace(mode=session.opening.mode)

    counted = _in_sessions(snapshot, on_any_day(wanted), _counted_sessions(snapshot, wanted))
    if query.session == "uncounted":
        return JournalScope(wanted, lambda transfer: not counted.has_session_of(transfer))
    if query.session == "overrun":
        return JournalScope(
            counted.wanted,
            lambda transfer: counted.has_session_of(transfer) and not wanted.has_time(transfer.origin.booked_ms),
        )
    return counted


def _session(snapshot: Snapshot, opener: int) -> ChipSession:
    sessions = sessions_of(counts_of_session(snapshot.ledger, opener, snapshot.as_of))
    if not sessions:
        raise BadInput(f"There is no session {opener}. A session has the number of its opener's event.")
    return sessions[0]


def _counted_sessions(snapshot: Snapshot, wanted: RoundFilter) -> list[ChipSession]:
    """Gives the sessions that opened on the selected days, and that have a closer and a drop."""
    sessions = sessions_of(counts_around(snapshot.ledger, wanted.start_ms, wanted.end_ms, snapshot.as_of))
    return [each for each in sessions if each.difference is not None and wanted.has_time(each.opening.time_ms)]


def _in_sessions(snapshot: Snapshot, wanted: RoundFilter, sessions: list[ChipSession]) -> JournalScope:
    openers = frozenset(session.id for session in sessions)
    times = [time_ms for session in sessions for time_ms in (session.opening.time_ms, session.ends_ms)]
    for entry in snapshot.ledger.entries(ClockStepped.type, after=min(openers, default=NEVER), as_of=snapshot.as_of):
        step = entry.read(ClockStepped)
        times += [step.from_ms, step.to_ms]  # since a session's rounds may then be dated outside it
    within = RoundFilter(
        tables=frozenset(session.table.upper() for session in sessions),
        start_ms=min(times, default=0) - DAY_MS,  # totals from paper may begin before the opener
        end_ms=max(times, default=0) + 1,
    )
    return JournalScope(wanted.narrowed_by(within), lambda transfer: transfer.session in openers)


def _in_round(snapshot: Snapshot, scope: JournalScope, number: int) -> JournalScope:
    tables = [table for table in snapshot.tables if scope.wanted.has_table(table)]
    if len(tables) > 1:
        raise BadInput("Each table numbers its own rounds, so choose the round's table too.")
    closed = closed_round(snapshot.ledger, tables[0], number, snapshot.as_of) if tables else None
    if not closed:
        raise BadInput(f"That table had no finished round {number} at event {snapshot.as_of}.")
    times = [closed.played_ms, *(entry.time_ms for entry in (*closed.corrections, *closed.steps))]
    within = RoundFilter(start_ms=min(times), end_ms=max(times) + 1, rounds=frozenset([(closed.table, number)]))
    return scope._replace(wanted=scope.wanted.narrowed_by(within), mode=closed.mode)
