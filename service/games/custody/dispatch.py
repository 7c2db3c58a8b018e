"""Hands a command to the function that decides it. Every game does this through `dispatch`, with its own table."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple

from service.games.custody.commands import HANDLERS, ending_count
from service.games.custody.state import Custody, DealProgress
from service.games.game import Command, Context, Event, Refusal, StateT


class GameAction(NamedTuple, Generic[StateT]):
    """One of a game's commands: its fields, and what it does."""

    fields: type[Command]
    decide: Callable[[StateT, Any, Context], list[Event]]
    checks: tuple[Callable[[StateT, bool], Refusal | None], ...] = ()  # for the game's own `check` to run
    moves_on: bool = False  # if so, a count of the stub that was left open is given up first


def deck_action(
    command_type: str,
    deal_progress: Callable[[StateT], DealProgress],
    *checks: Callable[[StateT, bool], Refusal | None],
) -> GameAction[StateT]:
    """Gives the action of a command that the deck decides by itself."""
    fields, handler = HANDLERS[command_type]
    return GameAction(fields, lambda state, command, _context: handler(deal_progress(state), command), checks)


def dispatch(
    actions: Mapping[str, GameAction[StateT]], state: StateT, custody: Custody, command: Command, context: Context
) -> list[Event]:
    """Gives a command's events. Several commands may share their fields, so each has a class named after its type."""
    action = actions[type(command).__name__]
    count_ended = ending_count(custody) if action.moves_on else []
    return count_ended + action.decide(state, command, context)
