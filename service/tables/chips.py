"""A table's chips from opener to closer, set against the rounds played meanwhile. Pure: entries in, sessions out.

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
from typing import NamedTuple, cast

from service.games.accounts import ends_with
from service.games.game import Json
from service.games.money import Money
from service.games.shapes import Record, is_for_money
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted, CountKind
from service.ledger.events.paper import PaperTotalsEntered

SESSION_ENTRIES = (ChipsCounted.type, ROUND_CLOSED, ROUND_CORRECTED, PaperTotalsEntered.type)
"""What `chip_sessions` reads. Given the first type alone, it gives the counts without the rounds' side."""


class ChipCount(NamedTuple):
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
        data = entry.data
        count = cls(entry.id, entry.time_ms, entry.actor, **{key: data[key] for key in cls._fields[3:] if key in data})
        if dated_ms := data.get("counted_at_ms"):
            return count._replace(time_ms=dated_ms, entered_ms=entry.time_ms)
        return count

    def comes_before(self, entry: Entry) -> bool:
        return self.time_ms <= entry.time_ms if self.entered_ms else self.id < entry.id

    @property
    def amount(self) -> Money:
        return sum(value * number for value, number in self.chips)


@dataclass
class ChipSession:
    """Amounts are the house's gain. Each is as last corrected."""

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
        replaced = {count.replaces for count in self.counts}
        return [count for count in self.counts if count.id not in replaced]

    def total(self, kind: CountKind) -> Money:
        return sum(count.amount for count in self.standing if count.kind == kind)

    @property
    def provisional(self) -> bool:
        """True until the drop is counted, which comes after the closer."""
        return all(count.kind != "drop" for count in self.counts)

    @property
    def awaits_drop(self) -> bool:
        return self.closing is not None and self.provisional

    @property
    def counted_win(self) -> Money | None:
        """None until the closer. While it is provisional, it is short by the drop."""
        if self.closing is None:
            return None
        total = self.total
        return total("closer") + total("credit") + total("drop") - total("opener") - total("fill")

    @property
    def recorded_win(self) -> Money:
        """What the counted win should be."""
        return self.rounds_win + self.mispaid + self.made_good + self.total("taken_in") - self.total("paid_out")

    @property
    def difference(self) -> Money | None:
        """Negative when the tray is short. None while it is provisional."""
        counted = self.counted_win
        return None if counted is None or self.provisional else counted - self.recorded_win

    def covers(self, number: int, record: Record) -> bool:
        """A round from paper counts by when it was played, since it is numbered when it is entered."""
        opening, closing = self.opening, self.closing
        if played_ms := record.get("played_at_ms"):
            return opening.time_ms <= played_ms and (closing is None or played_ms < closing.time_ms)
        return opening.next_round <= number and (closing is None or number < closing.next_round)


class _Played(NamedTuple):
    table: str
    number: int
    mode: str
    record: Record  # only what a session reads of it


def chip_sessions(entries: Iterable[Entry]) -> list[ChipSession]:
    """Sessions in the order opened, from entries in the order written. One whose opener is missing is left out.

    The rounds are shared out last, since a count may be dated before rounds that were entered ahead of it.
    """
    sessions: dict[int, ChipSession] = {}
    played, later = list[_Played](), list[Entry]()
    for entry in entries:
        if entry.type == ChipsCounted.type:
            _take_count(sessions, entry)
        elif entry.type == ROUND_CLOSED:
            if is_for_money((data := entry.data)["record"]):
                record = {key: data["record"][key] for key in ("house_net", "played_at_ms") if key in data["record"]}
                played.append(_Played(entry.chain, entry.round or 0, intern(data["mode"]), cast(Record, record)))
        elif entry.type in SESSION_ENTRIES:
            later.append(entry)
    by_table: dict[str, list[ChipSession]] = defaultdict(list)
    for session in sessions.values():
        by_table[session.table].append(session)
    corrected = {(entry.chain, entry.round) for entry in later}
    modes = {each[:2]: each.mode for each in played if each[:2] in corrected}
    for table, number, mode, result in played:
        if own := _session_of(by_table[table], number, result, mode):
            own.rounds += 1
            own.rounds_win += result["house_net"]
    for entry in later:
        if entry.type == PaperTotalsEntered.type:
            _take_totals(by_table[entry.chain], entry.data)
        else:
            _take_correction(by_table[entry.chain], entry, modes.get((entry.chain, entry.round or 0)))
    return list(sessions.values())


def _take_count(sessions: dict[int, ChipSession], entry: Entry) -> None:
    data = entry.data
    count = ChipCount.of(entry)
    if data["session"] is None:
        sessions[entry.id] = ChipSession(count)
    if session := sessions.get(data["session"] or entry.id):
        session.counts.append(count)
        if count.kind == "closer" and (session.closing is None or count.entered_ms):
            session.closing = count
        elif count.kind == "opener" and count.entered_ms:
            session.opening = count._replace(id=session.id)


def _session_of(sessions: list[ChipSession], number: int, record: Record, mode: str | None) -> ChipSession | None:
    begun = bisect_right(sessions, number, key=lambda session: session.opening.next_round)
    candidates = reversed(sessions) if "played_at_ms" in record else sessions[max(begun - 1, 0) : begun]
    own = next((session for session in candidates if session.covers(number, record)), None)
    return own if own and mode in (None, own.opening.mode) else None


def _take_totals(sessions: list[ChipSession], totals: Json) -> None:
    if own := _session_of(sessions, 0, cast(Record, {"played_at_ms": totals["from_ms"]}), totals["mode"]):
        own.rounds_win += totals["house_net"]
        own.paper_totals += totals["house_net"]


def _take_correction(sessions: list[ChipSession], entry: Entry, mode: str | None) -> None:
    record: Record = entry.data["record"]
    if not is_for_money(record):
        return
    own = _session_of(sessions, entry.round or 0, record, mode)
    tray = next((session for session in reversed(sessions) if session.opening.comes_before(entry)), None)
    if tray and ((tray.closing and tray.closing.comes_before(entry)) or mode not in (None, tray.opening.mode)):
        tray = None  # the cage must have settled it
    *earlier, latest = (correction["seats"] for correction in record["corrections"])
    before = {account["seat"]: account for accounts in earlier for account in accounts}
    for account in latest:  # a seat's nets: as on record (`was`), as `due`, and as `paid` at the table
        last = before.get(account["seat"])
        if own:
            less_due = account["was"] - account["due"]
            less_paid = (ends_with(last) if last else account["was"]) - account["paid"]
            own.rounds_win += less_due
            own.mispaid += less_paid - less_due
            own.written_off += account["written_off"] - (last["written_off"] if last else 0)
        if tray:
            tray.made_good += account["recovered"] - account["repaid"]
