"""Raises an alert whenever a settled session's difference changes to anything but zero.

It follows the ledger, so the cause does not matter and no table calls in here. Each look sets the sessions that the new
entries touch against how they stood at the last look. How far it has looked is stored in one write with the alerts, so
that a stop neither loses one nor repeats one.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator

from service.config.settings import Config
from service.games.alerts import AlertKind, AlertRaised
from service.journal.session_play import LATE_PLAY, play_touched_by
from service.journal.sessions import ChipSession, SessionFinder
from service.journal.transfers import Transfer
from service.ledger.entry import VENUE, Entry
from service.ledger.events.chips import ChipsCounted, TraysChecked
from service.ledger.ledger import Ledger
from service.ledger.search import NEVER
from service.runtime.monitor import Monitor
from service.supervision.tray_sessions import TraySessions, with_rests
from service.supervision.tray_words import difference_in_words

_MOST_UNRECORDED = 100  # entries that touched no settled session. A start reads them again


class TrayMonitor(Monitor):
    """Looks each second for entries that change a tray. While there are none, that is a few index look-ups."""

    look_every_s = 1

    def __init__(self, config: Config, ledger: Ledger, sessions: TraySessions) -> None:
        super().__init__(config, ledger)
        self._sessions = sessions
        self._lock = threading.Lock()
        checks = ledger.latest(TraysChecked.type)
        self._has_recorded = bool(checks)
        self._checked_to = checks[0].read(TraysChecked).through if checks else ledger.last_id()
        self._unrecorded = 0

    def look(self) -> None:
        with self._lock:
            through = self._ledger.last_id()
            if not self._has_recorded and not self._ledger.latest(ChipsCounted.type, before=through + 1):
                self._checked_to = through  # the venue has never counted a tray
                return
            changes = list(self._ledger.entries(ChipsCounted.type, *LATE_PLAY, after=self._checked_to, as_of=through))
            touched = self._settled_sessions(changes, through)
            alerts = [alert for session, causes in touched if (alert := self._alert_for(session, causes, through))]
            self._unrecorded += len(changes)
            if self._stopping.is_set():
                return
            if touched or not self._has_recorded or self._unrecorded > _MOST_UNRECORDED:
                self._ledger.append(VENUE, [*alerts, TraysChecked(through)])
                self._has_recorded = True
                self._unrecorded = 0
            self._checked_to = through

    def _settled_sessions(self, changes: list[Entry], through: int) -> list[tuple[ChipSession, list[Entry]]]:
        """Gives each settled session that some entries may have changed, with those entries."""
        counts = [entry for entry in changes if entry.type == ChipsCounted.type]
        play = [entry for entry in changes if entry.type != ChipsCounted.type]
        causes: dict[tuple[str, int], list[Entry]] = defaultdict(list)
        for session, entry in [*self._touched_by_counts(counts, through), *self._touched_by_play(play, through)]:
            causes[session.table, session.id].append(entry)
        found = [(self._sessions.with_id(*key, as_of=through), entries) for key, entries in causes.items()]
        return [(session, entries) for session, entries in found if session and not session.provisional]

    def _touched_by_counts(self, counts: list[Entry], through: int) -> Iterator[tuple[ChipSession, Entry]]:
        """Gives each count's session. An opener or closer can also move totals from paper to or from a neighbour."""
        for entry in counts:
            counted = entry.read(ChipsCounted)
            for as_of in (self._checked_to, through):
                if session := self._sessions.with_id(counted.table, counted.session or entry.id, as_of):
                    yield session, entry
                    if counted.kind in ("opener", "closer"):
                        yield from ((each, entry) for each in self._sessions.sharing_totals(session, as_of))

    def _touched_by_play(self, play: list[Entry], through: int) -> Iterator[tuple[ChipSession, Entry]]:
        """Gives the sessions that each entry's round or totals count in."""
        by_table: dict[str, list[tuple[Transfer, Entry]]] = defaultdict(list)
        for entry in with_rests(play):
            for transfer in play_touched_by(self._ledger, entry, self._checked_to, through):
                by_table[entry.chain].append((transfer, entry))
        for table, touched in by_table.items():
            first_ms = min(transfer.origin.booked_ms for transfer, _ in touched)
            first_round = min(transfer.origin.round or NEVER for transfer, _ in touched)
            finder = SessionFinder(self._sessions.since(table, first_ms, first_round, through))
            for transfer, entry in touched:
                if session := finder.session_of(transfer):
                    yield session, entry

    def _alert_for(self, session: ChipSession, causes: list[Entry], through: int) -> AlertRaised | None:
        now = self._sessions.add_up(session, through)
        if not now.difference or now.difference == self._difference_before(session):
            return None
        involved = {name for count in now.standing for name in (count.by, count.confirmed_by)}
        involved.update(name for entry in causes for name in (entry.actor, entry.supervisor) if name)
        words = difference_in_words(now, self._ledger, self._config)
        return AlertRaised(
            AlertKind.TRAY_DIFFERENCE,
            words.message,
            now.table,
            mode=now.opening.mode,
            session=now.id,
            difference=now.difference,
            evidence=words.evidence,
            involved=tuple(sorted(involved)),
        )

    def _difference_before(self, session: ChipSession) -> int | None:
        """Gives a session's difference at the last look, or None if it was not settled then."""
        before = self._sessions.with_id(session.table, session.id, self._checked_to)
        if before is None or before.provisional:
            return None
        return self._sessions.add_up(before, self._checked_to).difference
