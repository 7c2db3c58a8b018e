"""`knows_dealer_card`: the player's decisions suit one of the dealer's face-down cards.

Given every card that went to a seat, each of the dealer's is equally likely to be any of the rest. It is for games with
no swap, where the one decision is all there is to get right, and one card can be enough to beat the house.
"""

from functools import lru_cache

import numpy as np

from service.games.cards import RANKS
from service.games.house.definition import Definition
from service.odds.counting import Flags, deals
from service.odds.dealer import dealer_hands
from service.odds.payoffs import payoffs_of
from service.surveillance.detectors.fair_bets import Bets, Proof, bet_on, counted, habit
from service.surveillance.detectors.hands import Hands, cards_in

_SKILLS = (0.97, 0.6)
_PLACES = ("first", "second", "third", "last")
BETS = len(_PLACES) * len(_SKILLS)
_NEARLY_BEST = 0.02  # in Antes


@lru_cache(maxsize=16)
def _suited(game: Definition) -> Flags:
    """By shape and decision, the ranks of a dealer's card against which it is best."""
    payoffs, deck = payoffs_of(game), deals()
    held = tuple(deck.hands.T[:, :, None])
    level = np.broadcast_to(deck.level[held], deck.stubs.shape)
    ways = np.stack(dealer_hands(game.dealer.cards).standings(level, payoffs.qualifier, held, (deck.stubs,)), axis=-1)
    by_rank = np.zeros((len(deck.hands), len(RANKS), ways.shape[2]))
    np.add.at(by_rank, (np.arange(len(deck.hands))[:, None], deck.stubs // 4), ways)
    values = (
        np.einsum("hms,hrs->hmr", payoffs.gains[payoffs.rows, level[:, :1]], by_rank) / by_rank.sum(axis=2)[:, None]
    )
    decided = payoffs.by_decision(values)
    return np.asarray(decided >= decided.max(axis=1, keepdims=True) - _NEARLY_BEST)


def bets(game: Definition, hands: Hands, in_order: Flags) -> Bets:
    """By the card's place in the dealer's hand, and the player's skill. Out of order, it may be any of the cards."""
    shape, size = hands.shape, game.dealer.cards
    suited, unheld = _suited(game)[shape, hands.decision].repeat(4, axis=1), ~cards_in(hands.held)
    hits = np.take_along_axis(suited, hands.dealer, axis=1)
    hits = np.where(in_order[:, None], hits, hits[:, :size].mean(axis=1, keepdims=True))
    chance = (suited & unheld).sum(axis=1) / unheld.sum(axis=1)
    usual = habit(hands.decision == payoffs_of(game).usual_decision[shape])
    return bet_on(hits[:, :, None], chance[:, None, None], _SKILLS, usual[:, None, None]).reshape(len(shape), BETS, -1)


def explain(proof: Proof) -> str:
    place = _PLACES[proof.bet // len(_SKILLS)]
    return f"The decision was the best one against the dealer's unseen {place} card in {counted(proof, 'hands')}."
