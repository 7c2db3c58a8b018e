"""A tray's session, from its opener to its drop, and which session each transfer belongs to.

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
from itertools import pairwise

from msgspec.structs import replace

from service.basics.clock import MINUTE_MS
from service.games.money import Money
from service.journal.counts import ChipCount, count_transfers
from service.journal.transfers import CAGE, NO_SESSION, SUNDRY, TRAY, WRITTEN_OFF, Transfer, TransferOrigin, balance
from service.ledger.entry import Entry
from service.ledger.events.chips import ChipsCounted, CountKind
from service.ledger.search import NEVER

ROUGH_TIME_MS = 15 * MINUTE_MS
"""How far a time that somebody wrote on paper may be from the time of the count that it stands for."""


@dataclass
class ChipSession:
    """One tray from its opener to its drop. Each amount is a sum of transfers, and is the house's gain."""

    opening: ChipCount
    closing: ChipCount | None = None
    counts: list[ChipCount] = field(default_factory=list)  # replaced ones too
    next_opening: ChipCount | None = None  # of the session that followed it at the table

    # The play's side, which is nothing until `take` has been given its transfers.
    round_numbers: set[int] = field(default_factory=set)  # of those that had anything at stake
    paper_rounds: set[int] = field(default_factory=set)  # those of them that were entered from paper
    rounds_win: Money = 0  # due under the rules
    paper_totals: Money = 0  # the part of that for which no hands were written down
    mispaid: Money = 0  # in this session's rounds, as far as corrections have found
    made_good: Money = 0  # recovered less repaid while this session was open, for rounds of any session
    written_off: Money = 0  # the part of the mispays that will not be made good. It is the house's loss
    shared_totals: Money = 0  # from paper, which run over this session and another and so count in neither

    def take(self, transfer: Transfer) -> None:
        """Adds one of this session's transfers of play."""
        if transfer.kind == "made_good":
            self.made_good += transfer.into(TRAY)
            return
        due = transfer.house_win
        self.rounds_win += due
        self.mispaid += transfer.into(TRAY) - due
        self.written_off += transfer.into(WRITTEN_OFF)
        number = transfer.origin.round
        if not number:
            self.paper_totals += due
        elif transfer.origin.is_withdrawal:
            self.round_numbers.discard(number)
            self.paper_rounds.discard(number)
        elif transfer.kind != "written_off":  # which may follow a withdrawal
            self.round_numbers.add(number)
            if transfer.origin.paper:
                self.paper_rounds.add(number)

    @property
    def id(self) -> int:
        return self.opening.id

    @property
    def table(self) -> str:
        return self.opening.table

    @property
    def rounds(self) -> int:
        return len(self.round_numbers)

    @property
    def end(self) -> ChipCount | None:
        """Its closer. An outage's session whose closer is still to be entered reaches to the next opener."""
        return self.closing or self.next_opening

    @property
    def ends_ms(self) -> int:
        """When it ended. For the session that is open now, this is later than any time."""
        return self.end.time_ms if self.end else NEVER

    @property
    def next_round(self) -> int:
        """The first round after it. For the session that is open now, this is higher than any round."""
        return self.end.next_round if self.end else NEVER

    @property
    def standing(self) -> list[ChipCount]:
        """The counts that no later one has replaced."""
        replaced = {count.replaces for count in self.counts}
        return [count for count in self.counts if count.id not in replaced]

    @property
    def counted(self) -> list[Transfer]:
        """The transfers that its counts make."""
        return list(count_transfers(self.opening, self.counts))

    def total(self, kind: CountKind) -> Money:
        return sum(transfer.amount for transfer in self.counted if transfer.kind == kind)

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
        return balance(self.counted, CAGE) if self.closing else None

    @property
    def recorded_win(self) -> Money:
        """The win by the record, which the counted win should equal."""
        return self.rounds_win + self.mispaid + self.made_good - balance(self.counted, SUNDRY)

    @property
    def difference(self) -> Money | None:
        """The counted win less the recorded one, so negative when the tray is short. None while it is provisional."""
        counted = self.counted_win
        return None if counted is None or self.provisional else counted - self.recorded_win

    def overlap_ms(self, from_ms: int, to_ms: int) -> int:
        """Gives for how much of a period it was open."""
        return max(0, min(to_ms, self.ends_ms) - max(from_ms, self.opening.time_ms))


