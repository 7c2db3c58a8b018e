"""From a command to events."""

from collections.abc import Callable
from typing import Any

from service.games.five_card_draw import commands, moves, repairs, seating, showdown
from service.games.five_card_draw.clock import timed
from service.games.five_card_draw.state import State
from service.games.game import Command, Context, Event

Handler = Callable[[State, Any, Context], list[Event]]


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
    "count_stub": (commands.CountStub, repairs.count_stub),
    "go_by_hand": (Command, _records("readings_set_aside")),
    "cards_dont_match": (Command, repairs.cards_dont_match),
    "resume": (commands.Resume, repairs.resume),
    "void": (commands.Void, _records("voided")),
}

# The seam tells commands apart by class, so each gets one of its own.
COMMANDS: dict[str, type[Command]] = {
    name: type(name, (fields,), {"__module__": __name__}) for name, (fields, _) in HANDLERS.items()
}


def decide(state: State, command: Command, context: Context) -> list[Event]:
    _, handler = HANDLERS[type(command).__name__]
    return timed(handler(state, command, context), context)
