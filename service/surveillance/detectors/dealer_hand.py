"""`knows_dealer_hand`: the player's decisions suit the dealer's face-down cards.

Given every card that went to a seat, the dealer's four are equally likely to be any four of the rest, and an honest
decision does not depend on them. Those hands are counted exactly, so the chance that the decision suits one is exact.
Discards play no part, so it does not matter which are known.
"""

from functools import cache
from itertools import chain, combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from service.games.cards import RANKS
from service.odds.counting import Integers, deals
from service.odds.dealer import dealer_hands
from service.surveillance.detectors.deal import Seat, habit, level, level_bonuses, usual_move
from service.surveillance.detectors.fair_bets import FORFEIT, Proof, Result, bet_on, counted

FORFEITS = (FORFEIT,) * 2
_ALWAYS, _AT_TIMES = 0.93, 0.45
_NEARLY_BEST = 0.1  # in Antes; a cheat's own sums may differ by this much

Chances = NDArray[np.float64]


@cache
def _dealer_hands() -> tuple[list[list[NDArray[np.uint64]]], Integers]:
    """By rank and set of suits, a bit for each dealer's hand that lacks those cards; and each level's first word."""
    deck = deals()
    hands = np.fromiter(chain.from_iterable(combinations(range(52), 4)), np.int8).reshape(-1, 4)
    hands = hands[np.argsort(deck.best_level(*hands.T))]
    counts = np.diff(dealer_hands(4).all_below)
    words = counts // 64 + 1
    starts = words.cumsum() - words
    bits = np.arange(len(hands)) + np.repeat(starts * 64 - dealer_hands(4).all_below[:-1], counts)

    def marking(chosen: Integers) -> NDArray[np.uint64]:
        marks = np.zeros(words.sum() * 64, bool)
        marks[chosen] = True
        return np.packbits(marks).view(np.uint64)

    lacking = [[marking(bits)] for _ in RANKS]
    for card in range(52):
        without = ~marking(bits[np.flatnonzero(hands == card) // 4])
        lacking[card // 4] += [each & without for each in lacking[card // 4]]
    return lacking, starts


def level_chances(held: int) -> Chances:
    """The chance of each level for the dealer, when the seats hold these cards."""
    lacking, starts = _dealer_hands()
    possible = lacking[0][held & 15].copy()
    for rank in range(1, len(RANKS)):
        if suits := held >> 4 * rank & 15:
            possible &= lacking[rank][suits]
    counts = np.add.reduceat(np.bitwise_count(possible), starts, dtype=np.uint16)
    return np.asarray(counts / comb(52 - held.bit_count(), 4))


@cache
def _suited(shape: int) -> dict[str, NDArray[np.bool_]]:
    """The dealer's levels against which each decision is best."""
    deck, bonus = deals(), level_bonuses()

    def gains(finals: Integers) -> Chances:
        chances = np.bincount(finals, minlength=len(bonus)) / len(finals)
        not_won = chances.cumsum()
        return np.asarray(2 * (1 - not_won) - 2 * (not_won - chances) + chances @ bonus)

    stand = gains(np.array([level(tuple(deck.hands[shape].tolist()))]))
    draw = np.max([gains(finals[0]) for finals in deck.drawn_levels(deck.hands[[shape]], deck.stubs[[shape]])], axis=0)
    enough = np.maximum(np.maximum(stand, draw), -1) - _NEARLY_BEST
    # Few cheats give up a sure win to draw for a bonus.
    return {"fold": enough <= -1, "stand": (stand >= enough) | (stand >= 2), "draw": draw >= enough}


def bets(seat: Seat, decision: str, dealer_level: int, chances: Chances) -> tuple[Result, ...]:
    """On a player who always knows the hand, and one who does at times."""
    suited = _suited(int(deals().shape[seat.cards]))[decision]
    hit, chance = bool(suited[dealer_level]), float(chances.dot(suited))
    usual = habit(decision == usual_move(seat.cards)[0])
    return bet_on(hit, chance, _ALWAYS, usual), bet_on(hit, chance, _AT_TIMES, usual)


def explain(proof: Proof) -> str:
    return f"The decision was the best one against the dealer's unseen hand in {counted(proof, 'hands')}."
