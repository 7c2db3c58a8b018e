"""`knows_draw_card`: the player's moves suit the top card of the deck.

Given every hand on the table, the next card is equally likely to be any in the stub, and an honest move, however
bad, does not depend on it. So the share of the stub that suits the move is the exact chance that this card does.
After a fold or a stand the card is known from a later seat's draw or from the deck's order, and neither depends on it.

A discard that is asked only for pay is missing *because of* the draw card, so betting on the known ones alone would
be unfair. The detector chooses beforehand, from the seat's earlier hands, whether to bet on the decision alone or on
the discard too. If it chose the discard and none is given, it forfeits.
"""

from functools import lru_cache

import numpy as np

from service.games.house.definition import Definition
from service.odds.counting import CARDS, Flags, Floats, deals
from service.odds.dealer import dealer_hands
from service.odds.payoffs import payoffs_of
from service.surveillance.detectors.fair_bets import FORFEIT, NO_BET, Bets, Proof, counted, factor, habit, results
from service.surveillance.detectors.hands import Hands, cards_in

SHARES = (0.55, 0.05, 0.4)  # of the stake, for each of `bets`
_DISCARD_BET = 2
_ALWAYS, _AT_TIMES = 0.98, 0.45
_SHORTFALLS = np.array([1e-9, 0.1])[:, None, None]  # in Antes, of a move that is the best and one that is nearly so
_NEAR_WEIGHT = 0.1


@lru_cache(maxsize=16)
def _values(game: Definition) -> Floats:
    """What a final hand of each level gains on average, by row of the payoffs."""
    payoffs, size = payoffs_of(game), game.dealer.cards
    ways = np.stack(dealer_hands(size).standings(np.arange(len(deals().categories)), payoffs.qualifier, ()), axis=-1)
    return np.asarray((payoffs.gains * ways).sum(axis=2) / ways[0].sum())


def bets(game: Definition, hands: Hands, on_discard: Flags) -> Bets:
    """On a player who always makes the best use of the card, one who does at times, and one who only picks discards."""
    payoffs, shape, each = payoffs_of(game), hands.shape, np.arange(len(hands.round))
    values = _values(game)[payoffs.rows[shape][:, :, None], payoffs.finals(hands.cards, CARDS)]
    decided = payoffs.by_decision(values)
    made = decided[each, hands.decision]
    suited = decided.max(axis=1) - made <= _SHORTFALLS
    usual = habit(hands.decision == payoffs.usual_decision[shape])

    # A decision's three swaps lie side by side among the moves. Each is set against the other two alone.
    on_discard = on_discard & hands.swapped
    swaps = (payoffs.decisions == hands.decision[:, None]).argmax(axis=1)[:, None] + np.outer(on_discard, range(3))
    discard_suited = made - values[each, swaps[each, hands.discard]] <= _SHORTFALLS
    usual_throw = habit(hands.discard == payoffs.usual[shape[:, None], swaps].argmax(axis=1))
    suited &= discard_suited | ~on_discard[:, None]
    usual = np.where(on_discard, usual * usual_throw, usual)

    on_throw = np.where(on_discard[:, None, None], _weighed(discard_suited, hands, [_ALWAYS], usual_throw), NO_BET)
    found = np.concatenate([_weighed(suited, hands, [_ALWAYS, _AT_TIMES], usual), on_throw], axis=1)
    found[on_discard & (hands.discard < 0)] = FORFEIT
    return found


def _weighed(suited: Flags, hands: Hands, skills: list[float], usual: Floats) -> Bets:
    """A cheat's own sums may be rough, so a near miss counts for a little."""
    stub = cards_in(hands.stub)
    hit, near_hit = suited[:, np.arange(len(stub)), hands.next_card, None]
    chance, near_chance = ((suited & stub).sum(axis=2) / stub.sum(axis=1))[:, :, None]
    score, mean = hit + _NEAR_WEIGHT * near_hit, chance + _NEAR_WEIGHT * near_chance
    return results(factor(score, mean, skills, usual[:, None]), hit, chance)


def explain(proof: Proof) -> str:
    move, hands = ("discard", "draws") if proof.bet == _DISCARD_BET else ("move", "hands")
    return f"The {move} was the best one for the unseen top card in {counted(proof, hands)}."
