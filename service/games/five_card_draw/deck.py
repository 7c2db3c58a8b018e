"""Which cards went to which seat, as far as a shoe or a card-reading shuffler can tell.

Cards go out one at a time from the button's left, then each seat takes its whole draw in turn. Nothing is assigned when
it is read: hands are worked out from the readings and the draws on demand, so an undo or a burn moves them all.
No device sees the discards. Once the 52 cards are gone, the draw goes on from earlier players' discards†.
"""

from collections.abc import Sequence
from typing import NamedTuple

from service.games.cards import DECK, UNKNOWN, Card
from service.games.custody.state import Custody, DealProgress, undisputed
from service.games.five_card_draw.rules import HAND
from service.games.five_card_draw.state import CARDS_OUT, ENDED, TURNS, FiveCardState, HandPlay


class ReceivedCards(NamedTuple):
    """The cards that one seat was dealt, and those that it drew."""

    dealt: tuple[Card, ...]
    drawn: tuple[Card, ...]

    @property
    def is_complete(self) -> bool:
        return UNKNOWN not in self.dealt + self.drawn


def cards_due(play: HandPlay) -> int:
    """Gives the number of cards that should be with the players, or have been."""
    return sum(HAND + seat.drew for seat in play.dealt) if play.stage in CARDS_OUT else 0


def cards_taken(state: FiveCardState) -> int:
    """Gives the number of cards that should have left the deck."""
    return cards_due(state.play) + len(state.custody.burned)


def stub_size(state: FiveCardState) -> int:
    return state.custody.last_stub if state.play.stage == "waiting" else max(len(DECK) - cards_taken(state), 0)


def is_counted(state: FiveCardState) -> bool:
    return state.custody.by_shoe and state.custody.dealt


def surplus(state: FiveCardState) -> int:
    """Gives the number of cards that the shoe read beyond those due. It is negative while some are still to come."""
    return state.custody.in_play - cards_due(state.play) if is_counted(state) else 0


def wrong_count(state: FiveCardState) -> str | None:
    read = len(state.custody.cards)
    due = cards_taken(state)
    return f"The shoe has read {read} cards, but the deal and the draws come to {due}." if surplus(state) else None


def is_dealing(state: FiveCardState) -> bool:
    return not state.play.had_action and surplus(state) < 0


def _entered(play: HandPlay) -> tuple[Card, ...]:
    """Gives the cards of the hands that were shown, and each ace that was shown to draw four."""
    return tuple(card for seat in play.seats.values() for card in (*seat.shown, seat.ace) if card)


def deal_progress(state: FiveCardState) -> DealProgress:
    stage = state.play.stage
    taken = cards_taken(state)
    owed = stage in ("second_bets", "showdown") and not state.revealed and surplus(state) < 0
    return DealProgress(
        state.custody,
        at_stake=stage != "waiting",
        takes_cards=owed or stage in (*TURNS, "openers"),
        cards_to_come=owed or stage in ("first_bets", "openers", "drawing"),
        untouched=stage in TURNS and not (state.play.had_action or state.custody.reads),
        revealed=state.revealed,
        played_out=stage in ENDED,
        cards_due=taken,
        most_cards=taken,
        stub_size=stub_size(state),
        entered=_entered(state.play) if stage in ENDED else (),
    )


def deal_names(play: HandPlay) -> list[str]:
    return [f"Seat {seat.number}, card {turn + 1}" for turn in range(HAND) for seat in play.dealt]


def readings(custody: Custody) -> tuple[Card, ...]:
    """Gives the cards from the top of the deck. A shuffler's order fills in what a shoe could not read."""
    cards = custody.cards
    order = custody.order
    if not custody.counted:
        return order
    if custody.holds:  # only then can readings be in dispute
        return undisputed(cards[: len(DECK)], order)[: len(cards)] + cards[len(DECK) :]
    return tuple(order[at] if card == UNKNOWN and at < len(order) else card for at, card in enumerate(cards))


def received(state: FiveCardState, number: int) -> ReceivedCards:
    """Gives a seat's cards, with `??` for those that nobody observed."""
    custody = state.custody
    seats = state.play.dealt
    cards = [] if custody.set_aside else list(custody.unburned(readings(custody)))
    cards += [UNKNOWN] * (HAND * 2 * len(seats) - len(cards))
    place = [seat.number for seat in seats].index(number)
    first_drawn = HAND * len(seats) + sum(seat.drew for seat in seats[:place])
    dealt = cards[place : HAND * len(seats) : len(seats)][: HAND - seats[place].missing]
    return ReceivedCards(tuple(dealt), tuple(cards[first_drawn : first_drawn + seats[place].drew]))


def can_turn_up(custody: Custody) -> bool:
    """Whether the readings may stand in for the dealer's own entry of a card."""
    return custody.dealt and not custody.by_hand and not custody.unverified


def certainly_held(state: FiveCardState, number: int) -> tuple[Card, ...]:
    """Gives the cards that must be in a hand after the draw. Naming any other could give away a discard."""
    seat = state.play.seats[number]
    dealt, drawn = received(state, number)
    cards = (*(() if seat.discarded else dealt), *drawn) if can_turn_up(state.custody) else ()
    return tuple(dict.fromkeys(card for card in (seat.ace, *cards) if card and card != UNKNOWN))


def fits(state: FiveCardState, number: int, shown: Sequence[Card]) -> bool:
    """Whether some choice of discards turns what the seat received into this hand."""
    dealt, drawn = received(state, number)
    kept = HAND - len(drawn)
    others = set(shown) - set(drawn)
    unexplained = others - set(dealt)
    reshuffled = cards_taken(state) > len(DECK)
    elsewhere = () if state.custody.set_aside or reshuffled else readings(state.custody)
    return (
        set(drawn) - {UNKNOWN} <= set(shown)
        and len(others - unexplained) <= kept
        and len(unexplained) <= drawn.count(UNKNOWN) + min(dealt.count(UNKNOWN), kept)
        and unexplained.isdisjoint(elsewhere)
    )
