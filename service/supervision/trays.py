"""Entering chip counts, and setting a closed session against its rounds.

A session's rounds are added up only after its closer. That reads each of them, in steps short enough to keep no table
waiting, and the result is kept until a count, a correction or a paper round could change it. A difference is raised as
an alert in one write with the count that shows it.
"""

import threading
import time
from dataclasses import replace
from typing import NamedTuple

import orjson

from service.basics.clock import now_ms
from service.basics.formatting import money
from service.games.alerts import AlertKind, AlertRaised
from service.games.game import Json
from service.journal.counts import ChipCount
from service.journal.session_play import late_entries, play_around
from service.journal.sessions import ChipSession, SessionFinder, sessions_of
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.once import unused_receipt
from service.supervision.counts import NewCount, require_in_order, require_in_time, require_new
from service.tables.history import TableHistory, require_past
from service.tables.table import Table

REMEMBERED_COUNTS = 20_000  # read at a start: ten days of a 200-table floor
KEPT_SESSIONS = 6  # of each table, besides any that are provisional
_OPTIONAL = ("slip", "counted_at_ms")  # a receipt leaves these out when they are empty
_STEP_ROUNDS = 10
_REST_S = 0.001


class _AddedUp(NamedTuple):
    """A session with its rounds, and the ids of the entries that could have made it different."""

    depends_on: list[int]
    session: ChipSession


class Trays:
    """The latest chip sessions of every table."""

    def __init__(self, ledger: Ledger, currency: str) -> None:
        self._ledger = ledger
        self._currency = currency
        self._counts: dict[str, dict[int, list[Entry]]] = {}  # by table, then session
        self._added_up: dict[int, _AddedUp] = {}  # by session
        self._locks: dict[str, threading.Lock] = {}
        for entry in reversed(ledger.latest(ChipsCounted.type, REMEMBERED_COUNTS)):
            self._remember(entry)

    def sessions(self, table: str) -> list[ChipSession]:
        """Gives a table's sessions, newest first, with their counts but not their rounds."""
        return [_without_rounds(counts) for counts in self._counts_by_session(table)]

    def sessions_with_rounds(self, table: str) -> list[ChipSession]:
        """Gives a table's sessions, newest first, with the rounds added up for those that are closed."""
        with self._lock_of(table):
            return [self._with_rounds(counts) for counts in self._counts_by_session(table)]

    def last_settled(self, table: str, may_add_up: bool) -> ChipSession | None:
        """Gives the latest session whose drop is counted, if it has been added up before or may be now."""
        with self._lock_of(table):
            for counts in self._counts_by_session(table):
                session = _without_rounds(counts)
                if not session.provisional:
                    return self._with_rounds(counts) if may_add_up or session.id in self._added_up else None
            return None

    def difference_now(self, table: str, session: int) -> Json:
        """Gives the message and the evidence that a session's alert would have now."""
        with self._lock_of(table):
            counts = self._counts.get(table, {}).get(session) or self._read_counts(session)
            return _difference_in_words(self._with_rounds(counts), self._currency)

    def enter(self, request_id: str, table: Table, count: NewCount, by: str, confirmed_by: str) -> None:
        """Records a count, with an alert if it shows a new difference."""
        sent = {name: value for name, value in count.model_dump(mode="json").items() if value or name not in _OPTIONAL}
        with self._lock_of(table.id):
            receipt = unused_receipt(self._ledger, request_id, ChipsCounted.type, table.id, sent, confirmed_by)
            if not receipt:
                return
            counted = self._checked(table, count, confirmed_by)
            events = [counted, *self._alerts_for(counted, by)]
            entries = self._ledger.append(VENUE, events, by, receipt=receipt)
            self._remember(entries[0])

    def _checked(self, table: Table, count: NewCount, confirmed_by: str) -> ChipsCounted:
        """Gives a count's event, or raises Refusal if it does not fit the table's sessions."""
        current = table.shown.round
        sessions = self.sessions(table.id)
        now = now_ms()
        require_in_order(count, sessions, current.game.is_idle(current.state))
        require_new(count, sessions, now)
        next_round = current.number
        if count.counted_at_ms:
            require_past(count.counted_at_ms, now)
            require_in_time(count, count.counted_at_ms, sessions)
            next_round = TableHistory(self._ledger, table.id, current.number).at(count.counted_at_ms).number
        return ChipsCounted(
            kind=count.kind,
            session=count.session,
            chips=count.sorted_chips(),
            replaces=count.replaces,
            reason=count.reason,
            table=table.id,
            confirmed_by=confirmed_by,
            mode="simulated" if table.setup.simulated else "live",
            next_round=next_round,
            slip=count.slip,
            counted_at_ms=count.counted_at_ms,
        )

    def _lock_of(self, table: str) -> threading.Lock:
        return self._locks.setdefault(table, threading.Lock())

    def _counts_by_session(self, table: str) -> list[list[Entry]]:
        """Gives the counts of each of a table's sessions, the newest session first."""
        return list(self._counts.get(table, {}).values())[::-1]

    def _read_counts(self, session: int) -> list[Entry]:
        """Reads the counts of a session that is no longer remembered."""
        later = newest_first(self._ledger, ChipsCounted.type, after=session, where={"session": [session]})
        return sorted([*self._ledger.with_ids([session]), *later])

    def _remember(self, entry: Entry) -> None:
        counted = entry.read(ChipsCounted)
        sessions = self._counts.setdefault(counted.table, {})
        if counted.session is None:
            sessions[entry.id] = [entry]
            for old in list(sessions)[:-KEPT_SESSIONS]:
                if not _without_rounds(sessions[old]).provisional:
                    del sessions[old]
                    self._added_up.pop(old, None)
        elif counted.session in sessions:
            sessions[counted.session] = [*sessions[counted.session], entry]

    def _alerts_for(self, counted: ChipsCounted, by: str) -> list[AlertRaised]:
        """Gives an alert if a count that is about to be stored leaves its session with a new difference."""
        if counted.session is None:
            return []
        counts = self._counts[counted.table][counted.session]
        if counted.kind != "drop" and _without_rounds(counts).provisional:
            return []
        before = self._with_rounds(counts)
        new = self._as_next_entry(counted, by)
        if counted.kind in ("opener", "closer") and counted.counted_at_ms:  # it may now cover other rounds
            after = self._add_up([*counts, new])
        else:
            after = replace(before, counts=[*before.counts, ChipCount.of(new)])
        if after.difference in (0, before.difference):
            return []
        return [_difference_alert(after, self._currency)]

    def _as_next_entry(self, counted: ChipsCounted, by: str) -> Entry:
        """Gives a count as if it had been stored, though with no place in its chain."""
        return Entry(
            id=self._ledger.last_id() + 1,
            chain=VENUE,
            seq=0,
            epoch=0,
            round=None,
            type=counted.type,
            time_ms=now_ms(),
            actor=by,
            supervisor="",
            data_json=orjson.dumps(Draft.of(counted).data).decode(),
            hash="",
        )

    def _with_rounds(self, counts: list[Entry]) -> ChipSession:
        """Gives a session, with its rounds if it is closed. They are added up again only if something has changed."""
        session = _without_rounds(counts)
        if session.closing is None:
            return session
        # A neighbour's counts decide whether totals from paper run over two sessions.
        depends_on = [each[-1].id for each in (counts, *self._counts_by_session(session.table))]
        depends_on += [entry.id for entry in late_entries(self._ledger, session)]
        known = self._added_up.get(session.id)
        if not known or known.depends_on != depends_on:
            known = _AddedUp(depends_on, self._add_up(counts))
            self._added_up[session.id] = known
        return known.session

    def _add_up(self, counts: list[Entry]) -> ChipSession:
        """Gives a session with its play, resting now and then so that tables can play."""
        session = _without_rounds(counts)
        others = [each for each in self.sessions(session.table) if each.id != session.id]
        finder = SessionFinder([session, *others])
        for done, transfers in enumerate(play_around(self._ledger, session), 1):
            finder.add_up(transfers)
            if done % _STEP_ROUNDS == 0:
                time.sleep(_REST_S)
        return session


