"""What each move gains in each showdown, as arrays made from the same rates that settle a hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from service.games.cards import DECK
from service.games.house.definition import FOLD, Definition
from service.games.house.ranking import Category
from service.games.house.settlement import standing_decision
from service.games.house.terms import PARTS
from service.games.house.wagers import Payout
from service.odds.counting import KEPT, Flags, Integers, deals
from service.odds.dealer import STANDINGS, Showdowns

MAIN = "main"
_NEVER = np.iinfo(np.int64).min


class Move(NamedTuple):
    """A decision, with its discard if it swaps a card."""

    decision: str
    discard: int | None = None  # its place in the hand, highest card first


def moves_of(game: Definition) -> tuple[Move, ...]:
    """Gives every move. The fold comes last, so that it is best only where nothing else is as good."""
    moves = []
    for decision in game.decisions:
        discards = (0, 1, 2) if decision.swap else (None,)
        moves += [Move(decision.name, place) for place in discards]
    return (*moves, Move(FOLD))


def priced_wagers(game: Definition) -> dict[str, tuple[Payout, ...]]:
    """Gives each amount that a player chooses, with all that is paid on it: MAIN for the Ante, then side wagers."""
    return {MAIN: game.main} | {wager.name: (wager,) for wager in game.side_wagers}


def priced_title(name: str, payouts: Sequence[Payout]) -> str:
    """Gives the title of one of `priced_wagers`."""
    return "Main game" if name == MAIN else payouts[0].title


class Gains:
    """What each move gains with some first hands, each with its highest card first. Gains are in PARTS of a unit."""

    def __init__(self, game: Definition, hands: Integers) -> None:
        deck = deals()
        self.game = game
        self.moves = moves_of(game)
        levels = deck.level[tuple(hands.T)]
        self.first: Integers = deck.categories[levels]
        self.kept_cards: Integers = np.array([0 if move.discard is None else 1 + move.discard for move in self.moves])
        pairs = [hands[:, a] // 4 == hands[:, b] // 4 for a, b in KEPT]
        self.kept: Integers = np.column_stack([self.first, *pairs])[:, self.kept_cards]
        """The category of the cards kept, by hand and move."""
        names = game.decision_names
        self.decisions: Integers = np.array([names.index(move.decision) for move in self.moves])
        """By move, its place in `decision_names`."""
        self._counts_as: Integers = _standing_decisions(game)[levels][:, self.decisions]
        """By hand and move, the decision that it counts as, which is a lesser one if the hand does not allow it."""
        self.allowed: Flags = self._counts_as == self.decisions

    def of(self, payouts: Sequence[Payout]) -> Integers:
        """Gives the gains on these payouts, by hand, move, final category and standing."""
        table, rows = self.tabled(payouts)
        return table[rows]

    def tabled(self, payouts: Sequence[Payout]) -> tuple[Integers, Integers]:
        """Gives the gains by row, final category and standing; and the row for each hand and move."""
        table = np.sum([_rates(self.game, payout) for payout in payouts], axis=0)
        rows = np.ravel_multi_index((self._counts_as, self.first[:, None], self.kept), table.shape[:3])
        return table.reshape(-1, *table.shape[3:]), np.asarray(rows)

    def values(self, gains: Integers, counted: Showdowns) -> Integers:
        """Gives the gain summed over all the showdowns, by hand and move."""
        return np.asarray(np.einsum("hmcs,hmcs->hm", gains, counted.ways[:, self.kept_cards]))

    def best(self, values: Integers) -> Integers:
        """Gives the place of each hand's best move."""
        return np.asarray(np.where(self.allowed, values, _NEVER).argmax(axis=1))


def _standing_decisions(game: Definition) -> Integers:
    """Gives what a decision counts as, by the level of the first three cards and the decision made."""
    deck = deals()
    names = game.decision_names
    table = np.tile(np.arange(len(names)), (len(deck.categories), 1))
    if any(decision.needs for decision in game.decisions):
        _, shapes = np.unique(deck.level[tuple(deck.hands.T)], return_index=True)
        for level, hand in enumerate(deck.hands[shapes].tolist()):
            cards = [DECK[card] for card in hand]
            table[level] = [names.index(standing_decision(game, name, cards)) for name in names]
    return table


def _rates(game: Definition, payout: Payout) -> Integers:
    """Gives a payout's gain by decision, the categories of the first, kept and final cards, and standing."""
    rates = np.array([[int(payout.gain(hand, *standing) * PARTS) for standing in STANDINGS] for hand in Category])
    judged = {"first_three": rates[:, None, None], "kept_cards": rates[:, None], "final_hand": rates}[payout.judged_on]
    units = [decision.bet if payout.stake == game.bet.name else 1 for decision in game.decisions]
    table = np.empty((1 + len(units), *[len(Category)] * 3, len(STANDINGS)), np.int64)
    table[0] = -PARTS if payout.name in game.wager_names else 0
    table[1:] = np.array(units)[:, None, None, None, None] * judged
    return table
