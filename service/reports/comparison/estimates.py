"""Rates and their 95% intervals, with the gaming day as the unit of chance.

A rate is one sum over another, such as win over open hours. Its spread is measured from day to day, which allows for
luck, busy and quiet nights, and tables that share a crowd. A difference is paired on the days that both sides have.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from service.odds.intervals import Z95

FEWEST_DAYS = 5


class Estimate(NamedTuple):
    """A rate, with what is needed for its interval."""

    value: float
    pulls: Mapping[date, float]  # how far each day moves it
    days: int

    @classmethod
    def of(cls, parts: Iterable[tuple[date, float, float]]) -> "Estimate | None":
        """Makes a rate from each day's amounts and what they are divided by. Gives None with nothing to divide by."""
        sums: dict[date, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for day, amount, base in parts:
            if base:
                sums[day][0] += amount
                sums[day][1] += base
        if not sums:
            return None
        whole = sum(base for _, base in sums.values())
        days = len(sums)
        value = sum(amount for amount, _ in sums.values()) / whole
        widen = (days / max(1, days - 1)) ** 0.5
        return cls(value, {day: widen * (amount - value * base) / whole for day, (amount, base) in sums.items()}, days)

    def less(self, other: "Estimate") -> "Estimate":
        pulls = {day: self.pulls.get(day, 0) - other.pulls.get(day, 0) for day in sorted({*self.pulls, *other.pulls})}
        return Estimate(self.value - other.value, pulls, min(self.days, other.days))

    @property
    def margin(self) -> float | None:
        if self.days < FEWEST_DAYS:
            return None
        return float(_students_t(self.days - 1) * sum(pull * pull for pull in self.pulls.values()) ** 0.5)

    @property
    def sign(self) -> int:
        """The sign of the value, or 0 unless the interval is wholly on one side of nothing."""
        margin = self.margin
        return 0 if margin is None or abs(self.value) <= margin else 1 if self.value > 0 else -1


def _students_t(freedom: int) -> float:
    """Gives the 97.5% point of Student's t, by the Cornish-Fisher series: within 0.005 from four degrees."""
    z = Z95
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
