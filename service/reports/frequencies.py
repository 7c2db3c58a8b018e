"""How often each hand came up, against a fair deck.

Cards go unobserved because of what they are: folded hands are weak, and a drawn hand is not shown as it was dealt. So
an unobserved hand is kept in the count of hands, and a category is called too rare only if it would still be so with
every unobserved hand in it.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations
from math import exp, lgamma, log, log1p, sqrt
from typing import Literal, NamedTuple

from service.games.cards import UNKNOWN, Card
from service.games.three_card_draw.ranking import Category, category, strength

CONFIDENCE = 0.99  # wider than 95%, since fourteen counts are looked at together


class Frequency(NamedTuple):
    hand: Category
    observed: int
    chance: float
    expected: float
    low: int  # a fair deck gives a count from `low` to `high`
    high: int
    verdict: Literal["within", "above", "below", "unknown"]


class HandCounts:
    def __init__(self, size: int, exact: Mapping[Category, int]) -> None:
        self._size, self._exact = size, exact
        self._counts: Counter[Category] = Counter()
        self.hands = 0

    def add(self, cards: Sequence[Card]) -> None:
        self.hands += 1
        if len(cards) == self._size and UNKNOWN not in cards:
            best = strength(cards) if self._size == 3 else max(map(strength, combinations(cards, 3)))
            self._counts[category(best)] += 1

    @property
    def unobserved(self) -> int:
        return self.hands - self._counts.total()

    def frequencies(self) -> Iterator[Frequency]:
        tail = (1 - CONFIDENCE) / 2
        for hand in reversed(Category):
            chance, count = self._exact[hand] / sum(self._exact.values()), self._counts[hand]
            low, high = (_binomial_quantile(share, self.hands, chance) for share in (tail, 1 - tail))
            yield Frequency(hand, count, chance, chance * self.hands, low, high, self._verdict(count, low, high))

    def _verdict(self, count: int, low: int, high: int) -> Literal["within", "above", "below", "unknown"]:
        if count > high:
            return "above"
        if count + self.unobserved < low:
            return "below"
        return "within" if low <= count and count + self.unobserved <= high else "unknown"


def _binomial_quantile(share: float, trials: int, chance: float) -> int:
    """The least count whose cumulative chance reaches `share`. Counts too far out to matter to a float are skipped."""
    reach = 12 * sqrt(trials * chance) + 50
    counts = range(max(0, int(trials * chance - reach)), min(trials, int(trials * chance + reach)) + 1)
    ways = (lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1) for count in counts)
    chances = (
        exp(way + count * log(chance) + (trials - count) * log1p(-chance))
        for count, way in zip(counts, ways, strict=True)
    )
    return counts[bisect_left([*accumulate(chances)], share)]
