"""Model players, honest and not, for the demo and the detectors' benchmark.

Every player is handed the hidden cards, and the honest ones do not look. They play for the default paytables.

    move = PLAYERS["sees_draw_card"](Sight(cards, next_card, dealer_cards), rng)
"""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import NamedTuple

from service.games.cards import DECK, Card
from service.games.three_card_draw.ranking import category, strength
from service.games.three_card_draw.settlement import Decision, Paytables, final_hand
from service.odds import Odds, odds_for
from service.surveillance.detectors.deal import INDEX, level, level_bonuses
from service.surveillance.detectors.dealer_hand import level_chances

_PAYS = Paytables()
_FOLD_VALUE = -1


class Sight(NamedTuple):
    cards: tuple[Card, ...]
    next_card: Card  # what this seat would get if it drew
    dealer_cards: tuple[Card, ...]


class Move(NamedTuple):
    decision: Decision
    discard: Card | None = None


Player = Callable[[Sight, Random], Move]


@cache
def _odds() -> Odds:
    return odds_for(_PAYS)


def _moves(cards: tuple[Card, ...]) -> list[Move]:
    return [Move("stand"), *(Move("draw", card) for card in cards), Move("fold")]


def expert(sight: Sight, _rng: Random) -> Move:
    best = _odds().choices(sight.cards).best()
    return Move(best.decision, best.discard)


def random_player(sight: Sight, rng: Random) -> Move:
    return rng.choice(_moves(sight.cards))


def sloppy(sight: Sight, rng: Random) -> Move:
    """Plays one hand in five at random, and otherwise stands on a pair and throws the lowest card of anything less."""
    if rng.random() < 0.2:
        return random_player(sight, rng)
    return Move("stand") if category(strength(sight.cards)) else Move("draw", min(sight.cards, key=DECK.index))


def _final(sight: Sight, move: Move) -> tuple[Card, ...]:
    return final_hand(sight.cards, move.discard, sight.next_card) if move.discard else sight.cards


def _strongest(sight: Sight, moves: list[Move]) -> Move:
    """Whichever is made, the dealer lacks the same four cards, so the strongest hand is worth most."""
    return max(moves, key=lambda move: strength(_final(sight, move)))


def sees_draw_card(sight: Sight, _rng: Random) -> Move:
    move = _strongest(sight, _moves(sight.cards)[:-1])
    final = level(tuple(INDEX[card] for card in _final(sight, move)))
    dealer = level_chances(sum(1 << INDEX[card] for card in (*sight.cards, sight.next_card)))
    value = 2 * (dealer[:final].sum() - dealer[final + 1 :].sum()) + level_bonuses()[final]
    return move if value >= _FOLD_VALUE else Move("fold")


def sees_draw_card_for_discard(sight: Sight, rng: Random) -> Move:
    """Folds, stands and draws like an expert, so that nothing looks odd, and uses the card only to pick the discard."""
    usual = expert(sight, rng)
    return _strongest(sight, [usual, *_moves(sight.cards)[1:-1]]) if usual.decision == "draw" else usual


def sees_draw_card_half_the_time(sight: Sight, rng: Random) -> Move:
    return (sees_draw_card if rng.random() < 0.5 else expert)(sight, rng)


def sees_dealer_hand(sight: Sight, _rng: Random) -> Move:
    dealer = max(strength(set(sight.dealer_cards) - {card}) for card in sight.dealer_cards)
    stub = [card for card in DECK if card not in sight.cards and card not in sight.dealer_cards]

    def gain(final: tuple[Card, ...]) -> int:
        hand = strength(final)
        return 2 * ((hand > dealer) - (hand < dealer)) + _PAYS.bonus_pay(category(hand))

    def value(move: Move) -> float:
        if move.discard:
            kept = [card for card in sight.cards if card != move.discard]
            return sum(gain((*kept, card)) for card in stub) / len(stub)
        return _FOLD_VALUE if move.decision == "fold" else gain(sight.cards)

    return max(_moves(sight.cards), key=value)


HONEST: dict[str, Player] = {"expert": expert, "sloppy": sloppy, "random": random_player}
CHEATS: dict[str, Player] = {
    "sees_draw_card": sees_draw_card,
    "sees_draw_card_for_discard": sees_draw_card_for_discard,
    "sees_draw_card_half_the_time": sees_draw_card_half_the_time,
    "sees_dealer_hand": sees_dealer_hand,
}
PLAYERS = HONEST | CHEATS
