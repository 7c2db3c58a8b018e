"""What the house expects of real stakes against best play, and the stakes at which a table's cap begins to matter."""

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

import numpy as np

from service.games.house.definition import Stakes
from service.games.house.terms import PARTS
from service.games.money import Money
from service.odds.counting import Floats, Integers
from service.odds.gains import priced_wagers
from service.odds.pricing import Odds


class Expectation(NamedTuple):
    """The mean and variance of the house's win, in minor units. These are statistics, never amounts to pay."""

    mean: float
    variance: float


@lru_cache(maxsize=8192)
def seat_expectation(odds: Odds, stakes: Stakes, cap: Money | None = None) -> Expectation:
    """Gives the expectation for one seat. With a cap, the player is taken to play as without one."""
    gains, chances = _results(odds, odds.best_at(stakes).astype(np.int8).tobytes())
    nets = np.minimum(gains @ np.array(stakes, float) / PARTS, np.inf if cap is None else cap)
    mean = float(chances @ nets)
    return Expectation(-mean, float(chances @ (nets - mean) ** 2))


def round_expectation(odds: Odds, seats: Sequence[Stakes], cap: Money | None = None) -> Expectation:
    """Gives the expectation for several seats, allowing for their sharing the dealer's hand."""
    mean = variance = 0.0
    for stakes in seats:
        seat = seat_expectation(odds, stakes, cap)
        mean += seat.mean
        variance += seat.variance
    for name, amounts in zip(odds.stake_names, zip(*seats, strict=True), strict=False):
        if name:
            variance += odds.prices[name].covariance * (sum(amounts) ** 2 - sum(map(mul, amounts, amounts)))
    return Expectation(mean, variance)


def cap_applies_from(odds: Odds, cap: Money, rising: Stakes, fixed: Stakes) -> Money | None:
    """Gives the least stake at which some hand wins more than the cap, if it is put on each wager in `rising`.

    The other wagers are as in `fixed`. None if no stake is enough.
    """
    stakes = []
    for gains in _possible(odds):
        under_cap = cap * PARTS - sum(map(mul, fixed, gains))
        won_per_unit = sum(map(mul, rising, gains))
        if won_per_unit > 0:
            stakes.append(max(1, under_cap // won_per_unit + 1))
    return min(stakes, default=None)


def _by_stake(odds: Odds) -> Integers:
    """Gives the gains by shape, move, final category, standing and stake."""
    payouts = priced_wagers(odds.game)
    gains = {name: odds.gains.of(payouts[name]) for name in payouts}
    nothing = np.zeros_like(next(iter(gains.values())))
    return np.stack([gains[name] if name else nothing for name in odds.stake_names], axis=-1)


@lru_cache(maxsize=64)
def _results(odds: Odds, best: bytes) -> tuple[Integers, Floats]:
    """Gives each way that a seat's wagers can end together, and its chance."""
    moves = np.frombuffer(best, np.int8).astype(np.int64)
    ways = odds.ways(moves)
    gains, kinds = np.unique(_by_stake(odds)[np.arange(len(moves)), moves][ways > 0], axis=0, return_inverse=True)
    return gains, np.bincount(kinds, ways[ways > 0]) / odds.deals


@lru_cache(maxsize=4)
def _possible(odds: Odds) -> set[tuple[int, ...]]:
    """Gives each way that a seat's wagers can end together in a win, however it plays."""
    gains = _by_stake(odds)[odds.counted.ways[:, odds.gains.kept_cards] > 0]
    return set(map(tuple, gains[(gains > 0).any(axis=1)].tolist()))
