"""Commands for the betting and the draw, and for the irregularities that come up during them.

Nothing here reads a face-down card, so no refusal can give one away. A four-card draw is judged on the ace that the
player shows; whether the seat was really dealt that ace comes out at the showdown.
"""

from service.games.alerts import AlertKind, AlertRaised
from service.games.custody.commands import TakeCards, doubts_on_taking, strays_to_take
from service.games.custody.state import Cards
from service.games.five_card_draw import betting, openers, seating
from service.games.five_card_draw.commands import AtSeat, Bet, Deal, Draw, Fold, Foul, ShortHand, WithReason
from service.games.five_card_draw.deck import is_dealing
from service.games.five_card_draw.rules import HAND, FiveCardRules
from service.games.five_card_draw.state import FiveCardState, HandPlay, PokerSeat
from service.games.game import Command, Context, Event, Json, Refusal, Untyped
from service.games.money import Money

WITH_AN_ACE = HAND - 1


def in_hand(play: HandPlay, number: int) -> PokerSeat:
    if not (seat := seating.seated(play, number)).live:
        raise Refusal("not_in_hand", f"Seat {number} is not in this hand.")
    return seat


def _to_move(play: HandPlay, number: int) -> PokerSeat:
    if number != play.turn:
        raise Refusal("out_of_turn", f"It is seat {play.turn}’s turn, not seat {number}’s.")
    return play.seats[number]


def _dealt(state: FiveCardState, taken: Cards, context: Context) -> list[Event]:
    play, custody = state.play, state.custody
    again = play.stage == "misdeal"
    data = {
        "seats": sorted(seat.number for seat in (play.dealt if again else seating.ready(play))),
        "button": play.button if again else seating.next_button(play),
        "again": again,
        "counted": custody.sources.shoe and context.shoe_online,
        "cards": list(taken),
        "order": list(custody.next_order),
    }
    return [Untyped("dealt", data), *doubts_on_taking(custody, taken)]


def deal(state: FiveCardState, command: Deal, context: Context) -> list[Event]:
    if command.take_cards and not state.custody.strays:
        raise Refusal("no_cards", "No card has been read out of turn.")
    return _dealt(state, state.custody.strays if command.take_cards else (), context)


def take_cards(state: FiveCardState, command: TakeCards, context: Context) -> list[Event]:
    return _dealt(state, strays_to_take(state.custody, command.last), context)


def misdeal(_state: FiveCardState, command: WithReason, _context: Context) -> list[Event]:
    return _misdealt(command.reason)


def _misdealt(reason: str | None) -> list[Event]:
    return [
        Untyped("misdealt", {"reason": reason}),
        AlertRaised(AlertKind.MISDEAL, "The dealer called a misdeal, and deals again."),
    ]


def _acted(state: FiveCardState, action: str, to: Money) -> list[Event]:
    options = betting.options(state.rules, state.play)
    return [Untyped("acted", {"seat": state.play.turn, "action": action, "to": to, "all_in": to == options.all_in_to})]


