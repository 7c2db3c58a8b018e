"""Finds a table's tray sessions, and sets a closed one against its play.

The counts of each table's latest sessions are kept in memory, and older ones are read when they are needed. Adding up
a session reads each of its rounds, in steps short enough to keep no table waiting.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from service.journal.session_play import late_entries, play_around, totals_during
from service.journal.sessions import ChipSession, SessionFinder, sessions_of
from service.ledger.counts import counts_of_session, latest_counts
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.search import NEVER

KEPT_SESSIONS = 7  # of each table, besides any that are provisional
_STEP_ROUNDS = 10
_REST_S = 0.001

T = TypeVar("T")


def with_rests(rounds: Iterable[T]) -> Iterator[T]:
    """Gives the same rounds, and rests now and then so that tables can play."""
    for done, each in enumerate(rounds, 1):
        yield each
        if done % _STEP_ROUNDS == 0:
            time.sleep(_REST_S)


class _AddedUp(NamedTuple):
    """A session with its play, and the ids of the later entries that were taken into account."""

    session: ChipSession
    late_ids: list[int]


class _TableCounts(NamedTuple):
    """What is remembered of one table. Each new count there replaces it whole."""

    counts: list[Entry]
    added_up: dict[int, _AddedUp]  # by session


class TraySessions:
    """Every table's sessions. Lists of them are in the order they had at the table, and have no play added up."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tables: dict[str, _TableCounts] = {}
        self._lock = threading.Lock()
        self._read_to: int | None = None  # the first reading waits until it is needed, so as not to delay a start

    def recent(self, table: str) -> list[ChipSession]:
        """Gives a table's latest sessions, and any earlier ones that are provisional."""
        return sessions_of(self._remembered(table).counts)

    def all_at(self, table: str, as_of: int | None = None) -> list[ChipSession]:
        """Gives every session that a table has had. SQLite reads all of the venue's counts for this."""
        counts = sorted(newest_first(self._ledger, ChipsCounted.type, where={"table": [table]}))
        return sessions_of(entry for entry in counts if as_of is None or entry.id <= as_of)

    def since(self, table: str, time_ms: int, round_number: int = NEVER, as_of: int | None = None) -> list[ChipSession]:
        """Gives at least every session from the one that was open at a time, and the one that a round was dealt in."""
        counts = self._remembered(table).counts
        latest = {session.id for session in sessions_of(counts)[-KEPT_SESSIONS:]}
        sessions = sessions_of(entry for entry in counts if as_of is None or entry.id <= as_of)
        if len(latest) < KEPT_SESSIONS:  # so none is forgotten
            return sessions
        for session in sessions:
            opening = session.opening
            # An opener that was entered late may be followed by sessions that are forgotten.
            is_followed_in_memory = session.id in latest and not opening.entered_ms
            if is_followed_in_memory and opening.time_ms <= time_ms and opening.next_round <= round_number:
                return sessions
        return self.all_at(table, as_of)

    def with_id(self, table: str, session_id: int, as_of: int | None = None) -> ChipSession | None:
        """Finds one of a table's sessions, however old it is."""
        counts = self._remembered(table).counts
        if all(entry.id != session_id for entry in counts):
            counts = counts_of_session(self._ledger, session_id, NEVER)
        sessions = sessions_of(entry for entry in counts if as_of is None or entry.id <= as_of)
        return next((each for each in sessions if each.id == session_id and each.table == table), None)

    def is_added_up(self, session: ChipSession) -> bool:
        """Whether `with_play` is likely to answer at once."""
        return session.id in self._remembered(session.table).added_up

    def with_play(self, table: str, session_id: int) -> ChipSession | None:
        """Gives a session as it stands, with its play if it is closed. That is added up again only after a change."""
        added_up = self._remembered(table).added_up
        known = added_up.get(session_id)
        session = known.session if known else self.with_id(table, session_id)
        if session is None or session.closing is None:
            return session
        late_ids = [entry.id for entry in late_entries(self._ledger, session)]
        if known and known.late_ids == late_ids:
            return session
        session = self.add_up(session)
        added_up[session_id] = _AddedUp(session, late_ids)
        return session

    def add_up(self, session: ChipSession, as_of: int | None = None) -> ChipSession:
        """Gives a copy of a session with its play."""
        session = ChipSession(session.opening, session.closing, session.counts)
        others = [each for each in self.sharing_totals(session, as_of) if each.id != session.id]
        finder = SessionFinder([session, *others])
        for transfers in with_rests(play_around(self._ledger, session, as_of)):
            finder.add_up(transfers)
        return session

    def sharing_totals(self, session: ChipSession, as_of: int | None = None) -> list[ChipSession]:
        """Gives the sessions that were open during any totals from paper that this one was open during."""
        periods = totals_during(self._ledger, session, as_of)
        if not periods:
            return []
        from_ms, _ = min(periods)
        sessions = self.since(session.table, from_ms, as_of=as_of)
        return [each for each in sessions if any(each.overlap_ms(*period) for period in periods)]

    def _remembered(self, table: str) -> _TableCounts:
        with self._lock:
            last = self._ledger.last_id()
            if self._read_to is None:
                self._remember(latest_counts(self._ledger, KEPT_SESSIONS, last))
            else:
                self._remember(self._ledger.entries(ChipsCounted.type, after=self._read_to, as_of=last))
            self._read_to = last
            return self._tables.setdefault(table, _TableCounts([], {}))

    def _remember(self, new: Iterable[Entry]) -> None:
        by_table: dict[str, list[Entry]] = {}
        for entry in new:
            by_table.setdefault(entry.read(ChipsCounted).table, []).append(entry)
        for table, counts in by_table.items():
            earlier = self._tables[table].counts if table in self._tables else []
            self._tables[table] = _TableCounts(_worth_keeping([*earlier, *counts]), {})


def _worth_keeping(counts: list[Entry]) -> list[Entry]:
    """Gives the counts of a table's latest sessions, and of its provisional ones."""
    sessions = sessions_of(counts)
    kept = sessions[-KEPT_SESSIONS:] + [session for session in sessions if session.provisional]
    ids = {count.id for session in kept for count in session.counts}
    return [entry for entry in counts if entry.id in ids]
