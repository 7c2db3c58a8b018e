"""Puts a chip count on record, once, if it fits its table's sessions."""

import threading

from service.basics.clock import now_ms
from service.games.game import Refusal
from service.journal.sessions import ChipSession
from service.ledger.entry import VENUE
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.ledger.once import unused_receipt
from service.supervision.counts import (
    NewCount,
    require_between_rounds,
    require_in_order,
    require_new,
    require_room_for_session,
    require_unused_slip,
)
from service.supervision.slips import SlipNumbers
from service.supervision.tray_sessions import TraySessions
from service.tables.history import TableHistory, require_past
from service.tables.table import Table

_OPTIONAL = ("slip", "counted_at_ms")  # a receipt leaves these out when they are empty


class CountRecorder:
    """Takes the counts of every table, one at a time, since two tables could be given the same slip."""

    def __init__(self, ledger: Ledger, sessions: TraySessions) -> None:
        self._ledger = ledger
        self._sessions = sessions
        self._slips = SlipNumbers(ledger)
        self._lock = threading.Lock()

    def enter(self, request_id: str, table: Table, count: NewCount, by: str, confirmed_by: str) -> None:
        """Records a count, or raises Refusal."""
        sent = {name: value for name, value in count.model_dump(mode="json").items() if value or name not in _OPTIONAL}
        with self._lock:
            if receipt := unused_receipt(self._ledger, request_id, ChipsCounted.type, table.id, sent, confirmed_by):
                self._ledger.append(VENUE, [self._checked(table, count, confirmed_by)], by, receipt=receipt)

    def _checked(self, table: Table, count: NewCount, confirmed_by: str) -> ChipsCounted:
        current = table.shown.round
        mode = "simulated" if table.setup.simulated else "live"
        now = now_ms()
        if count.counted_at_ms:
            require_past(count.counted_at_ms, now)
        require_between_rounds(count, current.game.is_idle(current.state))

        sessions = self._sessions_around(table.id, count)
        if count.opens_session:
            require_room_for_session(count, sessions)
        else:
            own = _session_with_id(count.session, sessions)
            require_in_order(count, own, sessions)
            require_new(count, own, now)
        if count.slip:
            same_number = [each for each in self._slips.counts_with(count.slip, now) if each.mode == mode]
            require_unused_slip(count, table.id, same_number, now)

        return ChipsCounted(
            kind=count.kind,
            session=count.session,
            chips=count.sorted_chips(),
            replaces=count.replaces,
            reason=count.reason,
            table=table.id,
            confirmed_by=confirmed_by,
            mode=mode,
            next_round=self._round_after(count, table.id, current.number),
            slip=count.slip,
            counted_at_ms=count.counted_at_ms,
        )

    def _round_after(self, count: NewCount, table: str, current: int) -> int:
        """Gives the table's first round that was not yet over when a count was made."""
        if not count.counted_at_ms:
            return current
        then = TableHistory(self._ledger, table, current).at(count.counted_at_ms)
        if not then.is_cut_short or count.kind not in ("opener", "closer"):
            return then.number
        # A tray is counted between rounds, so that round had been paid by hand, however late it went on record.
        if then.number == current:
            raise Refusal("round_in_play", f"Round {current} was dealt before that time. Finish or void it first.")
        return then.number + 1

    def _sessions_around(self, table: str, count: NewCount) -> list[ChipSession]:
        """Gives a table's sessions, back to the count's own and to its time."""
        times_ms = [count.counted_at_ms] if count.counted_at_ms else []
        if count.session and (own := self._sessions.with_id(table, count.session)):
            times_ms.append(own.opening.time_ms)
        sessions = self._sessions.since(table, min(times_ms)) if times_ms else self._sessions.recent(table)
        if count.session and all(each.id != count.session for each in sessions):  # the clock has been set back since
            return self._sessions.all_at(table)
        return sessions


def _session_with_id(session_id: int | None, sessions: list[ChipSession]) -> ChipSession:
    for session in sessions:
        if session.id == session_id:
            return session
    raise Refusal("no_session", "This table has no such session. A session begins with an opener.")
