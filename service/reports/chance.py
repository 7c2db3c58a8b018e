"""How unlikely a result is. A normal curve will not do: with pays of 100 to 1 it is wrong by powers of ten."""

from collections.abc import Iterable, Mapping
from math import erfc, exp, lgamma, log, log1p, pi, sqrt

import numpy as np

from service.odds.counting import Floats
from service.odds.intervals import Z95

Bet = tuple[Mapping[int, int], Mapping[float, float]]
"""How many times each stake was made, and the chance of each win for the house on one unit."""

_RAREST = 1e-9


def _binomial(counts: range, trials: int, chance: float) -> Floats:
    first = counts[0]
    later = np.arange(counts.start + 1, counts.stop)
    ways = lgamma(trials + 1) - lgamma(first + 1) - lgamma(trials - first + 1)
    steps = np.log((trials - later + 1) / later * chance / (1 - chance))
    return np.asarray(np.exp(np.append(ways + first * log(chance) + (trials - first) * log1p(-chance), steps).cumsum()))


def _reach(trials: int, chance: float) -> int:
    """Gives the distance from the mean beyond which counts are too rare to matter to a float."""
    return int(12 * sqrt(trials * chance) + 50)


def binomial_quantile(share: float, trials: int, chance: float) -> int:
    """Gives the least count whose cumulative chance reaches `share`."""
    mean = int(trials * chance)
    reach = _reach(trials, chance)
    counts = range(max(0, mean - reach), min(trials, mean + reach) + 1)
    return counts[int(_binomial(counts, trials, chance).cumsum().searchsorted(share))]


def binomial_tail(count: int, trials: int, chance: float) -> float:
    """Gives the chance of this count, or of one further from the mean on its side."""
    reach = _reach(trials, chance)
    above = count > trials * chance
    counts = range(count, min(trials, count + reach) + 1) if above else range(max(0, count - reach), count + 1)
    return float(_binomial(counts, trials, chance).sum())


def share_interval(count: int, trials: int) -> tuple[float, float]:
    """Gives Wilson's 95% interval, which holds for small counts too."""
    middle = count + Z95**2 / 2
    margin = Z95 * sqrt(count * (trials - count) / trials + Z95**2 / 4)
    return max(0.0, middle - margin) / (trials + Z95**2), (middle + margin) / (trials + Z95**2)


def chance_of_luck(bets: Iterable[Bet], luck: float, variance: float) -> float:
    """Gives the chance that the house's win is `luck` or more from its mean, on that side, by Esscher's method.

    The bets are taken as independent, and `variance` says how much wider they truly spread by sharing a dealer's hand.
    """
    parts = []
    for stakes, results in bets:
        wins = np.array(list(results))
        chances = np.array([*results.values()])
        outcomes = np.outer([*map(float, stakes)], wins - wins @ chances) * np.sign(luck)
        parts.append((np.array([*stakes.values()]), outcomes, chances))

    def tilted(by: float) -> tuple[float, float, float]:
        """Gives the log of the moment generating function, and its first two derivatives."""
        sums = np.zeros(3)
        for counts, outcomes, chances in parts:
            top = outcomes.max(axis=1, keepdims=True)
            weights = chances * np.exp(by * (outcomes - top))
            whole = weights.sum(axis=1, keepdims=True)
            mean = (weights * outcomes).sum(axis=1, keepdims=True) / whole
            spread = (weights * (outcomes - mean) ** 2).sum(axis=1, keepdims=True) / whole
            sums += counts @ np.hstack([np.log(whole) + by * top, mean, spread])
        return sums[0], sums[1], sums[2]

    deviation = sqrt(tilted(0)[2])
    if not luck or not deviation:
        return 0.5
    target = abs(luck) * min(1.0, deviation / sqrt(variance))
    low = 0.0
    high = 200 / deviation
    for _ in range(40):
        by = (low + high) / 2
        if tilted(by)[1] < target:
            low = by
        else:
            high = by
    logarithm, mean, spread = tilted(low)
    steep = low * sqrt(spread)
    nearby = exp(steep**2 / 2) * erfc(steep / sqrt(2)) / 2 if steep < 20 else 1 / (steep * sqrt(2 * pi))
    return min(0.5, exp(logarithm - low * mean) * nearby)


def in_trials(chance: float) -> str:
    """Says a chance in words, such as `about 1 trial in 60`."""
    if chance < _RAREST:
        return "fewer than 1 trial in a billion"
    to_one_figure = float(f"{1 / chance:.1g}")
    return f"about 1 trial in {to_one_figure:,.0f}"
