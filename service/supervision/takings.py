"""Each table's running totals for the gaming day, kept up a round at a time from the journal.

Live, practice and simulated rounds have separate totals, and play chips count for no money. A round from paper belongs
to the day on which it was played. Memory does not grow with the day: the running win keeps a bounded number of points.
"""

from collections import deque
from dataclasses import dataclass, field
from datetime import timedelta
from math import sqrt
from typing import NamedTuple

from service.basics.clock import HOUR_MS, MINUTE_MS, Calendar
from service.games.game import Json
from service.games.registry import is_banked
from service.games.shapes import is_withdrawn
from service.journal.paper import totals_transfers
from service.journal.rounds import origin_of, round_transfers
from service.journal.transfers import Transfer, TransferOrigin, house_win
from service.ledger.clock_steps import last_id_before
from service.ledger.closed import ClosedRound, closed_round
from service.ledger.entry import Entry
from service.ledger.events.paper import PaperTotalsEntered
from service.ledger.events.rounds import RoundClosed, RoundCorrected
from service.ledger.ledger import Ledger
from service.odds.analysis import analysis_of

MOST_POINTS = 200
_PLAY = (RoundClosed.type, RoundCorrected.type, PaperTotalsEntered.type)
_PACE_ROUNDS = 10
_PAUSE_MS = 10 * MINUTE_MS  # a longer gap between rounds is a break, not slow dealing


class WinPoint(NamedTuple):
    rounds: int  # so far
    time_ms: int
    win: int
    expected: int
    deviation: int  # the standard deviation of the win


@dataclass
class RunningTotals:
    """One table's totals today, in one mode."""

    rounds: int = 0
    hands: int = 0
    staked: int = 0
    win: int = 0  # in games that the house banks
    expected: float = 0
    variance: float = 0
    rake: int = 0  # in games between players
    totals_alone: int = 0  # the part of the win that came from paper with no hands, and so no expectation
    points: list[WinPoint] = field(default_factory=list)
    rounds_per_point: int = 1
    last_ms: int = 0
    endings_ms: deque[int] = field(default_factory=lambda: deque(maxlen=_PACE_ROUNDS + 1))

    def add(self, closed: ClosedRound) -> None:
        """Adds a round's money and hands."""
        self.take(round_transfers(closed), banked=closed.played_game.banked)
        self.add_hands(closed)

    def take(self, transfers: list[Transfer], *, banked: bool) -> None:
        """Adds the money of some transfers."""
        win = house_win(transfers)
        self.staked += sum([transfer.stake for transfer in transfers])
        if banked:
            self.win += win
        else:
            self.rake += win

    def add_hands(self, closed: ClosedRound, sign: int = 1) -> None:
        """Adds a round's hands, and the win to be expected of them. A `sign` of -1 takes them away again."""
        record = closed.record
        if record["status"] == "finished":
            self.hands += sign * len(record["seats"])
        if analysis := analysis_of(closed.rules):
            mean, variance = analysis.expectation(closed.played_game.lines(record))
            self.expected += sign * mean
            self.variance += sign * variance

    def count_round(self, closed: ClosedRound) -> None:
        """Counts a round that has just been added, for the pace and the chart."""
        self.rounds += 1
        self.last_ms = closed.closed_ms
        if closed.played_ms == closed.closed_ms:  # so it is not from paper
            if self.endings_ms and closed.closed_ms - self.endings_ms[-1] > _PAUSE_MS:
                self.endings_ms.clear()
            self.endings_ms.append(closed.closed_ms)
        if self.rounds % self.rounds_per_point == 0:
            self.points.append(self._point())
        if len(self.points) == MOST_POINTS:
            self.points = self.points[1::2]
            self.rounds_per_point *= 2

    def uncount_round(self) -> None:
        """Takes a round that was withdrawn out of the count, and off the end of the chart."""
        self.rounds -= 1
        self.points = [point for point in self.points if point.rounds <= self.rounds]

    def series(self) -> list[WinPoint]:
        """Gives the points of the chart. The last is the totals as they are now."""
        earlier = [point for point in self.points if point.rounds < self.rounds]
        return [*earlier, self._point()]

    def figures(self) -> Json:
        totals = {"rounds": self.rounds, "hands": self.hands, "staked": self.staked, "win": self.win, "rake": self.rake}
        expectation = {"expected": round(self.expected), "deviation": self._deviation()}
        return totals | expectation | {"totals_alone": self.totals_alone}

    def pace(self, now_ms: int) -> int | None:
        """Gives the rounds an hour over the last few, or None during a break."""
        endings = self.endings_ms
        if len(endings) < 2 or now_ms - endings[-1] > _PAUSE_MS:
            return None
        return round((len(endings) - 1) * HOUR_MS / max(1, endings[-1] - endings[0]))

    def _deviation(self) -> int:
        return round(sqrt(max(0, self.variance)))

    def _point(self) -> WinPoint:
        from_hands = self.win + self.rake - self.totals_alone
        return WinPoint(self.rounds, self.last_ms, from_hands, round(self.expected), self._deviation())


