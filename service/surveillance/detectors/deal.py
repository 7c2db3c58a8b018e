"""A round's cards as the detectors count them: a card is its position in DECK, and a set of cards is a bit mask."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from service.evidence.played import PlayedHand, PlayedRound
from service.games.cards import DECK, Card
from service.games.three_card_draw.ranking import Category
from service.games.three_card_draw.settlement import Paytables
from service.odds import odds_for
from service.odds.counting import Integers, deals

INDEX = {card: index for index, card in enumerate(DECK)}
_ALL = (1 << len(DECK)) - 1

MODEL_PAYS = Paytables()
"""What the cheats in mind play for. Other pays change few of their moves, and no bet's fairness."""

Three = tuple[int, ...]  # highest first


class Seat(NamedTuple):
    hand: PlayedHand
    cards: Three
    next_card: int | None  # what it drew, or would have drawn; None if that never came to light
    stub: int  # the cards that this could have been: those in no hand at the seat's turn


class Deal(NamedTuple):
    seats: list[Seat]
    held: int  # every card that went to a seat
    dealer_level: int


@cache
def levels(a: int, b: int) -> list[int]:
    """The level, among the 741 strengths, of these two cards with each third one; -1 for a card twice."""
    row: list[int] = deals().level[a, b].tolist()
    row[a] = row[b] = -1
    return row


def level(three: Three) -> int:
    return levels(three[0], three[1])[three[2]]


def best_level(cards: tuple[int, ...]) -> int:
    return max(map(level, combinations(cards, 3)))


@cache
def usual_move(three: Three) -> tuple[str, int]:
    """Best play's decision, and the position of its discard if it had to draw."""
    choices = odds_for(MODEL_PAYS).choices(DECK[card] for card in three)
    return choices.best().decision, max(range(3), key=lambda position: choices.draws[position].ways)


def habit(is_best: bool) -> float:
    """How often a player who does not look is thought to make a move."""
    return 0.9 if is_best else 0.05


@cache
def level_bonuses() -> Integers:
    return np.array([MODEL_PAYS.bonus_pay(hand) for hand in Category])[deals().categories]


def three_of(hand: PlayedHand) -> Three | None:
    if len(hand.cards) != 3:
        return None
    high, middle, low = sorted([INDEX.get(card, -1) for card in hand.cards], reverse=True)
    return (high, middle, low) if high > middle > low >= 0 else None


def _draws(hands: list[PlayedHand]) -> list[Card | None]:
    return [hand.drawn for hand in hands if hand.decision == "draw"]


def read_deal(played: PlayedRound, hands: list[PlayedHand]) -> Deal | None:
    """None unless every card was observed, each once. `hands` are in seat order."""
    threes = [three for hand in hands if (three := three_of(hand))]
    dealer = tuple(INDEX[card] for card in played.dealer_cards if card in INDEX)
    draws = [INDEX[card] for card in _draws(hands) if card in INDEX]
    first = [card for three in threes for card in three]
    if len(dealer) != 4 or len({*first, *dealer, *draws}) != 3 * len(hands) + 4 + len(_draws(hands)):
        return None
    stub = _ALL - sum(1 << card for card in (*first, *dealer))
    coming = [*draws, _card_left_on_top(played.deck, {*first, *dealer, *draws})]
    seats, taken = [], 0
    for hand, three in zip(hands, threes, strict=True):
        seats.append(Seat(hand, three, coming[taken], stub))
        if hand.decision == "draw":
            stub -= 1 << draws[taken]
            taken += 1
    return Deal(seats, _ALL - stub - sum(1 << card for card in dealer), best_level(dealer))


def _card_left_on_top(deck: tuple[Card, ...], dealt: set[int]) -> int | None:
    left = None
    for card in reversed(deck):
        if INDEX.get(card) in dealt:
            break
        left = INDEX.get(card)
    return left


def dealing_order(played: PlayedRound, hands: list[PlayedHand]) -> list[Card | None]:
    """The top of the deck, rebuilt from the hands."""
    packets = [hand.cards for hand in hands]
    turns = packets if played.deal == "packets" else list(zip(*packets, strict=True))
    return [*(card for turn in turns for card in turn), *played.dealer_cards, *_draws(hands)]
