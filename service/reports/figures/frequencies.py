"""How often each hand came up, against a fair deck.

Cards go unobserved because of what they are: folded hands are weak, and a drawn hand is not shown as it was dealt. So
an unobserved hand is kept in the count of hands, and a category is called too rare only if it would still be so with
every unobserved hand in it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from service.odds.analysis import Analysis
from service.odds.card_arrays import all_known
from service.odds.counting import Integers
from service.reports.chance import binomial_quantile, binomial_tail
from service.reports.figures.totals import summed

CONFIDENCE = 0.99  # wider than 95%, since fourteen counts are looked at together

Verdict = Literal["within", "above", "below", "unknown"]


class Frequency(NamedTuple):
    """How often one kind of hand came up."""

    hand: str
    observed: int
    chance: float
    expected: float
    low: int  # a fair deck gives a count from `low` to `high`
    high: int
    verdict: Verdict
    rarity: float  # the chance of a count so far out, where it is outside that range


@dataclass
class HandCounts:
    """How many of the players' hands, or of the dealer's, were of each kind."""

    size: int = 0  # the cards in each
    hands: int = 0
    counts: list[int] = field(default_factory=list)  # in the order of `Analysis.hand_chances`

    @classmethod
    def of(cls, cards: Integers, analysis: Analysis) -> "HandCounts":
        """Counts hands from a row of cards for each."""
        return cls(cards.shape[1], len(cards), analysis.count_hands(cards[all_known(cards)]))

    def add(self, other: "HandCounts") -> None:
        self.size = self.size or other.size
        self.hands += other.hands
        self.counts = summed(self.counts, other.counts)

    @property
    def unobserved(self) -> int:
        return self.hands - sum(self.counts)

    def frequencies(self, analysis: Analysis) -> Iterator[Frequency]:
        """Compares each count with a fair deck's, the best hand first."""
        tail = (1 - CONFIDENCE) / 2
        chances = analysis.hand_chances(self.size)
        for (hand, chance), count in zip(reversed(chances.items()), reversed(self.counts), strict=True):
            low = binomial_quantile(tail, self.hands, chance)
            high = binomial_quantile(1 - tail, self.hands, chance)
            verdict = self._verdict(count, low, high)
            least_rare = count + self.unobserved if verdict == "below" else count
            rarity = binomial_tail(least_rare, self.hands, chance)
            yield Frequency(hand, count, chance, chance * self.hands, low, high, verdict, rarity)

    def _verdict(self, count: int, low: int, high: int) -> Verdict:
        if count > high:
            return "above"
        if count + self.unobserved < low:
            return "below"
        return "within" if low <= count and count + self.unobserved <= high else "unknown"
