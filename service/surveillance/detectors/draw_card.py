"""`knows_draw_card`: the player's moves suit the top card of the deck.

Given every hand on the table, the next card is equally likely to be any in the stub, and an honest move, however
bad, does not depend on it. So the share of the stub that suits the move is the exact chance that this card does.
After a fold or a stand the card is known from a later seat's draw or from the deck's order, and neither depends on it.

A discard that is asked only for pay is missing *because of* the draw card, so betting on the known ones alone would
be unfair. The detector chooses beforehand, from the seat's earlier hands, whether to bet on the decision alone or on
the discard too. If it chose the discard and none is given, it forfeits.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from service.games.house.definition import Definition
from service.odds.counting import CARDS, Flags, Floats, Integers, deals
from service.odds.dealer import dealer_hands
from service.odds.payoffs import payoffs_of
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Bets, Proof, counted, factor, habit, results
from service.surveillance.detectors.hands import Hands, mask_of

SHARES = (0.55, 0.05, 0.4)  # of the stake, for each of `bets`
_DISCARD_BET = 2
_ALWAYS, _AT_TIMES = 0.98, 0.45
_SHORTFALLS = (1e-9, 0.1)  # in Antes, of a move that is the best and one that is nearly so
_NEAR_WEIGHT = 0.1


class _Suited(NamedTuple):
    """Sets of draw cards, by shortfall, shape and decision."""

    decision: Integers  # those for which it is the best
    discard: Integers  # also by discard: those for which it is the best of the decision's three
    usual_discard: Integers  # by shape and decision, for a player who sees nothing


@lru_cache(maxsize=16)
def _suited(game: Definition) -> _Suited:
    payoffs, deck, size = payoffs_of(game), deals(), game.dealer.cards
    ways = np.stack(dealer_hands(size).standings(np.arange(len(deck.categories)), payoffs.qualifier, ()), axis=-1)
    by_level = (payoffs.gains * ways).sum(axis=2) / ways[0].sum()
    values = by_level[payoffs.rows[:, :, None], payoffs.finals(deck.hands, CARDS)]
    decided, swaps = payoffs.by_decision(values), swaps_of(game)
    short, thrown_short = decided.max(axis=1, keepdims=True) - decided, decided[:, :, None] - values[:, swaps]
    return _Suited(
        np.array([mask_of(short <= most) for most in _SHORTFALLS]),
        np.array([mask_of(thrown_short <= most) for most in _SHORTFALLS]),
        payoffs.usual[:, swaps].argmax(axis=2),
    )


def swaps_of(game: Definition) -> Integers:
    """By decision and discard, its place among the moves. A decision with no swap has its one move three times."""
    decisions = payoffs_of(game).decisions
    return np.array([np.resize(np.flatnonzero(decisions == each), 3) for each in range(len(game.decision_names))])


def bets(game: Definition, hands: Hands, on_discard: Flags) -> Bets:
    """On a player who always makes the best use of the card, one who does at times, and one who only picks discards."""
    suited, shape, decision, on_discard = _suited(game), hands.shape, hands.decision, on_discard & hands.swapped
    next_card, stub = hands.in_suits_of_shape()

    def weighed(cards: Integers, skills: list[float], usual: Floats) -> Bets:
        """A cheat's own sums may be rough, so a near miss counts for a little."""
        hit, near_hit = (cards >> next_card & 1)[:, :, None]
        chance, near_chance = (np.bitwise_count(cards & stub) / np.bitwise_count(stub))[:, :, None]
        score, mean = hit + _NEAR_WEIGHT * near_hit, chance + _NEAR_WEIGHT * near_chance
        return results(factor(score, mean, skills, usual[:, None]), hit, chance)

    for_throw = suited.discard[:, shape, decision, hands.discard]
    usual_throw = habit(hands.discard == suited.usual_discard[shape, decision])
    for_move = suited.decision[:, shape, decision]
    for_move[:, on_discard] &= for_throw[:, on_discard]
    usual_move = habit(decision == payoffs_of(game).usual_decision[shape]) * np.where(on_discard, usual_throw, 1)

    on_throw = np.where(on_discard[:, None, None], weighed(for_throw, [_ALWAYS], usual_throw), NO_BET)
    found = np.concatenate([weighed(for_move, [_ALWAYS, _AT_TIMES], usual_move), on_throw], axis=1)
    found[on_discard & (hands.discard < 0)] = FORFEIT
    return found


def explain(proof: Proof) -> str:
    move, hands = ("discard", "draws") if proof.bet == _DISCARD_BET else ("move", "hands")
    return f"The {move} was the best one for the unseen top card in {counted(proof, hands)}."
