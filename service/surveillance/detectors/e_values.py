"""Evidence as e-values: the winnings of fair bets, which may be looked at after every round.

A detector bets that something is wrong. If play is honest, each bet's factor is at most 1 on average, whatever went
before, so an e-value is expected to be no more than the budget that was put into it. One that reaches 1 gives a finding
and starts again from 0. So honest play is expected to give no more findings than the sum of all budgets: that sum is
the false-alarm budget. More budget comes with every hand, so a long honest past, which loses the old, hides no cheat.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from service.odds.counting import Flags, Floats, Integers

HELD_BACK = 0.02
"""The share that `factor` holds back, so that one surprise does not undo a long run of evidence."""

_LARGEST = 1e150  # more than any one hand can win, and its square does not overflow

Bets = Floats
"""Four numbers by hand and bet: the e-value's factor; then, to explain it, 1, what was seen and what chance gives."""

NO_BET = np.array([1.0, 0, 0, 0])
FORFEIT = np.array([HELD_BACK, 0, 0, 0])
"""The bet on cards that were not observed. It is the worst result, so why they are missing cannot matter."""


def results(times: ArrayLike, observed: ArrayLike, expected: ArrayLike) -> Bets:
    """Makes bets from their factors, what was seen, and what chance gives."""
    return np.stack(np.broadcast_arrays(times, 1.0, observed, expected), axis=-1)


def factor(score: ArrayLike, mean: ArrayLike, skill: ArrayLike, usual: ArrayLike) -> Floats:
    """Bets that a move suits a hidden card. If the two are independent, the `score` for that has this `mean`.

    The cheat in mind uses the card in a share `skill` of hands, and otherwise makes this move in a share `usual`.
    These two affect only how soon a cheat is caught: the bet is fair whatever they are.
    """
    blind = np.multiply(np.subtract(1, skill), usual)
    seen = np.multiply(skill, score) + blind
    expected = np.multiply(skill, mean) + blind
    return np.asarray(HELD_BACK + (1 - HELD_BACK) * seen / expected)


def bet_on(hit: ArrayLike, chance: ArrayLike, skill: ArrayLike, usual: ArrayLike = 0.5) -> Bets:
    """Bets on something that has this chance in honest play."""
    return results(factor(hit, chance, skill, usual), hit, chance)


def habit(is_best: ArrayLike) -> Floats:
    """Gives how often a player who does not look is thought to make a move."""
    return np.where(is_best, 0.9, 0.05)


class BetRecord(NamedTuple):
    """The record of the bet that has won most, since its evidence began to build."""

    bet: int
    trials: int
    observed: float
    expected: float

    def in_words(self, trials: str) -> str:
        return f"{self.observed:.0f} of {self.trials} {trials}, where chance gives {self.expected:.1f}"


@dataclass(slots=True, eq=False)
class EValue:
    """The evidence for one suspicion, which is the sum of several bets' winnings."""

    bets: Floats | float = 0.0  # by bet: its value, then the sums of what explains it
    budget: float = 0.0  # all that was put in, up to its last bet


class EValueSteps(NamedTuple):
    """The value of each turn's e-value once that turn was settled, and the record that explains it."""

    values: Floats
    record: Callable[[int], BetRecord]

    @property
    def proven(self) -> list[int]:
        """The turns that give a finding."""
        return [int(turn) for turn in np.flatnonzero(self.values >= 1)]


def update_e_values(
    e_values: Sequence[EValue], owners: Integers, budgets: Floats, bets: Bets, shares: Sequence[float] | None = None
) -> EValueSteps:
    """Settles turns in order. Each has its place in `e_values`, and all the budget put into that one by then.

    Budget waits for the e-value's next turn, and its bets share it as given, or else equally.
    """
    order = np.argsort(owners, kind="stable")  # from here on, each e-value's turns lie together
    row_of = np.argsort(order)
    owners = owners[order]
    budgets = budgets[order]
    bets = bets[order]
    is_first = np.diff(owners, prepend=-1) > 0
    firsts = np.flatnonzero(is_first)
    lasts = np.flatnonzero(np.roll(is_first, -1))
    updated = [e_values[owner] for owner in owners[firsts]]

    # What each e-value had already is put at its first turn.
    held = np.zeros_like(bets)
    budgets_before = np.roll(budgets, 1)
    for e_value, first in zip(updated, firsts, strict=True):
        held[first] = e_value.bets
        budgets_before[first] = e_value.budget
    added = np.outer(budgets - budgets_before, shares or [1 / bets.shape[1]] * bets.shape[1])
    values = _values(is_first, held[:, :, 0] + added, bets[:, :, 0])
    total = values.sum(axis=1)
    kept = np.where(total[:, None] < 1, values, 0)

    # A bet that had next to nothing starts its record afresh.
    rows = np.arange(len(bets))[:, None]
    before = np.where(is_first[:, None], held[:, :, 0], np.roll(kept, 1, axis=0))
    afresh = (before < added) | (before == 0)
    bets[firsts] += np.where(afresh[firsts, :, None], 0, held[firsts])
    began = np.maximum.accumulate(np.where(afresh | is_first[:, None], rows, 0))

    in_last_record = rows >= began[lasts[is_first.cumsum() - 1]]
    left = np.add.reduceat(np.where(in_last_record[:, :, None], bets, 0), firsts)
    left[:, :, 0] = kept[lasts]
    for e_value, its_bets, its_budget in zip(updated, left, budgets[lasts].tolist(), strict=True):
        e_value.bets = its_bets.copy()
        e_value.budget = its_budget

    def record(turn: int) -> BetRecord:
        row = row_of[turn]
        best = int(values[row].argmax())
        _, trials, observed, expected = bets[began[row, best] : row + 1, best].sum(axis=0).tolist()
        return BetRecord(best, round(trials), observed, expected)

    return EValueSteps(total[row_of], record)


def _values(is_first: Flags, added: Floats, factors: Floats) -> Floats:
    """Gives the values by turn and bet. What follows a finding is worked out again, since that emptied the e-value."""
    values = np.empty_like(added)
    rows = np.arange(len(added))
    is_first = is_first | np.roll((added * factors).sum(axis=1) >= 1, 1)  # one that suffices alone is a sure finding
    while len(rows):
        grown = _compounded(is_first, added[rows], factors[rows])
        values[rows] = grown
        proven = grown.sum(axis=1) >= 1
        findings_before = np.cumsum(proven) - proven
        again = findings_before > np.maximum.accumulate(np.where(is_first, findings_before, 0))
        rows = rows[again]
        is_first = ~np.roll(again, 1)[again]
    return values


def _compounded(is_first: Flags, added: Floats, factors: Floats) -> Floats:
    """Gives each turn the last one's value and what was added, times its factor. Each pass looks twice as far back."""
    values = added * factors
    carried = np.where(is_first[:, None], 0, factors)
    back = 1
    while back < len(values) and carried.any():
        values[back:] += carried[back:] * values[:-back]
        carried[back:] *= carried[:-back]
        np.minimum(values, _LARGEST, out=values)
        np.minimum(carried, _LARGEST, out=carried)
        back *= 2
    return values
