"""Counts every deal of one seat against the dealer, whatever the paytables.

There are 22,100 x 49 x 194,580 deals for each discard, and two facts shrink that to a fraction of a second:

- Suits are equal, so hands with the same ranks and the same pattern of suits (a *shape*) fare alike.
- The dealer's hands that avoid the player's cards follow, by inclusion and exclusion, from those that contain each
  subset of them, and these fit in small tables.

Here a card is its position in DECK, and a *level* is a strength's position among the 741 there are.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from service.games.cards import DECK
from service.games.three_card_draw.ranking import Category, category, strength

Integers = NDArray[np.int64]

CARDS = np.arange(len(DECK))
HANDS = comb(52, 3)
DEALS = 49 * comb(48, 4)
"""The ways to deal a draw card and the dealer's four, once a seat has its three."""

KEPT = ((1, 2), (0, 2), (0, 1))
"""The positions that stay, for each discard."""


class Deals:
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
        strengths, levels = np.unique([strength(DECK[c] for c in hand) for hand in self.hands], return_inverse=True)
        self.level: Integers = levels[self.shape]
        self.categories: Integers = np.array([category(int(each)) for each in strengths])  # by level
        self.stubs = stubs(self.hands)
        self._tabulate_dealer()

    def _tabulate_dealer(self) -> None:
        """For any three, two, one or no cards: how many dealer's hands contain them and rank below each level."""
        best = self.best_level(*self.hands.T[:, :, None], self.stubs)
        counts = np.zeros((len(self.hands) + 1, len(self.categories) + 1), np.int32)
        np.add.at(counts, (np.arange(len(self.hands))[:, None], best + 1), 1)
        self._with_three = counts.cumsum(axis=1, dtype=np.int32)
        a, b = CARDS[:, None], CARDS
        kinds = np.where(a == b, -1, ((a // 4) * 13 + b // 4) * 2 + (a % 4 == b % 4))
        _, first, pairs = np.unique(kinds, return_index=True, return_inverse=True)
        self._pair = pairs.reshape(52, 52)
        # Adding each further card in turn reaches a hand once for every card that it still lacked.
        self._with_two = np.array([self._with_three[row].sum(axis=0) for row in self.shape.reshape(-1, 52)[first]]) // 2
        self._with_one = self._with_two[self._pair].sum(axis=1) // 3
        self.dealer_below: Integers = self._with_one.sum(axis=0) // 4

    def best_level(self, *four: Integers) -> Integers:
        best: Integers = np.maximum.reduce(np.broadcast_arrays(*(self.level[three] for three in combinations(four, 3))))
        return best

    def _containing(self, cards: tuple[Integers, ...], level: Integers) -> Integers:
        if len(cards) == 4:
            return (self.best_level(*cards) < level).astype(np.int64)
        if len(cards) == 3:
            return np.asarray(self._with_three[self.shape[cards], level], np.int64)
        if len(cards) == 2:
            return np.asarray(self._with_two[self._pair[cards], level])
        return np.asarray(self._with_one[cards[0], level] if cards else self.dealer_below[level])

    def below(self, level: Integers, gone: Sequence[Integers], seen: tuple[Integers, ...] = ()) -> Integers:
        """How many dealer's hands rank below `level`, hold every card `seen` and none of those `gone`."""
        total = np.zeros(np.broadcast_shapes(level.shape, *(card.shape for card in gone)), np.int64)
        for size in range(5 - len(seen)):
            for cards in combinations(gone, size):
                total += (-1) ** size * self._containing(cards + seen, level)
        return total

    def drawn_levels(self, hands: Integers, drawn: Integers) -> Integers:
        """The final hand's level, by discard, hand and draw card."""
        return np.array([self.level[hands[:, [a]], hands[:, [b]], drawn] for a, b in KEPT])


def _shape_key(a: Integers, b: Integers, c: Integers) -> Integers:
    ranks = (a // 4 * 13 + b // 4) * 13 + c // 4
    return np.asarray(ranks * 8 + (a % 4 == b % 4) * 4 + (a % 4 == c % 4) * 2 + (b % 4 == c % 4))


def stubs(hands: Integers) -> Integers:
    """The cards that each hand leaves in the deck."""
    free = (hands[:, :, None] != CARDS).all(axis=1)
    return np.nonzero(free)[1].reshape(len(hands), -1)


@cache
def deals() -> Deals:
    return Deals()


@cache
def showdowns() -> Integers:
    """Of DEALS, how many are lost, tied and won: by shape, play (stand, each discard), final category and result."""
    deck = deals()
    hands = tuple(deck.hands.T[:, :, None])
    shapes = np.arange(len(deck.hands))[:, None]
    counts = np.zeros((len(deck.hands), 4, len(Category), 3), np.int64)

    def add(play: Integers, level: Integers, gone: Sequence[Integers], times: int) -> None:
        won, not_lost = deck.below(level, gone), deck.below(level + 1, gone)
        for result, ways in enumerate((comb(52 - len(gone), 4) - not_lost, not_lost - won, won)):
            np.add.at(counts[..., result], (shapes, play, deck.categories[level]), ways * times)

    add(np.array(0), deck.level[hands], hands, DEALS // comb(49, 4))
    add(np.arange(1, 4)[:, None, None], deck.drawn_levels(deck.hands, deck.stubs), (*hands, deck.stubs), 1)
    return counts
