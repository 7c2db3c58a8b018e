"""Exact edges, variances, frequencies and best play for a pair of paytables, for a seat that sees only its own cards.

A First 3 wager judged on the first three cards never changes best play: a fold forfeits that wager, but only hands
below a pair are ever folded, and those have lost it already. Judged on the kept cards it can, since the main game
alone would break up a few pairs. `main` and `first3` each assume the best play for that wager, so no player can do
better on either; `Choices.best` and `edges_at` give the best for both together at given stakes.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from service.games.cards import Card
from service.games.money import Money
from service.games.three_card_draw.ranking import Category
from service.games.three_card_draw.settlement import Decision, Paytables
from service.odds.counting import HANDS, KEPT, Integers, deals
from service.odds.dealer import Contest
from service.odds.dealer import dealer_hands as dealer_of
from service.odds.dealer import showdowns as counted
from service.odds.shapes import POSITIONS, hand_of, shape_of

_DECISIONS: tuple[Decision, ...] = ("stand", "draw", "draw", "draw", "fold")
_FOLD = 4
DEALS = 49 * 194_580


def showdowns() -> Integers:
    return counted(Contest(4, 0, True)).ways[..., 3:]


class Play(NamedTuple):
    decision: Decision
    discard: Card | None
    ways: int  # the main game's expected gain in Antes, times DEALS: exact, and cheap to compare
    first3_pay: int  # what one unit on the First 3 Bonus then gains

    @property
    def exact(self) -> Fraction:
        return Fraction(self.ways, DEALS)

    @property
    def value(self) -> float:
        """The main game's expected gain, in Antes. Plays that are exactly as good have equal values."""
        return self.ways / DEALS


class Choices(NamedTuple):
    """What can be done with three cards. The draws are in order of their discards, the highest first."""

    stand: Play
    draws: tuple[Play, ...]
    fold: Play

    def best(self, ante: Money = 1, first3: Money = 0) -> Play:
        """The play that gains most on these wagers together. Another may be exactly as good."""
        plays = (self.stand, *self.draws, self.fold)
        return max(plays, key=lambda play: ante * play.ways + first3 * play.first3_pay * DEALS)

    def matching(self, decision: Decision, discard: Card | None = None) -> tuple[Play, ...]:
        """The plays that fit what was observed: all three draws where the discard is not known."""
        if decision != "draw":
            return (self.stand if decision == "stand" else self.fold,)
        return tuple(play for play in self.draws if play.discard == discard) or self.draws


class Wager(NamedTuple):
    """One unit staked at best play. For the main game the unit is the Ante."""

    results: Mapping[int, Fraction]  # the chance of each gain to the player
    edge: Fraction  # the house's
    variance: Fraction

    @classmethod
    def counted(cls, gains: Integers, ways: Integers) -> "Wager":
        total = int(ways.sum())
        results = {int(gain): Fraction(int(ways[gains == gain].sum()), total) for gain in np.unique(gains[ways > 0])}
        mean = sum((gain * chance for gain, chance in results.items()), Fraction())
        return cls(results, -mean, sum((gain - mean) ** 2 * chance for gain, chance in results.items()) or Fraction())


