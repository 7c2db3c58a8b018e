"""What players' departures from best play were worth to the house, in expectation and whatever came next.

A discard is usually recorded only when it changes the pay, so the known ones are no fair sample of the rest. An unknown
discard is therefore never estimated: it costs between nothing more than the best discard and as much as the worst.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from service.games.cards import UNKNOWN
from service.games.three_card_draw.settlement import Decision
from service.trials.odds import Odds
from service.trials.odds.counting import DEALS
from service.trials.played import PlayedHand


@dataclass(slots=True)
class Cost:
    """Money times DEALS, so that sums stay exact."""

    hands: int = 0
    least: int = 0
    most: int = 0

    def add(self, costs: list[int]) -> None:
        """One hand's cost under each play that it may have had."""
        self.hands += 1
        self.least += min(costs)
        self.most += max(costs)


@dataclass
class Departures:
    decisions: Counter[Decision | None] = field(default_factory=Counter)
    unjudged: int = 0  # hands whose first three cards were not all observed
    at_best: int = 0
    # By what was done and what was best.
    certain: dict[tuple[Decision, Decision], Cost] = field(default_factory=lambda: defaultdict(Cost))
    possible: Cost = field(default_factory=Cost)  # it was right to draw, and the discard is not known
    in_main: Cost = field(default_factory=Cost)  # the main game's part of both

    def add(self, hand: PlayedHand, odds: Odds) -> None:
        self.decisions[hand.decision] += 1
        if hand.decision is None or len(hand.cards) != 3 or UNKNOWN in hand.cards:
            self.unjudged += 1
            return
        choices = odds.choices(hand.cards)
        best, plays = choices.best(hand.ante, hand.first3), choices.matching(hand.decision, hand.discard)
        if plays == (best,):
            self.at_best += 1
            return
        in_main = [hand.ante * (best.ways - play.ways) for play in plays]
        costs = [
            cost + hand.first3 * DEALS * (best.first3_pay - play.first3_pay)
            for cost, play in zip(in_main, plays, strict=True)
        ]
        self.in_main.add(in_main)
        if min(costs):
            self.certain[hand.decision, best.decision].add(costs)
        elif max(costs):
            self.possible.add(costs)
        else:
            self.at_best += 1

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the most that all departures were worth, to the nearest minor unit."""
        costs = (*self.certain.values(), self.possible)
        return in_money(sum(cost.least for cost in costs)), in_money(sum(cost.most for cost in costs))


def in_money(cost: int) -> int:
    return (cost + DEALS // 2) // DEALS
