"""What it is worth to a player to see a card that should be hidden: the main game's exact house edge in each case."""

from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np

from service.games.three_card_draw.ranking import Category
from service.games.three_card_draw.settlement import Paytables
from service.odds.counting import CARDS, DEALS, HANDS, Integers, deals, stubs


def _gain(paytables: Paytables, level: Integers, gone: tuple[Integers, ...], seen: tuple[Integers, ...]) -> Integers:
    """In Antes, summed over every hand that the dealer could hold."""
    deck = deals()
    bonus = np.array([paytables.bonus_pay(hand) for hand in Category])[deck.categories[level]]
    dealer_hands = comb(52 - len(gone) - len(seen), 4 - len(seen))
    won, lost = deck.below(level, gone, seen), dealer_hands - deck.below(level + 1, gone, seen)
    return np.asarray(2 * (won - lost) + bonus * dealer_hands)


def edge_seeing_draw_card(paytables: Paytables) -> Fraction:
    deck = deals()
    hands = tuple(deck.hands.T[:, :, None])
    levels = (deck.level[hands], *deck.drawn_levels(deck.hands, deck.stubs))
    best = np.max([_gain(paytables, level, (*hands, deck.stubs), ()) for level in levels], axis=0)
    return Fraction(-int(deck.weights @ np.maximum(best, -comb(48, 4)).sum(axis=1)), HANDS * DEALS)


def edge_seeing_dealer_card(paytables: Paytables) -> Fraction:
    """This one takes some seconds: the card's suit breaks the symmetry."""
    deck = deals()
    ways = comb(48, 3) * 45  # the dealer's other three, then the draw card
    total = 0
    for seen in CARDS[::4]:  # each rank, in any one suit
        rest = np.array(list(combinations(np.delete(CARDS, seen).tolist(), 3)))
        hands = tuple(rest.T[:, :, None])
        drawn = stubs(np.column_stack([rest, np.full(len(rest), seen)]))
        stand = 45 * _gain(paytables, deck.level[hands], hands, (seen,))[:, 0]
        draws = _gain(paytables, deck.drawn_levels(rest, drawn), (*hands, drawn), (seen,)).sum(axis=2).max(axis=0)
        total += int(np.maximum(np.maximum(stand, draws), -ways).sum())
    return Fraction(-total, 13 * comb(51, 3) * ways)


def edge_seeing_dealer_hand(paytables: Paytables, samples: int, seed: int) -> tuple[float, float]:
    """An estimate and its standard error, from random deals of the seven cards that such a player sees."""
    deck = deals()
    cards = np.random.default_rng(seed).permuted(np.tile(CARDS, (samples, 1)), axis=1)
    hands, dealer = cards[:, :3], deck.best_level(*cards[:, 3:7].T)
    bonus = np.array([paytables.bonus_pay(hand) for hand in Category])[deck.categories]
    stood, drawn = deck.level[tuple(hands.T)], deck.drawn_levels(hands, cards[:, 7:])
    stand = 2 * np.sign(stood - dealer) + bonus[stood]
    draw = (2 * np.sign(drawn - dealer[:, None]) + bonus[drawn]).mean(axis=2).max(axis=0)
    best = np.maximum(np.maximum(stand, draw), -1)
    return float(-best.mean()), float(best.std() / samples**0.5)
