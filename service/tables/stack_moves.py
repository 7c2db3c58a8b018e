"""Buy-ins and cash-outs as events of the table's own, so that those after the night's last hand are on record too.

A seat's pseudonym goes with the player who leaves, and comes back if that is undone.
"""

from collections.abc import Callable

from service.games.game import Event, Untyped
from service.games.stacks import GameWithStacks, StackMove
from service.ledger.events.table import StackMoved
from service.ledger.players import Players
from service.tables.rounds import Round
from service.tables.seating import seat_player


def with_stack_moves(
    current: Round, events: list[Event], players: Players, last_at: Callable[[int], str] = lambda _: ""
) -> list[Event]:
    """A game's events, then what follows from them. `last_at(seat)` is the last pseudonym to have left that seat."""
    game = current.game
    if not isinstance(game, GameWithStacks):
        return events
    following = current
    for event in events:
        following = following.after(event, 0)
    before, after = game.stack_moves(current.state), game.stack_moves(following.state)
    names = current.arrangements.players
    for move in after[len(before) :]:
        player = names.get(str(move.seat), "")
        events = [*events, _recorded(current, move, player)]
        if move.kind == "cash_out" and (player or move.seat in current.arrangements.watched):
            events += seat_player(current.arrangements, players, move.seat, "")
    for move in before[len(after) :]:
        player = last_at(move.seat) if move.kind == "cash_out" else names.get(str(move.seat), "")
        events = [*events, _recorded(current, move._replace(amount=-move.amount), player)]
        if move.kind == "cash_out" and player:
            events += seat_player(current.arrangements, players, move.seat, player)
    return events


def _recorded(current: Round, move: StackMove, player: str) -> Event:
    """An undo is the same move with a negative amount."""
    about = {"player": player, "mode": current.terms["mode"], "cash": current.game.for_money(current.state)}
    return Untyped(StackMoved.type, move._asdict() | about)
