"""Rounds as the detectors count them: arrays with a row for each hand.

A card is its position in DECK, or UNSEEN. A set of cards is a bit mask.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from service.evidence.played import PlayedRound
from service.games.cards import Card
from service.odds.counting import CARDS, Flags, Integers, deals
from service.odds.shapes import POSITIONS

UNSEEN = -1
_ALL = (1 << len(CARDS)) - 1
_THREE_UNSEEN = [UNSEEN] * 3


class Hands(NamedTuple):
    round: Integers  # its place among the rounds
    void: Flags
    whole: Flags  # every card of its round was observed, each once; if not, the fields from `next_card` on mean nothing
    decision: Integers  # its place in the game's `decision_names`; -1 for none
    swapped: Flags
    dealt: Integers  # the first three, as listed
    cards: Integers  # the same, highest first
    discard: Integers  # its place in `cards`; -1 if there was none, or it is not known
    next_card: Integers  # what it drew, or would have drawn; UNSEEN if that never came to light
    stub: Integers  # the cards that this could have been: those in no hand at the seat's turn
    held: Integers  # every card that went to a seat
    dealer: Integers  # four cards, of which the last two are the same if the dealer has three
    dealer_level: Integers

    def only(self, chosen: Flags | Integers) -> "Hands":
        return Hands._make(field[chosen] for field in self)

    @property
    def seen(self) -> Flags:
        """Whether the first three cards were observed."""
        high, middle, low = self.cards.T
        return np.asarray((high > middle) & (middle > low) & (low >= 0))

    @property
    def shape(self) -> Integers:
        return np.asarray(deals().shape[tuple(self.cards.T)])


def cards_in(masks: Integers) -> Flags:
    """By mask and card."""
    return np.unpackbits(masks.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, count=52, bitorder="little").view(
        bool
    )


def read_hands(rounds: Sequence[PlayedRound]) -> Hands:
    """Each round's hands must be in seat order."""
    seats: list[int] = []
    tables = np.array([_read(played, seats) for played in rounds], np.int64).reshape(-1, 8)
    by_hand = np.array(seats, np.int64).reshape(-1, 8)
    round_of = np.repeat(np.arange(len(rounds)), [len(played.hands) for played in rounds])
    void, decision, swapped, discard, drawn = by_hand[:, 3:].T
    whole, held, stub, left_on_top = tables[round_of, :4].T
    dealt, dealer = by_hand[:, :3], tables[:, 4:]
    cards = -np.sort(-dealt)
    thrown = (cards == discard[:, None]) & (cards >= 0)

    taken = np.cumsum(bits := swapped << np.maximum(drawn, 0)) - bits  # by earlier seats; wrapping round cancels out
    taken -= taken[np.searchsorted(round_of, round_of)]
    next_to_draw = np.minimum.accumulate(np.where(swapped, np.arange(len(drawn)), len(drawn))[::-1])[::-1]
    in_this_round = np.append(round_of, -1)[next_to_draw] == round_of
    next_card = np.where(in_this_round, np.append(drawn, UNSEEN)[next_to_draw], left_on_top)
    levels = np.where(dealer[:, 2] == dealer[:, 3], deals().best_level(*dealer.T[:3]), deals().best_level(*dealer.T))
    return Hands(
        round_of,
        void > 0,
        whole > 0,
        decision,
        swapped > 0,
        dealt,
        cards,
        np.where(thrown.any(axis=1), thrown.argmax(axis=1), -1),
        next_card,
        stub - taken,
        held,
        dealer[round_of],
        levels[round_of],
    )


def _read(played: PlayedRound, seats: list[int]) -> list[int]:
    """Adds each hand's numbers to `seats`, and gives the round's."""
    game, place, first, draws = played.game, POSITIONS.get, list[int](), list[int]()
    names, swapping = game.decision_names, game.swapping
    for hand in played.hands:
        three = [place(card, UNSEEN) for card in hand.cards] if len(hand.cards) == 3 else _THREE_UNSEEN
        decision, drawn = hand.decision, place(hand.drawn or "", UNSEEN)
        first += three
        if swapped := decision in swapping:
            draws.append(drawn)
        void = played.void or hand.settlement.outcome == "void"
        made = names.index(decision) if decision else -1
        seats += (*three, void, made, swapped, place(hand.discard or "", UNSEEN), drawn)
    dealer = [place(card, UNSEEN) for card in played.dealer_cards]
    out = {*first, *dealer, *draws}
    if UNSEEN in out or len(dealer) != game.dealer.cards or len(out) != len(first) + len(dealer) + len(draws):
        return [False, 0, 0, UNSEEN, *[UNSEEN] * 4]
    in_hands, with_dealer, drawn = (sum([1 << card for card in cards]) for cards in (first, dealer, draws))
    return [
        True,
        in_hands + drawn,
        _ALL - in_hands - with_dealer,
        _left_on_top(played.deck, out),
        *dealer[:3],
        dealer[-1],
    ]


def _left_on_top(deck: tuple[Card, ...], dealt: set[int]) -> int:
    left = UNSEEN
    for card in reversed(deck):
        if POSITIONS.get(card) in dealt:
            break
        left = POSITIONS.get(card, UNSEEN)
    return left


def dealing_order(played: PlayedRound) -> Iterator[Card | None]:
    """The top of the deck, rebuilt from the hands."""
    packets = [hand.cards for hand in played.hands]
    for turn in packets if played.deal == "packets" else zip(*packets, strict=True):
        yield from turn
    yield from played.dealer_cards
    yield from (hand.drawn for hand in played.hands if hand.decision in played.game.swapping)


def keeps_order(played: PlayedRound) -> bool:
    """People and cameras list a hand in an order of their own."""
    return played.source not in ("typed", "camera", "paper")


def look_sorted(cards: Integers) -> Flags:
    """Whether each row's ranks only rise, or only fall."""
    steps = np.diff(cards // 4)
    return np.asarray((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))
