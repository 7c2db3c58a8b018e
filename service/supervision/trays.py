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
from typing import Annotated, Self

from pydantic import Field, Strict, StringConstraints, model_validator

from service.basics.clock import now_ms
from service.basics.formatting import money
from service.games.game import ALERT, Json, Model, Refusal
from service.games.money import MOST
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.ledger import Ledger
from service.ledger.once import unused_receipt
from service.tables.chips import CHIPS_COUNTED, ChipSession, Count, CountKind, chip_sessions
from service.tables.table import Table

REMEMBERED_COUNTS = 20_000  # read at a start: ten days of a 200-table floor
KEPT_SESSIONS = 6  # of each table, besides any that are provisional
_PAPER_ROUND = "paper_round_entered"
_STEP_ROUNDS = 10
_REST_S = 0.001
_ONCE_A_SESSION = ("opener", "closer", "drop")

Denomination = Annotated[int, Strict(), Field(ge=1, le=MOST)]
HowMany = Annotated[int, Strict(), Field(ge=0, le=1_000_000)]


class NewCount(Model):
    kind: CountKind
    session: Annotated[int, Strict()] | None = None  # none for a new opener
    chips: Annotated[list[tuple[Denomination, HowMany]], Field(max_length=40)]
    replaces: Annotated[int, Strict()] | None = None
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = ""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        amount = sum(value * number for value, number in self.chips)
        if amount > MOST:
            raise ValueError("the chips add up to more than a table could hold")
        if len({value for value, _ in self.chips}) < len(self.chips):
            raise ValueError("a denomination is given twice")
        if not self.reason and (self.replaces or self.kind in ("paid_out", "taken_in")):
            raise ValueError("a correction, and chips paid out or taken in, need a reason")
        if not self.chips:
            raise ValueError("nothing was counted. If there is nothing to count, write 0")
        if not (amount or self.replaces or self.kind in _ONCE_A_SESSION):
            raise ValueError("no chips are given")
        return self


class Trays:
    def __init__(self, ledger: Ledger, currency: str) -> None:
        self._ledger, self._currency = ledger, currency
        self._counts: dict[str, dict[int, list[Entry]]] = {}  # by table, then session
        self._reckoned: dict[int, tuple[object, ChipSession]] = {}
        self._locks: dict[str, threading.Lock] = {}
        for entry in reversed(ledger.latest(CHIPS_COUNTED, REMEMBERED_COUNTS)):
            self._remember(entry)

    def sessions(self, table: str) -> list[ChipSession]:
        """Newest first, without the rounds' side."""
        held = list(self._counts.get(table, {}).values())
        return [session for entries in reversed(held) for session in chip_sessions(entries)]

    def reckoned(self, table: str) -> list[ChipSession]:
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

    def standing(self, table: str, session: int) -> Json | None:
        """What a session's alert would say now."""
        with self._lock_of(table):
            entries = self._counts.get(table, {}).get(session)
            return _difference_in_words(self._reckon(entries), self._currency) if entries else None

    def enter(self, request_id: str, table: Table, count: NewCount, by: str, confirmed_by: str) -> None:
        if by == confirmed_by:
            raise Refusal("own_action", "A second person must confirm the count.")
        given = count.model_dump(mode="json")
        with self._lock_of(table.id):
            if not (receipt := unused_receipt(self._ledger, request_id, CHIPS_COUNTED, table.id, given, confirmed_by)):
                return
            current = table.shown.round
            _require_in_order(count, self.sessions(table.id), current.game.is_idle(current.state))
            data = given | {
                "table": table.id,
                "chips": sorted([value, number] for value, number in count.chips if number),
                "confirmed_by": confirmed_by,
                "mode": "simulated" if table.setup.simulated else "live",
                "next_round": current.number,
            }
            drafts = [Draft(CHIPS_COUNTED, data), *self._alerts_for(data, by)]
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
        new = Count(0, now_ms(), by, *(data[name] for name in Count._fields[3:]))
        after = replace(before, counts=[*before.counts, new])
        if after.difference in (0, before.difference):
            return []
        return [Draft(ALERT, _difference_alert(after, self._currency))]

    def _reckon(self, counts: list[Entry]) -> ChipSession:
        (bare,) = chip_sessions(counts)
        if bare.closing is None:
            return bare
        changes = (entry.id for kind in (ROUND_CORRECTED, _PAPER_ROUND) for entry in self._since_opener(bare, kind))
        stamp = [counts[-1].id, *changes]
        if self._reckoned.get(bare.id, [None])[0] != stamp:
            rounds = self._closings(bare, bare.closing.next_round)
            (session,) = chip_sessions(heapq.merge(counts, rounds, self._corrections(bare)))
            self._reckoned[bare.id] = (stamp, session)
        return self._reckoned[bare.id][1]

    def _closings(self, session: ChipSession, next_round: int) -> Iterator[Entry]:
        table = session.table
        papers = [entry.round or 0 for entry in self._since_opener(session, _PAPER_ROUND)]
        numbers = iter([*range(session.opening.next_round, next_round), *(n for n in papers if n >= next_round)])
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
        return (entry for entry in self._ledger.entries(entry_type, after=session.id) if entry.chain == session.table)


def _require_in_order(count: NewCount, sessions: list[ChipSession], between_rounds: bool) -> None:
    if count.kind in ("opener", "closer") and not count.replaces and not between_rounds:
        raise Refusal("round_in_play", "Count the tray between rounds: finish or void this one first.")
    if count.kind == "opener" and count.session is None and not count.replaces:
        if sessions and sessions[0].closing is None:
            raise Refusal("tray_open", "This table already has an opener. Enter its closer first.")
        return
    if not (session := next((each for each in sessions if each.id == count.session), None)):
        raise Refusal("no_session", "This table has no such session. A session begins with an opener.")
    if count.replaces:
        if not any(each.id == count.replaces and each.kind == count.kind for each in session.standing):
            raise Refusal("not_standing", "That count is not in this session, or has been corrected already.")
    elif count.kind in _ONCE_A_SESSION and any(each.kind == count.kind for each in session.counts):
        raise Refusal("counted_already", f"This session has its {count.kind} already. Correct that one instead.")
    elif count.kind == "drop" and session.closing is None:
        raise Refusal("tray_open", "The drop is counted after the closer.")
    elif count.kind != "drop" and session.closing and not count.reason:
        raise Refusal("tray_closed", "This session is closed. Give a reason to add a slip that was left out.")


def _difference_alert(session: ChipSession, currency: str) -> Json:
    about = {"kind": "tray_difference", "table": session.table, "mode": session.opening.mode, "session": session.id}
    involved = sorted({name for count in session.standing for name in (count.by, count.confirmed_by)})
    return about | _difference_in_words(session, currency) | {"involved": involved}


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
    figures = ("rounds", "rounds_win", "mispaid", "made_good", "written_off", "counted_win", "recorded_win")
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