def sessions_of(counts: Iterable[Entry]) -> list[ChipSession]:
    """Gives the sessions that some counts make, each table's in the order they had there.

    A session with no opener among the counts is left out.
    """
    sessions: dict[int, ChipSession] = {}
    for entry in counts:
        count = ChipCount.of(entry)
        session_id = entry.read(ChipsCounted).session
        if session_id is None:
            session_id = entry.id
            sessions[session_id] = ChipSession(count)
        session = sessions.get(session_id)
        if session is None:
            continue
        session.counts.append(count)
        # A correction moves the session's start or end only if it gives a time.
        if count.kind == "closer" and (session.closing is None or count.entered_ms):
            session.closing = count
        elif count.kind == "opener" and count.entered_ms:
            session.opening = count._replace(id=session.id)
    return _in_table_order(list(sessions.values()))


def _in_table_order(entered: list[ChipSession]) -> list[ChipSession]:
    """Moves each session whose opener was entered late to its place, and links each to the next at its table."""
    by_table: dict[str, list[ChipSession]] = defaultdict(list)
    for session in entered:
        at_table = by_table[session.table]
        place = len(at_table)
        # The others stay as they were entered, which is right even if the clock has been set back.
        while session.opening.entered_ms and place and at_table[place - 1].opening.time_ms > session.opening.time_ms:
            place -= 1
        at_table.insert(place, session)
    for at_table in by_table.values():
        for session, following in pairwise(at_table):
            session.next_opening = following.opening
    queues = {table: iter(at_table) for table, at_table in by_table.items()}
    return [next(queues[session.table]) for session in entered]


class SessionFinder:
    """Says which of one venue's sessions a transfer of play belongs to."""

    def __init__(self, sessions: Iterable[ChipSession]) -> None:
        # A count may be entered long after it was made, so the order entered is not the order at the table.
        self._by_round: dict[tuple[str, str], list[ChipSession]] = defaultdict(list)  # by table and mode
        for session in sorted(sessions, key=lambda session: (session.opening.next_round, session.next_round)):
            self._by_round[session.table, session.opening.mode].append(session)

    def add_up(self, play: Iterable[Transfer]) -> None:
        """Gives each session its share of these transfers of play."""
        for transfer in play:
            if session := self.session_of(transfer):
                session.take(transfer)
            elif transfer.origin.is_totals and transfer.origin.paper:
                for each in self.during(transfer.origin.table, transfer.origin.mode, *transfer.origin.paper):
                    each.shared_totals += transfer.house_win

    def book(self, transfer: Transfer) -> Transfer:
        """Gives a transfer of play with its session. If it has none, its chips are in `no_session`, not in a tray."""
        if session := self.session_of(transfer):
            return replace(transfer, session=session.id)
        if transfer.source == TRAY:
            return replace(transfer, source=NO_SESSION)
        if transfer.target == TRAY:
            return replace(transfer, target=NO_SESSION)
        return transfer

    def session_of(self, transfer: Transfer) -> ChipSession | None:
        """Finds the session in which a transfer's round was played, or that was open when its chips were ticked off."""
        origin = transfer.origin
        if transfer.kind == "made_good":
            return _open_at(self._by_round[origin.table, origin.mode], origin)
        return self.of_play(origin)

    def of_play(self, origin: TransferOrigin) -> ChipSession | None:
        """Finds the session in which a round was played, or in which totals from paper were won."""
        if origin.paper:
            during = self.during(origin.table, origin.mode, *origin.paper)
            return during[0] if len(during) == 1 else None  # nobody knows how totals divide between two
        return _of_round(self._by_round[origin.table, origin.mode], origin.round or 0)

    def during(self, table: str, mode: str, from_ms: int, to_ms: int) -> list[ChipSession]:
        """Gives the sessions that were open for some play on paper, passing over any that only its edge touches."""
        to_ms = max(to_ms, from_ms + 1)
        sessions = [each for each in self._by_round[table, mode] if each.overlap_ms(from_ms, to_ms)]
        sessions.sort(key=lambda session: session.overlap_ms(from_ms, to_ms), reverse=True)
        return sessions[:1] + [each for each in sessions[1:] if each.overlap_ms(from_ms, to_ms) > ROUGH_TIME_MS]


def _of_round(sessions: list[ChipSession], number: int) -> ChipSession | None:
    begun = bisect_right(sessions, number, key=lambda session: session.opening.next_round)
    return sessions[begun - 1] if begun and number < sessions[begun - 1].next_round else None


def _open_at(sessions: list[ChipSession], origin: TransferOrigin) -> ChipSession | None:
    for session in reversed(sessions):
        was_closed = session.end and session.end.comes_before(origin)
        if session.opening.comes_before(origin) and not was_closed:
            return session
    return None
