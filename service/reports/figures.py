"""Everything that the report counts about Three Card Draw, taken one round at a time.

Memory grows with the number of tables, gaming days and dealers, never with the number of rounds.
"""

from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple

from service.basics.clock import MINUTE_MS, Calendar
from service.evidence.played import PlayedRound
from service.games.game import Json
from service.games.money import Money
from service.games.three_card_draw.settlement import Paytables
from service.odds import dealer_hands, dealt_hands, odds_for
from service.odds.intervals import EdgeTally, Interval
from service.reports.frequencies import HandCounts
from service.reports.play import Departures
from service.reports.totals import Totals

BREAK_MS = 15 * MINUTE_MS
_MOST_STEPS = 240

Named = tuple[str, str]  # a venue, and a table or dealer there


class Step(NamedTuple):
    """The edges as they stood after so many rounds."""

    rounds: int
    main: Interval | None
    first3: Interval | None


class Split(NamedTuple):
    """The house's win is `edge`, plus departures of `least` to `most`, plus luck."""

    house_win: Money
    edge: Money
    least: Money
    most: Money
    usual_luck: Money  # luck is within this either way in 19 trials of 20, or more

    @property
    def luck(self) -> tuple[Money, Money]:
        return self.house_win - self.edge - self.most, self.house_win - self.edge - self.least

    @property
    def likely_departures(self) -> tuple[Money, Money] | None:
        """The part of the bounds that needs no unusual luck. None if that is all of them, or nothing."""
        rest = self.house_win - self.edge
        least, most = max(self.least, rest - self.usual_luck), min(self.most, rest + self.usual_luck)
        return (least, most) if least < most and (least, most) != (self.least, self.most) else None


class Figures:
    def __init__(self) -> None:
        self.total = Totals()
        self.by_table: dict[Named, Totals] = defaultdict(Totals)
        self.by_dealer: dict[Named, Totals] = defaultdict(Totals)
        self.by_day: dict[date | None, Totals] = defaultdict(Totals)
        self.paytables: dict[Paytables, Counter[Named]] = defaultdict(Counter)  # rounds under each, by table
        self.departures = Departures()
        self.dealt, self.dealer = HandCounts(3, dealt_hands()), HandCounts(4, dealer_hands())
        self.void_rounds = 0
        self._steps: list[Step] = []
        self._stride = 1
        self._latest: dict[Named, tuple[int, int | None]] = {}  # each table's last round and its time

    def add(self, played: PlayedRound, calendar: Calendar) -> None:
        table, took_ms = (played.venue, played.table), self._took_ms(played)
        hands = [hand for hand in played.hands if hand.settlement.outcome != "void"]
        if played.void or not hands:
            self.void_rounds += 1
            return
        odds = odds_for(played.paytables)
        day = None if played.time_ms is None else calendar.gaming_day(played.time_ms)
        totals = Totals.of_round(hands, odds, took_ms)
        for group in self.total, self.by_table[table], self.by_dealer[played.venue, played.dealer], self.by_day[day]:
            group.add(totals)
        self.paytables[played.paytables][table] += 1
        self.dealer.add(played.dealer_cards)
        for hand in hands:
            self.dealt.add(hand.cards)
            self.departures.add(hand, odds)
        if self.total.rounds % self._stride == 0:
            self._steps.append(self._step())
            if len(self._steps) == _MOST_STEPS:
                self._steps, self._stride = self._steps[1::2], self._stride * 2

    def _took_ms(self, played: PlayedRound) -> int | None:
        """From the end of the round before at this table, unless that one is missing or there was a break."""
        number, time_ms = self._latest.get((played.venue, played.table), (0, None))
        self._latest[played.venue, played.table] = played.number, played.time_ms
        if time_ms is None or played.time_ms is None or abs(played.number - number) != 1:
            return None
        gap_ms = (played.time_ms - time_ms) * (played.number - number)  # a sheet may run newest first
        return gap_ms if 0 <= gap_ms <= BREAK_MS else None

    def _step(self) -> Step:
        return Step(self.total.rounds, self.total.main.interval(), self.total.first3.interval())

    @property
    def steps(self) -> list[Step]:
        return [*self._steps, self._step()]

    @property
    def split(self) -> Split:
        total = self.total
        edge, luck = total.main_expected + total.first3_expected, total.main.usual_luck + total.first3.usual_luck
        return Split(total.house_win, round(edge), *self.departures.bounds, round(luck))

    def as_json(self) -> Json:
        """Where a wager was never made it has no observed edge, and its expected one is the first paytables'."""
        total, split, odds = self.total, self.split, odds_for(next(iter(self.paytables), Paytables()))

        def wager(tally: EdgeTally, expected: float | None, otherwise: float) -> Json:
            observed = dict(zip(Interval._fields, tally.interval() or (None, None, None), strict=True))
            sums = {"wagers": tally.wagers, "staked": tally.staked, "house_win": tally.house_win}
            return observed | {"expected": otherwise if expected is None else expected} | sums

        return {
            "rounds": total.rounds,
            "hands": total.hands,
            "void_rounds": self.void_rounds,
            "main": wager(total.main, total.expected_main_edge, float(odds.main.edge)),
            "first3": wager(total.first3, total.expected_first3_edge, float(odds.first3.edge)),
            "departures": {"least": split.least, "most": split.most, "unjudged_hands": self.departures.unjudged},
        }
