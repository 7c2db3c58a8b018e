"""Which cards went to which seat, as far as a shoe or a card-reading shuffler can tell.

Cards go out one at a time from the button's left, then each seat takes its whole draw in turn. Nothing is assigned when
it is read: hands are worked out from the readings and the draws on demand, so an undo or a burn moves them all.
No device sees the discards. Once the 52 cards are gone, the draw goes on from earlier players' discards†.
"""

from collections.abc import Sequence
from typing import NamedTuple

from service.games.cards import DECK, UNKNOWN, Card
from service.games.five_card_draw.rules import HAND
from service.games.five_card_draw.state import CARDS_OUT, Deck, Play, State


class Received(NamedTuple):
    dealt: tuple[Card, ...]
    drawn: tuple[Card, ...]

    @property
    def is_complete(self) -> bool:
        return UNKNOWN not in self.dealt + self.drawn


def cards_due(play: Play) -> int:
    """How many cards should be with the players, or have been."""
    return sum(HAND + seat.drew for seat in play.dealt) if play.stage in CARDS_OUT else 0


def cards_taken(state: State) -> int:
    """How many should have left the deck."""
    return cards_due(state.play) + len(state.deck.burned)


def stub_size(state: State) -> int:
    return state.last_stub if state.play.stage == "waiting" else max(len(DECK) - cards_taken(state), 0)


def is_counted(state: State) -> bool:
    return state.deck.counted and not state.deck.set_aside and state.play.stage in CARDS_OUT


def surplus(state: State) -> int:
    """Cards that the shoe read beyond those due; negative while some are still to come."""
    return len(state.deck.read) - cards_taken(state) if is_counted(state) else 0


def is_dealing(state: State) -> bool:
    return not state.play.had_action and surplus(state) < 0


def readings(deck: Deck) -> tuple[Card, ...]:
    """From the top of the deck. A shuffler's order fills in what a shoe could not read."""
    if not deck.counted:
        return deck.order
    return tuple(
        deck.order[at] if card == UNKNOWN and at < len(deck.order) else card for at, card in enumerate(deck.read)
    )


def received(state: State, number: int) -> Received:
    """A seat's cards, with `??` for those that nobody observed."""
    deck, seats = state.deck, state.play.dealt
    known = () if deck.set_aside else readings(deck)
    cards = [card for position, card in enumerate(known, 1) if position not in deck.burned]
    cards += [UNKNOWN] * (HAND * 2 * len(seats) - len(cards))
    place = [seat.number for seat in seats].index(number)
    first_drawn = HAND * len(seats) + sum(seat.drew for seat in seats[:place])
    dealt = cards[place : HAND * len(seats) : len(seats)][: HAND - seats[place].missing]
    return Received(tuple(dealt), tuple(cards[first_drawn : first_drawn + seats[place].drew]))


def has_readings(deck: Deck) -> bool:
    return (deck.counted or bool(deck.order)) and not deck.set_aside


def can_turn_up(deck: Deck) -> bool:
    """Whether the readings may stand in for the dealer's own entry of a card."""
    return has_readings(deck) and not deck.unverified


def certainly_held(state: State, number: int) -> tuple[Card, ...]:
    """The cards that must be in a hand after the draw. Naming any other could give away a discard."""
    seat, (dealt, drawn) = state.play.seats[number], received(state, number)
    cards = (*(() if seat.discarded else dealt), *drawn) if can_turn_up(state.deck) else ()
    return tuple(dict.fromkeys(card for card in (seat.ace, *cards) if card and card != UNKNOWN))


def fits(state: State, number: int, shown: Sequence[Card]) -> bool:
    """Whether some choice of discards turns what the seat received into this hand."""
    dealt, drawn = received(state, number)
    kept = HAND - len(drawn)
    others = set(shown) - set(drawn)
    unexplained = others - set(dealt)
    reshuffled = cards_taken(state) > len(DECK)
    elsewhere = () if state.deck.set_aside or reshuffled else readings(state.deck)
    return (
        set(drawn) - {UNKNOWN} <= set(shown)
        and len(others - unexplained) <= kept
        and len(unexplained) <= drawn.count(UNKNOWN) + min(dealt.count(UNKNOWN), kept)
        and unexplained.isdisjoint(elsewhere)
    )


def was_read_before(read: Sequence[Card], position: int, card: Card) -> bool:
    """Reshuffled discards rightly come round a second time."""
    return card in read[0 if position <= len(DECK) else len(DECK) : position - 1]
