"""Model players of any house game, honest and not, for simulations, the demo and the detectors' benchmark.

Every player is handed the hidden cards, and the honest ones do not look.

    move = PLAYERS["sees_draw_card"](Sight(game, cards, next_card, dealer_cards), rng)
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from service.games.cards import Card
from service.games.house.definition import FOLD, Definition, Stakes
from service.games.house.ranking import Category, category, strength
from service.odds.counting import CARDS, Floats, Integers, deals
from service.odds.dealer import dealer_hands
from service.odds.payoffs import payoffs_of
from service.odds.pricing import odds_of
from service.odds.shapes import POSITIONS


class Sight(NamedTuple):
    """All that a seat could see or peek at when it decides."""

    game: Definition
    cards: tuple[Card, ...]
    next_card: Card  # what this seat would get if it drew
    dealer_cards: tuple[Card, ...]
    stakes: Stakes = (1,)


class PlayerMove(NamedTuple):
    decision: str
    discard: Card | None = None


Player = Callable[[Sight, Random], PlayerMove]


def expert(sight: Sight, _rng: Random) -> PlayerMove:
    best = odds_of(sight.game).choices(sight.cards).best(sight.stakes)
    return PlayerMove(best.decision, best.discard)


def casual(sight: Sight, _rng: Random) -> PlayerMove:
    """Plays as a beginner, who never folds or raises, keeps a pair or better, and otherwise throws the lowest card."""
    usual = sight.game.usual_decision
    standing = [each for each in sight.game.decisions if not each.swap and not each.needs]
    if standing and (not usual.swap or category(strength(sight.cards)) >= Category.PAIR):
        return PlayerMove(min(standing, key=lambda each: each.bet).name)
    return PlayerMove(usual.name, min(sight.cards, key=POSITIONS.__getitem__))


def random_player(sight: Sight, rng: Random) -> PlayerMove:
    allowed = [each for each in sight.game.decisions if each.allows(strength(sight.cards))]
    moves = [PlayerMove(each.name, card) for each in allowed for card in (sight.cards if each.swap else [None])]
    return rng.choice([*moves, PlayerMove(FOLD)])


def sloppy(sight: Sight, rng: Random) -> PlayerMove:
    return (random_player if rng.random() < 0.2 else casual)(sight, rng)


class _Hand:
    """A hand as the odds number it."""

    def __init__(self, sight: Sight) -> None:
        self.cards = sorted(sight.cards, key=POSITIONS.__getitem__, reverse=True)
        self.places = _places(self.cards)
        self.payoffs = payoffs_of(sight.game)
        shape = deals().shape[tuple(self.places)]
        self.rows = self.payoffs.rows[shape]
        self._allowed = odds_of(sight.game).gains.allowed[shape]

    def finals(self, drawn: Integers) -> Integers:
        """Gives the final level by move and draw card."""
        return np.asarray(self.payoffs.finals(self.places[None], drawn[None])[0])

    def best(self, values: Floats, decision: str | None = None) -> PlayerMove:
        moves = self.payoffs.moves
        open_to = [
            place for place, move in enumerate(moves) if self._allowed[place] and decision in (None, move.decision)
        ]
        name, discard = moves[max(open_to, key=lambda place: round(float(values[place]), 9))]
        return PlayerMove(name, None if discard is None else self.cards[discard])


def _places(cards: Sequence[Card]) -> Integers:
    return np.array([POSITIONS[card] for card in cards])


def _knowing_draw_card(sight: Sight, decision: str | None = None) -> PlayerMove:
    hand = _Hand(sight)
    seen = _places((*sight.cards, sight.next_card))
    chances = dealer_hands(sight.game.dealer.cards).level_chances(list(seen))
    gains = hand.payoffs.against(hand.rows[:, None], hand.finals(seen[3:]), np.arange(len(chances)))
    return hand.best(gains @ chances, decision)


def sees_draw_card(sight: Sight, _rng: Random) -> PlayerMove:
    return _knowing_draw_card(sight)


def sees_draw_card_for_discard(sight: Sight, rng: Random) -> PlayerMove:
    """Folds, stands and draws like an expert, so that nothing looks odd, and uses the card only to pick the discard."""
    usual = expert(sight, rng)
    return _knowing_draw_card(sight, usual.decision) if usual.discard else usual


def sees_draw_card_half_the_time(sight: Sight, rng: Random) -> PlayerMove:
    return (sees_draw_card if rng.random() < 0.5 else expert)(sight, rng)


def sees_dealer_hand(sight: Sight, _rng: Random) -> PlayerMove:
    hand = _Hand(sight)
    dealer = _places(sight.dealer_cards)
    finals = hand.finals(np.delete(CARDS, [*hand.places, *dealer]))
    return hand.best(hand.payoffs.against(hand.rows[:, None], finals, deals().best_level(*dealer)).mean(axis=1))


def sees_dealer_card(sight: Sight, _rng: Random) -> PlayerMove:
    """Plays best for the dealer's last card, which is the bottom of the packet."""
    hand = _Hand(sight)
    seen = _places(sight.dealer_cards[-1:])
    drawn = np.delete(CARDS, [*hand.places, *seen]) if sight.game.swapping else seen
    finals = hand.finals(drawn)
    gone = list(hand.places[:, None])
    if sight.game.swapping:
        gone.append(drawn)
    ways = dealer_hands(sight.game.dealer.cards).standings(finals, hand.payoffs.qualifier, gone, (seen,))
    return hand.best((hand.payoffs.gains[hand.rows[:, None], finals] * np.stack(ways, axis=-1)).sum(axis=(1, 2)))


def sees_dealer_card_half_the_time(sight: Sight, rng: Random) -> PlayerMove:
    return (sees_dealer_card if rng.random() < 0.5 else expert)(sight, rng)


HONEST: dict[str, Player] = {"expert": expert, "sloppy": sloppy, "random": random_player}
_CHEATS = (
    sees_draw_card,
    sees_draw_card_for_discard,
    sees_draw_card_half_the_time,
    sees_dealer_hand,
    sees_dealer_card,
    sees_dealer_card_half_the_time,
)
PLAYERS: dict[str, Player] = HONEST | {cheat.__name__: cheat for cheat in _CHEATS}
