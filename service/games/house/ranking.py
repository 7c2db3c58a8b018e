"""Three-card hand ranking. A-2-3 is the lowest straight, K-A-2 is none, and suits are equal."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import combinations

from service.games.cards import DECK, RANKS, SUITS, Card

Strength = int
"""Higher beats lower. The category is in the top bits, then the ranks that break ties, four bits each."""

TIE_BITS = 12

_VALUES = {rank: value for value, rank in enumerate(RANKS, 2)}
_ACE = _VALUES["A"]
_CODES = {card: RANKS.index(card[0]) | 16 << SUITS.index(card[1]) for card in DECK}  # a rank, under a bit for the suit


class Category(IntEnum):
    """The kinds of three-card hand, from the weakest up."""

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
        high = 3
        middle = 2
        low = 1
    if high == low:
        kind = Category.THREE_OF_A_KIND
    elif middle in (high, low):
        kind = Category.PAIR
        low = low if high == middle else high  # the odd card
        high = middle
    elif high - low == 2 and suited:
        kind = Category.MINI_ROYAL if high == _ACE else Category.STRAIGHT_FLUSH
    elif high - low == 2:
        kind = Category.STRAIGHT
    else:
        kind = Category.FLUSH if suited else Category.HIGH_CARD
    return kind << TIE_BITS | high << 8 | middle << 4 | low


# By whether they are suited, then by each rank. A larger table would be slower, as it would not stay in the cache.
_STRENGTHS = [
    [[[_strength("".join(sorted(a + b + c)), suited) for c in RANKS] for b in RANKS] for a in RANKS]
    for suited in (False, True)
]


def strength(hand: Iterable[Card]) -> Strength:
    """Gives the strength of three cards. Raises KeyError for a card that is not known."""
    a, b, c = hand
    x = _CODES[a]
    y = _CODES[b]
    z = _CODES[c]
    return _STRENGTHS[x & y & z > 15][x & 15][y & 15][z & 15]


_CATEGORIES = tuple(Category)


def category(hand_strength: Strength) -> Category:
    return _CATEGORIES[hand_strength >> TIE_BITS]


def best_three(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Gives the three cards that the dealer plays."""
    return max(combinations(cards, 3), key=strength)


def best_strength(cards: Iterable[Card]) -> Strength:
    return max(map(strength, combinations(cards, 3)))


def weakest(kind: Category, rank: str = "") -> Strength:
    """Gives the least strength of a kind of hand. For example, `weakest(Category.HIGH_CARD, "Q")` is queen high."""
    return kind << TIE_BITS | _VALUES.get(rank, 0) << 8
