"""Correcting a stack, and approving a large payout. Neither leaves chips to move: the tablet says it all."""

from service.games.game import Event, Json, Refusal
from service.games.money import Money
from service.ledger.events.table import PayoutApproved
from service.tables.adjustments.plan import AdjustmentContext, AdjustmentPlan, changed, decided, shown_at
from service.tables.commands import ApprovePayout
from service.tables.gate import losses_taken
from service.tables.rounds import Round, advance


def _stacks(current: Round) -> dict[int, Money]:
    seats = current.game.view(current.state)["seats"]
    return {seat["seat"]: seat["stack"] for seat in seats if "stack" in seat}


def plan_stack(scene: AdjustmentContext, kind: str, fields: Json) -> AdjustmentPlan:
    now = scene.now
    following, drafts = advance(now.round, decided(now.round, kind, fields, now.now_ms), now.setup, now.now_ms)
    before, after = _stacks(now.round), _stacks(following)
    seats = [changed(seat, was, after[seat]) for seat, was in before.items() if was != after[seat]]
    reason = (fields.get("reason") or "Taken back").strip()
    subject = f"stack {now.round.number} {[each['seat'] for each in seats]}"
    return AdjustmentPlan(shown_at(now.round, "stack", reason, seats), following, drafts, subject)


def into_stack(current: Round, seat: int, amount: Money, reason: str, now_ms: int) -> list[Event]:
    if (stack := _stacks(current).get(seat)) is None:
        raise Refusal("empty_seat", f"Seat {seat} has no stack on the table.")
    if stack + amount < 0:
        raise Refusal("bad_amount", f"Seat {seat}’s stack is too small to take that from.")
    return decided(current, "set_stack", {"seat": seat, "stack": stack + amount, "reason": reason}, now_ms)


def plan_payout(scene: AdjustmentContext, _kind: str, fields: Json) -> AdjustmentPlan:
    now = scene.now
    ApprovePayout.model_validate(fields)
    view = now.round.game.view(now.round.state)
    taken = losses_taken(view)
    seats = [changed(int(seat), -taken.get(seat, 0), net) for seat, net in sorted(now.unapproved.items())]
    shown = shown_at(now.round, "payout", "", seats)
    if scene.rulings.uncounted(now.round, view).sum:
        shown["facts"] = {"ruled_by": sorted(scene.rulings.people)}
    events = [PayoutApproved(now.unapproved)]
    return AdjustmentPlan(shown, *advance(now.round, events, now.setup, now.now_ms), f"payout {now.round.number}")
