"""Sets a table's chips, from opener to closer, against the rounds played meanwhile. It only reads the entries given.

    counted win = closer + credits + drop - opener - fills

Chips that players bring or take need no term. A player who buys in moves chips out of the tray and as much cash into
the drop, and one who arrives or leaves with chips touches the tray only by winning or losing. So the totals must agree
to the penny, provided that the tray is counted between rounds, while the mix of denominations proves nothing. Chips
that move for any other cause, such as a goodwill payment, are entered as `paid_out` or `taken_in`.

A difference shows that chips and record disagree, never in which round or by whose hand. No difference does not show
that every pay was right: errors can cancel.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from service.games.accounts import ends_with
from service.games.money import Money
from service.games.shapes import is_for_money
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted, CountKind
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected

SESSION_ENTRIES = (ChipsCounted.type, RoundClosed.type, RoundCorrected.type, PaperTotalsEntered.type)
"""The types that `chip_sessions` reads. Given only the counts, it gives the sessions without the rounds' side."""


class ChipCount(NamedTuple):
    """A `ChipsCounted` event, with who entered it and when it was made."""

    id: int  # of its entry
    time_ms: int
    by: str
    table: str
    kind: CountKind
    chips: list[list[int]]  # each a denomination in minor units, and how many
    confirmed_by: str
    mode: str  # live or simulated
    next_round: int  # the table's first round that was not yet over
    replaces: int | None  # the count that this one corrects
    reason: str
    slip: str = ""  # the number on its paper
    entered_ms: int | None = None  # only where that is later than `time_ms`

    @classmethod
    def of(cls, entry: Entry) -> "ChipCount":
        counted = entry.read(ChipsCounted)
        return cls(
            id=entry.id,
            time_ms=counted.counted_at_ms or entry.time_ms,
            by=entry.actor,
            table=counted.table,
            kind=counted.kind,
            chips=counted.chips,
            confirmed_by=counted.confirmed_by,
            mode=counted.mode,
            next_round=counted.next_round,
            replaces=counted.replaces,
            reason=counted.reason,
            slip=counted.slip,
            entered_ms=entry.time_ms if counted.counted_at_ms else None,
        )

    def comes_before(self, entry: Entry) -> bool:
        """Whether the count was made before an entry was stored."""
        return self.time_ms <= entry.time_ms if self.entered_ms else self.id < entry.id

    @property
    def amount(self) -> Money:
        return sum(value * number for value, number in self.chips)


@dataclass
class ChipSession:
    """One tray from its opener to its drop. Each amount is the house's gain, as last corrected."""

    opening: ChipCount
    closing: ChipCount | None = None
    counts: list[ChipCount] = field(default_factory=list)  # replaced ones too
    rounds: int = 0
    rounds_win: Money = 0  # due under the rules
    paper_totals: Money = 0  # the part of that for which no hands were written down
    mispaid: Money = 0  # in this session's rounds, as far as corrections have found
    made_good: Money = 0  # recovered less repaid while this session was open, for rounds of any session
    written_off: Money = 0  # the part of the mispays that will not be made good, whichever way they went

    @property
    def id(self) -> int:
        return self.opening.id

    @property
    def table(self) -> str:
        return self.opening.table

    @property
    def standing(self) -> list[ChipCount]:
        """The counts that no later one has replaced."""
        replaced = {count.replaces for count in self.counts}
        return [count for count in self.counts if count.id not in replaced]

    def total(self, kind: CountKind) -> Money:
        return sum(count.amount for count in self.standing if count.kind == kind)

    @property
    def provisional(self) -> bool:
        """Whether the drop, which comes after the closer, has yet to be counted."""
        return all(count.kind != "drop" for count in self.counts)

    @property
    def awaits_drop(self) -> bool:
        return self.closing is not None and self.provisional

    @property
    def counted_win(self) -> Money | None:
        """The win by the counts, or None until the closer. While it is provisional, it is short by the drop."""
        if self.closing is None:
            return None
        total = self.total
        return total("closer") + total("credit") + total("drop") - total("opener") - total("fill")

    @property
    def recorded_win(self) -> Money:
        """The win by the record, which the counted win should equal."""
        return self.rounds_win + self.mispaid + self.made_good + self.total("taken_in") - self.total("paid_out")

    @property
    def difference(self) -> Money | None:
        """The counted win less the recorded one, so negative when the tray is short. None while it is provisional."""
        counted = self.counted_win
        return None if counted is None or self.provisional else counted - self.recorded_win

    def covers(self, number: int, paper_ms: int | None) -> bool:
        """Whether a round is in this session. One from paper goes by `paper_ms`, the time at which it was played."""
        opening = self.opening
        closing = self.closing
        if paper_ms:
            return opening.time_ms <= paper_ms and (closing is None or paper_ms < closing.time_ms)
        return opening.next_round <= number and (closing is None or number < closing.next_round)