def _without_rounds(counts: list[Entry]) -> ChipSession:
    (session,) = sessions_of(counts)
    return session


def _difference_alert(session: ChipSession, currency: str) -> AlertRaised:
    involved = sorted({name for count in session.standing for name in (count.by, count.confirmed_by)})
    words = _difference_in_words(session, currency)
    return AlertRaised(
        AlertKind.TRAY_DIFFERENCE,
        words["message"],
        session.table,
        mode=session.opening.mode,
        session=session.id,
        evidence=words["evidence"],
        involved=tuple(involved),
    )


def _difference_in_words(session: ChipSession, currency: str) -> Json:
    difference = session.difference or 0
    first = session.opening.next_round
    last = (session.closing or session.opening).next_round - 1
    rounds = f"Rounds {first} to {last}" if last >= first else "No round was played, so the records"
    amount = f"{money(abs(difference), currency)} {'over' if difference > 0 else 'short'}"
    return {
        "message": f"The tray is {amount}." if difference else "The tray now agrees.",
        "evidence": f"The counted win is {money(session.counted_win or 0, currency)}. "
        f"{rounds} add up to {money(session.recorded_win, currency)}.",
    }


def session_view(session: ChipSession) -> Json:
    """Gives a session for its table's Chips page, with every count and, once it is closed, its figures."""
    standing = {count.id for count in session.standing}
    counts = [count._asdict() | {"amount": count.amount, "standing": count.id in standing} for count in session.counts]
    view = session_summary(session) | {"counts": counts}
    if session.closing is None:
        return view
    return view | {
        "rounds": session.rounds,
        "rounds_win": session.rounds_win,
        "paper_totals": session.paper_totals,
        "mispaid": session.mispaid,
        "made_good": session.made_good,
        "written_off": session.written_off,
        "counted_win": session.counted_win,
        "recorded_win": session.recorded_win,
        "difference": session.difference,
    }


def session_summary(session: ChipSession) -> Json:
    """Gives a session for the list of all tables' trays."""
    opening = session.opening
    closing = session.closing
    return {
        "id": session.id,
        "mode": opening.mode,
        "opened_ms": opening.time_ms,
        "closed_ms": closing and closing.time_ms,
        "first_round": opening.next_round,
        "last_round": closing and closing.next_round - 1,
        "provisional": session.provisional,
        "totals": {kind: session.total(kind) for kind in {count.kind for count in session.counts}},
    }
