"""`improbable_win`: the player wins more than best play could, by whatever means.

No honest strategy expects more than best play does, so backing the player's result at best play's price is at most
a fair bet. Results are taken per unit staked, and no bet backs enough to be wiped out by one loss.
"""

from functools import lru_cache

from service.evidence.played import PlayedHand
from service.games.three_card_draw.settlement import Paytables
from service.odds import odds_for
from service.surveillance.detectors.fair_bets import NO_BET, Proof, Result

# The share of wealth that each bet puts on the wager: small ones suit a small edge, large ones a stacked deck.
_MAIN_SHARES = (0.03, 0.1, 0.3)
_FIRST3_SHARES = (0.03, 0.25)
_NO_FIRST3 = [NO_BET] * len(_FIRST3_SHARES)


@lru_cache(maxsize=64)
def best_gains(paytables: Paytables) -> tuple[float, float]:
    """What best play expects for each unit of Ante, and of First 3 wager."""
    odds = odds_for(paytables)
    return -float(odds.main.edge), -float(odds.first3.edge)


@lru_cache(maxsize=1024)
def _backed(gain: float, expected: float, shares: tuple[float, ...]) -> list[Result]:
    return [((1 + share * gain) / (1 + share * expected), gain, expected) for share in shares]


def bets(hand: PlayedHand, best: tuple[float, float]) -> list[Result]:
    paid = hand.settlement
    main = _backed((paid.net - paid.nets[-1]) / hand.ante, best[0], _MAIN_SHARES)
    return main + (_backed(paid.nets[-1] / hand.first3, best[1], _FIRST3_SHARES) if hand.first3 else _NO_FIRST3)


def explain(proof: Proof) -> str:
    units = "Antes in the main game" if proof.bet < len(_MAIN_SHARES) else "stakes on the First 3 Bonus"
    return f"Won {proof.observed:.0f} {units} over {proof.trials} hands, where best play expects {proof.expected:.1f}."
