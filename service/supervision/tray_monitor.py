"""Raises an alert whenever a settled session's difference changes to anything but zero.

It follows the ledger, so the cause does not matter and no table calls in here. Each look sets the sessions that the new
entries touch against how they stood at the last look. How far it has looked is stored in one write with the alerts, so
that a stop neither loses one nor repeats one.

Differences from before its first look, as after an upgrade, are looked for once, by another process. New changes are
followed meanwhile. A start asks again only if the answer was never stored.
"""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from service.basics.processes import run_command
from service.config.settings import Config
from service.games.alerts import AlertRaised
from service.journal.session_play import LATE_PLAY, play_touched_by
from service.journal.sessions import ChipSession, SessionFinder
from service.journal.transfers import Transfer
from service.ledger.entry import VENUE, Entry
from service.ledger.events.chips import ChipsCounted, TraysChecked
from service.ledger.ledger import Ledger
from service.ledger.search import NEVER
from service.runtime.monitor import Monitor
from service.supervision.tray_sessions import TraySessions, with_rests
from service.supervision.tray_words import difference_alert

log = logging.getLogger(__name__)

_MOST_UNRECORDED = 100  # entries that touched no settled session. A start reads them again
_RETRY_HISTORY_AFTER_S = 15 * 60

_WithCauses = tuple[ChipSession, list[Entry]]  # a session, and the entries that may have changed it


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

        self._history_to = self._checked_to
        has_history = bool(ledger.latest(ChipsCounted.type, before=self._history_to + 1))
        self._covers_history = checks[0].read(TraysChecked).covers_history if checks else not has_history
        self._from_history: list[AlertRaised] | None = None  # found, and still to be stored
        self._changed_since_history: set[int] = set()  # sessions whose old difference is no longer worth telling

    def start(self) -> None:
        super().start()
        if not self._covers_history:
            threading.Thread(target=self._keep_asking, name="tray history", daemon=True).start()

    def _keep_asking(self) -> None:
        while not self.search_history():
            if self._stopping.wait(_RETRY_HISTORY_AFTER_S):
                return

    def search_history(self) -> bool:
        """Waits while another process finds untold differences, for the next look to raise. False if that failed."""
        if self._covers_history:
            return True
        try:
            job = run_command("check-trays", f"--config={self._config.path}", f"--through={self._history_to}")
        except OSError as problem:
            log.warning("The check of earlier trays could not be started, and will be tried again. %s", problem)
            return False
        if job.returncode:
            if not self._stopping.is_set():
                log.warning("The check of earlier trays failed, and will be tried again. %s", job.stderr.strip()[-300:])
            return False
        with self._lock:
            self._from_history = msgspec.json.decode(job.stdout, type=list[AlertRaised])
        return True

    def look(self) -> None:
        with self._lock:
            through = self._ledger.last_id()
            if not self._has_recorded and not self._ledger.latest(ChipsCounted.type, before=through + 1):
                self._checked_to = through  # the venue has never counted a tray
                return
            changes = list(self._ledger.entries(ChipsCounted.type, *LATE_PLAY, after=self._checked_to, as_of=through))
            touched = self._settled_sessions(changes, through)
            changed = self._with_new_differences(touched, through)
            self._unrecorded += len(changes)
            if self._stopping.is_set():
                return
            has_answer = self._from_history is not None
            if touched or has_answer or not self._has_recorded or self._unrecorded > _MOST_UNRECORDED:
                self._record(changed, through)
            self._checked_to = through

    def _record(self, changed: list[_WithCauses], through: int) -> None:
        """Stores a look's alerts, any that were found in the history, and how far all that reaches."""
        alerts = [
            difference_alert(now, causes, self._ledger, self._config) for now, causes in changed if now.difference
        ]
        outdated = self._changed_since_history | {now.id for now, _ in changed}
        earlier = [alert for alert in self._from_history or [] if alert.session not in outdated]
        covers_history = self._covers_history or self._from_history is not None
        self._ledger.append(VENUE, [*earlier, *alerts, TraysChecked(through, covers_history)])
        self._covers_history = covers_history
        self._changed_since_history = set() if covers_history else outdated
        self._from_history = None
        self._has_recorded = True
        self._unrecorded = 0

    def _settled_sessions(self, changes: list[Entry], through: int) -> list[_WithCauses]:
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

    def _with_new_differences(self, touched: list[_WithCauses], through: int) -> list[_WithCauses]:
        """Adds sessions up, and gives those whose difference is not what it was at the last look."""
        added_up = [(self._sessions.add_up(session, through), causes) for session, causes in touched]
        return [(now, causes) for now, causes in added_up if now.difference != self._difference_before(now)]

    def _difference_before(self, session: ChipSession) -> int | None:
        """Gives a session's difference at the last look, or None if it was not settled then."""
        before = self._sessions.with_id(session.table, session.id, self._checked_to)
        if before is None or before.provisional:
            return None
        return self._sessions.add_up(before, self._checked_to).difference