def check_or_call(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    seat, call = _to_move(state.play, command.seat), betting.options(state.rules, state.play).call
    return _acted(state, "call" if call else "check", betting.bet_of(state.play, seat) + call)


def bet_or_raise(state: FiveCardState, command: Bet, _context: Context) -> list[Event]:
    _to_move(state.play, command.seat)
    options = betting.options(state.rules, state.play)
    assert options.raise_to is not None
    (least, most), to = options.raise_to, command.to or options.raise_to[0]
    if not least <= to <= most:
        allowed = (
            state.rules.in_words(least)
            if least == most
            else f"from {state.rules.in_words(least)} to {state.rules.in_words(most)}"
        )
        raise Refusal("bad_amount", f"Seat {command.seat} may make it {allowed}.")
    if to not in options.raise_to:
        seating.require_whole_chips(state.rules, to)
    return _acted(state, "raise" if state.play.bet else "bet", to)


def all_in(state: FiveCardState, command: AtSeat, context: Context) -> list[Event]:
    to = betting.options(state.rules, state.play).all_in_to
    if to <= state.play.bet:
        return check_or_call(state, command, context)
    return bet_or_raise(state, Bet.model_construct(seat=command.seat, to=to), context)


def fold(state: FiveCardState, command: Fold, _context: Context) -> list[Event]:
    seat = in_hand(state.play, command.seat) if command.out_of_turn else _to_move(state.play, command.seat)
    return [Untyped("folded", {"seat": seat.number, "in_turn": seat.number == state.play.turn})]


def draw_choices(rules: FiveCardRules, seat: PokerSeat) -> list[int]:
    """How many cards a seat may throw away. Unless the limit is five, even a short hand keeps a card."""
    counts = {*range(rules.draw_limit + 1), *([WITH_AN_ACE] if rules.four_with_ace else [])}
    most = HAND - seat.missing - (rules.draw_limit < HAND)
    return sorted(count for count in counts if count <= most)


def draw(state: FiveCardState, command: Draw, _context: Context) -> list[Event]:
    rules, seat = state.rules, _to_move(state.play, command.seat)
    if command.cards not in (choices := draw_choices(rules, seat)):
        raise Refusal(
            "draw_limit", f"Seat {seat.number} may swap {', '.join(map(str, choices))} cards, and no other number."
        )
    ace = command.ace if command.cards > rules.draw_limit else None
    if command.cards > rules.draw_limit and not (ace and ace[0] == "A"):
        raise Refusal("needs_ace", "To draw four, the player must show that the card kept is an ace.")
    if ace and any(other.ace == ace for other in state.play.dealt):
        raise Refusal("duplicate_card", "Another seat has already shown that ace.")
    return [Untyped("drew", {"seat": seat.number, "cards": command.cards, "ace": ace})]


def forced_move(state: FiveCardState) -> str:
    """What the seat to act does when its time runs out."""
    if state.play.stage == "drawing":
        return "stand pat"
    return "fold" if betting.options(state.rules, state.play).call else "check"


def timed_out(state: FiveCardState) -> list[Event]:
    seat = state.play.turn
    forced: dict[str, tuple[str, Json]] = {
        "stand pat": ("drew", {"cards": 0, "ace": None}),
        "fold": ("folded", {"in_turn": True}),
        "check": ("acted", {"action": "check", "to": state.play.bet, "all_in": False}),
    }
    kind, data = forced[forced_move(state)]
    return [Untyped(kind, {"seat": seat, **data, "timed_out": True})]


def time_out(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    _to_move(state.play, command.seat)
    return timed_out(state)


def short_hand(state: FiveCardState, command: ShortHand, _context: Context) -> list[Event]:
    """The remedy depends on whose hand it is, and on how far play has gone."""
    play, missing = state.play, HAND - command.holds
    seat = in_hand(play, command.seat)
    if seat.discarded is not None:
        raise Refusal("already_drew", f"Seat {seat.number} has drawn, so a short hand is a fouled hand.")
    if seat.number == play.button and missing == 1 and not seat.missing:
        return [Untyped("fifth_card_given", {"seat": seat.number, "in_order": is_dealing(state)})]
    if not play.had_action:
        return _misdealt(f"seat {seat.number} has {command.holds} cards")
    return [Untyped("found_short", {"seat": seat.number, "missing": missing})]


def foul(state: FiveCardState, command: Foul, _context: Context) -> list[Event]:
    return [Untyped("fouled", {"seat": in_hand(state.play, command.seat).number, "reason": command.reason})]


def false_openers(state: FiveCardState, _command: Command, _context: Context) -> list[Event]:
    return [Untyped("openers_false", {"seat": state.play.opener})]


def declare_open(state: FiveCardState, command: AtSeat, _context: Context) -> list[Event]:
    if in_hand(state.play, command.seat).number not in openers.may_declare(state.play):
        raise Refusal("passed", f"Seat {command.seat} passed with these cards, and cannot declare the pot open.")
    return [Untyped("declared_open", {"seat": command.seat})]
