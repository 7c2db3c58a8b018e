"""From a command to events."""

from collections.abc import Callable
from typing import Any

from service.games.custody import commands as deck
from service.games.custody.state import DealProgress
from service.games.five_card_draw import commands, moves, seating, showdown, slips
from service.games.five_card_draw.clock import timed
from service.games.five_card_draw.deck import deal_progress
from service.games.five_card_draw.events import (
    ClockPaused,
    ClockStarted,
    HandFinished,
    LeftUnopened,
    OpenersShown,
)
from service.games.five_card_draw.state import FiveCardState
from service.games.game import Command, Context, Event

Handler = Callable[[FiveCardState, Any, Context], list[Event]]


def _records(event: Event) -> Handler:
    """Gives the handler of a command that needs no more than its check."""
    return lambda _state, _command, _context: [event]


def _for_the_deck(handler: Callable[[DealProgress, Any], list[Event]]) -> Handler:
    return lambda state, command, _context: handler(deal_progress(state), command)


HANDLERS: dict[str, tuple[type[Command], Handler]] = {
    "sit_down": (commands.SitDown, seating.sit_down),
    "top_up": (commands.TopUp, seating.top_up),
    "sit_out": (commands.AtSeat, seating.sit_out),
    "sit_in": (commands.AtSeat, seating.sit_in),
    "leave": (commands.AtSeat, seating.leave),
    "mark_leaving": (commands.MarkLeaving, seating.mark_leaving),
    "move_button": (commands.AtSeat, seating.move_button),
    "set_stack": (commands.SetStack, seating.set_stack),
    "new_game": (Command, seating.new_game),
    "deal": (Command, moves.deal),
    "check": (commands.AtSeat, moves.check_or_call),
    "call": (commands.AtSeat, moves.check_or_call),
    "bet": (commands.Bet, moves.bet_or_raise),
    "raise": (commands.Bet, moves.bet_or_raise),
    "all_in": (commands.AtSeat, moves.all_in),
    "fold": (commands.Fold, moves.fold),
    "draw": (commands.Draw, moves.draw),
    "time_out": (commands.AtSeat, moves.time_out),
    "pause_clock": (Command, _records(ClockPaused())),
    "start_clock": (Command, _records(ClockStarted())),
    "misdeal": (commands.WithReason, moves.misdeal),
    "short_hand": (commands.ShortHand, moves.short_hand),
    "foul": (commands.Foul, moves.foul),
    "false_openers": (Command, moves.false_openers),
    "declare_open": (commands.AtSeat, moves.declare_open),
    "nobody_opens": (Command, _records(LeftUnopened())),
    "show_openers": (Command, _records(OpenersShown())),
    "show": (commands.ShowHand, showdown.show),
    "muck": (commands.AtSeat, showdown.muck),
    "finish": (Command, _records(HandFinished())),
    "undo": (commands.WithReason, slips.undo),
    "resume": (deck.Resume, slips.resume),
    "take_cards": (deck.TakeCards, moves.take_cards),
    **{name: (fields, _for_the_deck(handler)) for name, (fields, handler) in deck.HANDLERS.items()},
    "count_stub": (deck.CountStub, slips.count_stub),
    "void": (commands.Void, slips.void),
}

# `decide` tells commands apart by class, so each gets one of its own.
COMMANDS: dict[str, type[Command]] = {
    name: type(name, (fields,), {"__module__": __name__}) for name, (fields, _) in HANDLERS.items()
}


def decide(state: FiveCardState, command: Command, context: Context) -> list[Event]:
    name = type(command).__name__
    _, handler = HANDLERS[name]
    count_ended = deck.ending_count(state.custody) if name in ("deal", "finish", "undo") else []
    return timed(count_ended + handler(state, command, context), context)
