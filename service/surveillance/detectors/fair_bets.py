"""Evidence as the winnings of fair bets, which may be looked at after every round.

A detector bets that something is wrong. If play is honest, each bet's factor is at most 1 on average, whatever went
before, so a purse is expected to hold no more than was paid into it. A purse that reaches 1 gives a finding and is
emptied. So honest play is expected to give no more findings than the sum of all stakes: that sum is the false-alarm
budget. A fresh stake comes with every hand, so a long honest past, which loses the old ones, hides no new cheat.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from service.odds.counting import Floats, Integers

FLOOR = 0.02
"""The share that `factor` holds back, so that one surprise does not undo a long run of evidence."""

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

    bets: Floats | None = None  # by bet: its wealth, then the sums of what explains it
    paid: float = 0.0  # in all, up to its last bet


class Played(NamedTuple):
    """How a purse stood after each of some hands."""

    bets: Floats

    @property
    def wealth(self) -> Floats:
        return np.asarray(self.bets[:, :, 0].sum(axis=1))

    @property
    def proven(self) -> list[int]:
        return [int(hand) for hand in np.flatnonzero(self.wealth >= 1)]

    def proof(self, hand: int) -> Proof:
        richest = int(self.bets[hand, :, 0].argmax())
        _, trials, observed, expected = self.bets[hand, richest].tolist()
        return Proof(richest, round(trials), observed, expected)


def play(
    purses: Sequence[Purse], owners: Integers, paid: Floats, bets: Bets, shares: Sequence[float] | None = None
) -> Played:
    """Plays hands in order. Each has its place in `purses`, and all that had been paid into that purse by then.

    A stake waits for the purse's next bet, and its bets share it as given, or else equally. Purses do not affect each
    other, so every purse's first hand is played in one step, then every second hand, and so on.
    """
    if not len(owners):
        return Played(bets)
    order = np.argsort(owners, kind="stable")
    playing, starts, counts = np.unique(owners[order], return_index=True, return_counts=True)
    paid_before = np.roll(paid[order], 1)
    paid_before[starts] = [purses[owner].paid for owner in playing]
    stakes = (paid[order] - paid_before)[:, None] * np.array(shares or [1 / bets.shape[1]] * bets.shape[1])

    busiest = np.argsort(-counts, kind="stable")  # so that those still playing are always the first few
    turns = np.arange(len(order)) - np.repeat(starts, counts)
    in_steps = np.lexsort((np.repeat(np.argsort(busiest), counts), turns))
    empty = np.zeros(bets.shape[1:])
    state = np.array([empty if (held := purses[owner].bets) is None else held for owner in playing[busiest]])
    after = np.empty_like(bets)
    after[order[in_steps]] = _in_steps(state, np.bincount(turns).tolist(), stakes[in_steps], bets[order[in_steps]])
    for owner, last, held in zip(playing[busiest], order[(starts + counts - 1)[busiest]], state, strict=True):
        purses[owner].bets, purses[owner].paid = held.copy(), float(paid[last])
    return Played(after)


def _in_steps(state: Floats, widths: list[int], stakes: Floats, bets: Bets) -> Floats:
    """Changes `state`, and turns `bets` into the state after each."""
    end, may_suffice = 0, 1 / bets.shape[1]
    for width in widths:
        start, end = end, end + width
        now, stake, step = state[:width], stakes[start:end], bets[start:end]
        wealth = (now[:, :, 0] + stake) * step[:, :, 0]
        step += now * (now[:, :, :1] >= stake[:, :, None])  # a bet that had next to nothing starts its story afresh
        step[:, :, 0] = wealth
        now[:] = step
        if wealth.max() >= may_suffice:
            now[wealth.sum(axis=1) >= 1] = 0
    return bets


def counted(proof: Proof, trials: str) -> str:
    return f"{proof.observed:.0f} of {proof.trials} {trials}, where chance gives {proof.expected:.1f}"
