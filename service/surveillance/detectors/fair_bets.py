"""Evidence as the winnings of fair bets, which may be looked at after every round.

A detector bets that something is wrong. If play is honest, each bet's factor is at most 1 on average, whatever went
before, so a purse is expected to hold no more than was paid into it. A purse that reaches 1 gives a finding and is
emptied. So honest play is expected to give no more findings than the sum of all stakes: that sum is the false-alarm
budget. A fresh stake comes with every hand, so a long honest past, which loses the old ones, hides no new cheat.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from service.odds.counting import Flags, Floats, Integers

FLOOR = 0.02
"""The share that `factor` holds back, so that one surprise does not undo a long run of evidence."""

_PLENTY = 1e150  # more than any one hand can win, and its square does not overflow

Bets = Floats
"""By hand and bet: wealth's factor; then, to explain it, a count of 1, what was seen and what chance gives."""

NO_BET = np.array([1.0, 0, 0, 0])
FORFEIT = np.array([FLOOR, 0, 0, 0])
"""For cards that were not observed. It is the worst result, so the reason why they are missing cannot matter."""


def results(times: ArrayLike, observed: ArrayLike, expected: ArrayLike) -> Bets:
    return np.stack(np.broadcast_arrays(times, 1.0, observed, expected), axis=-1)


def factor(score: ArrayLike, mean: ArrayLike, skill: ArrayLike, usual: ArrayLike) -> Floats:
    """Bets that a move suits a hidden card. If the two are independent, the `score` for that has this `mean`.

    The cheat in mind uses the card in a share `skill` of hands, and otherwise makes this move in a share `usual`.
    These two affect only how soon a cheat is caught: the bet is fair whatever they are.
    """
    blind = np.multiply(np.subtract(1, skill), usual)
    return np.asarray(FLOOR + (1 - FLOOR) * (np.multiply(skill, score) + blind) / (np.multiply(skill, mean) + blind))


def bet_on(hit: ArrayLike, chance: ArrayLike, skill: ArrayLike, usual: ArrayLike = 0.5) -> Bets:
    return results(factor(hit, chance, skill, usual), hit, chance)


def habit(is_best: ArrayLike) -> Floats:
    """How often a player who does not look is thought to make a move."""
    return np.where(is_best, 0.9, 0.05)


class Proof(NamedTuple):
    """The record of the richest bet, since its evidence began to build."""

    bet: int
    trials: int
    observed: float
    expected: float


@dataclass(slots=True, eq=False)
class Purse:
    """Several bets on one suspicion."""

    bets: Floats | float = 0.0  # by bet: its wealth, then the sums of what explains it
    paid: float = 0.0  # in all, up to its last bet


class Played(NamedTuple):
    """How a purse stood after each of some hands."""

    wealth: Floats
    proof: Callable[[int], Proof]

    @property
    def proven(self) -> list[int]:
        return [int(hand) for hand in np.flatnonzero(self.wealth >= 1)]


def play(
    purses: Sequence[Purse], owners: Integers, paid: Floats, bets: Bets, shares: Sequence[float] | None = None
) -> Played:
    """Plays hands in order. Each has its place in `purses`, and all that had been paid into that purse by then.

    A stake waits for the purse's next bet, and its bets share it as given, or else equally.
    """
    order = np.argsort(owners, kind="stable")  # from here on, each purse's hands lie together
    owners, paid, bets, row_of = owners[order], paid[order], bets[order], np.argsort(order)
    firsts = np.flatnonzero(is_first := np.diff(owners, prepend=-1) > 0)
    lasts, playing = np.flatnonzero(np.roll(is_first, -1)), [purses[owner] for owner in owners[firsts]]

    held, paid_before = np.zeros_like(bets), np.roll(paid, 1)  # what each purse comes with is put at its first hand
    for purse, first in zip(playing, firsts, strict=True):
        held[first], paid_before[first] = purse.bets, purse.paid
    stakes = np.outer(paid - paid_before, shares or [1 / bets.shape[1]] * bets.shape[1])
    wealth = _wealth(is_first, held[:, :, 0] + stakes, bets[:, :, 0])
    total = wealth.sum(axis=1)

    # A bet that had next to nothing starts its story afresh.
    kept, hands = wealth * (total[:, None] < 1), np.arange(len(bets))[:, None]
    before = np.where(is_first[:, None], held[:, :, 0], np.roll(kept, 1, axis=0))
    afresh = (before < stakes) | (before == 0)
    bets[firsts] += held[firsts] * ~afresh[firsts, :, None]
    began = np.maximum.accumulate(hands * (afresh | is_first[:, None]))

    left = np.add.reduceat(bets * (hands >= began[lasts[is_first.cumsum() - 1]])[:, :, None], firsts)
    left[:, :, 0] = kept[lasts]
    for purse, its_bets, its_paid in zip(playing, left, paid[lasts].tolist(), strict=True):
        purse.bets, purse.paid = its_bets.copy(), its_paid

    def proof(hand: int) -> Proof:
        richest = int(wealth[row := row_of[hand]].argmax())
        _, trials, observed, expected = bets[began[row, richest] : row + 1, richest].sum(axis=0).tolist()
        return Proof(richest, round(trials), observed, expected)

    return Played(total[row_of], proof)


def _wealth(is_first: Flags, stakes: Floats, factors: Floats) -> Floats:
    """By hand and bet. What follows a purse's first finding is worked out again, since that emptied it."""
    wealth, rows = np.empty_like(stakes), np.arange(len(stakes))
    is_first = is_first | np.roll((stakes * factors).sum(axis=1) >= 1, 1)  # one that suffices alone is a sure finding
    while len(rows):
        wealth[rows] = grown = _compounded(is_first, stakes[rows], factors[rows])
        findings = np.cumsum(proven := grown.sum(axis=1) >= 1) - proven  # before each hand
        again = findings > np.maximum.accumulate(findings * is_first)
        rows, is_first = rows[again], ~np.roll(again, 1)[again]
    return wealth


def _compounded(is_first: Flags, stakes: Floats, factors: Floats) -> Floats:
    """Each hand's wealth is the last one's and its stake, times its factor. Every pass doubles the hands taken in."""
    wealth, carried, back = stakes * factors, factors * ~is_first[:, None], 1
    while back < len(wealth) and carried.any():
        wealth[back:] += carried[back:] * wealth[:-back]
        carried[back:] *= carried[:-back]
        np.minimum(wealth, _PLENTY, out=wealth)
        np.minimum(carried, _PLENTY, out=carried)
        back *= 2
    return wealth


def counted(proof: Proof, trials: str) -> str:
    return f"{proof.observed:.0f} of {proof.trials} {trials}, where chance gives {proof.expected:.1f}"
