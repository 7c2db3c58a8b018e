"""The observed edge of a wager and its 95% interval, from sums that take the same memory however long the trial.

The edge is a ratio: the house's win over the sum staked. Its variance is measured round by round, not hand by hand,
which allows for seats sharing a dealer hand, for unequal stakes and for any style of play.

That alone fails on a short trial. Until the rare large pays have come up, the house looks further ahead and the
variance looks smaller, both at once. So a measured variance below what the paytables predict for the same stakes is
raised towards that prediction, by as much as the measurement is itself in doubt (a credibility weight, from the
paytables' fourth moment). The interval is never narrower than the usual one, and becomes it as rounds mount.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from service.games.money import Money
from service.odds.pricing import Price

Z95 = NormalDist().inv_cdf(0.975)


class Moments(NamedTuple):
    """The moments of a player's gain on one unit, as floats."""

    variance: float
    fourth: float
    covariance: float  # between two seats in a round
    worst: int  # the most that can be lost

    @classmethod
    def of(cls, wager: Price) -> "Moments":
        fourth = sum((gain + wager.edge) ** 4 * chance for gain, chance in wager.results.items())
        return cls(float(wager.variance), float(fourth), wager.covariance, -int(min(wager.results)))


class Interval(NamedTuple):
    """An observed edge with the ends of its 95% interval."""

    edge: float
    low: float
    high: float


@dataclass(slots=True)
class EdgeTally:
    """The sums from which one wager's observed edge and its interval follow."""

    wagers: int = 0
    staked: Money = 0
    house_win: Money = 0
    staked_squares: int = 0
    win_squares: int = 0
    products: int = 0
    predicted_variance: float = 0.0  # of the house's win
    variance_error: float = 0.0  # the variance of the measured variance
    ceiling: int = 0  # the highest possible edge, which is all that a player can lose on one unit

    @classmethod
    def of(cls, rounds: Iterable[tuple[Sequence[Money], Money]], moments: Moments) -> "EdgeTally":
        """Sums up each round's stakes on this wager, by seat, and the house's win on them."""
        tally = cls(ceiling=moments.worst)
        for stakes, house_win in rounds:
            staked = squares = fourths = 0
            for stake in filter(None, stakes):
                square = stake * stake
                staked += stake
                squares += square
                fourths += square * square
                tally.wagers += 1
            variance = moments.variance * squares + moments.covariance * (staked * staked - squares)
            tally.staked += staked
            tally.house_win += house_win
            tally.staked_squares += staked * staked
            tally.win_squares += house_win * house_win
            tally.products += staked * house_win
            tally.predicted_variance += variance
            tally.variance_error += moments.fourth * fourths + 2 * variance * variance
        return tally

    def add(self, other: "EdgeTally") -> None:
        self.wagers += other.wagers
        self.staked += other.staked
        self.house_win += other.house_win
        self.staked_squares += other.staked_squares
        self.win_squares += other.win_squares
        self.products += other.products
        self.predicted_variance += other.predicted_variance
        self.variance_error += other.variance_error
        self.ceiling = max(self.ceiling, other.ceiling)

    @property
    def measured_variance(self) -> float:
        """The variance of the house's win: the sum over rounds of (win − edge × staked)², exact until the division."""
        staked = self.staked
        win = self.house_win
        total = self.win_squares * staked**2 - 2 * self.products * staked * win + self.staked_squares * win**2
        return total / staked**2

    @property
    def credibility(self) -> float:
        """How far these rounds are enough to measure their own variance, from 0 to 1."""
        return self.predicted_variance**2 / (self.predicted_variance**2 + self.variance_error)

    @property
    def margin(self) -> float:
        """Half the interval's width, in money."""
        if not self.staked:
            return 0.0
        shortfall = max(0.0, self.predicted_variance - self.measured_variance)
        return float(Z95 * (self.measured_variance + (1 - self.credibility) * shortfall) ** 0.5)

    @property
    def usual_luck(self) -> float:
        """How far chance moves the win in 19 trials of 20 with these stakes, by the larger of the two variances."""
        return max(self.margin, float(Z95 * self.predicted_variance**0.5))

    def interval(self) -> Interval | None:
        """Gives the edge and its interval, or None where nothing was staked."""
        if not self.staked:
            return None
        edge = self.house_win / self.staked
        margin = self.margin / self.staked
        return Interval(edge, edge - margin, max(edge, min(edge + margin, self.ceiling)))
