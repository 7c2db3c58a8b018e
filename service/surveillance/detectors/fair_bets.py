"""Evidence as the winnings of fair bets, which may be looked at after every round.

A detector bets that something is wrong. If play is honest, each bet's factor is at most 1 on average, whatever went
before, so a purse is expected to hold no more than was paid into it. A purse that reaches 1 gives a finding and is
emptied. So honest play is expected to give no more findings than the sum of all stakes: that sum is the false-alarm
budget. A fresh stake comes with every hand, so a long honest past, which loses the old ones, hides no new cheat.
"""

from collections.abc import Sequence
from typing import NamedTuple

FLOOR = 0.02
"""The share that `factor` holds back, so that one surprise does not undo a long run of evidence."""

Result = tuple[float, float, float]
"""What a bet's wealth is multiplied by; then, for the explanation only, what was observed and what chance gives."""

NO_BET: Result = (1.0, 0.0, 0.0)
FORFEIT: Result = (FLOOR, 0.0, 0.0)
"""For cards that were not observed. It is the worst result, so the reason why they are missing cannot matter."""


def factor(score: float, mean: float, skill: float, usual: float) -> float:
    """Bets that a move suits a hidden card. If the two are independent, the `score` for that has this `mean`.

    The cheat in mind uses the card in a share `skill` of hands, and otherwise makes this move in a share `usual`.
    These two affect only how soon a cheat is caught: the bet is fair whatever they are.
    """
    blind = (1 - skill) * usual
    return FLOOR + (1 - FLOOR) * (skill * score + blind) / (skill * mean + blind)


def bet_on(hit: bool, chance: float, skill: float, usual: float = 0.5) -> Result:
    return factor(hit, chance, skill, usual), hit, chance


class Proof(NamedTuple):
    """The record of the richest bet, since its evidence began to build."""

    bet: int
    trials: int
    observed: float
    expected: float


class _Bet:
    __slots__ = ("expected", "observed", "share", "trials", "wealth")

    def __init__(self, share: float) -> None:
        self.share = share
        self.wealth = self.observed = self.expected = 0.0
        self.trials = 0


class Purse:
    """Several bets on one suspicion, which share its stakes as given, or else equally."""

    __slots__ = ("_bets", "_saved", "_shares", "wealth")

    def __init__(self, shares: Sequence[float] = ()) -> None:
        self._shares = shares
        self._bets: list[_Bet] = []
        self._saved = self.wealth = 0.0

    def pay_in(self, stake: float) -> None:
        """The stake waits for the next bet, however long that takes."""
        self._saved += stake

    def play(self, results: Sequence[Result]) -> Proof | None:
        """Takes one result for each bet, always in the same order. Gives a proof when the evidence suffices."""
        self._bets = self._bets or [_Bet(share) for share in self._shares or [1 / len(results)] * len(results)]
        saved, self._saved, total = self._saved, 0.0, 0.0
        for bet, result in zip(self._bets, results, strict=True):
            stake, wealth = saved * bet.share, bet.wealth
            times, observed, expected = result
            bet.wealth = grown = (wealth + stake) * times
            total += grown
            counts = result is not NO_BET and result is not FORFEIT
            if wealth < stake:
                bet.trials, bet.observed, bet.expected = int(counts), observed, expected
            elif counts:
                bet.trials += 1
                bet.observed += observed
                bet.expected += expected
        self.wealth = total
        if total < 1:
            return None
        proof = self.best()
        self._bets, self.wealth = [], 0.0
        return proof

    def best(self) -> Proof:
        position, bet = max(enumerate(self._bets), key=lambda each: each[1].wealth)
        return Proof(position, bet.trials, bet.observed, bet.expected)


def counted(proof: Proof, trials: str) -> str:
    return f"{proof.observed:.0f} of {proof.trials} {trials}, where chance gives {proof.expected:.1f}"
