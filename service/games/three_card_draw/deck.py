"""Which card went where, from the shoe's readings, their repairs and the shuffler's order.

A position counts from 1 at the top of the deck, burned cards included. Where sources disagree, or one card was read
at two positions, the card is unknown: so a supervisor can always resume, and whether they can tells them nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from service.games.cards import UNKNOWN, Card
from service.games.observations import Place
from service.games.three_card_draw.state import Cards, Round

T = TypeVar("T")


class Deal(NamedTuple):
    hands: dict[Place, Cards]  # each seat's first three, and the dealer's four
    drawn: dict[Place, Card]
    deck: Cards  # from the top, as far as it is known

    def held_by(self, place: Place) -> Cards:
        return (*self.hands[place], self.drawn[place]) if place in self.drawn else self.hands[place]


def repaired(state: Round) -> tuple[Cards, set[int]]:
    """The cards that left the shoe, and the positions of those that were burned."""
    if not state.repairs:
        return state.reads, set()
    cards, burned = list(state.reads), set[int]()
    for kind, position in state.repairs:
        if kind == "burned":
            burned.add(position)
        elif kind == "missed":
            cards.insert(position - 1, UNKNOWN)
            burned = {other + (other >= position) for other in burned}
        else:
            del cards[position - 1]
            burned = {other - (other > position) for other in burned}
    return tuple(cards), burned


def in_play(state: Round) -> int:
    """How many cards the shoe has given to hands."""
    return len(repaired(state)[0]) - state.burned


def agree(cards: Cards, order: Cards) -> bool:
    return all(card in (UNKNOWN, due) for card, due in zip(cards, order, strict=False))


def deal_is_anchored(state: Round) -> bool:
    """Whether confirming the dealer's four, which come last, proves that every card before them is in its place.

    It does not if one of the four is unread, or if a repair moved cards of the deal: a repair at the wrong position
    can leave all the face-up cards right and a face-down discard wrong.
    """
    moved = any(position <= state.deal_size for _, position in state.repairs)
    return not moved and UNKNOWN not in assign(state).hands["dealer"]


def _known(state: Round, cards: Cards) -> Cards:
    if not state.shoe:
        return state.order
    if state.order:
        if agree(cards, state.order):
            return state.order
        return tuple(card if card == due else UNKNOWN for card, due in zip(cards, state.order, strict=False))
    if len(set(cards)) == len(cards):
        return cards
    return tuple(card if cards.count(card) == 1 else UNKNOWN for card in cards)


def _hand_out(state: Round, cards: Sequence[T]) -> tuple[dict[Place, tuple[T, ...]], dict[Place, T]]:
    seats, dealt = len(state.wagers), tuple(cards)
    hands: dict[Place, tuple[T, ...]]
    if state.rules.deal == "packets":
        hands = {seat: dealt[3 * turn : 3 * turn + 3] for turn, seat in enumerate(state.wagers)}
    else:
        hands = {seat: dealt[turn : 3 * seats : seats] for turn, seat in enumerate(state.wagers)}
    hands["dealer"] = dealt[3 * seats : 3 * seats + 4]
    return hands, dict(zip(state.drawing, dealt[3 * seats + 4 :], strict=False))


def assign(state: Round) -> Deal:
    """Gives the deal's cards to the seats, and the draw cards to the drawing seats, in seat order."""
    cards, burned = repaired(state)
    deck = live = _known(state, cards)
    if burned:
        live = tuple(card for position, card in enumerate(deck, 1) if position not in burned)
    hands, drawn = _hand_out(state, live + (UNKNOWN,) * (state.deal_size + len(state.wagers) - len(live)))
    return Deal(hands, drawn, deck)


def last_position(state: Round) -> int:
    """The last position that a repair can name. Without a shoe, that is as far as a deal could go."""
    return len(repaired(state)[0]) if state.shoe else state.deal_size + len(state.wagers) + state.burned


def position_names(state: Round) -> list[str]:
    """What became of each position, so that a repair can name one without seeing a card."""
    burned = repaired(state)[1]
    positions = range(1, last_position(state) + 1)
    live = [position for position in positions if position not in burned]
    names = dict.fromkeys(burned, "Burned")
    names |= {position: f"Draw card {turn}" for turn, position in enumerate(live[state.deal_size :], 1)}
    for place, hand in _hand_out(state, live)[0].items():
        names |= {position: f"{name_of(place).capitalize()}, card {turn}" for turn, position in enumerate(hand, 1)}
    return [names[position] for position in positions]


def name_of(place: Place) -> str:
    return "the dealer" if place == "dealer" else f"seat {place}"


def whereabouts(deal: Deal, card: Card) -> str:
    """Where a card really went. This can give away a folded hand, so it is told only after the round."""
    for place in deal.hands:
        if card in deal.held_by(place):
            return f"{card} was {'dealt to' if card in deal.hands[place] else 'drawn by'} {name_of(place)}."
    if card in deal.deck:
        return f"{card} was card {deal.deck.index(card) + 1} of the deck, and in no hand."
    return f"{card} was not read in this round."
