"""Exact edges, variances and best play for a house game, for a seat that sees only its own cards.

    odds = odds_of(game)
    odds.main.edge                              # Fraction(45735103, 4389805875)
    odds.choices(("Qs", "Jh", "3d")).best()     # ValuedMove(decision="draw", discard="3d", ...)

Each of `prices` assumes the best play for that wager alone, so no player can do better on it. That play can differ
from wager to wager, as when a side wager is judged on the kept cards: whatever takes `stakes` plays for all together.
Figures are before any rounding of fractional odds, and before a table's cap unless one is given.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb
from operator import mul
from typing import NamedTuple

import numpy as np

from service.games.cards import Card
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.ranking import Category
from service.games.house.settlement import Outcome, outcome_of, staked
from service.games.house.terms import PARTS
from service.games.house.wagers import ANTE
from service.odds.counting import HANDS, Integers, deals
from service.odds.dealer import STANDINGS, ShowdownRules, dealer_hands, showdowns
from service.odds.gains import MAIN, Gains, priced_title, priced_wagers
from service.odds.shapes import POSITIONS, shape_of

SCALE = PARTS * 49 * comb(48, 4) * 4
"""Any play's expected gain in any game is a whole number of these parts of a unit."""


class ValuedMove(NamedTuple):
    """One thing that can be done with a hand, and what it is expected to gain."""

    decision: str
    discard: Card | None
    gains: tuple[int, ...]  # expected, times SCALE, on a unit of each of `Stakes`; the Ante's is the whole main game
    allowed: bool  # if not, it gains what it would be cut to

    @property
    def exact(self) -> Fraction:
        """The main game's expected gain, in Antes."""
        return Fraction(self.gains[0], SCALE)

    @property
    def value(self) -> float:
        return self.gains[0] / SCALE

    def worth(self, stakes: Stakes) -> int:
        """Gives the expected gain on these stakes, times SCALE."""
        return sum(map(mul, stakes, self.gains))


class Choices(NamedTuple):
    """What can be done with three cards, in the order of `Odds.moves`."""

    plays: tuple[ValuedMove, ...]

    def best(self, stakes: Stakes = (1,)) -> ValuedMove:
        """Gives the best move for these stakes. Another may be exactly as good."""
        return max(self.plays, key=lambda play: (play.allowed, play.worth(stakes)))


class Price(NamedTuple):
    """The exact figures for one unit staked at best play. For the main game the unit is the Ante."""

    title: str
    results: Mapping[Fraction, Fraction]  # the chance of each gain to the player
    edge: Fraction  # the house's
    variance: Fraction
    covariance: float  # between two seats, which face one dealer; approximate, unlike all else here

    def round_variance(self, seats: int) -> float:
        return seats * float(self.variance) + seats * (seats - 1) * self.covariance


