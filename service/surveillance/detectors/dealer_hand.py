"""`knows_dealer_hand`: the player's decisions suit the dealer's face-down cards.

Given every card that went to a seat, the dealer's hand is equally likely to be any from the rest, and an honest
decision does not depend on them. Those hands are counted exactly, so the chance that the decision suits one is exact.
Discards play no part, so it does not matter which are known.
"""

from functools import lru_cache

import numpy as np

from service.games.house.definition import Definition
from service.odds.counting import Flags, Floats, deals
from service.odds.dealer_levels import count_levels
from service.odds.payoffs import payoffs_of
from service.surveillance.detectors.fair_bets import Bets, Proof, bet_on, counted, habit
from service.surveillance.detectors.hands import Hands

BETS = 2
_SKILLS = (0.93, 0.45)
_NEARLY_BEST = 0.1  # in Antes; a cheat's own sums may differ by this much


@lru_cache(maxsize=8)
def _suited(game: Definition) -> Flags:
    """By shape and decision, the dealer's levels against which it is best."""
    payoffs, deck = payoffs_of(game), deals()
    levels, finals = np.arange(len(deck.categories)), payoffs.finals(deck.hands, deck.stubs)
    values = np.empty((*payoffs.rows.shape, len(levels)), np.float32)
    for row in np.unique(payoffs.rows):
        gains = payoffs.against(row, levels[:, None], levels).astype(np.float32)
        for move in range(len(payoffs.moves)):
            ends = finals[shapes := np.flatnonzero(payoffs.rows[:, move] == row), move]
            if payoffs.kept_cards[move]:
                chances = np.zeros((len(shapes), len(levels)), np.float32)
                np.add.at(chances, (np.arange(len(shapes))[:, None], ends), np.float32(1 / ends.shape[1]))
                values[shapes, move] = chances @ gains
            else:
                values[shapes, move] = gains[ends[:, 0]]
    decided = payoffs.by_decision(values)  # type: ignore[arg-type]  # half the memory of Floats
    suited: Flags = decided >= decided.max(axis=1, keepdims=True) - _NEARLY_BEST
    for place, decision in enumerate(game.decisions, 1):
        if game.swapping and not decision.swap:  # few cheats give up a sure win to draw for a bonus
            suited[:, place] |= decided[:, place] >= 1 + decision.bet
    return suited


def dealer_chances(game: Definition, hands: Hands) -> Floats:
    """By hand and level."""
    held, of_hand = np.unique(hands.held, return_inverse=True)
    counts = count_levels(game.dealer.cards, held)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))[of_hand]


def bets(game: Definition, hands: Hands) -> Bets:
    """On a player who always knows the hand, and one who does at times."""
    shape = hands.shape
    suited = _suited(game)[shape, hands.decision]
    hit, chance = (
        suited[np.arange(len(shape)), hands.dealer_level],
        np.einsum("hl,hl->h", dealer_chances(game, hands), suited),
    )
    usual = habit(hands.decision == payoffs_of(game).usual_decision[shape])
    return bet_on(hit[:, None], chance[:, None], _SKILLS, usual[:, None])


def explain(proof: Proof) -> str:
    return f"The decision was the best one against the dealer's unseen hand in {counted(proof, 'hands')}."
