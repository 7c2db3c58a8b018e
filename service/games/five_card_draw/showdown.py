"""Hands are turned up or mucked, and what is shown is checked against what was dealt.

The service shows a seat's cards only once that seat has turned them up, and then only those that it must be holding.
A hand that does not fit the readings holds the table rather than being refused, so nobody can try guesses.
"""

from collections.abc import Sequence

from service.games.alerts import AlertKind
from service.games.cards import Card
from service.games.custody.events import TableHeld
from service.games.custody.holds import hold, hold_and_alert, hold_for_stub_card
from service.games.five_card_draw.commands import AtSeat, ShowHand
from service.games.five_card_draw.deck import certainly_held, deal_progress, fits, received, wrong_count
from service.games.five_card_draw.events import HandMucked, HandSeen, HandShown, HandTurnedUp, ShownBy
from service.games.five_card_draw.moves import in_hand
from service.games.five_card_draw.rules import HAND
from service.games.five_card_draw.settlement import must_show
from service.games.five_card_draw.state import FiveCardState, PokerSeat
from service.games.game import NEEDS_SUPERVISOR, Context, Event, Refusal
from service.games.observations import Seen


def _miscounted(state: FiveCardState) -> list[Event]:
    message = wrong_count(state)
    return hold(state.custody, TableHeld("draw_count", message, needs_supervisor=False)) if message else []


def _misfit(state: FiveCardState, number: int, cards: Sequence[Card]) -> list[Event]:
    dealt, drawn = received(state, number)
    detail = (
        f"Seat {number} was dealt {' '.join(dealt)}, drew {' '.join(drawn) or 'none'} and showed {' '.join(cards)}."
    )
    message = f"Seat {number}’s hand does not fit the cards that it was dealt."
    return hold_and_alert(state.custody, AlertKind.CARD_MISMATCH, message, number, detail, cards=tuple(cards))


def _shown(state: FiveCardState, seat: PokerSeat, cards: Sequence[Card], by: ShownBy) -> list[Event]:
    if held := _miscounted(state):
        return held
    in_stub = deal_progress(state).found_in_stub(cards)
    if in_stub and state.custody.by_hand:
        return hold_for_stub_card(state.custody, seat.number, in_stub)
    if in_stub or not fits(state, seat.number, cards):
        return _misfit(state, seat.number, cards)
    return [HandShown(seat.number, tuple(cards), by)]


def _turned_up(state: FiveCardState, seat: PokerSeat) -> list[Event]:
    if seat.turned_up:
        raise Refusal("already_shown", f"Seat {seat.number}’s hand is face up: enter its five cards.")
    if held := _miscounted(state):
        return held
    cards = certainly_held(state, seat.number)
    if len(cards) == HAND:
        return _shown(state, seat, cards, "read")
    return [HandTurnedUp(seat.number)]


def _shown_twice(state: FiveCardState, seat: PokerSeat, cards: Sequence[Card]) -> Card | None:
    face_up = [card for other in state.play.dealt if other.number != seat.number for card in other.shown]
    return next((card for card in cards if card in face_up or cards.count(card) > 1), None)


def _called(state: FiveCardState, number: int) -> PokerSeat:
    seat = in_hand(state.play, number)
    if not must_show(state.rules, state.play, seat):
        raise Refusal("uncalled", f"Seat {number} has the last hand left, and wins without showing.")
    return seat


def show(state: FiveCardState, command: ShowHand, context: Context) -> list[Event]:
    seat = _called(state, command.seat)
    if command.cards is None:
        return _turned_up(state, seat)
    if twice := _shown_twice(state, seat, command.cards):
        raise Refusal("duplicate_card", f"{twice} is entered twice. If there are two on the felt, hold the table.")
    if seat.ace and seat.ace not in command.cards and not context.supervised:
        raise Refusal(NEEDS_SUPERVISOR, f"Seat {seat.number} showed {seat.ace} to draw four, but this hand lacks it.")
    return _shown(state, seat, command.cards, "typed")


def muck(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    seat = _called(state, command.seat)
    if seat.turned_up:
        raise Refusal("already_shown", f"Seat {seat.number}’s hand is face up, and the cards speak for themselves.")
    return [HandMucked(seat.number)]


def seen(state: FiveCardState, sight: Seen) -> list[Event]:
    """Takes a hand from the camera. Its word is enough where a reader bears it out, or else the dealer confirms it."""
    seat = state.play.seats.get(sight.place) if isinstance(sight.place, int) else None
    cards = tuple(sorted(set(sight.cards)))
    if seat is None or not must_show(state.rules, state.play, seat) or state.custody.hold or len(cards) != HAND:
        return []
    if (seat.number, cards) in state.seen:
        return []
    noted = HandSeen(seat.number, cards)
    if seat.shown:
        if set(seat.shown) == set(cards):
            return [noted]
        message = f"The camera sees other cards at seat {seat.number} than those entered."
        return [noted, *hold_and_alert(state.custody, AlertKind.CARD_MISMATCH, message, seat.number)]
    borne_out = received(state, seat.number).is_complete and (seat.ace is None or seat.ace in cards)
    if borne_out and not _shown_twice(state, seat, cards):
        return [noted, *_shown(state, seat, cards, "camera")]
    return [noted]
