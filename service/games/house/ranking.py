"""Three-card hand ranking. A-2-3 is the lowest straight, K-A-2 is none, and suits are equal."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import combinations

from service.games.cards import RANKS, Card

Strength = int
"""Higher beats lower. The category is in the top bits, then the ranks that break ties, four bits each."""

_VALUES = {rank: value for value, rank in enumerate(RANKS, 2)}
_ACE = _VALUES["A"]


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    FLUSH = 2
    STRAIGHT = 3
    THREE_OF_A_KIND = 4
    STRAIGHT_FLUSH = 5
    MINI_ROYAL = 6

    @property
    def label(self) -> str:
        return "Mini Royal" if self is Category.MINI_ROYAL else self.name.replace("_", " ").capitalize()

    @property
    def key(self) -> str:
        return self.name.lower()


@cache
def _strength(ranks: str, suited: bool) -> Strength:
    high, middle, low = sorted((_VALUES[rank] for rank in ranks), reverse=True)
    if (high, middle, low) == (_ACE, 3, 2):
        high, middle, low = 3, 2, 1
    if high == low:
        kind = Category.THREE_OF_A_KIND
    elif middle in (high, low):
        kind = Category.PAIR
        high, low = middle, (low if high == middle else high)
    elif high - low == 2 and suited:
        kind = Category.MINI_ROYAL if high == _ACE else Category.STRAIGHT_FLUSH
    elif high - low == 2:
        kind = Category.STRAIGHT
    else:
        kind = Category.FLUSH if suited else Category.HIGH_CARD
    return kind << 12 | high << 8 | middle << 4 | low


def strength(hand: Iterable[Card]) -> Strength:
    a, b, c = hand
    return _strength(a[0] + b[0] + c[0], a[1] == b[1] == c[1])


_CATEGORIES = tuple(Category)


def category(hand_strength: Strength) -> Category:
    return _CATEGORIES[hand_strength >> 12]


def best_three(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The three that the dealer plays."""
    return max(combinations(cards, 3), key=strength)


def weakest(kind: Category, rank: str = "") -> Strength:
    """A strength that just the hands from this one up reach: `weakest(Category.HIGH_CARD, "Q")` is queen high."""
    return kind << 12 | _VALUES.get(rank, 0) << 8