class Odds:
    """Get one from `odds_for`, which keeps it."""

    def __init__(self, paytables: Paytables) -> None:
        self.paytables = paytables
        deck = deals()
        weights, shapes = deck.weights, np.arange(len(deck.hands))
        dealt = deck.categories[deck.level[tuple(deck.hands.T)]]
        gains = np.array([[paytables.bonus_pay(hand) + bets for bets in (-2, 0, 2)] for hand in Category])
        self._ways = np.column_stack([(showdowns() * gains).sum(axis=(2, 3)), np.full(len(shapes), -DEALS)])
        self._first3 = _first3_pays(paytables, deck.hands, dealt)
        best = self._ways.argmax(axis=1)
        played = best != _FOLD
        ends = np.tensordot(weights[played], showdowns()[shapes[played], best[played]], 1)
        folds = int(weights[~played].sum())

        self.main = Wager.counted(np.append(gains, -1), np.append(ends, folds * DEALS))
        self.first3 = Wager.counted(self._first3.max(axis=1), weights)
        self._contested = np.flatnonzero(self._first3[shapes, best] < self._first3.max(axis=1)).tolist()
        self.edge_without_folding = Fraction(-int(weights @ self._ways[:, :_FOLD].max(axis=1)), HANDS * DEALS)
        self.edge_on_all_staked = self.main.edge / (2 - Fraction(folds, HANDS))

        stands = int(weights[best == 0].sum())
        self.decisions: dict[Decision, int] = {"fold": folds, "stand": stands, "draw": HANDS - folds - stands}
        """How many of the 22,100 hands best play folds, stands on and draws to."""
        self.final_hands = {hand: Fraction(int(ends[hand].sum()), HANDS * DEALS) for hand in Category}
        """The chance of playing to the showdown and ending with each hand."""
        self.outcomes = {
            name: Fraction(int(ways), HANDS * DEALS)
            for name, ways in zip(("lose", "push", "win", "fold"), (*ends.sum(axis=0), folds * DEALS), strict=True)
        }
        self.seat_covariance = _seat_covariance(best)
        """Between two seats' main results, in square Antes. Approximate, unlike all else here."""

    def round_variance(self, seats: int) -> float:
        """Of the main game's result over a round with equal Antes, in square Antes."""
        return seats * float(self.main.variance) + seats * (seats - 1) * self.seat_covariance

    def edges_at(self, ante: Money, first3: Money) -> tuple[Fraction, Fraction]:
        """The main and First 3 edges against a player who stakes these and plays best for the two together."""
        main_edge, first3_edge = self.main.edge, self.first3.edge
        for shape in self._contested:
            choices = self.choices(hand_of(shape))
            play, chance = choices.best(ante, first3), Fraction(int(deals().weights[shape]), HANDS)
            main_edge += chance * (choices.best().exact - play.exact)
            first3_edge += chance * (int(self._first3[shape].max()) - play.first3_pay)
        return main_edge, first3_edge

    def choices(self, cards: Iterable[Card]) -> Choices:
        """The value of every play with these three cards, given in any order. All three must be known."""
        return _choices(self, *sorted(cards, key=POSITIONS.__getitem__, reverse=True))


@lru_cache(maxsize=2 * HANDS)  # shared, so that many paytables take no more memory than two
def _choices(odds: Odds, *hand: Card) -> Choices:
    shape, _ = shape_of(hand)
    values = odds._ways[shape].tolist(), odds._first3[shape].tolist()
    stand, *draws, fold = map(Play, _DECISIONS, (None, *hand, None), *values)
    return Choices(stand, tuple(draws), fold)


@lru_cache(maxsize=16)
def odds_for(paytables: Paytables) -> Odds:
    return Odds(paytables)


def dealt_hands() -> dict[Category, int]:
    """How many of the 22,100 first hands are of each category."""
    deck = deals()
    dealt = deck.categories[deck.level[tuple(deck.hands.T)]]
    return {hand: int(deck.weights[dealt == hand].sum()) for hand in Category}


def dealer_hands() -> dict[Category, int]:
    """How many of the dealer's 270,725 hands play as each category."""
    deck = deals()
    return {hand: int(np.diff(dealer_of(4).all_below)[deck.categories == hand].sum()) for hand in Category}


def _first3_pays(paytables: Paytables, hands: Integers, dealt: Integers) -> Integers:
    """By shape and play."""
    pays = np.array([paytables.first3_pay(hand) for hand in Category])
    after_draw = [pays[dealt]] * 3
    if paytables.first3_on == "kept_cards":
        after_draw = [np.where(hands[:, a] // 4 == hands[:, b] // 4, pays[Category.PAIR], -1) for a, b in KEPT]
    return np.column_stack([pays[dealt], *after_draw, np.full(len(hands), -1)])


def _seat_covariance(best: Integers) -> float:
    """The variance, over the dealer's hands, of a seat's expected result. It ignores cards that others have removed."""
    deck = deals()
    levels = len(deck.categories)
    stood = best == 0
    finals = np.bincount(deck.level[tuple(deck.hands[stood].T)], deck.weights[stood] / HANDS, levels)
    for play, drawn in enumerate(deck.drawn_levels(deck.hands, deck.stubs), 1):
        chosen = best == play
        finals = finals + np.bincount(drawn[chosen].ravel(), np.repeat(deck.weights[chosen] / HANDS / 49, 49), levels)
    losing, winning = finals.cumsum() - finals, finals.sum() - finals.cumsum()
    return float(np.cov(2 * (winning - losing), fweights=np.diff(dealer_of(4).all_below), ddof=0))
