"""Bets that a discard was entered to suit the draw card.

They need no assumption: among the draw cards for which the discard matters, an honest one is blind to which came.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from service.evidence.hand_arrays import HandArrays
from service.odds.analysis import Analysis
from service.odds.card_arrays import bit_of, mask_of
from service.odds.counting import KEPT, Flags, deals
from service.surveillance.detectors.e_values import FORFEIT, NO_BET, Bets, bet_on

_SKILL = 0.9


def answer_bets(analysis: Analysis, hands: HandArrays) -> Bets:
    """Bets on hands that swapped a card. It is NO_BET where the discard makes no difference to the pay."""
    worse = mask_of(_outpaid(analysis, hands))
    drawn = bit_of(hands.next_card)
    matters = np.bitwise_or.reduce(worse) & hands.stub
    best = matters & ~worse[hands.discard, np.arange(len(drawn))]
    found = bet_on((best & drawn) > 0, np.bitwise_count(best) / np.bitwise_count(matters).clip(1), _SKILL)
    found[hands.discard < 0] = FORFEIT
    found[(matters & drawn) == 0] = NO_BET
    return found[:, None]


def _outpaid(analysis: Analysis, hands: HandArrays) -> Flags:
    """Gives, by discard, hand and draw card, whether another discard would be paid more."""
    order = _pay_order(analysis)
    rows = analysis.payoffs.rows[hands.shape, analysis.payoffs.swaps[hands.decision].T]
    finals = deals().level[tuple(hands.cards.T[np.transpose(KEPT)])]
    finals += np.ravel_multi_index((rows, hands.dealer_level, 0), order.shape)[:, :, None]
    pays = order.take(finals)  # several times as quick as three indices
    return np.asarray(pays < pays.max(axis=0))


@lru_cache(maxsize=16)
def _pay_order(analysis: Analysis) -> NDArray[np.int16]:
    """Gives a small number that rises with the pay, by row of the payoffs, the dealer's level and the final level."""
    payoffs = analysis.payoffs
    levels = np.arange(len(deals().categories))
    pays = (payoffs.against(np.array(row), levels, levels[:, None]) for row in range(len(payoffs.gains)))
    return np.array([np.unique(payoffs.gains).searchsorted(each).astype(np.int16) for each in pays])
