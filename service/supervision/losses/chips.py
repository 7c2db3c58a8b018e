"""Keeps a restored table from offering chips that may have moved in the lost time.

Where the replaced ledger tells how the round in play went on, or how one was adjusted, that is stored again.
Everything else is left in doubt, for a supervisor to answer (tables/restore_doubts.py).
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from service.evidence.verify.replay import UNPLAYABLE
from service.games.game import Event
from service.games.money import Money
from service.games.shapes import is_withdrawn
from service.ledger.adjustments import Adjustment, open_adjustments
from service.ledger.entry import VENUE, Draft, Entry
from service.ledger.events.adjustments import (
    ADJUSTMENT_EVENTS,
    AdjustmentDeclined,
    AdjustmentMade,
    AdjustmentProposed,
    AdjustmentStep,
    ChipsMoved,
)
from service.ledger.events.rounds import RoundClosed, RoundCorrected, RoundOpened
from service.ledger.events.table import RestoreNoted, StackMoved
from service.ledger.ledger import Ledger
from service.ledger.replaced import ReplacedLedger
from service.ledger.store import DiskFailed
from service.tables.restore_doubts import has_stakes
from service.tables.rounds import Round, replay, replay_steps, round_in_play

_ABOUT_ONE_ROUND = ("correction", "void", "payout")  # the kinds of adjustment that can be stored again by themselves


class RestoredTable(NamedTuple):
    """What a restore did at one table."""

    table: str
    doubts: RestoreNoted
    carried: list[Entry]  # the replaced ledger's entries that were stored again
    lost_in_play: Round | None = None  # a later round that was on the felt when that ledger ended

    @property
    def has_doubts(self) -> bool:
        """Whether a supervisor has something to answer now."""
        return self.doubts.round or self.doubts.stacks or bool(self.doubts.adjustments)


def guard_tables(restored: Ledger, replaced: ReplacedLedger | None) -> list[RestoredTable]:
    """Stores what is known and what is in doubt at each table. `replaced` must be whole, and follow from the backup."""
    tables = []
    for table in restored.chains():
        if table == VENUE:
            continue
        try:
            current = replay(round_in_play(restored, table))
        except UNPLAYABLE:  # it will be out of service, but its chips to move outlast the setting aside of its round
            with suppress(*UNPLAYABLE):
                listed = [each.id for each in open_adjustments(restored, table) if each.mode != "practice"]
                _store(restored, RestoredTable(table, RestoreNoted(adjustments=listed), []))
            continue
        outcome = _plan(restored, table, current, replaced)
        _store(restored, outcome)
        tables.append(outcome)
    return tables


def _plan(restored: Ledger, table: str, current: Round, replaced: ReplacedLedger | None) -> RestoredTable:
    still_open = open_adjustments(restored, table)
    (last,) = restored.chain_latest(table)
    if replaced:
        with suppress(DiskFailed, *UNPLAYABLE):
            lost = list(replaced.lost_at(table, last.seq))
            if not any(map(_states_doubts, lost)):  # an earlier restore's doubts still stand
                return _as_told(table, round_in_play(restored, table), still_open, lost)
    return RestoredTable(table, _all_in_doubt(current, still_open, last.time_ms), [])


def _states_doubts(entry: Entry) -> bool:
    return entry.type == RestoreNoted.type and replace(entry.read(RestoreNoted), paid_ms=None) != RestoreNoted()


def _all_in_doubt(current: Round, still_open: list[Adjustment], last_ms: int) -> RestoreNoted:
    adjustments = [each.id for each in still_open if each.mode != "practice"]
    doubts = RestoreNoted(adjustments=adjustments, earlier_rounds=current.number > 1)
    if current.terms["mode"] == "practice":
        return doubts
    doubts = replace(doubts, stacks=bool(current.stacks))
    return replace(doubts, round=True, paid_ms=last_ms) if has_stakes(current) else doubts


def _as_told(table: str, kept: list[Entry], still_open: list[Adjustment], lost: list[Entry]) -> RestoredTable:
    """Plans a table whose lost entries are all known. `kept` are those of its round in play that the backup has."""
    current = replay(kept)
    rounds = {each.round for each in still_open if each.kind in _ABOUT_ONE_ROUND}
    adjusted = {entry.read(AdjustmentStep).round for entry in lost if entry.type in ADJUSTMENT_EVENTS}
    rounds.update(number for number in adjusted if number and number < current.number)
    rest = _rest_of_round(current, lost) if has_stakes(current) else []
    if rest:
        rounds.add(current.number)
    elif rest is None:
        rounds.discard(current.number)
    carried = [*(rest or ()), *_declines(still_open, lost)]
    for number in rounds:
        carried += _story_of(number, still_open, lost)
    carried = sorted(set(carried))

    carried_ids = {entry.id for entry in carried}
    untold = [entry for entry in lost if entry.id not in carried_ids]
    doubts = RestoreNoted(round=rest is None, adjustments=_touched(still_open, untold))
    if rest is None:
        doubts = replace(doubts, paid_ms=kept[-1].time_ms)
    opened = [entry for entry in rest or () if entry.type == RoundOpened.type]
    resumed = replay(opened or [*kept, *(rest or ())])
    last_round = _last_round([*kept, *lost])
    last_stacks = _last_stacks(last_round)
    if (resumed.stacks or last_stacks) and _may_change_stacks(untold):
        doubts = replace(doubts, stacks=True)
        if rest is not None:
            cashed_out = _cashed_out(resumed.stacks, untold)
            doubts = replace(doubts, last_stacks=last_stacks, cashed_out=cashed_out)
    is_felt_lost = last_round[-1].id not in carried_ids and last_round[-1] not in kept
    on_felt = replay(last_round)
    return RestoredTable(table, doubts, carried, on_felt if is_felt_lost and has_stakes(on_felt) else None)


def _rest_of_round(current: Round, lost: list[Entry]) -> list[Entry] | None:
    """Gives how a round went on, up to the next one's opening. Gives None if that cannot be stored again as it was."""
    rest: list[Entry] = []
    for entry in lost:
        if entry.round == current.number + 1:
            return [*rest, entry]
        if entry.round != current.number or entry.type == RoundCorrected.type:
            continue
        if entry.type in (RoundOpened.type, StackMoved.type):  # its deal was taken back, and other things came between
            return None
        rest.append(entry)
    return rest


