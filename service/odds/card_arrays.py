"""Cards in NumPy arrays. A card is its position in DECK, or UNSEEN. A set of cards is a bit mask."""

from collections.abc import Iterable, Sequence, Sized

import numpy as np
from numpy.typing import NDArray

from service.games.cards import DECK, Card
from service.odds.counting import CARDS, Flags, Integers

UNSEEN = -1
WHOLE_DECK = (1 << len(CARDS)) - 1


def _letter_codes(cards: Iterable[Card]) -> NDArray[np.uint16]:
    """Gives each card's two letters as one number."""
    return np.frombuffer("".join(cards).encode(), np.uint16)


_POSITIONS = np.full(2**16, UNSEEN)  # by letter code
_POSITIONS[_letter_codes(DECK)] = CARDS


def position_of(cards: Iterable[Card]) -> Integers:
    """Gives each card's position. A `??` is UNSEEN."""
    return _POSITIONS[_letter_codes(cards)]


def positions(lists: Sequence[Sequence[Card]], least_width: int) -> Integers:
    """Gives a row for each list of cards, filled out with UNSEEN."""
    filled = filled_cells(lists, least_width)
    cards = np.full(filled.shape, UNSEEN)
    cards[filled] = position_of(map("".join, lists))
    return cards


def filled_cells(lists: Sequence[Sized], least_width: int) -> Flags:
    """Marks the cells that these lists fill, in an array with a row for each that is as wide as the longest."""
    sizes = np.fromiter(map(len, lists), int, len(lists))
    return np.asarray(np.arange(sizes.max(initial=least_width)) < sizes[:, None])


def bit_of(cards: Integers) -> Integers:
    """Gives each card's own mask, which for UNSEEN is 0."""
    return np.asarray(1 << (cards + 1) >> 1)


def mask_of_rows(cards: Integers) -> Integers:
    """Gives the mask of the cards in each row."""
    return np.asarray(np.bitwise_or.reduce(bit_of(cards), axis=1))


def all_known(cards: Integers) -> Flags:
    """Whether each row's cards were all observed, and all differ."""
    return np.asarray(np.bitwise_count(mask_of_rows(cards)) == cards.shape[1])


def mask_of(chosen: Flags) -> Integers:
    """Gives masks from flags whose last axis is the card."""
    padded = np.zeros((*chosen.shape[:-1], 64), bool)
    padded[..., : len(CARDS)] = chosen
    return np.packbits(padded, bitorder="little").view("<i8").reshape(chosen.shape[:-1])


def cards_in(masks: Integers) -> Flags:
    """Gives flags by mask and card."""
    as_bytes = masks.astype("<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(as_bytes, axis=1, count=len(CARDS), bitorder="little").view(bool)
