"""Entering chip counts, and setting a closed session against its rounds.

A session's rounds are added up only after its closer. That reads each of them, in steps short enough to keep no table
waiting, and the result is kept until a count, a correction or a paper round could change it. A difference is raised as
an alert in one write with the count that shows it.
"""

import heapq
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import orjson

from service.basics.clock import now_ms
from service.basics.formatting import money
from service.games.alerts import AlertKind, AlertRaised
from service.games.common_events import PaperRoundEntered
from service.games.game import Json
from service.ledger.clock_steps import last_id_before
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.chips import ChipsCounted
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.ledger import Ledger
from service.ledger.lookup import newest_first
from service.ledger.once import unused_receipt
from service.ledger.search import NEVER
from service.supervision.counts import NewCount, require_in_order, require_in_time, require_new
from service.tables.chips import ChipCount, ChipSession, chip_sessions
from service.tables.history import TableHistory, require_past
from service.tables.table import Table

REMEMBERED_COUNTS = 20_000  # read at a start: ten days of a 200-table floor
KEPT_SESSIONS = 6  # of each table, besides any that are provisional
_IF_GIVEN = ("slip", "counted_at_ms")
_STEP_ROUNDS = 10
_REST_S = 0.001


class Trays:
    def __init__(self, ledger: Ledger, currency: str) -> None:
        self._ledger, self._currency = ledger, currency
        self._counts: dict[str, dict[int, list[Entry]]] = {}  # by table, then session
        self._reckoned: dict[int, tuple[object, ChipSession]] = {}
        self._locks: dict[str, threading.Lock] = {}
        for entry in reversed(ledger.latest(ChipsCounted.type, REMEMBERED_COUNTS)):
            self._remember(entry)

    def sessions(self, table: str) -> list[ChipSession]:
        """Newest first, without the rounds' side."""
        held = list(self._counts.get(table, {}).values())
        return [session for entries in reversed(held) for session in chip_sessions(entries)]

    def sessions_with_rounds(self, table: str) -> list[ChipSession]:
        """Newest first, with the rounds' side of those that are closed."""
        with self._lock_of(table):
            held = list(self._counts.get(table, {}).values())
            return [self._reckon(entries) for entries in reversed(held)]

    def last_settled(self, table: str, may_add_up: bool) -> ChipSession | None:
        """The latest session whose drop is counted, if it has been added up before or may be now."""
        with self._lock_of(table):
            held = reversed(self._counts.get(table, {}).values())
            entries = next((each for each in held if not chip_sessions(each)[0].provisional), None)
            return self._reckon(entries) if entries and (may_add_up or entries[0].id in self._reckoned) else None

    def standing(self, table: str, session: int) -> Json:
        """What a session's alert would say now."""
        with self._lock_of(table):
            entries = self._counts.get(table, {}).get(session) or self._read_back(session)
            return _difference_in_words(self._reckon(entries), self._currency)

    def _read_back(self, session: int) -> list[Entry]:
        later = newest_first(self._ledger, ChipsCounted.type, after=session, where={"session": [session]})
        return sorted([*self._ledger.with_ids([session]), *later])

    def enter(self, request_id: str, table: Table, count: NewCount, by: str, confirmed_by: str) -> None:
        given = {name: value for name, value in count.model_dump(mode="json").items() if value or name not in _IF_GIVEN}
        with self._lock_of(table.id):
            if not (
                receipt := unused_receipt(self._ledger, request_id, ChipsCounted.type, table.id, given, confirmed_by)
            ):
                return
            current, sessions, now = table.shown.round, self.sessions(table.id), now_ms()
            require_in_order(count, sessions, current.game.is_idle(current.state))
            require_new(count, sessions, now)
            next_round = current.number
            if at_ms := count.counted_at_ms:
                require_past(at_ms, now)
                require_in_time(count, at_ms, sessions)
                next_round = TableHistory(self._ledger, table.id, current.number).at(at_ms).number
            data = given | {
                "table": table.id,
                "chips": sorted([value, number] for value, number in count.chips if number),
                "confirmed_by": confirmed_by,
                "mode": "simulated" if table.setup.simulated else "live",
                "next_round": next_round,
            }
            drafts = [Draft(ChipsCounted.type, data), *self._alerts_for(data, by)]
            self._remember(self._ledger.append(VENUE, drafts, by, receipt=receipt)[0])

    def _lock_of(self, table: str) -> threading.Lock:
        return self._locks.setdefault(table, threading.Lock())

    def _remember(self, entry: Entry) -> None:
        data = entry.data
        sessions = self._counts.setdefault(data["table"], {})
        if data["session"] in sessions:
            sessions[data["session"]] = [*sessions[data["session"]], entry]
        elif data["session"] is None:
            sessions[entry.id] = [entry]
            for old in list(sessions)[:-KEPT_SESSIONS]:
                if not chip_sessions(sessions[old])[0].provisional:
                    del sessions[old]
                    self._reckoned.pop(old, None)

    def _alerts_for(self, data: Json, by: str) -> list[Draft]:
        if not (entries := self._counts.get(data["table"], {}).get(data["session"])):
            return []
        if data["kind"] != "drop" and chip_sessions(entries)[0].provisional:
            return []
        before = self._reckon(entries)
        next_id, stored = self._ledger.last_id() + 1, orjson.dumps(data).decode()
        new = Entry(next_id, VENUE, 0, 0, None, ChipsCounted.type, now_ms(), by, "", stored, "")
        if data["kind"] in ("opener", "closer") and "counted_at_ms" in data:  # it may now cover other rounds
            after = self._added_up([*entries, new])
        else:
            after = replace(before, counts=[*before.counts, ChipCount.of(new)])
        if after.difference in (0, before.difference):
            return []
        return [Draft.of(_difference_alert(after, self._currency))]

    def _reckon(self, counts: list[Entry]) -> ChipSession:
        (bare,) = chip_sessions(counts)
        if bare.closing is None:
            return bare
        changes = (
            entry.id
            for kind in (ROUND_CORRECTED, PaperRoundEntered.type, PaperTotalsEntered.type)
            for entry in self._since_opener(bare, kind)
        )
        stamp = [counts[-1].id, *changes]
        if self._reckoned.get(bare.id, [None])[0] != stamp:
            self._reckoned[bare.id] = (stamp, self._added_up(counts))
        return self._reckoned[bare.id][1]

    def _added_up(self, counts: list[Entry]) -> ChipSession:
        (bare,) = chip_sessions(counts)
        rounds = self._closings(bare, (bare.closing or bare.opening).next_round)
        totals = self._since_opener(bare, PaperTotalsEntered.type)
        (session,) = chip_sessions(heapq.merge(counts, rounds, self._corrections(bare), totals))
        return session

    def _closings(self, session: ChipSession, next_round: int) -> Iterator[Entry]:
        table = session.table
        papers = [entry.round or 0 for entry in self._since_opener(session, PaperRoundEntered.type)]
        numbers = iter(sorted({*range(session.opening.next_round, next_round), *papers}))
        while step := list(islice(numbers, _STEP_ROUNDS)):
            for number in step:
                yield from self._ledger.round_entries(table, number, ROUND_CLOSED)
            time.sleep(_REST_S)

    def _corrections(self, session: ChipSession) -> Iterator[Entry]:
        for entry in self._since_opener(session, ROUND_CORRECTED):
            (closing,) = self._ledger.round_entries(session.table, entry.round or 0, ROUND_CLOSED)
            if closing.data["mode"] == session.opening.mode:
                yield entry

    def _since_opener(self, session: ChipSession, entry_type: str) -> Iterator[Entry]:
        opening = session.opening
        after = (
            min(session.id, last_id_before(self._ledger, opening.time_ms, NEVER)) if opening.entered_ms else session.id
        )
        return (entry for entry in self._ledger.entries(entry_type, after=after) if entry.chain == session.table)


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
    difference, first = session.difference or 0, session.opening.next_round
    last = (session.closing or session.opening).next_round - 1
    rounds = f"Rounds {first} to {last}" if last >= first else "No round was played, so the records"
    amount = f"{money(abs(difference), currency)} {'over' if difference > 0 else 'short'}"
    return {
        "message": f"The tray is {amount}." if difference else "The tray now agrees.",
        "evidence": f"The counted win is {money(session.counted_win or 0, currency)}. "
        f"{rounds} add up to {money(session.recorded_win, currency)}.",
    }


def session_view(session: ChipSession) -> Json:
    standing = {count.id for count in session.standing}
    counts = [count._asdict() | {"amount": count.amount, "standing": count.id in standing} for count in session.counts]
    view = session_summary(session) | {"counts": counts}
    if session.closing is None:
        return view
    figures = (
        "rounds",
        "rounds_win",
        "paper_totals",
        "mispaid",
        "made_good",
        "written_off",
        "counted_win",
        "recorded_win",
    )
    return view | {name: getattr(session, name) for name in (*figures, "difference")}


def session_summary(session: ChipSession) -> Json:
    opening, closing = session.opening, session.closing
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
