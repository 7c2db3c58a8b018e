"""Commands for the betting and the draw, and for the irregularities that come up during them.

Nothing here reads a face-down card, so no refusal can give one away. A four-card draw is judged on the ace that the
player shows; whether the seat was really dealt that ace comes out at the showdown.
"""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody.commands import TakeCards, doubts_on_taking, strays_to_take
from service.games.custody.state import Cards
from service.games.five_card_draw import betting, openers, seating
from service.games.five_card_draw.commands import AtSeat, Bet, Draw, Fold, Foul, ShortHand, WithReason
from service.games.five_card_draw.deck import is_dealing
from service.games.five_card_draw.events import (
    BettingAction,
    DeclaredOpen,
    FifthCardGiven,
    FoundShort,
    HandDealt,
    HandFouled,
    Misdealt,
    OpenersFalse,
    SeatActed,
    SeatDrew,
    SeatFolded,
)
from service.games.five_card_draw.rules import HAND, FiveCardRules
from service.games.five_card_draw.state import FiveCardState, HandPlay, PokerSeat
from service.games.game import Command, Context, Event, Refusal
from service.games.money import Money

WITH_AN_ACE = HAND - 1


def in_hand(play: HandPlay, number: int) -> PokerSeat:
    seat = seating.seated(play, number)
    if not seat.live:
        raise Refusal("not_in_hand", f"Seat {number} is not in this hand.")
    return seat


def _to_move(play: HandPlay, number: int) -> PokerSeat:
    if number != play.turn:
        raise Refusal("out_of_turn", f"It is seat {play.turn}’s turn, not seat {number}’s.")
    return play.seats[number]


def _dealt(state: FiveCardState, taken: Cards, context: Context) -> list[Event]:
    play = state.play
    custody = state.custody
    again = play.stage == "misdeal"
    players = play.dealt if again else seating.ready(play)
    dealt = HandDealt(
        seats=sorted(seat.number for seat in players),
        button=play.button if again else seating.next_button(play),
        again=again,
        counted=custody.sources.shoe and context.shoe_online,
        cards=taken,
        order=custody.next_order,
    )
    return [dealt, *doubts_on_taking(custody, taken)]


def deal(state: FiveCardState, _command: Command, context: Context) -> list[Event]:
    return _dealt(state, (), context)


def take_cards(state: FiveCardState, command: TakeCards, context: Context) -> list[Event]:
    return _dealt(state, strays_to_take(state.custody, command.last), context)


def misdeal(_state: FiveCardState, command: WithReason, _context: Context) -> list[Event]:
    return _misdealt(command.reason)


def _misdealt(reason: str | None) -> list[Event]:
    return [Misdealt(reason), AlertRaised(AlertKind.MISDEAL, "The dealer called a misdeal, and deals again.")]


def _acted(options: betting.BettingOptions, action: BettingAction, to: Money) -> list[Event]:
    return [SeatActed(options.seat.number, action, to, all_in=to == options.all_in_to)]


