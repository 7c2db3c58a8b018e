"""From a command to events."""

from collections.abc import Callable
from typing import Any

from service.games.custody import commands as deck
from service.games.custody.dispatch import GameAction, deck_action, dispatch
from service.games.five_card_draw import commands, moves, seating, showdown, slips
from service.games.five_card_draw.clock import timed
from service.games.five_card_draw.deck import deal_progress
from service.games.five_card_draw.events import ClockPaused, ClockStarted, HandFinished, LeftUnopened, OpenersShown
from service.games.five_card_draw.state import FiveCardState
from service.games.game import Command, Context, Event

Handler = Callable[[FiveCardState, Any, Context], list[Event]]


def _records(event: Event) -> Handler:
    """Gives the handler of a command that needs no more than its check."""
    return lambda _state, _command, _context: [event]


_ACTIONS: dict[str, GameAction[FiveCardState]] = {
    "sit_down": GameAction(commands.SitDown, seating.sit_down),
    "top_up": GameAction(commands.TopUp, seating.top_up),
    "sit_out": GameAction(commands.AtSeat, seating.sit_out),
    "sit_in": GameAction(commands.AtSeat, seating.sit_in),
    "leave": GameAction(commands.AtSeat, seating.leave),
    "mark_leaving": GameAction(commands.MarkLeaving, seating.mark_leaving),
    "move_button": GameAction(commands.AtSeat, seating.move_button),
    "set_stack": GameAction(commands.SetStack, seating.set_stack),
    "new_game": GameAction(Command, seating.new_game),
    "deal": GameAction(Command, moves.deal, moves_on=True),
    "check": GameAction(commands.AtSeat, moves.check_or_call),
    "call": GameAction(commands.AtSeat, moves.check_or_call),
    "bet": GameAction(commands.Bet, moves.bet_or_raise),
    "raise": GameAction(commands.Bet, moves.bet_or_raise),
    "all_in": GameAction(commands.AtSeat, moves.all_in),
    "fold": GameAction(commands.Fold, moves.fold),
    "draw": GameAction(commands.Draw, moves.draw),
    "time_out": GameAction(commands.AtSeat, moves.time_out),
    "pause_clock": GameAction(Command, _records(ClockPaused())),
    "start_clock": GameAction(Command, _records(ClockStarted())),
    "misdeal": GameAction(commands.WithReason, moves.misdeal),
    "short_hand": GameAction(commands.ShortHand, moves.short_hand),
    "foul": GameAction(commands.Foul, moves.foul),
    "false_openers": GameAction(Command, moves.false_openers),
    "declare_open": GameAction(commands.AtSeat, moves.declare_open),
    "nobody_opens": GameAction(Command, _records(LeftUnopened())),
    "show_openers": GameAction(Command, _records(OpenersShown())),
    "show": GameAction(commands.ShowHand, showdown.show),
    "muck": GameAction(commands.AtSeat, showdown.muck),
    "finish": GameAction(Command, _records(HandFinished()), moves_on=True),
    "undo": GameAction(commands.WithReason, slips.undo, moves_on=True),
    "resume": GameAction(deck.Resume, slips.resume),
    "take_cards": GameAction(deck.TakeCards, moves.take_cards),
    **{name: deck_action(name, deal_progress) for name in deck.HANDLERS},
    "count_stub": GameAction(deck.CountStub, slips.count_stub),
    "void": GameAction(commands.Void, slips.void),
}

# `dispatch` tells commands apart by class, so each gets one of its own.
COMMANDS: dict[str, type[Command]] = {
    name: type(name, (action.fields,), {"__module__": __name__}) for name, action in _ACTIONS.items()
}


def decide(state: FiveCardState, command: Command, context: Context) -> list[Event]:
    return timed(dispatch(_ACTIONS, state, state.custody, command, context), context)
