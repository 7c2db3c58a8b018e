"""From named cards to the shapes that `counting` numbers, and back."""

from collections.abc import Sequence

from service.games.cards import DECK, Card
from service.odds.counting import deals

POSITIONS = {card: position for position, card in enumerate(DECK)}


def shape_of(cards: Sequence[Card]) -> int:
    """Gives the shape of three known cards."""
    shape = int(deals().shape[tuple(POSITIONS[card] for card in cards)])
    if shape < 0:
        raise ValueError(f"{' '.join(cards)} holds a card twice")
    return shape


def hand_of(shape: int) -> tuple[Card, ...]:
    """Gives one hand of this shape, highest card first."""
    return tuple(DECK[position] for position in deals().hands[shape].tolist())
