"""Which card went where: the deal goes to the seats and then the dealer, and the draw cards in seat order."""

from functools import lru_cache
from typing import NamedTuple, TypeVar

from service.games.cards import UNKNOWN, Card
from service.games.custody.holds import name_of
from service.games.custody.state import Cards
from service.games.house.state import HAND, HouseRound
from service.games.observations import Place

T = TypeVar("T")


class DealtHands(NamedTuple):
    """The cards that went to each seat and to the dealer."""

    hands: dict[Place, Cards]  # each seat's first three, and the dealer's
    drawn: dict[Place, Card]
    deck: Cards  # from the top, as far as it is known

    def held_by(self, place: Place) -> Cards:
        return (*self.hands[place], self.drawn[place]) if place in self.drawn else self.hands[place]


@lru_cache(maxsize=256)
def _positions(seats: tuple[int, ...], deal: str, deal_size: int) -> list[tuple[Place, slice]]:
    """Gives the part of the deal that each hand's cards come from."""
    dealt = HAND * len(seats)
    if deal == "packets":
        hands = [slice(start, start + HAND) for start in range(0, dealt, HAND)]
    else:
        hands = [slice(turn, dealt, len(seats)) for turn in range(len(seats))]
    return [*zip(seats, hands, strict=True), ("dealer", slice(dealt, deal_size))]


def _hand_out(state: HouseRound, cards: tuple[T, ...], size: int) -> dict[Place, tuple[T, ...]]:
    return {place: cards[at] for place, at in _positions(tuple(state.wagers), state.rules.deal, size)}


def assign(state: HouseRound) -> DealtHands:
    deck = state.custody.known
    size = state.deal_size
    live = state.custody.unburned(deck)
    live += (UNKNOWN,) * (size + len(state.wagers) - len(live))
    return DealtHands(_hand_out(state, live, size), dict(zip(state.drawing, live[size:], strict=False)), deck)


def deal_names(state: HouseRound) -> list[str]:
    hands = _hand_out(state, tuple(range(state.deal_size)), state.deal_size).items()
    names = {at: f"{name_of(place)}, card {turn}" for place, hand in hands for turn, at in enumerate(hand, 1)}
    return [names[at].capitalize() for at in sorted(names)]


def wrong_draw_count(state: HouseRound) -> str | None:
    in_play = state.custody.in_play
    drawing = len(state.drawing)
    if not state.custody.by_shoe or in_play == state.deal_size + drawing:
        return None
    if in_play < state.deal_size or not state.game.swapping:
        return f"The shoe read {in_play} cards, and the deal alone takes {state.deal_size}."
    return f"Seats drawing: {drawing}. Draw cards read: {in_play - state.deal_size}."


def deal_is_anchored(state: HouseRound) -> bool:
    """Whether confirming the dealer's cards, which come last, proves that every card before them is in its place.

    It does not if one of them is unread, or if a repair moved cards of the deal: a repair at the wrong position can
    leave all the face-up cards right and a face-down discard wrong.
    """
    moved = any(repair.position <= state.deal_size for repair in state.custody.repairs)
    return not moved and UNKNOWN not in assign(state).hands["dealer"]


def whereabouts(deal: DealtHands, card: Card) -> str:
    """Says where a card really went. This can give away a folded hand, so it is told only after the round."""
    for place in deal.hands:
        if card in deal.held_by(place):
            return f"{card} was {'dealt to' if card in deal.hands[place] else 'drawn by'} {name_of(place)}."
    if card in deal.deck:
        return f"{card} was card {deal.deck.index(card) + 1} of the deck, and in no hand."
    return f"{card} was not read in this round."
