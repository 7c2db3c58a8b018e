"""`knows_first_card`: the player's Ante rises when the first card is good.

An honest Ante may follow anything that went before (a loss, a win, a whim) but not a card still in the deck. So given
the Ante, the first card is equally likely to be any of the 52, and a bet on it is fair however the player stakes.
"""

from dataclasses import dataclass
from math import log

import numpy as np

from service.evidence.hand_arrays import HandArrays
from service.games.alerts import AlertKind
from service.games.cards import RANKS
from service.odds.counting import Flags
from service.surveillance.detectors.e_values import FORFEIT, HELD_BACK, BetRecord, Bets, results
from service.surveillance.detectors.inspection import FULL_ROUND, Detector, Inspection

FALSE_ALARM_BUDGET = 1e-7  # each hand

_MESSAGE = "seems to know the first card before betting."
_GOOD = {"T": "a ten or better", "Q": "a queen or better", "A": "an ace"}
_LEAST = np.array([4 * RANKS.index(rank) for rank in _GOOD])[:, None]
# How often the cheats in mind raise on a good card, and on another: plain, seeing it half the time, and disguised.
_ON_GOOD, _ON_OTHER = np.array([(0.95, 0.02), (0.5, 0.02), (0.85, 0.2)]).T
BETS = len(_GOOD) * len(_ON_GOOD)
_FORGETTING = 0.02
_LEAST_SPREAD = log(1.1)


@dataclass(slots=True)
class _AnteRange:
    """The lowest and highest of a player's recent Antes, as logarithms."""

    low: float = np.inf
    high: float = -np.inf

    def is_raised(self, ante: float) -> bool | None:
        """Takes in the next Ante, and says whether it is a high one. Gives None while the player bets flat."""
        size = log(max(ante, 1))
        self.low = size if size <= self.low else self.low + _FORGETTING * (size - self.low)
        self.high = size if size >= self.high else self.high + _FORGETTING * (size - self.high)
        if self.high - self.low <= _LEAST_SPREAD:
            return None
        return 2 * size > self.low + self.high


def bets(hands: HandArrays, raised: Flags, in_order: Flags) -> Bets:
    """Bets by what counts as a good card, and by the cheat's habits. Out of order, it may be any of the three."""
    are_good = hands.dealt[:, :, None, None] >= _LEAST
    good = np.where(in_order[:, None, None], are_good[:, 0], are_good.mean(axis=1))
    chance = 1 - _LEAST / 52
    up = raised[:, None, None]
    if_good = np.where(up, _ON_GOOD, 1 - _ON_GOOD)
    if_not = np.where(up, _ON_OTHER, 1 - _ON_OTHER)
    times = (good * if_good + (1 - good) * if_not) / (chance * if_good + (1 - chance) * if_not)
    found = results(HELD_BACK + (1 - HELD_BACK) * times, good, chance).reshape(len(raised), BETS, 4)
    found[~raised, :, 1:] = 0  # the raises tell the story
    return found


def _explain(record: BetRecord) -> str:
    good = list(_GOOD.values())[record.bet // len(_ON_GOOD)]
    return f"The first card was {good} in {record.in_words('hands with a raised Ante')}."


def _inspect(inspection: Inspection) -> None:
    hands = inspection.hands
    antes = zip(inspection.players.by_turn, hands.stakes[:, 0].tolist(), strict=True)
    raises = [player.memory(_AnteRange).is_raised(ante) for player, ante in antes]
    rows = np.flatnonzero([raised is not None for raised in raises])
    made = bets(hands.only(rows), np.array(raises, bool)[rows], inspection.seats_in_order[rows])
    made[~hands.seen[rows]] = FORFEIT
    steps = inspection.players.update(DETECTOR.kind, FALSE_ALARM_BUDGET, rows, made)
    for turn in steps.proven:
        inspection.report(DETECTOR.kind, rows[turn], _MESSAGE, _explain(steps.record(turn)))


DETECTOR = Detector(AlertKind.KNOWS_FIRST_CARD, FULL_ROUND * FALSE_ALARM_BUDGET, (_inspect,))
