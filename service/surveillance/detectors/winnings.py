"""`improbable_win`: the player wins more than best play could, by whatever means.

No honest strategy expects more than best play does, so backing the player's result at best play's price is at most
a fair bet. Results are taken per unit staked, and no bet backs enough to be wiped out by one loss.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from service.games.house.definition import Definition
from service.games.house.settlement import staked
from service.games.house.wagers import ANTE
from service.odds.counting import Floats
from service.odds.pricing import odds_of
from service.surveillance.detectors.fair_bets import NO_BET, Bets, Proof, results
from service.surveillance.detectors.hands import Hands

# The share of wealth that each bet puts at risk: small ones suit a small edge, large ones a stacked deck.
_MAIN_SHARES, _SIDE_SHARES = (0.06, 0.2, 0.6), (0.03, 0.25)
BETS = len(_MAIN_SHARES) + len(_SIDE_SHARES)


class Winnings(NamedTuple):
    """By hand, in money: for the main game, then for the side wagers together."""

    staked: Floats  # in the main game, the Ante
    at_risk: Floats  # the most that any play could have lost
    gain: Floats
    expected: Floats  # at best play


@lru_cache(maxsize=64)
def _terms(game: Definition) -> tuple[Floats, Floats, Floats, Floats]:
    """Each maps stakes, or for the third nets, to the two parts of a field of Winnings."""
    odds = odds_of(game)
    part = np.array([(name == "main", name not in ("main", None)) for name in odds.stake_names], float)
    most_bet = max(staked(game, game.stakes({ANTE: 1}), decision.name) for decision in game.decisions)
    nets = np.array([(payout in game.main, payout not in game.main) for payout in game.payouts], float)
    best = np.array([[-float(odds.prices[name].edge) if name else 0] for name in odds.stake_names])
    return part, part * (most_bet, 1), nets, part * best


def winnings_of(game: Definition, hands: Hands) -> Winnings:
    stakes, nets = hands.stakes[:, : len(game.placed)], hands.nets[:, : len(game.payouts)]
    if game.rounding and game.rounding.wins != "down":  # which best play's price leaves out
        nets = np.where(nets > 0, np.maximum(nets - game.rounding.to, 0), nets)
    return Winnings._make(each @ term for each, term in zip((stakes, stakes, nets, stakes), _terms(game), strict=True))


def backing(won: Winnings, shares: Sequence[float]) -> Bets:
    """For winnings of one part."""
    staked, at_risk, gain, expected = (field[:, None] for field in won)
    unit, risked = np.maximum(staked, 1), np.divide(shares, np.maximum(at_risk, 1))
    found = results((1 + risked * gain) / (1 + risked * expected), gain / unit, expected / unit)
    found[won.staked == 0] = NO_BET
    return found


def bets(game: Definition, hands: Hands) -> Bets:
    won = winnings_of(game, hands)
    main, side = (Winnings._make(field[:, part] for field in won) for part in (0, 1))
    return np.concatenate([backing(main, _MAIN_SHARES), backing(side, _SIDE_SHARES)], axis=1)


def explain(proof: Proof, game: Definition) -> str:
    sides = f"the {game.side_wagers[0].title}" if len(game.side_wagers) == 1 else "side wagers"
    units = "Antes in the main game" if proof.bet < len(_MAIN_SHARES) else f"stakes on {sides}"
    return f"Won {proof.observed:.0f} {units} over {proof.trials} hands, where best play expects {proof.expected:.1f}."
