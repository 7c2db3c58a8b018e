"""Plans the correction of a stack, and the approval of a large payout. Neither leaves chips to tick off."""

from service.games.game import Event, Json, Refusal
from service.games.money import Money
from service.ledger.events.table import PayoutApproved
from service.tables.adjustments.plan import AdjustmentPlan, changed, size_of, summary_in_play, supervised_events
from service.tables.commands import ApprovePayout
from service.tables.context import CommandContext
from service.tables.large_payouts import losses_taken
from service.tables.rounds import Round
from service.tables.stack_moves import stack_move_events


def plan_stack(context: CommandContext, kind: str, fields: Json) -> AdjustmentPlan:
    """Plans one of the game's commands that changes a stack on a supervisor's word: `set_stack`, or its `undo`."""
    current = context.round
    played = supervised_events(current, kind, fields, context.now_ms)
    write = context.write_of([*played, *stack_move_events(context, played)])
    before = _stacks(current)
    after = _stacks(write.following)
    seats = [changed(seat, was, after[seat]) for seat, was in before.items() if was != after[seat]]
    reason = (fields.get("reason") or "Taken back").strip()
    shown = summary_in_play(current, "stack", reason, seats, total=sum(map(size_of, seats)), facts={})
    subject = f"stack {current.number} {[change.seat for change in seats]}"
    return AdjustmentPlan(shown, write.following, write.drafts, subject)


def plan_payout(context: CommandContext, fields: Json) -> AdjustmentPlan:
    """Plans the approval of every payout that waits."""
    ApprovePayout.model_validate(fields)
    current = context.round
    rulings = context.outstanding.rulings
    view = current.game.view(current.state)
    taken = losses_taken(view)
    seats = [changed(int(seat), -taken.get(seat, 0), net) for seat, net in sorted(context.unapproved.items())]
    facts = {"ruled_by": sorted(rulings.people)} if rulings.uncounted(current, view).sum else {}
    shown = summary_in_play(current, "payout", "", seats, total=sum(map(size_of, seats)), facts=facts)
    write = context.write_of([PayoutApproved(context.unapproved)])
    return AdjustmentPlan(shown, write.following, write.drafts, f"payout {current.number}")


def into_stack(current: Round, seat: int, amount: Money, reason: str, now_ms: int) -> list[Event]:
    """Gives the events that add an amount to a seat's stack, or take it off if it is negative."""
    stack = _stacks(current).get(seat)
    if stack is None:
        raise Refusal("empty_seat", f"Seat {seat} has no stack on the table.")
    if stack + amount < 0:
        raise Refusal("bad_amount", f"Seat {seat}’s stack is too small to take that from.")
    return supervised_events(current, "set_stack", {"seat": seat, "stack": stack + amount, "reason": reason}, now_ms)


def _stacks(current: Round) -> dict[int, Money]:
    seats = current.game.view(current.state)["seats"]
    return {seat["seat"]: seat["stack"] for seat in seats if "stack" in seat}
