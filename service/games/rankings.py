"""Each way of ranking hands, by the name that `pitwatch compare` gives it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from service.games.cards import Card
from service.games.five_card_draw.ranking import rank
from service.games.house.ranking import strength


class Ranking(NamedTuple):
    """A way of ranking hands of one size."""

    cards: int
    strength: Callable[[Sequence[Card]], int]  # higher wins


RANKINGS = {
    "three_card": Ranking(3, strength),
    "five_card": Ranking(5, lambda cards: rank(cards).strength),
    "lowball": Ranking(5, lambda cards: rank(cards, low=True).strength),
}
