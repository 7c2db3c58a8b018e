"""Many played hands as NumPy arrays with a row for each, which is how reports and detectors count them.

`service/odds/card_arrays.py` says how cards and sets of cards are written.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from service.evidence.played import PlayedHand, PlayedRound
from service.games.cards import UNKNOWN, Card
from service.games.money import Money
from service.odds.card_arrays import (
    UNSEEN,
    WHOLE_DECK,
    all_known,
    bit_of,
    filled_cells,
    mask_of_rows,
    position_of,
    positions,
)
from service.odds.counting import Flags, Floats, Integers, deals


class HandArrays(NamedTuple):
    """The hands of some rounds, by round and then by seat."""

    round: Integers  # its place among the rounds
    seat: Integers
    void: Flags
    stakes: Floats  # as many as its game has, then zeros
    nets: Floats  # likewise
    dealt: Integers  # the first three, as listed
    cards: Integers  # the same, highest first
    decision: Integers  # its place in the game's `decision_names`; -1 for none
    swapped: Flags
    discard: Integers  # its place in `cards`; -1 if there was none, or it is not known
    has_discard: Flags  # one was given, even if it is none of `cards`
    by_camera: Flags  # a camera gave it
    dealer: Integers  # four cards, of which the last two are the same if the dealer has three

    whole: Flags  # every card of its round was observed, each once; if not, the fields below mean nothing
    next_card: Integers  # what it drew, or would have drawn; UNSEEN if that never came to light
    stub: Integers  # the cards that this could have been: those in no hand at the seat's turn
    held: Integers  # every card that went to a seat
    dealer_level: Integers

    def only(self, chosen: Flags | Integers) -> "HandArrays":
        return HandArrays._make(field[chosen] for field in self)

    @property
    def seen(self) -> Flags:
        """Whether the first three cards were observed."""
        return all_known(self.cards)

    @property
    def shape(self) -> Integers:
        return np.asarray(deals().shape[tuple(self.cards.T)])


def hand_arrays(rounds: Sequence[PlayedRound]) -> HandArrays:
    """Turns rounds into arrays. They may be of different games."""
    by_seat = [played.hands_by_seat for played in rounds]
    hands = list(chain.from_iterable(by_seat))
    hand_counts = np.array([len(played.hands) for played in rounds], int)
    round_of = np.repeat(np.arange(len(rounds)), hand_counts)
    void_rounds = np.array([played.void for played in rounds], bool)
    decision, swapped = _decisions(rounds, by_seat)

    dealt = positions([hand.cards if len(hand.cards) == 3 else () for hand in hands], 3)
    cards = -np.sort(-dealt)
    discard = position_of([hand.discard or UNKNOWN for hand in hands])
    drawn = position_of([hand.drawn or UNKNOWN for hand in hands])
    is_discard = (cards == discard[:, None]) & (cards >= 0)

    dealer_sizes = np.array([played.game.dealer.cards for played in rounds], int)
    dealer = positions([_dealer_cards(played) for played in rounds], 4)
    dealer_level = np.where(dealer_sizes == 3, deals().best_level(*dealer.T[:3]), deals().best_level(*dealer.T))

    def by_round(masks: Integers) -> Integers:
        joined = np.zeros(len(rounds), int)
        np.bitwise_or.at(joined, round_of, masks)
        return joined

    draws = np.where(swapped, bit_of(drawn), 0)
    first_cards = by_round(mask_of_rows(dealt))
    before_draws = first_cards | mask_of_rows(dealer)
    held = first_cards | by_round(draws)
    out = held | before_draws
    whole = np.bitwise_count(out) == dealer_sizes + np.bincount(round_of, 3 + swapped, len(rounds))
    drawn_earlier = np.cumsum(draws) - draws  # an overflow cancels out in the next line
    drawn_earlier -= drawn_earlier[np.searchsorted(round_of, round_of)]
    left_on_top = _left_on_top([played.deck for played in rounds], out)

    return HandArrays(
        round=round_of,
        seat=np.array([hand.seat for hand in hands], int),
        void=void_rounds[round_of] | np.array([hand.settlement.outcome == "void" for hand in hands], bool),
        stakes=_amounts([hand.stakes for hand in hands]),
        nets=_amounts([hand.settlement.nets for hand in hands]),
        dealt=dealt,
        cards=cards,
        decision=decision,
        swapped=swapped,
        discard=np.where(is_discard.any(axis=1), is_discard.argmax(axis=1), -1),
        has_discard=np.array([hand.discard is not None for hand in hands], bool),
        by_camera=np.array([hand.discard_asked == "camera" for hand in hands], bool),
        dealer=dealer[round_of],
        whole=whole[round_of],
        next_card=_next_cards(round_of, swapped, drawn, left_on_top),
        stub=(WHOLE_DECK & ~before_draws)[round_of] - drawn_earlier,
        held=held[round_of],
        dealer_level=dealer_level[round_of],
    )


def _decisions(rounds: Sequence[PlayedRound], by_seat: Sequence[list[PlayedHand]]) -> tuple[Integers, Flags]:
    """Gives each hand's `decision` and `swapped`."""
    places = []
    swapped = []
    for played, hands in zip(rounds, by_seat, strict=True):
        names = played.game.decision_names
        swapping = played.game.swapping
        for hand in hands:
            places.append(names.index(hand.decision) if hand.decision else -1)
            swapped.append(hand.decision in swapping)
    return np.array(places, int), np.array(swapped, bool)


def _dealer_cards(played: PlayedRound) -> Sequence[Card]:
    """Gives the dealer's cards with the last of three repeated, or none if some are missing."""
    cards = played.dealer_cards
    if len(cards) != played.game.dealer.cards:
        return ()
    return (*cards[:3], cards[-1])


def _amounts(lists: Sequence[Sequence[Money]]) -> Floats:
    filled = filled_cells(lists, 1)
    amounts = np.zeros(filled.shape)
    amounts[filled] = np.fromiter(chain.from_iterable(lists), float)
    return amounts


def _left_on_top(decks: Sequence[Sequence[Card]], out: Integers) -> Integers:
    """Gives, for each deck, the card after the last one that is `out`."""
    cards = positions(decks, 1 + max(map(len, decks), default=0))
    after = np.where(bit_of(cards) & out[:, None], np.arange(cards.shape[1]) + 1, 0)
    return np.asarray(cards[np.arange(len(cards)), after.max(axis=1)])


def _next_cards(round_of: Integers, swapped: Flags, drawn: Integers, left_on_top: Integers) -> Integers:
    """Gives each hand's own draw card, or else that of the next seat to draw, or else the one left on the deck."""
    nobody = len(drawn)
    next_to_draw = np.minimum.accumulate(np.where(swapped, np.arange(nobody), nobody)[::-1])[::-1]
    in_this_round = np.append(round_of, -1)[next_to_draw] == round_of
    return np.where(in_this_round, np.append(drawn, UNSEEN)[next_to_draw], left_on_top[round_of])
