"""What players' decisions gave up against best play, in expectation and whatever came next.

A discard is usually recorded only when it changes the pay, so the known ones are no fair sample of the rest. An unknown
discard is therefore never estimated: it costs between nothing more than the best discard and as much as the worst.
"""

from typing import NamedTuple

import numpy as np

from service.odds.counting import Flags, Floats, Integers, deals
from service.odds.pricing import SCALE, Odds


class DecisionCosts(NamedTuple):
    """The money that some hands gave up."""

    least: Floats  # by priced wager and hand
    most: Floats
    best_decision: Integers  # by hand


def decision_costs(
    odds: Odds, cards: Integers, decisions: Integers, discards: Integers, stakes: Floats
) -> DecisionCosts:
    """Values each hand's decision. The arguments have a row for each hand, as in `HandArrays`."""
    shapes = deals().shape[tuple(cards.T)]
    gains = np.array([values[shapes] for values in odds.values.values()])  # by wager, hand and move
    priced_stakes = stakes[:, [place for place, name in enumerate(odds.stake_names) if name]].T
    worths = (gains * priced_stakes[:, :, None]).sum(axis=0)  # by hand and move

    move_discards = np.array([-1 if move.discard is None else move.discard for move in odds.moves])
    discard_fits = (move_discards == discards[:, None]) | (discards[:, None] < 0) | (move_discards < 0)
    may_have_made = (odds.gains.decisions == decisions[:, None]) & discard_fits

    best = _highest(worths, odds.gains.allowed[shapes])
    hands = np.arange(len(shapes))

    def cost_of(moves: Integers) -> Floats:
        return np.asarray((gains[:, hands, best] - gains[:, hands, moves]) * priced_stakes / SCALE)

    least = cost_of(_highest(worths, may_have_made))
    most = cost_of(_highest(-worths, may_have_made))
    return DecisionCosts(least, most, odds.gains.decisions[best])


def _highest(values: Floats, among: Flags) -> Integers:
    """Gives, for each row, the place of its highest value among those marked."""
    return np.asarray(np.where(among, values, -np.inf).argmax(axis=1))
