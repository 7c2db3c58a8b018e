"""From a command of any kind to what must be stored for it."""

from functools import partial

from service.games.game import Command, Context, Event, Json, Refusal
from service.ledger.events.table import DealerChanged, StackMoved, StatusSet
from service.tables.adjustments import path
from service.tables.adjustments.commands import FOLLOW_UPS
from service.tables.adjustments.plan import AdjustmentContext
from service.tables.commands import TABLE_COMMANDS
from service.tables.finished_rounds import note_dispute
from service.tables.gate import OPEN_TO_ANY_DEALER, is_watching, refusal_of
from service.tables.rounds import advance
from service.tables.stack_moves import with_stack_moves


def decide(scene: AdjustmentContext, kind: str, fields: Json, context: Context) -> path.TableWrite:
    now = scene.now
    if is_watching(now.round, now.caller.role, now.caller.name) and kind not in OPEN_TO_ANY_DEALER:
        raise Refusal("not_on_duty", f"{now.round.arrangements.on_duty} is dealing this table. Take it over first.")
    if kind in FOLLOW_UPS:
        return path.follow_up(scene, kind, fields)
    if path.is_adjustment(now.round, kind):
        return path.confirm(scene, kind, fields)
    if refusal := refusal_of(now.round, kind, bool(now.caller.supervisor), bool(now.unapproved)):
        raise refusal
    if kind in now.round.game.paying and path.void_waits(scene.open, now.round):
        raise Refusal("needs_approval", "A void of this round waits: a supervisor must approve or decline it first.")
    if kind == "note_dispute":
        return path.TableWrite(now.round, [note_dispute(scene.ledger, scene.table, fields)], now.caller)
    if kind in TABLE_COMMANDS:
        model, decide_own = TABLE_COMMANDS[kind]
        events = decide_own(now, model.model_validate(fields))
    else:
        events = _in_play(scene, kind, fields, context)
    return path.TableWrite(*advance(now.round, events, now.setup, now.now_ms), now.caller)


def _in_play(scene: AdjustmentContext, kind: str, fields: Json, context: Context) -> list[Event]:
    current, caller = scene.now.round, scene.now.caller
    command = current.game.commands[kind].model_validate(fields)
    events = current.game.decide(current.state, command, context)
    events = with_stack_moves(current, events, scene.now.players, partial(_last_to_leave, scene))
    events = [*events, *_noted_as_ruling(scene, kind, command)]
    if not current.arrangements.on_duty:
        events = [DealerChanged(caller.name), *events]
    if current.arrangements.status == "idle" and not command.supervisors_only:
        events = [StatusSet("open"), *events]
    return events


def _noted_as_ruling(scene: AdjustmentContext, kind: str, command: Command) -> list[Event]:
    """The note that goes with a command that decides a result, if a supervisor is behind it."""
    current, caller = scene.now.round, scene.now.caller
    if kind in current.game.paying or kind in current.game.neutral:
        return []
    people = scene.allowance.holders.people_behind(caller.supervisor or caller.name)
    if not caller.supervisor and people == {caller.name}:  # a dealer's ordinary play
        return []
    return scene.rulings.note_events(current, scene.round_entries, getattr(command, "seat", None), people)


def _last_to_leave(scene: AdjustmentContext, seat: int) -> str:
    moves = [entry.data for entry in scene.ledger.round_entries(scene.table, scene.now.round.number, StackMoved.type)]
    left = [move for move in moves if (move["seat"], move["kind"]) == (seat, "cash_out")]
    return str(left[-1]["player"]) if left else ""
