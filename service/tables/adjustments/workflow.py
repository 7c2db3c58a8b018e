"""The steps of every adjustment: `preview`, `confirm`, a second person's `approve` or `decline`, and `tick_off`.

Nothing is kept between a preview and its confirmation. The confirmation is planned afresh and must come to what was
shown, and so must a second person's approval.
"""

from collections.abc import Callable
from hashlib import sha256

import orjson
from msgspec import to_builtins
from msgspec.structs import replace

from service.games.game import NEEDS_SUPERVISOR, Json, Refusal
from service.ledger.adjustments import Adjustment, adjustments_since
from service.ledger.entry import Draft
from service.ledger.events.adjustments import AdjustmentDeclined, AdjustmentMade, AdjustmentProposed, ChipsMoved
from service.ledger.signatures import nonce_of, preview_name, require_as_shown
from service.tables.adjustments.approvers import Participants
from service.tables.adjustments.corrections import plan_correction
from service.tables.adjustments.fields import PreviewField, split
from service.tables.adjustments.in_play import plan_payout, plan_stack
from service.tables.adjustments.paper import plan_paper_round
from service.tables.adjustments.paper_process import SLOW_PLANNERS, plan_paper_day, plan_paper_withdrawal
from service.tables.adjustments.paper_totals import plan_paper_totals
from service.tables.adjustments.plan import AdjustmentPlan
from service.tables.adjustments.set_aside import plan_set_aside
from service.tables.adjustments.ticks import tick_into_stack
from service.tables.adjustments.voids import plan_lost_round, plan_void
from service.tables.allowance import AllowanceCharge
from service.tables.commands import ENTER_PAPER_ROUND, ApproveAdjustment, Caller, DeclineAdjustment, TickOffChips
from service.tables.context import CommandContext, TableWrite
from service.tables.finished_rounds import require_closed
from service.tables.gate import require_allowed
from service.tables.outstanding import Outstanding
from service.tables.restore_doubts import UNCHECKED
from service.tables.rounds import Round

_PLANNERS: dict[str, Callable[[CommandContext, Json], AdjustmentPlan]] = {
    "correct": plan_correction,
    "void": plan_void,
    "void_lost_round": plan_lost_round,
    "approve_payout": plan_payout,
    ENTER_PAPER_ROUND: plan_paper_round,
    "enter_paper_rounds": plan_paper_day,
    "enter_paper_totals": plan_paper_totals,
    "withdraw_paper": plan_paper_withdrawal,
    "set_round_aside": plan_set_aside,
}
"""The commands that are always adjustments. A game's other commands are so only when they correct a stack."""


def is_adjustment(current: Round, kind: str) -> bool:
    """Whether a command of this type would now be an adjustment, and so needs a preview."""
    return kind in _PLANNERS or (kind in current.game.commands and current.game.corrects_stack(current.state, kind))


def settles_a_sheet(outstanding: Outstanding, kind: str, fields: Json) -> bool:
    """Whether a command may enter or withdraw a sheet of paper rounds, or approves one that does."""
    if kind != "approve_adjustment":
        return kind in SLOW_PLANNERS
    approved = [each for each in outstanding.pending if each.id == fields.get("adjustment")]
    return any(each.kind in ("paper_day", "paper_withdrawal") for each in approved)


def preview(context: CommandContext, kind: str, fields: Json) -> Json:
    """Says what an adjustment would do. It needs no supervisor, so every refusal comes before a password is typed."""
    _require_adjustment(context, kind)
    plan = _plan(context, kind, fields)
    _require_not_pending(context, plan)
    barred = _participants(context).barred(context.caller.supervisor) if plan.shown.kind == "payout" else []
    return {
        "preview": preview_name(context.seq, _signed_for(context, plan)),
        "table": context.table,
        **to_builtins(plan.shown),
        "notes": plan.notes,
        "needs_second": _needs_second(context, plan),
        "not_by": barred,
    }


def was_confirmed(context: CommandContext, kind: str, fields: Json) -> bool:
    """Whether a command names a preview that has been confirmed before, from any screen and under any id."""
    if "preview" not in fields:
        return False
    named, own = split(PreviewField, fields)
    earlier = _find_in_ledger(context, named.preview) if named.preview else None
    if earlier is None:
        return False
    if earlier.request != _request_digest(kind, own):
        raise Refusal("preview_stale", "That preview was confirmed already, with other fields. Nothing was done.")
    if earlier.status == "declined":
        raise Refusal("declined", f"{earlier.resolved_by} has declined this.")
    return True


