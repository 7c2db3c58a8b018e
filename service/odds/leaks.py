"""What it is worth to a player to see a card that should be hidden. Each edge is the house's, on the main game."""

from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations
from math import comb
from operator import mul
from typing import NamedTuple

import numpy as np

from service.games.cards import RANKS
from service.games.house.definition import Definition
from service.games.house.terms import PARTS
from service.odds.counting import CARDS, HANDS, Integers, deals
from service.odds.dealer import ShowdownRules, Showdowns, count_showdowns, dealer_hands
from service.odds.gains import Gains
from service.odds.pricing import Odds, mean_of


class Leaks(NamedTuple):
    """What each card that might be seen is worth."""

    first_card: dict[str, dict[str, Fraction]]  # by wager and rank, the ace first: what the player expects of a unit
    draw_card: Fraction | None  # None where no card is drawn
    dealer_card: Fraction


def leaks_of(odds: Odds) -> Leaks:
    first_card = {name: first_card_values(odds, name) for name in odds.prices}
    return Leaks(first_card, edge_seeing_draw_card(odds), edge_seeing_dealer_card(odds.game))


def first_card_values(odds: Odds, wager: str) -> dict[str, Fraction]:
    """Gives what a player expects of a unit who knows the rank of their first card before betting."""
    best = odds.best[wager]
    values = odds.values[wager][np.arange(len(best)), best]
    ranks = deals().hands // 4
    return {RANKS[rank]: mean_of(values * (ranks == rank).sum(axis=1)) * 13 / 3 for rank in reversed(range(13))}


@lru_cache(maxsize=2)
def _knowing_draw_card(rules: ShowdownRules) -> tuple[Integers, Integers]:
    """Gives the final category by cards kept, shape and draw card; and the dealer's hands for each standing."""
    deck = deals()
    held = tuple(deck.hands.T[:, :, None])
    levels = deck.final_levels(deck.hands, deck.stubs)
    standings = dealer_hands(rules.dealer_cards).standings(levels, rules.qualifier, (*held, deck.stubs))
    return deck.categories[levels], np.stack(standings, axis=-1)


def edge_seeing_draw_card(odds: Odds) -> Fraction | None:
    if not odds.game.swapping:
        return None
    finals, ways = _knowing_draw_card(ShowdownRules.of(odds.game))
    gains = odds.gains.of(odds.game.main)
    shapes = np.arange(len(deals().hands))[:, None]
    # A move that is not allowed gains what an allowed one does, so it need not be left out.
    values = [
        (gains[shapes, move, finals[kept]] * ways[kept]).sum(axis=2) for move, kept in enumerate(odds.gains.kept_cards)
    ]
    total = _weighed(deals().weights, np.max(values, axis=0).sum(axis=1))
    return Fraction(-total, HANDS * 49 * comb(48, odds.game.dealer.cards) * PARTS)


class _Glimpse(NamedTuple):
    """The first hands beside one dealer's card, taking one for all that differ only in the other three suits."""

    hands: Integers
    weights: Integers
    counted: Showdowns


@lru_cache(maxsize=len(RANKS))
def _glimpse(rules: ShowdownRules, rank: int) -> _Glimpse:
    seen = CARDS[4 * rank]
    hands = np.array(list(combinations(np.delete(CARDS, seen)[::-1].tolist(), 3)))
    resuited = [hands // 4 * 4 + np.array((0, *suits))[hands % 4] for suits in permutations((1, 2, 3))]
    _, first, weights = np.unique(
        (1 << np.array(resuited)).sum(axis=2).min(axis=0), return_index=True, return_counts=True
    )
    ways, total = count_showdowns(rules, hands[first], (seen,))
    return _Glimpse(hands[first], weights, Showdowns(ways.astype(np.int32), total))


def edge_seeing_dealer_card(game: Definition) -> Fraction:
    """Gives the edge against a player who sees one card. With a swap that takes seconds, as its suit matters."""
    edge = Fraction()
    for rank in range(len(RANKS)):
        hands, weights, counted = _glimpse(ShowdownRules.of(game), rank)
        gains = Gains(game, hands)
        total = _weighed(weights, gains.values(gains.of(game.main), counted).max(axis=1))
        edge -= Fraction(total, len(RANKS) * comb(51, 3) * counted.total * PARTS)
    return edge


def _weighed(weights: Integers, values: Integers) -> int:
    """Gives the weighted sum in Python's integers, which cannot overflow."""
    return int(sum(map(mul, weights.tolist(), values.tolist())))
