"""Records each change to a stack between hands as the table's own event, so that those after the last hand count too.

A seat's pseudonym goes with the player who leaves, and comes back if that is undone.
"""

from collections.abc import Sequence

from service.games.game import Event
from service.games.stacks import GameWithStacks, StackMove, moves_between
from service.ledger.events.table import PlayerSeated, StackMoved
from service.tables.context import CommandContext
from service.tables.debtors import arrivals_in
from service.tables.finished_rounds import require_closed
from service.tables.rounds import Round, replay
from service.tables.seating import seat_player


def stack_move_events(context: CommandContext, played: Sequence[Event]) -> list[Event]:
    """Gives the table's events for the changes to stacks that a game's events make or undo."""
    current = context.round
    game = context.round.game
    if not isinstance(game, GameWithStacks):
        return []
    following = current
    for event in played:
        following = following.after(event, context.now_ms)
    before = game.stack_moves(current.state)
    after = game.stack_moves(following.state)

    events = []
    for move in moves_between(before, after):
        events += _undone(context, move) if len(after) < len(before) else _made(context, move)
    return events


def _made(context: CommandContext, move: StackMove) -> list[Event]:
    arrangements = context.round.arrangements
    named = arrangements.players.get(str(move.seat), "")
    player = _whose_move(context, move)
    events = [_stack_moved(context.round, move, player)]
    is_leavers_name = move.kind == "cash_out" and player in context.players.pseudonyms(named)
    if is_leavers_name and (named or move.seat in arrangements.watched):
        events += seat_player(arrangements, context.players, move.seat, "")
    return events


def _whose_move(context: CommandContext, move: StackMove) -> str:
    """Gives the seat's player. But chips that are already there stay with one whose name left it during their hand."""
    if move.kind in ("cash_out", "stack_corrected"):
        return _owner_of_stack(context, move.seat)
    return context.round.arrangements.players.get(str(move.seat), "")


def _owner_of_stack(context: CommandContext, seat: int) -> str:
    current = context.round
    last = current.number - 1
    was_renamed = context.ledger.round_entries(context.table, last, PlayerSeated.type)  # usually not, so no replay
    if was_renamed and seat not in arrivals_in(current):
        ended = replay(context.ledger.round_entries(context.table, last))
        if str(seat) in ended.dealt_to:
            return require_closed(context.ledger, context.table, last).players.get(str(seat), "")
    return current.players.get(str(seat), "")


def _undone(context: CommandContext, move: StackMove) -> list[Event]:
    arrangements = context.round.arrangements
    player = _last_to_leave(context, move.seat) if move.kind == "cash_out" else _whose_move(context, move)
    events = [_stack_moved(context.round, move, player)]
    if move.kind == "cash_out" and player:
        events += seat_player(arrangements, context.players, move.seat, player)
    return events


def _stack_moved(current: Round, move: StackMove, player: str) -> Event:
    for_money = current.game.for_money(current.state)
    return StackMoved(move.kind, move.seat, move.amount, player, current.terms["mode"], cash=for_money)


def _last_to_leave(context: CommandContext, seat: int) -> str:
    """Gives the pseudonym of the last player to cash out from a seat in this round."""
    for entry in reversed(context.ledger.round_entries(context.table, context.round.number, StackMoved.type)):
        moved = entry.read(StackMoved)
        if moved.seat == seat and moved.kind == "cash_out":
            return moved.player
    return ""
