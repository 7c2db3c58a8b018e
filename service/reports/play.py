"""What players' departures from best play were worth to the house, in expectation and whatever came next.

A discard is usually recorded only when it changes the pay, so the known ones are no fair sample of the rest. An unknown
discard is therefore never estimated: it costs between nothing more than the best discard and as much as the worst.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from service.evidence.played import PlayedHand
from service.games.cards import UNKNOWN
from service.games.money import Money
from service.games.three_card_draw.settlement import Decision
from service.odds import Odds
from service.odds.exact import DEALS
from service.odds.shapes import hand_of, shape_of

Loss = tuple[int, int]  # for each unit of Ante and of First 3 wager, times DEALS


@dataclass(slots=True)
class Cost:
    """Money times DEALS, so that sums stay exact."""

    hands: int = 0
    least: int = 0
    most: int = 0

    def add(self, least: int, most: int) -> None:
        self.hands += 1
        self.least += least
        self.most += most


@lru_cache(maxsize=30_000)
def _judge(
    odds: Odds, shape: int, decision: Decision, place: int | None, ante: Money, first3: Money
) -> tuple[Decision, Loss, Loss]:
    """The best decision, and the least and the most that the play made can have lost against it."""
    hand = hand_of(shape)
    choices = odds.choices(hand)
    best = choices.best(ante, first3)
    plays = choices.matching(decision, None if place is None else hand[place])
    losses = [(best.ways - play.ways, (best.first3_pay - play.first3_pay) * DEALS) for play in plays]
    losses.sort(key=lambda loss: ante * loss[0] + first3 * loss[1])
    return best.decision, losses[0], losses[-1]


@dataclass
class Departures:
    decisions: Counter[str | None] = field(default_factory=Counter)
    unjudged: int = 0  # hands whose first three cards were not all observed
    at_best: int = 0
    # By what was done and what was best.
    certain: dict[tuple[str, str], Cost] = field(default_factory=lambda: defaultdict(Cost))
    possible: Cost = field(default_factory=Cost)  # it was right to draw, and the discard is not known
    in_main: Cost = field(default_factory=Cost)  # each wager's part of both
    in_first3: Cost = field(default_factory=Cost)

    def add(self, hand: PlayedHand, odds: Odds) -> None:
        ante, first3, cards, decision = hand.ante, hand.first3, hand.cards, hand.decision
        self.decisions[decision] += 1
        if decision is None or len(cards) != 3 or UNKNOWN in cards:
            self.unjudged += 1
            return
        # The stakes bear on which play is best only under one rule, so otherwise one judgement serves them all.
        stakes = (ante, first3) if odds.paytables.first3_on == "kept_cards" else (1, 0)
        shape, place = shape_of(cards, hand.discard)
        best, low, high = _judge(odds, shape, decision, place, *stakes)
        least, most = ante * low[0] + first3 * low[1], ante * high[0] + first3 * high[1]
        if most:
            (self.certain[decision, best] if least else self.possible).add(least, most)
            self.in_main.add(ante * low[0], ante * high[0])
            self.in_first3.add(first3 * low[1], first3 * high[1])
        else:
            self.at_best += 1

    @property
    def bounds(self) -> tuple[Money, Money]:
        """The least and the most that all departures were worth, to the nearest minor unit."""
        costs = (*self.certain.values(), self.possible)
        return in_money(sum(cost.least for cost in costs)), in_money(sum(cost.most for cost in costs))


def in_money(cost: int) -> Money:
    return (cost + DEALS // 2) // DEALS