def check_or_call(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    seat = _to_move(state.play, command.seat)
    options = betting.options(state.rules, state.play)
    return _acted(options, "call" if options.call else "check", betting.bet_of(state.play, seat) + options.call)


def bet_or_raise(state: FiveCardState, command: Bet, _context: Context) -> list[Event]:
    _to_move(state.play, command.seat)
    options = betting.options(state.rules, state.play)
    assert options.raise_to is not None
    least, most = options.raise_to
    to = command.to or least
    if not least <= to <= most:
        in_words = state.rules.in_words
        allowed = in_words(least) if least == most else f"from {in_words(least)} to {in_words(most)}"
        raise Refusal("bad_amount", f"Seat {command.seat} may make it {allowed}.")
    if to not in options.raise_to:
        seating.require_whole_chips(state.rules, to)
    return _acted(options, "raise" if state.play.bet else "bet", to)


def all_in(state: FiveCardState, command: AtSeat, context: Context) -> list[Event]:
    to = betting.options(state.rules, state.play).all_in_to
    if to <= state.play.bet:
        return check_or_call(state, command, context)
    return bet_or_raise(state, Bet.model_construct(seat=command.seat, to=to), context)


def fold(state: FiveCardState, command: Fold, _context: Context) -> list[Event]:
    seat = in_hand(state.play, command.seat) if command.out_of_turn else _to_move(state.play, command.seat)
    return [SeatFolded(seat.number, in_turn=seat.number == state.play.turn)]


def draw_choices(rules: FiveCardRules, seat: PokerSeat) -> list[int]:
    """Gives the numbers of cards that a seat may throw away. Unless the limit is five, even a short hand keeps one."""
    counts = set(range(rules.draw_limit + 1))
    if rules.four_with_ace:
        counts.add(WITH_AN_ACE)
    most = HAND - seat.missing
    if rules.draw_limit < HAND:
        most -= 1
    return sorted(count for count in counts if count <= most)


def draw(state: FiveCardState, command: Draw, _context: Context) -> list[Event]:
    rules = state.rules
    seat = _to_move(state.play, command.seat)
    choices = draw_choices(rules, seat)
    if command.cards not in choices:
        allowed = ", ".join(map(str, choices))
        raise Refusal("draw_limit", f"Seat {seat.number} may swap {allowed} cards, and no other number.")
    ace = command.ace if command.cards > rules.draw_limit else None
    if command.cards > rules.draw_limit and not (ace and ace[0] == "A"):
        raise Refusal("needs_ace", "To draw four, the player must show that the card kept is an ace.")
    if ace and any(other.ace == ace for other in state.play.dealt):
        raise Refusal("duplicate_card", "Another seat has already shown that ace.")
    return [SeatDrew(seat.number, command.cards, ace)]


def forced_move(state: FiveCardState) -> str:
    """Gives what the seat to act does when its time runs out."""
    if state.play.stage == "drawing":
        return "stand pat"
    return "fold" if betting.options(state.rules, state.play).call else "check"


def timed_out(state: FiveCardState, seat: int) -> list[Event]:
    match forced_move(state):
        case "stand pat":
            return [SeatDrew(seat, cards=0, ace=None, timed_out=True)]
        case "fold":
            return [SeatFolded(seat, in_turn=True, timed_out=True)]
    return [SeatActed(seat, "check", state.play.bet, all_in=False, timed_out=True)]


def time_out(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    _to_move(state.play, command.seat)
    return timed_out(state, command.seat)


def short_hand(state: FiveCardState, command: ShortHand, _context: Context) -> list[Event]:
    """Gives the remedy for a short hand, which depends on whose it is and on how far play has gone."""
    play = state.play
    missing = HAND - command.holds
    seat = in_hand(play, command.seat)
    if seat.discarded is not None:
        raise Refusal("already_drew", f"Seat {seat.number} has drawn, so a short hand is a fouled hand.")
    if seat.number == play.button and missing == 1 and not seat.missing:
        return [FifthCardGiven(seat.number, in_order=is_dealing(state))]
    if not play.had_action:
        return _misdealt(f"seat {seat.number} has {command.holds} cards")
    return [FoundShort(seat.number, missing)]


def foul(state: FiveCardState, command: Foul, _context: Context) -> list[Event]:
    return [HandFouled(in_hand(state.play, command.seat).number, command.reason)]


def false_openers(state: FiveCardState, _command: Command, _context: Context) -> list[Event]:
    assert state.play.opener is not None
    return [OpenersFalse(state.play.opener)]


def declare_open(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    if in_hand(state.play, command.seat).number not in openers.may_declare(state.play):
        raise Refusal("passed", f"Seat {command.seat} passed with these cards, and cannot declare the pot open.")
    return [DeclaredOpen(command.seat)]