class FloorTotals:
    """The running totals of every table that has played in this gaming day."""

    def __init__(self, calendar: Calendar, now_ms: int, ledger: Ledger) -> None:
        self._calendar = calendar
        self.starts_ms = 0
        self._ends_ms = 0
        self.tables: dict[str, dict[str, RunningTotals]] = {}  # by table, then mode
        self.turn_day(now_ms)
        self._find_start(ledger)

    def turn_day(self, now_ms: int) -> None:
        """Starts afresh if the clock is in another gaming day. It ignores entries' times, which may be wrong."""
        if not self.starts_ms <= now_ms < self._ends_ms:
            day = self._calendar.gaming_day(now_ms)
            self.starts_ms = self._calendar.start_ms(day)
            self._ends_ms = self._calendar.start_ms(day + timedelta(days=1))
            self.tables = {}
            self._has_turned = True

    def _find_start(self, ledger: Ledger) -> None:
        self.read_to = last_id_before(ledger, self.starts_ms, self._ends_ms)
        self._has_turned = False

    def catch_up(self, ledger: Ledger) -> None:
        """Takes in the play that has been entered or corrected since the last call."""
        if self._has_turned:
            self._find_start(ledger)
        last = ledger.last_id()
        for entry in ledger.entries(*_PLAY, after=self.read_to, as_of=last):
            if entry.type == RoundClosed.type:
                self._add_round(ClosedRound.of(entry))
            elif entry.type == RoundCorrected.type:
                self._correct(ledger, entry)
            else:
                self._add_paper_totals(totals_transfers(entry))
            self.read_to = entry.id
        self.read_to = last

    def _add_round(self, closed: ClosedRound) -> None:
        if totals := self._totals_for(origin_of(closed)):
            totals.add(closed)
            totals.count_round(closed)

    def _correct(self, ledger: Ledger, correction: Entry) -> None:
        before = closed_round(ledger, correction.chain, correction.round or 0, as_of=correction.id - 1)
        after = closed_round(ledger, correction.chain, correction.round or 0, as_of=correction.id)
        assert before and after
        if totals := self._totals_for(origin_of(after)):
            changes = [transfer for transfer in round_transfers(after) if transfer.origin.entry == correction.id]
            totals.take(changes, banked=after.played_game.banked)
            totals.add_hands(before, sign=-1)
            totals.add_hands(after)
            if is_withdrawn(after.record) and not is_withdrawn(before.record):
                totals.uncount_round()

    def _add_paper_totals(self, transfers: list[Transfer]) -> None:
        origin = transfers[0].origin
        if totals := self._totals_for(origin):
            banked = is_banked(origin.game)
            totals.take(transfers, banked=banked)
            if banked:
                totals.totals_alone += house_win(transfers)

    def _totals_for(self, origin: TransferOrigin) -> RunningTotals | None:
        """Gives the totals in which some play counts, or None if it was not played today."""
        if not self.starts_ms <= origin.booked_ms < self._ends_ms:
            return None
        modes = self.tables.setdefault(origin.table, {})
        if origin.mode not in modes:
            modes[origin.mode] = RunningTotals()
        return modes[origin.mode]