class _RoundWin(NamedTuple):
    """All that a session needs to know of a round."""

    table: str
    number: int
    mode: str
    paper_ms: int | None
    house_net: Money


def chip_sessions(entries: Iterable[Entry]) -> list[ChipSession]:
    """Gives the sessions in the order opened, from entries in the order written. One with no opener is left out.

    The rounds are shared out last, since a count may be dated before rounds that were entered ahead of it.
    """
    sessions: dict[int, ChipSession] = {}
    wins: list[_RoundWin] = []
    corrections: list[Entry] = []
    paper_totals: list[Entry] = []
    for entry in entries:
        if entry.type == ChipsCounted.type:
            _take_count(sessions, entry)
        elif entry.type == RoundClosed.type:
            closed = entry.read(RoundClosed)
            if is_for_money(closed.record):
                paper_ms = closed.record.get("played_at_ms")
                house_net = closed.record["house_net"]
                wins.append(_RoundWin(entry.chain, entry.round or 0, intern(closed.mode), paper_ms, house_net))
        elif entry.type == RoundCorrected.type:
            corrections.append(entry)
        elif entry.type == PaperTotalsEntered.type:
            paper_totals.append(entry)

    by_table: dict[str, list[ChipSession]] = defaultdict(list)
    for session in sessions.values():
        by_table[session.table].append(session)
    for win in wins:
        _take_round(by_table[win.table], win)
    for entry in paper_totals:
        _take_totals(by_table[entry.chain], entry.read(PaperTotalsEntered))
    corrected = {(entry.chain, entry.round) for entry in corrections}
    modes = {(win.table, win.number): win.mode for win in wins if (win.table, win.number) in corrected}
    for entry in corrections:
        _take_correction(by_table[entry.chain], entry, modes.get((entry.chain, entry.round or 0)))
    return list(sessions.values())


def _take_count(sessions: dict[int, ChipSession], entry: Entry) -> None:
    count = ChipCount.of(entry)
    session_id = entry.read(ChipsCounted).session
    if session_id is None:
        session_id = entry.id
        sessions[session_id] = ChipSession(count)
    session = sessions.get(session_id)
    if session is None:
        return
    session.counts.append(count)
    # A correction moves the session's start or end only if it gives a time.
    if count.kind == "closer" and (session.closing is None or count.entered_ms):
        session.closing = count
    elif count.kind == "opener" and count.entered_ms:
        session.opening = count._replace(id=session.id)


def _take_round(sessions: list[ChipSession], win: _RoundWin) -> None:
    if session := _session_of(sessions, win.number, win.paper_ms, win.mode):
        session.rounds += 1
        session.rounds_win += win.house_net


def _take_totals(sessions: list[ChipSession], totals: PaperTotalsEntered) -> None:
    if session := _session_of(sessions, 0, totals.from_ms, totals.mode):
        session.rounds_win += totals.house_net
        session.paper_totals += totals.house_net


def _take_correction(sessions: list[ChipSession], entry: Entry, mode: str | None) -> None:
    """Books the new result to the round's own session, and the chips that move to the tray that is open now."""
    record = entry.read(RoundCorrected).record
    if not is_for_money(record):
        return
    own = _session_of(sessions, entry.round or 0, record.get("played_at_ms"), mode)
    tray = _open_at(sessions, entry, mode)
    *earlier, latest = record["corrections"]
    last_accounts = {account["seat"]: account for correction in earlier for account in correction["seats"]}
    for account in latest["seats"]:  # a seat's nets: as on record (`was`), as `due`, and as `paid` at the table
        last = last_accounts.get(account["seat"])
        if own:
            paid_before = ends_with(last) if last else account["was"]
            written_off_before = last["written_off"] if last else 0
            less_due = account["was"] - account["due"]
            less_paid = paid_before - account["paid"]
            own.rounds_win += less_due
            own.mispaid += less_paid - less_due
            own.written_off += account["written_off"] - written_off_before
        if tray:
            tray.made_good += account["recovered"] - account["repaid"]


def _session_of(sessions: list[ChipSession], number: int, paper_ms: int | None, mode: str | None) -> ChipSession | None:
    """Finds a round's session, among its table's. A `mode` of None stands for any."""
    if paper_ms:
        candidates = sessions[::-1]
    else:
        begun = bisect_right(sessions, number, key=lambda session: session.opening.next_round)
        candidates = [sessions[begun - 1]] if begun else []
    own = next((session for session in candidates if session.covers(number, paper_ms)), None)
    return own if own and mode in (None, own.opening.mode) else None


def _open_at(sessions: list[ChipSession], entry: Entry, mode: str | None) -> ChipSession | None:
    """Finds the session that was open when an entry was stored. If none was, the cage must have moved the chips."""
    latest = next((session for session in reversed(sessions) if session.opening.comes_before(entry)), None)
    if latest is None or (latest.closing and latest.closing.comes_before(entry)):
        return None
    return latest if mode in (None, latest.opening.mode) else None
