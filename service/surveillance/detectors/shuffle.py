"""`weak_shuffle`: the deck's order can be foretold from earlier rounds.

After a fair shuffle each card in turn is equally likely to be any that is still to come. So any guess at it is a fair
bet, and it does not matter how far the deck was read. `Runs` guesses from the two decks before, since a shuffling
machine alternates two; `Places` learns where cards tend to fall.
"""

from collections import deque
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from service.games.cards import Card
from service.odds.counting import CARDS, Integers
from service.surveillance.detectors.deal import INDEX
from service.surveillance.detectors.fair_bets import Proof, Result

_NO_GUESS = 52
_LEFT = 52.0 - CARDS

# How far a guess is trusted, after a miss and after a hit: for a clump that was never split, and for too few riffles.
_TRUST = np.array([[0.04, 0.75], [0.12, 0.12]])
_GUESSES = ("followed the same card as", "lay in the reverse of their order", "lay in the same place as")
_MOST_FROM_A_ROW = 100


def capped(results: list[Result]) -> list[Result]:
    """For a round that is one row of a sheet. Rows get copied and edited, so a repeat or two must not suffice."""
    return [(min(times, _MOST_FROM_A_ROW), observed, expected) for times, observed, expected in results]


class Order(NamedTuple):
    """The cards that were read, from the top."""

    places: Integers
    cards: Integers
    turns: Integers  # by card, its turn among `cards`; 52 if it was not read, and -1 for _NO_GUESS

    @classmethod
    def of(cls, deck: list[Card | None] | tuple[Card, ...]) -> "Order":
        """A deck with a card twice, or too many, is a fault for the table to raise, and counts as unread here."""
        places = [place for place, card in enumerate(deck) if card in INDEX]
        cards = [INDEX[card] for card in deck if card in INDEX]
        if len(deck) > 52 or len(set(cards)) < len(cards):
            places, cards = [], []
        read, turns = np.array(cards, int), np.full(53, 52)
        turns[read], turns[_NO_GUESS] = CARDS[: len(read)], -1
        return cls(np.array(places, int), read, turns)

    def top(self, count: int) -> "Order":
        read = int(self.places.searchsorted(count))
        return Order(self.places[:read], self.cards[:read], self.turns)


class Runs:
    def __init__(self) -> None:
        # For each earlier deck: the card after each card, the card before it, and the card in each place.
        self._decks = deque([np.full((3, 53), _NO_GUESS)] * 2, maxlen=2)

    def bets(self, order: Order) -> list[Result]:
        """By trust, rounds back and kind of guess."""
        count = len(order.cards)
        keys = np.full((3, count), _NO_GUESS)
        keys[:2, 1:], keys[2] = order.cards[:-1], order.places
        guesses = np.array(self._decks)[:, CARDS[:3, None], keys].reshape(6, count)
        hits, possible = guesses == order.cards, order.turns[guesses] >= CARDS[:count]
        after_hit = np.zeros((6, count), int)
        after_hit[:, 1:] = hits[:, :-1]
        after_hit[2::3] = 0  # a clump that stays in its place is a run, and is backed as one already
        ratios = (1 + _TRUST[:, after_hit] * (hits * _LEFT[:count] - possible)).prod(axis=2)
        observed, expected = hits.sum(axis=1).tolist(), (possible @ (1 / _LEFT[:count])).tolist()
        return list(zip(ratios.ravel().tolist(), observed * 2, expected * 2, strict=True))

    def learn(self, order: Order) -> None:
        deck, cards = np.full((3, 53), _NO_GUESS), order.cards
        deck[0, cards[:-1]], deck[1, cards[1:]], deck[2, order.places] = cards[1:], cards[:-1], cards
        self._decks.appendleft(deck)


def explain_runs(proof: Proof) -> str:
    back, guess = divmod(proof.bet % 6, 3)
    return (
        f"In {proof.trials} rounds, {proof.observed:.0f} cards {_GUESSES[guess]} "
        f"{('one round', 'two rounds')[back]} before, where chance gives {proof.expected:.1f}."
    )


class _Learner(NamedTuple):
    places: int  # how many neighbouring places are pooled
    cards: int  # 4 pools the suits of a rank
    memory: int  # in rounds
    prior: float  # the count that every cell starts from


_LEARNERS = (
    _Learner(52, 1, 6, 0.5),  # a clump that is never dealt
    _Learner(52, 1, 100, 4),  # a card or two missing
    _Learner(1, 1, 100, 4),  # one card steered to one place
    _Learner(1, 4, 300, 20),  # a rank steered to one place
    _Learner(4, 4, 300, 40),  # high cards near the top, or near the bottom
)


@cache
def _cells() -> tuple[Integers, NDArray[np.float64], NDArray[np.float64]]:
    """The cell for each place, learner and card; then each cell's prior, and the share that it keeps a round."""
    cells, priors, kept = [], list[float](), list[float]()
    for each in _LEARNERS:
        own = CARDS[:, None] // each.places * (52 // each.cards) + CARDS // each.cards
        cells.append(len(priors) + own)
        priors += [each.prior] * (own.max() + 1)
        kept += [1 - 1 / each.memory] * (own.max() + 1)
    return np.stack(cells, axis=1), np.array(priors), np.array(kept)


class Places:
    def __init__(self) -> None:
        self._cells, self._priors, self._kept = _cells()
        self._counts = np.zeros_like(self._priors)

    def bets(self, order: Order) -> list[Result]:
        turns = CARDS[: len(order.cards)]
        to_come = (order.turns[:52] >= turns[:, None]) / _LEFT[turns, None]
        weights = (self._counts + self._priors).take(self._cells[order.places])
        ratios = weights[turns, :, order.cards] / (weights @ to_come[:, :, None])[:, :, 0]
        # After a fair shuffle each card's ratio is 1 on average, so their sum explains the bet.
        products, sums = ratios.prod(axis=0).tolist(), ratios.sum(axis=0).tolist()
        return [(product, total, len(turns)) for product, total in zip(products, sums, strict=True)]

    def learn(self, order: Order) -> None:
        self._counts *= self._kept
        np.add.at(self._counts, self._cells[order.places, :, order.cards].ravel(), 1.0)


def explain_places(proof: Proof) -> str:
    what = "Some cards keep being dealt, and others not"
    if _LEARNERS[proof.bet].places < 52:
        what = (
            f"Some {'cards' if _LEARNERS[proof.bet].cards == 1 else 'ranks'} keep falling in the same part of the deck"
        )
    return (
        f"{what}. Over {proof.trials} rounds, earlier decks foretold {proof.expected:.0f} cards "
        f"{proof.observed / proof.expected - 1:.1%} better than chance."
    )
