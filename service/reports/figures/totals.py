"""What was staked and won over any set of rounds of one game. Folds count; void rounds and dead hands do not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, pairwise, zip_longest
from operator import mul
from typing import TypeVar

from service.basics.clock import HOUR_MS
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.settlement import standing_decision
from service.games.money import Money
from service.odds.expected import seat_expectation
from service.odds.intervals import EdgeTally, Moments
from service.odds.pricing import Odds
from service.reports.figures.hands import Dealt, Hands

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


def _bets(game: Definition, hands: Hands) -> Money:
    antes: dict[str | None, int] = {FOLD: 0, None: 0} | {each.name: each.bet for each in game.decisions}
    stood: Iterable[str] = hands.decisions
    if any(each.needs for each in game.decisions):
        stood = map(partial(standing_decision, game), stood, hands.cards)
    return int(sum(map(mul, hands.stakes[0], map(antes.__getitem__, stood))))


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
    def of(cls, rounds: Sequence[Dealt], hands: Hands, odds: Odds, cap: Money | None) -> "Totals":
        game = odds.game
        stakes, main = hands.priced_stakes(game), len(game.main)
        gains = [list(map(sum, zip(*hands.nets[:main], strict=True))), *hands.nets[main:]]
        totals = cls(len(rounds), wins=[-sum(column) for column in hands.nets], bets=_bets(game, hands))
        spans = [slice(*ends) for ends in pairwise(accumulate((len(each.rows) for each in rounds), initial=0))]
        for staked, gained, moments in zip(stakes, gains, _moments(odds), strict=True):
            totals.edges.append(EdgeTally.of([(staked[span], -sum(gained[span])) for span in spans], moments))
        counts = Counter(zip(*hands.stakes, strict=True))
        expected = zip(*(_expected_wins(odds, down, cap) for down in counts), strict=True)
        totals.expected = [sum(map(mul, counts.values(), wins)) for wins in expected]
        totals.staked = totals.bets + sum(map(sum, hands.stakes))
        totals.side_hands = sum(map(any, zip(*stakes[1:], strict=True)))
        totals.withheld = sum([each.withheld for each in rounds])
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
