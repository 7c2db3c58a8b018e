"""What each move is worth once a hidden card is known, in Antes of the main game: for cheats, and for catching them."""

from functools import lru_cache

import numpy as np

from service.games.house.definition import Definition
from service.games.house.terms import PARTS
from service.odds.counting import Floats, Integers, deals
from service.odds.dealer import ShowdownRules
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
        self.decisions = odds.gains.decisions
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
        return deals().final_levels(hands, drawn).swapaxes(0, 1)[:, self.kept_cards]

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
