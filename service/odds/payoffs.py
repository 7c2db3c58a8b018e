"""What each move is worth once a hidden card is known, in Antes of the main game: for cheats, and for catching them."""

from functools import cache, lru_cache
from itertools import chain, combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from service.games.cards import RANKS
from service.games.house.definition import Definition
from service.games.house.terms import PARTS
from service.odds.counting import KEPT, Floats, Integers, deals
from service.odds.dealer import ShowdownRules, dealer_hands
from service.odds.gains import MAIN
from service.odds.pricing import odds_of


class Payoffs:
    """A game's main pays as tables, by move and by the levels of both hands."""

    def __init__(self, game: Definition) -> None:
        odds = odds_of(game)
        deck = deals()
        self.game = game
        self.moves = odds.moves
        self.qualifier = ShowdownRules.of(game).qualifier
        self.kept_cards = odds.gains.kept_cards
        self.decisions: Integers = np.array([game.decision_names.index(move.decision) for move in self.moves])
        """By move, its place in `decision_names`."""
        decisions = range(len(game.decision_names))
        self.swaps: Integers = np.array([np.resize(np.flatnonzero(self.decisions == each), 3) for each in decisions])
        """The place among the moves, by decision and discard. A decision with no swap has its one move three times."""
        self.usual: Integers = odds.values[MAIN]
        """By shape and move, in proportion to what it is worth to a player who sees nothing."""
        self.usual_decision: Integers = self.decisions[odds.best[MAIN]]
        table, rows = odds.gains.tabled(game.main)
        table, distinct = np.unique(table, axis=0, return_inverse=True)
        self.rows: Integers = distinct[rows]
        """By shape and move, its row of `gains`."""
        self.gains: Floats = table[:, deck.categories] / PARTS
        """By row, the level of the final hand, and standing."""

    def finals(self, hands: Integers, drawn: Integers) -> Integers:
        """Gives the final level by hand, move and draw card. Hands have their highest card first."""
        level = deals().level
        stood = np.broadcast_to(level[tuple(hands.T)][:, None], np.broadcast_shapes((len(hands), 1), drawn.shape))
        swapped = (level[hands[:, [a]], hands[:, [b]], drawn] for a, b in KEPT if self.game.swapping)
        return np.stack([stood, *swapped], axis=1)[:, self.kept_cards]

    def against(self, rows: Integers, final: Integers, dealer: Integers) -> Floats:
        """Gives the gain of a final level against a dealer's level."""
        return np.asarray(self.gains[rows, final, 3 * (dealer >= self.qualifier) + 1 + np.sign(final - dealer)])

    def by_decision(self, values: Floats) -> Floats:
        """Gives the value of each decision's best move, from values by hand and move."""
        best = [values[:, self.decisions == each].max(axis=1) for each in range(len(self.game.decision_names))]
        return np.stack(best, axis=1)


@lru_cache(maxsize=16)
def payoffs_of(game: Definition) -> Payoffs:
    return Payoffs(game)


@cache
def _marked_hands(size: int) -> tuple[list[list[NDArray[np.uint64]]], Integers]:
    """Gives, by rank and set of suits, a bit for each dealer's hand without those cards; and each level's start."""
    all_below = dealer_hands(size).all_below
    hands = np.fromiter(chain.from_iterable(combinations(range(52), size)), np.int8).reshape(-1, size)
    hands = hands[np.argsort(deals().best_level(*hands.T))]
    counts = np.diff(all_below)
    words = counts // 64 + 1
    starts = words.cumsum() - words
    bits = np.arange(len(hands)) + np.repeat(starts * 64 - all_below[:-1], counts)

    def marking(chosen: Integers) -> NDArray[np.uint64]:
        marks = np.zeros(words.sum() * 64, bool)
        marks[chosen] = True
        return np.packbits(marks).view(np.uint64)

    lacking = [[marking(bits)] for _ in RANKS]
    for card in range(52):
        without = ~marking(bits[np.flatnonzero(hands == card) // size])
        lacking[card // 4] += [each & without for each in lacking[card // 4]]
    return lacking, starts


def level_chances(dealer_cards: int, held: int) -> Floats:
    """Gives the chance of each level for the dealer, when others hold the cards of this bit mask."""
    lacking, starts = _marked_hands(dealer_cards)
    possible = lacking[0][held & 15].copy()
    for rank in range(1, len(RANKS)):
        if suits := held >> 4 * rank & 15:
            possible &= lacking[rank][suits]
    counts = np.add.reduceat(np.bitwise_count(possible), starts, dtype=np.uint16)
    return np.asarray(counts / comb(52 - held.bit_count(), dealer_cards))
