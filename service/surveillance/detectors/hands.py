"""Rounds as the detectors count them: arrays with a row for each hand.

A card is its position in DECK, or UNSEEN. A set of cards is a bit mask.
"""

from collections.abc import Iterator, Sequence, Sized
from functools import cache
from itertools import chain, permutations, product, repeat
from typing import NamedTuple

import numpy as np

from service.evidence.played import PlayedRound
from service.games.cards import Card
from service.games.money import Money
from service.odds.counting import CARDS, Flags, Floats, Integers, deals
from service.odds.shapes import POSITIONS

UNSEEN = -1
_ALL = (1 << len(CARDS)) - 1
_POSITIONS = dict[Card | None, int](POSITIONS.items())
_CLUBS = _ALL // 15


class Hands(NamedTuple):
    round: Integers  # its place among the rounds
    void: Flags
    whole: Flags  # every card of its round was observed, each once; if not, `next_card` to `dealer_level` mean nothing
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
    seat: Integers
    has_discard: Flags  # one was given, even if it is none of `cards`
    by_camera: Flags  # a camera gave it
    stakes: Floats  # as many as its game has, then zeros
    nets: Floats  # likewise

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

    def in_suits_of_shape(self) -> tuple[Integers, Integers]:
        """`next_card` and `stub`, with the suits renamed so that the hand is the one that stands for its shape."""
        suits = _renamings()[(*self.cards.T % 4, *deals().hands[self.shape].T % 4)]
        next_card = self.next_card // 4 * 4 + suits[np.arange(len(suits)), self.next_card % 4]
        return next_card, ((self.stub[:, None] >> np.arange(4) & _CLUBS) << suits).sum(axis=1)


@cache
def _renamings() -> Integers:
    """By three suits and the three that they are to become, what each of the four becomes."""
    found = np.zeros((4,) * 7, int)
    for suits, three in product(permutations(range(4)), product(range(4), repeat=3)):
        found[(*three, *(suits[suit] for suit in three))] = suits
    return found


def mask_of(chosen: Flags) -> Integers:
    """From flags whose last axis is the card."""
    padded = np.zeros((*chosen.shape[:-1], 64), bool)
    padded[..., : len(CARDS)] = chosen
    return np.packbits(padded, bitorder="little").view("<i8").reshape(chosen.shape[:-1])


def cards_in(masks: Integers) -> Flags:
    """By mask and card."""
    return np.unpackbits(masks.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, count=52, bitorder="little").view(
        bool
    )


def bit_of(cards: Integers) -> Integers:
    """No bit for UNSEEN."""
    return np.asarray(1 << (cards + 1) >> 1)


def positions(lists: Sequence[Sequence[Card | None]], least_width: int) -> Integers:
    """By list, its cards, filled out with UNSEEN."""
    cards = np.full((filled := _filled(lists, least_width)).shape, UNSEEN)
    cards[filled] = np.fromiter(map(_POSITIONS.get, chain.from_iterable(lists), repeat(UNSEEN)), int)
    return cards


def _amounts(lists: Sequence[Sequence[Money]]) -> Floats:
    amounts = np.zeros((filled := _filled(lists, 1)).shape)
    amounts[filled] = np.fromiter(chain.from_iterable(lists), float)
    return amounts


def _filled(lists: Sequence[Sized], least_width: int) -> Flags:
    sizes = np.fromiter(map(len, lists), int, len(lists))
    return np.asarray(np.arange(sizes.max(initial=least_width)) < sizes[:, None])


def read_hands(rounds: Sequence[PlayedRound]) -> Hands:
    """Each round's hands must be in seat order."""
    seats = [(played, hand) for played in rounds for hand in played.hands]
    round_of = np.repeat(np.arange(len(rounds)), np.array([len(played.hands) for played in rounds], int))
    void = np.array([played.void or hand.settlement.outcome == "void" for played, hand in seats], bool)
    swapped = np.array([hand.decision in played.game.swapping for played, hand in seats], bool)
    decision = [played.game.decision_names.index(hand.decision) if hand.decision else -1 for played, hand in seats]
    dealt = positions([hand.cards if len(hand.cards) == 3 else () for _, hand in seats], 3)
    discard, drawn = positions([(hand.discard, hand.drawn) for _, hand in seats], 2).T
    cards = -np.sort(-dealt)
    thrown = (cards == discard[:, None]) & (cards >= 0)

    def by_round(masks: Integers) -> Integers:
        joined = np.zeros(len(rounds), int)
        np.bitwise_or.at(joined, round_of, masks)
        return joined

    sizes = np.array([played.game.dealer.cards for played in rounds], int)
    shown = [played.dealer_cards if len(played.dealer_cards) == played.game.dealer.cards else () for played in rounds]
    dealer = positions(shown, 4)
    dealer[:, 3] = dealer[np.arange(len(rounds)), sizes - 1]
    draws, with_dealer = bit_of(drawn) * swapped, np.bitwise_or.reduce(bit_of(dealer), axis=1)
    first = by_round(np.bitwise_or.reduce(bit_of(dealt), axis=1))
    held = first | by_round(draws)
    whole = np.bitwise_count(held | with_dealer) == sizes + np.bincount(round_of, 3 + swapped, len(rounds))

    taken = np.cumsum(draws) - draws  # by earlier seats; wrapping round cancels out
    taken -= taken[np.searchsorted(round_of, round_of)]
    next_to_draw = np.minimum.accumulate(np.where(swapped, np.arange(len(drawn)), len(drawn))[::-1])[::-1]
    in_this_round = np.append(round_of, -1)[next_to_draw] == round_of
    left_on_top = _left_on_top([played.deck for played in rounds], held | with_dealer)
    levels = np.where(sizes == 3, deals().best_level(*dealer.T[:3]), deals().best_level(*dealer.T))
    return Hands(
        round=round_of,
        void=void,
        whole=whole[round_of],
        decision=np.array(decision, int),
        swapped=swapped,
        dealt=dealt,
        cards=cards,
        discard=np.where(thrown.any(axis=1), thrown.argmax(axis=1), -1),
        next_card=np.where(in_this_round, np.append(drawn, UNSEEN)[next_to_draw], left_on_top[round_of]),
        stub=(_ALL & ~first & ~with_dealer)[round_of] - taken,
        held=held[round_of],
        dealer=dealer[round_of],
        dealer_level=levels[round_of],
        seat=np.array([hand.seat for _, hand in seats], int),
        has_discard=np.array([hand.discard is not None for _, hand in seats], bool),
        by_camera=np.array([hand.discard_asked == "camera" for _, hand in seats], bool),
        stakes=_amounts([hand.stakes for _, hand in seats]),
        nets=_amounts([hand.settlement.nets for _, hand in seats]),
    )


def _left_on_top(decks: Sequence[Sequence[Card]], out: Integers) -> Integers:
    """By deck, the card after the last one that is `out`."""
    cards = positions([(*deck, None) for deck in decks], 1)
    after = np.where(bit_of(cards) & out[:, None], np.arange(cards.shape[1]) + 1, 0)
    return np.asarray(cards[np.arange(len(cards)), after.max(axis=1)])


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
