"""Counts every showdown of one seat against the dealer, whatever the pays.

With a swap and four dealer's cards there are 22,100 x 49 x 194,580 deals for each discard. But the dealer's hands that
avoid the player's cards follow, by inclusion and exclusion, from those that contain each subset of them, and these fit
in small tables. So it takes a fraction of a second.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from service.games.house.definition import Definition
from service.games.house.ranking import Category
from service.odds.counting import CARDS, Floats, Integers, deals, stubs

STANDINGS = tuple((comparison, qualified) for qualified in (False, True) for comparison in (-1, 0, 1))
"""How a showdown can go: whether the player's hand is lower, equal or higher, and whether the dealer qualifies."""


class DealerHands:
    """Counts of the dealer's hands that contain any three, two, one or no cards, and rank below each level."""

    def __init__(self, size: int) -> None:
        deck = deals()
        self.size = size
        fourth_cards = [deck.stubs] if size == 4 else []
        best = deck.best_level(*deck.hands.T[:, :, None], *fourth_cards)
        counts = np.zeros((len(deck.hands) + 1, len(deck.categories) + 1), np.int32)
        np.add.at(counts, (np.arange(len(deck.hands))[:, None], best + 1), 1)
        self._with_three = counts.cumsum(axis=1, dtype=np.int32)
        a = CARDS[:, None]
        b = CARDS
        kinds = np.where(a == b, -1, ((a // 4) * 13 + b // 4) * 2 + (a % 4 == b % 4))
        _, first, pairs = np.unique(kinds, return_index=True, return_inverse=True)
        self._pair = pairs.reshape(52, 52)
        # Adding each further card in turn reaches a hand once for every card that it still lacked.
        thirds = deck.shape.reshape(-1, 52)[first]
        self._with_two = np.array([self._with_three[row].sum(axis=0) for row in thirds]) // (size - 2)
        self._with_one = self._with_two[self._pair].sum(axis=1) // (size - 1)
        self.all_below: Integers = self._with_one.sum(axis=0) // size

    def _containing(self, cards: tuple[Integers, ...], level: Integers) -> Integers:
        if len(cards) == 4:
            return np.asarray(deals().best_level(*cards) < level)
        if len(cards) == 3:
            return np.asarray(self._with_three[deals().shape[cards], level])
        if len(cards) == 2:
            return np.asarray(self._with_two[self._pair[cards], level])
        return np.asarray(self._with_one[cards[0], level] if cards else self.all_below[level])

    def below(self, level: Integers, gone: Sequence[Integers], seen: tuple[Integers, ...] = ()) -> Integers:
        """Counts the hands that rank below `level`, and hold every card `seen` and none of those `gone`."""
        total = np.zeros(np.broadcast_shapes(level.shape, *(card.shape for card in (*gone, *seen))), np.int64)
        for size in range(self.size + 1 - len(seen)):
            for cards in combinations(gone, size):
                if size % 2:
                    total -= self._containing(cards + seen, level)
                else:
                    total += self._containing(cards + seen, level)
        return total

    def level_chances(self, gone: Sequence[Integers]) -> Floats:
        """Gives the chance of each level, when the dealer can hold none of these few cards."""
        counts = np.diff(self.below(np.arange(len(self.all_below)), gone))
        return np.asarray(counts / counts.sum())

    def standings(
        self, level: Integers, qualifier: int, gone: Sequence[Integers], seen: tuple[Integers, ...] = ()
    ) -> list[Integers]:
        """Counts the hands that give each of STANDINGS against a player's hand of this level."""
        hands = comb(52 - len(gone) - len(seen), self.size - len(seen))
        beaten = self.below(level, gone, seen)
        not_better = self.below(level + 1, gone, seen)
        weak = self.below(np.array(qualifier), gone, seen) if qualifier else 0  # too weak to qualify
        weak_beaten = np.minimum(beaten, weak)
        weak_not_better = np.minimum(not_better, weak)
        unqualified = [weak - weak_not_better, weak_not_better - weak_beaten, weak_beaten]
        every = (hands - not_better, not_better - beaten, beaten)
        qualified = [total - part for total, part in zip(every, unqualified, strict=True)]
        return unqualified + qualified


@cache
def dealer_hands(size: int) -> DealerHands:
    return DealerHands(size)


class ShowdownRules(NamedTuple):
    """All of a game that bears on the counting."""

    dealer_cards: int
    qualifier: int  # a level
    swaps: bool

    @classmethod
    def of(cls, game: Definition) -> "ShowdownRules":
        return cls(game.dealer.cards, deals().level_of(game.qualifier), bool(game.swapping))


class Showdowns(NamedTuple):
    """How many deals end in each way, for some first hands."""

    ways: Integers  # by hand, cards kept (all, then each discard), final category and standing
    total: int  # for any hand and cards kept: the ways to deal a draw card and the rest of the dealer's hand


def count_showdowns(rules: ShowdownRules, hands: Integers, seen: tuple[Integers, ...] = ()) -> Showdowns:
    """Counts how each of these hands can fare. `seen` are cards that the dealer is known to hold."""
    deck = deals()
    dealer = dealer_hands(rules.dealer_cards)
    held = tuple(hands.T[:, :, None])
    ways = np.zeros((len(hands), 4 if rules.swaps else 1, len(Category), len(STANDINGS)), np.int64)

    def add(kept: Integers, level: Integers, gone: Sequence[Integers], times: int) -> None:
        cells = (np.arange(len(hands))[:, None] * ways.shape[1] + kept) * len(Category) + deck.categories[level]
        for standing, counts in enumerate(dealer.standings(level, rules.qualifier, gone, seen)):
            sums = np.bincount(cells.ravel(), counts.ravel(), ways[..., 0].size)  # floats, and exact at this size
            ways[..., standing] += sums.astype(np.int64).reshape(ways.shape[:3]) * times

    add(np.array(0), deck.level[held], held, 49 - dealer.size)
    if rules.swaps:
        drawn = stubs(np.column_stack([hands, *(np.full(len(hands), card) for card in seen)]))
        add(np.arange(1, 4)[:, None, None], deck.drawn_levels(hands, drawn), (*held, drawn), 1)
    return Showdowns(ways, (49 - dealer.size) * comb(49 - len(seen), dealer.size - len(seen)))


@lru_cache(maxsize=8)
def showdowns(rules: ShowdownRules) -> Showdowns:
    """Counts the showdowns for one hand of each shape."""
    return count_showdowns(rules, deals().hands)