def confirm(context: CommandContext, kind: str, fields: Json) -> TableWrite:
    """Makes the adjustment that was previewed, or leaves it pending if it needs a second person."""
    named, own = split(PreviewField, fields)
    name = named.preview
    if not name:
        raise Refusal("needs_preview", "Look at this command's preview first, and send it with that `preview`.")
    plan = _plan(context, kind, own)
    _require_not_pending(context, plan)
    require_as_shown(name, _signed_for(context, plan))
    if not 1 <= nonce_of(name) <= context.seq:
        raise Refusal("preview_stale", "That preview is from a record that has since been restored. Look at it again.")
    if plan.shown.kind == "payout":
        _participants(context).require_right_to_sign(context.caller.supervisor)

    request = _request_digest(kind, own)
    if _needs_second(context, plan):
        proposed = AdjustmentProposed(
            adjustment=name,
            round=plan.shown.round,
            open_after_seq=context.open_after_seq,
            request=request,
            shown=plan.shown,
            subject=plan.subject,
            command_type=kind,
            command_fields=own,
        )
        return TableWrite(context.round, [Draft.of(proposed)], context.caller)
    drafts = _drafts_that_make(context, plan, name, request, approved_by="")
    return TableWrite(plan.following, drafts, context.caller, lambda: _needs_second(context, plan), plan.reopens)


def approve(context: CommandContext, command: ApproveAdjustment) -> TableWrite:
    """Makes a pending adjustment, with the caller as its second person."""
    pending = _find_pending(context, command.adjustment)
    second = context.caller.supervisor
    context.allowance.holders.require_another(second, pending.by, pending.first.id)
    if pending.has_lapsed(context.round.number):
        raise Refusal("preview_stale", f"Round {pending.round} is over, so this can only be declined.")

    proposed = pending.first.read(AdjustmentProposed)
    _require_adjustment(context, proposed.command_type)
    plan = _plan(context, proposed.command_type, proposed.command_fields)
    if pending.id != preview_name(nonce_of(pending.id), _signed_for(context, plan)):
        raise Refusal("preview_stale", "This no longer comes to what was asked for. Decline it, and enter it again.")
    drafts = _drafts_that_make(context, plan, pending.id, pending.request, approved_by=second)
    return TableWrite(plan.following, drafts, Caller(pending.by, "supervisor", second), reopens=plan.reopens)


def decline(context: CommandContext, command: DeclineAdjustment) -> TableWrite:
    """Turns a pending adjustment down."""
    pending = _find_pending(context, command.adjustment)
    declined = AdjustmentDeclined(pending.id, pending.round, context.open_after_seq, command.reason)
    return TableWrite(context.round, [Draft.of(declined)], context.caller)


def tick_off(context: CommandContext, command: TickOffChips) -> TableWrite:
    """Records that the chips which an adjustment left to move at one seat have been moved."""
    adjustment = _find(context, command.adjustment)
    amount = adjustment.to_move.get(command.seat)
    if amount is None:
        why = f"Seat {command.seat} has no chips left to move"
        if adjustment.status != "made":
            why = "This is not approved"
        raise Refusal("nothing_to_move", f"{why}: move none, and check that nobody else has.")
    if adjustment.id in context.outstanding.in_doubt and not context.caller.supervisor:
        raise Refusal(NEEDS_SUPERVISOR, "Records were lost. A supervisor must say whether these chips were moved.")

    moved = ChipsMoved(adjustment.id, adjustment.round, context.open_after_seq, command.seat, amount)
    if command.moved_ms:
        _require_moved_unseen(context, adjustment, command.moved_ms)
        moved = replace(moved, moved_ms=command.moved_ms)
    if command.stack:
        return tick_into_stack(context, adjustment, moved)
    return TableWrite(context.round, [Draft.of(moved)], context.caller)


