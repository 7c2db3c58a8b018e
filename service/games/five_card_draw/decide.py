"""From a command or an observation to events. Each event carries its time, since the clock is part of the state."""

from collections.abc import Callable
from typing import Any

from service.games.cards import DECK, UNKNOWN
from service.games.five_card_draw import commands, moves, repairs, seating, showdown
from service.games.five_card_draw.deck import earlier_position, is_counted, surplus
from service.games.five_card_draw.state import TURNS, State
from service.games.game import ALERT, Command, Context, Event, alert
from service.games.observations import CardRead, DeckReady, FaceRead, Fault, Observation, Seen, Tick

Handler = Callable[[State, Any, Context], list[Event]]

_CARDS_MAY_BE_MISSING = repairs.DEALER_MAY_RESUME
_OUTAGES = ("restart", "write_failed")


def _records(event_type: str) -> Handler:
    """For a command that needs no more than its check."""
    return lambda _state, command, _context: [Event(event_type, command.model_dump())]


HANDLERS: dict[str, tuple[type[Command], Handler]] = {
    "sit_down": (commands.SitDown, seating.sit_down),
    "top_up": (commands.TopUp, seating.top_up),
    "sit_out": (commands.AtSeat, seating.sit_out),
    "sit_in": (commands.AtSeat, seating.sit_in),
    "leave": (commands.AtSeat, seating.leave),
    "move_button": (commands.AtSeat, seating.move_button),
    "set_stack": (commands.SetStack, seating.set_stack),
    "new_game": (Command, seating.new_game),
    "deal": (commands.Deal, moves.deal),
    "check": (commands.AtSeat, moves.check_or_call),
    "call": (commands.AtSeat, moves.check_or_call),
    "bet": (commands.Bet, moves.bet_or_raise),
    "raise": (commands.Bet, moves.bet_or_raise),
    "all_in": (commands.AtSeat, moves.all_in),
    "fold": (commands.Fold, moves.fold),
    "draw": (commands.Draw, moves.draw),
    "time_out": (commands.AtSeat, moves.time_out),
    "pause_clock": (Command, _records("clock_paused")),
    "start_clock": (Command, _records("clock_started")),
    "misdeal": (commands.Explained, _records("misdealt")),
    "short_hand": (commands.ShortHand, moves.short_hand),
    "foul": (commands.Foul, moves.foul),
    "false_openers": (Command, moves.false_openers),
    "declare_open": (commands.AtSeat, moves.declare_open),
    "nobody_opens": (Command, _records("left_unopened")),
    "show_openers": (Command, _records("openers_shown")),
    "show": (commands.Show, showdown.show),
    "muck": (commands.AtSeat, showdown.muck),
    "finish": (Command, _records("finished")),
    "undo": (commands.Explained, repairs.undo),
    "burn": (commands.AtPosition, repairs.burn),
    "strike": (commands.AtPosition, repairs.strike),
    "by_hand": (Command, _records("readings_set_aside")),
    "dispute": (Command, repairs.dispute),
    "resume": (commands.Resume, repairs.resume),
    "void": (commands.Void, _records("voided")),
}

# The seam tells commands apart by class, so each gets one of its own.
COMMANDS: dict[str, type[Command]] = {
    name: type(name, (fields,), {"__module__": __name__}) for name, (fields, _) in HANDLERS.items()
}


def _timed(events: list[Event], context: Context) -> list[Event]:
    return [
        event if event.type == ALERT else event._replace(data=event.data | {"at_ms": context.now_ms})
        for event in events
    ]


def decide(state: State, command: Command, context: Context) -> list[Event]:
    _, handler = HANDLERS[type(command).__name__]
    return _timed(handler(state, command, context), context)


def _takes_cards(state: State) -> bool:
    """Whether a card that leaves the deck now belongs to this hand."""
    if state.play.stage == "showdown":
        return not state.revealed and surplus(state) < 0
    return state.play.stage in (*TURNS, "openers")


def _doubts(state: State, position: int, card: str) -> list[Event]:
    if not is_counted(state) or state.hold or card == UNKNOWN:
        return []
    order = state.deck.order
    if earlier := earlier_position((*state.deck.read[: position - 1], card), position):
        message = f"Card {position} is the same as card {earlier}."
        detail = f"{card} was read at positions {earlier} and {position}."
        return [showdown.held("duplicate_card", message), alert("duplicate_card", message, after_round=detail)]
    if order and position <= len(DECK) and order[position - 1] != card:
        detail = f"The shoe read {card} where the shuffler had {order[position - 1]}."
        return showdown.mismatch(f"The shoe and the shuffler disagree about card {position}.", None, detail)
    return []


def _card_read(state: State, card: str) -> list[Event]:
    if not _takes_cards(state):
        return [Event("card_out_of_turn", {}, {"card": card})]
    return [Event("card_read", {"card": card}), *_doubts(state, len(state.deck.read) + 1, card)]


def _face_read(state: State, card: str, cards_since: int) -> list[Event]:
    if cards_since < len(state.strays):
        return [Event("face_out_of_turn", {"position": len(state.strays) - cards_since}, {"card": card})]
    position = len(state.deck.read) + len(state.strays) - cards_since
    if position < 1 or state.deck.read[position - 1] != UNKNOWN:
        return []
    return [Event("face_read", {"position": position, "card": card}), *_doubts(state, position, card)]


def _fault(state: State, fault: Fault) -> list[Event]:
    """A fault holds the table only while it could have touched this hand's cards."""
    still_to_draw = state.play.stage in ("first_bets", "openers", "drawing")
    if fault.code in _CARDS_MAY_BE_MISSING:
        holds = is_counted(state) and (still_to_draw or (surplus(state) < 0 and _takes_cards(state)))
    else:
        holds = fault.code == "foreign_card" and _takes_cards(state)
        holds |= fault.code == "jam" and still_to_draw
    pit = [] if fault.code in _CARDS_MAY_BE_MISSING else [alert(fault.code, fault.message)]
    if holds and not (state.hold and state.hold.code not in repairs.DEALER_MAY_RESUME):
        return [showdown.held(fault.code, fault.message), *pit]
    if fault.code in _OUTAGES and state.clock.deadline_ms is not None:
        return [Event("clock_reset", {})]
    return pit


def _tick(state: State, now_ms: int) -> list[Event]:
    if state.clock.deadline_ms is None or now_ms < state.clock.deadline_ms:
        return []
    if state.rules.timeouts == "automatic":
        return moves.timed_out(state)
    return [Event("time_ran_out", {"seat": state.play.turn})]


def observe(state: State, observation: Observation, context: Context) -> list[Event]:
    match observation:
        case CardRead(card):
            events = _card_read(state, card)
        case FaceRead(card, cards_since):
            events = _face_read(state, card, cards_since)
        case DeckReady(order):
            events = [Event("deck_ready", {}, {"order": list(order or ())})]
        case Fault():
            events = _fault(state, observation)
        case Seen():
            events = showdown.seen(state, observation)
        case Tick():
            events = _tick(state, context.now_ms)
    return _timed(events, context)
