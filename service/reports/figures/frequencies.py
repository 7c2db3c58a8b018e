"""How often each hand came up, against a fair deck.

Cards go unobserved because of what they are: folded hands are weak, and a drawn hand is not shown as it was dealt. So
an unobserved hand is kept in the count of hands, and a category is called too rare only if it would still be so with
every unobserved hand in it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from service.games.house.ranking import Category
from service.odds.counting import Flags, Integers, deals
from service.odds.frequencies import dealer_counts
from service.reports.chance import binomial_quantile, binomial_tail
from service.reports.figures.totals import summed

CONFIDENCE = 0.99  # wider than 95%, since fourteen counts are looked at together

Verdict = Literal["within", "above", "below", "unknown"]


class Frequency(NamedTuple):
    hand: Category
    observed: int
    chance: float
    expected: float
    low: int  # a fair deck gives a count from `low` to `high`
    high: int
    verdict: Verdict
    rarity: float  # the chance of a count so far out, where it is outside that range


@dataclass
class HandCounts:
    size: int
    hands: int = 0
    counts: list[int] = field(default_factory=list)  # by category

    @classmethod
    def of(cls, cards: Integers, known: Flags) -> "HandCounts":
        """Of hands as `observed` gives them."""
        best = deals().categories[deals().best_level(*cards.T)]
        return cls(cards.shape[1], len(known), np.bincount(best, minlength=len(Category)).tolist())

    def add(self, other: "HandCounts") -> None:
        self.hands, self.counts = self.hands + other.hands, summed(self.counts, other.counts)

    @property
    def unobserved(self) -> int:
        return self.hands - sum(self.counts)

    def frequencies(self) -> Iterator[Frequency]:
        tail, exact = (1 - CONFIDENCE) / 2, dealer_counts(self.size)
        for hand in reversed(Category):
            chance, count = exact[hand] / sum(exact.values()), self.counts[hand]
            low, high = (binomial_quantile(share, self.hands, chance) for share in (tail, 1 - tail))
            verdict = self._verdict(count, low, high)
            rarity = binomial_tail(count + self.unobserved * (verdict == "below"), self.hands, chance)
            yield Frequency(hand, count, chance, chance * self.hands, low, high, verdict, rarity)

    def _verdict(self, count: int, low: int, high: int) -> Verdict:
        if count > high:
            return "above"
        if count + self.unobserved < low:
            return "below"
        return "within" if low <= count and count + self.unobserved <= high else "unknown"
