"""The deck as arrays. A card is its position in DECK, and a *level* is a strength's position among the 741 there are.

Suits are equal, so hands with the same ranks and the same pattern of suits (a *shape*) fare alike, and one of each
stands for the rest.
"""

from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from service.games.cards import DECK
from service.games.house.ranking import Strength, category, strength

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

CARDS = np.arange(len(DECK))
HANDS = comb(52, 3)

KEPT = ((1, 2), (0, 2), (0, 1))
"""The positions that stay, for each discard."""


class Deals:
    """Every three-card hand, in tables that give its shape, level and category."""

    def __init__(self) -> None:
        ordered = np.array(list(combinations(CARDS[::-1].tolist(), 3)))
        _, first, shapes, self.weights = np.unique(
            _shape_key(*ordered.T), return_index=True, return_inverse=True, return_counts=True
        )
        self.hands: Integers = ordered[first]  # one of each shape, highest card first
        # Three cards in any order give their shape; a repeated card gives -1, the last row of a table.
        self.shape: Integers = np.full((52, 52, 52), -1)
        for a, b, c in ((0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)):
            self.shape[ordered[:, a], ordered[:, b], ordered[:, c]] = shapes
        strengths = [strength([DECK[card] for card in hand]) for hand in self.hands.tolist()]
        self.strengths, levels = np.unique(strengths, return_inverse=True)
        self.level: Integers = levels[self.shape]
        self.categories: Integers = np.array([category(int(each)) for each in self.strengths])  # by level
        self.stubs = stubs(self.hands)

    def level_of(self, least: Strength) -> int:
        """Gives the lowest level that reaches this strength."""
        return int(self.strengths.searchsorted(least))

    def best_level(self, *cards: Integers) -> Integers:
        """Gives the level of the best three of these cards."""
        best: Integers = np.maximum.reduce(
            np.broadcast_arrays(*(self.level[three] for three in combinations(cards, 3)))
        )
        return best

    def drawn_levels(self, hands: Integers, drawn: Integers) -> Integers:
        """Gives the final hand's level, by discard, hand and draw card."""
        return np.array([self.level[hands[:, [a]], hands[:, [b]], drawn] for a, b in KEPT])

    def final_levels(self, hands: Integers, drawn: Integers) -> Integers:
        """Gives the final hand's level, by cards kept (all, then each discard), hand and draw card."""
        swapped = self.drawn_levels(hands, drawn)
        stood = self.level[tuple(hands.T)][:, None]
        return np.array([np.broadcast_to(stood, swapped.shape[1:]), *swapped])


def _shape_key(a: Integers, b: Integers, c: Integers) -> Integers:
    ranks = (a // 4 * 13 + b // 4) * 13 + c // 4
    return np.asarray(ranks * 8 + (a % 4 == b % 4) * 4 + (a % 4 == c % 4) * 2 + (b % 4 == c % 4))


def stubs(hands: Integers) -> Integers:
    """Gives the cards that each hand leaves in the deck."""
    free = (hands[:, :, None] != CARDS).all(axis=1)
    return np.nonzero(free)[1].reshape(len(hands), -1)


@cache
def deals() -> Deals:
    return Deals()
