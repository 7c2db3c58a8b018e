"""What was staked and won over any set of rounds of one game. Folds count; void rounds and dead hands do not."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TypeVar

from service.basics.clock import HOUR_MS
from service.games.banked import CAP
from service.games.money import Money
from service.odds.analysis import Analysis, PricedWager
from service.odds.intervals import EdgeTally
from service.reports.figures.rounds import BankedRound

Number = TypeVar("Number", int, float)


def summed(one: Sequence[Number], other: Sequence[Number]) -> list[Number]:
    """Adds two lists place by place. Either may be empty."""
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]


def add_counts(counts: dict[str, int], more: Mapping[str, int]) -> None:
    for name, count in more.items():
        counts[name] = counts.get(name, 0) + count


@dataclass(slots=True)
class Totals:
    """The sums over some rounds. Wins are the house's."""

    rounds: int = 0
    hands: int = 0
    stakes: dict[str, Money] = field(default_factory=dict)  # by wager
    wins: dict[str, Money] = field(default_factory=dict)  # by wager, and under CAP what a cap kept back
    side_offers: int = 0  # hands that could have had a side wager
    side_hands: int = 0  # hands that had one
    timed_rounds: int = 0
    timed_ms: int = 0

    # These are empty for a game that has no analysis.
    edges: list[EdgeTally] = field(default_factory=list)  # for each of `Analysis.wagers`, before any cap
    expected: list[float] = field(default_factory=list)  # at best play: for each of those, then from the cap
    mistakes: float = 0.0  # what the departures from best play that were seen add to the expected win

    @classmethod
    def of(cls, rounds: Sequence[BankedRound]) -> "Totals":
        """Sums up finished rounds that were all played under the same terms."""
        game, analysis = rounds[0].terms
        side_wagers = {wager.name for wager in game.wagers if wager.kind == "side"}
        stakes: dict[str, Money] = defaultdict(int)
        wins: dict[str, Money] = defaultdict(int)
        totals = cls(len(rounds))
        for each in rounds:
            totals.hands += len(each.seats)
            totals.side_hands += len({line.seat for line in each.lines if line.wager in side_wagers and line.stake})
            for line in each.lines:
                stakes[line.wager] += line.stake
                wins[line.wager] -= line.net
        totals.stakes = dict(stakes)
        totals.wins = dict(wins)
        if side_wagers:
            totals.side_offers = totals.hands
        if analysis:
            totals.edges = [_edge_tally(rounds, analysis, wager) for wager in analysis.wagers]
            totals.expected = _expected_wins(rounds, analysis)
        return totals

    def add(self, other: "Totals") -> None:
        self.rounds += other.rounds
        self.hands += other.hands
        add_counts(self.stakes, other.stakes)
        add_counts(self.wins, other.wins)
        self.side_offers += other.side_offers
        self.side_hands += other.side_hands
        self.timed_rounds += other.timed_rounds
        self.timed_ms += other.timed_ms
        self.edges = self.edges or [EdgeTally() for _ in other.edges]
        for mine, theirs in zip(self.edges, other.edges, strict=True):
            mine.add(theirs)
        self.expected = summed(self.expected, other.expected)
        self.mistakes += other.mistakes

    @property
    def staked(self) -> Money:
        return sum(self.stakes.values())

    @property
    def house_win(self) -> Money:
        return sum(self.wins.values())

    @property
    def withheld(self) -> Money:
        """What a table's cap kept back from players' wins."""
        return self.wins.get(CAP, 0)

    @property
    def expected_win(self) -> float | None:
        """The win expected with the hands played as they were seen to be, or None without an analysis."""
        return sum(self.expected) + self.mistakes if self.expected else None

    def exact_edge(self, place: int) -> float | None:
        """Gives the exact edge of the wager at this place in `edges`, weighted by stake."""
        staked = self.edges[place].staked
        return self.expected[place] / staked if staked else None

    @property
    def rounds_an_hour(self) -> float | None:
        return self.timed_rounds * HOUR_MS / self.timed_ms if self.timed_ms else None

    @property
    def hands_a_round(self) -> float | None:
        return self.hands / self.rounds if self.rounds else None

    @property
    def take_up(self) -> float | None:
        """The share of hands that had a side wager."""
        return self.side_hands / self.side_offers if self.side_offers else None


def _edge_tally(rounds: Sequence[BankedRound], analysis: Analysis, wager: PricedWager) -> EdgeTally:
    staked_on = wager.staked_on
    paid_on = wager.paid_on
    by_round = []
    for each in rounds:
        stakes = []
        house_win = 0
        for line in each.lines:
            if line.wager == staked_on:
                stakes.append(line.stake)
            if line.wager in paid_on:
                house_win -= line.net
        by_round.append((stakes, house_win))
    return EdgeTally.of(by_round, analysis.moments(wager))


def _expected_wins(rounds: Sequence[BankedRound], analysis: Analysis) -> list[float]:
    hands = [hand for each in rounds if each.played for hand in each.played.hands]
    counts = Counter([hand.stakes for hand in hands if hand.settlement.outcome != "void"])
    by_stakes = [[count * win for win in analysis.expected_wins(stakes)] for stakes, count in counts.items()]
    return [sum(wins) for wins in zip(*by_stakes, strict=True)]
