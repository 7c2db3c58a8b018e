"""Between hands: who sits where with how many chips, where the button goes, and the antes.

With play chips everybody starts level and is dealt in until one player has every chip. In cash play people come, top
up, sit out and go. While a pot is carried over, only those who were in the hand that left it are dealt in.
"""

from service.games.common_events import StackSet
from service.games.five_card_draw import claims
from service.games.five_card_draw.commands import AtSeat, MarkLeaving, SetStack, SitDown, TopUp
from service.games.five_card_draw.events import (
    ButtonMoved,
    GameBegun,
    HandDealt,
    LeftTable,
    MarkedLeaving,
    MarkedStaying,
    SatDown,
    SatIn,
    SatOut,
    ToppedUp,
)
from service.games.five_card_draw.rules import FiveCardRules
from service.games.five_card_draw.state import FiveCardState, HandPlay, PokerSeat
from service.games.game import NEEDS_SUPERVISOR, Command, Context, Event, Refusal
from service.games.money import Money


def ready(play: HandPlay) -> list[PokerSeat]:
    """Gives the seats that would be dealt in. A player who is all in for a carried pot needs no chips."""
    return [seat for seat in play.seats.values() if not seat.sitting_out and (seat.claim if play.pot else seat.stack)]


def next_button(play: HandPlay) -> int | None:
    players = [seat.number for seat in ready(play)]
    if not players:
        return None
    return next(seat.number for seat in play.round_from(play.button or players[-1]) if seat.number in players)


def champion(rules: FiveCardRules, play: HandPlay) -> int | None:
    """Gives the seat that has won every play chip, if one has."""
    left = ready(play)
    return left[0].number if play.under_way and not rules.cash and len(left) == 1 else None


def seated(play: HandPlay, number: int) -> PokerSeat:
    if number not in play.seats:
        raise Refusal("empty_seat", f"Nobody is in seat {number}.")
    return play.seats[number]


def require_whole_chips(rules: FiveCardRules, amount: Money) -> None:
    if amount % rules.smallest_chip:
        raise Refusal("bad_amount", f"Amounts here go in steps of {rules.in_words(rules.smallest_chip)}.")


def sit_down(state: FiveCardState, command: SitDown, _context: Context) -> list[Event]:
    rules = state.rules
    least, most = rules.limits.buy_in
    if command.seat in state.play.seats:
        raise Refusal("seat_taken", f"Seat {command.seat} is taken.")
    if not rules.cash:
        if command.amount not in (None, rules.stack):
            raise Refusal("bad_amount", f"Everybody starts with {rules.in_words(rules.stack)}.")
        return [SatDown(command.seat, rules.stack)]
    if command.amount is None or not least <= command.amount <= most:
        raise Refusal("bad_amount", f"The buy-in is from {rules.in_words(least)} to {rules.in_words(most)}.")
    require_whole_chips(rules, command.amount)
    return [SatDown(command.seat, command.amount)]


def top_up(state: FiveCardState, command: TopUp, _context: Context) -> list[Event]:
    seat = seated(state.play, command.seat)
    _, most = state.rules.limits.buy_in
    if seat.claim and not seat.stack:
        raise Refusal("all_in", f"Seat {seat.number} is all in for the pot that was carried over.")
    if seat.stack + command.amount > most:
        raise Refusal("bad_amount", f"A top-up may bring a stack to {state.rules.in_words(most)} at most.")
    require_whole_chips(state.rules, command.amount)
    return [ToppedUp(seat.number, command.amount)]


def set_stack(state: FiveCardState, command: SetStack, _context: Context) -> list[Event]:
    seat = seated(state.play, command.seat)
    change = command.stack - seat.stack
    if change % state.rules.smallest_chip:  # otherwise the stack keeps any odd chips that it had
        require_whole_chips(state.rules, command.stack)
    return [StackSet(seat.number, change, command.reason)]


def sit_out(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    if seated(state.play, command.seat).sitting_out:
        raise Refusal("sitting_out", f"Seat {command.seat} is already sitting out.")
    return [SatOut(command.seat), *claims.giving_up(state.play, command.seat)]


def sit_in(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    if not seated(state.play, command.seat).sitting_out:
        raise Refusal("not_sitting_out", f"Seat {command.seat} is not sitting out.")
    return [SatIn(command.seat)]


def leave(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    left = LeftTable(command.seat, -seated(state.play, command.seat).stack)
    return [left, *claims.giving_up(state.play, command.seat)]


def mark_leaving(state: FiveCardState, command: MarkLeaving, _context: Context) -> list[Event]:
    seat = seated(state.play, command.seat).number
    return [MarkedLeaving(seat) if command.leaving else MarkedStaying(seat)]


def move_button(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    if seated(state.play, command.seat) not in ready(state.play):
        raise Refusal("not_in_hand", f"Seat {command.seat} will not be dealt in.")
    return [ButtonMoved(command.seat)]


def new_game(state: FiveCardState, _command: Command, context: Context) -> list[Event]:
    if len(ready(state.play)) > 1 and not context.supervised:
        raise Refusal(NEEDS_SUPERVISOR, "This game has no winner yet: a supervisor must end it.")
    return [GameBegun(state.rules.stack)]


def with_chips_added(play: HandPlay, event: SatDown | ToppedUp | StackSet) -> HandPlay:
    seat = play.seats.get(event.seat, PokerSeat(event.seat, 0))
    play = play.with_seats([seat._replace(stack=seat.stack + event.amount)])
    return play.with_chip_move(event.type, event.seat, event.amount)


def without_player(play: HandPlay, number: int) -> HandPlay:
    """Empties a seat. Its share of a carried pot stays in the pot, and the last player with a claim takes that."""
    seats = dict(play.seats)
    leaver = seats.pop(number)
    play = play._replace(
        seats=seats, dead_money=play.dead_money + leaver.carried, under_way=play.under_way and bool(seats)
    )
    claimants = [seat.number for seat in seats.values() if seat.claim]
    play = play.with_chip_move("left", leaver.number, -leaver.stack)
    return claims.paid_out(play, {claimants[0]: play.pot}) if len(claimants) == 1 else play


def with_fresh_stacks(play: HandPlay, stack: Money) -> HandPlay:
    for seat in play.seats.values():
        play = play.with_chip_move("game_begun", seat.number, stack - seat.stack)
    seats = {number: PokerSeat(number, stack) for number in play.seats}
    return HandPlay(seats, chip_moves=play.chip_moves, history=play.history)


def with_antes(rules: FiveCardRules, play: HandPlay, dealt: HandDealt) -> HandPlay:
    """Takes the antes. A shorter stack is all in. Whoever sits this hand out gives up any claim to a carried pot."""
    for seat in play.seats.values():
        if seat.number in dealt.seats:
            ante = min(rules.limits.ante, seat.stack)
            play = play.with_seat(seat.number, dealt_in=True, ante=ante, stack=seat.stack - ante)
        else:
            play = play.with_seat(seat.number, carried=0)._replace(dead_money=play.dead_money + seat.carried)
    return play._replace(button=dealt.button, under_way=not rules.cash)
