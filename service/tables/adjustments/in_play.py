"""Plans the correction of a stack, and the approval of a large payout. Neither has chips of its own to tick off."""

from service.games.game import Json
from service.ledger.entry import Draft
from service.ledger.events.table import PayoutApproved
from service.tables.adjustments.plan import AdjustmentPlan, changed, size_of, summary_in_play, supervised_events
from service.tables.adjustments.ticks import listed_again, tick_undone
from service.tables.commands import ApprovePayout
from service.tables.context import CommandContext
from service.tables.large_payouts import chips_to_pay, losses_taken
from service.tables.stack_moves import stack_move_events


def plan_stack(context: CommandContext, kind: str, fields: Json) -> AdjustmentPlan:
    """Plans one of the game's commands that changes a stack on a supervisor's word: `set_stack`, or its `undo`."""
    current = context.round
    played = supervised_events(current, kind, fields, context.now_ms)
    write = context.write_of([*played, *stack_move_events(context, played)])
    before = current.stacks
    after = write.following.stacks
    seats = [changed(seat, was, after[seat]) for seat, was in before.items() if was != after[seat]]
    reason = (fields.get("reason") or "Taken back").strip()
    undone = tick_undone(context) if kind == "undo" else None
    facts = {"listed_again": listed_again(undone.undoing)} if undone else {}
    shown = summary_in_play(current, "stack", reason, seats, total=sum(map(size_of, seats)), facts=facts)
    subject = f"stack {current.number} {[change.seat for change in seats]}"
    if not undone:
        return AdjustmentPlan(shown, write.following, write.drafts, subject)
    drafts = [*write.drafts, Draft.of(undone.undoing)]
    return AdjustmentPlan(shown, write.following, drafts, subject, reopens=[undone.adjustment])


def plan_payout(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans the approval of every payout that waits."""
    ApprovePayout.model_validate(fields)
    current = context.round
    rulings = context.outstanding.rulings
    view = current.game.view(current.state)
    taken = losses_taken(view)
    seats = [changed(int(seat), -taken.get(seat, 0), net) for seat, net in sorted(context.unapproved.items())]
    facts: Json = {"to_pay": chips_to_pay(view, context.unapproved)}
    if rulings.uncounted(current, view).sum:
        facts["ruled_by"] = sorted(rulings.people)
    shown = summary_in_play(current, "payout", "", seats, total=sum(map(size_of, seats)), facts=facts)
    write = context.write_of([PayoutApproved(context.unapproved)])
    return AdjustmentPlan(shown, write.following, write.drafts, f"payout {current.number}")
