"""Simulated players: who sits down, what they stake, and how they play."""

from random import Random
from typing import NamedTuple

from service.games.cards import DECK, Card
from service.games.house.rules import Limits
from service.games.money import Money
from service.games.three_card_draw.ranking import category, strength
from service.games.three_card_draw.rules import Wager
from service.games.three_card_draw.settlement import Decision, Paytables
from service.odds import odds_for

_ANTES = {1: 40, 2: 30, 3: 8, 5: 14, 10: 6, 20: 2}  # how often each multiple of the minimum is staked
_FIRST3 = {0: 40, 1: 15, 2: 15, 5: 25, 10: 5}
_CASUAL_SHARE = 0.3

Move = tuple[Decision, Card | None]


class Guest(NamedTuple):
    name: str
    wager: Wager
    casual: bool


def _stake(rng: Random, multiples: dict[int, int], limits: tuple[Money, Money]) -> Money:
    [multiple] = rng.choices(list(multiples), list(multiples.values()))
    return min(multiple * (limits[0] or 100), limits[1])


def new_wager(rng: Random, limits: Limits) -> Wager:
    return Wager(_stake(rng, _ANTES, limits.ante), _stake(rng, _FIRST3, limits.of("first3")))


def new_guest(rng: Random, name: str, limits: Limits, best_play: bool) -> Guest:
    return Guest(name, new_wager(rng, limits), casual=rng.random() < _CASUAL_SHARE and not best_play)


def move_of(guest: Guest, cards: tuple[Card, ...], paytables: Paytables) -> Move:
    """A casual player never folds, stands on a pair or better, and otherwise throws the lowest card."""
    if not guest.casual:
        play = odds_for(paytables).choices(cards).best(*guest.wager)
        return play.decision, play.discard
    return ("stand", None) if category(strength(cards)) else ("draw", min(cards, key=DECK.index))
