"""`knows_draw_card`: the player's moves suit the top card of the deck.

Given every hand on the table, the next card is equally likely to be any in the stub, and an honest move, however
bad, does not depend on it. So the share of the stub that suits the move is the exact chance that this card does.
After a fold or a stand the card is known from a later seat's draw or from the deck's order, and neither depends on it.

A discard that is asked only for pay is missing *because of* the draw card, so betting on the known ones alone would
be unfair. The detector chooses beforehand, from the seat's earlier hands, whether to bet on the decision alone or on
the discard too. If it chose the discard and none is given, it forfeits.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from service.odds.counting import CARDS, KEPT
from service.odds.dealer import dealer_hands
from service.surveillance.detectors.deal import INDEX, Seat, Three, habit, level, level_bonuses, levels, usual_move
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Proof, Result, counted, factor

SHARES = (0.55, 0.05, 0.4)  # of the stake, for each of `bets`
FORFEITS = (FORFEIT,) * len(SHARES)
_DISCARD_BET = 2
_ALWAYS, _AT_TIMES = 0.98, 0.45
_NEARLY_BEST, _NEAR_WEIGHT = 0.1, 0.1  # the first in Antes
_BITS = 1 << CARDS


class _Cards(NamedTuple):
    """The draw cards with which a move is the best, and those with which it is at least nearly so."""

    best: int
    near: int


class _Suited(NamedTuple):
    decisions: dict[str, _Cards]
    discards: list[_Cards]  # by position; among the three draws, even where it is better still not to draw


@cache
def _values() -> NDArray[np.float64]:
    """What a final hand of each level gains on average, in Antes."""
    below = dealer_hands(4).all_below / dealer_hands(4).all_below[-1]
    return np.asarray(2 * (below[:-1] + below[1:] - 1) + level_bonuses())


@lru_cache(maxsize=64)  # a round's hands; keeping all 22,100 would take 30 MB
def _suited(three: Three) -> _Suited:
    values = np.empty((7, 52))  # fold, stand, the best draw, the best of these three, and each draw
    values[4:] = _values()[[levels(three[a], three[b]) for a, b in KEPT]]
    values[0], values[1], values[2] = -1, _values()[level(three)], values[4:].max(axis=0)
    values[3] = values[:3].max(axis=0)
    shortfalls = values[[3, 3, 3, 2, 2, 2]] - values[[0, 1, 2, 4, 5, 6]]
    best, near = ((shortfalls <= np.array([0, _NEARLY_BEST])[:, None, None]) @ _BITS).tolist()
    fold, stand, draw, *discards = map(_Cards, best, near)
    return _Suited({"fold": fold, "stand": stand, "draw": draw}, discards)


def discard_position(seat: Seat) -> int | None:
    card = INDEX.get(seat.hand.discard or "")
    return seat.cards.index(card) if card in seat.cards else None


def _weighed(best: int, near: int, stub: int, card: int, *cheats: tuple[float, float]) -> list[Result]:
    """One bet for each skill and habit. A cheat's own sums may be rough, so a near miss counts for a little."""
    hit, chance = best >> card & 1, (best & stub).bit_count() / stub.bit_count()
    score = hit + _NEAR_WEIGHT * (near >> card & 1)
    mean = chance + _NEAR_WEIGHT * (near & stub).bit_count() / stub.bit_count()
    return [(factor(score, mean, skill, usual), hit, chance) for skill, usual in cheats]


def bets(seat: Seat, decision: str, next_card: int, on_discard: bool) -> Sequence[Result]:
    """On a player who always makes the best use of the card, one who does at times, and one who only picks discards."""
    suited, (usual_decision, usual_discard) = _suited(seat.cards), usual_move(seat.cards)
    best, near = suited.decisions[decision]
    usual, discard_bets = habit(decision == usual_decision), [NO_BET]
    if decision == "draw" and on_discard:
        position = discard_position(seat)
        if position is None:
            return FORFEITS
        discard, usual_throw = suited.discards[position], habit(position == usual_discard)
        discard_bets = _weighed(discard.best, discard.near, seat.stub, next_card, (_ALWAYS, usual_throw))
        best, near, usual = best & discard.best, near & discard.near, usual * usual_throw
    return _weighed(best, near, seat.stub, next_card, (_ALWAYS, usual), (_AT_TIMES, usual)) + discard_bets


def explain(proof: Proof) -> str:
    move, hands = ("discard", "draws") if proof.bet == _DISCARD_BET else ("move", "hands")
    return f"The {move} was the best one for the unseen top card in {counted(proof, hands)}."
