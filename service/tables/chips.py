"""A table's chips from opener to closer, set against the rounds played meanwhile. Pure: entries in, sessions out.

    counted win = closer + credits + drop - opener - fills

Chips that players bring or take need no term. A player who buys in moves chips out of the tray and as much cash into
the drop, and one who arrives or leaves with chips touches the tray only by winning or losing. So the totals must agree
to the penny, provided that the tray is counted between rounds, while the mix of denominations proves nothing. Chips
that move for any other cause, such as a goodwill payment, are entered as `paid_out` or `taken_in`.

A difference shows that chips and record disagree, never in which round or by whose hand. No difference does not show
that every pay was right: errors can cancel.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from service.games.money import Money
from service.games.shapes import Record, is_for_money
from service.ledger.closed import ROUND_CLOSED, ROUND_CORRECTED
from service.ledger.entry import Entry

CHIPS_COUNTED = "chips_counted"
"""On the venue's chain. Its data is a Count's fields from `table` on, and `session`: the id of the opener's entry."""

SESSION_ENTRIES = (CHIPS_COUNTED, ROUND_CLOSED, ROUND_CORRECTED)
"""What `chip_sessions` reads. Given the first type alone, it gives the counts without the rounds' side."""

CountKind = Literal["opener", "fill", "credit", "paid_out", "taken_in", "closer", "drop"]


class Count(NamedTuple):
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

    @classmethod
    def of(cls, entry: Entry) -> "Count":
        data = entry.data
        return cls(entry.id, entry.time_ms, entry.actor, *(data[name] for name in cls._fields[3:]))

    @property
    def amount(self) -> Money:
        return sum(value * number for value, number in self.chips)


@dataclass
class ChipSession:
    """Amounts are the house's gain. Each is as last corrected."""

    opening: Count
    closing: Count | None = None
    counts: list[Count] = field(default_factory=list)  # replaced ones too
    rounds: int = 0
    rounds_win: Money = 0  # due under the rules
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
    def standing(self) -> list[Count]:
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


def chip_sessions(entries: Iterable[Entry]) -> list[ChipSession]:
    """Sessions in the order opened, from entries in the order written. One whose opener is missing is left out."""
    sessions: dict[int, ChipSession] = {}
    by_table: dict[str, list[ChipSession]] = {}
    other_money: set[tuple[str, int | None]] = set()
    for entry in entries:
        if entry.type == CHIPS_COUNTED:
            count, session_id = Count.of(entry), entry.data["session"] or entry.id
            if session_id == entry.id:
                sessions[session_id] = ChipSession(count)
                by_table.setdefault(count.table, []).append(sessions[session_id])
            if session := sessions.get(session_id):
                session.counts.append(count)
                session.closing = session.closing or (count if count.kind == "closer" else None)
        elif entry.type in SESSION_ENTRIES and entry.chain in by_table:
            data, its_sessions = entry.data, by_table[entry.chain]
            if entry.type == ROUND_CLOSED and data["mode"] != its_sessions[-1].opening.mode:
                other_money.add((entry.chain, entry.round))
            if (entry.chain, entry.round) not in other_money and is_for_money(data["record"]):
                _take_round(its_sessions, entry, data["record"])
    return list(sessions.values())


def _take_round(sessions: list[ChipSession], entry: Entry, record: Record) -> None:
    own = next((session for session in reversed(sessions) if session.covers(entry.round or 0, record)), None)
    if entry.type == ROUND_CLOSED:
        if own:
            own.rounds += 1
            own.rounds_win += record["house_net"]
        return
    *earlier, latest = (correction["seats"] for correction in record["corrections"])
    before = {account["seat"]: account for accounts in earlier for account in accounts}
    for account in latest:  # a seat's nets: as on record (`was`), as `due`, and as `paid` at the table
        last = before.get(account["seat"])
        held = last["paid"] + last["repaid"] - last["recovered"] if last else account["was"]
        if own:
            less_due = account["was"] - account["due"]
            less_paid = held - account["paid"]
            own.rounds_win += less_due
            own.mispaid += less_paid - less_due
            own.written_off += account["written_off"] - (last["written_off"] if last else 0)
        if sessions[-1].closing is None:  # with no tray open, the cage must have settled it
            sessions[-1].made_good += account["recovered"] - account["repaid"]
