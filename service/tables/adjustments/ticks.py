"""Puts a correction's chips into a player's stack as they are ticked off, and lists them again if that is undone.

A tick into a stack is one write: the game's `stack_set`, directly followed by the `chips_moved`.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from service.games.common_events import StackSet
from service.games.game import Json, Refusal
from service.games.stacks import GameWithStacks
from service.ledger.adjustments import Adjustment, adjustments_of
from service.ledger.entry import Draft, Entry
from service.ledger.events.adjustments import ChipsMoved
from service.ledger.ledger import Ledger
from service.tables.context import CommandContext, TableWrite
from service.tables.rounds import replay_steps
from service.tables.stack_moves import stack_move_events


def tick_into_stack(context: CommandContext, adjustment: Adjustment, moved: ChipsMoved) -> TableWrite:
    """Gives the write that ticks a seat's chips off into the stack of the person who had that seat, or out of it."""
    current = context.round
    if not context.debtors.has_same_chips(adjustment):
        raise Refusal("other_chips", "The stacks on the table are not the kind of chips that this is about.")
    seat = context.debtors.seat_now(adjustment, moved.seat)
    if seat is None:
        who = f"The player who had seat {moved.seat} in round {adjustment.round}"
        raise Refusal("player_left", f"{who} has no stack here now. Settle it off the table, or write it off.")
    if current.stacks[seat] + moved.amount < 0:
        raise Refusal("bad_amount", f"Seat {seat}’s stack is too small to take that from.")
    if refusal := current.game.check(current.state, "set_stack", True):
        raise refusal

    # The amount was vetted with its correction, and may be in chips that the table no longer uses.
    played = [StackSet(seat, moved.amount, f"Round {adjustment.round} was corrected", at_ms=context.now_ms)]
    write = context.write_of([*played, *stack_move_events(context, played)])
    stack_set, *others = write.drafts
    return write._replace(drafts=[stack_set, Draft.of(replace(moved, stack=seat)), *others])


class UndoneTick(NamedTuple):
    """An adjustment whose tick is being undone, and the event that lists its chips again."""

    adjustment: Adjustment
    undoing: ChipsMoved


def tick_undone(context: CommandContext) -> UndoneTick | None:
    """Gives the tick that goes with an undo of the last change to a stack, if that change was made by one."""
    tick = tick_with(context.ledger, _last_stack_set(context))
    if not tick:
        return None
    moved = tick.read(ChipsMoved)
    of_round = adjustments_of(context.ledger, context.table, moved.round or 0)
    for later in of_round:
        is_made_since = later.status == "made" and later.made_id > tick.id
        if is_made_since and any(change.seat == moved.seat for change in later.seats):
            why = f"Round {moved.round} has been corrected again since that was ticked off"
            raise Refusal("corrected_since", f"{why}, so it cannot be undone. Correct the round or the stack instead.")

    adjustment = next(each for each in of_round if each.id == moved.adjustment)
    open_after_seq = open_after_undoing([adjustment], context.outstanding.open)
    return UndoneTick(adjustment, replace(moved, amount=-moved.amount, open_after_seq=open_after_seq, undoes=True))


def tick_with(ledger: Ledger, stack_set: Entry) -> Entry | None:
    """Gives the `chips_moved` that was stored with a change to a stack, if that was made by a tick."""
    tick = ledger.chain_entry(stack_set.chain, stack_set.seq + 1)
    if not tick or tick.type != ChipsMoved.type or tick.time_ms != stack_set.time_ms:
        return None
    return tick


def open_after_undoing(reopened: Sequence[Adjustment], still_open: Sequence[Adjustment]) -> int:
    """Gives how far back a start must read the table's chain, once some adjustments have chips to move again."""
    return min(each.first.seq - 1 for each in (*reopened, *still_open))


def listed_again(undoing: ChipsMoved) -> Json:
    """Gives what the supervisor who undoes a tick is shown of it, and signs for."""
    return {"round": undoing.round, "seat": undoing.seat, "move": -undoing.amount}


def _last_stack_set(context: CommandContext) -> Entry:
    """Finds the entry of the round's latest change to a stack that has not been undone, which is a correction."""
    entries = context.round_entries()
    rounds = replay_steps(entries)
    counts = [len(each.game.stack_moves(each.state)) if isinstance(each.game, GameWithStacks) else 0 for each in rounds]
    return next(
        entry
        for entry, (before, after) in reversed(list(zip(entries[1:], pairwise(counts), strict=True)))
        if entry.type == StackSet.type and before < after == counts[-1]
    )