class Odds:
    """One game's exact odds. Get it from `odds_of`, which keeps it."""

    def __init__(self, game: Definition) -> None:
        self.game = game
        self.counted = showdowns(ShowdownRules.of(game))
        self.gains = Gains(game, deals().hands)
        self.moves = self.gains.moves
        self.values: dict[str, Integers] = {}
        """By wager, shape and move: the expected gain, times SCALE."""
        self.best: dict[str, Integers] = {}
        """By wager and shape: the place of the best move."""
        self.prices: dict[str, Price] = {}
        """MAIN, then each side wager by name."""
        for name, payouts in priced_wagers(game).items():
            gains = self.gains.of(payouts)
            self.values[name] = self.gains.values(gains, self.counted) * (SCALE // PARTS // self.counted.total)
            best = self.gains.best(self.values[name])
            self.best[name] = best
            self.prices[name] = self._price(priced_title(name, payouts), gains[np.arange(len(best)), best], best)
        self.main = self.prices[MAIN]

    @property
    def deals(self) -> int:
        return HANDS * self.counted.total

    def ways(self, moves: Integers) -> Integers:
        """Counts the `deals` by shape, final category and standing, when each shape makes this move."""
        ways = self.counted.ways[np.arange(len(moves)), self.gains.kept_cards[moves]]
        return np.asarray(ways * deals().weights[:, None, None])

    def _price(self, title: str, gains: Integers, best: Integers) -> Price:
        ways = self.ways(best)
        results = {
            Fraction(int(gain), PARTS): Fraction(int(ways[gains == gain].sum()), self.deals)
            for gain in np.unique(gains[ways > 0])
        }
        mean = sum((gain * chance for gain, chance in results.items()), Fraction())
        variance = sum(((gain - mean) ** 2 * chance for gain, chance in results.items()), Fraction())
        return Price(title, results, -mean, variance, self._covariance(gains, best))

    def _covariance(self, gains: Integers, best: Integers) -> float:
        """Gives the variance, over the dealer's hands, of a seat's expected result. It ignores others' cards."""
        deck = deals()
        shapes = np.arange(len(best))
        finals = deck.final_levels(deck.hands, deck.stubs)[self.gains.kept_cards[best], shapes]
        weighed = (gains * (deck.weights / HANDS / 49 / PARTS)[:, None, None])[shapes[:, None], deck.categories[finals]]
        by_level = [
            np.bincount(finals.ravel(), each.ravel(), len(deck.categories)) for each in weighed.transpose(2, 0, 1)
        ]
        unqualified, qualified = (
            lower.cumsum() - lower + equal + higher.sum() - higher.cumsum()
            for lower, equal, higher in (by_level[:3], by_level[3:])
        )
        against = np.where(deck.strengths >= self.game.qualifier, qualified, unqualified)
        return float(np.cov(against, fweights=np.diff(dealer_hands(self.game.dealer.cards).all_below), ddof=0))

    @cached_property
    def decisions(self) -> dict[str, int]:
        """How many of the 22,100 hands best play gives each decision."""
        made = self.gains.decisions[self.best[MAIN]]
        return {name: int(deals().weights[made == place].sum()) for place, name in enumerate(self.game.decision_names)}

    @cached_property
    def _played(self) -> Integers:
        best = self.best[MAIN]
        return np.asarray(self.ways(best)[best != len(self.moves) - 1].sum(axis=0))

    @cached_property
    def final_hands(self) -> dict[Category, Fraction]:
        """The chance of playing to the showdown and ending with each hand."""
        return {hand: Fraction(int(self._played[hand].sum()), self.deals) for hand in Category}

    @cached_property
    def outcomes(self) -> dict[Outcome, Fraction]:
        chances: dict[Outcome, Fraction] = {"win": Fraction(), "push": Fraction(), "lose": Fraction()}
        for standing, ways in zip(STANDINGS, self._played.sum(axis=0).tolist(), strict=True):
            chances[outcome_of(self.game, *standing)] += Fraction(ways, self.deals)
        return chances | {"fold": Fraction(self.decisions[FOLD], HANDS)}

    @cached_property
    def edge_without_folding(self) -> Fraction:
        return -mean_of(self.values[MAIN][:, :-1].max(axis=1, where=self.gains.allowed[:, :-1], initial=-(2**62)))

    @cached_property
    def edge_on_all_staked(self) -> Fraction:
        stakes = self.game.stakes({ANTE: 1})
        return self.main.edge * HANDS / sum(staked(self.game, stakes, name) * n for name, n in self.decisions.items())

    @cached_property
    def stake_names(self) -> tuple[str | None, ...]:
        """The price that each of `Stakes` buys. A wager that equals the Ante is part of MAIN."""
        return (MAIN, *(wager.name if wager.chosen else None for wager in self.game.placed[1:]))

    @cached_property
    def _contested(self) -> list[int]:
        """The shapes whose best move for the main game is not the best for every wager."""
        shapes = np.arange(len(self.best[MAIN]))
        short = [
            values[shapes, self.best[MAIN]] < values[shapes, self.best[name]] for name, values in self.values.items()
        ]
        return [int(shape) for shape in np.flatnonzero(np.any(short, axis=0))]

    @property
    def stakes_matter(self) -> bool:
        """Whether best play ever depends on the stakes."""
        return bool(self._contested)

    def best_at(self, stakes: Stakes) -> Integers:
        """Gives the place of each shape's best move for these stakes together."""
        if not self._contested:
            return self.best[MAIN]
        bought = [(name, stake) for name, stake in zip(self.stake_names, stakes, strict=True) if name]
        worths = sum(self.values[name][self._contested].astype(object) * stake for name, stake in bought)
        best = self.best[MAIN].copy()
        best[self._contested] = np.where(self.gains.allowed[self._contested], worths, -np.inf).argmax(axis=1)
        return best

    def edges_at(self, stakes: Stakes) -> dict[str, Fraction]:
        """Gives each wager's edge against a player who stakes these and plays best for them together."""
        if not self._contested:
            return {name: price.edge for name, price in self.prices.items()}
        best = self.best_at(stakes)
        return {name: -mean_of(values[np.arange(len(best)), best]) for name, values in self.values.items()}

    def choices(self, cards: Iterable[Card]) -> Choices:
        """Gives the value of every move with these three cards, in any order. All three must be known."""
        return _choices(self, *sorted(cards, key=POSITIONS.__getitem__, reverse=True))


def mean_of(values: Integers) -> Fraction:
    """Gives the mean over all first hands of values by shape."""
    return Fraction(sum(map(mul, deals().weights.tolist(), values.tolist())), HANDS * SCALE)


@lru_cache(maxsize=HANDS)  # shared, so that many games take no more memory than one
def _choices(odds: Odds, *hand: Card) -> Choices:
    shape = shape_of(hand)
    gains = [odds.values[name][shape].tolist() if name else [0] * len(odds.moves) for name in odds.stake_names]
    plays = zip(odds.moves, zip(*gains, strict=True), odds.gains.allowed[shape].tolist(), strict=True)
    return Choices(
        tuple(
            ValuedMove(name, None if place is None else hand[place], gain, allowed)
            for (name, place), gain, allowed in plays
        )
    )


@lru_cache(maxsize=16)
def odds_of(game: Definition) -> Odds:
    return Odds(game)
