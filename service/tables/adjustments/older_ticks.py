"""Finds the ticks that an earlier release left standing when their change to a stack was undone.

That release stored the supervisor's adjustment and the game's undo, but no `chips_moved`, so the debt was lost. A start
stores the missing event. What was exported or filed before it therefore stays as it was.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from service.games.common_events import StackSet
from service.ledger.adjustments import Adjustment, adjustments_in, steps_about
from service.ledger.entry import Draft, Entry
from service.ledger.events.adjustments import AdjustmentMade, ChipsMoved, EarlierUndo
from service.ledger.events.rounds import RoundCorrected
from service.ledger.ledger import Ledger
from service.tables.adjustments.ticks import UndoneTick, open_after_undoing, tick_with

_UNDO = "undone"  # the game's event, as it was stored


class _TickAndUndo(NamedTuple):
    """A tick into a stack, and the `adjustment_made` by which the stack went back."""

    tick: ChipsMoved
    made: Entry


def rounds_with_stacks_set(ledger: Ledger) -> defaultdict[str, set[int]]:
    """Gives, by table, the rounds before which a stack was set, whether by a tick or by hand."""
    rounds = defaultdict(set)
    for stack_set in ledger.entries(StackSet.type):
        rounds[stack_set.chain].add(stack_set.round or 0)
    return rounds


def lost_debts(ledger: Ledger, table: str, rounds: Iterable[int]) -> list[UndoneTick]:
    """Gives the ticks that were undone before these rounds, and whose chips have yet to be listed again."""
    lost = []
    for number in sorted(rounds):
        for tick, made in _undone_ticks(ledger, table, number):
            steps = steps_about(ledger, table, tick.round or 0)
            if _is_listed_again(steps, made) or _is_restated(ledger, tick, made):
                continue
            adjustment = next(each for each in adjustments_in(steps) if each.id == tick.adjustment)
            earlier_undo = EarlierUndo(made.id, made.time_ms, made.supervisor)
            undoing = replace(tick, amount=-tick.amount, undoes=True, earlier_undo=earlier_undo)
            lost.append(UndoneTick(adjustment, undoing))
    return lost


def listing_again(lost: Sequence[UndoneTick], still_open: Sequence[Adjustment]) -> list[Draft]:
    """Gives what to store for a table's lost debts."""
    open_after_seq = open_after_undoing([each.adjustment for each in lost], still_open)
    return [Draft.of(replace(each.undoing, open_after_seq=open_after_seq)) for each in lost]


def _undone_ticks(ledger: Ledger, table: str, number: int) -> Iterator[_TickAndUndo]:
    """Gives the ticks before one round that stood though their change to a stack was undone.

    A supervisor who then made the same change by hand, before the deal, has settled that debt.
    """
    standing: list[Entry] = []  # an undo takes back the last of these changes
    undone = []
    for entry in ledger.round_entries(table, number, StackSet.type, _UNDO):
        if entry.type == StackSet.type:
            standing.append(entry)
        elif made := _stack_adjustment_with(ledger, entry):
            ticked = tick_with(ledger, standing.pop())
            if ticked and "listed_again" not in made.read(AdjustmentMade).shown.facts:
                undone.append(_TickAndUndo(ticked.read(ChipsMoved), made))

    by_hand = [entry for entry in standing if not tick_with(ledger, entry)]
    for tick, made in undone:
        made_again = next((entry for entry in by_hand if entry.id > made.id and _is_same_change(entry, tick)), None)
        if made_again:
            by_hand.remove(made_again)
        else:
            yield _TickAndUndo(tick, made)


def _stack_adjustment_with(ledger: Ledger, undo: Entry) -> Entry | None:
    """Gives the `adjustment_made` that was stored with an undo, which has one only if it took back a stack's change."""
    made = ledger.chain_entry(undo.chain, undo.seq - 1)
    if not made or made.type != AdjustmentMade.type:
        return None
    shown = made.read(AdjustmentMade).shown
    return made if shown.kind == "stack" else None


def _is_same_change(entry: Entry, tick: ChipsMoved) -> bool:
    stack_set = entry.read(StackSet)
    return (stack_set.seat, stack_set.amount) == (tick.seat, tick.amount)


def _is_listed_again(steps: Iterable[Entry], made: Entry) -> bool:
    undos = [entry.read(ChipsMoved).earlier_undo for entry in steps if entry.type == ChipsMoved.type]
    return any(undo and undo.event == made.id for undo in undos)


def _is_restated(ledger: Ledger, tick: ChipsMoved, made: Entry) -> bool:
    """Whether a correction since the undo has said what the seat was really paid, and so has taken over its debt."""
    corrections = ledger.round_entries(made.chain, tick.round or 0, RoundCorrected.type)
    since = [entry.read(RoundCorrected).correction for entry in corrections if entry.id > made.id]
    return any(seat["seat"] == tick.seat and seat.get("paid") is not None for each in since for seat in each["seats"])