def _declines(still_open: list[Adjustment], lost: list[Entry]) -> list[Entry]:
    pending = {each.id for each in still_open}
    declines = [entry for entry in lost if entry.type == AdjustmentDeclined.type]
    return [entry for entry in declines if entry.read(AdjustmentDeclined).adjustment in pending]


def _story_of(number: int | None, still_open: list[Adjustment], lost: list[Entry]) -> list[Entry]:
    """Gives a round's lost corrections, and the steps of its adjustments. Gives none if they depend on other things."""
    kinds = {each.id: each.kind for each in still_open}
    story = []
    for entry in lost:
        if entry.type == RoundCorrected.type and entry.round == number:
            if is_withdrawn(entry.read(RoundCorrected).record):  # along with the rest of its sheet
                return []
            story.append(entry)
        if entry.type not in ADJUSTMENT_EVENTS or (step := entry.read(AdjustmentStep)).round != number:
            continue
        if isinstance(step, AdjustmentProposed | AdjustmentMade):
            kinds[step.adjustment] = step.shown.kind
        if kinds.get(step.adjustment) == "stack":
            continue
        if kinds.get(step.adjustment) not in _ABOUT_ONE_ROUND or (isinstance(step, ChipsMoved) and step.undoes):
            return []
        story.append(entry)
    return story


def _touched(still_open: list[Adjustment], untold: list[Entry]) -> list[str]:
    """Gives the open adjustments that entries which are not stored again have a bearing on."""
    steps = [entry.read(AdjustmentStep) for entry in untold if entry.type in ADJUSTMENT_EVENTS]
    ids = {step.adjustment for step in steps}
    rounds = {step.round for step in steps if step.round}
    return [each.id for each in still_open if each.id in ids or each.round in rounds]


def _last_round(entries: list[Entry]) -> list[Entry]:
    opening = next(entry for entry in reversed(entries) if entry.type == RoundOpened.type)
    return [entry for entry in entries if entry.round == opening.round and entry.seq >= opening.seq]


def _may_change_stacks(entries: Iterable[Entry]) -> bool:
    return any(entry.type in (StackMoved.type, RoundClosed.type) for entry in entries)


def _last_stacks(last_round: list[Entry]) -> dict[int, Money]:
    """Gives the stacks as they were when no hand was last in play."""
    steps = list(replay_steps(last_round))
    return next((step for step in reversed(steps) if not has_stakes(step)), steps[0]).stacks


def _cashed_out(stacks: dict[int, Money], lost: list[Entry]) -> dict[int, Money]:
    """Gives what each of the players who have these stacks left with, if they left."""
    amounts = defaultdict(list)
    for entry in lost:
        if entry.type == StackMoved.type and (moved := entry.read(StackMoved)).kind == "cash_out":
            if moved.amount >= 0:
                amounts[moved.seat].append(moved.amount)
            elif amounts[moved.seat]:  # it was undone
                amounts[moved.seat].pop()
    return {seat: amounts[seat][0] for seat in stacks if amounts[seat]}


def _store(restored: Ledger, outcome: RestoredTable) -> None:
    table = outcome.table
    last_seq = restored.chain_latest(table)[0].seq
    open_after_seq = min([last_seq, *(each.first.seq - 1 for each in open_adjustments(restored, table))])
    with restored.transaction():
        for entry in outcome.carried:
            if entry.type == RoundClosed.type and not entry.read(RoundClosed).paid_ms:
                restored.append(table, [Draft.of(RestoreNoted(paid_ms=entry.time_ms), entry.round)])
            draft = Draft.of(_in_new_place(entry, open_after_seq), entry.round)
            restored.append(table, [draft], entry.actor, supervisor=entry.supervisor)
    if outcome.doubts != RestoreNoted():
        (opening,) = restored.chain_latest(table, RoundOpened.type)
        restored.append(table, [Draft.of(outcome.doubts, opening.round)])


def _in_new_place(entry: Entry, open_after_seq: int) -> Event:
    """Gives an event with the time when its chips moved, and no reference to an entry that is not stored again."""
    event = entry.event
    if isinstance(event, RoundClosed):
        event = replace(event, paid_ms=event.paid_ms or entry.time_ms)
    if isinstance(event, ChipsMoved):
        event = replace(event, stack=None, moved_ms=event.moved_ms or entry.time_ms)
    return replace(event, open_after_seq=open_after_seq) if isinstance(event, AdjustmentStep) else event
