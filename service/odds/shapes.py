"""From named cards to the shapes that `counting` numbers, and back, at the speed that a report needs."""

from array import array
from collections.abc import Sequence
from functools import cache

from service.games.cards import DECK, Card
from service.odds.counting import deals

POSITIONS = {card: position for position, card in enumerate(DECK)}


@cache
def _shapes() -> Sequence[int]:
    return array("h", deals().shape.ravel().tolist())


def shape_of(cards: Sequence[Card], discard: Card | None = None) -> tuple[int, int | None]:
    """A hand's shape, and the discard's place in `hand_of` that shape."""
    a = POSITIONS[cards[0]]
    b = POSITIONS[cards[1]]
    c = POSITIONS[cards[2]]
    shape = _shapes()[(a * 52 + b) * 52 + c]
    if shape < 0:
        raise ValueError(f"{' '.join(cards)} holds a card twice")
    if discard is None or discard not in cards:
        return shape, None
    gone = POSITIONS[discard]
    return shape, (a > gone) + (b > gone) + (c > gone)


def hand_of(shape: int) -> tuple[Card, ...]:
    """Gives one hand of this shape, highest card first."""
    return tuple(DECK[position] for position in deals().hands[shape].tolist())