def _require_moved_unseen(context: CommandContext, adjustment: Adjustment, moved_ms: int) -> None:
    """Refuses a time at which chips cannot have moved unrecorded. A form gives whole seconds."""
    if adjustment.id not in context.outstanding.in_doubt:
        raise Refusal("nothing_to_check", "Somebody has said that these chips were not moved. Look at the list again.")
    ended_ms = require_closed(context.ledger, context.table, adjustment.round or 0).played_ms
    if not ended_ms - ended_ms % 1000 <= moved_ms <= context.now_ms:
        raise Refusal("bad_time", f"Give a time between the end of round {adjustment.round} and now.")


def _require_adjustment(context: CommandContext, kind: str) -> None:
    """Refuses unless a supervisor could now give this command, and it would be an adjustment."""
    require_allowed(context, kind, supervised=True)
    if not is_adjustment(context.round, kind):
        raise Refusal("no_preview", "That command adjusts nothing now, so it has no preview.")


def _plan(context: CommandContext, kind: str, fields: Json) -> AdjustmentPlan:
    if kind not in _PLANNERS:
        return plan_stack(context, kind, fields)
    plan = _PLANNERS[kind](context, fields)
    # These would list a round's debts afresh, from chips that may have moved since.
    rounds = {shown.round for shown in (plan.shown, *plan.parts)}
    for doubted in context.outstanding.in_doubt.values():
        if doubted.to_move and doubted.round in rounds:
            question = f"First say whether the chips that are listed for round {doubted.round} were moved."
            raise Refusal(UNCHECKED, f"Records were lost. {question}")
    return plan


def _require_not_pending(context: CommandContext, plan: AdjustmentPlan) -> None:
    for other in context.outstanding.pending:
        if other.first.read(AdjustmentProposed).subject == plan.subject:
            why = f" ({other.reason})" if other.reason else ""
            asked = f"{other.by} has asked for this already{why}"
            raise Refusal("already_pending", f"{asked}. It must be approved by a second supervisor, or declined.")


def _needs_second(context: CommandContext, plan: AdjustmentPlan) -> bool:
    """Whether the signer may not do this alone. With no signer yet, a sum is judged by itself."""
    signer = context.caller.supervisor
    if plan.shown.kind == "payout":
        return _participants(context).needs_second(signer)
    people = context.allowance.holders.people_behind(signer) if signer else frozenset()
    charge = AllowanceCharge.of_adjustment(people, plan.shown)
    threshold = context.config.approval_threshold(charge.for_money)
    if plan.is_sum_unknown and threshold is not None:
        return True
    return not context.allowance.covers(charge, threshold, context.now_ms)


def _participants(context: CommandContext) -> Participants:
    return Participants(context.ledger, context.round_entries())


def _signed_for(context: CommandContext, plan: AdjustmentPlan) -> object:
    """Gives what a preview's name is a digest of."""
    return [context.table, to_builtins(plan.shown)]


def _request_digest(kind: str, fields: Json) -> str:
    return sha256(orjson.dumps([kind, fields], option=orjson.OPT_SORT_KEYS)).hexdigest()[:20]


def _drafts_that_make(
    context: CommandContext, plan: AdjustmentPlan, name: str, request: str, approved_by: str
) -> list[Draft]:
    number = plan.number or plan.shown.round
    shown = replace(plan.shown, round=number)
    made = AdjustmentMade(name, number, context.open_after_seq, request, shown, approved_by)
    drafts = [Draft.of(made)]
    for part in plan.parts:  # nobody signs for a part by itself, so it has no sum and no second person
        part_name = preview_name(context.seq, [name, part.round])
        drafts.append(Draft.of(AdjustmentMade(part_name, part.round, made.open_after_seq, request, part, "")))
    return [*drafts, *plan.drafts]


def _find_in_ledger(context: CommandContext, name: str) -> Adjustment | None:
    since_preview = adjustments_since(context.ledger, context.table, nonce_of(name))
    return next((each for each in since_preview if each.id == name), None)


def _find(context: CommandContext, name: str) -> Adjustment:
    still_open = next((each for each in context.outstanding.open if each.id == name), None)
    found = still_open or _find_in_ledger(context, name)
    if found is None:
        raise Refusal("no_such_adjustment", "This table has no such adjustment.")
    return found


def _find_pending(context: CommandContext, name: str) -> Adjustment:
    found = _find(context, name)
    if found.status != "pending":
        done = "declined" if found.status == "declined" else "approved"
        raise Refusal("resolved", f"{found.resolved_by or found.by} has {done} this already.")
    return found
