"""Counts the hands that the dealer could have, level by level, for many rounds at once.

Hands are first counted by their ranks alone, at the level that those give with no flush. Then those with three or four
cards of one suit are moved to the level that they really have. So 6,000 kinds of hand stand for all 270,725. The way
of `dealer.py` will not do here, since its work grows steeply with the cards that are out, and a full round has 28.
"""

from functools import cache
from itertools import chain, combinations, combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import NDArray

from service.odds.counting import CARDS, Integers, deals

_BLOCK = 16  # NumPy adds up blocks of one size much more quickly than uneven ones
_CHOICES = np.array([[comb(left, taken) for left in range(5)] for taken in range(5)], np.int16)


class _Kinds:
    """Kinds of hand, as ranks: in any suits, all in one suit, and three in one suit with a fourth in another."""

    def __init__(self, size: int) -> None:
        self._mixed = np.array([*combinations_with_replacement(range(13), size)])
        alike = self._mixed[:, :, None] == self._mixed[:, None]
        self._taken = alike.sum(axis=2) * ~np.tril(alike, -1).any(axis=2)  # of each rank, at its first card
        self._suited = np.array([*combinations(range(13), size)])
        self._three = np.array([*combinations(range(13), 3)] if size == 4 else [], int).reshape(-1, 3)
        and_one = np.array([(*three, rank) for three in self._three for rank in range(13)], int).reshape(-1, size)

        def level(ranks: Integers, suits: tuple[int, ...] = (0, 1, 2, 3)) -> Integers:
            return deals().best_level(*(4 * ranks + suits[:size]).T)

        real = np.append(level(self._suited, (0, 0, 0, 0)), level(and_one, (0, 0, 0, 1)))
        plain = np.append(level(self._suited), level(and_one))
        levels = np.concatenate([level(self._mixed), *(np.where(real == plain, -1, each) for each in (real, plain))])
        rows = [np.flatnonzero(levels == each) for each in range(len(deals().categories))]
        none = len(levels)
        filled = [[none] * _BLOCK] + [[*each, *[none] * (-len(each) % _BLOCK)] for each in rows]
        self.blocks = np.array([*chain(*filled)]).reshape(-1, _BLOCK)  # rows of `ways`, lowest level first
        self.last_below = np.cumsum([len(each) // _BLOCK for each in filled]) - 1  # by level, a block

    def ways(self, held: Integers) -> NDArray[np.int16]:
        """Gives, by mask, the ways to deal each kind; then each kind of flush again, as a loss; then a row of none."""
        left = (~held >> CARDS[:, None] & 1).astype(bool).reshape(13, 4, -1)
        of_rank = left.sum(axis=1, dtype=np.int16)
        by_ranks = _CHOICES.take(of_rank, axis=1)[self._taken, self._mixed].prod(axis=1, dtype=np.int16)
        three = left[self._three].all(axis=1)[:, None].astype(np.int16)
        and_one = sum(three[:, :, suit] * (of_rank - left[:, suit]) for suit in range(4))
        suited = left[self._suited].all(axis=1).sum(axis=1, dtype=np.int16)
        flushes = np.vstack([suited, np.reshape(and_one, (-1, len(held)))])
        return np.vstack([by_ranks, flushes, -flushes, np.zeros_like(flushes[0])])


_kinds = cache(_Kinds)


def count_levels(size: int, held: Integers) -> Integers:
    """Counts the dealer's hands, by mask of the cards that others hold and by level."""
    kinds = _kinds(size)
    sums = kinds.ways(held).take(kinds.blocks, axis=0).sum(axis=1, dtype=np.int16)
    below: Integers = np.ascontiguousarray(sums.T, int).cumsum(axis=1).take(kinds.last_below, axis=1)
    return np.diff(below)
