"""What was staked and won over any set of rounds of one game. Folds count; void rounds and dead hands do not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import TypeVar

from service.basics.clock import HOUR_MS
from service.evidence.played import PlayedHand
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.settlement import standing_decision
from service.games.money import Money
from service.odds.expected import seat_expectation
from service.odds.intervals import EdgeTally, Moments
from service.odds.pricing import Odds

Number = TypeVar("Number", int, float)


def summed(one: Sequence[Number], other: Sequence[Number]) -> list[Number]:
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]


@lru_cache(maxsize=16)
def _moments(odds: Odds) -> list[Moments]:
    return [Moments.of(price) for price in odds.prices.values()]


@lru_cache(maxsize=8192)
def _expected_wins(odds: Odds, stakes: Stakes, cap: Money | None) -> list[float]:
    """On each priced wager, and last what the cap adds."""
    edges = odds.edges_at(stakes)
    wins = [stake * float(edges[name]) for name, stake in zip(odds.stake_names, stakes, strict=True) if name]
    return [*wins, seat_expectation(odds, stakes, cap).mean - sum(wins) if cap else 0.0]


def priced_stakes(game: Definition, hands: Sequence[PlayedHand]) -> list[tuple[Money, ...]]:
    """Each hand's Ante, then each hand's amount on each side wager."""
    columns = zip(*[hand.stakes for hand in hands], strict=True)
    return [column for wager, column in zip(game.placed, columns, strict=True) if wager.chosen]


def _bets(game: Definition, hands: Sequence[PlayedHand]) -> Money:
    antes: dict[str | None, int] = {FOLD: 0, None: 0} | {each.name: each.bet for each in game.decisions}
    if any(each.needs for each in game.decisions):
        return sum(
            [each.stakes[0] * antes[standing_decision(game, each.decision or FOLD, each.cards)] for each in hands]
        )
    return sum([each.stakes[0] * antes[each.decision] for each in hands])


@dataclass(slots=True)
class Totals:
    """Wins are the house's."""

    rounds: int = 0
    edges: list[EdgeTally] = field(default_factory=list)  # the main game, then each side wager, before any cap
    expected: list[float] = field(default_factory=list)  # at best play: for each of those, then from the cap
    wins: list[Money] = field(default_factory=list)  # on each of the game's payouts
    bets: Money = 0  # staked by decisions
    withheld: Money = 0
    staked: Money = 0
    side_hands: int = 0  # with any side wager
    mistakes: float = 0.0  # what the departures from best play that were seen add to the expected win
    timed_rounds: int = 0
    timed_ms: int = 0

    @classmethod
    def of(cls, rounds: Sequence[Sequence[PlayedHand]], odds: Odds, cap: Money | None) -> "Totals":
        """It works a column at a time, which is several times quicker than hand by hand."""
        game, hands, ends = odds.game, [hand for each in rounds for hand in each], [0]
        for each in rounds:
            ends.append(ends[-1] + len(each))
        stakes, main = priced_stakes(game, hands), len(game.main)
        nets = list(zip(*[hand.settlement.nets for hand in hands], strict=True))
        gains = [list(map(sum, zip(*nets[:main], strict=True))), *nets[main:]]
        totals = cls(len(rounds), wins=[-sum(column) for column in nets], bets=_bets(game, hands))
        for staked, gained, moments in zip(stakes, gains, _moments(odds), strict=True):
            totals.edges.append(tally := EdgeTally())
            for start, end in pairwise(ends):
                tally.add(EdgeTally.of_round([*filter(None, staked[start:end])], -sum(gained[start:end]), moments))
        totals.staked = totals.bets
        for down, count in Counter([hand.stakes for hand in hands]).items():
            totals.expected = summed(totals.expected, [count * win for win in _expected_wins(odds, down, cap)])
            totals.staked += count * sum(down)
        totals.side_hands = sum(map(any, zip(*stakes[1:], strict=True)))
        totals.withheld = sum([hand.settlement.withheld for hand in hands]) if cap else 0
        return totals

    def add(self, other: "Totals") -> None:
        self.edges = self.edges or [EdgeTally() for _ in other.edges]
        for mine, theirs in zip(self.edges, other.edges, strict=True):
            mine.add(theirs)
        self.expected, self.wins = summed(self.expected, other.expected), summed(self.wins, other.wins)
        self.rounds += other.rounds
        self.bets += other.bets
        self.withheld += other.withheld
        self.staked += other.staked
        self.side_hands += other.side_hands
        self.mistakes += other.mistakes
        self.timed_rounds += other.timed_rounds
        self.timed_ms += other.timed_ms

    @property
    def hands(self) -> int:
        return self.edges[0].wagers if self.edges else 0

    @property
    def house_win(self) -> Money:
        return sum(self.wins) + self.withheld

    @property
    def expected_win(self) -> float:
        """With the hands played as they were seen to be."""
        return sum(self.expected) + self.mistakes

    def exact_edge(self, place: int) -> float | None:
        """Of the wager at this place in `edges`, weighted by stake."""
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
        return self.side_hands / self.hands if len(self.edges) > 1 else None
